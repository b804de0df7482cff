#include "analyses/clock/windows.h"

#include "analyses/clock/blocks.h"
#include "analyses/clock/ranges.h"

namespace spectau::clock {
namespace {

constexpr std::size_t leastSamples = 256;
constexpr std::size_t bytesOfSample = 16; // With its count of gaps, and its share of MTIE's table or a list of blocks.

class Cutter {
public:
    Cutter(const Stretch& stretch, const Phase& phase, device::DeviceGroup& devices)
        : m_stretch(stretch), m_isRange(stretch.statistic.terms == Terms::Range),
          m_phase(m_isRange ? phase : phase.withGapsFilled()), m_devices(devices)
    {
    }

    [[nodiscard]] Totals totals(const OnProgress& onProgress) const
    {
        const Factors& factors = m_stretch.factors;
        if (std::ranges::all_of(factors, [&](std::size_t m) { return samplesThatFit(m) >= m_phase.size(); }))
            return totalsAtOnce(factors, m_phase, onProgress);
        std::size_t needed = 0;
        for (const std::size_t m : factors)
            needed = std::max(needed, fixedBytes(m) + bytesOfSample * samplesNeeded(m));
        if (needed > m_devices.room().all)
            throw device::tooLittleMemory(m_devices.cut(1).front().session.device(), needed, m_devices.room().all);

        Totals totals;
        for (const std::size_t m : factors) {
            const auto share = [&](std::size_t done) { return double(done) / double(factors.size()); };
            totals.push_back(totalInParts(m, partOf(onProgress, share(totals.size()), share(totals.size() + 1))));
        }
        return totals;
    }

private:
    [[nodiscard]] std::size_t windowsAt(std::size_t m) const
    {
        return m_stretch.statistic.termCount(m_phase.size(), m);
    }

    [[nodiscard]] std::size_t spanAt(std::size_t m) const { return m_phase.size() + 1 - windowsAt(m); }

    [[nodiscard]] std::size_t fixedBytes(std::size_t m) const
    {
        return 8192 + 128 * m_devices.mostParts() +
               (m_isRange ? bytesBesideRanges : bytesBesideBlocks(m, windowsAt(m), m_devices.hasCpuShape()));
    }

    /// So that parts overlap by half at most.
    [[nodiscard]] std::size_t samplesNeeded(std::size_t m) const
    {
        return std::min(m_phase.size(), leastSamples + (m_isRange ? 0 : 2 * spanAt(m)));
    }

    [[nodiscard]] std::size_t samplesThatFit(std::size_t m) const
    {
        const device::MemoryFootprint room = m_devices.room();
        return std::min((room.all - std::min(room.all, fixedBytes(m))) / bytesOfSample,
                        room.largestBuffer / sizeof(double));
    }

    [[nodiscard]] Totals totalsAtOnce(const Factors& factors, const Phase& phase, const OnProgress& onProgress) const
    {
        return m_isRange ? rangeTotals(factors, phase, m_devices, onProgress)
                         : blockTotals({m_stretch.statistic, factors}, phase, m_devices, onProgress);
    }

    [[nodiscard]] Total totalInParts(std::size_t m, const OnProgress& onProgress) const
    {
        const std::size_t room = std::max(samplesThatFit(m), samplesNeeded(m));
        const std::size_t windows = windowsAt(m);
        const std::size_t span = spanAt(m);
        const bool isShortened = m_isRange && span > room / 2;
        const std::size_t step = isShortened ? room / 2 - 1 : room + 1 - span;
        Total total;
        for (std::size_t first = 0; first < windows; first += step) {
            const std::size_t count = std::min(step, windows - first);
            const Total part =
                isShortened
                    ? totalsAtOnce({count + 2}, m_phase.extremesOfWindows({first, first + count}, m), [](double) {})[0]
                    : totalsAtOnce({m}, m_phase.part({first, first + count + span - 1}), [](double) {})[0];
            total = {m_isRange ? std::max(total.value, part.value) : total.value + part.value,
                     total.count + part.count};
            onProgress(double(first + count) / double(windows));
        }
        return total;
    }

    const Stretch& m_stretch;
    bool m_isRange;
    Phase m_phase;
    device::DeviceGroup& m_devices;
};

} // namespace

Totals windowTotals(const Stretch& stretch, const Phase& phase, device::DeviceGroup& devices,
                    const OnProgress& onProgress)
{
    return stretch.factors.empty() ? Totals() : Cutter(stretch, phase, devices).totals(onProgress);
}

} // namespace spectau::clock
