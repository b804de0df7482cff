#pragma once

#include "analyses/common/analysis.h"

/// The analyses of clocks that go beyond one sigma-tau curve.
namespace spectau::clock {

/// The stability of each of three clocks, from records of their differences.
[[nodiscard]] Analysis corneredHat();

/// OADEV in a window that slides along the record.
[[nodiscard]] Analysis dynamicStability();

/// The spectral densities of phase and of frequency, and L(f).
[[nodiscard]] Analysis spectrum();

/// An oscillator's deviations, phase noise and drift together.
[[nodiscard]] Analysis dataSheet();

/// The record of an analysis that takes one clock. It warns if there are partners, which are passed over.
[[nodiscard]] inline const ClockRecord& firstClock(const Dataset& data, Run& run)
{
    const auto& record = std::get<ClockRecord>(data);
    if (record.partners)
        run.tell(done("This analysis takes one clock, so it is of " + record.name + " alone."));
    return record;
}

} // namespace spectau::clock
