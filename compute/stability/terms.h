#pragma once

#include "device/team.h"
#include "stability/phase.h"

namespace spectau::stability {

struct Total {
    double value = 0; ///< The sum of squared terms; for MTIE, the largest range.
    double count = 0; ///< The terms that touch no gap.
};

using Totals = std::vector<Total>;

/// Is given the share done, between launches of about 0.1 s. It may throw to end the work.
using OnProgress = std::function<void(double)>;

/// The part of `whole` between two shares.
[[nodiscard]] inline OnProgress partOf(const OnProgress& whole, double from, double to)
{
    return [=](double done) { whole(from + done * (to - from)); };
}

/// Terms that each come from a few samples, as kernels/stability/terms.cl defines them.
struct TermWork {
    enum Kind : std::uint8_t { Range, First, Second, Third, ThirdOfPairs, Ends };

    struct Task {
        std::uint64_t first, count, stride, lag, reach;
    };

    Kind kind;
    Phase::Samples a;
    Phase::Samples b = {};
    SharedSpan<const std::uint32_t> breaks = {}; ///< Empty if no term is to be left out.
    double slope = 0;                            ///< For Range: what each sample adds to the phase in `a`.
    std::vector<Task> tasks = {};                ///< For Range the lags are the factors m, which must rise.
};

/// A total for each task. The tasks are shared out among the team by their number of terms.
[[nodiscard]] Totals totalsOf(const TermWork& work, device::Team& team, const OnProgress& onProgress);

} // namespace spectau::stability
