#pragma once

#include "analyses/ntf/descent.h"

namespace spectau::ntf {

/// Gives each row of a matrix problem its exact non-negative amounts of some spectra, by least squares over the bands
/// that the row has. `spectra` is the problem's last factor. A row with too few bands to tell has NaN.
///
/// It runs on the host, in double precision: like spectra magnify the rounding of float32 beyond use. It reads each
/// value once, and so needs no more of the problem than its outline.
[[nodiscard]] Solution solveAmounts(const Array& values, const Problem& problem, const std::vector<double>& spectra,
                                    bool sumsToOne, Run& run);

/// The spectra of a solution, each scaled so that the rows' amounts come nearest to a sum of one. No shape changes, and
/// the first `fixed` keep their scale too.
[[nodiscard]] std::vector<double> spectraForSumOfOne(const Solution& solution, std::size_t rank, std::size_t fixed);

} // namespace spectau::ntf
