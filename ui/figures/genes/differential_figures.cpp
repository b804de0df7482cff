// A volcano and an MA plot, each beside one gene by group; and the hits as a heat map.

#include "analyses/genes/genes.h"
#include "analyses/genes/significance.h"
#include "base/text.h"
#include "data/moments.h"
#include "ui/figures/common/groupings.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/describers.h"
#include "ui/figures/genes/gene_figures.h"
#include "ui/figures/table/heat_map.h"
#include "ui/plot/model/colours.h"
#include "ui/plot/model/typeset.h"

namespace spectau::ui {
namespace {

using GeneList = std::vector<std::uint32_t>;

struct Comparison {
    Table tests;
    Array values;
    Labels names, sampleNames;
    Groups groups;
    GeneList positions; ///< Of the samples among the data's columns.
    std::vector<double> changes, rates;
    GeneList order; ///< From the least p.
    double limit;
    bool areGenesRows;

    explicit Comparison(const pipeline::AnalysisRecord& record)
        : tests(record.result.table("differential")), values(record.result.array("values")), names(tests.ids),
          changes(tests.column("log2fc")), rates(tests.column("fdr")), order(genes::risingOrderOf(tests.column("p"))),
          limit(toNumber(record.recipe.parameters.at("fdr")).value_or(genes::usualFdr)),
          areGenesRows(std::get<Table>(*record.prepared).geneAxis != Table::GeneAxis::Columns)
    {
        const Table& samples = record.result.table("samples");
        sampleNames = shortened(samples.ids);
        groups.title = std::ranges::find(record.result.tables, "samples", &ResultTable::name)->headings.back();
        for (std::size_t j = 0; j < samples.rows(); ++j) {
            const std::vector<double> row = samples.values.row(j);
            positions.push_back(std::uint32_t(row[0]) - 1);
            groups.of.push_back(std::uint32_t(row[1]) - 1);
            groups.names.resize(std::max(groups.names.size(), std::size_t(row[1])));
            groups.names[groups.of.back()] = samples.rowAnnotations.at(0).values[j];
        }
    }

    [[nodiscard]] Link linkOf(GeneList items, bool areGenes) const
    {
        return {areGenes == areGenesRows ? Domain::Rows : Domain::Columns,
                SharedSpan<const std::uint32_t>(std::move(items))};
    }

    [[nodiscard]] GeneList hits() const
    {
        return {order.begin(), std::ranges::find_if(order, [&](std::uint32_t i) { return rates[i] > limit; })};
    }

    /// Each sample as a point, and each group's mean as a dash.
    [[nodiscard]] std::vector<Series> seriesOfGene(std::size_t gene) const
    {
        const std::vector<double> row = values.row(gene);
        std::vector<double> x, dashX, dashY;
        std::vector<std::size_t> placed(groups.names.size());
        for (const std::uint32_t group : groups.of) {
            const auto size = double(std::ranges::count(groups.of, group));
            x.push_back(group + 1 + 0.4 * ((double(placed[group]++) + 0.5) / size - 0.5));
        }
        for (std::uint32_t group = 0; group < groups.names.size(); ++group) {
            std::vector<double> own;
            for (std::size_t j = 0; j < row.size(); ++j)
                if (groups.of[j] == group)
                    own.push_back(row[j]);
            dashX.insert(dashX.end(), {group + 0.7, group + 1.3, missingValue});
            dashY.insert(dashY.end(), {Moments::of(own).mean, Moments::of(own).mean, missingValue});
        }
        return {{.name = qText(names[gene]),
                 .style = Series::Style::Points,
                 .x = Numbers(std::move(x)),
                 .y = Numbers(row),
                 .label = textsOf(sampleNames),
                 .key = "gene",
                 .look = {.markerScale = 1.3}},
                {.name = qText("Means; FDR " + readable(rates[gene], 2)),
                 .x = Numbers(std::move(dashX)),
                 .y = Numbers(std::move(dashY)),
                 .colour = inkColour,
                 .key = "means",
                 .look = {.dashes = Dashes::Solid}}};
    }
};

Panel genePanel(const std::shared_ptr<const Comparison>& comparison, bool areCounts)
{
    const std::size_t count = comparison->groups.names.size();
    Panel panel{.title = "One gene",
                .x = {.title = qText(comparison->groups.title),
                      .category = textsOf(comparison->groups.names),
                      .categories = count,
                      .slantsLabels = true,
                      .range = Interval{0.4, double(count) + 0.6}},
                .y = {areCounts ? "log2 CPM" : "log2 value"},
                .series = comparison->seriesOfGene(comparison->order.empty() ? 0 : comparison->order[0]),
                .area = {0.68, 0, 0.32, 1},
                .legend = Legend::Above,
                .namesPoints = false,
                .hint = "Select picks another"};
    if (comparison->areGenesRows)
        panel.hooks.seriesForSelection = [comparison](const IndexSet& rows) {
            const auto best = std::ranges::find_if(comparison->order, [&](std::uint32_t i) { return rows.has(i); });
            return comparison->seriesOfGene(best == comparison->order.end() ? rows.ranges()[0].begin : *best);
        };
    return panel;
}

Panel genesPanel(const Comparison& comparison, Panel panel, const std::vector<double>& x, const std::vector<double>& y)
{
    constexpr std::size_t labelled = 6;
    const bool isOfTwo = comparison.tests.names.find("t").has_value();
    std::array<GeneList, 3> members;
    for (const std::uint32_t i : comparison.order)
        members[comparison.rates[i] > comparison.limit ? 0 : comparison.changes[i] < 0 ? 1 : 2].push_back(i);
    for (std::size_t part = 0; part < members.size(); ++part) {
        const GeneList& own = members[part];
        if (own.empty())
            continue;
        const auto picked = [&](const std::vector<double>& all) {
            std::vector<double> some(own.size());
            std::ranges::transform(own, some.begin(), [&](std::uint32_t i) { return all[i]; });
            return Numbers(std::move(some));
        };
        const char* name = std::array{"Not significant", "Down", isOfTwo ? "Up" : "Significant"}[part];
        Series& series = panel.series.emplace_back(
            Series{.name = qText(fmt::format("{} ({})", name, grouped(own.size()))),
                   .style = Series::Style::Points,
                   .x = picked(x),
                   .y = picked(y),
                   .colour = int(part) - 1,
                   .label = textsOf(comparison.names.picked(own)),
                   .detail = [rates = picked(comparison.rates)](
                                 std::size_t at) { return qText("FDR " + readable(rates[at], 3)); },
                   .link = comparison.linkOf(own, true),
                   .key = name,
                   .look = {.marker = Marker::Circle}});
        for (std::size_t at = 0; part > 0 && at < std::min(own.size(), labelled); ++at)
            series.chosenLabels.emplace_back(at, typeset(comparison.names[own[at]]));
    }
    panel.area = {0, 0, 0.68, 1};
    panel.legend = Legend::Above;
    panel.namesPoints = false;
    return panel;
}

Figure heatMapOfHits(const Comparison& comparison, std::size_t most)
{
    GeneList hits = comparison.hits();
    const std::size_t all = hits.size();
    hits.resize(std::min(all, most));
    std::ranges::stable_partition(hits, [&](std::uint32_t i) { return comparison.changes[i] > 0; });
    GeneList samples = evenlySpaced(comparison.groups.of.size());
    std::ranges::stable_sort(samples, {}, [&](std::uint32_t j) { return comparison.groups.of[j]; });
    std::vector<double> cells;
    for (const std::uint32_t i : hits) {
        std::vector<double> row = comparison.values.row(i);
        standardise(row, true);
        std::ranges::transform(samples, std::back_inserter(cells), [&](std::uint32_t j) { return row[j]; });
    }
    Margins margins;
    margins[1].strips = {stripOf(comparison.groups, samples, 0)};
    GeneList columns;
    for (std::size_t at = 0; at < samples.size(); ++at) {
        columns.push_back(comparison.positions[samples[at]]);
        if (at > 0 && comparison.groups.of[samples[at]] != comparison.groups.of[samples[at - 1]])
            margins[1].gaps.push_back(at);
    }
    const Image image{.rows = hits.size(),
                      .columns = samples.size(),
                      .colours = Image::Colours::Signed,
                      .values = Numbers(std::move(cells)),
                      .range = {-2, 2},
                      .quantity = "z-score",
                      .hasSquareCells = false,
                      .rowLink = comparison.linkOf(hits, true),
                      .columnLink = comparison.linkOf(columns, false),
                      .margins = std::make_shared<const Margins>(margins)};
    const Panel panel{
        .title = qText(fmt::format("The best {} of {}", grouped(hits.size()), pluralise(all, "significant gene"))),
        .x = {.title = "Sample",
              .category = textsOf(comparison.sampleNames.picked(samples)),
              .categories = samples.size(),
              .slantsLabels = true,
              .showsTitle = false},
        .y = {.title = "Gene",
              .isReversed = true,
              .category = textsOf(comparison.names.picked(hits)),
              .categories = hits.size(),
              .showsTitle = false},
        .image = image};
    return {"Heat map", "The significant genes", {panel}, {720, 680}};
}

} // namespace

std::vector<Figure> differentialFigures(const pipeline::AnalysisRecord& record)
{
    const auto comparison = std::make_shared<const Comparison>(record);
    const Panel gene = genePanel(comparison, record.result.table("samples").names.find("library").has_value());
    const QString title = qText(spectau::textOf(record.result.summary, "comparison"));
    const Axis change{comparison->tests.names.find("t") ? "log2 fold change" : "Largest log2 fold change"};
    std::vector<double> heights = comparison->tests.column("p");
    for (double& p : heights)
        p = -std::log10(std::max(p, 1e-300));
    std::vector<Figure> figures{
        {"Volcano",
         "Volcano plot",
         {genesPanel(*comparison, {title, change, {"−log10 p"}}, comparison->changes, heights), gene},
         {940, 540}},
        {"MA",
         "MA plot",
         {genesPanel(*comparison, {title, {"Mean log2"}, change}, comparison->tests.column("mean"),
                     comparison->changes),
          gene},
         {940, 540}}};
    if (!comparison->hits().empty())
        figures.push_back(figureOf(
            {.controls = {groupControl(
                 "genes", "Genes", {{"30", "The best 30"}, {"100", "The best 100"}, {"all", "All significant genes"}})},
             .make =
                 [comparison](const Settings& settings, const Settings&) {
                     return heatMapOfHits(*comparison,
                                          std::size_t(toInteger(settings.at("genes")).value_or(INT64_MAX)));
                 },
             .settingsKey = "view of the hits"}));
    return figures;
}

void describeDifferential(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    answerWith(presentation, record.result.summary, {"significant", "up", "down", "tested"});
    const bool areGenesRows = std::get<Table>(*record.prepared).geneAxis != Table::GeneAxis::Columns;
    linkTable(presentation, "differential", areGenesRows ? Domain::Rows : Domain::Columns);
    putFirst(presentation, "differential");
    markAsDrawn(presentation, {"hits"});
    // A ranking goes by its first column.
    ShownTable& shown = presentation.tables[0];
    shown.exported = shown.table;
    const GeneList columns{3, 4, 0, 1, 2};
    const std::vector<std::string> headings = shown.headings;
    for (std::size_t j = 0; j < columns.size(); ++j)
        shown.headings[j + 1] = headings[columns[j] + 1];
    shown.table.names = shown.table.names.picked(columns);
    shown.table.values =
        shown.table.values.mapped([](std::span<double> row) { std::rotate(row.begin(), row.begin() + 3, row.end()); });
    presentation.ranking = Qt::AscendingOrder;
}

} // namespace spectau::ui
