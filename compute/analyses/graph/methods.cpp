#include "analyses/graph/algorithms.h"

#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace spectau::graph {
namespace {

struct Wording {
    std::string_view algorithm;
    std::string_view sentence; ///< {work} is its citation; the other names are settings or facts.
    std::string_view work = {};
    bool isProgram = false;
};

constexpr auto wordings = std::to_array<Wording>({
    {"bfs", "Hops from the vertex {source} were counted by breadth-first search", {}, true},
    {"sssp", "Shortest paths from the vertex {source} were found by relaxation {work}",
     "Bellman R (1958). On a routing problem. Quarterly of Applied Mathematics 16, 87–90.", true},
    {"pagerank", "PageRank {work} was computed with a damping of {damping}",
     "Brin S, Page L (1998). The anatomy of a large-scale hypertextual web search engine. Computer Networks and ISDN "
     "Systems 30, 107–117.",
     true},
    {"components", "Weakly connected components were found", {}, true},
    {"eigenvector", "Eigenvector centrality {work} was computed over incoming edges, and scaled to a maximum of 1",
     "Bonacich P (1987). Power and centrality: a family of measures. American Journal of Sociology 92, 1170–1182.",
     true},
    {"program", "A value for each vertex was computed by {program}", {}, true},
    {"degree", "Degrees were counted with loops and repeated edges"},
    {"scc", "Strongly connected components were found by depth-first search {work}",
     "Tarjan R (1972). Depth-first search and linear graph algorithms. SIAM Journal on Computing 1, 146–160."},
    {"kcore", "Core numbers {work} were found in the simple undirected graph",
     "Seidman SB (1983). Network structure and minimum degree. Social Networks 5, 269–287."},
    {"triangles", "Triangles were counted in the simple undirected graph"},
    {"clustering", "Local clustering coefficients {work} were computed in the simple undirected graph",
     "Watts DJ, Strogatz SH (1998). Collective dynamics of 'small-world' networks. Nature 393, 440–442."},
    {"betweenness",
     "Betweenness {work} was computed in the simple graph from {sources} source vertices, and not normalised",
     "Brandes U (2001). A faster algorithm for betweenness centrality. Journal of Mathematical Sociology 25, 163–177."},
    {"closeness", "Closeness was computed as the inverse of the mean distance to the vertices that each reaches"},
    {"labelprop", "Communities were found by synchronous label propagation {work}",
     "Raghavan UN, Albert R, Kumara S (2007). Near linear time algorithm to detect community structures in large-scale "
     "networks. Physical Review E 76, 036106."},
    {"louvain",
     "Communities were found in the undirected graph by the Louvain method with the Leiden refinement {work}, at a "
     "resolution of {resolution} and with the seed {seed}; their modularity is {modularity}",
     "Traag VA, Waltman L, van Eck NJ (2019). From Louvain to Leiden: guaranteeing well-connected communities. "
     "Scientific Reports 9, 5233."},
    {"layout", "The graph was laid out by ForceAtlas2 {work} from a multilevel start, with the seed {seed}",
     "Jacomy M, Venturini T, Heymann S, Bastian M (2014). ForceAtlas2, a continuous graph layout algorithm for handy "
     "network visualization designed for the Gephi software. PLoS ONE 9, e98679."},
});

} // namespace

void writeMethods(Methods& methods, const Settings& settings, const Summary& summary)
{
    const Wording& wording = *std::ranges::find(wordings, settings.at("algorithm"), &Wording::algorithm);
    Settings words = settings;
    for (const SummaryField& field : summary)
        words[field.key] = field.shown();
    words["work"] = wording.work.empty() ? "" : methods.cite(wording.work);
    std::string sentence;
    const std::string_view text = wording.sentence;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t end = text[at] == '{' ? text.find('}', at) : at;
        sentence += end == at ? std::string(1, text[at]) : words[std::string(text.substr(at + 1, end - at - 1))];
        at = end;
    }
    if (wording.algorithm == "pagerank" && settings.contains("source"))
        sentence += " and all jumps to " + settings.at("source");
    if (wording.isProgram)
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
