#include "analyses/clock/terms.h"

#include "analyses/clock/streaming.h"

#include <bit>

namespace spectau::clock {
namespace {

using Task = TermWork::Task;

constexpr std::size_t samplesInColumn = 128;
constexpr std::size_t bytesOfTask = sizeof(Task) + sizeof(Total);

/// For one launch. They leave most of a small memory to the samples.
std::size_t mostTasksIn(std::size_t capacity)
{
    return std::clamp<std::size_t>(capacity / 8 / bytesOfTask, 32, 8192);
}

/// The tasks that a group takes together. On a GPU more would not fit into its registers.
std::size_t batchOf(bool hasGpuShape)
{
    return hasGpuShape ? 4 : 32;
}

/// One block's way through its tasks, a launch at a time.
class TermWorker {
public:
    TermWorker(const device::Block& block, const TermWork& work)
        : m_block(block), m_work(work), m_launched{block.begin, block.begin},
          m_batch(batchOf(block.session.hasGpuShape())),
          m_program(block.session.build(termsSource(work.kind, block.session.hasGpuShape()))),
          m_a(block.session.share(work.a)), m_b(work.b.empty() ? m_a : block.session.share(work.b)),
          m_breaks(block.session.share(work.breaks)),
          m_tasks(block.session.allocate<Task>(std::min(mostTasksIn(block.session.capacity()), block.size()))),
          m_partial(
              block.session.allocate<Total>(std::min(m_tasks.size() * block.session.parts(SIZE_MAX, 1),
                                                     m_tasks.size() + 2 * m_batch * block.session.parts(SIZE_MAX, 1))))
    {
    }

    [[nodiscard]] bool isDone() const { return m_launched.end == m_block.end; }

    void launch()
    {
        const device::DeviceSession& session = m_block.session;
        const std::size_t mostTerms = session.device().cores() * (m_work.breaks.empty() ? 300'000'000 : 100'000'000);
        std::size_t longest = 0;
        m_launched.begin = m_launched.end;
        for (m_terms = 0;
             !isDone() && (m_terms < mostTerms || (m_launched.size() % m_batch != 0 && m_terms < 2 * mostTerms)) &&
             m_launched.size() < m_tasks.size();
             ++m_launched.end) {
            m_terms += m_work.tasks[m_launched.end].count;
            longest = std::max<std::size_t>(longest, m_work.tasks[m_launched.end].count);
        }
        const auto tasks = std::span(m_work.tasks).subspan(m_launched.begin, m_launched.size());
        if (tasks.empty())
            return;

        // The terms are cut into as many segments as fill the device.
        const std::size_t batches = divideUp(tasks.size(), m_batch);
        m_segments = std::min(session.parts(longest, 1024), divideUp(session.parts(SIZE_MAX, 1), batches));
        m_tasks.write(tasks);
        m_program.launch("totalTerms", session.groups(m_segments, batches).doing(16 * double(m_terms)), m_tasks,
                         tasks.size(), roundUp(divideUp(longest, m_segments), 512), int(!m_work.breaks.empty()), m_a,
                         m_b, m_breaks, m_partial);
    }

    /// Waits for the launch, and returns the number of terms that it took.
    std::size_t collect(Totals& totals) const
    {
        Totals parts(m_segments * m_launched.size());
        m_partial.read(parts);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            Total& total = totals[m_launched.begin + i % m_launched.size()];
            total.value += parts[i].value;
            total.count += parts[i].count;
        }
        return m_terms;
    }

private:
    const device::Block& m_block;
    const TermWork& m_work;
    Range m_launched;
    std::size_t m_batch;
    std::size_t m_terms = 0;
    std::size_t m_segments = 0;

    device::Program m_program;
    device::Buffer<double> m_a, m_b;
    device::Buffer<std::uint32_t> m_breaks;
    device::Buffer<Task> m_tasks;
    device::Buffer<Total> m_partial;
};

Totals totalsAtOnce(const TermWork& work, device::DeviceGroup& devices, const OnProgress& onProgress)
{
    if (work.tasks.empty())
        return {};
    std::vector<double> termsBefore{0};
    for (const Task& task : work.tasks)
        termsBefore.push_back(termsBefore.back() + double(task.count));
    const device::Partition blocks = devices.cut(work.tasks.size(), [&](std::size_t i) { return termsBefore[i]; });
    return totalsBy(
        blocks, [&](const device::Block& block) { return TermWorker(block, work); }, termsBefore.back(), onProgress);
}

/// The tasks whose lags are multiples of the period, as totalColumns in kernels/clock/sums_cpu.cl takes them.
Totals totalsInColumns(const TermWork& work, std::size_t period, device::DeviceSession& session)
{
    const std::size_t parts = std::min(session.device().units, period / samplesInColumn);
    const std::size_t count = work.tasks.size();
    const auto a = session.share(work.a);
    const auto partial = session.allocate<double>(parts * count);
    session.build(termsSource(work.kind, false))
        .launch("totalColumns", session.groups(parts), session.share(SharedSpan<const Task>(work.tasks)), count, period,
                work.a.size(), a, work.b.empty() ? a : session.share(work.b),
                session.allocate<double>(parts * 2 * divideUp(work.a.size(), period) * samplesInColumn), partial);
    Totals totals;
    for (const Task& task : work.tasks)
        totals.push_back({0, double(task.count)});
    for (std::size_t i = 0; const double total : partial.read())
        totals[i++ % count].value += total;
    return totals;
}

/// On one CPU device, the long octave lags of a long record are taken in columns.
Totals totalsInMemory(const TermWork& work, device::DeviceGroup& devices, const OnProgress& onProgress)
{
    constexpr std::size_t leastSamples = 1 << 19;
    constexpr std::size_t mostRows = 256;
    const std::size_t period = std::bit_ceil(work.a.size() / mostRows);
    const auto isInColumn = [&](const Task& task) {
        return task.lag % period == 0 && task.first == 0 && task.stride == 1;
    };
    const auto inColumns = std::size_t(std::ranges::count_if(work.tasks, isInColumn));
    if (work.a.size() < leastSamples || !work.breaks.empty() || work.kind == TermWork::Ends || inColumns < 3 ||
        8 * inColumns < work.tasks.size() || !devices.hasCpuShape() || devices.shares().size() > 1 ||
        devices.room().all < 32 * work.a.size())
        return totalsAtOnce(work, devices, onProgress);
    std::array parts{work, work};
    std::erase_if(parts[0].tasks, isInColumn);
    std::erase_if(parts[1].tasks, std::not_fn(isInColumn));
    const std::array found{totalsAtOnce(parts[0], devices, onProgress),
                           totalsInColumns(parts[1], period, devices.cut(1).front().session)};
    Totals totals;
    std::array<std::size_t, 2> next{};
    for (const Task& task : work.tasks) {
        const std::size_t part = isInColumn(task) ? 1 : 0;
        totals.push_back(found[part][next[part]++]);
    }
    return totals;
}

} // namespace

device::Source termsSource(TermWork::Kind kind, bool hasGpuShape)
{
    return {.files = {"clock/terms.cl", "clock/sums_*.cl"},
            .constants = {{"BATCH", batchOf(hasGpuShape)}, {"KIND", kind}, {"COLUMN", samplesInColumn}},
            .usesDoubles = true};
}

Totals totalsOf(const TermWork& work, device::DeviceGroup& devices, const OnProgress& onProgress)
{
    constexpr std::size_t leastSamples = 256;
    const device::MemoryFootprint room = devices.room();
    const std::size_t ofTasks = std::min(work.tasks.size(), mostTasksIn(room.all)) * bytesOfTask +
                                2 * batchOf(devices.hasGpuShape()) * sizeof(Total) * devices.mostParts() + 8192;
    const std::size_t ofSample =
        sizeof(double) * (work.b.empty() ? 1 : 2) + (work.breaks.empty() ? 0 : sizeof(std::uint32_t));
    const std::size_t samples =
        std::min((room.all - std::min(room.all, ofTasks)) / ofSample, room.largestBuffer / sizeof(double));
    if (work.a.size() < samples || work.kind == TermWork::Ends || work.tasks.empty())
        return totalsInMemory(work, devices, onProgress);
    if (samples < leastSamples)
        throw device::tooLittleMemory(devices.cut(1).front().session.device(), ofTasks + leastSamples * ofSample,
                                      room.all);
    return streamedTotals(
        work, samples, [&](const TermWork& part) { return totalsAtOnce(part, devices, [](double) {}); }, onProgress);
}

} // namespace spectau::clock
