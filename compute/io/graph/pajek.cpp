// Pajek's networks (.net), and the first network of its projects (.paj).

#include "base/text.h"
#include "io/formats.h"
#include "io/graph/graph_builder.h"

#include <algorithm>

namespace spectau::io {
namespace {

std::string keywordOf(std::string_view line)
{
    line = trimmed(line);
    return line.starts_with('*') ? toLower(line.substr(1, line.find_first_of(" \t") - 1)) : "";
}

Match matchPajek(const Input& input)
{
    const auto first = std::ranges::find_if_not(
        input.head(), [](std::string_view line) { return isComment(line, "%") || line.starts_with("/*"); });
    if (first != input.head().end() && isOneOf(keywordOf(*first), {"vertices", "network", "partition", "vector"}))
        return Match::Certain;
    // Titles may come first.
    const auto declaresVertices = [](std::string_view line) {
        const Fields words = split(line.substr(0, 200), " \t");
        return keywordOf(line) == "vertices" && words.size() > 1 && toInteger(words[1]);
    };
    return std::ranges::any_of(input.head(), declaresVertices) ? Match::Certain : Match::No;
}

class PajekReader {
public:
    explicit PajekReader(Input& input) : m_input(input), m_text(*input.text()) {}

    Graph read()
    {
        // A partition or a vector has a *Vertices of its own.
        bool isInNetwork = true;
        Fields words;
        for (std::string_view rest = m_text.view(); !rest.empty();) {
            const std::string_view line = takeLine(rest);
            if (isEmptyRow(line) || isComment(line, "%") || line.starts_with("/*"))
                continue;
            m_input.throwIfCancelled();
            Dialect().split(line, words);
            const std::string keyword = keywordOf(line);
            if (isOneOf(keyword, {"network", "partition", "vector", "permutation", "cluster", "hierarchy"})) {
                if (keyword == "network" && m_graph.vertexCount() > 0) {
                    m_input.tell(assumed("It holds several networks, and the first is read."));
                    break;
                }
                isInNetwork = keyword == "network";
            } else if (isInNetwork && !keyword.empty()) {
                startSection(keyword, words);
            } else if (isInNetwork && m_section.empty()) {
                skipTitle(line);
            } else if (isInNetwork) {
                readLine(words);
            }
        }
        checkMatrix();
        return m_graph.build(m_input);
    }

private:
    [[nodiscard]] std::uint32_t vertexOf(std::string_view word) const
    {
        return std::uint32_t(wholeNumber(word, 1, m_graph.vertexCount(), "a vertex", m_text) - 1);
    }

    [[nodiscard]] std::size_t matrixWidth() const { return m_graph.vertexCount() - m_firstMode; }
    [[nodiscard]] std::size_t matrixCells() const
    {
        return (m_firstMode > 0 ? m_firstMode : m_graph.vertexCount()) * matrixWidth();
    }

    void checkMatrix() const
    {
        if (m_section == "matrix" && m_cells != matrixCells() && !m_input.isExcerpt())
            throw InputError("its *Matrix has {} of the {} that are due; it may be cut short",
                             pluralise(m_cells, "number"), grouped(matrixCells()));
    }

    void startSection(const std::string& keyword, const Fields& words)
    {
        checkMatrix();
        m_section = keyword;
        m_cells = 0;
        m_relation = words.size() > 1 && words[1].starts_with(':') ? words[1].substr(1) : "";
        if (keyword == "vertices" && words.size() > 1 && m_graph.vertexCount() == 0) {
            m_graph.numberVertices(declaredVertices(words[1], m_text));
            m_firstMode = words.size() > 2 ? wholeNumber(words[2], 0, m_graph.vertexCount() - 1,
                                                         "the size of the first mode", m_text)
                                           : 0;
        } else if (m_graph.vertexCount() == 0 ||
                   !isOneOf(keyword, {"arcs", "edges", "arcslist", "edgeslist", "matrix"})) {
            throw m_text.errorAt(
                words[0], "expected *Vertices with a count, and then *Arcs, *Edges, their lists or *Matrix; not {}",
                inQuotes(words[0]));
        }
    }

    void skipTitle(std::string_view line)
    {
        if (!std::exchange(m_hasTitle, true))
            m_input.assumptions.push_back(
                {Phrase::format("The text before *Vertices, from {} on, is taken as a title.", inQuotes(line))});
    }

    /// In a network of several relations, the number of one follows the keyword as ":2", or starts a line as "2:".
    void readLine(std::span<const std::string_view> words)
    {
        if (m_section == "vertices")
            return readVertex(words);
        if (m_section == "matrix")
            return readMatrix(words);
        std::string_view relation = m_relation;
        if (words.size() > 1 && words[0].ends_with(':')) {
            relation = words[0].substr(0, words[0].size() - 1);
            words = words.subspan(1);
        }
        const bool isList = m_section.ends_with("list");
        if (words.size() < 2 && !isList)
            throw m_text.errorAt(words[0], "expected two vertices")
                .withRemedy("if this is the last line, the file is cut short");
        for (std::size_t i = 1; i < (isList ? words.size() : 2); ++i) {
            m_graph.addEdge(vertexOf(words[0]), vertexOf(words[i]), m_section.starts_with("arcs"));
            if (!relation.empty())
                m_graph.setEdgeAttribute("relation", relation);
        }
        // Words such as "c Red" may follow in place of a weight.
        if (!isList && words.size() > 2 &&
            (!Dialect().cell(words[2]).isText() || std::ranges::any_of(words[2].substr(0, 1), isDigit)))
            m_graph.setWeight(words[2], m_text);
    }

    void readVertex(std::span<const std::string_view> words)
    {
        const std::uint32_t row = vertexOf(words[0]);
        if (words.size() > 1)
            m_graph.setAttribute(row, "label", textOf(words[1]));
        for (std::size_t i = 2; i < std::min<std::size_t>(words.size(), 5) && toNumber(words[i]); ++i)
            m_graph.setAttribute(row, std::string(1, "xyz"[i - 2]), std::string(words[i]));
    }

    void readMatrix(std::span<const std::string_view> words)
    {
        for (const std::string_view word : words) {
            if (m_cells == matrixCells())
                throw m_text.errorAt(word, "the *Matrix has more than its {}", pluralise(m_cells, "number"));
            const std::size_t cell = m_cells++;
            if (toNumber(word) == 0.0)
                continue;
            m_graph.addEdge(std::uint32_t(cell / matrixWidth()), std::uint32_t(m_firstMode + cell % matrixWidth()),
                            m_firstMode == 0);
            if (toNumber(word) != 1.0)
                m_graph.setWeight(word, m_text);
        }
    }

    Input& m_input;
    const TextFile& m_text;
    GraphBuilder m_graph;
    std::string m_section;
    std::string m_relation;
    bool m_hasTitle = false;
    std::size_t m_firstMode = 0; ///< Its vertices, in a network of two modes.
    std::size_t m_cells = 0;
};

} // namespace

Reader pajekReader()
{
    return {.format = "pajek",
            .title = "Pajek network",
            .kinds = {Kind::Graph},
            .match = matchPajek,
            .read = [](Input& input) -> Dataset { return PajekReader(input).read(); },
            .endings = {".net", ".paj"}};
}

} // namespace spectau::io
