#pragma once

#include "analyses/graph/vertex_program.h"
#include "data/graph.h"
#include "device/group/device_group.h"

#include <map>
#include <tuple>

namespace spectau::graph {

/// How a step finds its work. kernels/graph/engine.cl describes the first three, and flood.cl the last.
enum class Direction : std::uint8_t { Push, Wake, Pull, Flood };

/// No value that a program computes depends on these.
struct Tuning {
    /// Off, every step is the model's own: no priorities, and no union-find.
    bool reorders = true;
    std::optional<Direction> direction = {}; ///< Where the program leaves the choice to the engine.
    std::uint32_t largeHub = 8192;           ///< A vertex with so many arcs is shared among the groups.
    std::uint32_t narrow = 16384;            ///< One group takes the steps whose frontier has no more arcs.
};

using Columns = std::vector<std::vector<double>>;

struct StepRecord {
    std::uint32_t changed;
    Direction direction;
    float seconds; ///< Steps that were taken in one launch share its time evenly.
};

/// Runs a vertex program in synchronous steps.
///
/// Each block computes a range of vertices with about its share of the arcs, and mirrors all states. Between steps the
/// blocks exchange only the states that changed.
class Engine {
public:
    /// Floats may never change by less, and the run would not end.
    static constexpr double leastToleranceOfFloats = 2e-7;

    static constexpr std::size_t mostRecords = 100'000;

    /// Runs the program's init. `values` has each of its parameters that has no default; a vertex is its row. `columns`
    /// has the numbers of each that it reads, those of the vertices first.
    /// Throws InputError if the program does not compile, and Fault if that lies with a device.
    Engine(const Graph& graph, const VertexProgram& program, const std::map<std::string, double>& values,
           device::DeviceGroup& devices, const Tuning& tuning = {}, const Columns& columns = {});

    /// Takes at least one step and at most `most`, in a moment's time. Returns false, with none taken, if the run has
    /// ended. A step of a program that is free to reorder counts only if it changes something.
    bool advance(std::size_t most = 1);

    /// Whether `real` is double. It is float where no device has float64, unless the graph or the program cannot do
    /// with that.
    [[nodiscard]] bool usesDoubles() const { return m_usesDoubles; }

    [[nodiscard]] std::size_t steps() const { return m_cursor.step; }
    /// Of the first steps.
    [[nodiscard]] const std::vector<StepRecord>& records() const { return m_records; }
    /// How many vertices changed or raised flags in the last step.
    [[nodiscard]] std::size_t changed() const { return m_counters.updates; }
    /// Those of them that raised flags, in order.
    [[nodiscard]] std::vector<std::uint32_t> frontier();

    /// The program's value() of every vertex; or one of its outputs, which count from 1.
    [[nodiscard]] std::vector<double> values(std::size_t output = 0);
    /// Its value(), after which only the records are left: it frees its memory first, for the values to reuse.
    [[nodiscard]] std::vector<double> lastValues();
    /// After the last step's scatter. Each edge has two: the arc from its first vertex, and the arc back.
    [[nodiscard]] std::vector<double> edgeStates();

private:
    using Block = device::Block;

    static constexpr std::size_t totalLength = 4;
    static constexpr std::size_t mostSmallSteps = 32768;

    // These three are laid out as in kernels/graph.
    struct Counters {
        std::uint32_t active, updates, staying, signalArcs, largeHubs, isDone, far, nearest;
    };
    struct Cursor {
        std::uint32_t n, firstOwn, endOwn, bothWays, isWeighted, largeHub, step, side;
        float threshold, delta, leastDelta;
    };
    struct Sizes {
        std::uint64_t vertex, update, gather, canPush;
    };

    /// What has yet to happen to the listed updates before they can scatter.
    enum class Stage : std::uint8_t { InNext, InPlace, Shared, Committed, Scattered };

    struct Arcs {
        device::Buffer<std::uint32_t>
            allOffsets; ///< Of the whole graph, for the degrees. The others may leave arcs out.
        device::Buffer<std::uint32_t> offsets, neighbours, stateSlots;
        device::Buffer<double> weights;

        /// As GAS_ARC_ARGUMENTS in kernels/graph/vertices.cl.
        [[nodiscard]] auto arguments() const { return std::tie(allOffsets, offsets, neighbours, weights, stateSlots); }
    };

    struct Mirror {
        Arcs in, out;
        device::Buffer<double> outWeightSums, partial, edgeStates;
        device::Buffer<std::byte> states, next, inbox, flags, waits, packed, chunkSums;
        device::Buffer<std::uint32_t> updates, active, stamps, far, largeHubs, largeHubVertices, firstChunks, log;
        device::Buffer<Counters> counters;
        device::Buffer<Cursor> moved;
        std::uint32_t ownUpdates = 0;

        /// As GAS_STATE_ARGUMENTS: what the program computes.
        [[nodiscard]] auto stateArguments() const { return std::tie(states, next, inbox, edgeStates, flags); }
        /// As GAS_SCHEDULE_ARGUMENTS: which vertices run when.
        [[nodiscard]] auto scheduleArguments() const
        {
            return std::tie(waits, updates, active, stamps, far, largeHubs, counters);
        }
    };

    template <typename... More>
    void launch(std::string_view kernel, const Block& block, const device::Grid& grid, const More&... more) const;
    /// On every block, with a grid for so much work.
    template <typename... More>
    void launchAll(std::string_view kernel, std::size_t work, const More&... more) const;

    void build();
    void loadNumbers(const std::map<std::string, double>& values, const Columns& columns);
    /// Whether signals wait in buckets by their priority.
    [[nodiscard]] bool hasBuckets() const;
    [[nodiscard]] Cursor firstCursor() const;
    /// Decides whether to flood and to relax, which need a program that leaves the order of its work to the engine.
    void chooseShortcuts(const device::DeviceGroup& devices);
    [[nodiscard]] device::MemoryFootprint footprintOf(const device::DeviceSession& session,
                                                      std::size_t arcsInList) const;
    /// If some device cannot hold all the arcs, cuts the blocks so that each can hold its own. Returns whether it did.
    bool cutToFit(const device::DeviceGroup& devices);
    void makeMirrors(bool restricts);
    void start();
    void clearInboxes();
    /// `areShared` if every block has counted the same, and not its own part.
    void readCounters(bool areShared);
    void followCursor();
    void exchange();
    void commit();
    /// Commits, if some block lacks a state of the last step.
    void settle();
    void scatter();
    [[nodiscard]] Direction chooseDirection();
    [[nodiscard]] bool isNarrow() const;
    void takeSmallSteps(std::size_t most);
    void takeStep();
    void releaseFar();
    void flood();
    void record(std::uint32_t changed, Direction direction, double seconds);

    const Graph& m_graph;
    const VertexProgram& m_program;
    Tuning m_tuning;
    device::Partition m_blocks;
    bool m_usesDoubles;
    device::PerBlock<device::Program> m_programs;
    device::Buffers<double> m_numbers;
    device::PerBlock<Mirror> m_mirrors;
    Sizes m_sizes{};
    Cursor m_cursor{};
    Counters m_counters{};
    Stage m_stage = Stage::Shared;
    Direction m_direction = Direction::Wake;
    std::size_t m_arcs = 0;
    std::size_t m_arcsSignalled = 0;
    std::size_t m_largeHubCount = 0;
    bool m_hasLargeHubsOut = false;
    bool m_floods = false;  ///< Its first step is a flood, and its vertices are not listed.
    bool m_relaxes = false; ///< Its narrow steps are those of kernels/graph/relax.cl.
    bool m_hasClearInboxes = false;
    std::vector<StepRecord> m_records;
};

} // namespace spectau::graph
