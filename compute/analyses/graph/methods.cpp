#include "analyses/graph/algorithms.h"

#include "analyses/graph/traits.h"
#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace spectau::graph {

void writeMethods(Methods& methods, const Settings& settings, const Summary& summary)
{
    const AlgorithmTraits& algorithm = algorithmOf(settings);
    Settings words = settings;
    for (const SummaryField& field : summary)
        words[field.key] = field.shown();
    if (algorithm.name == "layout" && isOneOf(words["arrangement"], {"circle", "layers"}))
        return methods.add(words["arrangement"] == "circle" ? "The vertices were arranged on a circle"
                                                            : "The vertices were arranged in layers");
    words["work"] = algorithm.work.empty() ? "" : methods.cite(algorithm.work);
    std::string sentence;
    const std::string_view text = algorithm.sentence;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t end = text[at] == '{' ? text.find('}', at) : at;
        sentence += end == at ? std::string(1, text[at]) : words[std::string(text.substr(at + 1, end - at - 1))];
        at = end;
    }
    if (algorithm.name == "pagerank" && settings.contains("source"))
        sentence += " and all jumps to " + settings.at("source");
    if (algorithm.isVertexProgram)
        sentence += fmt::format(", in {} of a Gather-Apply-Scatter vertex program {}",
                                pluralise(std::uint64_t(numberOf(summary, "iterations")), "synchronous step"),
                                methods.cite("Gonzalez JE, Low Y, Gu H, Bickson D, Guestrin C (2012). PowerGraph: "
                                             "distributed graph-parallel computation on natural graphs. Proceedings "
                                             "of OSDI 2012, 17–30."));
    if (words["finish"] == "asynchronous")
        sentence += fmt::format(", and finished one vertex at a time with the seed {}", words["seed"]);
    if (isOneOf(words["finish"], {"lanczos", "arnoldi", "noda"}))
        sentence += fmt::format(", and finished by the {} method", words["finish"]);
    if (words["finish"] == "longest paths")
        sentence += ", and taken to its limit, which lies on the ends of the longest paths";
    if (words["ranked_by"] == "harmonic")
        sentence +=
            ". As not all vertices reach each other, they were ranked by their mean inverse distance to all others";
    methods.add(sentence);
    if (const std::string& use = words["weights"]; !use.empty() && use != "none")
        methods.add("Edge weights were " + (use == "not used" ? use : "taken " + use));
}

} // namespace spectau::graph
