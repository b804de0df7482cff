// Betweenness and closeness, from the shortest paths of every vertex or of a sample.

#include "analyses/graph/searches.h"
#include "base/error.h"
#include "base/random.h"
#include "data/moments.h"

#include <cmath>
#include <numeric>

namespace spectau::graph {
namespace {

SummaryField sourcesField(const Job& job, const Words& sources)
{
    return {"sources", sources.size() < job.graph.vertexCount() ? "Sampled sources" : "", std::int64_t(sources.size())};
}

/// The most hops that a search from any of some vertices takes.
std::size_t depthOf(const Adjacency& out, const Words& sources)
{
    std::size_t deepest = 0;
    for (const std::uint32_t place : evenlySpaced(sources.size(), 8)) {
        std::vector isSeen(out.offsets.size() - 1, false);
        isSeen[sources[place]] = true;
        Words frontier{sources[place]};
        for (std::size_t depth = 0; !frontier.empty(); ++depth) {
            deepest = std::max(deepest, depth);
            for (const std::uint32_t v : std::exchange(frontier, {}))
                for (const std::uint32_t u : out.of(v))
                    if (!isSeen[u]) {
                        isSeen[u] = true;
                        frontier.push_back(u);
                    }
        }
    }
    return deepest;
}

/// The kernels pass over the whole graph for each level. On a CPU that beats the host's searches only in a shallow
/// undirected graph, and repays compiling them only in a long job.
bool suitsKernels(const Job& job, const Words& sources)
{
    constexpr std::size_t mostLevels = 6;
    if (job.usesWeights || job.processor() == Processor::Device)
        return !job.usesWeights;
    const Adjacency& out = job.graph.out();
    const bool isLong = double(sources.size()) * double(out.neighbours.size()) > 1e9;
    return isLong && !job.graph.isDirected() && depthOf(out, sources) <= mostLevels;
}

/// A row for each edge of the graph. Repeated edges that are equally short share their arc's value.
ResultTable edgeTable(const Job& job, const Adjacency& simple, const Values& ofArcs, double scale)
{
    const Edges& edges = job.graph.edges();
    const auto arcOf = [&](std::uint32_t tail, std::uint32_t head) {
        return std::size_t(&*std::ranges::lower_bound(simple.of(tail), head) - simple.neighbours.data());
    };
    std::vector arcs(edges.from.size(), SIZE_MAX);
    Words sharers(ofArcs.size());
    const bool isDirected = job.graph.isDirected();
    for (std::size_t e = 0; e < arcs.size(); ++e) {
        const auto [low, high] = std::minmax(edges.from[e], edges.to[e]);
        if (low == high)
            continue;
        const std::size_t arc = isDirected ? arcOf(edges.from[e], edges.to[e]) : arcOf(low, high);
        if (!job.usesWeights || edges.weights[e] == simple.weights[arc])
            ++sharers[arcs[e] = arc];
    }
    Values values(arcs.size());
    for (std::size_t e = 0; e < arcs.size(); ++e) {
        if (arcs[e] == SIZE_MAX)
            continue;
        const auto [low, high] = std::minmax(edges.from[e], edges.to[e]);
        values[e] = scale * (ofArcs[arcs[e]] + (isDirected ? 0 : ofArcs[arcOf(high, low)])) / sharers[arcs[e]];
    }
    ResultTable table = TableBuilder("edges", "Edges")
                            .ids("source", "From", job.graph.ids().picked(edges.from))
                            .column("value", "Edge betweenness", std::move(values))
                            .text("target", "To", job.graph.ids().picked(edges.to))
                            .build();
    table.isPrinted = true;
    return table;
}

Result betweennessOf(const Job& job, bool ofEdges)
{
    const Graph& graph = job.graph;
    if (job.usesWeights)
        job.refuseNegativeWeights("betweenness", false);
    const Adjacency arcs = simpleArcs(graph, Sense::Out, job.usesWeights ? Merging::Least : Merging::NoWeights);
    const Words sources = sampledVertices(job, job.parameters.samples);
    std::optional<Betweenness> onDevice;
    if (suitsKernels(job, sources))
        onDevice = betweennessOnDevice(arcs, graph.isDirected() ? simpleArcs(graph, Sense::In) : arcs, sources, ofEdges,
                                       job.run);
    Betweenness sums = onDevice ? std::move(*onDevice) : betweennessOnHost(arcs, sources, ofEdges, job.run);

    const double scale = double(graph.vertexCount()) / double(sources.size()) / (graph.isDirected() ? 1 : 2);
    for (double& value : sums.ofVertices)
        if (!std::isfinite(value *= scale))
            throw InputError("it has too many shortest paths to count; over 1e308 join two of its vertices");
    Result result = job.ranked("Betweenness", std::move(sums.ofVertices));
    if (ofEdges && graph.edgeCount() > 0) {
        const Table& edges = result.tables.emplace_back(edgeTable(job, arcs, sums.ofArcs, scale)).table;
        const Values values = edges.column("value");
        const auto top = std::size_t(std::ranges::max_element(values) - values.begin());
        result.summary.insert(result.summary.begin(), {"top_edge", "Top edge",
                                                       edges.ids[top] + (graph.isDirected() ? " → " : " – ") +
                                                           edges.rowAnnotations[0].values[top]});
    }
    result.summary.push_back(sourcesField(job, sources));
    return job.finished(std::move(result));
}

} // namespace

Words sampledVertices(const Job& job, std::optional<std::int64_t> count)
{
    Words vertices(job.graph.vertexCount());
    std::iota(vertices.begin(), vertices.end(), 0);
    if (count)
        Random(std::uint64_t(job.parameters.iteration.seed)).keepSome(vertices, std::size_t(*count));
    return vertices;
}

PathSums sumPaths(const Job& job, const Words& targets)
{
    if (suitsKernels(job, targets))
        if (std::optional<PathSums> sums = sumPathsOnDevice(job.graph.out(), targets, job.run))
            return std::move(*sums);
    Adjacency in = job.graph.in();
    if (job.usesWeights)
        job.refuseNegativeWeights("closeness", false);
    else
        in.weights = {};
    return sumPathsOnHost(in, targets, job.run);
}

Result closenessFrom(const Job& job, const PathSums& sums, const Words& targets)
{
    const std::size_t n = job.graph.vertexCount();
    Values others(n, double(targets.size()));
    for (const std::uint32_t v : targets)
        --others[v];
    Values values(n);
    Values harmonic(n);
    // Unless all reach all, a vertex with one near neighbour and no other has the highest closeness.
    bool reachAll = true;
    for (std::size_t v = 0; v < n; ++v) {
        const Reach& reach = sums.reaches[v];
        values[v] = reach.count > 0 ? reach.count / reach.distances : missingValue;
        harmonic[v] = reach.inverses / std::max(others[v], 1.0);
        reachAll &= reach.count == others[v];
    }
    const std::string top = job.topOf(reachAll ? values : harmonic);
    return job.finished(
        {{{"top", reachAll ? "Top vertex" : "Top by harmonic closeness", top},
          {"ranked_by", "", std::string(reachAll ? "value" : "harmonic")},
          sourcesField(job, targets)},
         {job.vertices("Closeness", std::move(values)).column("harmonic", "Harmonic closeness", harmonic).build()}});
}

Result betweenness(const Job& job)
{
    return betweennessOf(job, false);
}

Result edgeBetweenness(const Job& job)
{
    return betweennessOf(job, true);
}

Result closeness(const Job& job)
{
    const Words targets = sampledVertices(job, job.parameters.samples);
    return closenessFrom(job, sumPaths(job, targets), targets);
}

} // namespace spectau::graph
