#include "ui/document/workbench.h"

#include "project/inputs.h"

namespace spectau::ui {

Workbench::Workbench(QObject* parent) : QObject(parent)
{
    m_jobs.submit({.lane = Jobs::Lane::Long, .work = [this](const JobControl&) -> Jobs::Delivery {
                       project::removeExpiredCopies();
                       return [this, found = &device::inventory()] {
                           m_devices = found;
                           emit devicesFound();
                       };
                   }});
}

DatasetId Workbench::linkedNode(const std::vector<Item>& results) const
{
    const bool isShared = std::ranges::all_of(results, [&](Item item) {
        return item.node == results[0].node && m_document.node(item.node)->isLinkedWith(*m_document.result(item)) &&
               (item == results[0] || itemsOf(item) == itemsOf(results[0]));
    });
    return isShared ? results[0].node : DatasetId::None;
}

ItemMap Workbench::itemsOf(Item result) const
{
    return m_document.node(result.node)->itemsOf(*m_document.result(result));
}

Comparison Workbench::comparisonOf(const std::vector<Item>& results) const
{
    std::vector<Compared> all;
    for (const Item item : results) {
        const ResultNode& result = *m_document.result(item);
        const std::string& name = m_document.node(item.node)->name;
        all.push_back(
            {qText(name), qText(result.metadata.title), &result.record(),
             styled(m_document.node(item.node)->presentationOf(&result), name, result.metadata.overrides).figures});
    }
    return compare(all, linkedNode(results) != DatasetId::None);
}

Report Workbench::reportOn(const std::vector<Item>& results) const
{
    Report report{.title = m_file.path().empty() ? "Project report" : m_file.title(),
                  .sections = project::sectionsIn(m_document.state().overrides)};
    for (const auto& [id, node] : m_document.nodes()) {
        bool hasShownInput = false;
        for (const auto& [resultId, result] : node->results) {
            if (!results.empty() && std::ranges::count(results, Item{id, resultId}) == 0)
                continue;
            ReportItem& item = report.items.emplace_back(ReportItem{
                node->titleOf(result) + (result.metadata.title.empty() ? " of " : ": ") + qText(node->name),
                node->located(result), styled(node->presentationOf(&result), node->name, result.metadata.overrides),
                qText(result.metadata.notes), node->whyOutOfDate(result)});
            item.fields = project::fieldsIn(result.metadata.overrides);
            if (node->data && item.caveat.isEmpty() && !std::exchange(hasShownInput, true))
                item.input = inputFigureOf(node->data->presentation, node->name, node->overrides);
        }
    }
    if (results.size() == 1) {
        report.title = report.items[0].title;
        return report;
    }
    report.notes = qText(m_document.state().notes);
    if (!results.empty()) {
        const Comparison comparison = comparisonOf(results);
        report.title = QString("Comparison of %1 results").arg(results.size());
        report.comparison = {{}, {comparison.table}};
        if (const auto& figures = comparison.overlays.empty() ? comparison.sideBySide : comparison.overlays;
            !figures.empty())
            report.comparison->figures = {edited(figures[0], m_document.state().overrides)};
    }
    return report;
}

} // namespace spectau::ui
