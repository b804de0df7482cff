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

Dataset readSif(Input& input)
{
    const TextFile& text = *input.text();
    const std::string_view separator = contains(text.view(), "\t") ? "\t" : " ";
    GraphBuilder graph;
    for (const std::string_view line : filledLines(text.view())) {
        input.throwIfCancelled();
        const Fields words = split(line, separator);
        if (words.size() == 2)
            throw text.errorAt(line, "{} has a relation and no target; complete or remove it", inQuotes(line));
        const std::uint32_t from = graph.vertex(std::string(words[0]));
        for (std::size_t i = 2; i < words.size(); ++i)
            graph.addEdge(from, graph.vertex(std::string(words[i])), true);
    }
    assumeDirected(input);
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
