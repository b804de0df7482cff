// Graphs whose vertices and edges are rows under headings: GUESS's GDF and NetDraw's VNA.

#include "base/text.h"
#include "io/formats.h"
#include "io/graph/graph_builder.h"

#include <algorithm>

namespace spectau::io {
namespace {

using Row = std::vector<std::string>;

/// Fields may be in either kind of quotes. Where commas part them, they may be empty.
Row rowOfSection(std::string_view line, std::string_view separators)
{
    Row fields;
    for (line = trimmed(line); !line.empty();) {
        std::size_t close = std::string_view::npos;
        if (line[0] == '"' || line[0] == '\'') {
            // An apostrophe within a name closes nothing.
            close = line.find(line[0], 1);
            while (close < line.size() - 1 && !isBlank(line[close + 1]) &&
                   !contains(separators, line.substr(close + 1, 1)))
                close = line.find(line[0], close + 1);
        }
        const bool isQuoted = close != std::string_view::npos;
        const std::size_t end = std::min(line.find_first_of(separators, isQuoted ? close : 0), line.size());
        fields.emplace_back(isQuoted ? line.substr(1, close - 1) : trimmed(line.substr(0, end)));
        line = trimmed(line.substr(std::min(end + 1, line.size())));
    }
    return fields;
}

/// A vertex's row starts with its id, and an edge's with its two ends.
class SectionReader {
public:
    explicit SectionReader(Input& input) : m_input(input) {}

    void startSection(Row headings, bool isOfEdges)
    {
        m_headings = std::move(headings);
        m_isOfEdges = isOfEdges;
    }

    void addRow(const Row& row, std::string_view line)
    {
        m_input.throwIfCancelled();
        const std::size_t least = m_isOfEdges ? 2 : 1;
        if (row.size() < least || row.size() > std::max(least, m_headings.size()) || row[0].empty() ||
            row[least - 1].empty())
            throw m_input.text()->errorAt(line, "expected {} and the fields that {} name, not {}",
                                          m_isOfEdges ? "two vertices" : "a vertex",
                                          pluralise(m_headings.size(), "heading"), inQuotes(line));
        if (m_isOfEdges)
            return addEdge(row, line);
        const std::uint32_t vertex = m_graph.vertex(row[0]);
        for (std::size_t j = 1; j < row.size(); ++j)
            m_graph.setAttribute(vertex, isOneOf(m_headings[j], {"label"}) ? "label" : m_headings[j], row[j]);
    }

    [[nodiscard]] Graph build()
    {
        if (m_hasUnstatedDirection)
            assumeDirected(m_input);
        assumeUnitWeights(m_graph.missingWeights(), m_input);
        return m_graph.build(m_input);
    }

private:
    void addEdge(const Row& row, std::string_view line)
    {
        std::string_view direction;
        for (std::size_t j = 2; j < row.size(); ++j)
            if (isOneOf(m_headings[j], {"directed"}))
                direction = row[j];
        m_hasUnstatedDirection |= direction.empty();
        const std::uint32_t from = m_graph.vertex(row[0]);
        m_graph.addEdge(from, m_graph.vertex(row[1]), !isOneOf(direction, {"false", "0"}));
        for (std::size_t j = 2; j < row.size(); ++j) {
            if (!isOneOf(m_headings[j], {"weight", "strength", "directed"}))
                m_graph.setEdgeAttribute(m_headings[j], row[j]);
            else if (!isOneOf(m_headings[j], {"directed"}) && !row[j].empty() && !m_graph.setWeight(row[j]))
                throw m_input.text()->errorAt(line, "the weight {} is not a finite number", inQuotes(row[j]));
        }
    }

    Input& m_input;
    GraphBuilder m_graph;
    Row m_headings;
    bool m_isOfEdges = false;
    bool m_hasUnstatedDirection = false;
};

bool isGdfHeader(std::string_view line)
{
    return isOneOf(trimmed(line).substr(0, 8), {"nodedef>", "edgedef>"});
}

Dataset readGdf(Input& input)
{
    SectionReader reader(input);
    for (const std::string_view line : filledLines(input.text()->view())) {
        if (!isGdfHeader(line)) {
            reader.addRow(rowOfSection(line, ","), line);
            continue;
        }
        // A heading's type, and perhaps a default, follow its name.
        Row headings = rowOfSection(trimmed(line).substr(8), ",");
        for (std::string& heading : headings) {
            const std::string lower = toLower(heading);
            for (const char* type : {" varchar", " double", " float", " int", " boolean", " tinyint", " bigint"})
                heading.resize(std::min(heading.size(), lower.rfind(type)));
        }
        reader.startSection(std::move(headings), isOneOf(trimmed(line).substr(0, 4), {"edge"}));
    }
    return reader.build();
}

/// "node data", "tie properties" or the like; empty for another line.
std::string vnaSectionOf(std::string_view line)
{
    const std::string text = toLower(trimmed(line.substr(0, 40)));
    return isOneOf(text, {"*node data", "*node properties", "*tie data", "*tie properties"}) ? text.substr(1) : "";
}

Dataset readVna(Input& input)
{
    SectionReader reader(input);
    std::string section;
    bool isHeaderDue = false;
    for (const std::string_view line : filledLines(input.text()->view())) {
        if (std::string next = vnaSectionOf(line); !next.empty()) {
            section = std::move(next);
            isHeaderDue = true;
        } else if (std::exchange(isHeaderDue, false)) {
            reader.startSection(rowOfSection(line, " \t,"), section == "tie data");
        } else if (section != "tie properties") { // Those only say how the same edges are drawn.
            reader.addRow(rowOfSection(line, " \t,"), line);
        }
    }
    return reader.build();
}

} // namespace

Reader gdfReader()
{
    const auto match = [](const Input& input) {
        return !input.head().empty() && isGdfHeader(input.head()[0]) ? Match::Certain : Match::No;
    };
    return {.format = "gdf",
            .title = "GDF graph",
            .kinds = {Kind::Graph},
            .match = match,
            .read = readGdf,
            .endings = {".gdf"}};
}

Reader vnaReader()
{
    const auto match = [](const Input& input) {
        return !input.head().empty() && !vnaSectionOf(input.head()[0]).empty() ? Match::Certain : Match::No;
    };
    return {.format = "vna",
            .title = "VNA network",
            .kinds = {Kind::Graph},
            .match = match,
            .read = readVna,
            .endings = {".vna"}};
}

} // namespace spectau::io
