#include "ui/report/report_content.h"

namespace spectau::ui {

QString titleOf(const pipeline::Recipe& recipe, const project::ResultMetadata& metadata, const std::string& dataset)
{
    return metadata.title.empty() ? titleOf(recipe) + " of " + qText(dataset) : qText(metadata.title + ": " + dataset);
}

Report reportOf(const project::Project& project)
{
    Report report{.title = "Project report", .notes = qText(project.notes)};
    for (const project::SavedDataset& dataset : project.datasets) {
        const std::string& name = dataset.spec.name;
        for (const auto& [record, metadata] : dataset.results) {
            report.items.push_back({titleOf(record.recipe, metadata, name), record,
                                    styled(presentResult(record), name, metadata.overrides), qText(metadata.notes)});
            if (record.input.data)
                report.items.back().input = inputFigureOf(presentData(*record.prepared), name, dataset.spec.overrides);
        }
    }
    if (report.items.size() == 1)
        report.title = report.items[0].title;
    return report;
}

} // namespace spectau::ui
