// METIS graphs: `n m [fmt [ncon]]`, and then a line of neighbours for each vertex. An empty line is a vertex with none.

#include "base/text.h"
#include "io/formats.h"
#include "io/graph/graph_builder.h"

#include <algorithm>

namespace spectau::io {
namespace {

/// Takes lines off `rest` up to the first that is no comment, and returns its words.
Fields takeHeader(std::string_view& rest)
{
    std::string_view line;
    while (!rest.empty() && (isEmptyRow(line) || isComment(line, "%")))
        line = takeLine(rest);
    Fields words = split(line.substr(0, 200), " \t");
    const bool suits = words.size() >= 2 && words.size() <= 4 &&
                       std::ranges::all_of(words, [](auto word) { return toInteger(word) >= 0; });
    return suits ? words : Fields();
}

Graph parse(const Input& input)
{
    const TextFile& text = *input.text();
    std::string_view rest = text.view();
    const Fields header = takeHeader(rest);
    const std::size_t count = declaredVertices(header[0], text);
    const std::size_t edges = wholeNumber(header[1], 0, INT32_MAX, "the count of edges", text);
    const std::size_t format = header.size() > 2 ? wholeNumber(header[2], 0, 111, "the format", text) : 0;
    const std::size_t step = format % 10 == 0 ? 1 : 2;
    const std::size_t sizes = format / 100;
    const std::size_t leading =
        sizes + (format / 10 % 10 == 0 ? 0
                 : header.size() > 3   ? wholeNumber(header[3], 1, 1000, "the count of vertex weights", text)
                                       : 1);

    GraphBuilder graph;
    graph.numberVertices(count);
    std::vector<std::uint64_t> upward;
    std::vector<std::uint64_t> downward;
    Fields words;
    for (std::uint32_t vertex = 0; !rest.empty();) {
        const std::string_view line = takeLine(rest);
        if (isComment(line, "%") || (vertex == count && isEmptyRow(line)))
            continue;
        input.throwIfCancelled();
        Dialect().split(line, words);
        if (vertex == count)
            throw text.errorAt(line, "there are more lines than the {} that a METIS header declares",
                               pluralise(count, "vertex", "vertices"));
        if (words.size() < leading || (words.size() - leading) % step != 0)
            throw text.errorAt(line, "its {} do not suit the format {} of the header",
                               pluralise(words.size(), "number"), header[2]);
        for (std::size_t i = 0; i < leading; ++i)
            graph.setAttribute(vertex, i < sizes ? "size" : fmt::format("weight {}", i + 1 - sizes),
                               std::string(words[i]));
        for (std::size_t i = leading; i < words.size(); i += step) {
            const auto other = std::uint32_t(wholeNumber(words[i], 1, count, "a vertex", text) - 1);
            if (other == vertex)
                throw text.errorAt(line, "vertex {} lists itself, which METIS does not allow", vertex + 1);
            (other > vertex ? upward : downward)
                .push_back(std::uint64_t(std::min(vertex, other)) << 32 | std::max(vertex, other));
            if (other < vertex)
                continue;
            graph.addEdge(vertex, other, false);
            if (step == 2)
                graph.setWeight(words[i + 1], text);
        }
        ++vertex;
    }
    if (input.isExcerpt())
        return graph.build(input);
    if (upward.size() + downward.size() != 2 * edges)
        throw text.errorAt(
            header[1],
            "it declares {}, and the lines below list {} where twice that are due; the file may be cut short",
            pluralise(edges, "edge"), pluralise(upward.size() + downward.size(), "neighbour"));
    std::ranges::sort(upward);
    std::ranges::sort(downward);
    if (const auto [up, down] = std::ranges::mismatch(upward, downward); upward != downward) {
        const std::uint64_t lone =
            std::min(up == upward.end() ? UINT64_MAX : *up, down == downward.end() ? UINT64_MAX : *down);
        throw InputError("only one of the vertices {} and {} lists the other; METIS needs each edge at both ends",
                         (lone >> 32) + 1, (lone & UINT32_MAX) + 1);
    }
    return graph.build(input);
}

/// Its first lines look like an edge list's. So without its ending, all of it must hold together.
Match matchMetis(const Input& input)
{
    std::string_view rest = input.text() ? input.text()->view() : "";
    const Fields header = takeHeader(rest);
    if (header.empty())
        return Match::No;
    if (isOneOf(input.plainPath().extension().string(), {".graph", ".mgraph", ".metis"}))
        return Match::Certain;
    if (input.isExcerpt() || toInteger(header[1]) < 2 ||
        (!input.wantedKinds.empty() && input.wantedKinds[0] != Kind::Graph))
        return Match::No;
    try {
        (void)parse(input);
        return Match::Certain;
    } catch (const InputError&) {
        return Match::No;
    }
}

} // namespace

Reader metisReader()
{
    return {.format = "metis",
            .title = "METIS graph",
            .kinds = {Kind::Graph},
            .match = matchMetis,
            .read = [](Input& input) -> Dataset { return parse(input); },
            .endings = {".graph", ".metis"}};
}

} // namespace spectau::io
