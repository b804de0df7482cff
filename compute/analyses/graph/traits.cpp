#include "analyses/graph/traits.h"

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
         {builder.build()}},
        Weighing::Strength);
}

Result strongOnes(const Job& job)
{
    return job.finished(job.classified(strongComponents(job.graph), "component", "components"), Weighing::Ignored);
}

Result cores(const Job& job)
{
    const std::vector<std::uint32_t> numbers = coreNumbers(job.graph);
    return job.finished({{{"degeneracy", "Highest core", std::int64_t(std::ranges::max(numbers))}},
                         {job.vertices("Core number", {numbers.begin(), numbers.end()}).build()}},
                        Weighing::Ignored);
}

Result positions(const Job& job)
{
    const Iteration& iteration = job.parameters.iteration;
    Layout layout(job.graph,
                  {.isLinLog = job.parameters.isLinLog,
                   .seed = std::uint64_t(iteration.seed),
                   .steps = iteration.limit == Iteration::unlimited ? 0 : std::size_t(iteration.limit)},
                  job.run.devices());
    const Run::Snapshot result = [&] {
        Positions places = layout.positions();
        Result made;
        made.tables.push_back(TableBuilder("vertices", "Vertices")
                                  .ids("id", "Vertex", job.graph.ids())
                                  .column("x", "x", std::move(places.x))
                                  .column("y", "y", std::move(places.y))
                                  .build());
        return job.finished(std::move(made), Weighing::Strength, layout.steps());
    };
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
     .usesWeights = true,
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
     .usesWeights = true,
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
     .usesWeights = true,
     .hasLongTail = true,
     .sentence = "Degrees were counted with loops and repeated edges"},
    {.name = "betweenness",
     .label = "Betweenness",
     .run = betweenness,
     .value = Value::Centrality,
     .usesWeights = true,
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
     .usesWeights = true,
     .isQuadratic = true,
     .sentence = "Closeness was computed as the inverse of the mean distance to the vertices that each reaches"},
    {.name = "eigenvector",
     .label = "Eigenvector centrality",
     .run = eigenvector,
     .value = Value::Centrality,
     .bounds = Bounds::UpToOne,
     .usesWeights = true,
     .isVertexProgram = true,
     .sentence = "Eigenvector centrality {work} was computed over incoming edges, and scaled to a maximum of 1",
     .work =
         "Bonacich P (1987). Power and centrality: a family of measures. American Journal of Sociology 92, 1170–1182."},
    {.name = "bfs",
     .label = "Hops (BFS)",
     .run = hops,
     .value = Value::Hops,
     .bounds = Bounds::UpToCount,
     .isVertexProgram = true,
     .sentence = "Hops from the vertex {source} were counted by breadth-first search"},
    {.name = "sssp",
     .label = "Shortest paths",
     .run = distances,
     .value = Value::Distance,
     .usesWeights = true,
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
     .label = "Layout (ForceAtlas2)",
     .run = positions,
     .value = Value::Position,
     .bounds = Bounds::None,
     .usesWeights = true,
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
     .usesWeights = true,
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
