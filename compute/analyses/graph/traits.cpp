#include "analyses/graph/traits.h"

#include "analyses/graph/arrangements.h"
#include "analyses/graph/job.h"
#include "analyses/graph/layout.h"
#include "base/error.h"
#include "base/text.h"

namespace spectau::graph {
namespace {

Result degrees(const Job& job)
{
    const std::vector<VertexColumn> columns = degreesOf(job.graph);
    TableBuilder builder = job.vertices(columns[0].heading, columns[0].values);
    for (const VertexColumn& column : std::span(columns).subspan(1))
        builder.column(column.name, column.heading, column.values);
    return job.finished(
        {{{"mean_degree", "Mean degree", 2 * double(job.graph.edgeCount()) / double(job.graph.vertexCount())}},
         {builder.build()}});
}

Result strongOnes(const Job& job)
{
    return job.finished(job.classified(strongComponents(job.graph), "component", "components"));
}

ResultTable tableOfPlaces(const Job& job, Positions places)
{
    places = transformed(std::move(places), job.parameters.scale, job.parameters.rotation);
    return TableBuilder("vertices", "Vertices")
        .ids("id", "Vertex", job.graph.ids())
        .column("x", "x", std::move(places.x))
        .column("y", "y", std::move(places.y))
        .build();
}

Result positions(const Job& job)
{
    const Parameters& asked = job.parameters;
    const auto resultOf = [&](Positions places, std::optional<std::size_t> steps) {
        return job.finished({{}, {tableOfPlaces(job, std::move(places))}}, steps);
    };
    if (asked.arrangement == Parameters::Arrangement::Circle)
        return resultOf(onCircle(job.graph), {});
    if (asked.arrangement == Parameters::Arrangement::Layers)
        return resultOf(inLayers(job.graph), {});
    const Iteration& iteration = asked.iteration;
    Layout layout(job.graph,
                  {.isLinLog = asked.isLinLog,
                   .gravity = asked.gravity,
                   .seed = std::uint64_t(iteration.seed),
                   .steps = iteration.limit == Iteration::unlimited ? 0 : std::size_t(iteration.limit)},
                  job.run.devices());
    const Run::Snapshot result = [&] { return resultOf(layout.positions(), layout.steps()); };
    while (layout.step())
        job.run.checkpoint({layout.fraction(), fmt::format("step {}", layout.steps()), {}, true}, result);
    return result();
}

using Value = AlgorithmTraits::Value;
using Bounds = AlgorithmTraits::Bounds;

constexpr auto allAlgorithms = std::to_array<AlgorithmTraits>({
    {.name = "louvain",
     .label = "Communities (Louvain)",
     .run = louvain,
     .value = Value::Class,
     .bounds = Bounds::UpToCount,
     .weighing = Weighing::Strength,
     .sentence =
         "Communities were found in the undirected graph by the Louvain method with the Leiden refinement {work}, at a "
         "resolution of {resolution} and with the seed {seed}; their modularity is {modularity}",
     .work = "Traag VA, Waltman L, van Eck NJ (2019). From Louvain to Leiden: guaranteeing well-connected communities. "
             "Scientific Reports 9, 5233."},
    {.name = "labelprop",
     .label = "Label propagation",
     .run = labelPropagation,
     .value = Value::Class,
     .bounds = Bounds::UpToCount,
     .headingSuffix = " by propagation",
     .sentence = "Communities were found by synchronous label propagation {work}",
     .work = "Raghavan UN, Albert R, Kumara S (2007). Near linear time algorithm to detect community structures in "
             "large-scale "
             "networks. Physical Review E 76, 036106."},
    {.name = "pagerank",
     .label = "PageRank",
     .run = pageRank,
     .value = Value::Centrality,
     .bounds = Bounds::SumOfOne,
     .weighing = Weighing::Strength,
     .followsArcs = true,
     .hasLongTail = true,
     .isVertexProgram = true,
     .sentence = "PageRank {work} was computed with a damping of {damping}",
     .work = "Brin S, Page L (1998). The anatomy of a large-scale hypertextual web search engine. Computer Networks "
             "and ISDN "
             "Systems 30, 107–117."},
    {.name = "degree",
     .label = "Degree",
     .run = degrees,
     .value = Value::Degree,
     .bounds = Bounds::None,
     .weighing = Weighing::AsTheyAre,
     .hasLongTail = true,
     .sentence = "Degrees were counted with loops and repeated edges"},
    {.name = "betweenness",
     .label = "Betweenness",
     .run = betweenness,
     .value = Value::Centrality,
     .weighing = Weighing::LengthIfSaid,
     .followsArcs = true,
     .hasLongTail = true,
     .isQuadratic = true,
     .sentence =
         "Betweenness {work} was computed in the simple graph from {sources} source vertices, and not normalised",
     .work = "Brandes U (2001). A faster algorithm for betweenness centrality. Journal of Mathematical Sociology 25, "
             "163–177."},
    {.name = "closeness",
     .label = "Closeness",
     .run = closeness,
     .value = Value::Centrality,
     .weighing = Weighing::LengthIfSaid,
     .followsArcs = true,
     .isQuadratic = true,
     .sentence = "Closeness was computed as the inverse of the mean distance to the vertices that each reaches"},
    {.name = "eigenvector",
     .label = "Eigenvector centrality",
     .run = eigenvector,
     .value = Value::Centrality,
     .bounds = Bounds::UpToOne,
     .weighing = Weighing::Strength,
     .followsArcs = true,
     .isVertexProgram = true,
     .sentence = "Eigenvector centrality {work} was computed over incoming edges, and scaled to a maximum of 1",
     .work =
         "Bonacich P (1987). Power and centrality: a family of measures. American Journal of Sociology 92, 1170–1182."},
    {.name = "hits",
     .label = "Hubs and authorities (HITS)",
     .run = hubsAndAuthorities,
     .value = Value::Centrality,
     .bounds = Bounds::UpToOne,
     .weighing = Weighing::Strength,
     .followsArcs = true,
     .sentence = "Hub and authority scores {work} were computed, and each scaled to a maximum of 1",
     .work =
         "Kleinberg JM (1999). Authoritative sources in a hyperlinked environment. Journal of the ACM 46, 604–632."},
    {.name = "edge-betweenness",
     .label = "Edge betweenness",
     .run = edgeBetweenness,
     .value = Value::Centrality,
     .weighing = Weighing::LengthIfSaid,
     .followsArcs = true,
     .hasLongTail = true,
     .isQuadratic = true,
     .sentence = "The betweenness of edges {work} was computed in the simple graph from {sources} source vertices, and "
                 "not normalised",
     .work = "Girvan M, Newman MEJ (2002). Community structure in social and biological networks. Proceedings of the "
             "National Academy of Sciences 99, 7821–7826."},
    {.name = "statistics",
     .label = "Statistics and all centralities",
     .run = statistics,
     .value = Value::Several,
     .weighing = Weighing::AsTheyAre,
     .followsArcs = true,
     .isQuadratic = true,
     .sentence = "Path lengths were counted in hops from {sources} vertices, over the pairs that reach each other. The "
                 "degree assortativity {work}, the clustering and the centralities were computed",
     .work = "Newman MEJ (2002). Assortative mixing in networks. Physical Review Letters 89, 208701."},
    {.name = "diffusion",
     .label = "Diffusion",
     .run = diffusion,
     .value = Value::Measure,
     .bounds = Bounds::None,
     .weighing = Weighing::Strength,
     .followsArcs = true,
     .isVertexProgram = true,
     .sentence = "The values of {column} were diffused over the network by a random walk {work} that restarts with a "
                 "probability of {restart}",
     .work = "Cowen L, Ideker T, Raphael BJ, Sharan R (2017). Network propagation: a universal amplifier of genetic "
             "associations. Nature Reviews Genetics 18, 551–562."},
    {.name = "bfs",
     .label = "Hops (BFS)",
     .run = hops,
     .value = Value::Hops,
     .bounds = Bounds::UpToCount,
     .followsArcs = true,
     .isVertexProgram = true,
     .sentence = "Hops from the vertex {source} were counted by breadth-first search"},
    {.name = "sssp",
     .label = "Shortest paths",
     .run = distances,
     .value = Value::Distance,
     .weighing = Weighing::Length,
     .followsArcs = true,
     .isVertexProgram = true,
     .sentence = "Shortest paths from the vertex {source} were found by relaxation {work}",
     .work = "Bellman R (1958). On a routing problem. Quarterly of Applied Mathematics 16, 87–90."},
    {.name = "components",
     .label = "Components",
     .run = components,
     .value = Value::Class,
     .bounds = Bounds::UpToCount,
     .isVertexProgram = true,
     .sentence = "Weakly connected components were found"},
    {.name = "scc",
     .label = "Strong components",
     .run = strongOnes,
     .value = Value::Class,
     .bounds = Bounds::UpToCount,
     .followsArcs = true,
     .headingSuffix = ", strong",
     .sentence = "Strongly connected components were found by depth-first search {work}",
     .work = "Tarjan R (1972). Depth-first search and linear graph algorithms. SIAM Journal on Computing 1, 146–160."},
    {.name = "kcore",
     .label = "Core number",
     .run = cores,
     .value = Value::Measure,
     .sentence = "Core numbers {work} were found in the simple undirected graph",
     .work = "Seidman SB (1983). Network structure and minimum degree. Social Networks 5, 269–287."},
    {.name = "triangles",
     .label = "Triangles",
     .run = triangles,
     .value = Value::Centrality,
     .hasLongTail = true,
     .sentence = "Triangles were counted in the simple undirected graph"},
    {.name = "clustering",
     .label = "Clustering coefficient",
     .run = clustering,
     .value = Value::Measure,
     .bounds = Bounds::UpToOne,
     .sentence = "Local clustering coefficients {work} were computed in the simple undirected graph",
     .work = "Watts DJ, Strogatz SH (1998). Collective dynamics of 'small-world' networks. Nature 393, 440–442."},
    {.name = "layout",
     .label = "Layout",
     .run = positions,
     .value = Value::Position,
     .bounds = Bounds::None,
     .weighing = Weighing::Strength,
     .isQuadratic = true,
     .sentence = "The graph was laid out by ForceAtlas2 {work} from a multilevel start, with the seed {seed}",
     .work = "Jacomy M, Venturini T, Heymann S, Bastian M (2014). ForceAtlas2, a continuous graph layout algorithm for "
             "handy "
             "network visualization designed for the Gephi software. PLoS ONE 9, e98679."},
    {.name = "program",
     .label = "Vertex program",
     .run = usersProgram,
     .value = Value::Measure,
     .bounds = Bounds::None,
     .weighing = Weighing::AsTheyAre,
     .followsArcs = true,
     .isVertexProgram = true,
     .headingSuffix = " of the program",
     .sentence = "A value for each vertex was computed by {program}"},
});

} // namespace

std::span<const AlgorithmTraits> algorithms()
{
    return allAlgorithms;
}

const AlgorithmTraits& algorithmOf(const Settings& settings)
{
    if (const auto chosen = settings.find("algorithm"); chosen != settings.end())
        for (const AlgorithmTraits& algorithm : allAlgorithms)
            if (algorithm.name == chosen->second)
                return algorithm;
    throw UsageError("--algorithm is needed, as in --algorithm louvain");
}

} // namespace spectau::graph
