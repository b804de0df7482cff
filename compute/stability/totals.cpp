#include "stability/totals.h"

#include <bit>
#include <cmath>

namespace spectau::stability {
namespace {

constexpr std::size_t tasksInBatch = 16;
constexpr std::size_t mostTasks = 8192;

// These two are as in kernels/stability/terms.cl.
enum TermKind : std::uint8_t { RangeTerm, FirstDifference, SecondDifference, ThirdDifference, ThirdOfPairs };

struct Task {
    std::uint64_t first, count, stride, lag, reach;
};

/// What the kernels read, and what they are to do with it.
struct Work {
    TermKind kind;
    Phase::Samples a;
    Phase::Samples b = {};
    bool hasGaps = false;
    std::vector<Task> tasks = {};
};

/// The window of running extremes from which two overlapping ones make that of factor m.
std::size_t windowFor(std::size_t m)
{
    return std::bit_floor(m + 1);
}

Phase::Samples withGapsAs(const Phase::Samples& samples, double value)
{
    std::vector<double> values(samples.size());
    std::ranges::replace_copy_if(
        samples, values.begin(), [](double x) { return std::isnan(x); }, value);
    return Phase::Samples(std::move(values));
}

Work workFor(const Statistic& statistic, const Phase& phase, const std::vector<std::size_t>& factors)
{
    const Terms terms = statistic.terms;
    Work work{TermKind(statistic.order), statistic.order == 1 ? phase.timeError() : phase.values()};
    work.hasGaps = phase.hasGaps() && terms != Terms::Reflected;
    if (terms == Terms::Averaged) {
        work.kind = ThirdOfPairs;
        std::tie(work.a, work.b) = phase.prefixSums();
    } else if (terms == Terms::Reflected) {
        work.a = phase.reflected(factors.back());
    } else if (terms == Terms::Range) {
        work.kind = RangeTerm;
        work.b = phase.hasGaps() ? withGapsAs(work.a, HUGE_VAL) : work.a;
        work.a = phase.hasGaps() ? withGapsAs(work.a, -HUGE_VAL) : work.a;
    }

    // A missing phase shows as NaN in just the terms that touch it. A missing frequency spoils every term that spans
    // it, and so does a missing phase within an average.
    for (const std::size_t m : factors) {
        Task task{0, statistic.termCount(phase.size(), m), statistic.overlapping ? 1 : m, m, 0};
        if (terms == Terms::Averaged)
            task.reach = 3 * m - (phase.isFromFrequency() ? 1 : 0);
        else if (phase.isFromFrequency())
            task.reach = std::size_t(statistic.order) * m;
        if (terms == Terms::Reflected)
            task.first = factors.back() + 1 - m;
        if (terms == Terms::Range)
            task.lag = m + 1 - windowFor(m);
        work.tasks.push_back(task);
    }
    return work;
}

/// One block's way through its tasks, a launch at a time.
class Worker {
public:
    Worker(const device::Block& block, const Work& work, const Phase& phase, const std::vector<std::size_t>& factors)
        : m_block(block), m_work(work), m_factors(factors), m_launched{block.begin, block.begin},
          m_program(block.member.build({{"stability/terms.cl", "stability/sums_*.cl"}, {{"BATCH", tasksInBatch}}})),
          m_a(block.member.share(work.a)), m_b(work.b.empty() ? m_a : block.member.share(work.b)),
          m_breaks(block.member.share(phase.breaks())), m_tasks(block.member.allocate<Task>(mostTasks)),
          m_partial(block.member.allocate<Total>(2 * (mostTasks + tasksInBatch * block.member.parts(SIZE_MAX, 1))))
    {
    }

    [[nodiscard]] bool isDone() const { return m_launched.end == m_block.end; }

    void launch()
    {
        const device::Member& member = m_block.member;
        const bool vectorised = !m_work.hasGaps && m_work.tasks.back().stride == 1;
        const std::size_t mostTerms = member.device().units * (vectorised ? 300'000'000 : 50'000'000);
        m_launched.begin = m_launched.end;
        for (std::size_t terms = 0; !isDone() && terms < mostTerms && m_launched.size() < mostTasks; ++m_launched.end) {
            if (m_work.kind == RangeTerm &&
                windowFor(m_factors[m_launched.end]) != windowFor(m_factors[m_launched.begin]))
                break;
            terms += m_work.tasks[m_launched.end].count;
        }
        if (m_launched.size() == 0)
            return;
        while (m_work.kind == RangeTerm && m_window < windowFor(m_factors[m_launched.begin]))
            doubleWindow();

        // Factors rise, so the first task is the longest. Its terms are cut into as many segments as fill the device.
        const std::size_t batches = divideUp(m_launched.size(), tasksInBatch);
        const std::size_t longest = m_work.tasks[m_launched.begin].count;
        m_segments = std::min(member.parts(longest, 1024), divideUp(member.parts(SIZE_MAX, 1), batches));
        m_tasks.write(std::span(m_work.tasks).subspan(m_launched.begin, m_launched.size()));
        m_program.launch("totalTerms", member.groups(m_segments, batches), m_tasks, m_launched.size(),
                         divideUp(longest, m_segments), int(m_work.kind), int(m_work.hasGaps), m_a, m_b, m_breaks,
                         m_partial);
    }

    /// Waits for the launch, and returns the number of terms that it took.
    std::size_t collect(std::vector<Total>& totals) const
    {
        std::vector<Total> parts(m_segments * m_launched.size());
        m_partial.read(parts);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            Total& total = totals[m_launched.begin + i % m_launched.size()];
            total.value =
                m_work.kind == RangeTerm ? std::max(total.value, parts[i].value) : total.value + parts[i].value;
            total.count += parts[i].count;
        }
        std::size_t terms = 0;
        for (std::size_t t = m_launched.begin; t < m_launched.end; ++t)
            terms += m_work.tasks[t].count;
        return terms;
    }

private:
    void doubleWindow()
    {
        // The first two levels get fresh buffers, since the record itself must not be written; then two pairs take
        // turns.
        const device::Member& member = m_block.member;
        if (m_window <= 2) {
            m_spareA = member.allocate<double>(m_work.a.size());
            m_spareB = member.allocate<double>(m_work.a.size());
        }
        const std::size_t count = m_work.a.size() + 1 - 2 * m_window;
        m_program.launch("doubleWindow", member.over(count), m_a, m_b, count, m_window, m_spareA, m_spareB);
        std::swap(m_a, m_spareA);
        std::swap(m_b, m_spareB);
        m_window *= 2;
    }

    const device::Block& m_block;
    const Work& m_work;
    const std::vector<std::size_t>& m_factors;
    Range m_launched;
    std::size_t m_segments = 0;
    std::size_t m_window = 1;
    device::Program m_program;
    device::Buffer<double> m_a, m_b, m_spareA, m_spareB;
    device::Buffer<std::uint32_t> m_breaks;
    device::Buffer<Task> m_tasks;
    device::Buffer<Total> m_partial;
};

} // namespace

std::vector<Total> totalsOf(const Statistic& statistic, const Phase& phase, const std::vector<std::size_t>& factors,
                            device::Team& team, const std::function<void(double)>& onProgress)
{
    if (factors.empty())
        return {};
    const Work work = workFor(statistic, phase, factors);
    std::vector<double> termsBefore{0};
    for (const Task& task : work.tasks)
        termsBefore.push_back(termsBefore.back() + double(task.count));
    const device::Partition blocks = team.cut(factors.size(), [&](std::size_t i) { return termsBefore[i]; });
    auto workers = blocks.make([&](const device::Block& block) { return Worker(block, work, phase, factors); });

    std::vector<Total> totals(factors.size());
    for (std::size_t done = 0; !std::ranges::all_of(workers, &Worker::isDone);) {
        blocks.forEach([&](const device::Block& block) { workers[block].launch(); });
        for (const Worker& worker : workers)
            done += worker.collect(totals);
        onProgress(double(done) / termsBefore.back());
    }
    return totals;
}

} // namespace spectau::stability
