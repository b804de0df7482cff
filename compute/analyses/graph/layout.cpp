#include "analyses/graph/layout.h"

#include "analyses/graph/merging.h"

#include <cmath>
#include <complex>
#include <numeric>

namespace spectau::graph {
namespace {

constexpr std::size_t coolingSteps = 20; ///< Each level ends with so many ever shorter steps.

/// The weights' magnitudes over their mean, so that their unit does not matter. None is so weak that it holds nothing.
Adjacency springsOf(const Graph& graph, bool usesWeights)
{
    Adjacency arcs = simpleArcs(graph, Sense::Both, Merging::Sum);
    std::vector<double> weights(arcs.weights.size());
    std::ranges::transform(arcs.weights, weights.begin(), [](double weight) { return std::abs(weight); });
    const double mean = std::reduce(weights.begin(), weights.end()) / double(weights.size());
    for (double& weight : weights)
        weight = usesWeights && mean > 0 ? std::max(weight / mean, 0.1) : 1;
    arcs.weights = SharedSpan<const double>(std::move(weights));
    return arcs;
}

} // namespace

Layout::Layout(const Graph& graph, const Options& options, device::DeviceGroup& devices)
    : m_options(options), m_devices(devices), m_random(options.seed), m_scaling(graph.vertexCount() < 100 ? 10 : 2)
{
    Level finest{springsOf(graph, options.usesWeights), std::vector<double>(graph.vertexCount()),
                 weakComponents(graph)};
    for (std::size_t v = 0; v < graph.vertexCount(); ++v)
        finest.masses[v] = finest.arcs.degree(v) + 1;
    const double meanDegree = double(finest.arcs.neighbours.size()) / double(graph.vertexCount());
    m_tether = options.isLinLog ? 0 : 0.08 * std::clamp((meanDegree - 10) / 30, 0.0, 1.0);
    m_levels.push_back(std::move(finest));
    while (!m_levels.back().arcs.neighbours.empty()) {
        m_allWork += double(limitAt(m_levels.size() - 1) * m_levels.back().masses.size());
        m_levels.push_back(coarser(m_levels.back()));
    }
    m_places.resize(2 * m_levels.back().masses.size());
}

/// Each vertex pairs with the free neighbour to which it is tied most for its mass. One that finds none joins a pair.
Layout::Level Layout::coarser(Level& fine)
{
    std::vector<std::uint32_t> order = fine.components.members();
    m_random.shuffle(order);
    std::vector keys(order.size(), Labels::none);
    for (const std::uint32_t v : order) {
        if (keys[v] != Labels::none)
            continue;
        std::uint32_t best = v;
        std::pair most(false, 0.0);
        for (std::uint32_t arc = fine.arcs.offsets[v]; arc < fine.arcs.offsets[v + 1]; ++arc) {
            const std::uint32_t u = fine.arcs.neighbours[arc];
            if (const std::pair tie(keys[u] == Labels::none, fine.arcs.weights[arc] / fine.masses[u]); tie > most)
                std::tie(best, most) = std::pair(u, tie);
        }
        keys[v] = keys[best] = keys[best] == Labels::none ? v : keys[best];
    }
    const Classes merged = Classes::byKey(std::move(keys));
    fine.parents = merged.of;
    Classes components{std::vector<std::uint32_t>(merged.sizes.size()),
                       std::vector<std::uint32_t>(fine.components.sizes.size())};
    for (std::size_t v = 0; v < order.size(); ++v)
        components.of[merged.of[v]] = fine.components.of[v];
    for (const std::uint32_t component : components.of)
        ++components.sizes[component];
    return {mergedArcs(fine.arcs, merged), merged.sumsOf(fine.masses), std::move(components)};
}

std::size_t Layout::limitAt(std::size_t level) const
{
    if (level == 0 && m_options.steps > 0)
        return m_options.steps;
    const std::size_t size = m_levels[level].masses.size() + m_levels[level].arcs.neighbours.size() / 50;
    return level == 0 ? std::clamp<std::size_t>(10'000'000 / size, 60, 700)
                      : std::clamp<std::size_t>(1'000'000 / size, 40, 120);
}

double Layout::fraction() const
{
    auto left = double(m_stepsLeft * m_levels.back().masses.size());
    for (std::size_t level = 0; level + 1 < m_levels.size(); ++level)
        left += double(limitAt(level) * m_levels[level].masses.size());
    return m_allWork > 0 ? 1 - left / m_allWork : 1;
}

/// Each vertex starts between its parent and those of its neighbours, a little off, so that no two coincide.
void Layout::refine()
{
    m_levels.pop_back();
    const Level& level = m_levels.back();
    const std::size_t n = level.masses.size();
    const Classes& components = level.components;
    std::vector<double> squares(n);
    for (std::size_t v = 0; v < n; ++v)
        squares[v] = std::pow(m_places[2 * level.parents[v]], 2) + std::pow(m_places[2 * level.parents[v] + 1], 2);
    squares = components.sumsOf(squares);
    std::vector<float> places(2 * n);
    for (std::size_t i = 0; i < places.size(); ++i) {
        const std::size_t v = i / 2;
        if (level.arcs.degree(v) == 0)
            continue;
        double around = 0;
        for (const std::uint32_t u : level.arcs.of(v))
            around += m_places[2 * level.parents[u] + i % 2];
        const double spacing = 1 + std::sqrt(squares[components.of[v]]) / components.sizes[components.of[v]];
        places[i] = float(0.6 * m_places[2 * level.parents[v] + i % 2] + 0.4 * around / level.arcs.degree(v) +
                          0.3 * spacing * m_random.normal());
    }
    m_places = std::move(places);
    straighten();
    m_forces.emplace(level.arcs, level.masses, components, Forces::Options{m_scaling, m_options.isLinLog}, m_devices);
    m_lastForces.assign(2 * n, 0);
    m_stepsLeft = limitAt(m_levels.size() - 1);
    m_speed = 0.1;
}

/// Centres each component, lays its long side across, and gives it the size at which its forces balance. Growing to
/// that size would take the forces themselves hundreds of steps.
void Layout::straighten()
{
    const Level& level = m_levels.back();
    const std::vector<std::uint32_t> members = level.components.members();
    const auto placeOf = [&](std::size_t v) { return std::complex<double>(m_places[2 * v], m_places[2 * v + 1]); };
    std::size_t first = 0;
    for (const std::uint32_t size : level.components.sizes) {
        const auto own = std::span(members).subspan(std::exchange(first, first + size), size);
        if (size == 1)
            continue;
        double mass = 0;
        double squaredMasses = 0;
        std::complex<double> centre;
        for (const std::uint32_t v : own) {
            mass += level.masses[v];
            squaredMasses += level.masses[v] * level.masses[v];
            centre += level.masses[v] * placeOf(v);
        }
        centre /= mass;
        std::complex<double> axis;
        double gravity = 0;
        double tether = 0;
        for (const std::uint32_t v : own) {
            axis += (placeOf(v) - centre) * (placeOf(v) - centre);
            gravity += m_options.gravity * level.masses[v] * std::abs(placeOf(v) - centre);
            tether += m_tether * level.masses[v] * std::norm(placeOf(v) - centre);
        }
        // At rest the forces do no work on a uniform stretch, and that of the repulsion is the same at any size.
        const double repulsion = m_scaling * (mass * mass - squaredMasses) / 2;
        double scale = 1;
        for (int round = 0; round < 4; ++round) {
            double inward = scale * (gravity + scale * tether);
            for (const std::uint32_t v : own) {
                for (std::uint32_t arc = level.arcs.offsets[v]; arc < level.arcs.offsets[v + 1]; ++arc) {
                    const double gap = scale * std::sqrt(std::norm(placeOf(v) - placeOf(level.arcs.neighbours[arc])));
                    inward += level.arcs.weights[arc] * gap * (m_options.isLinLog ? std::log1p(gap) : gap) / 2;
                }
            }
            scale *= std::pow(repulsion / inward, m_options.isLinLog ? 0.9 : 0.55);
        }
        const std::complex<double> turn = std::polar(scale, -std::arg(axis) / 2);
        for (const std::uint32_t v : own) {
            const std::complex<double> place = (placeOf(v) - centre) * turn;
            m_places[2 * v] = float(place.real());
            m_places[2 * v + 1] = float(place.imag());
        }
    }
}

bool Layout::step()
{
    if (m_stepsLeft == 0 && m_levels.size() == 1)
        return false;
    if (m_stepsLeft == 0)
        refine();
    const std::vector<double>& masses = m_levels.back().masses;
    std::vector<float> forces = m_forces->at(m_places);
    for (std::size_t v = 0; v < masses.size(); ++v) {
        // The kernel has pulled with a gravity of 1.
        const double distance = std::sqrt(std::pow(m_places[2 * v], 2) + std::pow(m_places[2 * v + 1], 2));
        const double pull = m_tether + (distance > 0 ? (m_options.gravity - 1) / distance : 0);
        for (const std::size_t i : {2 * v, 2 * v + 1})
            forces[i] -= float(pull * masses[v]) * m_places[i];
    }
    const auto lengthOf = [&](std::size_t v, float sign) {
        const double x = forces[2 * v] + sign * m_lastForces[2 * v];
        const double y = forces[2 * v + 1] + sign * m_lastForces[2 * v + 1];
        return std::sqrt(x * x + y * y);
    };
    double swing = 0;
    double traction = 0;
    for (std::size_t v = 0; v < masses.size(); ++v) {
        swing += masses[v] * lengthOf(v, -1);
        traction += masses[v] * lengthOf(v, 1) / 2;
    }
    m_speed = std::min(1.5 * m_speed, swing > 0 ? traction / swing : m_speed);
    const double warmth = std::min(1.0, double(m_stepsLeft) / coolingSteps);
    double moved = 0;
    double spread = 0;
    for (std::size_t v = 0; v < masses.size(); ++v) {
        const double factor = warmth * m_speed / (1 + std::sqrt(m_speed * masses[v] * lengthOf(v, -1)));
        moved += factor * lengthOf(v, 0);
        for (const std::size_t i : {2 * v, 2 * v + 1})
            spread += std::abs(m_places[i] += float(factor * forces[i]));
    }
    m_lastForces = forces;
    ++m_steps;
    const bool isCalm = moved < 1e-4 * spread && m_stepsLeft + coolingSteps < limitAt(m_levels.size() - 1);
    m_stepsLeft = std::min(m_stepsLeft - 1, isCalm ? coolingSteps : SIZE_MAX);
    return true;
}

Positions Layout::positions() const
{
    const std::size_t n = m_levels[0].masses.size();
    Positions places{std::vector<double>(n), std::vector<double>(n)};
    for (std::size_t v = 0; v < n; ++v) {
        std::size_t node = v;
        for (std::size_t level = 0; level + 1 < m_levels.size(); ++level)
            node = m_levels[level].parents[node];
        places.x[v] = m_places[2 * node];
        places.y[v] = m_places[2 * node + 1];
    }
    return packed(drawnIn(std::move(places), m_levels[0].components), m_levels[0].components);
}

} // namespace spectau::graph
