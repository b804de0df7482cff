#include "analyses/clock/blocks.h"

#include <bit>
#include <cmath>

namespace spectau::clock {
namespace {

/// As in kernels/clock/blocks.cl.
struct Plan {
    std::uint64_t m, block, first, end, subgroup, room, reach, ofFrequency, listed;
};

/// One block of factors, a launch at a time.
class BlockWorker {
public:
    BlockWorker(const device::Block& block, const Stretch& stretch, const Phase& phase, const Phase::Samples& values)
        : m_block(block), m_stretch(stretch), m_phase(phase), m_next(block.begin),
          m_program(block.session.build(blocksSource())), m_isFolded(stretch.statistic.terms == Terms::Folded),
          m_runs(m_isFolded && phase.hasGaps() ? phase.unbrokenRuns() : std::vector<Range>()),
          m_values(block.session.share(values)), m_breaks(block.session.share(phase.breaks())),
          m_list(block.session.allocate<std::size_t>(
              2 * std::min<std::size_t>(1 + (phase.hasGaps() ? phase.size() / 8 : 0), 1 << 16))),
          m_partial(block.session.allocate<Total>(block.session.parts(SIZE_MAX, 1)))
    {
    }

    [[nodiscard]] bool isDone() const { return m_next == m_block.end; }

    void launch()
    {
        if (isDone())
            return;
        const device::DeviceSession& session = m_block.session;
        const std::size_t m = m_stretch.factors[m_next];
        m_windows = m_stretch.statistic.termCount(m_phase.size(), m);
        m_plan.m = m;
        m_plan.block = std::min(std::max<std::size_t>(3 * m, m_isFolded ? 16 : 64), m_windows);
        m_plan.room = m_plan.block + 3 * m + 2;
        m_plan.subgroup = std::min(std::bit_ceil(m_plan.room / 32), session.groupSize());
        m_plan.reach = m_phase.hasGaps() ? 2 * m - (m_phase.isFromFrequency() ? 1 : 0) : 0;
        m_plan.ofFrequency = m_stretch.statistic.order == 3 ? 1 : 0;
        m_plan.first = m_plan.end;
        const std::size_t subgroups = session.groupSize() / m_plan.subgroup;
        const std::size_t perGroup = subgroups * 4 * m_plan.room;
        if (m_workspace.size() < perGroup) {
            m_workspace = {};
            const std::size_t room = std::min(session.device().largestBuffer, session.memoryLeft()) / sizeof(double);
            m_workspace = session.allocate<double>(std::max(perGroup, std::min(9 * m_phase.size() + 2048, room)));
        }
        const std::size_t jobsOfBlock = m_isFolded ? 2 : 1;
        const std::size_t fitting = std::min(m_workspace.size() / perGroup, m_partial.size() / 2) / jobsOfBlock;
        const bool isLong = session.hasGpuShape() && m_plan.room > longRoom && fitting > 0;
        const std::size_t blocks = takeBlocks(isLong ? fitting : SIZE_MAX);
        const std::size_t jobs = blocks * jobsOfBlock;
        const double work = 64 * double(jobs) * double(m_plan.room);
        m_groups = 0;
        if (blocks == 0)
            return;
        if (isLong)
            return launchLong(jobs, work);

        // As many groups as fill the device, and as have room. More long blocks than cores would only crowd the cache.
        m_groups = std::min(session.parts(divideUp(jobs, subgroups), 1), m_workspace.size() / perGroup);
        if (!session.hasGpuShape() && m_plan.room > 4096)
            m_groups = std::min<std::size_t>(m_groups, session.device().units);
        const device::Grid grid = session.groups(m_groups).doing(work);
        if (m_isFolded)
            m_program.launch("totalFolded", grid, m_plan, m_values, m_list, m_workspace, m_partial);
        else
            m_program.launch("totalParabolic", grid, m_plan, m_values, m_breaks, m_workspace, m_partial);
    }

    /// Waits for the launch, and returns the number of windows that it took.
    std::size_t collect(Totals& totals)
    {
        if (isDone())
            return 0;
        Totals parts(m_groups);
        m_partial.read(parts);
        const auto m = double(m_plan.m);
        const double scale = m_isFolded ? 1 / (6 * m) : 144 / std::pow(m, 4);
        for (const Total& part : parts) {
            totals[m_next].value += scale * part.value;
            totals[m_next].count += part.count;
        }
        const std::size_t taken = m_plan.end - m_plan.first;
        if (m_plan.end == m_windows) {
            // Rounding can take the total of a record with no noise below zero.
            totals[m_next].value = std::max(totals[m_next].value, 0.0);
            m_plan.end = 0;
            ++m_next;
        }
        return taken;
    }

private:
    /// As in kernels/clock/long_blocks.cl.
    enum Stage : std::uint8_t { Fit, Sums, WrittenSums, Tables, WrittenTables, Totalling };

    /// Past so many values, a block is too long for one group of a GPU.
    static constexpr std::size_t longRoom = 16384;

    void launchLong(std::size_t jobs, double work)
    {
        const device::DeviceSession& session = m_block.session;
        const std::size_t groups =
            std::min({m_partial.size() / jobs, m_plan.room / (longRoom / 8), session.groupSize()});
        m_groups = groups * jobs;
        const auto shares = session.allocate<double>(3 * 4 * m_groups);
        for (const Stage stage : {Fit, Sums, WrittenSums, Tables, WrittenTables, Totalling})
            if (m_isFolded || (stage != Tables && stage != WrittenTables))
                m_program.launch("totalLongBlocks", session.groups(groups, jobs).doing(work), m_plan, int(m_isFolded),
                                 int(stage), m_values, m_list, m_breaks, m_workspace, shares, m_partial);
    }

    /// Sets the end of this launch's windows, and returns the number of their blocks, which is at most `most`.
    std::size_t takeBlocks(std::size_t most)
    {
        const std::size_t affordable = divideUp(m_block.session.device().cores() << 21, m_plan.block);
        m_plan.end = std::min(m_windows, m_plan.first + std::min(affordable, most) * m_plan.block);
        if (m_isFolded && m_phase.hasGaps())
            return m_plan.listed = listBlocks(std::min(most, m_list.size() / 2));
        return divideUp(m_plan.end - m_plan.first, m_plan.block);
    }

    /// Lists the blocks of this launch's windows that lie between gaps, and returns their number. If there are more
    /// than `most`, the launch ends sooner.
    std::size_t listBlocks(std::size_t most)
    {
        const std::size_t span = m_phase.size() + 1 - m_windows;
        std::vector<std::size_t> list;
        auto run = std::ranges::upper_bound(m_runs, m_plan.first, {}, &Range::end);
        for (; run != m_runs.end() && run->begin < m_plan.end; ++run) {
            if (run->size() < span)
                continue;
            const std::size_t end = std::min<std::size_t>(run->end + 1 - span, m_plan.end);
            for (std::size_t begin = std::max<std::size_t>(run->begin, m_plan.first); begin < end;
                 begin += m_plan.block) {
                if (list.size() == 2 * most) {
                    m_plan.end = begin;
                    break;
                }
                list.insert(list.end(), {begin, std::min<std::size_t>(m_plan.block, end - begin)});
            }
        }
        if (!list.empty())
            m_list.write(list);
        return list.size() / 2;
    }

    const device::Block& m_block;
    const Stretch& m_stretch;
    const Phase& m_phase;
    std::size_t m_next;
    Plan m_plan{};
    std::size_t m_windows = 0;
    std::size_t m_groups = 0;
    device::Program m_program;
    bool m_isFolded;
    std::vector<Range> m_runs;
    device::Buffer<double> m_values, m_workspace;
    device::Buffer<std::uint32_t> m_breaks;
    device::Buffer<std::size_t> m_list;
    device::Buffer<Total> m_partial;
};

} // namespace

device::Source blocksSource()
{
    return {.files = {"clock/subgroups.cl", "clock/blocks.cl", "clock/long_blocks.cl"}, .usesDoubles = true};
}

std::size_t bytesBesideBlocks(std::size_t m, std::size_t windows, bool hasCpuShape)
{
    // The subgroups of a group have 64 places for each item, or one subgroup has all.
    const std::size_t room = std::min(std::max<std::size_t>(3 * m, 64), windows) + 3 * m + 2;
    return 4 * sizeof(double) * std::max<std::size_t>(room, hasCpuShape ? 0 : device::KernelShape::gpuGroup * 64);
}

Totals blockTotals(const Stretch& stretch, const Phase& phase, device::DeviceGroup& devices,
                   const OnProgress& onProgress)
{
    double windows = 0;
    for (const std::size_t m : stretch.factors)
        windows += double(stretch.statistic.termCount(phase.size(), m));
    const Phase::Samples values = phase.filled();
    return totalsBy(
        devices.cut(stretch.factors.size()),
        [&](const device::Block& block) { return BlockWorker(block, stretch, phase, values); }, windows, onProgress);
}

} // namespace spectau::clock
