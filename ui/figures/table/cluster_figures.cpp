// The figures of a table's clusters, and of the choice of their number.

#include "analyses/cluster/points.h"
#include "analyses/common/result_views.h"
#include "base/text.h"
#include "data/moments.h"
#include "ui/figures/common/groupings.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/table/heat_map.h"
#include "ui/figures/table/table_figures.h"
#include "ui/figures/table/time_courses.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau::ui {
namespace {

bool isByColumns(const pipeline::AnalysisRecord& record)
{
    return pointsOf(record) == Domain::Columns;
}

Axis variableAxis(const pipeline::AnalysisRecord& record)
{
    const Labels& names = record.result.table("centroids").names;
    const Nouns nouns = Nouns::of(record);
    return isByColumns(record) ? axisOf(nouns.in("Row"), names) : axisOf(nouns.in("Column"), shortened(names));
}

Figure centroidsFigure(const pipeline::AnalysisRecord& record)
{
    const Table& centroids = record.result.table("centroids");
    Image image{.rows = centroids.rows(),
                .columns = centroids.columns(),
                .values = Numbers(centroids.values.toVector()),
                .quantity = "Value",
                .hasSquareCells = false,
                .columnLink = Link{variablesOf(record)}};
    chooseColours(image);
    Panel panel{.x = variableAxis(record), .y = axisOf("Cluster", clustersOf(record.result).names), .image = image};
    if (!record.result.names.empty())
        panel.y = {
            .title = "Cluster", .category = textsOf(clustersOf(record.result).names), .categories = centroids.rows()};
    panel.x.slantsLabels = panel.y.isReversed = true;
    return {"Centroids", "Cluster centroids", {panel}};
}

/// Where the variables stand along a profile.
struct Arrangement {
    Axis axis;
    std::vector<std::uint32_t> variables = {}; ///< From left to right; Groups::none breaks the line.
    std::vector<double> positions = {};

    void add(std::uint32_t variable, double position)
    {
        variables.push_back(variable);
        positions.push_back(position);
    }

    /// One beyond the last position.
    [[nodiscard]] double next() const { return positions.empty() ? 1 : positions.back() + 1; }

    void addBreak()
    {
        if (!variables.empty() && variables.back() != Groups::none)
            add(Groups::none, next());
    }

    void applyTo(Panel& panel) const
    {
        panel.x = axis;
        for (Series& series : panel.series) {
            series.x = Numbers(positions);
            for (Numbers* numbers : {&series.y, &series.lower, &series.upper}) {
                std::vector<double> moved(numbers->empty() ? 0 : variables.size());
                for (std::size_t i = 0; i < moved.size(); ++i)
                    moved[i] = variables[i] == Groups::none ? missingValue : (*numbers)[variables[i]];
                *numbers = Numbers(std::move(moved));
            }
        }
    }
};

/// Group after group, under the groups' names; or to the scale of a measurement.
Arrangement arrangedBy(const Groups& groups)
{
    Arrangement made{{.title = qText(headingOf(groups))}};
    std::vector<std::uint32_t> order = evenlySpaced(groups.of.size());
    std::ranges::stable_sort(order, {}, [&](std::uint32_t j) { return groups.of[j]; });
    if (!groups.numbers.empty()) {
        for (const std::uint32_t j : order)
            if (groups.of[j] != Groups::none)
                made.add(j, groups.numbers[j]);
        return made;
    }
    for (const std::uint32_t j : order) {
        if (!made.variables.empty() && groups.of[made.variables.back()] != groups.of[j])
            made.addBreak();
        made.add(j, made.next());
    }
    std::vector<std::uint32_t> members(made.variables.size());
    std::ranges::transform(made.variables, members.begin(),
                           [&](std::uint32_t j) { return j == Groups::none ? j : groups.of[j]; });
    made.axis.category = textsOf(Labels(groups.names).picked(members));
    made.axis.categories = members.size();
    for (std::uint32_t g = 0; g < groups.names.size() && groups.names.size() <= 6; ++g)
        made.axis.namedPlaces.emplace_back(double(std::ranges::find(members, g) - members.begin()) +
                                               double(std::ranges::count(members, g) + 1) / 2,
                                           qText(groups.names[g]));
    return made;
}

/// The file's order, with each time course apart from the next and to its own scale. Nothing if the names give none.
std::optional<Arrangement> arrangedInTime(const Labels& names)
{
    const std::vector<TimeCourse> courses = timeCoursesIn(names);
    if (courses.empty() || courses.size() > 6)
        return std::nullopt;
    if (courses[0].columns.size() == names.size())
        return Arrangement{
            {.title = "Time", .unit = qText(courses[0].unit)}, evenlySpaced(names.size()), courses[0].times};
    Arrangement made{{.title = "Time, within each series"}};
    std::uint32_t column = 0;
    const auto addEvenlyUpTo = [&](std::size_t end) {
        if (column < end)
            made.addBreak();
        for (; column < end; ++column)
            made.add(column, made.next());
    };
    for (const TimeCourse& course : courses) {
        addEvenlyUpTo(course.columns.begin);
        made.addBreak();
        const double start = made.next();
        const auto width = double(course.times.size() - 1);
        for (const double time : course.times)
            made.add(column++,
                     start + width * (time - course.times.front()) / (course.times.back() - course.times.front()));
        made.axis.namedPlaces.emplace_back(start + width / 2, qText(course.name));
    }
    addEvenlyUpTo(names.size());
    return made;
}

/// Some members of a cluster of rows, as thin lines.
Series membersOf(const Result& result, std::size_t cluster, const Arrangement& arrangement, bool standardises)
{
    constexpr std::size_t most = 40;
    const Table& assignments = result.table("assignments");
    std::vector<std::uint32_t> rows = evenlySpaced(assignments.rows());
    std::erase_if(rows, [clusters = assignments.column("cluster"), cluster](std::uint32_t i) {
        return clusters[i] != double(cluster + 1);
    });
    const Array all = standardises ? cluster::standardisedRows(result.array("values")) : result.array("values");
    std::vector<double> x, y;
    std::vector<std::uint32_t> items;
    for (const std::uint32_t at : evenlySpaced(rows.size(), most)) {
        const std::vector<double> values = all.row(rows[at]);
        for (std::size_t k = 0; k <= arrangement.variables.size(); ++k) {
            const bool isBreak = k == arrangement.variables.size() || arrangement.variables[k] == Groups::none;
            x.push_back(isBreak ? missingValue : arrangement.positions[k]);
            y.push_back(isBreak ? missingValue : values[arrangement.variables[k]]);
        }
        items.resize(x.size(), rows[at]);
    }
    return {.x = Numbers(std::move(x)),
            .y = Numbers(std::move(y)),
            .colour = Series::grey,
            .label = textsOf(assignments.ids.picked(items)),
            .link = Link{Domain::Rows, SharedSpan<const std::uint32_t>(std::move(items))},
            .key = "members",
            .look = {.width = 0.6},
            .tint = QColor(128, 128, 128, 90),
            .isBundle = true};
}

Figure profilesIn(const pipeline::AnalysisRecord& record, const Groups* groups, bool showsMembers)
{
    const Result& result = record.result;
    const Table& centroids = result.table("centroids");
    const std::vector<double> sizes = result.table("clusters").column("size");
    const bool pearson = record.recipe.parameters.at("distance") == "pearson";
    const Axis variables = variableAxis(record);
    const std::string member = Nouns::of(record).inText(isByColumns(record) ? "column" : "row");

    Figure profiles{"Profiles", "Cluster profiles", {}, {320, 220}, 1, "Profiles"};
    if (sizes.size() > mostCards) {
        profiles.name = QString("Largest %1").arg(mostCards);
        profiles.title = QString("Profiles of the %1 largest of %2 clusters").arg(mostCards).arg(sizes.size());
    }
    Interval range{HUGE_VAL, -HUGE_VAL};
    for (std::size_t c = 0; c < std::min(sizes.size(), mostCards); ++c) {
        profiles.panels.push_back({partName(result, c, QString("Cluster %1").arg(c + 1)) + ": " +
                                       qText(pluralise(std::size_t(sizes[c]), member)),
                                   variables,
                                   {pearson ? "Standardised, ± SD" : "Mean ± SD"},
                                   profileOf(result, c, sequence(centroids.columns()))});
        profiles.panels.back().hooks.members = [assignments = result.table("assignments"), c,
                                                domain = pointsOf(record)] {
            std::vector<std::uint8_t> flags;
            for (const double cluster : assignments.column("cluster"))
                flags.push_back(cluster == double(c + 1) ? 1 : 0);
            return Selection(domain, IndexSet(std::move(flags)));
        };
        profiles.panels.back().hooks.memberNames = [assignments = result.table("assignments"), c] {
            QStringList names;
            const std::vector<double> clusters = assignments.column("cluster");
            for (std::size_t i = 0; i < clusters.size(); ++i)
                if (clusters[i] == double(c + 1))
                    names << qText(assignments.ids[i]);
            return names;
        };
        const Series& band = profiles.panels.back().series[0];
        for (const Numbers& values : {band.y, band.lower, band.upper})
            range = {std::fmin(range.low, percentile(values, 0)), std::fmax(range.high, percentile(values, 1))};
    }
    const std::optional<Arrangement> arrangement = groups ? arrangedBy(*groups) : arrangedInTime(centroids.names);
    for (Panel& panel : profiles.panels) {
        panel.y.range = Interval{range.low - 0.04 * range.width(), range.high + 0.04 * range.width()};
        if (arrangement)
            arrangement->applyTo(panel);
    }
    if (!showsMembers)
        return profiles;
    const Numbers places = sequence(centroids.columns());
    const Arrangement inUse =
        arrangement.value_or(Arrangement{variables, evenlySpaced(places.size()), {places.begin(), places.end()}});
    for (std::size_t c = 0; c < profiles.panels.size(); ++c) {
        // The members lie beneath the other series, which edits go on knowing by their places without them.
        std::vector<Series>& series = profiles.panels[c].series;
        for (std::size_t place = 0; place < series.size(); ++place)
            series[place].key = QString::number(place + 1);
        const Series& members = *series.insert(series.begin(), membersOf(result, c, inUse, pearson));
        profiles.panels[c].namesPoints = false;
        range = {std::fmin(range.low, percentile(members.y, 0.005)),
                 std::fmax(range.high, percentile(members.y, 0.995))};
    }
    for (Panel& panel : profiles.panels)
        panel.y.range = Interval{range.low - 0.04 * range.width(), range.high + 0.04 * range.width()};
    return profiles;
}

Figure profilesFigure(const pipeline::AnalysisRecord& record)
{
    const auto& table = std::get<Table>(*record.prepared);
    const std::vector<Groups> groupings = Groups::among(table.columnAnnotations);
    if (isByColumns(record) || table.columns() != record.result.table("centroids").columns())
        return profilesIn(record, nullptr, false);
    const Nouns nouns = Nouns::of(record);
    const Parameter order =
        groupControl("columns", nouns.inText("Order of the columns"), {{"file", nouns.inText("Columns as given")}},
                     groupings, nouns.inText("Columns by "));
    std::vector<Choice> shown{{"members", "With members"}, {"means", "Means alone"}};
    if (table.columns() > 200 || std::ranges::count(record.result.arrays, "values", &ResultArray::name) == 0)
        shown.erase(shown.begin());
    return figureOf({.controls = {order, groupControl("show", "Show", shown)},
                     .make =
                         [=](const Settings& settings, const Settings&) {
                             return profilesIn(record, chosenGroups(groupings, settings.at("columns")),
                                               settings.at("show") == "members");
                         },
                     .settingsKey = "view of the profiles"});
}

} // namespace

std::vector<Figure> tableClusterFigures(const pipeline::AnalysisRecord& record)
{
    std::vector<Figure> figures{profilesFigure(record)};
    if (std::ranges::count(record.result.arrays, "values", &ResultArray::name) > 0)
        figures.insert(ClusterView::of(record.result)->hasTree ? figures.begin() : figures.end(),
                       clusterHeatMap(record));
    if (ClusterView::of(record.result)->hasScores)
        figures.push_back(clusterScoresFigure(record));
    figures.push_back(centroidsFigure(record));
    return figures;
}

std::vector<Figure> clusterSweepFigures(const pipeline::AnalysisRecord& record)
{
    const Table& sweep = record.result.table("sweep");
    std::vector<double> counts;
    for (const std::string& id : sweep.ids.toVector())
        counts.push_back(toNumber(id).value_or(0));
    const auto panelOf = [&](const char* column, const char* title, const char* quantity, const char* note) {
        return Panel{.title = title,
                     .x = {.title = "Clusters", .isWhole = true},
                     .y = {quantity},
                     .series = {{.style = Series::Style::LineAndPoints,
                                 .x = Numbers(counts),
                                 .y = Numbers(sweep.column(column))}},
                     .note = note};
    };
    Figure figure{"Clusters",
                  "The number of clusters",
                  {panelOf("sse", "Error", "Sum of squared distances", "look for the bend"),
                   panelOf("silhouette", "Silhouette", "Mean width", "higher is better"),
                   panelOf("agreement", "Agreement", "Adjusted Rand index", "between seeds")},
                  {940, 400}};
    figure.panels[2].y.range = Interval{0, 1.05};
    if (sweep.names.find("separation")) {
        Panel& panel = figure.panels.emplace_back(
            panelOf("separation", "Separation", "Of the least distinct pair", "above 1, all stand apart"));
        panel.series.push_back({.x = Numbers(counts),
                                .y = sequence(counts.size(), 1, 0),
                                .colour = Series::grey,
                                .look = {.dashes = Dashes::Dashed}});
        figure.cardSize = {880, 600};
    }
    const std::size_t across = figure.panels.size() == 4 ? 2 : 3;
    const double height = across == 2 ? 0.5 : 1;
    for (std::size_t i = 0; i < figure.panels.size(); ++i)
        figure.panels[i].area = {double(i % across) / double(across), i < across ? 0 : height, 1 / double(across),
                                 height};

    const Summary& summary = record.result.summary;
    if (const auto verdict = std::ranges::find(summary, "verdict", &SummaryField::key);
        verdict != summary.end() && verdict->shown() != "clear") {
        figure.title += ": none is clear";
        return {figure};
    }
    for (Panel& panel : figure.panels)
        panel.series.push_back(suggestionOn(panel.series[0], numberOf(summary, "suggested_clusters")));
    return {figure};
}

} // namespace spectau::ui
