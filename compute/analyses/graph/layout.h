#pragma once

#include "analyses/graph/forces.h"
#include "analyses/graph/packing.h"
#include "base/random.h"

namespace spectau::graph {

/// ForceAtlas2, a step at a time. The graph is first merged, pair by pair, until each component is one point; each
/// level then starts from the one before, which is why a mesh comes out unfolded.
class Layout {
public:
    struct Options {
        bool isLinLog = false;
        bool usesWeights = true;
        double gravity = 1; ///< The pull on a unit of mass.
        std::uint64_t seed = 1;
        std::size_t steps = 0; ///< The most on the graph itself; 0 leaves that to its size.
    };

    Layout(const Graph& graph, const Options& options, device::DeviceGroup& devices);

    /// Returns false, with none taken, when it has come to rest.
    bool step();

    [[nodiscard]] std::size_t steps() const { return m_steps; }
    /// Of the most work that it may do.
    [[nodiscard]] double fraction() const;
    /// Vertices that are still merged stand at one place.
    [[nodiscard]] Positions positions() const;

private:
    struct Level {
        Adjacency arcs;
        std::vector<double> masses;
        Classes components;
        std::vector<std::uint32_t> parents = {}; ///< In the next, coarser level.
    };

    [[nodiscard]] Level coarser(Level& fine);
    [[nodiscard]] std::size_t limitAt(std::size_t level) const;
    void refine();
    void straighten();

    Options m_options;
    device::DeviceGroup& m_devices;
    Random m_random;
    std::vector<Level> m_levels; ///< The last is the one at hand.
    std::optional<Forces> m_forces;
    std::vector<float> m_places, m_lastForces;
    float m_scaling;
    /// A spring from each unit of mass to the centre. Without it the cliques of a dense graph fly apart until they are
    /// dots.
    double m_tether = 0;
    double m_speed = 1;
    double m_allWork = 0;
    std::size_t m_steps = 0;
    std::size_t m_stepsLeft = 0; ///< On this level.
};

} // namespace spectau::graph
