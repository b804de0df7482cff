// DIMACS graphs: `p sp n m` with arcs `a u v w`, or `p edge n m` with undirected edges `e u v`. Vertices count from 1.
// A flow problem, `p max n m`, has capacities for weights, and names its terminals as `n v s` and `n v t`.

#include "base/text.h"
#include "io/formats.h"
#include "io/graph/graph_builder.h"

namespace spectau::io {
namespace {

bool isProblemLine(const Fields& words)
{
    return words.size() == 4 && words[0] == "p" && isOneOf(words[1], {"sp", "max", "edge", "col"});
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
            if (isProblemLine(words) && m_graph.vertexCount() == 0)
                readProblem(words);
            else if (words.size() == 3 && words[0] == "n")
                m_graph.setAttribute(vertexOf(words[1]), "terminal", std::string(words[2]));
            else
                readEdge(line, words);
        }
        if (m_graph.edgeCount() != m_declaredEdges)
            throw InputError("its 'p' line declares {}, and it lists {}; {}", pluralise(m_declaredEdges, "edge"),
                             grouped(m_graph.edgeCount()),
                             m_graph.edgeCount() < m_declaredEdges ? "it is cut short. Fetch it again"
                                                                   : "correct that line");
        readCoordinates();
        return m_graph.build(m_input);
    }

private:
    /// From the lines `v id x y` of a .co file beside it.
    void readCoordinates()
    {
        const std::filesystem::path plain = m_input.plainPath().replace_extension(".co");
        for (const std::filesystem::path& path : {plain, std::filesystem::path(plain.string() + ".gz")}) {
            if (std::error_code ignored; !is_regular_file(path, ignored))
                continue;
            const system::Bytes bytes = m_input.readPartner(path);
            std::size_t number = 1;
            for (std::string_view rest = bytes.view; !rest.empty(); ++number) {
                const Fields words = split(takeLine(rest), " \t");
                if (words.empty() || words[0] != "v")
                    continue;
                const std::int64_t id = words.size() == 4 ? toInteger(words[1]).value_or(0) : 0;
                if (id < 1 || std::size_t(id) > m_graph.vertexCount() || !toNumber(words[2]) || !toNumber(words[3]))
                    throw InputError("{}, line {}: expected 'v VERTEX X Y' for one of its {}", path.filename().string(),
                                     number, pluralise(m_graph.vertexCount(), "vertex", "vertices"))
                        .withRemedy("correct that file, or move it away");
                m_graph.setAttribute(std::uint32_t(id - 1), "x", std::string(words[2]));
                m_graph.setAttribute(std::uint32_t(id - 1), "y", std::string(words[3]));
            }
            return;
        }
    }
    void readProblem(const Fields& words)
    {
        m_graph.numberVertices(declaredVertices(words[2], m_text));
        m_declaredEdges = wholeNumber(words[3], 0, INT32_MAX, "the count of edges", m_text);
        m_hasArcs = isOneOf(words[1], {"sp", "max"});
    }

    [[nodiscard]] std::uint32_t vertexOf(std::string_view word) const
    {
        return std::uint32_t(wholeNumber(word, 1, m_graph.vertexCount(), "a vertex", m_text) - 1);
    }

    void readEdge(std::string_view line, const Fields& words)
    {
        if (m_graph.vertexCount() == 0 || words[0] != (m_hasArcs ? "a" : "e") || words.size() < (m_hasArcs ? 4U : 3U) ||
            words.size() > 4)
            throw m_text
                .errorAt(line, "expected {}, not {}", m_hasArcs ? "'a FROM TO WEIGHT'" : "'e FROM TO'", inQuotes(line))
                .withRemedy("if this is the last line, the file is cut short");
        m_input.throwIfCancelled();
        m_graph.addEdge(vertexOf(words[1]), vertexOf(words[2]), m_hasArcs);
        if (words.size() == 4)
            m_graph.setWeight(words[3], m_text);
        m_graph.setWeightKind(m_hasArcs ? WeightKind::Length : WeightKind::Unstated);
    }

    Input& m_input;
    const TextFile& m_text;
    GraphBuilder m_graph;
    std::size_t m_declaredEdges = 0;
    bool m_hasArcs = true;
};

Match matchDimacs(const Input& input)
{
    for (std::string_view rest = input.text() ? input.text()->view() : ""; !rest.empty();)
        if (const std::string_view line = takeLine(rest); !isEmptyRow(line) && !isComment(line, "c"))
            return isProblemLine(split(line.substr(0, 200), " \t")) ? Match::Certain : Match::No;
    return Match::No;
}

} // namespace

Reader dimacsReader()
{
    return {.format = "dimacs",
            .title = "DIMACS graph",
            .kinds = {Kind::Graph},
            .match = matchDimacs,
            .read = [](Input& input) -> Dataset { return DimacsReader(input).read(); },
            .endings = {".gr"}};
}

} // namespace spectau::io
