#include "ui/document/workbench.h"

#include "project/inputs.h"

namespace spectau::ui {

Workbench::Workbench(QObject* parent) : QObject(parent)
{
    m_jobs.submit({.lane = Jobs::Lane::Long, .work = [this](const Supervisor&) -> Jobs::Delivery {
                       project::removeExpiredCopies();
                       return [this, found = &device::inventory()] {
                           m_devices = found;
                           emit devicesFound();
                       };
                   }});
}

int Workbench::linkedEntry(const std::vector<Item>& results) const
{
    const bool isShared = std::ranges::all_of(results, [&](Item item) {
        return item.entry == results[0].entry && m_document.entry(item.entry)->isLinkedWith(*m_document.result(item)) &&
               (item == results[0] || itemsOf(item) == itemsOf(results[0]));
    });
    return isShared ? results[0].entry : 0;
}

ItemMap Workbench::itemsOf(Item result) const
{
    return m_document.entry(result.entry)->itemsOf(*m_document.result(result));
}

Comparison Workbench::comparisonOf(const std::vector<Item>& results) const
{
    std::vector<Compared> all;
    for (const Item item : results) {
        const ResultEntry& result = *m_document.result(item);
        const std::string& name = m_document.entry(item.entry)->name;
        all.push_back(
            {qText(name), qText(result.remarks.title), &result.outcome(),
             styled(m_document.entry(item.entry)->presentationOf(&result), name, result.remarks.looks).figures});
    }
    return compare(all, linkedEntry(results) != 0);
}

Report Workbench::reportOn(const std::vector<Item>& results) const
{
    Report report{.title = m_file.path().empty() ? "Project report" : m_file.title()};
    for (const auto& [id, entry] : m_document.entries()) {
        bool hasShownInput = false;
        for (const auto& [resultId, result] : entry->results) {
            if (!results.empty() && std::ranges::count(results, Item{id, resultId}) == 0)
                continue;
            ReportItem& item = report.items.emplace_back(
                ReportItem{titleOf(result.outcome().recipe, result.remarks, entry->name), entry->located(result),
                           styled(entry->presentationOf(&result), entry->name, result.remarks.looks),
                           qText(result.remarks.notes), entry->whyOutOfDate(result)});
            if (entry->data && item.caveat.isEmpty() && !std::exchange(hasShownInput, true))
                item.input = inputFigureOf(entry->data->presentation, entry->name, entry->looks);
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
            report.comparison->figures = {edited(figures[0], m_document.state().looks)};
    }
    return report;
}

} // namespace spectau::ui
