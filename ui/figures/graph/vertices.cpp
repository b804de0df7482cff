#include "ui/figures/graph/vertices.h"

#include "analyses/graph/algorithms.h"
#include "analyses/graph/communities.h"
#include "analyses/graph/traits.h"
#include "base/text.h"
#include "data/moments.h"
#include "data/topology.h"
#include "ui/figures/graph/placement.h"

#include <fmt/core.h>

#include <algorithm>

namespace spectau::ui {
namespace {

constexpr std::size_t mostKinds = 60;

VertexValues attributeOf(const Annotation& annotation)
{
    VertexValues column{.name = annotation.name, .heading = annotation.name, .texts = annotation.values};
    if (annotation.name == "label")
        return column;
    Groups groups = Groups::from(annotation);
    std::vector<double> levels;
    for (const std::string& name : groups.names)
        if (const std::optional<double> number = toNumber(name))
            levels.push_back(*number);
    if (!levels.empty() && levels.size() == groups.names.size()) {
        std::vector<double> numbers(groups.of.size());
        std::ranges::transform(groups.of, numbers.begin(), [&](std::uint32_t level) {
            return level == Groups::none ? missingValue : levels[level];
        });
        column.numbers = Numbers(std::move(numbers));
    }
    const std::size_t kinds = groups.names.size();
    // A few whole numbers may be codes, but fractions are measurements however few they are.
    const bool hasFractions =
        levels.size() == kinds && std::ranges::any_of(levels, [](double level) { return level != std::round(level); });
    if (kinds > 0 && kinds < groups.of.size() && groups.numbers.empty() && !hasFractions &&
        (kinds <= mostKinds || 3 * kinds < groups.of.size()))
        column.classes = std::make_shared<const Groups>(std::move(groups));
    return column;
}

std::shared_ptr<const Groups> classesOf(const Numbers& numbers)
{
    Groups groups{.names = Labels::numbered(std::size_t(std::ranges::max(numbers))).toVector()};
    for (const double number : numbers)
        groups.of.push_back(std::uint32_t(number - 1));
    return std::make_shared<const Groups>(std::move(groups));
}

/// Where each of some ids stands among all. Steps keep the order, so one pass finds them.
std::optional<std::vector<std::uint32_t>> placesOf(const Labels& some, const Labels& all)
{
    std::vector<std::uint32_t> places;
    std::string wanted = some[0];
    for (std::uint32_t place = 0; place < all.size(); ++place) {
        if (all[place] != wanted)
            continue;
        places.push_back(place);
        if (places.size() == some.size())
            return places;
        wanted = some[places.size()];
    }
    return std::nullopt;
}

} // namespace

bool isOfVertices(const pipeline::AnalysisRecord& record)
{
    static const std::string command = graph::analysis().name;
    return record.recipe.analysis == command;
}

std::string rankingColumnOf(const Result& result)
{
    const std::string named = textOf(result.summary, "ranked_by");
    return named.empty() ? "value" : named;
}

std::string VertexValues::textAt(std::size_t vertex) const
{
    return texts.size() > 0 ? texts[vertex] : readable(numbers[vertex], 4);
}

Vertices Vertices::of(const Graph& graph)
{
    Vertices vertices{graph, {}, Placements::of(graph)};
    for (VertexColumn& degree : degreesOf(graph))
        vertices.columns.push_back({degree.name, degree.heading, Numbers(std::move(degree.values))});
    for (const Annotation& annotation : graph.annotations()) {
        VertexValues column = attributeOf(annotation);
        if (vertices.column(column.name))
            column.heading = column.name += " in the file";
        vertices.columns.push_back(std::move(column));
    }
    // Each community keeps the colour that it has in the graph that it comes from.
    if (graph::isOfCommunities(graph)) {
        std::vector<double> numbers;
        for (const std::string& id : graph.ids().toVector())
            numbers.push_back(toNumber(id).value_or(1));
        vertices.columns.push_back({"community", "Community", {}, graph.ids(), classesOf(Numbers(std::move(numbers)))});
    }
    const auto owner = std::make_shared<const Graph>(graph);
    if (graph.isWeighted())
        vertices.edgeColumns.push_back({"weight", "Weight", {graph.edges().weights, owner}});
    for (const auto& [name, values] : graph.edges().attributes)
        if (values.empty() || values != graph.edges().weights)
            vertices.edgeColumns.push_back({name, name, {values, owner}});
        else
            vertices.edgeColumns[0].heading = name;
    return vertices;
}

const VertexValues* Vertices::featured() const
{
    const VertexValues* renamed = column(graph.featured() + " in the file");
    return renamed ? renamed : column(graph.featured());
}

Vertices Vertices::with(const std::vector<GraphResult>& results) const
{
    using Value = graph::AlgorithmTraits::Value;
    Vertices all{graph, {}, placements, edgeColumns};
    for (const GraphResult& result : results) {
        const graph::AlgorithmTraits& traits = graph::algorithmOf(result.record->recipe.parameters);
        const std::string algorithm(traits.name);
        const ResultTable& own = result.record->result.tables[0];
        const std::optional<std::vector<std::uint32_t>> places =
            result.isCurrent ? std::nullopt : placesOf(graph.ids(), own.table.ids);
        if (traits.value == Value::Degree || (!result.isCurrent && !places))
            continue;
        if (result.isCurrent && traits.name == "edge-betweenness" && result.record->result.has("edges"))
            all.edgeColumns.insert(
                all.edgeColumns.begin(),
                {algorithm, "Edge betweenness", Numbers(result.record->result.table("edges").column("value"))});
        const auto add = [&](VertexValues values) {
            // The graph has its degrees already, and the column that was diffused.
            if (traits.value == Value::Several
                    ? values.name == "value" || values.name.ends_with("degree") || values.name.ends_with("strength")
                    : algorithm == "diffusion" && values.name == "initial")
                return;
            const std::string stem = values.name == "value" ? algorithm : algorithm + "_" + values.name;
            const std::string ranking = rankingColumnOf(result.record->result);
            if (values.name == "value" && ranking != "value")
                values.rankedBy = algorithm + "_" + ranking;
            values.isCentrality =
                traits.value == Value::Centrality && (values.name == "value" || values.name == ranking);
            values.name = stem;
            int number = 1;
            while (all.column(values.name) || column(values.name))
                values.name = fmt::format("{} {}", stem, ++number);
            const std::string heading = values.heading;
            for (number = 1; std::ranges::count(all.columns, values.heading, &VertexValues::heading) > 0;)
                values.heading = fmt::format("{} {}", heading, ++number);
            values.isResult = true;
            all.columns.push_back(std::move(values));
        };
        const Table table = places ? own.table.picked(*places, evenlySpaced(own.table.columns())) : own.table;
        const std::string note = std::string(traits.headingSuffix) + (result.isCurrent ? "" : " (earlier)");
        for (std::size_t c = 0; c < table.columns(); ++c) {
            const Numbers numbers(table.values.column(c));
            add({table.names[c],
                 own.headings[c + 1] + note,
                 numbers,
                 {},
                 traits.value == Value::Class ? classesOf(numbers) : nullptr});
        }
        for (std::size_t a = 0; a < table.rowAnnotations.size(); ++a)
            if (const Annotation& annotation = table.rowAnnotations[a]; annotation.name != "label")
                add({annotation.name, own.headings[table.columns() + 1 + a] + note, {}, annotation.values});
    }
    all.columns.insert(all.columns.end(), columns.begin(), columns.end());
    return all;
}

const VertexValues* Vertices::column(std::string_view name) const
{
    const auto found = std::ranges::find(columns, name, &VertexValues::name);
    return found == columns.end() ? nullptr : &*found;
}

std::string Vertices::nameOf(std::size_t vertex) const
{
    const Labels* labels = graph.annotation("label");
    const std::string label = labels ? (*labels)[vertex] : "";
    return label.empty() ? graph.ids()[vertex] : label;
}

ResultTable Vertices::table() const
{
    TableBuilder builder("vertices", "Vertices");
    builder.ids("id", "Vertex", graph.ids());
    for (const VertexValues& each : columns) {
        const std::string heading = each.name == "label" ? "Label" : each.heading;
        if (each.numbers.empty() || each.name == "label")
            builder.text(each.name, heading, each.texts);
        else
            builder.column(each.name, heading, {each.numbers.begin(), each.numbers.end()});
    }
    ResultTable made = builder.build();
    if (graph.annotation("label")) {
        std::vector<std::string> names = graph.ids().toVector();
        for (std::size_t v = 0; v < names.size(); ++v)
            if (const std::string name = nameOf(v); name != names[v])
                names[v] = fmt::format("{} ({})", name, names[v]);
        made.shownIds = std::move(names);
    }
    return made;
}

} // namespace spectau::ui
