#include "reference/reference.h"

#include <algorithm>
#include <cmath>
#include <complex>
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

Trace execute(std::size_t vertices, const std::vector<Arc>& arcs, const Program& program)
{
    Trace trace{{}, Vector(arcs.size())};
    Vector states(vertices);
    std::vector<int> flags(vertices);
    for (std::size_t v = 0; v < vertices; ++v)
        flags[v] = program.init(v, states[v]);
    for (std::size_t step = 0;; ++step) {
        trace.states.push_back(states);
        std::vector<bool> active(vertices);
        for (std::size_t v = 0; v < vertices; ++v)
            active[v] = (flags[v] & Program::stay) != 0;
        for (std::size_t a = 0; a < arcs.size(); ++a)
            if ((flags[arcs[a].from] & Program::signal) != 0 &&
                (!program.scatter || program.scatter(states[arcs[a].from], states[arcs[a].to], trace.edgeStates[a])))
                active[arcs[a].to] = true;
        if (std::count(active.begin(), active.end(), true) == 0)
            return trace;
        Vector sums(vertices, program.identity);
        for (std::size_t a = 0; a < arcs.size(); ++a)
            sums[arcs[a].to] = program.combine(
                sums[arcs[a].to], program.gather(states[arcs[a].from], arcs[a].weight, trace.edgeStates[a]));
        for (std::size_t v = 0; v < vertices; ++v)
            flags[v] = active[v] ? program.apply(v, step, states[v], sums[v]) : 0;
    }
}

Vector forces(const std::vector<Arc>& arcs, const Vector& masses, const Vector& places, double scaling, bool isLinLog)
{
    const std::vector<std::size_t> roots = componentRoots(masses.size(), arcs);
    const auto at = [&](std::size_t v) { return std::complex(places[2 * v], places[2 * v + 1]); };
    Vector all;
    for (std::size_t v = 0; v < masses.size(); ++v) {
        std::complex force = -masses[v] * at(v) / std::abs(at(v));
        for (std::size_t u = 0; u < masses.size(); ++u)
            if (u != v && roots[u] == roots[v])
                force += scaling * masses[u] * masses[v] * (at(v) - at(u)) / std::norm(at(v) - at(u));
        for (const Arc& arc : arcs)
            if (const double gap = std::abs(at(arc.to) - at(v)); arc.from == v && arc.to != v)
                force += arc.weight * (isLinLog ? std::log1p(gap) : gap) * (at(arc.to) - at(v)) / gap;
        all.insert(all.end(), {force.real(), force.imag()});
    }
    return all;
}

} // namespace spectau::reference
