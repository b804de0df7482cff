#include "ui/window/pages/page_content.h"

#include "ui/widgets/wording.h"

namespace spectau::ui {
namespace {

FigureSet figuresOf(const QString& tab, const Presentation& presentation, const Entry& entry, Item owner,
                    int linkedEntry)
{
    FigureSet set{tab, {}, owner, linkedEntry};
    for (const Figure& figure : presentation.figures)
        set.figures.push_back(titled(figure, entry.name));
    return set;
}

Notices noticesOf(const Entry& entry, const ResultEntry& result, const Status& status)
{
    const pipeline::Outcome& outcome = result.outcome();
    Notices notices;
    if (status.isMissing)
        notices.push_back(
            {entry.source.path.filename().string() + " is not where it was. This is the saved result.", "locate"});
    else if (!entry.data && !status.error.isEmpty())
        notices.push_back({"This is the saved result. Its file could not be read: " + status.error.toStdString()});
    if (const QString why = entry.whyOutOfDate(result); !why.isEmpty())
        notices.push_back(
            {"Out of date. " + why.toStdString(), entry.data && !entry.data->prepared.failure ? "run" : ""});
    if (entry.data && outcome.recipe.analysis == entry.data->proposal.analysis)
        std::ranges::move(entry.data->proposal.noticesOn(outcome.recipe), std::back_inserter(notices));
    // A result from the command line has the proposal's notices among its assumptions.
    for (const Notice& assumption : outcome.input.assumptions)
        if (!assumption.setting.empty() && std::ranges::count(notices, assumption.text, &Notice::text) == 0)
            notices.push_back(assumption);
    notices.insert(notices.end(), outcome.result.warnings.begin(), outcome.result.warnings.end());
    return notices;
}

PageContent comparisonContent(Workbench& workbench)
{
    const std::vector<Item>& results = workbench.document().compared();
    const int linked = workbench.linkedEntry(results);
    const ItemMap items = workbench.itemsOf(results[0]);
    Comparison comparison = workbench.comparisonOf(results);
    PageContent content{.kind = "comparison",
                        .title = QString("Comparison of %1 results").arg(results.size()),
                        .remark = comparison.differences.isEmpty()
                                      ? "Their settings are the same."
                                      : "They differ in: " + comparison.differences.join(", ") + ".",
                        .tables = {{comparison.table}},
                        .results = results,
                        .linkedEntry = linked};
    if (!comparison.overlays.empty())
        content.figures.push_back({"Overlay", std::move(comparison.overlays), {}, linked, items});
    if (!comparison.sideBySide.empty())
        content.figures.push_back({"Side by side", std::move(comparison.sideBySide), {}, linked, items});
    return content;
}

} // namespace

PageContent PageContent::of(Workbench& workbench)
{
    const Document& document = workbench.document();
    if (!document.compared().empty())
        return comparisonContent(workbench);

    const Item item = document.current();
    const Entry& entry = *document.entry(item.entry);
    PageContent content{.kind = "data", .title = qText(entry.name), .linkedEntry = entry.data ? item.entry : 0};
    const Presentation ofData = entry.data ? entry.presentationOf(nullptr) : Presentation();
    if (entry.data)
        content.figures = {figuresOf("Data", ofData, entry, {item.entry}, item.entry)};
    if (const ResultEntry* result = document.result(item)) {
        const Presentation presentation = entry.presentationOf(result);
        const int linked = workbench.linkedEntry({item});
        content.kind = qText(result->outcome().recipe.analysis);
        content.title = titleOf(result->outcome().recipe, result->remarks, entry.name);
        content.facts = result->outcome().result.summary;
        content.remark = presentation.remark;
        content.notices = noticesOf(entry, *result, document.status(item.entry));
        content.mainFigures = content.figures.size();
        const ItemMap items = workbench.itemsOf(item);
        if (!presentation.figures.empty())
            content.figures.emplace_back(figuresOf("Result", presentation, entry, item, linked)).items = items;
        if (entry.data && entry.whyOutOfDate(*result).isEmpty())
            for (const Figure& figure : figuresNeedingData(result->outcome(), entry.data->prepared.data))
                content.figures.back().figures.insert(content.figures.back().figures.begin() + 2,
                                                      titled(figure, entry.name));
        content.tables = {presentation.tables, presentation.ranking, item, linked, items};
        content.results = {item};
    } else if (entry.data) {
        content.facts = entry.data->summary;
        content.notices = entry.data->notices;
        const auto isOtherPins = [&](const auto& part) {
            return part.first.starts_with("pins ") && !part.second.empty() &&
                   part.first != pinsKeyOf(*entry.data->prepared.data);
        };
        if (entry.data->kind() == Kind::Cube && std::ranges::any_of(entry.looks, isOtherPins))
            content.notices.push_back(
                {"Pins that were set at another size of the image are hidden. They return with that size."});
        content.tables = {ofData.tables, {}, item, item.entry};
    }
    return content;
}

PageBasis PageBasis::of(const Document& document)
{
    PageBasis basis{document.compared()};
    if (basis.items.empty() && document.entry(document.current().entry))
        basis.items = {document.current()};
    for (const Item item : basis.items) {
        const Entry& entry = *document.entry(item.entry);
        basis.parts.push_back(entry.data);
        basis.texts << qText(entry.name);
        for (const auto& [id, other] : entry.results)
            if (entry.data && entry.data->presentation.vertices)
                basis.parts.push_back(other.open);
        if (const Status status = document.status(item.entry); !entry.data) {
            basis.texts << (status.isReading ? QString() : status.error);
            basis.parts.push_back(status.firstLook);
        }
        if (const ResultEntry* result = document.result(item)) {
            basis.parts.push_back(result->open);
            basis.texts << result->title();
            if (basis.items.size() > 1)
                basis.looks.push_back(result->remarks.looks);
        }
    }
    return basis;
}

} // namespace spectau::ui
