#pragma once

#include "analyses/common/run.h"

namespace spectau {

/// Of each column's finite values.
struct ColumnSurvey {
    std::vector<double> sums, squares; ///< About the centres that were given.
    std::vector<double> counts, negatives, positives, lows, highs;

    /// The survey of all ranks' rows, by the devices, on which the values then stay. Nothing where the host does
    /// better: in the CPU shape, for values that are not packed floats or have to be streamed, and for any whose
    /// squares leave the range of a float. `centres` may be empty.
    [[nodiscard]] static std::optional<ColumnSurvey> onDevices(const Array& values, const Run& run,
                                                               std::vector<double> centres = {});

    /// 1 for each row of those values that has a finite one.
    [[nodiscard]] std::vector<char> rowsWithValues(const Array& values) const;

    [[nodiscard]] static device::Source source() { return {{"common/survey.cl"}}; }
};

} // namespace spectau
