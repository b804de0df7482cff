#include "ui/graph/graph_figures.h"

#include "base/text.h"
#include "ui/table/panels.h"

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
    panel.ofSelection = [all = Numbers(values)](const Marks& vertices) {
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
    const std::size_t unreached = std::erase_if(values, [](double value) { return std::isinf(value); });
    const auto [low, high] = std::ranges::minmax(values);
    const double step = isWhole ? std::ceil((high - low + 1) / 60) : high > low ? (high - low) / 40 * (1 + 1e-9) : 1;
    std::vector<double> counts(std::size_t((high - low) / step) + 1);
    for (const double value : values)
        ++counts[std::size_t((value - low) / step)];
    const Numbers centres = sequence(counts.size(), low + (step - (isWhole ? 1 : 0)) / 2, step);
    return {"Distribution" + (unreached > 0 ? qText(fmt::format(", without {} not reached", grouped(unreached))) : ""),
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

} // namespace

ResultTable degreeTable(const Graph& graph)
{
    std::vector<double> in(graph.vertexCount());
    std::vector<double> out(in.size());
    std::vector<double> both(in.size());
    for (std::size_t v = 0; v < in.size(); ++v) {
        in[v] = graph.in().degree(v);
        out[v] = graph.out().degree(v);
        both[v] = graph.isDirected() ? in[v] + out[v] : in[v];
    }
    TableBuilder builder("degrees", "Vertices");
    builder.ids("id", "Vertex", graph.ids()).column("degree", "Degree", both);
    if (graph.isDirected())
        builder.column("in_degree", "Edges in", in).column("out_degree", "Edges out", out);
    for (const Annotation& annotation : graph.annotations())
        builder.text(annotation.name, annotation.name, annotation.values);
    return builder.build();
}

Figure degreeFigure(const Table& table)
{
    const std::vector<double> degrees = table.column("degree");
    Panel top = topVertices("Best connected", "Degree", namesOf(table), degrees);
    top.x.isWhole = true;
    return sideBySide("Data", "Degrees", top, vertexTailPanel("Degree", degrees));
}

std::vector<Figure> vertexValueFigures(const catalog::Outcome& outcome)
{
    const Result& result = outcome.result;
    const std::string& algorithm = outcome.recipe.parameters.at("algorithm");
    if (algorithm == "components") {
        const Table& components = result.table("components");
        Panel top = topVertices("Largest", "Vertices", components.ids, components.column("size"), std::nullopt);
        top.y.title = "Component";
        top.x.isWhole = true;
        Panel sizes = tailPanel("Vertices in the component", components.column("size"));
        sizes.y.title = "Components at or above";
        return {sideBySide("Components", "Connected components", top, sizes)};
    }
    const Table& vertices = result.table("vertices");
    const QString quantity = qText(result.tables[0].headings[1]);
    const std::vector<double> values = vertices.column("value");
    if (algorithm == "pagerank")
        return {sideBySide(quantity, quantity, topVertices("Highest", quantity, namesOf(vertices), values),
                           vertexTailPanel(quantity, values))};
    const Panel top =
        algorithm == "bfs" ? reachPanel(values) : topVertices("Farthest", quantity, namesOf(vertices), values);
    const QString source = qText(std::ranges::find(result.summary, "source", &Fact::key)->shown());
    return {
        sideBySide(quantity, quantity + " from " + source, top, histogramPanel(quantity, values, algorithm == "bfs"))};
}

} // namespace spectau::ui
