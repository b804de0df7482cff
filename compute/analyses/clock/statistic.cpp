#include "analyses/clock/statistic.h"

#include <algorithm>
#include <cmath>

namespace spectau::clock {

std::size_t Statistic::termCount(std::size_t phases, std::size_t m) const
{
    const auto less = [](std::size_t a, std::size_t b) { return a > b ? a - b : 0; };
    if (isTheo())
        return m >= smallestTheoFactor && m % 2 == 0 ? less(phases, m) * (m / 2) : 0;
    if (terms == Terms::Averaged || (terms == Terms::Folded && order == 2))
        return less(phases + 1, 3 * m);
    if (terms == Terms::Reflected)
        return m <= phases / 2 ? less(phases, 2) : 0;
    return overlapping ? less(phases, std::size_t(order) * m) : less((phases - 1) / m + 1, std::size_t(order));
}

double Statistic::deviation(double total, double count, std::size_t m, double tau0) const
{
    if (terms == Terms::Range)
        return total;
    const auto factor = double(m);
    if (isTheo())
        return std::sqrt(total / (0.75 * 2 * count / factor)) / (factor * tau0);
    const bool isAveraged = terms == Terms::Averaged || (terms == Terms::Folded && order == 2);
    const double rms = std::sqrt(total / count) / (isAveraged ? factor : 1);
    if (order == 1)
        return rms;
    return inSeconds ? rms / std::sqrt(6.0) : rms / std::sqrt(order == 2 ? 2.0 : 6.0) / (factor * tau0);
}

const Statistic& Statistic::named(std::string_view name)
{
    return statistics.at(std::size_t(std::ranges::find(statistics, name, &Statistic::name) - statistics.begin()));
}

std::string_view noiseName(int alpha)
{
    constexpr std::array names{"white PM",       "flicker PM",      "white FM",     "flicker FM",
                               "random-walk FM", "flicker-walk FM", "random-run FM"};
    return names.at(std::size_t(2 - alpha));
}

} // namespace spectau::clock
