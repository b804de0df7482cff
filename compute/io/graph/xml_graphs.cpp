// GraphML and GEXF. Both declare attributes by key, and may nest graphs in nodes, which are flattened.

#include "base/text.h"
#include "io/formats.h"
#include "io/graph/graph_builder.h"
#include "io/limits.h"
#include "io/text/xml.h"

#include <algorithm>

namespace spectau::io {
namespace {

using Node = pugi::xml_node;
using Values = std::vector<std::pair<std::string, std::string>>;

/// The declared attributes of nodes, or of edges.
struct Keys {
    std::map<std::string, std::string> names;
    Values defaults;

    void declare(Node key, const char* nameAttribute)
    {
        const std::string& name = names[key.attribute("id").value()] =
            key.attribute(nameAttribute).as_string(key.attribute("id").value());
        if (const Node given = childOf(key, "default"))
            defaults.emplace_back(name, given.text().get());
    }

    [[nodiscard]] std::string nameOf(const std::string& id) const { return names.contains(id) ? names.at(id) : id; }
};

Node firstTooDeep(pugi::xml_document& document)
{
    struct Walker : pugi::xml_tree_walker {
        bool for_each(Node& node) override
        {
            found = depth() > deepestNesting ? node : Node();
            return !found;
        }
        Node found;
    } walker;
    document.traverse(walker);
    return walker.found;
}

/// What the two formats do alike. A later value of a name goes before an earlier one.
class XmlGraph {
public:
    explicit XmlGraph(Input& input) : m_input(input), m_text(*input.text())
    {
        const pugi::xml_parse_result parsed = m_document.load_buffer(m_text.view().data(), m_text.view().size(),
                                                                     pugi::parse_default, pugi::encoding_utf8);
        if (!parsed && !input.isExcerpt())
            throw m_text.errorAt(placeOf(parsed.offset), "the XML is broken ({}); the file may be cut short",
                                 toLower(parsed.description()));
        const std::string_view prologue = m_text.view().substr(0, std::size_t(root().offset_debug()));
        if (const std::size_t entity = prologue.find("<!ENTITY"); entity != std::string_view::npos)
            throw m_text.errorAt(prologue.substr(entity), "it declares entities of its own, which are not expanded")
                .withRemedy("write their text in their place, as xmllint --noent does");
        if (const Node deep = firstTooDeep(m_document))
            fail(deep, fmt::format("its elements are nested over {} deep", deepestNesting));
    }

    [[nodiscard]] Node root() const { return m_document.document_element(); }

    /// In the order of the file, at any depth within the first graph.
    [[nodiscard]] std::vector<Node> all(std::string_view name) const
    {
        std::vector<Node> found;
        (void)childOf(root(), "graph").find_node([&](Node node) {
            if (isNamed(node, name))
                found.push_back(node);
            return false;
        });
        return found;
    }

    void addVertex(Node node, const Values& values)
    {
        const std::string id = node.attribute("id").value();
        if (id.empty() || m_graph.has(id))
            fail(node, "each node needs an id of its own, and this one has " +
                           (id.empty() ? "none" : inQuotes(id) + " again"));
        const std::uint32_t row = m_graph.vertex(id);
        count(values);
        for (const auto& [name, value] : values)
            m_graph.setAttribute(row, isOneOf(name, {"label"}) ? "label" : name, value);
    }

    void addEdge(Node edge, bool isDirected, const Values& values)
    {
        m_input.throwIfCancelled();
        count(values);
        if (!*edge.attribute("source").value() || !*edge.attribute("target").value())
            fail(edge, "this edge needs a source and a target");
        const std::uint32_t from = m_graph.vertex(edge.attribute("source").value());
        m_graph.addEdge(from, m_graph.vertex(edge.attribute("target").value()), isDirected);
        for (const auto& [name, value] : values) {
            if (!isOneOf(name, {"weight"}))
                m_graph.setEdgeAttribute(name, value);
            else if (!m_graph.setWeight(value))
                fail(edge, fmt::format("the weight {} is not a finite number", inQuotes(value)));
        }
    }

    [[noreturn]] void fail(Node node, const std::string& cause) const
    {
        throw m_text.errorAt(placeOf(node.offset_debug()), "{}", cause);
    }

    [[nodiscard]] Graph build()
    {
        if (std::count_if(root().begin(), root().end(), [](Node node) { return isNamed(node, "graph"); }) > 1)
            m_input.tell(assumed("It holds several graphs, and the first is read."));
        assumeUnitWeights(m_graph.missingWeights(), m_input);
        return m_graph.build(m_input);
    }

private:
    /// A default is repeated for every node or edge.
    void count(const Values& values)
    {
        for (const auto& [name, value] : values)
            m_bytes += sizeof(Values::value_type) + name.size() + value.size();
        checkExpansion(m_bytes, m_text.view().size());
    }

    [[nodiscard]] std::string_view placeOf(std::ptrdiff_t offset) const
    {
        return m_text.view().substr(std::min(std::size_t(offset), m_text.view().size()));
    }

    Input& m_input;
    const TextFile& m_text;
    pugi::xml_document m_document;
    GraphBuilder m_graph;
    std::size_t m_bytes = 0;
};

Values graphMlValues(Node item, const Keys& keys)
{
    Values values = keys.defaults;
    for (const Node data : item) {
        if (!isNamed(data, "data"))
            continue;
        // yEd keeps a node's name within its drawing.
        if (const Node label = data.find_node([](Node node) { return isNamed(node, "NodeLabel"); }))
            values.emplace_back("label", trimmed(label.text().get()));
        else if (data.text())
            values.emplace_back(keys.nameOf(data.attribute("key").value()), data.text().get());
    }
    return values;
}

Dataset readGraphMl(Input& input)
{
    XmlGraph graph(input);
    Keys ofNodes;
    Keys ofEdges;
    for (const Node key : graph.root())
        for (const auto& [keys, domain] : {std::pair(&ofNodes, "node"), {&ofEdges, "edge"}})
            if (isNamed(key, "key") && isOneOf(key.attribute("for").as_string("all"), {domain, "all"}))
                keys->declare(key, "attr.name");
    for (const Node edge : graph.all("hyperedge"))
        graph.fail(edge, "it has a hyperedge; replace that by edges between pairs");
    for (const Node node : graph.all("node"))
        graph.addVertex(node, graphMlValues(node, ofNodes));
    for (const Node edge : graph.all("edge"))
        graph.addEdge(edge,
                      edge.attribute("directed")
                          .as_bool(!isOneOf(edge.parent().attribute("edgedefault").value(), {"undirected"})),
                      graphMlValues(edge, ofEdges));
    return graph.build();
}

Values gexfValues(Node item, const Keys& keys)
{
    Values values = keys.defaults;
    for (const Node value : childOf(item, "attvalues"))
        values.emplace_back(keys.nameOf(value.attribute("for").as_string(value.attribute("id").value())),
                            value.attribute("value").value());
    for (const char* name : {"label", "weight"})
        if (const pugi::xml_attribute own = item.attribute(name))
            values.emplace_back(name, own.value());
    if (const Node position = childOf(item, "position"))
        values.insert(values.end(), {{"x", position.attribute("x").value()}, {"y", position.attribute("y").value()}});
    if (const Node size = childOf(item, "size"))
        values.emplace_back("size", size.attribute("value").value());
    if (const Node colour = childOf(item, "color")) {
        const std::string mixed = fmt::format("#{:02x}{:02x}{:02x}", colour.attribute("r").as_uint(),
                                              colour.attribute("g").as_uint(), colour.attribute("b").as_uint());
        values.emplace_back("colour", colour.attribute("hex").as_string(mixed.c_str()));
    }
    return values;
}

Dataset readGexf(Input& input)
{
    XmlGraph graph(input);
    Keys ofNodes;
    Keys ofEdges;
    for (const Node key : graph.all("attribute"))
        (isOneOf(key.parent().attribute("class").value(), {"edge"}) ? ofEdges : ofNodes).declare(key, "title");
    for (const Node node : graph.all("node"))
        graph.addVertex(node, gexfValues(node, ofNodes));
    const char* usual = childOf(graph.root(), "graph").attribute("defaultedgetype").value();
    for (const Node edge : graph.all("edge"))
        graph.addEdge(edge, isOneOf(edge.attribute("type").as_string(usual), {"directed"}), gexfValues(edge, ofEdges));
    return graph.build();
}

Match matchRoot(const Input& input, std::string_view name)
{
    const std::string_view start = input.text() ? trimmed(input.text()->view().substr(0, 1 << 16)) : "";
    if (!start.starts_with('<'))
        return Match::No;
    // What has been parsed stays, though the rest is missing.
    pugi::xml_document document;
    document.load_buffer(start.data(), start.size(), pugi::parse_minimal, pugi::encoding_utf8);
    return isNamed(document.document_element(), name) ? Match::Certain : Match::No;
}

} // namespace

Reader graphMlReader()
{
    return {.format = "graphml",
            .title = "GraphML graph",
            .kinds = {Kind::Graph},
            .match = [](const Input& input) { return matchRoot(input, "graphml"); },
            .read = readGraphMl,
            .endings = {".graphml"}};
}

Reader gexfReader()
{
    return {.format = "gexf",
            .title = "GEXF graph",
            .kinds = {Kind::Graph},
            .match = [](const Input& input) { return matchRoot(input, "gexf"); },
            .read = readGexf,
            .endings = {".gexf"}};
}

} // namespace spectau::io
