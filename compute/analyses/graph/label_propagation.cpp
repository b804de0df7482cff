// Communities by label propagation.

#include "analyses/graph/communities.h"
#include "analyses/graph/job.h"
#include "analyses/graph/merging.h"
#include "base/large_arrays.h"
#include "base/random.h"
#include "base/text.h"

#include <deque>
#include <numeric>

namespace spectau::graph {
namespace {

Words countingTo(std::size_t count)
{
    Words numbers = largeVector<std::uint32_t>(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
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

} // namespace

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
        Result made = communityResult(job, labels, 1, steps);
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
