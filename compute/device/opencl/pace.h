#pragma once

#include "base/stopwatch.h"

#include <cstddef>
#include <optional>

namespace spectau::device {

/// Sizes the slices of one kernel's launches by the time that the last took.
///
/// A GPU that drives a display shows nothing while a launch runs, and its driver ends one that takes seconds. Compute
/// units say little about speed, so it is measured. A slice is a run of whole groups, so no result depends on the cuts.
class Pace {
public:
    /// Well under 100 ms, since groups differ in their work and a GPU may slow down as it warms.
    static constexpr double targetSeconds = 0.03;

    /// The groups of the next slice, each with so much work. `least` of them run side by side in the time of one.
    [[nodiscard]] std::size_t groups(double workOfGroup, std::size_t least) const;

    /// Whether the next slice is to be waited for and timed.
    [[nodiscard]] bool needsTiming() const { return !m_sinceSettled || m_sinceSettled->seconds() > 1; }
    void record(double work, double seconds);

private:
    double m_affordable = 2e7; ///< At first, what the slowest GPU does in that time.
    std::optional<Stopwatch> m_sinceSettled;
};

} // namespace spectau::device
