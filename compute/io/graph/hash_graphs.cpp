// Two graph formats in which # is no comment: the Trivial Graph Format, and that of the Large Graph Layout.

#include "base/text.h"
#include "io/formats.h"
#include "io/graph/graph_builder.h"

#include <algorithm>
#include <set>

namespace spectau::io {
namespace {

Fields wordsOfLine(std::string_view line)
{
    return split(line, " \t");
}

/// The rest of a line from one of its words on; empty if it has too few.
std::string_view restOfLine(std::string_view line, const Fields& words, std::size_t first)
{
    return words.size() > first ? trimmed(textFrom(line, words[first])) : "";
}

/// Without its ending, a file must have labels that are no numbers, and edges between just the listed vertices.
Match matchTgf(const Input& input)
{
    const std::vector<std::string_view>& lines = input.head();
    if (!lines.empty() && isOneOf(input.plainPath().extension().string(), {".tgf"}))
        return Match::Certain;
    const auto mark = std::ranges::find_if(lines, [](std::string_view line) { return isComment(line, "#"); });
    if (lines.end() - mark < 2 || trimmed(*mark) != "#")
        return Match::No;
    std::set<std::string_view> ids;
    bool hasNames = false;
    for (const std::string_view line : std::span(lines.begin(), mark)) {
        const Fields words = wordsOfLine(line.substr(0, 200));
        if (words.empty() || !ids.insert(words[0]).second)
            return Match::No;
        hasNames |= words.size() > 1 && !toNumber(words[1]);
    }
    const auto isEdge = [&](std::string_view line) {
        const Fields words = wordsOfLine(line.substr(0, 200));
        return words.size() > 1 && ids.contains(words[0]) && ids.contains(words[1]);
    };
    return hasNames && std::all_of(mark + 1, lines.end(), isEdge) ? Match::Certain : Match::No;
}

/// Lines of an id and a label; then #; then lines of two ids and a label.
Dataset readTgf(Input& input)
{
    const TextFile& text = *input.text();
    GraphBuilder graph;
    bool isAtEdges = false;
    for (const std::string_view line : filledLines(text.view())) {
        input.throwIfCancelled();
        const Fields words = wordsOfLine(line);
        if (trimmed(line) == "#") {
            isAtEdges = true;
        } else if (!isAtEdges) {
            const std::uint32_t row = graph.vertex(std::string(words.at(0)));
            if (words.size() > 1)
                graph.setAttribute(row, "label", std::string(restOfLine(line, words, 1)));
        } else if (words.size() > 1) {
            const std::uint32_t from = graph.vertex(std::string(words[0]));
            graph.addEdge(from, graph.vertex(std::string(words[1])), true);
            graph.setEdgeAttribute("label", restOfLine(line, words, 2));
        } else {
            throw text.errorAt(line, "expected two vertices, not {}", inQuotes(line));
        }
    }
    if (!isAtEdges && !input.isExcerpt())
        throw InputError("it is TGF, but no line with a # parts its vertices from its edges");
    assumeDirected(input);
    return graph.build(input);
}

/// The name in "# name"; empty for any other line.
std::string_view lglVertexIn(const Fields& words)
{
    return words.size() == 2 && words[0] == "#" ? words[1] : "";
}

/// Without its ending, a file must name as a neighbour a vertex that heads another list.
Match matchLgl(const Input& input)
{
    if (input.head().empty() || lglVertexIn(wordsOfLine(input.head()[0].substr(0, 200))).empty())
        return Match::No;
    if (isOneOf(input.plainPath().extension().string(), {".lgl"}))
        return Match::Certain;
    std::set<std::string_view> neighbours;
    bool isLinked = false;
    for (const std::string_view line : input.head()) {
        const Fields words = wordsOfLine(line.substr(0, 200));
        if (!lglVertexIn(words).empty())
            isLinked |= neighbours.contains(words[1]) && !toNumber(words[1]);
        else if (words.size() == 1 || (words.size() == 2 && toNumber(words[1])))
            neighbours.insert(words[0]);
        else
            return Match::No;
    }
    return isLinked ? Match::Certain : Match::No;
}

/// "# name" heads the list of a vertex's neighbours, each on a line, perhaps with a weight. Edges have no direction.
Dataset readLgl(Input& input)
{
    const TextFile& text = *input.text();
    GraphBuilder graph;
    std::uint32_t from = 0;
    for (const std::string_view line : filledLines(text.view())) {
        input.throwIfCancelled();
        const Fields words = wordsOfLine(line);
        if (!lglVertexIn(words).empty()) {
            from = graph.vertex(std::string(words[1]));
            continue;
        }
        if (words.empty() || words.size() > 2 || graph.vertexCount() == 0)
            throw text.errorAt(line, "LGL needs a vertex and perhaps a weight here, not {}", inQuotes(line));
        graph.addEdge(from, graph.vertex(std::string(words[0])), false);
        if (words.size() == 2)
            graph.setWeight(words[1], text);
    }
    assumeUnitWeights(graph.missingWeights(), input);
    return graph.build(input);
}

} // namespace

Reader tgfReader()
{
    return {.format = "tgf",
            .title = "TGF graph",
            .kinds = {Kind::Graph},
            .match = matchTgf,
            .read = readTgf,
            .endings = {".tgf"}};
}

Reader lglReader()
{
    return {.format = "lgl",
            .title = "LGL graph",
            .kinds = {Kind::Graph},
            .match = matchLgl,
            .read = readLgl,
            .endings = {".lgl"}};
}

} // namespace spectau::io
