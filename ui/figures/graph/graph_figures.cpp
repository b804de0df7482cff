#include "ui/figures/graph/graph_figures.h"

#include "analyses/graph/traits.h"
#include "base/text.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/nouns.h"
#include "ui/figures/presentation.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace spectau::ui {
namespace {

constexpr std::size_t topCount = 12;

/// How many values are at least x, for each distinct positive x.
Series tailOf(std::vector<double> values)
{
    std::erase_if(values, [](double value) { return !(value > 0); });
    std::ranges::sort(values);
    std::vector<double> levels;
    std::vector<double> counts;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (i == 0 || values[i] > values[i - 1]) {
            levels.push_back(values[i]);
            counts.push_back(double(values.size() - i));
        }
    }
    return {.style = Series::Style::Points, .x = Numbers(std::move(levels)), .y = Numbers(std::move(counts))};
}

Panel tailPanel(const QString& quantity, const std::vector<double>& values)
{
    const auto zeros = std::size_t(std::ranges::count(values, 0.0));
    return {"Distribution" + (zeros > 0 ? qText(fmt::format(", without {} at 0", grouped(zeros))) : ""),
            {.title = quantity, .isLog = true},
            {.title = "Vertices at or above",
             .isLog = true,
             .range = Interval{0.7, std::max(1.5 * double(values.size()), 12.0)}},
            {tailOf(values)}};
}

/// The same for one value of each vertex, to which it adds that of the selected ones.
Panel vertexTailPanel(const QString& quantity, const std::vector<double>& values)
{
    Panel panel = tailPanel(quantity, values);
    panel.hooks.ofSelection = [all = Numbers(values)](const IndexSet& vertices) {
        std::vector<double> some;
        for (const Range range : vertices.ranges())
            some.insert(some.end(), all.begin() + std::ptrdiff_t(range.begin), all.begin() + std::ptrdiff_t(range.end));
        Series tail = tailOf(std::move(some));
        tail.name = "Selected";
        tail.colour = 1;
        return tail;
    };
    return panel;
}

Panel histogramPanel(const QString& quantity, std::vector<double> values, bool isWhole)
{
    const std::size_t unreached = std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty())
        return {"No value is finite", {.title = quantity}, {.title = "Vertices"}};
    const auto [low, high] = std::ranges::minmax(values);
    const double step = isWhole ? std::ceil((high - low + 1) / 60) : high > low ? (high - low) / 40 * (1 + 1e-9) : 1;
    std::vector<double> counts(std::size_t((high - low) / step) + 1);
    for (const double value : values)
        ++counts[std::size_t((value - low) / step)];
    const Numbers centres = sequence(counts.size(), low + (step - (isWhole ? 1 : 0)) / 2, step);
    return {"Distribution" +
                (unreached > 0 ? qText(fmt::format(", without {} infinite or empty", grouped(unreached))) : ""),
            {.title = quantity, .isWhole = isWhole},
            {.title = "Vertices", .isWhole = true},
            {{.style = Series::Style::Bars, .x = centres, .y = Numbers(std::move(counts))}}};
}

Panel reachPanel(const std::vector<double>& hops)
{
    std::vector<double> shares;
    for (const double count : hops) {
        if (std::isinf(count))
            continue;
        shares.resize(std::max(shares.size(), std::size_t(count) + 1));
        shares[std::size_t(count)] += 100 / double(hops.size());
    }
    std::partial_sum(shares.begin(), shares.end(), shares.begin());
    return {"Reach",
            {.title = "Hops", .isWhole = true},
            {.title = "Vertices within reach", .unit = "%", .range = Interval{0, 104}},
            {{.style = Series::Style::LineAndPoints, .x = sequence(shares.size(), 0), .y = Numbers(shares)}}};
}

Figure sideBySide(const QString& name, const QString& title, Panel top, Panel distribution)
{
    top.area = {0, 0, 0.45, 1};
    distribution.area = {0.45, 0, 0.55, 1};
    return {name, title, {std::move(top), std::move(distribution)}, {920, 400}};
}

/// The labels, and the ids where those are blank.
Labels namesOf(const Table& vertices)
{
    const auto labels = std::ranges::find(vertices.rowAnnotations, "label", &Annotation::name);
    if (labels == vertices.rowAnnotations.end())
        return vertices.ids;
    std::vector<std::string> names = labels->values.toVector();
    for (std::size_t v = 0; v < names.size(); ++v)
        names[v] = names[v].empty() ? vertices.ids[v] : names[v];
    return names;
}

Panel topVertices(const QString& title, const QString& quantity, const Labels& ids, const std::vector<double>& values,
                  std::optional<Domain> domain = Domain::Rows)
{
    Panel panel = topPanel(ids, values, topCount, domain);
    panel.title = title;
    panel.x.title = quantity;
    panel.y.title = "Vertex";
    return panel;
}

Figure classFigure(const Result& result, const QString& title)
{
    const ResultTable& classes = result.tables[1];
    const QString noun = qText(classes.headings[0]);
    const std::vector<double> sizes = classes.table.column("size");
    Panel top = topVertices("Largest", "Vertices", classes.table.ids, sizes, std::nullopt);
    top.y.title = noun;
    top.x.isWhole = true;
    Panel tail = tailPanel("Vertices in the " + noun.toLower(), sizes);
    tail.y.title = qText(capitalised(classes.name)) + " at or above";
    return sideBySide("Sizes", title, top, tail);
}

Figure valueFigure(const Result& result, const graph::AlgorithmTraits& algorithm)
{
    const Table& vertices = result.table("vertices");
    const std::size_t column = vertices.names.find(rankingColumnOf(result)).value_or(0);
    const QString quantity = qText(result.tables[0].headings[1 + column]);
    const std::vector<double> values = vertices.values.column(column);
    const bool isPath = algorithm.givesPaths();
    const bool isWhole =
        std::ranges::all_of(values, [](double value) { return !(std::abs(value - std::round(value)) > 0); });
    const QString from = isPath ? " from " + qText(spectau::textOf(result.summary, "source")) : "";
    return sideBySide("Values", quantity + from,
                      algorithm.value == graph::AlgorithmTraits::Value::Hops
                          ? reachPanel(values)
                          : topVertices(isPath ? "Farthest" : "Highest", quantity, namesOf(vertices), values),
                      algorithm.hasLongTail && std::ranges::max(values) > 0
                          ? vertexTailPanel(quantity, values)
                          : histogramPanel(quantity, values, isWhole));
}

/// The whole graph's figures, its degrees, the lengths of its paths, and how clustering falls with degree.
Figure statisticsFigure(const Result& result)
{
    Panel facts{.title = "Whole graph", .area = {0, 0, 0.3, 1}};
    const auto isSize = [](const SummaryField& field) { return isOneOf(field.key, {"vertices", "edges"}); };
    Summary fields = result.summary;
    std::ranges::stable_partition(fields, isSize);
    for (const SummaryField& field : fields)
        if (!field.label.empty() && !std::holds_alternative<std::string>(field.value) && !isAboutTheRun(field))
            facts.facts.emplace_back(qText(field.label), qText(std::holds_alternative<double>(field.value)
                                                                   ? readable(std::get<double>(field.value), 4)
                                                                   : field.shown()));
    const Table& vertices = result.table("vertices");
    const std::vector<double> degrees = vertices.column("value");
    Panel tail = vertexTailPanel("Degree", degrees);
    tail.area = {0.3, 0, 0.35, 0.5};
    Panel paths{"Shortest paths", {.title = "Hops", .isWhole = true}, {.title = "Pairs"}};
    if (result.has("path_lengths")) {
        const Numbers pairs(result.table("path_lengths").column("pairs"));
        paths.series = {{.style = pairs.size() > 60 ? Series::Style::Line : Series::Style::Bars,
                         .x = sequence(pairs.size()),
                         .y = pairs}};
    }
    paths.area = {0.65, 0, 0.35, 0.5};
    const auto byDegree = [&](const QString& title, std::string_view column, double left) {
        return Panel{.title = title,
                     .x = {.title = "Degree", .isLog = std::ranges::max(degrees) > 20},
                     .y = {title},
                     .series = {{.style = Series::Style::Points,
                                 .x = Numbers(degrees),
                                 .y = Numbers(vertices.column(column)),
                                 .label = textsOf(namesOf(vertices)),
                                 .link = Link{Domain::Rows}}},
                     .area = {left, 0.5, 0.35, 0.5},
                     .isTitleObvious = true};
    };
    return {
        "Statistics",
        "Statistics",
        {facts, tail, paths, byDegree("Clustering", "clustering", 0.3), byDegree("Betweenness", "betweenness", 0.65)},
        {980, 560}};
}

/// The top vertices by each.
Figure centralityFigure(const ResultTable& shown)
{
    Figure figure{"Centralities", "Centralities", {}, {310, 270}, 1};
    const Table& vertices = shown.table;
    for (const char* name :
         {"value", "pagerank", "betweenness", "harmonic", "eigenvector", "core", "authority", "hub"}) {
        if (const std::optional<std::size_t> column = vertices.names.find(name)) {
            const QString heading = qText(shown.headings[1 + *column]);
            Panel& panel = figure.panels.emplace_back(
                topVertices(heading, heading, namesOf(vertices), vertices.values.column(*column)));
            panel.isTitleObvious = true;
            panel.y.showsTitle = false;
        }
    }
    return figure;
}

Figure edgeFigure(const Table& edges)
{
    const std::vector<double> values = edges.column("value");
    std::vector<std::uint32_t> top = evenlySpaced(values.size());
    const auto end = top.begin() + std::ptrdiff_t(std::min(top.size(), topCount));
    std::ranges::partial_sort(top, end, std::greater(), [&](std::uint32_t e) { return values[e]; });
    std::vector<std::string> names;
    std::vector<double> highest;
    for (const std::uint32_t e : std::span(top.begin(), end)) {
        names.push_back(edges.ids[e] + " – " + edges.rowAnnotations.at(0).values[e]);
        highest.push_back(values[e]);
    }
    Panel best = topVertices("Highest", "Edge betweenness", names, highest, std::nullopt);
    best.y.title = "Edge";
    Panel tail = tailPanel("Edge betweenness", values);
    tail.y.title = "Edges at or above";
    return sideBySide("Edges", "Edge betweenness", best, tail);
}

/// A series of points for each direction that the engine took.
Panel stepPanel(const Table& steps, const std::vector<double>& values, Axis axis)
{
    Panel panel{{}, {.title = "Step", .isWhole = true}, std::move(axis)};
    const Groups directions = Groups::from(steps.rowAnnotations.at(0));
    panel.series.push_back({.x = sequence(values.size()), .y = Numbers(values), .colour = Series::grey});
    for (std::uint32_t d = 0; d < directions.names.size(); ++d) {
        std::vector<double> own = values;
        for (std::size_t i = 0; i < own.size(); ++i)
            own[i] = directions.of[i] == d ? own[i] : missingValue;
        const std::string& name = directions.names[d];
        panel.series.push_back({.name = qText(capitalised(name)),
                                .style = Series::Style::Points,
                                .x = panel.series[0].x,
                                .y = Numbers(std::move(own)),
                                .colour = name == "push"   ? 0
                                          : name == "pull" ? 1
                                                           : 2});
    }
    return panel;
}

Figure stepFigure(const Result& result)
{
    const Table& steps = result.table("steps");
    Figure figure{"Steps",
                  "Steps",
                  {stepPanel(steps, steps.column("changed"), {.title = "Vertices changed", .isWhole = true})},
                  {880, 440}};
    figure.panels[0].title = "Frontier";
    if (const std::vector<float>& times = result.stepSeconds; times.size() == steps.rows()) {
        figure.panels.push_back(
            stepPanel(steps, {times.begin(), times.end()}, {.title = "Time", .unit = "s", .takesPrefix = true}));
        figure.panels[0].area = {0, 0, 0.5, 1};
        figure.panels[1].area = {0.5, 0, 0.5, 1};
        figure.panels[1].title = "Time";
        figure.panels[1].note = "steps that ran together share theirs";
        figure.sharesX = true;
    }
    return figure;
}

} // namespace

Figure degreeFigure(const Vertices& vertices)
{
    const Numbers& all = vertices.column("degree")->numbers;
    const std::vector degrees(all.begin(), all.end());
    Panel top =
        topVertices("Best connected", "Degree",
                    namesOf({.ids = vertices.graph.ids(), .rowAnnotations = vertices.graph.annotations()}), degrees);
    top.x.isWhole = true;
    return sideBySide("Degrees", "Degrees", top, vertexTailPanel("Degree", degrees));
}

std::vector<Figure> vertexValueFigures(const pipeline::AnalysisRecord& record)
{
    const Result& result = record.result;
    const graph::AlgorithmTraits& algorithm = graph::algorithmOf(record.recipe.parameters);
    std::vector<Figure> figures;
    if (algorithm.name == "edge-betweenness" && result.has("edges"))
        figures.push_back(edgeFigure(result.table("edges")));
    if (algorithm.value == graph::AlgorithmTraits::Value::Several)
        figures = {statisticsFigure(result), centralityFigure(result.tables[0])};
    else if (algorithm.value == graph::AlgorithmTraits::Value::Class)
        figures.push_back(classFigure(result, qText(capitalised(result.tables[1].name))));
    else if (algorithm.value != graph::AlgorithmTraits::Value::Position)
        figures.push_back(valueFigure(result, algorithm));
    if (result.has("steps"))
        figures.push_back(stepFigure(result));
    return figures;
}

std::vector<Figure> thresholdFigures(const pipeline::AnalysisRecord& record)
{
    const Table& table = record.result.table("thresholds");
    std::vector<double> levels;
    for (const std::string& id : table.ids.toVector())
        levels.push_back(toNumber(id).value_or(missingValue));
    const auto curve = [&](const QString& name, std::string_view column, int colour) {
        return Series{
            .name = name, .x = Numbers(levels), .y = Numbers(table.column(column)), .colour = colour, .isDashed = true};
    };
    const Axis least{.title = "Least |r|"};
    Figure figure =
        sideBySide("Thresholds", "The network at each threshold",
                   {"Edges", least, {.title = "Edges", .isLog = true}, {curve({}, "edges", 0)}},
                   {Nouns::of(record).in("Rows and components"),
                    least,
                    {.title = "Count", .isLog = true},
                    {curve(Nouns::of(record).in("Linked rows"), "vertices", 0), curve("Components", "components", 1)}});
    figure.sharesX = true;
    return {figure};
}

} // namespace spectau::ui
