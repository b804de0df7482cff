#include "reference/reference.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spectau::reference {

Vector distances(std::size_t vertices, const std::vector<Arc>& arcs, std::size_t source, bool hops)
{
    Vector best(vertices, HUGE_VAL);
    best[source] = 0;
    for (Vector before; before != best;) {
        before = best;
        for (const Arc& arc : arcs)
            best[arc.to] = std::min(best[arc.to], best[arc.from] + (hops ? 1 : arc.weight));
    }
    return best;
}

Vector pageRank(std::size_t vertices, const std::vector<Arc>& arcs, double damping, std::size_t steps)
{
    Vector outWeights(vertices);
    for (const Arc& arc : arcs)
        outWeights[arc.from] += arc.weight;
    Vector ranks(vertices, 1 / double(vertices));
    for (std::size_t step = 0; step < steps; ++step) {
        Vector next(vertices);
        for (const Arc& arc : arcs)
            next[arc.to] += arc.weight > 0 ? damping * ranks[arc.from] * arc.weight / outWeights[arc.from] : 0;
        const double rest = 1 - std::accumulate(next.begin(), next.end(), 0.0);
        std::ranges::transform(next, ranks.begin(), [&](double rank) { return rank + rest / double(vertices); });
    }
    return ranks;
}

std::vector<std::size_t> componentRoots(std::size_t vertices, const std::vector<Arc>& arcs)
{
    std::vector<std::size_t> roots(vertices);
    std::iota(roots.begin(), roots.end(), 0);
    for (const Arc& arc : arcs) {
        const auto [low, high] = std::minmax({roots[arc.from], roots[arc.to]});
        std::ranges::replace(roots, high, low);
    }
    return roots;
}

} // namespace spectau::reference
