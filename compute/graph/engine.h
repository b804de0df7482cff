#pragma once

#include "data/graph.h"
#include "device/team.h"
#include "graph/vertex_program.h"

#include <map>

namespace spectau::graph {

/// Runs a vertex program in synchronous steps. kernels/graph/engine.cl describes a step.
///
/// Each block computes a range of vertices with about its share of the arcs, and mirrors all states. Between steps the
/// blocks exchange only the states that changed.
class Engine {
public:
    /// Runs the program's init. `values` gives its parameters; a vertex is its row.
    /// Throws UsageError if one with no default is not given.
    Engine(const Graph& graph, const VertexProgram& program, const std::map<std::string, double>& values,
           device::Team& team);

    /// Takes one step and returns true, or returns false because nothing is active or the program is done.
    bool step();

    /// Whether step() would return false. It may cost as much as a step.
    [[nodiscard]] bool hasEnded();

    [[nodiscard]] std::size_t steps() const { return m_steps; }

    /// The vertices whose state changed in the last step.
    [[nodiscard]] std::size_t changed() const { return m_counters.updates; }

    /// The program's value() of every vertex, after the last step.
    [[nodiscard]] std::vector<double> values();

private:
    using Block = device::Block;

    /// As the kernels' `counters`.
    struct Counters {
        std::uint32_t active, isDone, updates, staying, signalArcs;
    };

    struct Arcs {
        device::Buffer<std::uint32_t> offsets, neighbours;
        device::Buffer<double> weights;
    };

    struct Mirror {
        Arcs in, out;
        device::Buffer<double> outWeightSums, partial;
        device::Buffer<std::byte> states, next, flags, packed;
        device::Buffer<std::uint32_t> updates, active, stamps;
        device::Buffer<Counters> counters;
        std::uint32_t ownUpdates = 0;
    };

    template <typename... More>
    void launch(std::string_view kernel, const Block& block, const device::Grid& grid, const More&... more) const;

    [[nodiscard]] Mirror mirrorOn(const Block& block, const SharedSpan<const double>& outWeightSums);
    void readCounters();
    void exchange();
    void commit();
    void prepareStep();

    const Graph& m_graph;
    const VertexProgram& m_program;
    bool m_bothWays;
    device::Partition m_blocks;
    device::PerBlock<device::Program> m_programs;
    device::Buffers<double> m_numbers;
    device::PerBlock<Mirror> m_mirrors;
    std::size_t m_updateSize = 0;
    std::uint32_t m_steps = 0;
    Counters m_counters{};
    bool m_isCommitted = false;
    bool m_isPrepared = false;
    bool m_everyVertex = false;
    std::size_t m_expectedWork = 0;
};

} // namespace spectau::graph
