#pragma once

#include "analyses/clock/statistic.h"

#include <unordered_map>
#include <vector>

namespace spectau::clock {

/// What the uncertainty of one deviation depends on.
struct Estimate {
    std::size_t m;
    std::size_t terms;
    int alpha;
};

struct WeightedLag {
    double lag, weight;
};

/// A short rule for the sum over the lags below `end` of a term's autocovariance, or its square. That has a kink or a
/// spike at each multiple of `stride`, and the `edge` lags on either side of those are taken one by one.
[[nodiscard]] std::vector<WeightedLag> lagRule(std::size_t end, std::size_t stride, std::size_t edge);

/// The equivalent degrees of freedom under one pure noise, at least 1: by Greenhall and Riley (2003), or by a published
/// fit.
[[nodiscard]] double degreesOfFreedom(const Statistic& statistic, std::size_t phases, const Estimate& estimate);

/// The same for estimates at rising m. In a long list, smooth stretches are interpolated to about 1e-4.
[[nodiscard]] std::vector<double> degreesOfFreedom(const Statistic& statistic, std::size_t phases,
                                                   const std::vector<Estimate>& estimates);

/// By how much a total variance falls short of the variance that it estimates, as a factor. 1 for the other statistics.
[[nodiscard]] double varianceBias(const Statistic& statistic, std::size_t phases, const Estimate& estimate);

/// Two-sided chi-squared intervals of a deviation.
class Intervals {
public:
    struct Factors {
        double lower, upper; ///< Times the deviation.
    };

    /// With `interpolates`, factors come from a table in ln edf that is filled as needed; they are then good to 1e-5.
    Intervals(double confidence, bool interpolates) : m_confidence(confidence), m_interpolates(interpolates) {}

    [[nodiscard]] Factors at(double edf);

private:
    [[nodiscard]] Factors exactly(double edf) const;
    [[nodiscard]] Factors node(long index);

    double m_confidence;
    bool m_interpolates;
    std::unordered_map<long, Factors> m_nodes;
};

} // namespace spectau::clock
