#include "ui/figures/graph/placement.h"

#include "analyses/graph/packing.h"
#include "base/stopwatch.h"
#include "data/moments.h"

namespace spectau::ui {
namespace {

constexpr std::size_t mostSpread = 1000;

/// Forces leave the core of a small graph dense, with leaves piled on their hubs, and its outskirts far. This moves
/// both towards the ring between them, and gives each vertex room for a disc by its degree, and for a name.
graph::Positions spreadOut(graph::Positions places, const Graph& graph)
{
    const Moments x = Moments::of(places.x);
    const Moments y = Moments::of(places.y);
    const double usual = std::sqrt(x.variance() + y.variance());
    if (!(usual > 0))
        return places;
    const auto degreeOf = [&](std::uint32_t v) { return double(graph.out().degree(v) + graph.in().degree(v)); };
    std::vector<std::uint32_t> order = evenlySpaced(graph.vertexCount());
    std::ranges::stable_sort(order, std::greater(), degreeOf);
    const double ring = std::min(0.7 / std::sqrt(double(order.size())), 0.09) * usual;
    std::vector<float> radii(order.size());
    for (const std::uint32_t v : order) {
        const double factor = std::pow(0.1 + std::hypot(places.x[v] - x.mean, places.y[v] - y.mean) / usual, -0.35);
        places.x[v] = x.mean + factor * (places.x[v] - x.mean);
        places.y[v] = y.mean + factor * (places.y[v] - y.mean);
        radii[v] = float(ring * (1.1 + 1.2 * std::sqrt(degreeOf(v) / std::max(degreeOf(order[0]), 1.0))));
    }
    return graph::separated(std::move(places), radii, order);
}

} // namespace

std::shared_ptr<Placements> Placements::of(const Graph& graph)
{
    static std::mutex mutex;
    static std::vector<std::weak_ptr<Placements>> inUse;
    const Graph& whole = graph.origin() ? graph.origin()->whole : graph;
    const std::scoped_lock lock(mutex);
    std::erase_if(inUse, [](const auto& each) { return each.expired(); });
    for (const std::weak_ptr<Placements>& each : inUse) {
        std::shared_ptr<Placements> other = each.lock();
        const Edges& edges = whole.edges();
        if (other && other->m_whole.vertexCount() == whole.vertexCount() && other->m_whole.edges().from == edges.from &&
            other->m_whole.edges().to == edges.to && other->m_whole.edges().weights == edges.weights)
            return other;
    }
    auto made = std::make_shared<Placements>(whole);
    inUse.push_back(made);
    return made;
}

Placements::State Placements::advance(Style style, const Graph& part)
{
    const std::scoped_lock lock(m_mutex);
    Progress& own = m_styles[style];
    if (own.places.x.empty() && !own.layout) {
        own.devices = std::make_unique<device::DeviceGroup>(device::DeviceOptions());
        own.layout = std::make_unique<graph::Layout>(
            m_whole, graph::Layout::Options{style.isLinLog, style.usesWeights, double(style.gravity)}, *own.devices);
    }
    State state{{}, 1};
    if (own.layout) {
        // Showing a frame of a large graph takes the cores too, so those come less often.
        const double slice = 0.08 + 2e-6 * double(m_whole.vertexCount());
        bool goesOn = true;
        for (const Stopwatch watch; goesOn && watch.seconds() < slice;)
            goesOn = own.layout->step();
        own.places = own.layout->positions();
        state.fraction = goesOn ? std::min(own.layout->fraction(), 0.99) : 1;
        if (!goesOn) {
            if (m_whole.vertexCount() <= mostSpread)
                own.places = spreadOut(std::move(own.places), m_whole);
            own.layout.reset();
            own.devices.reset();
        }
    }
    for (std::size_t v = 0; v < part.vertexCount(); ++v) {
        const std::size_t row = part.origin() ? part.origin()->rows[v] : v;
        state.places.x.push_back(own.places.x[row]);
        state.places.y.push_back(own.places.y[row]);
    }
    return state;
}

} // namespace spectau::ui
