#include "ui/window/pages/page_content.h"

#include "base/text.h"
#include "io/read_options.h"
#include "pipeline/catalog.h"
#include "ui/figures/cube/regions.h"
#include "ui/widgets/wording.h"

namespace spectau::ui {
namespace {

FigureSet figuresOf(const QString& tab, const Presentation& presentation, const DatasetNode& node, Item owner,
                    DatasetId linkedNode)
{
    FigureSet set{tab, {}, owner, linkedNode};
    for (const Figure& figure : presentation.figures)
        set.figures.push_back(titled(figure, node.name));
    return set;
}

Messages noticesOf(const DatasetNode& node, const ResultNode& result, const Status& status)
{
    const pipeline::AnalysisRecord& record = result.record();
    const bool canRun = node.data && node.stepFailureOf(record.recipe.analysis).isEmpty();
    Messages notices;
    if (status.isMissing)
        notices.push_back(
            {node.source.path.filename().string() + " is not where it was. This is the saved result.", "locate"});
    else if (!node.data && !status.error.empty())
        notices.push_back({Phrase::format("This is the saved result. Its file could not be read: {}", status.error)});
    if (const QString why = node.whyOutOfDate(result); !why.isEmpty())
        notices.push_back({"Out of date. " + why.toStdString(), canRun ? "run" : ""});
    if (node.data && record.recipe.analysis == node.data->proposal.analysis)
        std::ranges::move(node.data->proposal.noticesOn(record.recipe), std::back_inserter(notices));
    // A result from the command line has the proposal's notices among its assumptions.
    for (const Message& assumption : record.input.assumptions)
        if (std::ranges::count(notices, assumption.text(), &Message::text) == 0)
            notices.push_back(assumption);
    notices.insert(notices.end(), record.result.warnings.begin(), record.result.warnings.end());
    return notices;
}

PageContent comparisonContent(Workbench& workbench)
{
    const std::vector<Item>& results = workbench.document().compared();
    const DatasetId linked = workbench.linkedNode(results);
    const ItemMap items = workbench.itemsOf(results[0]);
    Comparison comparison = workbench.comparisonOf(results);
    const SummaryField difference{"differences", "They differ in",
                                  comparison.differences.isEmpty() ? "no setting"
                                                                   : comparison.differences.join(", ").toStdString()};
    PageContent content{.kind = "comparison",
                        .title = QString("Comparison of %1 results").arg(results.size()),
                        .fields = {difference},
                        .answer = {difference},
                        .tables = {{comparison.table}},
                        .results = results,
                        .linkedNode = linked};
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
    const DatasetNode& node = *document.node(item.node);
    PageContent content{.kind = "data",
                        .title = qText(node.name),
                        .parameters = parametersOf<io::ReadOptions>(),
                        .linkedNode = node.data ? item.node : DatasetId::None};
    const Presentation ofData = node.data ? node.presentationOf(nullptr) : Presentation();
    if (node.data)
        content.figures = {figuresOf("Data", ofData, node, {item.node}, item.node)};
    if (const ResultNode* result = document.result(item)) {
        const Presentation presentation = node.presentationOf(result);
        const DatasetId linked = workbench.linkedNode({item});
        content.kind = qText(result->record().recipe.analysis);
        content.title = node.titleOf(*result);
        content.subject = qText(node.name);
        content.answer = presentation.answer;
        content.adviceLabel = node.data ? presentation.adviceLabel : QString();
        const Nouns nouns = Nouns::of(result->record());
        for (const Parameter& parameter : catalog::analysis(result->record().recipe.analysis).parameters)
            content.parameters.push_back(nouns.inForm(parameter));
        content.fields = result->record().result.summary;
        content.remark = presentation.remark;
        content.standsOverData = presentation.standsOverData;
        content.standsOverTable = presentation.standsOverTable;
        content.kind += presentation.standsOverTable ? " over its table" : "";
        content.notices = noticesOf(node, *result, document.status(item.node));
        content.mainFigures = content.figures.size();
        const ItemMap items = workbench.itemsOf(item);
        if (!presentation.figures.empty())
            content.figures.emplace_back(figuresOf("Result", presentation, node, item, linked)).items = items;
        if (node.data && node.whyOutOfDate(*result).isEmpty())
            for (const Figure& figure : figuresNeedingData(result->record(), node.data->prepared.data))
                content.figures.back().figures.insert(content.figures.back().figures.begin() + 2,
                                                      titled(figure, node.name));
        content.tables = {presentation.tables, presentation.ranking, item, linked, items};
        content.results = {item};
    } else if (node.data) {
        content.fields = node.data->summary;
        for (SummaryField& field : content.fields)
            field.label = node.data->nouns.inText(field.label);
        content.answer = content.fields;
        content.notices = node.data->notices;
        const auto isOfOtherSize = [&](const auto& part) {
            return part.first.starts_with("pins ") && !part.second.empty() && part.first != regionsKeyOf(*node.image());
        };
        if (node.image() && std::ranges::any_of(node.overrides, isOfOtherSize))
            content.notices.push_back(
                done("Regions that were drawn on an image of another size are hidden. They return with that size."));
        content.tables = {ofData.tables, {}, item, item.node};
    }
    // The page asks about an open direction itself.
    if (node.data && std::ranges::count(node.data->questions, Matter::Direction, &pipeline::Question::matter) > 0)
        std::erase_if(content.notices, [](const Message& notice) {
            return isOneOf(notice.parameter, {"undirected", "pairs-once"});
        });
    return content;
}

PageBasis PageBasis::of(const Document& document)
{
    PageBasis basis{document.compared()};
    if (basis.items.empty() && document.node(document.current().node))
        basis.items = {document.current()};
    for (const Item item : basis.items) {
        const DatasetNode& node = *document.node(item.node);
        basis.parts.push_back(node.data);
        basis.texts << qText(node.name);
        for (const auto& [id, other] : node.results)
            if (node.data && node.data->presentation.vertices)
                basis.parts.push_back(other.open);
        if (const Status status = document.status(item.node); !node.data) {
            basis.texts << (status.isReading ? QString() : qText(status.error.text()));
            basis.parts.push_back(status.firstLook);
        }
        if (const ResultNode* result = document.result(item)) {
            basis.parts.push_back(result->open);
            basis.texts << node.titleOf(*result) << node.whyOutOfDate(*result);
            if (basis.items.size() > 1)
                basis.overrides.push_back(result->metadata.overrides);
        }
    }
    return basis;
}

} // namespace spectau::ui
