#include "graph/engine.h"

#include "base/error.h"
#include "base/text.h"

#include <numeric>

namespace spectau::graph {
namespace {

constexpr std::size_t totalLength = 4;

/// The total, and then the parameters.
std::vector<double> numbersOf(const VertexProgram& program, const std::map<std::string, double>& values)
{
    std::vector<double> numbers(totalLength);
    for (const VertexProgram::Parameter& parameter : program.parameters) {
        const auto given = values.find(parameter.name);
        if (given == values.end() && !parameter.initial)
            throw UsageError("{} needs a value for {}", program.name, parameter.name);
        numbers.push_back(given == values.end() ? *parameter.initial : given->second);
    }
    return numbers;
}

SharedSpan<const double> outWeightSumsOf(const Graph& graph)
{
    const Adjacency& out = graph.out();
    std::vector<double> sums(graph.vertexCount());
    for (std::size_t v = 0; v < sums.size(); ++v)
        sums[v] = std::reduce(out.weights.begin() + out.offsets[v], out.weights.begin() + out.offsets[v + 1]);
    return SharedSpan<const double>(std::move(sums));
}

} // namespace

template <typename... More>
void Engine::launch(std::string_view kernel, const Block& block, const device::Grid& grid, const More&... more) const
{
    const Mirror& m = m_mirrors[block];
    m_programs[block].launch(kernel, grid, std::uint32_t(m_graph.vertexCount()), m_steps, std::uint32_t(block.begin),
                             std::uint32_t(block.end), int(m_bothWays), m_numbers[block], m.in.offsets, m.in.neighbours,
                             m.in.weights, m.out.offsets, m.out.neighbours, m.out.weights, m.outWeightSums,
                             int(m_graph.isWeighted()), m.states, m.next, m.flags, m.updates, m.active, m.stamps,
                             m.counters, more...);
}

Engine::Engine(const Graph& graph, const VertexProgram& program, const std::map<std::string, double>& values,
               device::Team& team)
    : m_graph(graph), m_program(program), m_bothWays(program.gather == "both" && graph.isDirected()),
      m_blocks(team.cut(graph.vertexCount(),
                        [&](std::size_t v) { return double(graph.in().offsets[v]) + 4.0 * double(v); })),
      m_programs(m_blocks.build(program.source()))
{
    const std::vector<double> numbers = numbersOf(program, values);
    m_numbers = m_blocks.allocate<double>(numbers.size());
    m_blocks.broadcast<double>(m_numbers, numbers);

    const bool sumsWeights = graph.isWeighted() && contains(program.text, "out_weight");
    const SharedSpan<const double> outWeightSums = sumsWeights ? outWeightSumsOf(graph) : SharedSpan<const double>();
    m_mirrors = m_blocks.make([&](const Block& block) { return mirrorOn(block, outWeightSums); });
    m_blocks.forEach([&](const Block& block) { launch("start", block, block.member.over(block.size())); });
    readCounters();
}

Engine::Mirror Engine::mirrorOn(const Block& block, const SharedSpan<const double>& outWeightSums)
{
    const device::Member& member = block.member;
    const auto sizeBuffer = member.allocate<std::uint64_t>(2);
    m_programs[block].launch("readSizes", member.groups(1), sizeBuffer);
    const std::vector<std::uint64_t> sizes = sizeBuffer.read();
    m_updateSize = sizes[1];

    const auto share = [&](const Adjacency& arcs) {
        return Arcs{member.share(arcs.offsets), member.share(arcs.neighbours), member.share(arcs.weights)};
    };
    const std::size_t n = m_graph.vertexCount();
    const Arcs in = share(m_graph.in());
    Mirror mirror{.in = in,
                  .out = m_graph.isDirected() ? share(m_graph.out()) : in,
                  .outWeightSums = member.share(outWeightSums),
                  .partial = member.allocate<double>(totalLength * member.parts(n, 1)),
                  .states = member.allocate<std::byte>(n * sizes[0]),
                  .next = member.allocate<std::byte>(n * sizes[0]),
                  .flags = member.allocate<std::byte>(n),
                  .packed = member.allocate<std::byte>(m_blocks.size() > 1 ? n * m_updateSize : 0),
                  .updates = member.allocate<std::uint32_t>(n),
                  .active = member.allocate<std::uint32_t>(block.size()),
                  .stamps = member.allocate<std::uint32_t>(n),
                  .counters = member.allocate<Counters>(1)};
    mirror.stamps.clear();
    mirror.counters.clear();
    return mirror;
}

void Engine::readCounters()
{
    m_counters = {};
    for (const Block& block : m_blocks) {
        const Counters own = m_mirrors[block].counters.read()[0];
        m_mirrors[block].ownUpdates = own.updates;
        m_counters = {m_counters.active + own.active, block.index == 0 ? own.isDone : m_counters.isDone,
                      m_counters.updates + own.updates, m_counters.staying + own.staying,
                      m_counters.signalArcs + own.signalArcs};
    }
}

void Engine::exchange()
{
    m_blocks.forEach([&](const Block& block) {
        const Mirror& mirror = m_mirrors[block];
        launch("packUpdates", block, block.member.over(mirror.ownUpdates), mirror.ownUpdates, mirror.packed);
    });
    std::vector<std::byte> all(m_counters.updates * m_updateSize);
    std::size_t filled = 0;
    for (const Mirror& mirror : m_mirrors) {
        mirror.packed.read(std::span(all).subspan(filled, mirror.ownUpdates * m_updateSize));
        filled += mirror.ownUpdates * m_updateSize;
    }
    m_blocks.forEach([&](const Block& block) {
        m_mirrors[block].packed.write(all);
        launch("unpackUpdates", block, block.member.over(m_counters.updates), m_counters.updates,
               m_mirrors[block].packed);
    });
}

void Engine::commit()
{
    if (std::exchange(m_isCommitted, true))
        return;
    if (m_blocks.size() > 1)
        exchange();
    m_blocks.forEach([&](const Block& block) {
        launch("commit", block, block.member.over(m_counters.updates), m_counters.updates);
    });
}

/// Queues all that comes between one step's apply and the next one's gather.
void Engine::prepareStep()
{
    if (std::exchange(m_isPrepared, true))
        return;
    commit();
    if (m_program.uses.contains("total")) {
        m_blocks.forEach([&](const Block& block) {
            const device::Grid grid = block.member.over(block.size());
            launch("sumTotals", block, grid, m_mirrors[block].partial);
            block.member.sumParts(m_mirrors[block].partial, grid.groups[0], totalLength, m_numbers[block]);
        });
        m_blocks.reduce(m_numbers, totalLength);
    }

    // Where extra activations are harmless and the frontier is large, it is cheaper for every vertex to pull than for
    // the frontier to push. The threshold is Ligra's.
    const std::size_t n = m_graph.vertexCount();
    const std::size_t arcs = m_graph.in().neighbours.size() * (m_bothWays ? 2 : 1);
    m_everyVertex = m_counters.staying == n || (m_program.isMonotone && m_counters.signalArcs > arcs / 20 + n / 8);
    m_expectedWork = m_everyVertex ? n + arcs : std::size_t(m_counters.signalArcs) + m_counters.staying;
    m_blocks.forEach([&](const Block& block) {
        if (!m_everyVertex)
            launch("scatterUpdates", block, block.member.over(m_expectedWork, 8), m_counters.updates);
        if (m_program.uses.contains("done"))
            launch("checkDone", block, block.member.groups(1));
    });
}

bool Engine::hasEnded()
{
    prepareStep();
    readCounters();
    return m_counters.isDone != 0 || (!m_everyVertex && m_counters.active == 0);
}

bool Engine::step()
{
    // The gather is queued without waiting to learn whether anything is active, so a step waits for the device once.
    prepareStep();
    m_blocks.forEach([&](const Block& block) {
        launch("gatherApply", block, block.member.over(m_expectedWork, 8), int(m_everyVertex));
    });
    readCounters();
    if (m_counters.isDone != 0 || (!m_everyVertex && m_counters.active == 0))
        return false;
    ++m_steps;
    m_isCommitted = m_isPrepared = false;
    return true;
}

std::vector<double> Engine::values()
{
    commit();
    const device::Buffers<double> buffers = m_blocks.allocateRows<double>(1);
    m_blocks.forEach(
        [&](const Block& block) { launch("readValues", block, block.member.over(block.size()), buffers[block]); });
    return m_blocks.gather(buffers);
}

} // namespace spectau::graph
