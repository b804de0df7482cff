// Graphviz's DOT. Subgraphs are flattened, and ports are dropped.

#include "base/text.h"
#include "io/formats.h"
#include "io/graph/graph_builder.h"
#include "io/limits.h"

#include <algorithm>

namespace spectau::io {
namespace {

/// Cuts DOT into names, numerals, strings with their quotes or angle brackets, edge operators, and single signs.
class DotScanner {
public:
    explicit DotScanner(std::string_view text) : m_rest(text) { take(); }

    /// Empty at the end, and at a string that is never closed.
    [[nodiscard]] std::string_view next() const { return m_next; }

    [[nodiscard]] bool isAtId() const
    {
        return !m_next.empty() && !isAtEdge() && (isInName(m_next[0]) || contains("\"<-", m_next.substr(0, 1)));
    }

    [[nodiscard]] bool isAtEdge() const { return m_next == "->" || m_next == "--"; }

    std::string_view take()
    {
        skipBlanksAndComments();
        const std::string_view token = m_rest.substr(0, lengthOfToken());
        m_rest.remove_prefix(token.size());
        return std::exchange(m_next, token);
    }

    /// A sign, or a keyword in any case.
    bool takeIf(std::string_view token)
    {
        const bool isThere = isOneOf(m_next, {token});
        if (isThere)
            take();
        return isThere;
    }

private:
    [[nodiscard]] static bool isInName(char c)
    {
        return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.' ||
               (c & 0x80) != 0;
    }

    void skipBlanksAndComments()
    {
        while (!m_rest.empty()) {
            if (isBlank(m_rest[0]))
                m_rest.remove_prefix(1);
            else if (m_rest[0] == '#' || m_rest.starts_with("//"))
                (void)takeLine(m_rest);
            else if (m_rest.starts_with("/*"))
                m_rest.remove_prefix(std::min(m_rest.find("*/", 2), m_rest.size() - 2) + 2);
            else
                return;
        }
    }

    [[nodiscard]] std::size_t lengthOfToken() const
    {
        if (m_rest.empty())
            return 0;
        if (m_rest.starts_with("->") || m_rest.starts_with("--"))
            return 2;
        if (m_rest[0] == '"' || m_rest[0] == '<')
            return lengthOfString();
        std::size_t length = 1;
        while ((m_rest[0] == '-' || isInName(m_rest[0])) && length < m_rest.size() &&
               (isInName(m_rest[length]) || isSignOfExponent(length)))
            ++length;
        return length;
    }

    /// Graphviz wants 1e-05 in quotes, and programs forget them.
    [[nodiscard]] bool isSignOfExponent(std::size_t at) const
    {
        return (m_rest[at] == '-' || m_rest[at] == '+') && (m_rest[at - 1] == 'e' || m_rest[at - 1] == 'E') &&
               at + 1 < m_rest.size() && isDigit(m_rest[at + 1]) && toNumber(m_rest.substr(0, at - 1));
    }

    [[nodiscard]] std::size_t lengthOfString() const
    {
        const bool isQuoted = m_rest[0] == '"';
        for (std::size_t at = 1, depth = 1; at < m_rest.size(); ++at) {
            if (isQuoted && m_rest[at] == '\\')
                ++at;
            else if (!isQuoted && m_rest[at] == '<')
                ++depth;
            else if (m_rest[at] == (isQuoted ? '"' : '>') && --depth == 0)
                return at + 1;
        }
        return 0;
    }

    std::string_view m_rest;
    std::string_view m_next;
};

std::string textOfDotId(std::string_view token)
{
    if (token[0] != '"')
        return std::string(token[0] == '<' ? token.substr(1, token.size() - 2) : token);
    std::string text;
    for (std::string_view rest = token.substr(1, token.size() - 2); !rest.empty();) {
        const std::size_t length = rest.starts_with("\\\r\n") ? 3 : 1 + std::size_t(rest[0] == '\\');
        const std::string_view piece = rest.substr(0, length);
        if (piece == "\\\"")
            text += '"';
        else if (!(piece.starts_with('\\') && piece.ends_with('\n'))) // That continues the line.
            text += piece;
        rest.remove_prefix(piece.size());
    }
    return text;
}

struct DotHeader {
    bool isStrict;
    bool isDirected;
};

/// Moves past the brace that opens a graph, if the text starts as one.
std::optional<DotHeader> takeDotHeader(DotScanner& scanner)
{
    const DotHeader header{scanner.takeIf("strict"), scanner.takeIf("digraph")};
    if (!header.isDirected && !scanner.takeIf("graph"))
        return std::nullopt;
    if (scanner.isAtId())
        scanner.take();
    return scanner.takeIf("{") ? std::optional(header) : std::nullopt;
}

class DotReader {
public:
    explicit DotReader(Input& input)
        : m_input(input), m_text(*input.text()), m_scanner(m_text.view()),
          m_header(takeDotHeader(m_scanner).value_or(DotHeader()))
    {
    }

    Graph read()
    {
        (void)readStatements({}, 0);
        if (takeDotHeader(m_scanner))
            m_input.tell(assumed("It holds several graphs, and the first is read."));
        for (const Edge& edge : m_edges) {
            m_graph.addEdge(edge.from, edge.to, m_header.isDirected);
            for (const auto& [name, value] : *edge.attributes) {
                if (!isOneOf(name, {"weight"}))
                    m_graph.setEdgeAttribute(name, value);
                else if (!value.empty() && !m_graph.setWeight(value))
                    throw InputError("the weight {} is not a finite number", inQuotes(value));
            }
        }
        assumeUnitWeights(m_graph.missingWeights(), m_input);
        return m_graph.build(m_input);
    }

private:
    using Attributes = std::map<std::string, std::string>;
    using Vertices = std::vector<std::uint32_t>;

    /// What `node [...]` and `edge [...]` have set, for the rest of a graph or subgraph.
    struct Defaults {
        Attributes ofNodes;
        Attributes ofEdges;
    };

    struct Edge {
        std::uint32_t from, to;
        std::shared_ptr<const Attributes> attributes;
    };

    /// Defaults and subgraphs let a few words stand for many values and edges.
    void spend(std::size_t bytes) { checkExpansion(m_spent += bytes, m_text.view().size()); }

    [[nodiscard]] static std::size_t bytesOf(const Attributes& attributes)
    {
        std::size_t bytes = 0;
        for (const auto& [name, value] : attributes)
            bytes += sizeof(Attributes::value_type) + name.size() + value.size();
        return bytes;
    }

    /// The excerpt of a preview ends where it will.
    [[nodiscard]] bool isAtEndOfExcerpt() const { return m_input.isExcerpt() && m_scanner.next().empty(); }

    [[noreturn]] void fail(std::string_view expected) const
    {
        if (m_scanner.next().empty())
            throw InputError("a brace, a bracket or a quote is opened and never closed; the file may be cut short");
        throw m_text.errorAt(m_scanner.next(), "DOT needs {} here, not {}", expected, inQuotes(m_scanner.next()));
    }

    std::string takeId()
    {
        std::string id;
        do {
            if (isAtEndOfExcerpt())
                break;
            if (!m_scanner.isAtId())
                fail("a name");
            id += textOfDotId(m_scanner.take());
        } while (m_scanner.takeIf("+"));
        return id;
    }

    /// Any lists in brackets, over those that are given.
    Attributes takeAttributes(Attributes attributes)
    {
        spend(bytesOf(attributes));
        while (m_scanner.takeIf("[")) {
            while (!m_scanner.takeIf("]") && !isAtEndOfExcerpt()) {
                const std::string name = takeId();
                attributes[name] = m_scanner.takeIf("=") ? takeId() : "true";
                (void)(m_scanner.takeIf(",") || m_scanner.takeIf(";"));
            }
        }
        return attributes;
    }

    void setAttributes(std::uint32_t row, const Attributes& attributes)
    {
        spend(bytesOf(attributes));
        for (const auto& [name, value] : attributes) {
            const Fields place = name == "pos" ? split(value, ",!") : Fields();
            if (place.size() > 1) {
                m_graph.setAttribute(row, "x", std::string(place[0]));
                m_graph.setAttribute(row, "y", std::string(place[1]));
            } else if (name != "label" || value != "\\N") { // That stands for the id.
                m_graph.setAttribute(row, name, value);
            }
        }
    }

    /// Up to the closing brace. Returns the vertices that they name.
    Vertices readStatements(Defaults defaults, int depth)
    {
        if (depth > deepestNesting)
            throw m_text.errorAt(m_scanner.next(), "its subgraphs are nested over {} deep", deepestNesting);
        spend(bytesOf(defaults.ofNodes) + bytesOf(defaults.ofEdges));
        Vertices members;
        while (!m_scanner.takeIf("}") && !isAtEndOfExcerpt()) {
            m_input.throwIfCancelled();
            if (m_scanner.takeIf("node"))
                defaults.ofNodes = takeAttributes(std::move(defaults.ofNodes));
            else if (m_scanner.takeIf("edge"))
                defaults.ofEdges = takeAttributes(std::move(defaults.ofEdges));
            else if (m_scanner.takeIf("graph"))
                (void)takeAttributes({});
            else if (!m_scanner.takeIf(";"))
                readChain(defaults, depth, members);
        }
        std::ranges::sort(members);
        members.erase(std::unique(members.begin(), members.end()), members.end());
        return members;
    }

    [[nodiscard]] bool isAtSubgraph() const { return isOneOf(m_scanner.next(), {"subgraph", "{"}); }

    /// A subgraph of the same name adds to the earlier one.
    Vertices takeSubgraph(const Defaults& defaults, int depth)
    {
        const std::string name = m_scanner.takeIf("subgraph") && m_scanner.isAtId() ? takeId() : "";
        Vertices members = m_scanner.takeIf("{") ? readStatements(defaults, depth + 1) : Vertices();
        if (name.empty())
            return members;
        Vertices& earlier = m_subgraphs[name];
        Vertices all;
        std::ranges::set_union(earlier, members, std::back_inserter(all));
        return earlier = std::move(all);
    }

    /// Vertices with commas between them. None where the first name is that of an attribute of the graph.
    Vertices takeVertices(const Defaults& defaults)
    {
        Vertices rows;
        do {
            const std::string id = takeId();
            if (m_scanner.takeIf("=")) {
                (void)takeId();
                continue;
            }
            while (m_scanner.takeIf(":"))
                (void)takeId();
            const bool isNew = !m_graph.has(id);
            rows.push_back(m_graph.vertex(id));
            if (isNew)
                setAttributes(rows.back(), defaults.ofNodes);
        } while (m_scanner.takeIf(","));
        return rows;
    }

    /// One end is a statement about vertices; several, with operators between them, are edges.
    void readChain(const Defaults& defaults, int depth, Vertices& members)
    {
        const bool startsWithSubgraph = isAtSubgraph();
        std::vector<Vertices> ends;
        do {
            ends.push_back(isAtSubgraph() ? takeSubgraph(defaults, depth) : takeVertices(defaults));
            spend(2 * sizeof(std::uint32_t) * ends.back().size());
            if (depth > 0)
                members.insert(members.end(), ends.back().begin(), ends.back().end());
        } while (m_scanner.takeIf("->") || m_scanner.takeIf("--"));

        const Attributes own = takeAttributes({});
        if (ends.size() == 1) {
            for (const std::uint32_t row : startsWithSubgraph ? Vertices() : ends[0])
                setAttributes(row, own);
            return;
        }
        const auto attributes = std::make_shared<const Attributes>(overlaid(defaults.ofEdges, own));
        const std::size_t bytesOfEdge = 4 * sizeof(Edge) + bytesOf(*attributes);
        for (std::size_t k = 1; k < ends.size(); ++k) {
            spend(elementCount({ends[k - 1].size(), ends[k].size(), bytesOfEdge}));
            for (const std::uint32_t from : ends[k - 1])
                for (const std::uint32_t to : ends[k])
                    addEdge({from, to, attributes}, own);
        }
    }

    [[nodiscard]] Attributes overlaid(const Attributes& below, Attributes above)
    {
        above.insert(below.begin(), below.end());
        spend(bytesOf(above));
        return above;
    }

    /// In a strict graph, an edge that is named again only gets further attributes.
    void addEdge(const Edge& edge, const Attributes& own)
    {
        if (m_header.isStrict) {
            const bool turns = !m_header.isDirected && edge.to < edge.from;
            const auto [place, isNew] = m_strictEdges.emplace(
                turns ? std::pair(edge.to, edge.from) : std::pair(edge.from, edge.to), m_edges.size());
            if (!isNew) {
                std::shared_ptr<const Attributes>& earlier = m_edges[place->second].attributes;
                earlier = std::make_shared<const Attributes>(overlaid(*earlier, own));
                return;
            }
        }
        m_edges.push_back(edge);
    }

    Input& m_input;
    const TextFile& m_text;
    DotScanner m_scanner;
    DotHeader m_header;
    GraphBuilder m_graph;
    std::vector<Edge> m_edges;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> m_strictEdges;
    std::map<std::string, Vertices> m_subgraphs;
    std::size_t m_spent = 0;
};

Match matchDot(const Input& input)
{
    DotScanner scanner(input.text() ? input.text()->view().substr(0, 1 << 16) : "");
    return takeDotHeader(scanner) ? Match::Certain : Match::No;
}

} // namespace

Reader dotReader()
{
    return {.format = "dot",
            .title = "Graphviz graph",
            .kinds = {Kind::Graph},
            .match = matchDot,
            .read = [](Input& input) -> Dataset { return DotReader(input).read(); },
            .endings = {".dot", ".gv"}};
}

} // namespace spectau::io
