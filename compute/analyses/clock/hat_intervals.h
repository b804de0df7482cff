#pragma once

#include "analyses/clock/confidence.h"
#include "analyses/clock/curves.h"

/// The intervals of a three-cornered hat. A clock's variance there is the covariance of the two pairs that it is in.
namespace spectau::clock {

/// For each clock and each point, the degrees of freedom of its two pairs together. Clock c is in the pairs c and c
/// + 2. The pairs have the same gaps, and so the same points.
[[nodiscard]] std::array<std::vector<double>, 3>
freedomOfPairs(const Statistic& statistic, std::array<Curves, 3>& sides, const std::array<Curve, 3>& pairs);

/// Intervals of a covariance whose true value is not negative.
class CovarianceIntervals {
public:
    struct Bounds {
        double lower, upper; ///< A lower bound of 0 means that it cannot be told from none.
    };

    CovarianceIntervals(double confidence, bool interpolates);

    /// `scale` is the product of the two pairs' deviations. `opposite` is the variance of the third pair.
    [[nodiscard]] Bounds of(double covariance, double scale, double opposite, double freedom);

private:
    Intervals m_central;
    Intervals m_oneSided; ///< Its lower end leaves out all that the central interval's two ends do.
};

} // namespace spectau::clock
