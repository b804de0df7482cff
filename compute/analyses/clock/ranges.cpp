#include "analyses/clock/ranges.h"

#include <bit>

namespace spectau::clock {
namespace {

constexpr std::size_t samplesInBlock = 128;
constexpr std::size_t mostFactors = 4096;

/// One block of factors, a launch at a time.
class RangeWorker {
public:
    RangeWorker(const device::Block& block, const Factors& factors, const Phase& phase)
        : m_block(block), m_factors(factors), m_phase(phase), m_launched{block.begin, block.begin},
          m_program(block.session.build(rangesSource())), m_values(block.session.share(phase.values())),
          m_breaks(block.session.share(phase.breaks())), m_wanted(block.session.allocate<std::size_t>(mostFactors)),
          m_partial(block.session.allocate<Total>(mostFactors + block.session.parts(SIZE_MAX, 1)))
    {
        const std::size_t blocks = divideUp(phase.size(), samplesInBlock);
        const std::size_t levels = std::bit_width(std::min(blocks, factors[block.end - 1] / samplesInBlock + 2));
        m_table = block.session.allocate<double>(2 * levels * blocks);
        m_program.launch("startTable", block.session.over(blocks, samplesInBlock), m_values, phase.size(),
                         phase.slope(), m_table);
        for (std::size_t level = 1; level < levels; ++level)
            m_program.launch("extendTable", block.session.over(blocks), m_table, blocks, level);
    }

    [[nodiscard]] bool isDone() const { return m_launched.end == m_block.end; }

    void launch()
    {
        const device::DeviceSession& session = m_block.session;
        const std::size_t affordable = 1 + session.device().cores() * 40'000'000 / m_phase.size();
        m_launched = {m_launched.end, std::min(m_block.end, m_launched.end + std::min(affordable, mostFactors))};
        if (m_launched.size() == 0)
            return;
        // Short factors cost the most, so each is cut up unless there are many.
        m_groups = std::min(session.parts(m_phase.size(), 16 * samplesInBlock),
                            (mostFactors + session.parts(SIZE_MAX, 1)) / m_launched.size());
        m_wanted.write(std::span(m_factors).subspan(m_launched.begin, m_launched.size()));
        m_program.launch(
            "totalRanges",
            session.groups(m_groups, m_launched.size()).doing(32 * double(m_launched.size() * m_phase.size())),
            m_values, m_phase.size(), m_phase.slope(), m_table, m_wanted,
            !m_phase.hasGaps()          ? 0
            : m_phase.isFromFrequency() ? 2
                                        : 1,
            m_breaks, m_partial);
    }

    /// Waits for the launch, and returns the number of factors that it took.
    std::size_t collect(Totals& totals) const
    {
        Totals parts(m_groups * m_launched.size());
        m_partial.read(parts);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            Total& total = totals[m_launched.begin + i / m_groups];
            total = {std::max(total.value, parts[i].value), total.count + parts[i].count};
        }
        return m_launched.size();
    }

private:
    const device::Block& m_block;
    const Factors& m_factors;
    const Phase& m_phase;
    Range m_launched;
    std::size_t m_groups = 0;
    device::Program m_program;
    device::Buffer<double> m_values, m_table;
    device::Buffer<std::uint32_t> m_breaks;
    device::Buffer<std::size_t> m_wanted;
    device::Buffer<Total> m_partial;
};

} // namespace

device::Source rangesSource()
{
    return {.files = {"clock/ranges.cl"}, .constants = {{"BLOCK", samplesInBlock}}, .usesDoubles = true};
}

Totals rangeTotals(const Factors& factors, const Phase& phase, device::DeviceGroup& devices,
                   const OnProgress& onProgress)
{
    return totalsBy(
        devices.cut(factors.size()), [&](const device::Block& block) { return RangeWorker(block, factors, phase); },
        double(factors.size()), onProgress);
}

} // namespace spectau::clock
