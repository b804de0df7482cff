#include "ui/window/pages/span_preview.h"

#include <QPointer>

namespace spectau::ui {
namespace {

/// Each curve takes a colour that the whole record's curves have left free.
std::vector<Panel> asAdditions(std::vector<Panel> panels)
{
    int curves = 0;
    for (const Panel& panel : panels)
        curves += int(panel.series.size());
    for (Panel& panel : panels) {
        for (Series& series : panel.series) {
            series.name = (series.name + (series.name.isEmpty() ? "Selection" : ", selection"));
            series.key += " selection";
            series.colour += curves;
            series.look = {.dashes = Dashes::Solid};
        }
    }
    return panels;
}

} // namespace

SpanPreview::SpanPreview(Workbench& workbench, FigurePane& pane) : QObject(&pane), m_workbench(workbench), m_pane(pane)
{
    connect(&workbench.document(), &Document::selectionChanged, this, [this](DatasetId id) {
        if (id == m_pane.owner().node)
            update();
    });
    update();
}

void SpanPreview::update()
{
    m_workbench.jobs().cancel(std::exchange(m_job, JobId::None));
    const Document& document = m_workbench.document();
    const Item item = m_pane.owner();
    const IndexSet marks = document.selection(item.node)[Domain::Rows];
    const std::shared_ptr<const DatasetNode> node = document.node(item.node);
    const ResultNode* result = document.result(item);
    if (marks.count() < 3 || !result || !node->data || !node->whyOutOfDate(*result).isEmpty())
        return m_pane.setAdditions({});

    pipeline::Recipe recipe = result->record().recipe;
    recipe.steps = {{"crop", {{"keep-samples", marks.text()}}}};
    recipe.parameters.erase("fit");
    const QPointer<FigurePane> pane = &m_pane;
    const auto work = [=, data = node->data,
                       deviceOptions = m_workbench.runner().deviceOptions()](const JobControl& control) {
        pipeline::Loaded whole = data->loaded;
        whole.data = data->prepared.data;
        std::vector<Panel> panels;
        for (Figure& figure : presentResult(pipeline::run(recipe, deviceOptions, control, &whole)).figures) {
            for (Panel& panel : figure.panels)
                std::erase_if(panel.series, [](const Series& series) {
                    return series.style != Series::Style::LineAndPoints && !series.key.startsWith("measured");
                });
            std::ranges::move(asAdditions(figure.panels), std::back_inserter(panels));
        }
        return Jobs::Delivery([pane, panels] {
            if (pane)
                pane->setAdditions(panels);
        });
    };
    const auto fail = [pane](const Message&) {
        if (pane) {
            pane->setAdditions({});
            emit pane->announced("The selection is too short for these statistics");
        }
    };
    const bool isSlow = result->record().result.seconds.compute > 0.5;
    m_job = m_workbench.jobs().submit({.title = isSlow ? "Stability of the selection" : "",
                                       .lane = Jobs::Lane::Quick,
                                       .work = work,
                                       .onFailure = fail,
                                       .node = item.node});
}

} // namespace spectau::ui
