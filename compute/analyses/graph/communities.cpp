// Communities: by modularity, as in Louvain with the refinement of Leiden; and by label propagation.

#include "analyses/graph/job.h"
#include "analyses/graph/merging.h"
#include "base/large_arrays.h"
#include "base/random.h"
#include "base/text.h"

#include <deque>
#include <numeric>

namespace spectau::graph {
namespace {

using Words = std::vector<std::uint32_t>;

Words countingTo(std::size_t count)
{
    Words numbers = largeVector<std::uint32_t>(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

/// Of the whole graph, with its loops; 0 if it has no weight at all.
double modularityOf(const Graph& graph, const Words& classes, double resolution, Weighing weighing)
{
    const Edges& edges = graph.edges();
    PooledVector<double> strengths(graph.vertexCount());
    double inner = 0;
    double all = 0;
    for (std::size_t e = 0; e < graph.edgeCount(); ++e) {
        const double weight = graph.isWeighted() && weighing == Weighing::Strength ? edges.weights[e] : 1;
        strengths[classes[edges.from[e]]] += weight;
        strengths[classes[edges.to[e]]] += weight;
        inner += classes[edges.from[e]] == classes[edges.to[e]] ? weight : 0;
        all += weight;
    }
    double expected = 0;
    for (const double strength : strengths)
        expected += strength / (2 * all) * strength / (2 * all);
    return all > 0 ? inner / all - resolution * expected : 0;
}

/// A key for each connected piece of each class.
Words connectedPieces(const Adjacency& arcs, bool isSymmetric, const Words& classes)
{
    DisjointSets pieces(classes.size());
    for (std::uint32_t v = 0; v < classes.size(); ++v)
        for (const std::uint32_t u : arcs.of(v))
            if ((u < v || !isSymmetric) && classes[u] == classes[v])
                pieces.unite(u, v);
    return pieces.roots();
}

/// The vertices, or ever larger parts of communities. Loops count in the strengths alone.
struct Level {
    Adjacency arcs;
    Values strengths;
};

class Leiden {
public:
    explicit Leiden(const Job& job)
        : m_run(job.run),
          m_random(std::uint64_t(job.parameters.iteration.seed)), m_finest{simpleArcs(job.graph, Sense::Both,
                                                                                      Merging::Sum),
                                                                           strengthsOf(job.graph)},
          m_links(job.graph.vertexCount())
    {
        const double all = std::reduce(m_finest.strengths.begin(), m_finest.strengths.end());
        m_price = all > 0 ? job.parameters.resolution / all : 0;
    }

    /// One pass through all levels, from these communities. Each that it gives is connected.
    Words improved(Words communities)
    {
        Words nodeOf = countingTo(communities.size());
        for (Level level = m_finest;;) {
            move(level, communities);
            const Classes parts = Classes::byKey(refined(level, communities));
            if (parts.sizes.size() == communities.size())
                break;
            Words coarse(parts.sizes.size());
            const Words numbers = Classes::byKey(communities).of;
            for (std::size_t v = 0; v < numbers.size(); ++v)
                coarse[parts.of[v]] = numbers[v];
            communities = std::move(coarse);
            for (std::uint32_t& node : nodeOf)
                node = parts.of[node];
            level = {mergedArcs(level.arcs, parts), parts.sumsOf(level.strengths)};
        }
        for (std::uint32_t& node : nodeOf)
            node = communities[node];
        return connectedPieces(m_finest.arcs, true, nodeOf);
    }

private:
    static Values strengthsOf(const Graph& graph)
    {
        const std::vector<VertexColumn> columns = degreesOf(graph);
        return std::ranges::find(columns, graph.isWeighted() ? "strength" : "degree", &VertexColumn::name)->values;
    }

    Words shuffled(std::size_t count)
    {
        Words order = countingTo(count);
        m_random.shuffle(order);
        return order;
    }

    /// Moves each node to the best community of its neighbours, and looks again at those that it leaves behind.
    /// They move one at a time, so no pair can swap for ever.
    void move(const Level& level, Words& communities)
    {
        const std::size_t n = communities.size();
        PooledVector<double> totals(n);
        PooledVector<std::uint32_t> sizes(n);
        for (std::size_t v = 0; v < n; ++v) {
            totals[communities[v]] += level.strengths[v];
            ++sizes[communities[v]];
        }
        Words vacant = countingTo(n);
        std::erase_if(vacant, [&](std::uint32_t community) { return sizes[community] > 0; });
        const Words order = shuffled(n);
        std::deque queue(order.begin(), order.end());
        std::vector<char> isQueued(n, 1);
        for (; !queue.empty(); queue.pop_front()) {
            m_run.throwIfCancelled();
            const std::uint32_t v = queue.front();
            const std::uint32_t own = communities[v];
            const double strength = level.strengths[v];
            isQueued[v] = 0;
            for (std::uint32_t arc = level.arcs.offsets[v]; arc < level.arcs.offsets[v + 1]; ++arc)
                m_links.add(communities[level.arcs.neighbours[arc]], level.arcs.weights[arc]);
            std::uint32_t best = own;
            double most = m_links[own] - m_price * strength * (totals[own] - strength) + 1e-12 * strength;
            if (most < 0 && sizes[own] > 1)
                std::tie(best, most) = std::pair(vacant.back(), 0);
            m_links.drain([&](std::uint32_t other, double weight) {
                if (const double gain = weight - m_price * strength * totals[other]; other != own && gain > most)
                    std::tie(best, most) = std::pair(other, gain);
            });
            if (best == own)
                continue;
            if (sizes[best]++ == 0)
                vacant.pop_back();
            if (--sizes[own] == 0)
                vacant.push_back(own);
            totals[own] -= strength;
            totals[best] += strength;
            communities[v] = best;
            for (const std::uint32_t u : level.arcs.of(v))
                if (communities[u] != best && std::exchange(isQueued[u], 1) == 0)
                    queue.push_back(u);
        }
    }

    /// Grows parts within each community from single nodes. Only what is well joined to the rest of it may merge.
    Words refined(const Level& level, const Words& communities)
    {
        const std::size_t n = communities.size();
        const auto forInnerArcs = [&](std::uint32_t v, const auto& visit) {
            for (std::uint32_t arc = level.arcs.offsets[v]; arc < level.arcs.offsets[v + 1]; ++arc)
                if (communities[level.arcs.neighbours[arc]] == communities[v])
                    visit(level.arcs.neighbours[arc], level.arcs.weights[arc]);
        };
        PooledVector<double> wholes(n);
        PooledVector<double> outward(n); // From each part to the rest of its community.
        for (std::uint32_t v = 0; v < n; ++v) {
            wholes[communities[v]] += level.strengths[v];
            forInnerArcs(v, [&](std::uint32_t, double weight) { outward[v] += weight; });
        }
        Words parts = countingTo(n);
        PooledVector<double> totals(level.strengths.begin(), level.strengths.end());
        std::vector<char> hasGrown(n);
        const auto isWellJoined = [&](std::uint32_t part) {
            return outward[part] >= m_price * totals[part] * (wholes[communities[part]] - totals[part]);
        };
        for (const std::uint32_t v : shuffled(n)) {
            if (hasGrown[v] != 0 || !isWellJoined(v))
                continue;
            forInnerArcs(v, [&](std::uint32_t u, double weight) { m_links.add(parts[u], weight); });
            double most = 0;
            double link = 0;
            m_links.drain([&](std::uint32_t part, double weight) {
                if (const double gain = weight - m_price * totals[v] * totals[part]; gain > most && isWellJoined(part))
                    std::tie(parts[v], most, link) = std::tuple(part, gain, weight);
            });
            if (parts[v] == v)
                continue;
            hasGrown[parts[v]] = 1;
            totals[parts[v]] += totals[v];
            outward[parts[v]] += outward[v] - 2 * link;
        }
        return parts;
    }

    const Run& m_run;
    Random m_random;
    Level m_finest;
    SparseSums m_links;
    double m_price = 0; ///< The resolution over twice the total weight.
};

/// Each vertex's place among the ids: by number if all are integers, else by text.
Words placesOf(const Labels& ids)
{
    std::vector<std::pair<std::int64_t, std::string>> keys(ids.size());
    bool areIntegers = true;
    for (std::size_t v = 0; v < ids.size(); ++v) {
        keys[v].second = ids[v];
        areIntegers = areIntegers && toInteger(keys[v].second);
    }
    for (auto& [number, text] : keys)
        number = areIntegers ? toInteger(text).value() : 0;
    Words order = countingTo(ids.size());
    std::ranges::sort(
        order, {}, [&](std::uint32_t v) -> const auto& { return keys[v]; });
    Words places(ids.size());
    for (std::uint32_t place = 0; place < order.size(); ++place)
        places[order[place]] = place;
    return places;
}

/// A neighbour by arcs both ways is visited twice.
template <typename Visit>
void forEachNeighbour(const Graph& graph, std::size_t vertex, const Visit& visit)
{
    std::ranges::for_each(graph.out().of(vertex), visit);
    if (graph.isDirected())
        std::ranges::for_each(graph.in().of(vertex), visit);
}

/// One synchronous step, as LDBC defines it: ties go to the smallest label.
Words commonestAround(const Graph& graph, const Words& labels)
{
    Words next = labels;
    Pieces(labels.size(), 64).forEach([&](std::size_t, Range range) {
        Words around;
        for (std::size_t v = range.begin; v < range.end; ++v) {
            around.clear();
            forEachNeighbour(graph, v, [&](std::uint32_t u) { around.push_back(labels[u]); });
            std::ranges::sort(around);
            for (std::size_t i = 0, most = 0; i + most < around.size(); ++i)
                for (; i + most < around.size() && around[i + most] == around[i]; ++most)
                    next[v] = around[i];
        }
    });
    return next;
}

/// Moves one vertex at a time, in a random order, until each has a commonest label of its neighbours. A vertex keeps
/// its label in a tie, so every move adds to the edges within communities, and it must end.
void settleLabels(const Job& job, Words& labels)
{
    Random random(std::uint64_t(job.parameters.iteration.seed));
    Words order = countingTo(labels.size());
    random.shuffle(order);
    std::vector<char> isQueued(labels.size(), 1);
    SparseSums votes(labels.size());
    Words commonest;
    for (std::deque queue(order.begin(), order.end()); !queue.empty(); queue.pop_front()) {
        job.run.throwIfCancelled();
        const std::uint32_t v = queue.front();
        isQueued[v] = 0;
        forEachNeighbour(job.graph, v, [&](std::uint32_t u) { votes.add(labels[u], u == v ? 0 : 1); });
        const double own = votes[labels[v]];
        double most = 0;
        commonest.clear();
        votes.drain([&](std::uint32_t label, double count) {
            if (count > most)
                commonest.clear();
            most = std::max(most, count);
            if (count == most)
                commonest.push_back(label);
        });
        if (own == most)
            continue;
        labels[v] = commonest[random.below(commonest.size())];
        forEachNeighbour(job.graph, v, [&](std::uint32_t u) {
            if (labels[u] != labels[v] && std::exchange(isQueued[u], 1) == 0)
                queue.push_back(u);
        });
    }
}

Result communityResult(const Job& job, const Words& keys, double resolution, Weighing weighing, std::size_t steps)
{
    Result result = job.classified(Classes::byKey(keys), "community", "communities");
    result.summary.insert(result.summary.begin(),
                          {"modularity", "Modularity", modularityOf(job.graph, keys, resolution, weighing)});
    return job.finished(std::move(result), weighing, steps);
}

} // namespace

Result louvain(const Job& job)
{
    job.refuseNegativeWeights("Louvain");
    const double resolution = job.parameters.resolution;
    Leiden leiden(job);
    Words communities = countingTo(job.graph.vertexCount());
    std::size_t passes = 0;
    const Run::Snapshot result = [&] {
        return communityResult(job, communities, resolution, Weighing::Strength, passes);
    };
    // Another pass is worth its time on a small graph for almost any gain.
    const double enough = std::min(1e-9 * double(job.graph.edgeCount()), 2e-3) + 1e-9;
    for (double before = -HUGE_VAL; passes < std::size_t(job.parameters.iteration.limit);) {
        communities = leiden.improved(communities);
        const double modularity = modularityOf(job.graph, communities, resolution, Weighing::Strength);
        job.run.checkpoint({{}, fmt::format("pass {}, modularity {:.4f}", ++passes, modularity)}, result);
        if (modularity - std::exchange(before, modularity) < enough)
            break;
    }
    return result();
}

Result labelPropagation(const Job& job)
{
    // Further synchronous steps would only carry the smallest label along chains, through one community after another.
    constexpr std::size_t usualSteps = 20;
    const bool isLimited = job.parameters.iteration.limit != Iteration::unlimited;
    const std::size_t limit = isLimited ? std::size_t(job.parameters.iteration.limit) : usualSteps;
    Words labels = placesOf(job.graph.ids());
    std::size_t steps = 0;
    bool isAsynchronous = false;
    const Run::Snapshot result = [&] {
        Result made = communityResult(job, labels, 1, Weighing::Ignored, steps);
        made.summary.push_back({"finish", "", std::string(isAsynchronous ? "asynchronous" : "synchronous")});
        return made;
    };
    for (Words earlier;;) {
        Words next = commonestAround(job.graph, labels);
        if (next == labels)
            return result();
        if (steps == limit || (next == earlier && !isLimited))
            break;
        earlier = std::exchange(labels, std::move(next));
        job.run.checkpoint({{}, fmt::format("step {}", ++steps)}, result);
    }
    if (isLimited) {
        job.warnOfLimit();
        return result();
    }
    isAsynchronous = true;
    settleLabels(job, labels);
    labels = connectedPieces(job.graph.out(), !job.graph.isDirected(), labels);
    return result();
}

} // namespace spectau::graph
