// Graphs in JSON. Every form is a list of nodes and a list of edges, under names that vary: networkx's and d3's
// node-link form, Cytoscape's cyjs, JGF, graphology's, vis.js's, and a bare list of edges. NDEx's CX and networkx's
// adjacency form are brought into that shape first.

#include "base/text.h"
#include "io/formats.h"
#include "io/graph/graph_builder.h"
#include "io/text/json.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <unordered_set>

namespace spectau::io {
namespace {

using Json = nlohmann::json;

/// The keys of an edge's two ends.
constexpr auto jsonEnds = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"node1", "node2"}, {"_outv", "_inv"}, {"s", "t"}});

/// The member of the first of these lower-case names that an object has; failing that spelling, in any case.
Json* memberOf(Json& object, std::initializer_list<std::string_view> names)
{
    for (const std::string_view name : object.is_object() ? names : decltype(names)()) {
        if (const auto exact = object.find(name); exact != object.end())
            return &*exact;
        for (auto member = object.begin(); member != object.end(); ++member)
            if (isOneOf(member.key(), {name}))
                return &*member;
    }
    return nullptr;
}

/// The same, which leaves null in its place.
Json takeMember(Json& object, std::initializer_list<std::string_view> names)
{
    Json* member = memberOf(object, names);
    return member ? std::exchange(*member, nullptr) : Json();
}

/// A whole number has one spelling, so that 2.0 names the node 2. networkx writes a tuple as a list.
std::string textOfJson(const Json& value)
{
    if (value.is_string())
        return value.get<std::string>();
    if (value.is_number_float())
        return fmt::format("{}", value.get<double>());
    return value.is_null() ? "" : value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Several forms keep an item's values in objects within it. What the item itself has goes first.
void flatten(Json& item)
{
    for (const std::string_view name : {"data", "attributes", "metadata", "properties", "v", "position"}) {
        const auto inner = item.find(name);
        if (inner == item.end() || !inner->is_object())
            continue;
        Json values = std::move(*inner);
        item.erase(inner);
        for (auto value = values.begin(); value != values.end(); ++value)
            item.emplace(value.key(), std::move(*value));
    }
}

struct JsonGraph {
    Json nodes = Json::array();
    Json edges = Json::array();
    std::optional<bool> isDirected = {};
};

bool hasEnds(Json& item)
{
    return std::ranges::any_of(
        jsonEnds, [&](const auto& ends) { return memberOf(item, {ends.first}) && memberOf(item, {ends.second}); });
}

/// A list of edges, or Cytoscape's list of both nodes and edges.
JsonGraph graphOfItems(Json& items)
{
    JsonGraph graph;
    for (Json& item : items) {
        flatten(item);
        (hasEnds(item) || !memberOf(item, {"id"}) ? graph.edges : graph.nodes).push_back(std::move(item));
    }
    return graph;
}

/// CX is a list of aspects, each of which may come in several fragments.
Json takeAspect(Json& fragments, std::string_view name)
{
    Json items = Json::array();
    for (Json& fragment : fragments)
        for (Json& item : takeMember(fragment, {name}))
            items.push_back(std::move(item));
    return items;
}

/// Version 1 keeps attributes and positions apart from their items. Version 2 may give attributes short aliases.
Json itemsOfCx(Json& fragments, const std::string& kind, Json& declarations)
{
    Json items = takeAspect(fragments, kind + "s");
    std::map<std::string, std::string> aliases{{"n", "name"}, {"r", "represents"}};
    for (Json& each : declarations) {
        Json declared = takeMember(each, {kind + "s"});
        for (const auto& attribute : declared.items())
            if (const Json* alias = memberOf(attribute.value(), {"a"}))
                aliases[textOfJson(*alias)] = attribute.key();
    }
    std::unordered_map<std::string, Json*> byId;
    for (Json& item : items) {
        if (!item.is_object())
            throw InputError("one of the {}s of its CX is not an object", kind);
        flatten(item);
        Json named = Json::object();
        for (const auto& member : item.items())
            named[aliases.contains(member.key()) ? aliases[member.key()] : member.key()] = std::move(member.value());
        item = std::move(named);
        if (const Json* id = memberOf(item, {"@id"}))
            byId[textOfJson(*id)] = &item;
    }
    for (Json& attribute : takeAspect(fragments, kind + "attributes"))
        if (const auto owner = byId.find(textOfJson(takeMember(attribute, {"po"}))); owner != byId.end())
            owner->second->emplace(textOfJson(takeMember(attribute, {"n"})), takeMember(attribute, {"v"}));
    for (Json& place : kind == "node" ? takeAspect(fragments, "cartesianlayout") : Json())
        if (const auto owner = byId.find(textOfJson(takeMember(place, {"node"}))); owner != byId.end())
            for (const char* axis : {"x", "y"})
                owner->second->emplace(axis, takeMember(place, {axis}));
    return items;
}

JsonGraph graphOfCx(Json& fragments)
{
    Json declarations = takeAspect(fragments, "attributedeclarations");
    return {itemsOfCx(fragments, "node", declarations), itemsOfCx(fragments, "edge", declarations)};
}

/// A list of neighbours for each node. An undirected edge is in the lists of both its ends.
void addAdjacency(JsonGraph& graph, Json& lists)
{
    if (!graph.nodes.is_array() || lists.size() != graph.nodes.size())
        throw InputError("its JSON has {} of neighbours for {}", pluralise(lists.size(), "list"),
                         pluralise(graph.nodes.size(), "node"));
    std::unordered_set<std::string> done;
    for (std::size_t v = 0; v < lists.size(); ++v) {
        const Json* id = memberOf(graph.nodes[v], {"id"});
        for (Json& edge : lists[v]) {
            Json target = takeMember(edge, {"id"});
            if (!id || target.is_null())
                throw InputError("node {} of its JSON, or a neighbour of it, has no id", v + 1);
            if (graph.isDirected == false && done.contains(textOfJson(target)))
                continue;
            edge["source"] = *id;
            edge["target"] = std::move(target);
            graph.edges.push_back(std::move(edge));
        }
        done.insert(id ? textOfJson(*id) : "");
    }
}

std::optional<bool> directionIn(Json& object)
{
    if (const Json* flag = memberOf(object, {"directed"}); flag && flag->is_boolean())
        return flag->get<bool>();
    if (const Json* flag = memberOf(object, {"undirected"}); flag && flag->is_boolean())
        return !flag->get<bool>();
    const Json* type = memberOf(object, {"type"});
    if (type && isOneOf(textOfJson(*type), {"directed", "undirected"}))
        return isOneOf(textOfJson(*type), {"directed"});
    return std::nullopt;
}

/// The graph may lie within wrappers, such as JGF's "graph" or Cytoscape's "elements".
std::optional<JsonGraph> graphIn(Json& value, Input& input)
{
    if (value.is_array()) {
        if (std::ranges::any_of(value, [](Json& item) { return item.size() == 1 && memberOf(item, {"nodes"}); }))
            return graphOfCx(value);
        if (!value.empty() && memberOf(value[0], {"nodes", "graph", "elements"})) {
            if (value.size() > 1)
                input.tell(assumed("It holds several graphs, and the first is read."));
            return graphIn(value[0], input);
        }
        JsonGraph graph = graphOfItems(value);
        return std::ranges::any_of(graph.edges, hasEnds) ? std::optional(std::move(graph)) : std::nullopt;
    }
    JsonGraph graph{takeMember(value, {"nodes", "vertices"}), takeMember(value, {"links", "edges", "arcs"}),
                    directionIn(value)};
    if (Json* options = memberOf(value, {"options"}); options && !graph.isDirected)
        graph.isDirected = directionIn(*options);
    if (Json* lists = memberOf(value, {"adjacency"}); lists && lists->is_array() && graph.edges.is_null())
        addAdjacency(graph, *lists);
    if (graph.edges.is_structured() || (graph.nodes.is_structured() && input.isExcerpt()))
        return graph;
    for (const std::string_view wrapper : {"elements", "graph", "graphs", "network", "data"}) {
        Json* inner = memberOf(value, {wrapper});
        if (std::optional<JsonGraph> found = inner ? graphIn(*inner, input) : std::nullopt) {
            found->isDirected = found->isDirected ? found->isDirected : graph.isDirected;
            return found;
        }
    }
    return std::nullopt;
}

class JsonGraphReader {
public:
    JsonGraphReader(JsonGraph found, Input& input) : m_found(std::move(found)), m_input(input) {}

    Graph read()
    {
        for (const auto& node : m_found.nodes.is_structured() ? m_found.nodes.items() : m_none.items())
            addNode(node.value(), node.key());
        std::vector<std::array<Json, 2>> ends;
        for (Json& edge : m_found.edges)
            ends.push_back(takeEnds(edge, ends.size()));
        m_endsArePositions = arePositions(ends);
        if (std::ranges::none_of(m_found.edges, [](Json& edge) { return memberOf(edge, {"weight"}); }))
            m_weightKey = "value";

        const std::size_t listedNodes = m_graph.vertexCount();
        std::size_t next = 0;
        for (Json& edge : m_found.edges)
            addEdge(edge, ends[next++]);
        if (listedNodes > 0 && m_graph.vertexCount() > listedNodes)
            m_input.notice(Phrase::format("Its edges name {} that its list of nodes lacks.",
                                          pluralise(m_graph.vertexCount() - listedNodes, "vertex", "vertices")));
        if (m_hasUnstatedDirection)
            assumeDirected(m_input);
        assumeUnitWeights(m_graph.missingWeights(), m_input);
        return m_graph.build(m_input);
    }

private:
    /// `key` is its position in a list, or its name in an object.
    void addNode(Json& node, const std::string& key)
    {
        m_input.throwIfCancelled();
        flatten(node);
        std::string id = key;
        if (m_found.nodes.is_array()) {
            const Json own = node.is_object() ? takeMember(node, {"id", "@id", "_id", "key"}) : node;
            m_hasIds |= !own.is_null();
            id = own.is_null() ? nameOrPosition(node, key) : textOfJson(own);
        }
        if (m_graph.has(id))
            throw InputError("each node needs an id of its own, and its JSON has {} twice", inQuotes(id));
        const std::uint32_t row = m_graph.vertex(id);
        for (const auto& member : node.is_object() ? node.items() : m_none.items())
            if (!member.value().is_null() && !member.value().is_object())
                m_graph.setAttribute(row, isOneOf(member.key(), {"label"}) ? "label" : member.key(),
                                     textOfJson(member.value()));
    }

    /// Names need not differ where the edges give positions.
    [[nodiscard]] std::string nameOrPosition(Json& node, const std::string& position) const
    {
        const Json* name = memberOf(node, {"name", "label"});
        if (!name)
            return position;
        return m_graph.has(textOfJson(*name)) ? textOfJson(*name) + " #" + position : textOfJson(*name);
    }

    /// An edge may also be a list: its ends, and a weight or an object of attributes. It is left as such an object.
    static std::array<Json, 2> takeEnds(Json& edge, std::size_t index)
    {
        std::array<Json, 2> ends;
        if (edge.is_array() && edge.size() >= 2) {
            ends = {std::move(edge[0]), std::move(edge[1])};
            Json last = edge.size() > 2 ? std::move(edge.back()) : Json::object();
            edge = last.is_object() ? std::move(last) : Json::object({{"weight", std::move(last)}});
        } else {
            flatten(edge);
            for (const auto& [from, to] : jsonEnds)
                if (ends[0].is_null() && memberOf(edge, {from}) && memberOf(edge, {to}))
                    ends = {takeMember(edge, {from}), takeMember(edge, {to})};
        }
        for (Json& end : ends) {
            if (end.is_object()) // d3 puts the nodes themselves there.
                end = takeMember(end, {"id", "name", "index"});
            if (end.is_null())
                throw InputError("edge {} of its JSON lacks a source or a target", grouped(index + 1));
        }
        return ends;
    }

    /// d3 before version 4 and networkx before 2 give an end as a position in the list of nodes.
    bool arePositions(const std::vector<std::array<Json, 2>>& ends)
    {
        const auto all = [&](const auto& test) {
            return std::ranges::all_of(ends, [&](const auto& pair) { return test(pair[0]) && test(pair[1]); });
        };
        if (!m_found.nodes.is_array() || ends.empty() ||
            !all([&](const Json& end) { return end.is_number_unsigned() && end < m_graph.vertexCount(); }))
            return false;
        if (!m_hasIds)
            return true;
        if (all([&](const Json& end) { return m_graph.has(textOfJson(end)); }))
            return false;
        m_input.tell(
            assumed("The ends of its edges are not the ids of its nodes, so they are taken as positions in the list "
                    "of nodes, from 0."));
        return true;
    }

    void addEdge(Json& edge, const std::array<Json, 2>& ends)
    {
        m_input.throwIfCancelled();
        const auto rowOf = [&](const Json& end) {
            return m_endsArePositions ? end.get<std::uint32_t>() : m_graph.vertex(textOfJson(end));
        };
        const std::optional<bool> isDirected = directionIn(edge) ? directionIn(edge) : m_found.isDirected;
        m_hasUnstatedDirection |= !isDirected;
        const std::uint32_t from = rowOf(ends[0]);
        m_graph.addEdge(from, rowOf(ends[1]), isDirected.value_or(true));

        if (Json* weight = memberOf(edge, {m_weightKey}); weight && !weight->is_null()) {
            if (m_graph.setWeight(textOfJson(*weight)))
                *weight = nullptr;
            else if (m_weightKey == "weight")
                throw InputError("the weight {} of edge {} of its JSON is not a finite number",
                                 inQuotes(textOfJson(*weight)), grouped(m_graph.edgeCount()));
        }
        for (const auto& member : edge.items())
            if (member.value().is_primitive() && !isOneOf(member.key(), {"id", "@id", "_id", "key", "suid"}))
                m_graph.setEdgeAttribute(member.key(), textOfJson(member.value()));
    }

    JsonGraph m_found;
    Input& m_input;
    GraphBuilder m_graph;
    Json m_none;
    std::string_view m_weightKey = "weight";
    bool m_hasIds = false;
    bool m_endsArePositions = false;
    bool m_hasUnstatedDirection = false;
};

Dataset readJsonGraph(Input& input)
{
    Json root = parseJson(input);
    std::optional<JsonGraph> found = graphIn(root, input);
    if (!found)
        throw InputError("it is JSON with no list of edges, which Spectau does not read")
            .withRemedy("save a graph in the node-link form, and other data as CSV");
    return JsonGraphReader(std::move(*found), input).read();
}

/// JSON with none of a graph's keys near its start is left to be refused by name.
Match matchJsonGraph(const Input& input)
{
    if (!input.text() || !startsAsJson(input.text()->view()))
        return Match::No;
    const std::string start = toLower(input.text()->view().substr(0, 4 << 20));
    const auto has = [&](std::string_view key) { return contains(start, fmt::format("\"{}\"", key)); };
    const bool hasKeys =
        has("nodes") || has("edges") || has("vertices") || std::ranges::any_of(jsonEnds, [&](const auto& ends) {
            return ends.first.size() > 1 && has(ends.first) && has(ends.second);
        });
    return hasKeys ? Match::Certain : Match::No;
}

} // namespace

Reader jsonGraphReader()
{
    return {.format = "json",
            .title = "JSON graph",
            .kinds = {Kind::Graph},
            .match = matchJsonGraph,
            .read = readJsonGraph,
            .endings = {".json", ".cyjs", ".cx", ".cx2"}};
}

} // namespace spectau::io
