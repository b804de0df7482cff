// Graphs as GraphML, GEXF, Matrix Market, or a CSV list of edges.

#include "base/error.h"
#include "base/text.h"
#include "io/text/xml.h"
#include "io/writers.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

/// An attribute of the vertices or of the edges. Where it is blank it is left out.
struct Attribute {
    std::string name;
    std::function<std::string(std::size_t)> text;
    bool isNumeric;
};

using Attributes = std::vector<Attribute>;

Attributes ofVertices(const Graph& graph)
{
    Attributes all;
    for (const Annotation& annotation : graph.annotations()) {
        // A number such as 007 is a name.
        const bool isNumeric = std::ranges::all_of(annotation.values.toVector(), [](const std::string& text) {
            return text.empty() || (toNumber(text) && !(text[0] == '0' && isDigit(text[1])));
        });
        const auto textAt = [=, values = annotation.values](std::size_t v) {
            return isNumeric && values[v] == "inf" ? "Infinity" : xmlEscaped(values[v]);
        };
        all.push_back({xmlEscaped(annotation.name), textAt, isNumeric && annotation.name != "label"});
    }
    return all;
}

Attributes ofEdges(const Edges& edges, bool withWeights)
{
    Attributes all;
    const auto add = [&](const std::string& name, const std::vector<double>& values) {
        all.push_back({xmlEscaped(name),
                       [&values](std::size_t e) { return std::isnan(values[e]) ? "" : fmt::format("{}", values[e]); },
                       true});
    };
    if (withWeights && !edges.weights.empty())
        add("weight", edges.weights);
    for (const auto& [name, values] : edges.attributes)
        add(name, values);
    for (const auto& [name, types] : edges.types)
        all.push_back(
            {xmlEscaped(name), [own = &types](std::size_t e) { return xmlEscaped(own->names[own->of[e]]); }, false});
    return all;
}

/// The format gets each attribute's number, and then its text.
std::string valuesOf(const Attributes& attributes, std::size_t item,
                     fmt::format_string<std::size_t&, const std::string&> format)
{
    std::string all;
    for (std::size_t a = 0; a < attributes.size(); ++a)
        if (const std::string text = attributes[a].text(item); !text.empty())
            all += fmt::format(format, a, text);
    return all;
}

std::string endsOf(const Graph& graph, std::size_t edge)
{
    return fmt::format(R"(source="{}" target="{}")", xmlEscaped(graph.ids()[graph.edges().from[edge]]),
                       xmlEscaped(graph.ids()[graph.edges().to[edge]]));
}

std::string graphMlOf(const Graph& graph)
{
    const Attributes nodes = ofVertices(graph);
    const Attributes edges = ofEdges(graph.edges(), true);
    std::string xml =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
    for (const auto& [own, domain] : {std::pair(&nodes, "node"), {&edges, "edge"}})
        for (std::size_t a = 0; a < own->size(); ++a)
            xml += fmt::format("<key id=\"{0}{1}\" for=\"{0}\" attr.name=\"{2}\" attr.type=\"{3}\"/>\n", domain, a,
                               (*own)[a].name, (*own)[a].isNumeric ? "double" : "string");
    xml += fmt::format("<graph edgedefault=\"{}directed\">\n", graph.isDirected() ? "" : "un");
    for (std::size_t v = 0; v < graph.vertexCount(); ++v)
        xml += fmt::format("<node id=\"{}\">{}</node>\n", xmlEscaped(graph.ids()[v]),
                           valuesOf(nodes, v, "<data key=\"node{}\">{}</data>"));
    for (std::size_t e = 0; e < graph.edgeCount(); ++e)
        xml +=
            fmt::format("<edge {}>{}</edge>\n", endsOf(graph, e), valuesOf(edges, e, "<data key=\"edge{}\">{}</data>"));
    return xml + "</graph>\n</graphml>\n";
}

std::string gexfValuesOf(const Attributes& attributes, std::size_t item)
{
    const std::string values = valuesOf(attributes, item, R"(<attvalue for="{}" value="{}"/>)");
    return values.empty() ? "" : "<attvalues>" + values + "</attvalues>";
}

std::string gexfOf(const Graph& graph)
{
    // Labels and positions have places of their own.
    Attributes nodes = ofVertices(graph);
    const auto take = [&](std::string_view name, bool mustBeNumeric) -> std::function<std::string(std::size_t)> {
        const auto found = std::ranges::find(nodes, name, &Attribute::name);
        if (found == nodes.end() || (mustBeNumeric && !found->isNumeric))
            return {};
        auto text = found->text;
        nodes.erase(found);
        return text;
    };
    const bool hasPositions = std::ranges::count_if(nodes, [](const Attribute& each) {
                                  return each.isNumeric && (each.name == "x" || each.name == "y");
                              }) == 2;
    const auto label = take("label", false);
    const auto x = take(hasPositions ? "x" : "", true);
    const auto y = take(hasPositions ? "y" : "", true);
    const Attributes edges = ofEdges(graph.edges(), false);

    std::string xml =
        fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<gexf xmlns=\"http://www.gexf.net/1.2draft\" "
                    "xmlns:viz=\"http://www.gexf.net/1.2draft/viz\" version=\"1.2\">\n"
                    "<graph defaultedgetype=\"{}directed\">\n",
                    graph.isDirected() ? "" : "un");
    for (const auto& [own, domain] : {std::pair(&std::as_const(nodes), "node"), {&edges, "edge"}}) {
        xml += fmt::format("<attributes class=\"{}\">\n", domain);
        for (std::size_t a = 0; a < own->size(); ++a)
            xml += fmt::format("<attribute id=\"{}\" title=\"{}\" type=\"{}\"/>\n", a, (*own)[a].name,
                               (*own)[a].isNumeric ? "double" : "string");
        xml += "</attributes>\n";
    }
    xml += "<nodes>\n";
    for (std::size_t v = 0; v < graph.vertexCount(); ++v) {
        const std::string id = xmlEscaped(graph.ids()[v]);
        const bool isPlaced = hasPositions && !x(v).empty() && !y(v).empty();
        xml +=
            fmt::format("<node id=\"{}\" label=\"{}\">{}{}</node>\n", id, label ? label(v) : id, gexfValuesOf(nodes, v),
                        isPlaced ? fmt::format(R"(<viz:position x="{}" y="{}" z="0"/>)", x(v), y(v)) : "");
    }
    xml += "</nodes>\n<edges>\n";
    for (std::size_t e = 0; e < graph.edgeCount(); ++e)
        xml += fmt::format("<edge id=\"{}\" {}{}>{}</edge>\n", e, endsOf(graph, e),
                           graph.isWeighted() ? fmt::format(" weight=\"{}\"", graph.edges().weights[e]) : "",
                           gexfValuesOf(edges, e));
    return xml + "</edges>\n</graph>\n</gexf>\n";
}

std::string matrixMarketOf(const Graph& graph)
{
    const Edges& edges = graph.edges();
    std::string text =
        fmt::format("%%MatrixMarket matrix coordinate {0} {1}\n{2} {2} {3}\n", graph.isWeighted() ? "real" : "pattern",
                    graph.isDirected() ? "general" : "symmetric", graph.vertexCount(), graph.edgeCount());
    for (std::size_t e = 0; e < graph.edgeCount(); ++e) {
        const bool turns =
            !graph.isDirected() && edges.from[e] < edges.to[e]; // A symmetric matrix gives its lower half.
        text += fmt::format("{} {}{}\n", (turns ? edges.to : edges.from)[e] + 1, (turns ? edges.from : edges.to)[e] + 1,
                            graph.isWeighted() ? fmt::format(" {}", edges.weights[e]) : "");
    }
    return text;
}

std::string edgeListOf(const Graph& graph)
{
    const Edges& edges = graph.edges();
    Table table{"Source", graph.ids().picked(edges.from), {}, Array::blank({graph.edgeCount(), 0})};
    table.rowAnnotations = {{"Target", graph.ids().picked(edges.to)},
                            {"Type", Labels(std::vector<std::string>{graph.isDirected() ? "Directed" : "Undirected"})
                                         .picked(std::vector<std::uint32_t>(graph.edgeCount()))}};
    if (graph.isWeighted())
        table.rowAnnotations.push_back({"Weight", Labels::ofValues(edges.weights)});
    for (const auto& [name, values] : edges.attributes)
        table.rowAnnotations.push_back({name, Labels::ofValues(values)});
    for (const auto& [name, types] : edges.types)
        table.rowAnnotations.push_back({isOneOf(name, {"type"}) ? "relation" : name, types.labels()});
    return csvOf(table);
}

Messages lossOfVertices(const Output& output, std::string_view more = {})
{
    return {{fmt::format("{} has the edges alone{}. GraphML and GEXF keep the vertices' values too.",
                         output.path.filename().string(), more)}};
}

} // namespace

Writer<Graph> graphMlWriter()
{
    const auto write = [](const Graph& graph, const Output& output) {
        system::writeFile(output.path, graphMlOf(graph));
        return Messages();
    };
    return {{"GraphML", {".graphml"}}, write};
}

Writer<Graph> gexfWriter()
{
    const auto write = [](const Graph& graph, const Output& output) {
        system::writeFile(output.path, gexfOf(graph));
        return Messages();
    };
    return {{"GEXF", {".gexf"}}, write};
}

Writer<Graph> matrixMarketWriter()
{
    const auto write = [](const Graph& graph, const Output& output) {
        system::writeFile(output.path, matrixMarketOf(graph));
        return lossOfVertices(output, ", between vertices that are numbered in order");
    };
    return {{"Matrix Market", {".mtx"}}, write};
}

Writer<Graph> edgeListWriter()
{
    const auto write = [](const Graph& graph, const Output& output) {
        system::writeFile(output.path, edgeListOf(graph));
        return lossOfVertices(output);
    };
    return {{"Edge list", {".csv"}}, write};
}

} // namespace spectau::io
