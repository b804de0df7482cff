// DIMACS graphs: `p sp n m` with arcs `a u v w`, or `p edge n m` with undirected edges `e u v`. Vertices count from 1.

#include "base/text.h"
#include "io/fields.h"
#include "io/formats.h"

#include <algorithm>

namespace spectau::io {
namespace {

bool isProblemLine(const Fields& words)
{
    return words.size() == 4 && words[0] == "p" && isOneOf(words[1], {"sp", "edge", "col"});
}

class DimacsReader {
public:
    explicit DimacsReader(Input& input) : m_input(input), m_text(*input.text()) {}

    Graph read()
    {
        Fields words;
        for (std::string_view rest = m_text.view(); !rest.empty();) {
            const std::string_view line = takeLine(rest);
            if (isEmptyRow(line) || isComment(line, "c"))
                continue;
            Dialect().split(line, words);
            if (isProblemLine(words) && m_vertices == 0)
                readProblem(words);
            else
                readEdge(line, words);
        }
        if (m_edges.from.size() != m_declaredEdges)
            throw InputError("its 'p' line declares {}, and it lists {}; {}", counted(m_declaredEdges, "edge"),
                             grouped(m_edges.from.size()),
                             m_edges.from.size() < m_declaredEdges ? "it is cut short. Fetch it again"
                                                                   : "correct that line");
        if (!m_hasWeights)
            m_edges.weights = {};
        return {Labels::numbered(m_vertices), std::move(m_edges), m_input.options().isDirected(m_hasArcs)};
    }

private:
    [[nodiscard]] std::size_t number(std::string_view word, std::size_t least, std::size_t most,
                                     std::string_view what) const
    {
        const auto value = toInteger(word);
        if (!value || *value < std::int64_t(least) || *value > std::int64_t(most))
            throw m_text.errorAt(word, "{} must be a whole number from {} to {}, not {}", what, least, grouped(most),
                                 inQuotes(word));
        return std::size_t(*value);
    }

    void readProblem(const Fields& words)
    {
        // Memory is taken for every declared vertex, so a count far beyond what the file could use is not trusted.
        m_vertices = number(words[2], 1, std::min<std::size_t>(1'000'000 + 16 * m_text.view().size(), INT32_MAX),
                            "the count of vertices");
        m_declaredEdges = number(words[3], 0, INT32_MAX, "the count of edges");
        m_hasArcs = words[1] == "sp";
    }

    void readEdge(std::string_view line, const Fields& words)
    {
        if (m_vertices == 0 || words[0] != (m_hasArcs ? "a" : "e") || words.size() < (m_hasArcs ? 4U : 3U) ||
            words.size() > 4)
            throw m_text.errorAt(line, "expected {}, not {}; if this is the last line, the file is cut short",
                                 m_hasArcs ? "'a FROM TO WEIGHT'" : "'e FROM TO'", inQuotes(line));
        if (m_edges.from.size() % 65536 == 0)
            m_input.throwIfCancelled();
        m_edges.from.push_back(std::uint32_t(number(words[1], 1, m_vertices, "a vertex") - 1));
        m_edges.to.push_back(std::uint32_t(number(words[2], 1, m_vertices, "a vertex") - 1));
        const Cell weight = Dialect().cell(words.size() == 4 ? words[3] : "1");
        if (!weight.isNumber())
            throw m_text.errorAt(line, "the weight {} is not a finite number", inQuotes(words[3]));
        m_edges.weights.push_back(weight.value);
        m_hasWeights |= words.size() == 4;
    }

    Input& m_input;
    const TextFile& m_text;
    Edges m_edges;
    std::size_t m_vertices = 0;
    std::size_t m_declaredEdges = 0;
    bool m_hasArcs = true;
    bool m_hasWeights = false;
};

Match match(const Input& input)
{
    for (std::string_view rest = input.text() ? input.text()->view() : ""; !rest.empty();)
        if (const std::string_view line = takeLine(rest); !isEmptyRow(line) && !isComment(line, "c"))
            return isProblemLine(split(line.substr(0, 200), " \t")) ? Match::Certain : Match::No;
    return Match::No;
}

} // namespace

Reader dimacsReader()
{
    return {"dimacs", "DIMACS graph", {Kind::Graph}, match, [](Input& input) -> Dataset {
                return DimacsReader(input).read();
            }};
}

} // namespace spectau::io
