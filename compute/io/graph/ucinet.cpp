// UCINET's DL, for one network of one mode: a full matrix, a list of edges, or lists of neighbours.

#include "base/text.h"
#include "io/formats.h"
#include "io/graph/graph_builder.h"

#include <algorithm>
#include <set>

namespace spectau::io {
namespace {

/// Takes the first word off `rest`. A quoted one keeps its separators. Empty at the end.
std::string_view takeDlWord(std::string_view& rest, std::string_view separators = " \t\r\n,=")
{
    rest.remove_prefix(std::min(rest.find_first_not_of(separators), rest.size()));
    const bool isQuoted = rest.starts_with('"');
    const std::size_t end = std::min(isQuoted ? rest.find('"', 1) : rest.find_first_of(separators), rest.size());
    const std::string_view word = isQuoted && end > 1 ? rest.substr(1, end - 1) : rest.substr(0, end);
    rest.remove_prefix(std::min(end + (isQuoted ? 1 : 0), rest.size()));
    return word;
}

Match matchUcinet(const Input& input)
{
    std::string_view start = input.text() ? input.text()->view().substr(0, 200) : "";
    if (!isOneOf(takeDlWord(start), {"dl"}))
        return Match::No;
    const bool hasSetting = isOneOf(takeDlWord(start), {"n", "nr", "nc", "nm", "format"});
    return hasSetting && contains(toLower(input.text()->view().substr(0, 1 << 22)), "data:") ? Match::Certain
                                                                                             : Match::No;
}

class UcinetReader {
public:
    explicit UcinetReader(Input& input) : m_input(input), m_text(*input.text()), m_rest(m_text.view()) {}

    Graph read()
    {
        readHeader();
        for (const std::string_view label : m_areLabelsEmbedded ? m_labels : Fields())
            (void)m_graph.vertex(std::string(label));
        if (!m_areLabelsEmbedded)
            m_graph.numberVertices(m_count);
        for (std::uint32_t v = 0; v < m_labels.size() && !m_areLabelsEmbedded; ++v)
            m_graph.setAttribute(v, "label", std::string(m_labels[v]));
        if (m_form == Form::Matrix)
            readMatrix();
        else
            readLists();
        if (m_graph.vertexCount() != m_count && !m_input.isExcerpt())
            m_input.notice(Phrase::format("It declares {}, and names {}.", pluralise(m_count, "vertex", "vertices"),
                                          grouped(m_graph.vertexCount())));
        assumeUnitWeights(m_graph.missingWeights(), m_input);
        return m_graph.build(m_input);
    }

private:
    enum class Form : std::uint8_t { Matrix, Edges, Neighbours };

    [[noreturn]] void refuse(std::string_view word) const
    {
        throw m_text
            .errorAt(word,
                     "it is UCINET DL with {}, and only one full matrix, edge list or node list of one mode is read",
                     inQuotes(word))
            .withRemedy("export the network as Pajek or as an edge list");
    }

    void readHeader()
    {
        bool isAtLabels = false;
        (void)takeDlWord(m_rest);
        for (std::string_view word = takeDlWord(m_rest); !isOneOf(word, {"data:"}); word = takeDlWord(m_rest)) {
            std::string_view ahead = m_rest;
            if (word.empty())
                throw InputError("it is UCINET DL with no line 'data:'; it may be cut short");
            if (isOneOf(word, {"labels", "labels:"}) && isOneOf(takeDlWord(ahead), {"embedded", "embedded:"})) {
                m_areLabelsEmbedded = true;
                m_rest = ahead;
            } else if (isOneOf(word, {"labels:"})) {
                isAtLabels = true;
            } else if (isAtLabels && m_labels.size() < m_count) {
                m_labels.push_back(word);
            } else {
                readSetting(word);
            }
        }
        if (m_count == 0)
            throw InputError("it is UCINET DL that does not give the number of its vertices as n");
    }

    void readSetting(std::string_view key)
    {
        const std::string_view value = takeDlWord(m_rest);
        if (isOneOf(key, {"n"}) && m_count == 0)
            m_count = declaredVertices(value, m_text);
        else if (isOneOf(key, {"format"}) && isOneOf(value, {"edgelist1", "el1"}))
            m_form = Form::Edges;
        else if (isOneOf(key, {"format"}) && isOneOf(value, {"nodelist1", "nl1"}))
            m_form = Form::Neighbours;
        else if (isOneOf(key, {"format"}) && !isOneOf(value, {"fullmatrix", "fm"}))
            refuse(value);
        else if (isOneOf(key, {"row", "column", "col", "level", "matrix"}) && isOneOf(value, {"labels:"}))
            readAxisLabels(key);
        else if (!isOneOf(key, {"format"}) && !(isOneOf(key, {"nm"}) && value == "1") &&
                 !(isOneOf(key, {"diagonal"}) && isOneOf(value, {"present"})))
            refuse(key);
    }

    /// UCINET itself writes the same labels for the rows and for the columns, and a name for the one matrix.
    void readAxisLabels(std::string_view axis)
    {
        const bool isOfMatrix = isOneOf(axis, {"level", "matrix"});
        Fields labels;
        while (labels.size() < (isOfMatrix ? 1 : m_count) && !m_rest.empty())
            labels.push_back(takeDlWord(m_rest));
        if (isOfMatrix)
            return;
        if (!m_labels.empty() && labels != m_labels)
            refuse(axis);
        m_labels = std::move(labels);
    }

    std::uint32_t vertexOf(std::string_view word)
    {
        return m_areLabelsEmbedded ? m_graph.vertex(std::string(word))
                                   : std::uint32_t(wholeNumber(word, 1, m_count, "a vertex", m_text) - 1);
    }

    void readLists()
    {
        while (!m_rest.empty()) {
            m_input.throwIfCancelled();
            Fields words;
            for (std::string_view line = takeLine(m_rest), word; !(word = takeDlWord(line, " \t,")).empty();)
                words.push_back(word);
            if (words.empty())
                continue;
            if (m_form == Form::Edges && words.size() > 3)
                throw m_text.errorAt(words[0], "expected two vertices and perhaps a weight");
            const std::uint32_t from = vertexOf(words[0]);
            for (std::size_t i = 1; i < words.size() && (i == 1 || m_form == Form::Neighbours); ++i)
                m_graph.addEdge(from, vertexOf(words[i]), true);
            if (m_form == Form::Edges && words.size() == 3)
                m_graph.setWeight(words[2], m_text);
        }
        assumeDirected(m_input);
    }

    std::string_view takeCell()
    {
        const std::string_view word = takeDlWord(m_rest);
        if (word.empty())
            throw InputError("its matrix has fewer than {0} × {0} numbers; it may be cut short", m_count);
        return word;
    }

    /// A symmetric matrix is undirected.
    void readMatrix()
    {
        std::vector<std::uint32_t> columns;
        for (std::uint32_t j = 0; j < m_count; ++j)
            columns.push_back(m_areLabelsEmbedded ? vertexOf(takeCell()) : j);
        std::set<std::tuple<std::uint32_t, std::uint32_t, double>> ties;
        for (std::uint32_t i = 0; i < m_count && !(m_input.isExcerpt() && trimmed(m_rest).empty()); ++i) {
            m_input.throwIfCancelled();
            const std::uint32_t from = m_areLabelsEmbedded ? vertexOf(takeCell()) : i;
            for (const std::uint32_t to : columns) {
                const std::string_view word = takeCell();
                const Cell cell = Dialect().cell(word);
                if (!cell.isNumber())
                    throw m_text.errorAt(word, "the weight {} is not a finite number", inQuotes(word));
                if (cell.value != 0)
                    ties.emplace(from, to, cell.value);
            }
        }
        if (const std::string_view word = takeDlWord(m_rest); !word.empty())
            throw m_text.errorAt(word, "its matrix has more than {0} × {0} numbers", m_count);

        bool isDirected = m_input.options().directed;
        bool isWeighted = false;
        for (const auto& [from, to, weight] : ties) {
            isDirected |= !ties.contains({to, from, weight});
            isWeighted |= weight != 1;
        }
        for (const auto& [from, to, weight] : ties) {
            if (!isDirected && to < from)
                continue;
            m_graph.addEdge(from, to, isDirected);
            if (isWeighted)
                m_graph.setWeight(weight);
        }
    }

    Input& m_input;
    const TextFile& m_text;
    std::string_view m_rest;
    GraphBuilder m_graph;
    std::size_t m_count = 0;
    Form m_form = Form::Matrix;
    Fields m_labels;
    bool m_areLabelsEmbedded = false;
};

} // namespace

Reader ucinetReader()
{
    return {.format = "dl",
            .title = "UCINET DL network",
            .kinds = {Kind::Graph},
            .match = matchUcinet,
            .read = [](Input& input) -> Dataset { return UcinetReader(input).read(); },
            .endings = {".dl"}};
}

} // namespace spectau::io
