#pragma once

#include "analyses/graph/quadtree.h"
#include "data/topology.h"
#include "device/group/device_group.h"

namespace spectau::graph {

/// The forces of ForceAtlas2 on the devices. Each component feels only itself, and the pull of the origin.
class Forces {
public:
    struct Options {
        float scaling; ///< Of the repulsion.
        bool isLinLog = false;
        float theta = 1.2F;
        std::uint32_t mostExact = 600; ///< A larger component is repelled by Barnes-Hut.
    };

    /// `arcs` go both ways, and have weights.
    Forces(const Adjacency& arcs, const std::vector<double>& masses, const Classes& components, const Options& options,
           device::DeviceGroup& devices);

    [[nodiscard]] static device::Source source();

    /// Both have x and y for each vertex in turn.
    [[nodiscard]] std::vector<float> at(const std::vector<float>& places);

private:
    Options m_options;
    std::vector<std::uint32_t> m_sizes;
    std::vector<Body> m_bodies;
    std::vector<Node> m_nodes;
    device::Partition m_blocks;
    device::PerBlock<device::Program> m_programs;
    device::Buffers<std::uint32_t> m_offsets, m_neighbours;
    device::Buffers<float> m_weights, m_places, m_forces;
    device::Buffers<Body> m_bodiesThere;
    device::Buffers<Node> m_nodesThere;
};

} // namespace spectau::graph
