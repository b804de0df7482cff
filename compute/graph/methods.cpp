#include "graph/algorithms.h"

#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace spectau::graph {

void writeMethods(Methods& methods, const Settings& settings, const Facts& summary)
{
    const std::string& algorithm = settings.at("algorithm");
    const auto source = std::ranges::find(summary, "source", &Fact::key);
    const std::string from = source == summary.end() ? "" : " from the vertex " + source->shown();
    std::string subject = "Weakly connected components were found";
    if (algorithm == "bfs")
        subject = "Hops" + from + " were counted by breadth-first search";
    else if (algorithm == "sssp")
        subject = fmt::format("Shortest paths{} were found by Bellman-Ford relaxation {}", from,
                              methods.cite("Bellman R (1958). On a routing problem. Quarterly of Applied Mathematics "
                                           "16, 87–90."));
    else if (algorithm == "pagerank")
        subject = fmt::format("PageRank {} was computed with a damping of {}{}",
                              methods.cite("Brin S, Page L (1998). The anatomy of a large-scale hypertextual web "
                                           "search engine. Computer Networks and ISDN Systems 30, 107–117."),
                              settings.at("damping"),
                              settings.contains("source") ? " and all jumps to " + settings.at("source") : "");
    methods.add(fmt::format("{}, in {} of a Gather-Apply-Scatter vertex program {}", subject,
                            counted(std::uint64_t(numberOf(summary, "iterations")), "synchronous step"),
                            methods.cite("Gonzalez JE, Low Y, Gu H, Bickson D, Guestrin C (2012). PowerGraph: "
                                         "distributed graph-parallel computation on natural graphs. Proceedings of "
                                         "OSDI 2012, 17–30.")));
}

} // namespace spectau::graph
