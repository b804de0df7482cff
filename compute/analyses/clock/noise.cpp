#include "analyses/clock/noise.h"

#include <algorithm>
#include <cmath>

namespace spectau::clock {
namespace {

/// The lag-1 autocorrelation, about its mean, of the Differences-th difference of every m-th phase. NaN if that is
/// constant.
template <int Differences>
double lagOneCorrelation(std::span<const double> phase, std::size_t m)
{
    const auto at = [&](std::size_t i) {
        const double* x = phase.data() + i * m;
        if constexpr (Differences == 0)
            return x[0];
        else if constexpr (Differences == 1)
            return x[m] - x[0];
        else if constexpr (Differences == 2)
            return (x[2 * m] - x[m]) - (x[m] - x[0]);
        else
            return (x[3 * m] - x[0]) - 3 * (x[2 * m] - x[m]);
    };
    const std::size_t count = (phase.size() - 1) / m + 1 - Differences;

    // One pass, with sums about a value of the series, which is as near to the mean as matters.
    std::size_t first = 0;
    while (first + 1 < count && std::isnan(at(first)))
        ++first;
    const double origin = at(first);
    double values = 0;
    double sum = 0;
    double squares = 0;
    double pairs = 0;
    double pairSum = 0;
    double products = 0;
    double previous = NAN;
    for (std::size_t i = first; i < count; ++i) {
        const double z = at(i) - origin;
        if (!std::isnan(z)) {
            values += 1;
            sum += z;
            squares += z * z;
        }
        if (!std::isnan(z + previous)) {
            pairs += 1;
            pairSum += z + previous;
            products += z * previous;
        }
        previous = z;
    }
    const double mean = sum / values;
    return (products - mean * pairSum + pairs * mean * mean) / (squares - sum * mean) * (values - 1) / pairs;
}

} // namespace

int noiseExponent(std::span<const double> phase, std::size_t m, int order)
{
    for (int k = 0;; ++k) {
        const double r = k == 0   ? lagOneCorrelation<0>(phase, m)
                         : k == 1 ? lagOneCorrelation<1>(phase, m)
                         : k == 2 ? lagOneCorrelation<2>(phase, m)
                                  : lagOneCorrelation<3>(phase, m);
        if (!std::isfinite(r))
            return 0;
        const double delta = r > -0.99 ? r / (1 + r) : -99;
        if (delta < 0.25 || k == order)
            return std::clamp(2 - 2 * k - int(std::round(2 * delta)), 2 - 2 * order, 2);
    }
}

} // namespace spectau::clock
