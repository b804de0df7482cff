#include "ui/window/docks/run_estimate.h"

#include "device/group/device_selection.h"
#include "pipeline/catalog.h"
#include "ui/widgets/wording.h"

#include <QPointer>

namespace spectau::ui {

RunEstimate::RunEstimate(Workbench& workbench, QWidget* parent) : QLabel(parent), m_workbench(workbench)
{
    setObjectName("estimate");
    setProperty("role", "muted");
    setToolTip("From the size of the data and the speed of the device. A method that stops when it has converged may "
               "need many more iterations, or fewer");
    hide();
    connect(&workbench.runner(), &Runner::deviceChanged, this, &RunEstimate::reckon);
}

void RunEstimate::follow(const std::shared_ptr<const OpenData>& dataset, pipeline::Steps ownSteps, std::string analysis,
                         Settings parameters)
{
    if (dataset == m_data.lock() && ownSteps == m_ownSteps && analysis == m_analysis && parameters == m_parameters &&
        dataset)
        return;
    m_data = dataset;
    m_ownSteps = std::move(ownSteps);
    m_analysis = std::move(analysis);
    m_parameters = std::move(parameters);
    reckon();
}

void RunEstimate::reckon()
{
    constexpr double leastWorthSaying = 2;
    m_workbench.jobs().cancel(std::exchange(m_job, JobId::None));
    const std::shared_ptr<const OpenData> dataset = m_data.lock();
    if (!dataset || dataset->prepared.failure || !m_workbench.devices() || !catalog::analysis(m_analysis).hasModel)
        return hide();

    const QPointer<QLabel> label = this;
    const auto say = [label](double seconds) {
        if (label) {
            label->setText(qText("A run will take about " + roughly(seconds)));
            label->setVisible(seconds >= leastWorthSaying);
        }
    };
    const auto work = [=, ownSteps = m_ownSteps, name = m_analysis, parameters = m_parameters,
                       deviceOptions = m_workbench.runner().deviceOptions()](const JobControl& control) {
        const DatasetPtr analysed =
            pipeline::prepareFurther(dataset->loaded, dataset->prepared, ownSteps, {.cancel = control.cancel}).data;
        const double seconds =
            device::secondsExpected(deviceOptions, catalog::analysis(name).workload(*analysed, parameters));
        return Jobs::Delivery([=] { say(seconds); });
    };
    m_job = m_workbench.jobs().submit(
        {.lane = Jobs::Lane::Quick, .work = work, .onFailure = [=](const Message&) { say(0); }});
}

} // namespace spectau::ui
