// PK-means (Du, Wang and Ji 2008): k-means joined with the particle-pair optimiser.
//
// A particle is a whole set of centres. Two pairs evolve apart, and their winners form an elitist pair. In a generation
// each particle moves towards its own best place and its pair's, and then takes three Lloyd steps; one read of the
// points serves both. That recipe alone loses to ten runs of k-means, so four things are added:
//
//   1. Particles start from greedy k-means++.
//   2. When a pair forms, one particle's centres are matched to the other's. Otherwise "best - x" would subtract
//      unrelated centres.
//   3. The winner breathes (Fritzke 2020): centres are added where the error is largest, and as many are removed where
//      they are missed least.
//   4. Single points move by Hartigan's rule, in hartigan.cpp.

#include "analyses/cluster/pkmeans.h"

#include "data/moments.h"
#include "numerics/matching.h"

#include <array>
#include <numeric>

namespace spectau::cluster {
namespace {

constexpr int generations = 14;
constexpr int stepsInGeneration = 3;
constexpr double inertia = 0.1;
constexpr double ownPull = 0.3;
constexpr double pairPull = 0.5;

std::vector<std::size_t> sortedIndices(const std::vector<double>& values)
{
    std::vector<std::size_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return values[i]; });
    return order;
}

class Search {
public:
    Search(Lloyd& lloyd, std::size_t k, bool isPlain, Random& random, const Run& run)
        : m_lloyd(lloyd), m_points(lloyd.assigner().points()), m_k(k), m_isPlain(isPlain), m_random(random), m_run(run)
    {
    }

    std::array<Particle, 2> freshPair()
    {
        std::array<Particle, 2> pair;
        for (Particle& particle : pair)
            particle.centres = m_isPlain ? randomPoints() : m_lloyd.assigner().seed(m_k, m_random);
        refine(pair);
        return pair;
    }

    /// Returns the best place that either particle reached.
    Particle evolve(std::array<Particle, 2> pair)
    {
        if (!m_isPlain)
            pair[1].centres = matched(pair[1].centres, pair[0].centres);
        std::array<Particle, 2> bests = pair;
        const auto leader = [&]() -> const Particle& { return bests[bests[1].error < bests[0].error ? 1 : 0]; };
        std::array<Centres, 2> velocities{Centres(m_k * m_points.padded), Centres(m_k * m_points.padded)};
        for (int generation = 0; generation < generations; ++generation) {
            for (std::size_t p = 0; p < pair.size(); ++p)
                fly(pair[p].centres, velocities[p], bests[p].centres, leader().centres);
            refine(pair);
            for (std::size_t p = 0; p < pair.size(); ++p)
                if (pair[p].error < bests[p].error)
                    bests[p] = pair[p];
        }
        return leader();
    }

    Particle breathe(Particle best, std::int64_t limit, double tolerance)
    {
        m_lloyd.converge(best, limit, tolerance);
        Particle particle = best;
        for (std::size_t depth = std::min({deepestBreath, m_k - 1, m_points.count - m_k}); depth > 0;) {
            breatheIn(particle, depth);
            m_lloyd.converge(particle, limit, tolerance);
            m_lloyd.step({&particle}); // For the exact losses.
            breatheOut(particle, depth);
            m_lloyd.converge(particle, limit, tolerance);
            if (particle.error >= best.error * (1 - 1e-4))
                --depth;
            if (particle.error < best.error)
                best = particle;
        }
        return best;
    }

private:
    [[nodiscard]] std::span<const float> centre(const Centres& centres, std::size_t index) const
    {
        return std::span(centres).subspan(index * m_points.padded, m_points.padded);
    }

    [[nodiscard]] static double distance(std::span<const float> a, std::span<const float> b)
    {
        return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F, std::plus(),
                                     [](float x, float y) { return (x - y) * (x - y); });
    }

    [[nodiscard]] Centres picked(const Centres& centres, const std::vector<std::size_t>& indices) const
    {
        Centres result;
        for (const std::size_t index : indices)
            std::ranges::copy(centre(centres, index), std::back_inserter(result));
        return result;
    }

    Centres randomPoints()
    {
        std::vector<std::uint32_t> drawn = evenlySpaced(m_points.count);
        m_random.keepSome(drawn, m_k);
        Centres centres;
        for (const std::uint32_t point : drawn)
            std::ranges::copy(m_points.coordinates(point), std::back_inserter(centres));
        return centres;
    }

    void refine(std::array<Particle, 2>& pair)
    {
        for (int step = 0; step < stepsInGeneration; ++step)
            m_lloyd.step({&pair.front(), &pair.back()});
    }

    [[nodiscard]] Centres matched(const Centres& centres, const Centres& model) const
    {
        std::vector<double> costs(m_k * m_k);
        for (std::size_t i = 0; i < costs.size(); ++i)
            costs[i] = distance(centre(model, i / m_k), centre(centres, i % m_k));
        return picked(centres, numerics::cheapestMatching(costs, m_k, [this] { m_run.throwIfCancelled(); }));
    }

    void fly(Centres& place, Centres& velocity, const Centres& ownBest, const Centres& pairBest)
    {
        for (std::size_t c = 0; c < m_k; ++c) {
            for (std::size_t i = c * m_points.padded; i < c * m_points.padded + m_points.dimensions; ++i) {
                const double own = ownPull * m_random.uniform() * (ownBest[i] - place[i]);
                velocity[i] =
                    float(inertia * velocity[i] + own + pairPull * m_random.uniform() * (pairBest[i] - place[i]));
                place[i] += velocity[i];
            }
        }
    }

    /// Adds a centre just beside each of the `depth` with the largest error.
    void breatheIn(Particle& particle, std::size_t depth)
    {
        const std::vector<std::size_t> order = sortedIndices(particle.errors);
        Centres added = picked(particle.centres, {order.end() - std::ptrdiff_t(depth), order.end()});
        const double offset = 0.01 * std::sqrt(particle.error / double(m_points.count));
        for (std::size_t i = 0; i < added.size(); ++i)
            added[i] += i % m_points.padded < m_points.dimensions ? float(offset * m_random.uniform(-0.5, 0.5)) : 0;
        particle.centres.insert(particle.centres.end(), added.begin(), added.end());
    }

    /// Removes the `depth` centres whose loss costs least. Each one's nearest neighbour is spared, since the loss was
    /// reckoned with that neighbour in place.
    void breatheOut(Particle& particle, std::size_t depth) const
    {
        const std::size_t count = m_k + depth;
        std::vector<bool> removed(count);
        std::vector<bool> spared(count);
        for (const std::size_t c : sortedIndices(particle.losses)) {
            if (spared[c] || depth == 0)
                continue;
            removed[c] = true;
            --depth;
            std::vector<double> distances(count);
            for (std::size_t other = 0; other < count; ++other)
                distances[other] =
                    removed[other] ? HUGE_VAL : distance(centre(particle.centres, c), centre(particle.centres, other));
            spared[std::size_t(std::ranges::min_element(distances) - distances.begin())] = true;
        }
        std::vector<std::size_t> kept;
        for (std::size_t c = 0; c < count; ++c)
            if (!removed[c])
                kept.push_back(c);
        particle.centres = picked(particle.centres, kept);
    }

    Lloyd& m_lloyd;
    const Points& m_points;
    std::size_t m_k;
    bool m_isPlain;
    Random& m_random;
    const Run& m_run;
};

} // namespace

bool searchByPkMeans(Lloyd& lloyd, std::size_t k, bool isPlain, const Iteration& iteration, Random& random,
                     const Run& run, const std::function<void(double, const std::string&)>& stage)
{
    Search search(lloyd, k, isPlain, random, run);
    stage(0, "first pair");
    Particle first = search.evolve(search.freshPair());
    stage(0.2, "second pair");
    Particle second = search.evolve(search.freshPair());
    stage(0.4, "elitist pair");
    Particle winner = search.evolve({std::move(first), std::move(second)});
    stage(0.6, "breathing");
    if (!isPlain)
        winner = search.breathe(std::move(winner), iteration.limit, std::max(iteration.tolerance, 1e-5));
    stage(0.95, "last steps");
    return lloyd.converge(winner, iteration.limit, iteration.tolerance);
}

} // namespace spectau::cluster
