#pragma once

#include "ntf/sweeper.h"

namespace spectau::ntf {

/// Where one start ended.
struct Solution {
    Factors factors;
    double error = 0;           ///< Relative, from the direct residual.
    std::vector<double> errors; ///< After each sweep; NaN where it was too small to know without a direct pass.
    bool converged = false;
};

/// The result, in the data's own unit: columns of length 1, sorted by falling weight, with empty rows for the indices
/// that were left out.
[[nodiscard]] Result tabulate(const Dataset& dataset, const Problem& problem, const Solution& solution,
                              const std::vector<double>& errorsOfStarts);

} // namespace spectau::ntf
