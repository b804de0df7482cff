// Cytoscape's simple interaction format: `source relation target...`, or a lone name.

#include "base/calendar.h"
#include "base/text.h"
#include "io/formats.h"
#include "io/graph/graph_builder.h"

#include <algorithm>

namespace spectau::io {
namespace {

Match matchSif(const Input& input)
{
    if (input.head().empty())
        return Match::No;
    const auto isInteraction = [](std::string_view line) {
        const Fields words = split(line.substr(0, 500), contains(line, "\t") ? "\t" : " ");
        // "3:05:00 PM 2e-9" is a reading.
        return words.size() > 2 && !calendar::fromTimeOfDay(words[0]) &&
               isOneOf(words[1], {"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp", "interacts", "interacts with",
                                  "interacts-with"});
    };
    const bool holdsInteractions =
        10 * std::size_t(std::ranges::count_if(input.head(), isInteraction)) > 9 * input.head().size();
    return holdsInteractions || isOneOf(input.plainPath().extension().string(), {".sif"}) ? Match::Certain : Match::No;
}

/// Cytoscape's own, and those of Pathway Commons.
bool hasNoDirection(std::string_view relation)
{
    return isOneOf(relation, {"pp", "gl", "interacts", "interacts with", "interacts-with", "interacts_with",
                              "in-complex-with", "neighbor-of", "reacts-with"});
}

Dataset readSif(Input& input)
{
    const TextFile& text = *input.text();
    const std::string_view separator = contains(text.view(), "\t") ? "\t" : " ";
    GraphBuilder graph;
    std::size_t undirected = 0;
    std::vector<std::string_view> withoutSource;
    for (const std::string_view line : filledLines(text.view())) {
        input.throwIfCancelled();
        const Fields words = split(line, separator);
        if (separator == "\t" && words.size() > 1 && trimmed(line.substr(0, line.find('\t'))).empty()) {
            withoutSource.push_back(line);
            continue;
        }
        if (words.size() == 2)
            throw text.errorAt(line, "{} has a relation and no target; complete or remove it", inQuotes(line));
        const std::uint32_t from = graph.vertex(std::string(words[0]));
        for (std::size_t i = 2; i < words.size(); ++i) {
            const bool isDirected = input.options().directed || !hasNoDirection(words[1]);
            graph.addEdge(from, graph.vertex(std::string(words[i])), isDirected);
            graph.setEdgeAttribute("relation", words[1]);
            undirected += isDirected ? 0 : 1;
        }
    }
    if (!withoutSource.empty())
        input.notice(Phrase::format("{} with no source, from line {} on.",
                                    pluralise(withoutSource.size(), "line is left out", "lines are left out"),
                                    text.lineOf(withoutSource[0])));
    if (undirected == 0)
        assumeDirected(input);
    else if (!input.options().isDirected(true))
        return graph.build(input);
    else if (undirected < graph.edgeCount())
        input.assumptions.push_back(
            assumed(Phrase::format(
                        "{} both ways, as two arcs, since a relation such as pp has no direction. The others have one.",
                        pluralise(undirected, "edge leads", "edges lead")),
                    "undirected", "To take all as undirected, set --undirected.")
                .inBrief("Partly directed", "true"));
    else
        input.assumptions.push_back({Phrase::format("{} both ways, since a relation such as pp has no direction.",
                                                    pluralise(undirected, "edge leads", "edges lead")),
                                     "directed", "To take each from its source to its target, set --directed."});
    return graph.build(input);
}

} // namespace

Reader sifReader()
{
    return {.format = "sif",
            .title = "SIF network",
            .kinds = {Kind::Graph},
            .match = matchSif,
            .read = readSif,
            .endings = {".sif"}};
}

} // namespace spectau::io
