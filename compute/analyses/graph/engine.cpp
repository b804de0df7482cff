#include "analyses/graph/engine.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/stopwatch.h"

#include <cmath>
#include <numeric>

namespace spectau::graph {
namespace {

using SharedWords = SharedSpan<const std::uint32_t>;

/// What a scattered read is worth, for the length of a launch.
constexpr double operationsOfArc = 16;

/// The least span of priorities that go together: half the mean weight over the mean degree.
float deltaOf(const Graph& graph)
{
    const std::vector<double>& weights = graph.edges().weights;
    const std::size_t stride = 1 + weights.size() / 4096;
    double sum = 0;
    for (std::size_t e = 0; e < weights.size(); e += stride)
        sum += std::abs(weights[e]);
    const double mean = weights.empty() ? 1 : sum / double(divideUp(weights.size(), stride));
    return float(0.5 * mean * double(graph.vertexCount()) /
                 double(std::max<std::size_t>(graph.out().neighbours.size(), 1)));
}

/// Whether floats would give a wrong answer, and not only one with fewer digits.
bool needsDoubles(const Graph& graph, const VertexProgram& program)
{
    constexpr std::size_t mostExactWhole = 1 << 24;
    constexpr double largestWeight = 1e12; // Products of two must stay in range.
    const auto isOutOfRange = [](double weight) {
        return weight != 0 && (std::abs(weight) > largestWeight || std::abs(weight) < 1 / largestWeight);
    };
    // Rounding can make a cycle of length 0 negative.
    const bool mayCancel = program.isMonotone && graph.leastWeight() < 0 && program.uses.contains("priority");
    return program.namesDoubles || mayCancel || graph.vertexCount() > mostExactWhole ||
           std::ranges::any_of(graph.edges().weights, isOutOfRange);
}

} // namespace

template <typename... More>
void Engine::launch(std::string_view kernel, const Block& block, const device::Grid& grid, const More&... more) const
{
    const Mirror& mirror = m_mirrors[block];
    Cursor cursor = m_cursor;
    cursor.firstOwn = std::uint32_t(block.begin);
    cursor.endOwn = std::uint32_t(block.end);
    const auto arguments =
        std::tuple_cat(std::tie(cursor, m_numbers[block], mirror.outWeightSums), mirror.in.arguments(),
                       mirror.out.arguments(), mirror.stateArguments(), mirror.scheduleArguments(), std::tie(more...));
    std::apply([&](const auto&... each) { m_programs[block].launch(kernel, grid, each...); }, arguments);
}

template <typename... More>
void Engine::launchAll(std::string_view kernel, std::size_t work, const More&... more) const
{
    m_blocks.forEach([&](const Block& block) {
        launch(kernel, block, block.session.over(work, 4).doing(operationsOfArc * double(work)), more...);
    });
}

Engine::Engine(const Graph& graph, const VertexProgram& program, const std::map<std::string, double>& values,
               device::DeviceGroup& devices, const Tuning& tuning, const Columns& columns)
    : m_graph(graph), m_program(program), m_tuning(tuning),
      m_blocks(devices.cut(graph.vertexCount(),
                           [&](std::size_t v) { return double(graph.in().offsets[v]) + 4.0 * double(v); })),
      m_usesDoubles(
          std::ranges::any_of(m_blocks, [](const Block& block) { return block.session.device().hasDoubles; }) ||
          needsDoubles(graph, program))
{
    build();
    const bool restricts = cutToFit(devices);
    loadNumbers(values, columns);
    m_cursor = firstCursor();
    m_arcs = graph.in().neighbours.size() * (m_cursor.bothWays != 0 ? 2 : 1);
    chooseShortcuts(devices);
    makeMirrors(restricts);
    start();
}

void Engine::loadNumbers(const std::map<std::string, double>& values, const Columns& columns)
{
    std::vector<double> numbers(totalLength);
    for (const VertexProgram::Parameter& parameter : m_program.parameters)
        numbers.push_back(values.contains(parameter.name) ? values.at(parameter.name) : parameter.initial.value_or(0));
    for (std::size_t i = 0; i < m_program.parameters.size() && !m_usesDoubles; ++i)
        if (double& value = numbers[totalLength + i]; m_program.parameters[i].name == "tolerance" && value > 0)
            value = std::max(value, leastToleranceOfFloats);
    for (const std::vector<double>& column : std::span(columns).first(m_program.columns.size()))
        numbers.insert(numbers.end(), column.begin(), column.end());
    for (std::size_t e = 0; e < m_graph.edgeCount() && !m_program.edgeColumns.empty(); ++e)
        for (const std::vector<double>& column : std::span(columns).subspan(m_program.columns.size()))
            numbers.push_back(column[e]);
    m_numbers = m_blocks.allocate<double>(numbers.size());
    m_blocks.broadcast<double>(m_numbers, numbers);
}

bool Engine::hasBuckets() const
{
    const bool pushes = m_sizes.canPush != 0 && m_tuning.direction.value_or(Direction::Push) == Direction::Push;
    return pushes && m_tuning.reorders && m_program.uses.contains("priority") && m_program.reduce != "any";
}

Engine::Cursor Engine::firstCursor() const
{
    const float delta = hasBuckets() ? deltaOf(m_graph) : -1;
    return {.n = std::uint32_t(m_graph.vertexCount()),
            .firstOwn = 0,
            .endOwn = 0,
            .bothWays = m_program.gather == "both" && m_graph.isDirected(),
            .isWeighted = m_graph.isWeighted(),
            .largeHub = m_tuning.largeHub,
            .step = 0,
            .side = 0,
            .threshold = hasBuckets() ? -HUGE_VALF : HUGE_VALF,
            .delta = delta,
            .leastDelta = delta};
}

void Engine::chooseShortcuts(const device::DeviceGroup& devices)
{
    if (m_sizes.canPush == 0 || !m_tuning.reorders || m_program.canStay)
        return;
    m_floods = m_program.isFlood && !m_tuning.direction && m_program.uses.empty();

    const bool isSearch = m_program.reduce == "any" && m_program.uses.contains("settled");
    m_relaxes = (hasBuckets() || isSearch) && devices.hasCpuShape() && m_tuning.direction != Direction::Wake;
    // In place, one item does the work of several that share. A search still widens in time to pull.
    if (m_relaxes && m_tuning.narrow == Tuning().narrow)
        m_tuning.narrow = hasBuckets() && devices.strength() <= 4 ? UINT32_MAX : 8 * m_tuning.narrow;
}

void Engine::start()
{
    for (const Mirror& mirror : m_mirrors)
        mirror.counters.clear();
    launchAll("gasStart", m_cursor.n, int(!m_floods));
    readCounters(true);
    if (m_floods && m_counters.updates < m_cursor.n) {
        m_floods = false;
        start();
    }
}

void Engine::clearInboxes()
{
    if (!std::exchange(m_hasClearInboxes, true))
        launchAll("gasClearInboxes", m_cursor.n);
}

void Engine::build()
{
    try {
        m_programs = m_blocks.build(m_program.source(m_usesDoubles));
        const auto sizes = m_blocks.allocate<Sizes>(1);
        bool canPush = true;
        for (const Block& block : m_blocks) {
            m_programs[block].launch("gasReadSizes", block.session.groups(1), sizes[block]);
            m_sizes = sizes[block].read()[0];
            canPush &= m_sizes.canPush != 0;
        }
        m_sizes.canPush = canPush;
    } catch (const device::BuildError& error) {
        if (m_program.isBuiltIn || !VertexProgram::hasErrorInSource(error.log()))
            throw;
        // A driver that cannot build the engine at all throws here.
        (void)m_blocks.build(VertexProgram::builtIn("bfs").source(m_usesDoubles));
        throw InputError("{}", m_program.explained(error.log()));
    }
}

void Engine::readCounters(bool areShared)
{
    for (const Block& block : m_blocks) {
        const Counters own = m_mirrors[block].counters.read()[0];
        m_mirrors[block].ownUpdates = own.updates;
        if (block.index == 0) {
            m_counters = own;
        } else if (!areShared) {
            m_counters.active += own.active;
            m_counters.updates += own.updates;
            m_counters.staying += own.staying;
            m_counters.signalArcs += own.signalArcs;
        }
    }
}

void Engine::followCursor()
{
    m_cursor = m_mirrors.front().moved.read()[0];
    readCounters(true);
    m_stage = Stage::Shared;
}

void Engine::exchange()
{
    m_blocks.forEach([&](const Block& block) {
        const Mirror& mirror = m_mirrors[block];
        launch("gasPack", block, block.session.over(mirror.ownUpdates), mirror.ownUpdates,
               int(m_stage == Stage::InPlace), mirror.packed);
    });
    std::vector<std::byte> all(m_counters.updates * m_sizes.update);
    std::size_t filled = 0;
    for (const Mirror& mirror : m_mirrors) {
        mirror.packed.read(std::span(all).subspan(filled, mirror.ownUpdates * m_sizes.update));
        filled += mirror.ownUpdates * m_sizes.update;
    }
    m_blocks.forEach([&](const Block& block) {
        m_mirrors[block].packed.write(all);
        launch("gasUnpack", block, block.session.over(m_counters.updates), m_counters.updates, m_mirrors[block].packed);
    });
    m_stage = Stage::InNext;
}

void Engine::commit()
{
    if (m_stage >= Stage::Committed)
        return;
    if (m_blocks.size() > 1 && m_stage != Stage::Shared)
        exchange();
    const std::uint32_t count = m_stage == Stage::InNext ? m_counters.updates : 0;
    launchAll("gasCommit", count, count);
    m_stage = Stage::Committed;
}

void Engine::settle()
{
    if (m_stage == Stage::InNext || (m_stage == Stage::InPlace && m_blocks.size() > 1))
        commit();
}

Direction Engine::chooseDirection()
{
    const std::size_t n = m_cursor.n;
    const std::size_t arcs = m_counters.signalArcs;
    if (m_counters.staying == n && !m_program.hasEdgeState)
        return Direction::Pull;
    if (!m_program.isFreeToReorder())
        return Direction::Wake;
    const Direction sparse = m_sizes.canPush != 0 && m_counters.staying == 0 ? Direction::Push : Direction::Wake;
    if (m_tuning.direction)
        return *m_tuning.direction == Direction::Push ? sparse : *m_tuning.direction;
    if (m_cursor.delta >= 0)
        return sparse;
    // Where vertices settle, pulling grows ever cheaper, and the rule is that of Beamer's search. Else it is Ligra's.
    const std::size_t unexplored = m_arcs - std::min(m_arcs, std::exchange(m_arcsSignalled, m_arcsSignalled + arcs));
    const bool pulls =
        m_program.uses.contains("settled")
            ? arcs > unexplored / 15 + n / 8 || (m_direction == Direction::Pull && m_counters.updates > n / 18)
            : arcs + m_counters.updates > m_arcs / 20 + n / 2;
    return pulls ? Direction::Pull : sparse;
}

/// Queues all that comes between one step's apply and the next one's gather.
void Engine::scatter()
{
    if (m_stage == Stage::Scattered)
        return;
    commit();
    m_stage = Stage::Scattered;
    if (m_program.uses.contains("total")) {
        m_blocks.forEach([&](const Block& block) {
            const device::Grid grid = block.session.over(block.size());
            launch("gasSumTotals", block, grid, m_mirrors[block].partial);
            block.session.sumParts(m_mirrors[block].partial, grid.groups[0], totalLength, m_numbers[block]);
        });
        m_blocks.reduce(m_numbers, totalLength);
    }
    m_direction = chooseDirection();
    if (m_direction != Direction::Pull) {
        const int pushes = m_direction == Direction::Push;
        clearInboxes();
        launchAll("gasScatterUpdates", std::size_t(m_counters.signalArcs) + m_counters.updates, m_counters.updates,
                  pushes);
        if (m_hasLargeHubsOut && m_counters.signalArcs >= m_tuning.largeHub)
            launchAll("gasScatterLargeHubs", m_counters.signalArcs, pushes);
    }
    if (m_program.uses.contains("done"))
        launchAll("gasCheckDone", 1);
}

void Engine::record(std::uint32_t changed, Direction direction, double seconds)
{
    if (m_records.size() < mostRecords)
        m_records.push_back({changed, direction, float(seconds)});
}

void Engine::takeStep()
{
    // The gather is queued without waiting to learn whether anything is active, so a step waits for the device once.
    const Stopwatch watch;
    scatter();
    const bool listsTerms = m_program.isLinear && m_direction == Direction::Pull;
    if (listsTerms)
        launchAll("gasListTerms", m_cursor.n);
    const std::size_t work =
        m_direction == Direction::Pull ? m_cursor.n + m_arcs : std::size_t(m_counters.signalArcs) + m_counters.staying;
    m_blocks.forEach([&](const Block& block) {
        const Mirror& m = m_mirrors[block];
        const auto run = [&](std::string_view kernel, std::size_t amount) {
            launch(kernel, block, block.session.over(amount, 4).doing(operationsOfArc * double(amount)),
                   int(m_direction), std::uint32_t(m_largeHubCount), m.largeHubVertices, m.firstChunks, m.chunkSums);
        };
        if (m_largeHubCount > 0 && m_direction != Direction::Push)
            run("gasGatherLargeHubs", m_largeHubCount * m_tuning.largeHub);
        run("gasGatherApply", work);
    });
    readCounters(false);
    m_stage = m_direction == Direction::Push || listsTerms ? Stage::InPlace : Stage::InNext;
    const bool hasWorked = m_direction == Direction::Pull || m_counters.active > 0;
    if (m_counters.isDone == 0 && (m_program.isFreeToReorder() ? m_counters.updates > 0 : hasWorked)) {
        ++m_cursor.step;
        record(m_counters.updates, m_direction, watch.seconds());
    }
}

bool Engine::isNarrow() const
{
    const std::size_t work =
        m_counters.updates > 0 ? std::size_t(m_counters.updates) + m_counters.signalArcs : m_counters.far / 4;
    return m_blocks.size() == 1 && m_stage < Stage::Committed && m_tuning.narrow > 0 && work <= m_tuning.narrow &&
           !m_program.uses.contains("total") && !m_program.uses.contains("done") &&
           m_tuning.direction != Direction::Pull;
}

void Engine::takeSmallSteps(std::size_t most)
{
    const Stopwatch watch;
    const Mirror& mirror = m_mirrors.front();
    const std::uint32_t before = m_cursor.step;
    const bool pushes = m_sizes.canPush != 0 && m_tuning.direction != Direction::Wake;
    const Block& block = m_blocks.front();
    const int commits = m_stage == Stage::InNext;
    const auto limit = std::uint32_t(std::min(most, mostSmallSteps));
    if (m_relaxes) {
        launch("gasRelaxSteps", block, block.session.groups(1), commits, limit, m_tuning.narrow, mirror.moved,
               mirror.log);
    } else {
        clearInboxes();
        launch("gasSmallSteps", block, block.session.groups(1), commits, int(pushes), limit, m_tuning.narrow,
               mirror.moved, mirror.log);
    }
    followCursor();
    m_direction = pushes ? Direction::Push : Direction::Wake;
    std::vector<std::uint32_t> log(m_cursor.step - before);
    mirror.log.read(log);
    const double each = watch.seconds() / double(log.size());
    for (const std::uint32_t changed : log)
        record(changed, m_direction, each);
}

void Engine::releaseFar()
{
    const Counters cleared{};
    m_blocks.broadcast<Counters>(m_blocks.make([&](const Block& block) { return m_mirrors[block].counters; }),
                                 {&cleared, 1});
    launchAll("gasSurveyFar", m_counters.far, m_counters.far);
    m_blocks.forEach([&](const Block& block) {
        launch("gasReleaseFar", block, block.session.over(m_counters.far, 4), m_counters.far, m_mirrors[block].moved);
    });
    const std::size_t far = m_counters.far;
    followCursor();
    // The span grows until what it releases repays going through the far bucket.
    const std::size_t released = std::size_t(m_counters.updates) + m_counters.signalArcs;
    if (released < 2 * far)
        m_cursor.delta *= 2;
    else if (released > 8 * far)
        m_cursor.delta /= 2;
    m_cursor.delta = std::max(m_cursor.leastDelta, m_cursor.delta);
}

void Engine::flood()
{
    const Stopwatch watch;
    const std::size_t n = m_cursor.n;
    m_floods = false;
    launchAll("gasPlant", n);
    launchAll("gasLinkSome", n);
    launchAll("gasVote", 1);
    launchAll("gasLinkRest", n, int(m_blocks.size() == 1));
    for (std::size_t other = 0; other < m_blocks.size() && m_blocks.size() > 1; ++other) {
        const SharedWords forest(m_mirrors.at(other).stamps.read());
        m_blocks.forEach([&](const Block& block) {
            launch("gasLinkForest", block, block.session.over(n, 4), block.session.share(forest));
        });
    }
    launchAll("gasPool", n);
    launchAll("gasSpread", n);
    readCounters(true);
    if (const std::uint32_t changed = std::exchange(m_counters.updates, 0); changed > 0) {
        ++m_cursor.step;
        record(changed, Direction::Flood, watch.seconds());
    }
}

bool Engine::advance(std::size_t most)
{
    const std::uint32_t before = m_cursor.step;
    while (m_cursor.step == before && m_counters.isDone == 0 && (m_counters.updates > 0 || m_counters.far > 0)) {
        if (m_floods)
            flood();
        else if (isNarrow())
            takeSmallSteps(most);
        else if (m_counters.updates == 0)
            releaseFar();
        else
            takeStep();
    }
    return m_cursor.step != before;
}

std::vector<std::uint32_t> Engine::frontier()
{
    commit();
    std::vector<std::uint32_t> listed(m_counters.updates);
    if (m_floods) {
        std::iota(listed.begin(), listed.end(), 0);
        return listed;
    }
    m_mirrors.front().updates.read(listed);
    const std::vector<std::byte> flags = m_mirrors.front().flags.read();
    std::erase_if(listed, [&](std::uint32_t v) { return flags[v] == std::byte{0}; });
    std::ranges::sort(listed);
    return listed;
}

std::vector<double> Engine::values(std::size_t output)
{
    settle();
    const Block& block = m_blocks.front();
    return block.session.computed<double>(m_cursor.n, [&](const device::Buffer<double>& out) {
        m_programs[block].launch("gasReadValues", block.session.over(m_cursor.n), m_cursor.n, std::uint32_t(output),
                                 m_mirrors[block].states, out);
    });
}

std::vector<double> Engine::lastValues()
{
    settle();
    for (Mirror& mirror : m_mirrors)
        mirror = {.states = mirror.states};
    return values();
}

std::vector<double> Engine::edgeStates()
{
    if (m_counters.isDone == 0)
        scatter();
    // An arc's state lives in the block of its head, and is zero in the others.
    return m_blocks.total(m_blocks.make([&](const Block& block) { return m_mirrors[block].edgeStates; }),
                          2 * m_graph.edgeCount());
}

} // namespace spectau::graph
