// The Graph Modelling Language: nested `key value` and `key [ ... ]`.

#include "base/text.h"
#include "io/formats.h"
#include "io/graph/graph_builder.h"
#include "io/text/xml.h"

#include <algorithm>

namespace spectau::io {
namespace {

using Pairs = std::vector<std::pair<std::string_view, std::string_view>>;

/// A word, a bracket, or a string with its quotes. Empty at the end.
std::string_view takeToken(std::string_view& rest)
{
    while (!rest.empty() && (isBlank(rest[0]) || rest[0] == '#'))
        rest.remove_prefix(rest[0] == '#' ? std::min(rest.find('\n'), rest.size()) : 1);
    const std::size_t length = rest.starts_with('"') ? std::min(rest.find('"', 1), rest.size()) + 1
                                                     : std::max<std::size_t>(rest.find_first_of(" \t\r\n[]"), 1);
    const std::string_view token = rest.substr(0, length);
    rest.remove_prefix(token.size());
    return token;
}

/// Moves past the bracket that opens the graph, if only plain pairs stand before it.
bool enterGraph(std::string_view& rest)
{
    for (int pair = 0; pair < 10; ++pair) {
        const std::string_view key = takeToken(rest);
        const std::string_view value = takeToken(rest);
        if (contains(key, "{") || (contains(value, "{") && !value.starts_with('"')))
            return false; // DOT has "graph [" too, within its braces.
        if (value == "[")
            return isOneOf(key, {"graph"});
    }
    return false;
}

std::string unquoted(std::string_view value)
{
    return value.starts_with('"') ? withoutEntities(value.substr(1, value.size() - 2)) : std::string(value);
}

/// How the list spells this lower-case key. A list with both `id` and `ID` means the former.
std::string_view spellingOf(const Pairs& pairs, std::string_view key)
{
    const auto other = std::ranges::find_if(pairs, [&](const auto& pair) { return isOneOf(pair.first, {key}); });
    return other == pairs.end() || std::ranges::count(pairs, key, &Pairs::value_type::first) > 0 ? key : other->first;
}

std::string_view valueOf(const Pairs& pairs, std::string_view key)
{
    const auto found = std::ranges::find(pairs, spellingOf(pairs, key), &Pairs::value_type::first);
    return found == pairs.end() ? std::string_view() : found->second;
}

class GmlReader {
public:
    explicit GmlReader(Input& input) : m_input(input), m_text(*input.text()), m_rest(m_text.view()) {}

    Graph read()
    {
        enterGraph(m_rest);
        std::vector<std::pair<std::string_view, Pairs>> edges;
        bool isDirected = false;
        for (std::string_view key = next(); key != "]"; key = next()) {
            m_input.throwIfCancelled();
            const std::string_view value = next();
            const Pairs pairs = value == "[" ? takeList() : Pairs();
            isDirected |= isOneOf(key, {"directed"}) && value == "1";
            if (isOneOf(key, {"node"}))
                addNode(key, pairs);
            else if (isOneOf(key, {"edge"}))
                edges.emplace_back(key, pairs);
        }
        const bool hasWeights =
            std::ranges::any_of(edges, [](const auto& edge) { return !valueOf(edge.second, "weight").empty(); });
        for (const auto& [place, pairs] : edges) {
            m_graph.addEdge(endOf(place, pairs, "source"), endOf(place, pairs, "target"), isDirected);
            const std::string_view weight = spellingOf(pairs, hasWeights ? "weight" : "value");
            for (const auto& [key, value] : pairs) {
                if (key == weight)
                    m_graph.setWeight(value.starts_with('"') ? value.substr(1, value.size() - 2) : value, m_text);
                else if (!isOneOf(key, {"source", "target", "id"}))
                    m_graph.setEdgeAttribute(std::string(key), value);
            }
        }
        assumeUnitWeights(m_graph.missingWeights(), m_input);
        return m_graph.build(m_input);
    }

private:
    /// The excerpt of a preview ends where it will.
    std::string_view next()
    {
        const std::string_view token = takeToken(m_rest);
        if (token.empty() && !m_input.isExcerpt())
            throw InputError("a bracket or a quote is opened and never closed; the file may be cut short");
        return token.empty() ? "]" : token;
    }

    /// Of the lists within it, only the x and y of `graphics` are kept.
    Pairs takeList()
    {
        Pairs pairs;
        bool isGraphics = false;
        for (std::size_t depth = 1; depth > 0;) {
            const std::string_view key = next();
            const std::string_view value = key == "]" ? key : next();
            if (value == "]" && key != "]" && !m_input.isExcerpt())
                throw m_text.errorAt(key, "{} has no value", inQuotes(key));
            if (value == "]")
                --depth;
            else if (value == "[")
                isGraphics = ++depth == 2 ? isOneOf(key, {"graphics"}) : isGraphics;
            else if (depth == 1 || (depth == 2 && isGraphics && isOneOf(key, {"x", "y"})))
                pairs.emplace_back(key, value);
        }
        return pairs;
    }

    void addNode(std::string_view place, const Pairs& pairs)
    {
        const std::string id = unquoted(valueOf(pairs, "id"));
        if (id.empty() || m_graph.has(id))
            throw m_text.errorAt(place, "each node needs an id of its own, and this one has {}",
                                 id.empty() ? "none" : inQuotes(id) + " again");
        const std::uint32_t row = m_graph.vertex(id);
        const std::string_view idKey = spellingOf(pairs, "id");
        const std::string_view labelKey = spellingOf(pairs, "label");
        for (const auto& [key, value] : pairs)
            if (key != idKey)
                m_graph.setAttribute(row, key == labelKey ? "label" : std::string(key), unquoted(value));
    }

    std::uint32_t endOf(std::string_view place, const Pairs& pairs, std::string_view key)
    {
        const std::string id = unquoted(valueOf(pairs, key));
        if (!m_graph.has(id))
            throw m_text.errorAt(place, "the {} of this edge, {}, is the id of no node", key, inQuotes(id));
        return m_graph.vertex(id);
    }

    Input& m_input;
    const TextFile& m_text;
    std::string_view m_rest;
    GraphBuilder m_graph;
};

Match matchGml(const Input& input)
{
    std::string_view start = input.text() ? input.text()->view().substr(0, 1 << 16) : "";
    return enterGraph(start) ? Match::Certain : Match::No;
}

} // namespace

Reader gmlReader()
{
    return {.format = "gml",
            .title = "GML graph",
            .kinds = {Kind::Graph},
            .match = matchGml,
            .read = [](Input& input) -> Dataset { return GmlReader(input).read(); },
            .endings = {".gml"}};
}

} // namespace spectau::io
