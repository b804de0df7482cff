#include "ui/report/report_content.h"

#include "base/text.h"

namespace spectau::ui {

bool Report::has(std::string_view section) const
{
    return std::ranges::count(split(sections, ","), section) > 0;
}

ReportItem reportItemOf(const project::SavedResult& result, const std::string& dataset)
{
    const auto& [record, metadata] = result;
    return {.title = metadata.title.empty() ? titleOf(record.recipe) + " of " + qText(dataset)
                                            : qText(metadata.title + ": " + dataset),
            .record = record,
            .presentation = styled(presentResult(record), dataset, metadata.overrides),
            .notes = qText(metadata.notes),
            .fields = project::fieldsIn(metadata.overrides)};
}

Report reportOf(const project::Project& project)
{
    Report report{
        .title = "Project report", .notes = qText(project.notes), .sections = project::sectionsIn(project.overrides)};
    for (const project::SavedDataset& dataset : project.datasets) {
        const std::string& name = dataset.spec.name;
        for (const project::SavedResult& result : dataset.results) {
            const pipeline::AnalysisRecord& record = result.record;
            report.items.push_back(reportItemOf(result, name));
            if (record.input.data)
                report.items.back().input =
                    inputFigureOf(presentData(*record.prepared, Nouns::of(record)), name, dataset.spec.overrides);
        }
    }
    if (report.items.size() == 1)
        report.title = report.items[0].title;
    return report;
}

} // namespace spectau::ui
