#include "analyses/graph/merging.h"

#include "base/large_arrays.h"

namespace spectau::graph {
namespace {

template <typename T>
SharedSpan<const T> sharedSpanOf(PooledVector<T> values)
{
    const auto owner = std::make_shared<const PooledVector<T>>(std::move(values));
    return {*owner, owner};
}

} // namespace

Adjacency mergedArcs(const Adjacency& arcs, const Classes& classes)
{
    std::vector<std::uint32_t> offsets{0};
    PooledVector<std::uint32_t> neighbours;
    PooledVector<double> weights;
    SparseSums sums(classes.sizes.size());
    const std::vector<std::uint32_t> members = classes.members();
    std::size_t first = 0;
    for (std::uint32_t own = 0; own < classes.sizes.size(); first += classes.sizes[own++]) {
        for (const std::uint32_t v : std::span(members).subspan(first, classes.sizes[own]))
            for (std::uint32_t arc = arcs.offsets[v]; arc < arcs.offsets[v + 1]; ++arc)
                if (const std::uint32_t other = classes.of[arcs.neighbours[arc]]; other != own)
                    sums.add(other, arcs.weight(arc));
        sums.drain([&](std::uint32_t other, double weight) {
            neighbours.push_back(other);
            weights.push_back(weight);
        });
        offsets.push_back(std::uint32_t(neighbours.size()));
    }
    return {SharedSpan<const std::uint32_t>(std::move(offsets)), sharedSpanOf(std::move(neighbours)),
            sharedSpanOf(std::move(weights))};
}

} // namespace spectau::graph
