#include "analyses/graph/forces.h"

namespace spectau::graph {

using device::Block;

device::Source Forces::source()
{
    return {{"graph/forces.cl"}};
}

Forces::Forces(const Adjacency& arcs, const std::vector<double>& masses, const Classes& components,
               const Options& options, device::DeviceGroup& devices)
    : m_options(options), m_sizes(components.sizes), m_blocks(devices.cut(masses.size())),
      m_programs(m_blocks.build(source())), m_places(m_blocks.allocate<float>(2 * masses.size())),
      m_forces(m_blocks.allocateRows<float>(2)), m_bodiesThere(m_blocks.allocate<Body>(masses.size())),
      m_nodesThere(m_blocks.allocate<Node>(2 * masses.size()))
{
    const auto share = [&](const auto& values) {
        return m_blocks.make([&](const Block& block) { return block.session.share(values); });
    };
    m_offsets = share(arcs.offsets);
    m_neighbours = share(arcs.neighbours);
    m_weights = share(SharedSpan<const float>(std::vector<float>(arcs.weights.begin(), arcs.weights.end())));
    for (const std::uint32_t v : components.members())
        m_bodies.push_back({0, 0, float(masses[v]), v, 0});
}

std::vector<float> Forces::at(const std::vector<float>& places)
{
    for (Body& body : m_bodies) {
        body.x = places[2 * body.vertex];
        body.y = places[2 * body.vertex + 1];
    }
    m_nodes.clear();
    std::uint32_t first = 0;
    for (const std::uint32_t size : m_sizes)
        addTree(m_bodies, std::exchange(first, first + size), size, m_options.mostExact, m_nodes);
    m_blocks.broadcast<Body>(m_bodiesThere, m_bodies);
    m_blocks.broadcast<Node>(m_nodesThere, m_nodes);
    m_blocks.broadcast<float>(m_places, places);
    m_blocks.forEach([&](const Block& block) {
        m_programs[block].launch("findForces", block.session.over(block.size(), 5000), m_bodiesThere[block],
                                 m_nodesThere[block], m_places[block], m_offsets[block], m_neighbours[block],
                                 m_weights[block], block.begin, block.size(), m_options.scaling,
                                 m_options.theta * m_options.theta, int(m_options.isLinLog), m_forces[block]);
    });
    const std::vector<float> byBody = m_blocks.gather(m_forces);
    std::vector<float> forces(places.size());
    for (std::size_t i = 0; i < m_bodies.size(); ++i)
        std::copy_n(&byBody[2 * i], 2, &forces[2 * m_bodies[i].vertex]);
    return forces;
}

} // namespace spectau::graph
