// Dot plots of enriched gene sets, and of marker genes.

#include "analyses/genes/significance.h"
#include "base/text.h"
#include "data/moments.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/describers.h"
#include "ui/figures/genes/gene_figures.h"
#include "ui/plot/model/colours.h"

namespace spectau::ui {
namespace {

struct Dot {
    std::size_t column, row;
    double area; ///< From 0 to 1.
    std::size_t shade;
    QString detail;
};

/// `shades` names the classes of colour, from the palest.
Panel dotPanel(const std::vector<Dot>& dots, const std::vector<std::string>& columns,
               const std::vector<std::string>& rows, const QString& heading, const QStringList& shades)
{
    const auto axisFor = [](const std::vector<std::string>& names) {
        return Axis{.category = textsOf(names),
                    .categories = names.size(),
                    .slantsLabels = true,
                    .range = Interval{0.4, double(std::max<std::size_t>(names.size(), 1)) + 0.6},
                    .showsTitle = false};
    };
    Panel panel{.x = axisFor(columns), .y = axisFor(rows), .legend = Legend::Right, .namesPoints = false};
    panel.y.isReversed = true;
    const auto seriesOf = [&](std::size_t shade, double scale) {
        return Series{.style = Series::Style::Points,
                      .look = {.marker = Marker::Circle, .markerScale = scale},
                      .tint = scaleColour(ColourMap::Viridis, 0.88 * (1 - double(shade) / double(shades.size() - 1)))};
    };
    for (std::size_t shade = 0; shade < std::size_t(shades.size()); ++shade) {
        Series& entry = panel.series.emplace_back(seriesOf(shade, 1.3));
        entry.name = shades[qsizetype(shade)];
        entry.heading = heading;
    }
    // The points of a series have one size and one colour.
    std::map<std::pair<std::size_t, long>, std::vector<const Dot*>> alike;
    for (const Dot& dot : dots)
        if (const long size = std::lround(10 * std::sqrt(dot.area)); size > 0)
            alike[{dot.shade, size}].push_back(&dot);
    for (const auto& [look, own] : alike) {
        Series& series = panel.series.emplace_back(seriesOf(look.first, 0.25 * double(look.second)));
        std::vector<double> x, y;
        QStringList details;
        for (const Dot* dot : own) {
            x.push_back(double(dot->column + 1));
            y.push_back(double(dot->row + 1));
            details << dot->detail;
        }
        series.x = Numbers(std::move(x));
        series.y = Numbers(std::move(y));
        series.detail = [details](std::size_t at) { return details[qsizetype(at)]; };
    }
    return panel;
}

std::size_t placeAdding(std::vector<std::string>& names, const std::string& name)
{
    const auto place = std::size_t(std::ranges::find(names, name) - names.begin());
    if (place == names.size())
        names.push_back(name);
    return place;
}

} // namespace

QString listNameOf(const Result& result, const std::string& id)
{
    const std::int64_t number = toInteger(id).value_or(0);
    return number > 0 ? partName(result, std::size_t(number - 1), qText(id)) : qText(id);
}

Figure enrichmentFigure(const Result& result)
{
    constexpr std::size_t mostSets = 24;
    const Table& table = result.table("enrichment");
    const std::vector<double> rates = table.column("fdr"), overlaps = table.column("overlap"),
                              sizes = table.column("size");
    const Labels& names = table.rowAnnotations.at(0).values;

    // Each list gets its best set before any gets its second.
    std::vector<double> ranks(table.rows(), missingValue);
    for (std::size_t i = 0, first = 0; i < table.rows(); ++i) {
        first = table.ids[i] == table.ids[first] ? first : i;
        ranks[i] = rates[i] <= genes::usualFdr ? double(i - first) : missingValue;
    }
    std::vector<std::string> chosen;
    std::vector<std::uint32_t> leading;
    for (const std::uint32_t i : genes::risingOrderOf(ranks))
        if (const std::size_t before = chosen.size(); before < mostSets && placeAdding(chosen, names[i]) == before)
            leading.push_back(i);
    std::ranges::sort(leading);
    std::vector<std::string> sets = names.picked(leading).toVector();

    std::vector<std::string> lists;
    std::vector<Dot> dots;
    for (std::size_t i = 0; i < table.rows(); ++i)
        if (rates[i] <= genes::usualFdr && std::ranges::count(sets, names[i]) > 0)
            dots.push_back(
                {placeAdding(lists, listNameOf(result, table.ids[i]).toStdString()), placeAdding(sets, names[i]),
                 std::max(overlaps[i] / sizes[i], 0.05),
                 std::size_t(std::ranges::count_if(std::array{1e-2, 1e-4, 1e-8},
                                                   [&](double each) { return rates[i] <= each; })),
                 qText(fmt::format("{:g} of its {:g} genes; FDR {}", overlaps[i], sizes[i], readable(rates[i], 2)))});
    Panel panel = dotPanel(dots, lists, sets, "FDR", {"≤ 0.05", "≤ 0.01", "≤ 10⁻⁴", "≤ 10⁻⁸"});
    panel.title = dots.empty() ? "No set is enriched at an FDR of 0.05" : "Enriched sets";
    panel.note = dots.empty() ? "" : "a dot's area is the share of the set's genes that are in the list";
    return {"Enrichment", "Enriched gene sets", {panel}, {820, 560}};
}

std::vector<Figure> markerFigures(const pipeline::AnalysisRecord& record)
{
    const Table& means = record.result.table("marker_means");
    const Table& shares = record.result.table("marker_shares");
    std::vector<std::string> groups = means.names.toVector();
    for (std::string& group : groups)
        group = listNameOf(record.result, group).toStdString();
    std::vector<Dot> dots;
    for (std::size_t gene = 0; gene < means.rows(); ++gene) {
        const std::vector<double> levels = means.values.row(gene), having = shares.values.row(gene);
        const double highest = Moments::of(levels).high;
        for (std::size_t g = 0; g < groups.size(); ++g)
            if (std::isfinite(levels[g]))
                dots.push_back(
                    {gene, g, having[g], std::min<std::size_t>(std::size_t(5 * levels[g] / highest), 4),
                     qText(fmt::format("In {:.0f}% of the cells; mean {}", 100 * having[g], readable(levels[g], 3)))});
    }
    Panel panel = dotPanel(dots, means.ids.toVector(), groups, "Mean, of its highest",
                           {"0 to 20%", "to 40%", "to 60%", "to 80%", "to 100%"});
    panel.title = dots.empty() ? "No gene is a clear marker" : "The best markers";
    panel.note = dots.empty() ? "" : "a dot's area is the share of the cells that have the gene";
    return {{"Markers", "Marker genes", {panel}, {960, 520}}};
}

void describeMarkers(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    markAsDrawn(presentation, {"genes", "marker_means", "marker_shares"});
    // The gene is what a reader looks for first.
    ShownTable& shown = *std::ranges::find(presentation.tables, "markers", &ShownTable::name);
    std::vector<std::string> titles;
    for (std::size_t m = 0; m < shown.table.rows(); ++m)
        titles.push_back(listNameOf(record.result, shown.table.ids[m]).toStdString() + ": " +
                         shown.table.rowAnnotations.at(0).values[m]);
    shown.shownIds = std::move(titles);
}

} // namespace spectau::ui
