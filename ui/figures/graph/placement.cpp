#include "ui/figures/graph/placement.h"

#include "base/stopwatch.h"

namespace spectau::ui {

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
    Progress& own = m_styles[std::size_t(style)];
    if (own.places.x.empty() && !own.layout) {
        own.devices = std::make_unique<device::DeviceGroup>(device::DeviceOptions());
        own.layout = std::make_unique<graph::Layout>(
            m_whole, graph::Layout::Options{style == Style::LinLog, style != Style::Unweighted}, *own.devices);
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
