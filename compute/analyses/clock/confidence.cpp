#include "analyses/clock/confidence.h"

#include <boost/math/distributions/chi_squared.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

namespace spectau::clock {
namespace {

/// The autocovariance of a statistic's terms under one power law, at a lag of t averaging times, up to a factor.
/// It is formed in long double, because the difference that stands for the sampling of the phase cancels.
class Autocovariance {
public:
    Autocovariance(const Statistic& statistic, const Estimate& estimate)
        : m_order(statistic.order), m_alpha(estimate.alpha),
          m_filter(statistic.terms == Terms::Averaged ? 1 : static_cast<long double>(estimate.m)),
          m_inLimit(m_filter > 1 && m_alpha <= 0 && estimate.m * std::size_t(m_order + 1) > 100)
    {
    }

    [[nodiscard]] double operator()(long double t) const
    {
        constexpr std::array<std::array<int, 4>, 2> weights{{{6, -4, 1, 0}, {20, -15, 6, -1}}};
        long double sum = 0;
        for (int k = -m_order; k <= m_order; ++k)
            sum += weights[std::size_t(m_order - 2)][std::size_t(std::abs(k))] * ofPhase(t + k);
        return double(sum);
    }

private:
    [[nodiscard]] static long double powerLaw(long double t, int alpha)
    {
        t = std::abs(t);
        long double value = alpha % 2 != 0 && t > 0 ? std::log(t) : 1;
        for (int i = alpha; i < 3; ++i)
            value *= t;
        return value;
    }

    [[nodiscard]] long double ofPhase(long double t) const
    {
        if (m_inLimit)
            return powerLaw(t, m_alpha + 2);
        return 2 * powerLaw(t, m_alpha) - powerLaw(t - 1 / m_filter, m_alpha) - powerLaw(t + 1 / m_filter, m_alpha);
    }

    int m_order;
    int m_alpha;
    long double m_filter;
    bool m_inLimit;
};

/// The rule for first <= j <= last, of a function that is smooth except at the ends. Near those it is summed term by
/// term; between, it is integrated by Gauss-Legendre panels that double in width. So it has log(last - first) places.
void addSmoothStretch(std::size_t first, std::size_t last, std::size_t edge, std::vector<WeightedLag>& places)
{
    if (last < first + 5 * edge) {
        for (std::size_t j = first; j <= last; ++j)
            places.push_back({double(j), 1});
        return;
    }
    for (std::size_t j = 0; j < edge; ++j)
        places.insert(places.end(), {{double(first + j), 1}, {double(last - j), 1}});

    constexpr std::array<std::array<double, 2>, 4> rule{{{-0.8611363115940526, 0.3478548451374538},
                                                         {-0.3399810435848563, 0.6521451548625461},
                                                         {0.3399810435848563, 0.6521451548625461},
                                                         {0.8611363115940526, 0.3478548451374538}}};
    const double half = double(last - first) / 2;
    for (double near = double(edge) - 0.5; near < half;) {
        const double far = std::min(2 * near, half);
        for (const auto& [place, weight] : rule) {
            const double offset = (near + far) / 2 + place * (far - near) / 2;
            const double width = weight * (far - near) / 2;
            places.insert(places.end(), {{double(first) + offset, width}, {double(last) - offset, width}});
        }
        near = far;
    }
}

double greenhall(const Statistic& statistic, const Estimate& estimate)
{
    const Autocovariance covariance(statistic, estimate);
    const std::size_t stride = statistic.overlapping ? estimate.m : 1;
    const std::size_t reach = std::min(estimate.terms, std::size_t(statistic.order + 1) * stride);
    const auto term = [&](double j) {
        const double value = covariance(static_cast<long double>(j) / static_cast<long double>(stride));
        return (1 - j / double(estimate.terms)) * value * value;
    };
    double sum = term(double(reach)) - term(0);
    for (const auto& [lag, weight] : lagRule(reach, stride, 24))
        sum += 2 * weight * term(lag);
    return double(estimate.terms) * term(0) / sum;
}

/// Fills edfs between two known ones: by interpolation if that predicts the middle, else by halving.
void fillBetween(std::size_t first, std::size_t last, const std::vector<Estimate>& estimates, std::vector<double>& edfs,
                 const std::function<double(std::size_t)>& exactly)
{
    const auto interpolated = [&](std::size_t from, std::size_t to, std::size_t i) {
        const auto m = [&](std::size_t index) { return double(estimates[index].m); };
        return edfs[from] * std::pow(edfs[to] / edfs[from], std::log(m(i) / m(from)) / std::log(m(to) / m(from)));
    };
    std::vector<std::pair<std::size_t, std::size_t>> open{{first, last}};
    while (!open.empty()) {
        const auto [from, to] = open.back();
        open.pop_back();
        const std::size_t middle = (from + to) / 2;
        if (middle == from)
            continue;
        edfs[middle] = exactly(middle);
        if (estimates[to].m > estimates[from].m * 5 / 4 ||
            std::abs(interpolated(from, to, middle) / edfs[middle] - 1) > 3e-4) {
            open.insert(open.end(), {{from, middle}, {middle, to}});
            continue;
        }
        for (std::size_t i = from + 1; i < to; ++i)
            edfs[i] = i < middle ? interpolated(from, middle, i) : interpolated(middle, to, i);
    }
}

/// Greenhall's for the plain statistic that a total one extends, where no fit covers that.
double asFor(std::string_view name, std::size_t phases, const Estimate& estimate)
{
    const Statistic& plain = Statistic::named(name);
    return greenhall(plain,
                     {estimate.m, std::max<std::size_t>(1, plain.termCount(phases, estimate.m)), estimate.alpha});
}

/// The fits of NIST SP 1065, in the number q of taus that the record holds.
double ofTotal(const Statistic& statistic, std::size_t phases, const Estimate& estimate)
{
    using Pairs = std::array<std::pair<double, double>, 5>;
    const double q = double(phases - 1) / double(estimate.m);
    const int alpha = estimate.alpha;
    if (statistic.terms == Terms::Reflected) {
        if (alpha > 0)
            return asFor("oadev", phases, estimate);
        return alpha == 0 ? 1.5 * q : alpha == -1 ? 1.17 * q - 0.22 : 0.93 * q - 0.36;
    }
    if (statistic.order == 2) {
        constexpr Pairs fits{{{1.9, 2.1}, {1.2, 1.4}, {1.1, 1.2}, {0.85, 0.5}, {0.75, 0.31}}};
        const auto [b, c] = fits.at(std::size_t(2 - alpha));
        return estimate.m < 16 ? asFor("mdev", phases, estimate) : b * q - c;
    }
    if (estimate.m < 16 || alpha > 0)
        return asFor("ohdev", phases, estimate);
    constexpr Pairs fits{{{0.559, 1.004}, {0.868, 1.14}, {0.938, 1.696}, {0.974, 2.554}, {1.276, 3.149}}};
    const auto [b, c] = fits.at(std::size_t(-alpha));
    return q / (b + c / q);
}

/// The fit of Vernotte, Chen and Rubiola (2021). Towards half the record it goes over to 1.
double ofParabolic(std::size_t phases, const Estimate& estimate)
{
    const auto fit = [&](double p) {
        return 35 / (std::array{23, 27, 27, 28, 34}.at(std::size_t(2 - estimate.alpha)) * p - 12 * p * p);
    };
    const double share = double(estimate.m) / double(phases);
    constexpr double last = 0.278;
    if (share <= last)
        return fit(std::min(double(estimate.m) / double(estimate.terms), last / (1 - 2 * last)));
    return std::lerp(fit(last / (1 - 2 * last)), 1.0, std::log(share / last) / std::log(0.45 / last));
}

/// The fits of Howe and Peppler, as NIST SP 1065 lists them.
double ofTheo(std::size_t phases, const Estimate& estimate)
{
    const auto n = double(phases);
    const double r = 0.75 * double(estimate.m);
    const double k = 4.4 * n - 1;
    switch (estimate.alpha) {
    case 2:
        return 0.86 * (n + 1) * (n - double(estimate.m)) / (n - r) * r / (r + 1.14);
    case 1:
        return (4.798 * n * n - 6.374 * n * r + 12.387 * r) / (std::sqrt(r + 36.6) * (n - r)) * r / (r + 0.3);
    case 0:
        return ((4.1 * n + 0.8) / r - (3.1 * n + 6.5) / n) / (1 + 5.2 / std::pow(r, 1.5));
    case -1:
        return (2 * n * n - 1.3 * n * r - 3.5 * r) / (n * r) / (1 + 2.3 / std::pow(r, 3));
    default:
        return (k - 1) / (2.9 * r) * (k * k - 8.6 * r * k + 11.4 * r * r) / ((k - 2) * (k - 2));
    }
}

} // namespace

std::vector<WeightedLag> lagRule(std::size_t end, std::size_t stride, std::size_t edge)
{
    std::vector<WeightedLag> places;
    for (std::size_t first = 0; first < end; first += stride)
        addSmoothStretch(first, std::min(first + stride, end) - 1, edge, places);
    return places;
}

double degreesOfFreedom(const Statistic& statistic, std::size_t phases, const Estimate& estimate)
{
    return std::max(1.0, statistic.isTheo()                    ? ofTheo(phases, estimate)
                         : statistic.isTotalOrTheo()           ? ofTotal(statistic, phases, estimate)
                         : statistic.terms == Terms::Parabolic ? ofParabolic(phases, estimate)
                                                               : greenhall(statistic, estimate));
}

std::vector<double> degreesOfFreedom(const Statistic& statistic, std::size_t phases,
                                     const std::vector<Estimate>& estimates)
{
    std::vector<double> edfs(estimates.size());
    const auto exactly = [&](std::size_t i) { return degreesOfFreedom(statistic, phases, estimates[i]); };
    // Without overlap the count of terms falls in steps, and the sum is short anyway.
    const bool interpolates = estimates.size() > 200 && statistic.overlapping;
    for (std::size_t first = 0, last = 0; first < edfs.size(); first = ++last) {
        while (interpolates && estimates[first].m > 40 && last + 1 < edfs.size() &&
               estimates[last + 1].alpha == estimates[first].alpha)
            ++last;
        edfs[first] = exactly(first);
        edfs[last] = last == first ? edfs[first] : exactly(last);
        fillBetween(first, last, estimates, edfs, exactly);
    }
    return edfs;
}

double varianceBias(const Statistic& statistic, std::size_t phases, const Estimate& estimate)
{
    if (statistic.terms == Terms::Folded && statistic.order == 2)
        return std::array{0.94, 0.83, 0.73, 0.70, 0.69}.at(std::size_t(2 - estimate.alpha));
    if (statistic.terms == Terms::Folded && estimate.m > 1 && estimate.alpha <= 0)
        return std::array{0.995, 0.851, 0.771, 0.717, 0.679}.at(std::size_t(-estimate.alpha));
    if (statistic.terms != Terms::Reflected || estimate.alpha >= 0)
        return 1;
    return 1 - (estimate.alpha == -1 ? 1 / (3 * std::numbers::ln2) : 0.75) * double(estimate.m) / double(phases - 1);
}

Intervals::Factors Intervals::exactly(double edf) const
{
    using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    const boost::math::chi_squared_distribution<double, InDouble> distribution(edf);
    const double tail = (1 - m_confidence) / 2;
    return {std::sqrt(edf / quantile(complement(distribution, tail))), std::sqrt(edf / quantile(distribution, tail))};
}

Intervals::Factors Intervals::node(long index)
{
    const auto [entry, isNew] = m_nodes.try_emplace(index);
    if (isNew)
        entry->second = exactly(std::exp(double(index) / 256));
    return entry->second;
}

Intervals::Factors Intervals::at(double edf)
{
    if (!m_interpolates)
        return exactly(edf);
    const double place = 256 * std::log(edf);
    const Factors below = node(long(place));
    const Factors above = node(long(place) + 1);
    const double share = place - std::floor(place);
    return {std::lerp(below.lower, above.lower, share), std::lerp(below.upper, above.upper, share)};
}

} // namespace spectau::clock
