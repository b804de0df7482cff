// Communities by modularity, and what any result of communities holds.

#include "analyses/graph/communities.h"

#include "analyses/graph/leiden.h"
#include "analyses/graph/merging.h"
#include "base/text.h"

#include <numeric>

namespace spectau::graph {
namespace {

struct Link {
    std::uint32_t low, high;
    double weight;
};

/// The weight between each two communities, whichever way the edges lead. That within each comes first.
std::vector<Link> linksOf(const Job& job, const Classes& classes)
{
    Adjacency arcs = job.graph.out();
    if (!job.usesWeights)
        arcs.weights = {};
    const Adjacency between = mergedArcs(arcs, classes);
    const double share = job.graph.isDirected() ? 1 : 0.5; // Of an edge, in an arc.
    std::vector<Link> links;
    for (std::uint32_t own = 0; own < classes.sizes.size(); ++own)
        links.push_back({own, own, 0});
    for (std::size_t v = 0; v < classes.of.size(); ++v)
        links[classes.of[v]].weight += share * arcs.strength(v);
    std::map<std::pair<std::uint32_t, std::uint32_t>, double> sums;
    for (std::uint32_t own = 0; own < classes.sizes.size(); ++own) {
        for (std::uint32_t arc = between.offsets[own]; arc < between.offsets[own + 1]; ++arc) {
            links[own].weight = std::max(links[own].weight - share * between.weights[arc], 0.0);
            sums[std::minmax(own, between.neighbours[arc])] += share * between.weights[arc];
        }
    }
    for (const auto& [ends, weight] : sums)
        links.push_back({ends.first, ends.second, weight});
    return links;
}

/// 0 if there is no weight at all.
double modularityOf(const std::vector<Link>& links, std::size_t communities, double resolution)
{
    Values strengths(communities);
    double inner = 0;
    double all = 0;
    for (const Link& link : links) {
        strengths[link.low] += link.weight;
        strengths[link.high] += link.weight;
        inner += link.low == link.high ? link.weight : 0;
        all += link.weight;
    }
    double expected = 0;
    for (const double strength : strengths)
        expected += strength / (2 * all) * strength / (2 * all);
    return all > 0 ? inner / all - resolution * expected : 0;
}

ResultTable tableOf(const std::vector<Link>& links, const Graph& graph, const Classes& classes)
{
    const auto degreeOf = [&](std::size_t v) { return graph.out().degree(v) + graph.in().degree(v); };
    Words hubs(classes.sizes.size(), Labels::none);
    for (std::uint32_t v = 0; v < classes.of.size(); ++v)
        if (std::uint32_t& hub = hubs[classes.of[v]]; hub == Labels::none || degreeOf(v) > degreeOf(hub))
            hub = v;
    hubs.resize(links.size(), Labels::none);
    Values sizes(classes.sizes.begin(), classes.sizes.end());
    sizes.resize(links.size(), missingValue);
    Words lows, highs;
    Values weights;
    for (const Link& link : links) {
        lows.push_back(link.low);
        highs.push_back(link.high);
        weights.push_back(link.weight);
    }
    const Labels numbers = Labels::numbered(classes.sizes.size());
    const Labels* labels = graph.annotation("label");
    return TableBuilder("links", "Links between communities")
        .ids("source", "Community", numbers.picked(std::move(lows)))
        .column("weight", "Weight", std::move(weights))
        .column("members", "Vertices", std::move(sizes))
        .text("target", "Other community", numbers.picked(std::move(highs)))
        .text("hub", "Best connected", (labels ? *labels : graph.ids()).picked(std::move(hubs)))
        .build();
}

} // namespace

Result communityResult(const Job& job, const Words& keys, double resolution, std::size_t steps)
{
    const Classes classes = Classes::byKey(keys);
    const std::vector<Link> links = linksOf(job, classes);
    Result result = job.classified(classes, "community", "communities");
    result.summary.insert(result.summary.begin(),
                          {"modularity", "Modularity", modularityOf(links, classes.sizes.size(), resolution)});
    result.tables.push_back(tableOf(links, job.graph, classes));
    return job.finished(std::move(result), steps);
}

Dataset graphOfLinks(const Table& links)
{
    Values members = links.column("members");
    std::erase_if(members, [](double count) { return std::isnan(count); });
    const std::size_t n = members.size();
    Values weights = links.column("weight");
    const auto vertexOf = [](const std::string& number) { return std::uint32_t(toInteger(number).value() - 1); };
    Edges edges{.from = {}, .to = {}, .weights = {}, .weightKind = WeightKind::Strength};
    for (std::size_t row = n; row < links.rows(); ++row) {
        edges.from.push_back(vertexOf(links.ids[row]));
        edges.to.push_back(vertexOf(links.rowAnnotations.at(0).values[row]));
        edges.weights.push_back(weights[row]);
    }
    weights.resize(n);
    std::vector<std::string> names;
    for (std::size_t row = 0; row < n; ++row)
        names.push_back(fmt::format("{}: {}", row + 1, links.rowAnnotations.at(1).values[row]));
    return Graph(Labels::numbered(n), std::move(edges), false,
                 {{"label", std::move(names)},
                  {"members", Labels::ofValues(std::move(members))},
                  {"inner_weight", Labels::ofValues(std::move(weights))}})
        .featuring("members");
}

bool isOfCommunities(const Graph& graph)
{
    return graph.featured() == "members" && graph.annotation("inner_weight");
}

Result louvain(const Job& job)
{
    job.refuseNegativeWeights("Louvain");
    const double resolution = job.parameters.resolution;
    Leiden leiden(job.graph,
                  {.resolution = resolution,
                   .seed = std::uint64_t(job.parameters.iteration.seed),
                   .leastArcsForDevice = job.processor() == Processor::Device ? 1'000'000 : SIZE_MAX},
                  job.run);
    Words communities(job.graph.vertexCount());
    std::iota(communities.begin(), communities.end(), 0);
    std::size_t passes = 0;
    const Run::Snapshot result = [&] { return communityResult(job, communities, resolution, passes); };
    // Another pass is worth its time on a small graph for almost any gain.
    const double enough = std::min(1.3e-9 * double(job.graph.edgeCount()), 1e-2) + 1e-9;
    for (double before = 0; passes < std::size_t(job.parameters.iteration.limit);) {
        communities = leiden.improved(std::move(communities));
        job.run.checkpoint({{}, fmt::format("pass {}, modularity {:.4f}", ++passes, leiden.modularity())}, result);
        // A large graph may do with one pass, if that has gained little on its way back.
        const double gain = leiden.modularity() - (passes == 1 ? leiden.coarseModularity() : before);
        before = leiden.modularity();
        if (passes > 1 ? gain < enough : enough > 2.5e-3 && gain < 4 * enough)
            break;
    }
    return result();
}

} // namespace spectau::graph
