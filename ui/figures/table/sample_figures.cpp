// What is shown of a table before any analysis: how its columns are distributed, and how alike they are.

#include "base/text.h"
#include "data/groups.h"
#include "data/moments.h"
#include "ui/figures/common/groupings.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/genes/gene_figures.h"
#include "ui/figures/table/heat_map.h"
#include "ui/figures/table/table_figures.h"

#include <fmt/core.h>

namespace spectau::ui {
namespace {

using Columns = std::vector<std::vector<double>>;

constexpr std::size_t mostColumns = 200;

/// Tukey's: the whiskers reach the farthest values within 1.5 boxes. A series for each group, so that it has a colour.
std::vector<Series> boxesOf(const Columns& columns, const std::vector<std::uint32_t>& items, const Groups* groups)
{
    std::vector<std::array<double, 5>> boxes(columns.size());
    parallelFor(columns.size(), [&](std::size_t j) {
        const std::vector<double> sorted = sortedValues(columns[j]);
        const double low = quantileOfSorted(sorted, 0.25);
        const double high = quantileOfSorted(sorted, 0.75);
        boxes[j] = {low, low, quantileOfSorted(sorted, 0.5), high, high};
        if (sorted.empty())
            return;
        boxes[j][0] = std::min(low, *std::ranges::lower_bound(sorted, low - 1.5 * (high - low)));
        boxes[j][4] = std::max(high, *(std::ranges::upper_bound(sorted, high + 1.5 * (high - low)) - 1));
    });
    std::map<std::uint32_t, std::vector<std::uint32_t>> members;
    for (std::uint32_t j = 0; j < columns.size(); ++j)
        members[groups ? groups->of[items[j]] : 0].push_back(j);
    std::vector<Series> all;
    for (const auto& group : members) {
        const auto numbers = [&](std::size_t part) {
            std::vector<double> values;
            for (const std::uint32_t j : group.second)
                values.push_back(part < 5 ? boxes[j][part] : j + 1);
            return Numbers(std::move(values));
        };
        std::vector<std::uint32_t> own;
        for (const std::uint32_t j : group.second)
            own.push_back(items[j]);
        all.push_back({.name = !groups                       ? ""
                               : group.first == Groups::none ? "(blank)"
                                                             : qText(groups->names[group.first]),
                       .style = Series::Style::Boxes,
                       .x = numbers(5),
                       .y = numbers(2),
                       .lower = numbers(0),
                       .upper = numbers(4),
                       .colour = group.first == Groups::none ? Series::grey : int(group.first),
                       .link = Link{Domain::Columns, SharedSpan<const std::uint32_t>(std::move(own))},
                       .quartiles = {numbers(1), numbers(3)}});
    }
    return all;
}

/// Two shared cells would always give 1 or -1.
double correlationOfColumns(const std::vector<double>& a, const std::vector<double>& b)
{
    std::size_t shared = 0;
    for (std::size_t i = 0; i < a.size() && shared < 3; ++i)
        shared += std::isfinite(a[i] + b[i]) ? 1 : 0;
    return shared < 3 ? missingValue : correlationOf(a, b);
}

std::vector<double> correlationsOf(const Columns& columns)
{
    const std::size_t count = columns.size();
    std::vector<double> values(count * count, 1);
    parallelFor(count, [&](std::size_t a) {
        for (std::size_t b = 0; b <= a; ++b)
            values[a * count + b] = values[b * count + a] = correlationOfColumns(columns[a], columns[b]);
    });
    return values;
}

std::vector<double> missingPercentages(const Table& table)
{
    std::vector<double> counts(table.columns());
    forEachStored(table.values,
                  [&](std::size_t, std::size_t j, double value) { counts[j] += std::isfinite(value) ? 0 : 1; });
    for (double& count : counts)
        count *= 100 / double(table.rows());
    return counts;
}

Figure samplesFigure(const Table& table, const Nouns& nouns)
{
    const std::vector<std::uint32_t> items = evenlySpaced(table.columns(), mostColumns);
    const std::vector<std::uint32_t> rows = evenlySpaced(table.rows(), 1'000'000 / items.size());
    const bool isRaw = ValueScale::of(table.values).isRaw;
    Columns columns(items.size());
    onShownScale(table.values.picked({rows, items}), isRaw)
        .forEachRow({0, rows.size()}, [&](std::size_t, std::span<double> row) {
            for (std::size_t j = 0; j < row.size(); ++j)
                columns[j].push_back(row[j]);
        });
    const Labels names = shortened(table.names).picked(items);
    const Axis across{
        .title = nouns.in("Column"), .category = textsOf(names), .categories = names.size(), .slantsLabels = true};
    const std::vector<Groups> groupings = Groups::among(table.columnAnnotations);
    const bool hasGroups =
        !groupings.empty() && groupings[0].numbers.empty() && groupings[0].names.size() <= distinctColours;

    // Every box of a sparse table would lie flat at zero.
    Columns boxed = columns;
    if (table.values.sparse())
        for (std::vector<double>& column : boxed)
            std::erase(column, 0.0);
    Panel boxes{table.values.sparse() ? "Distributions, without zeros" : "Distributions",
                across,
                {isRaw ? "log2(value + 1)" : "Value"},
                boxesOf(boxed, items, hasGroups ? groupings.data() : nullptr)};
    const std::string sampled = items.size() < table.columns() ? pluralise(items.size(), nouns.inText("column"))
                                : rows.size() < table.rows()   ? pluralise(rows.size(), nouns.inText("row"))
                                                               : "";
    boxes.note = sampled.empty() ? "" : qText("of " + sampled + ", evenly spaced");
    Panel alike = clusteredCorrelations(correlationsOf(columns), table, items);
    alike.x.title = alike.y.title = across.title;
    std::vector<double> missing = missingPercentages(table);
    const bool hasGaps = std::ranges::max(missing) > 0;
    boxes.area = {0, 0, 0.52, 1};
    alike.area = {0.52, 0, 0.48, hasGaps ? 0.62 : 1};
    Figure figure{"Samples", nouns.in("The columns"), {boxes, alike}, {940, 520}};
    if (!hasGaps) {
        figure.panels[0].note += sampled.empty() ? "no value is missing" : "";
        return figure;
    }
    const Series bars{.style = Series::Style::Bars,
                      .x = sequence(missing.size()),
                      .y = Numbers(std::move(missing)),
                      .link = Link{Domain::Columns}};
    figure.panels.push_back({"Missing values",
                             axisOf(nouns.in("Column"), shortened(table.names)),
                             {.title = "Share", .unit = "%"},
                             {bars},
                             {},
                             {0.52, 0.62, 0.48, 0.38}});
    return figure;
}

} // namespace

std::vector<Figure> tableFigures(const Table& table, const Nouns& nouns)
{
    if (table.bands)
        return {spectraFigure(table), dataHeatMap(table, nouns)};
    if (const std::optional<Figure> map = ownMapFigure(table))
        return {*map, dataHeatMap(table, nouns)};
    if (table.columns() < 2 || table.rows() < 5)
        return {dataHeatMap(table, nouns)};
    return {samplesFigure(table, nouns), dataHeatMap(table, nouns)};
}

ResultTable columnsTable(const Table& table, const Nouns& nouns)
{
    TableBuilder builder("columns", nouns.inText("Columns"));
    builder.ids("id", nouns.inText("Column"), table.names).column("missing", "Missing (%)", missingPercentages(table));
    for (const Annotation& annotation : table.columnAnnotations)
        builder.text(annotation.name, annotation.name, annotation.values);
    return builder.build();
}

} // namespace spectau::ui
