#include "ui/report/report_content.h"

namespace spectau::ui {

QString titleOf(const pipeline::Recipe& recipe, const project::Remarks& remarks, const std::string& dataset)
{
    return remarks.title.empty() ? titleOf(recipe) + " of " + qText(dataset) : qText(remarks.title + ": " + dataset);
}

Report reportOf(const project::Project& project)
{
    Report report{.title = "Project report", .notes = qText(project.notes)};
    for (const project::SavedDataset& dataset : project.datasets) {
        const std::string& name = dataset.setup.name;
        for (const auto& [outcome, remarks] : dataset.results) {
            report.items.push_back({titleOf(outcome.recipe, remarks, name), outcome,
                                    styled(presentResult(outcome), name, remarks.looks), qText(remarks.notes)});
            if (outcome.input.data)
                report.items.back().input = inputFigureOf(presentData(*outcome.prepared), name, dataset.setup.looks);
        }
    }
    if (report.items.size() == 1)
        report.title = report.items[0].title;
    return report;
}

} // namespace spectau::ui
