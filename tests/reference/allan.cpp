#include "reference/reference.h"

#include <algorithm>
#include <cmath>

namespace spectau::reference {
namespace {

using Real = long double;

struct Record {
    const Vector& samples;
    bool isFrequency;
    double tau0;

    [[nodiscard]] std::ptrdiff_t phases() const { return std::ssize(samples) + (isFrequency ? 1 : 0); }

    /// x[to] - x[from]; NaN if that needs a missing sample.
    [[nodiscard]] Real rise(std::ptrdiff_t from, std::ptrdiff_t to) const
    {
        if (!isFrequency)
            return Real(samples[std::size_t(to)]) - samples[std::size_t(from)];
        Real sum = 0;
        for (std::ptrdiff_t i = from; i < to; ++i)
            sum += Real(samples[std::size_t(i)]) * tau0;
        return sum;
    }

    [[nodiscard]] Real second(std::ptrdiff_t i, std::ptrdiff_t m) const
    {
        return rise(i + m, i + 2 * m) - rise(i, i + m);
    }

    /// x[to] - x[from], with the record reflected about its ends. At most one of the two lies beyond them.
    [[nodiscard]] Real extendedRise(std::ptrdiff_t from, std::ptrdiff_t to) const
    {
        const std::ptrdiff_t last = phases() - 1;
        if (from < 0)
            return rise(0, -from) + rise(0, to);
        return to > last ? rise(from, last) + rise(2 * last - to, last) : rise(from, to);
    }

    [[nodiscard]] Real range(std::ptrdiff_t i, std::ptrdiff_t m) const
    {
        std::vector<Real> values;
        for (std::ptrdiff_t j = i; j <= i + m; ++j)
            values.push_back(isFrequency ? rise(i, j) : samples[std::size_t(j)]);
        if ((std::erase_if(values, [](Real x) { return std::isnan(x); }) > 0 && isFrequency) || values.empty())
            return NAN;
        return std::ranges::max(values) - std::ranges::min(values);
    }
};

/// The mean square of the second differences of means of m, in a window of 3m values that is detrended and mirrored.
Real foldedSquare(std::vector<Real> window, std::size_t m)
{
    const std::size_t length = 3 * m;
    const std::size_t half = length / 2;
    Real slope = 0;
    for (std::size_t i = 0; i < half; ++i)
        slope += (window[length - half + i] - window[i]) / Real(half * (length - half));
    for (std::size_t i = 0; i < length; ++i)
        window[i] -= slope * Real(i);
    std::vector<Real> extended(window.rbegin(), window.rend());
    extended.insert(extended.end(), window.begin(), window.end());
    extended.insert(extended.end(), window.rbegin(), window.rend());
    Real squares = 0;
    for (std::size_t j = 0; j < 6 * m; ++j) {
        Real term = 0;
        for (std::size_t i = j; i < j + m; ++i)
            term += (extended[i] - 2 * extended[i + m] + extended[i + 2 * m]) / Real(m);
        squares += term * term;
    }
    return squares / Real(6 * m);
}

/// The term at i of a total or the parabolic deviation, scaled as those of MDEV, OHDEV and OADEV are.
Real windowTerm(const std::string& name, const Record& x, std::ptrdiff_t i, std::ptrdiff_t m)
{
    if (name == "pdev") {
        Real sum = 0;
        for (std::ptrdiff_t k = 0; k < m; ++k)
            sum += (Real(m - 1) / 2 - Real(k)) * x.rise(i + k, i + k + m);
        return 12 * sum / Real(m * m);
    }
    std::vector<Real> window;
    for (std::ptrdiff_t j = i; j < i + 3 * m; ++j)
        window.push_back(name == "htotdev" ? Real(m) * x.rise(j, j + 1) : x.rise(i, j));
    return std::sqrt(foldedSquare(window, std::size_t(m)));
}

/// With gaps, each k counts with the mean of its terms that are left. A window that spans a missing frequency has none.
Deviation theo1(const Record& x, std::ptrdiff_t m)
{
    Real sum = 0;
    std::size_t count = 0;
    for (std::ptrdiff_t k = 1; k <= m / 2; ++k) {
        Real squares = 0;
        std::size_t terms = 0;
        for (std::ptrdiff_t i = 0; i + m < x.phases(); ++i) {
            const Real term = x.rise(i + m - k, i + m) - x.rise(i, i + k);
            if (!std::isnan(term) && !std::isnan(x.rise(i, i + m))) {
                squares += term * term;
                ++terms;
            }
        }
        sum += squares / Real(terms) / Real(k);
        count += terms;
    }
    return {double(std::sqrt(sum / 0.75L) / (Real(m) * x.tau0)), count};
}

std::vector<Real> termsOf(const std::string& name, const Record& x, std::ptrdiff_t m)
{
    std::vector<Real> terms;
    const std::ptrdiff_t n = x.phases();
    const std::ptrdiff_t stride = name == "adev" || name == "hdev" ? m : 1;
    const auto add = [&](std::ptrdiff_t first, std::ptrdiff_t end, const auto& termAt) {
        for (std::ptrdiff_t i = first; i < end; i += stride)
            terms.push_back(termAt(i));
    };
    const auto ofWindow = [&](std::ptrdiff_t i) { return windowTerm(name, x, i, m); };
    if (name == "adev" || name == "oadev")
        add(0, n - 2 * m, [&](std::ptrdiff_t i) { return x.second(i, m); });
    if (name == "hdev" || name == "ohdev")
        add(0, n - 3 * m, [&](std::ptrdiff_t i) { return x.second(i + m, m) - x.second(i, m); });
    if (name == "totdev")
        add(1, n - 1, [&](std::ptrdiff_t i) { return x.extendedRise(i, i + m) - x.extendedRise(i - m, i); });
    if (name == "tierms")
        add(0, n - m, [&](std::ptrdiff_t i) { return x.rise(i, i + m); });
    if (name == "mtie")
        add(0, n - m, [&](std::ptrdiff_t i) { return x.range(i, m); });
    if (name == "pdev")
        add(0, n - 2 * m, ofWindow);
    if (name == "htotdev")
        add(0, n - 3 * m, ofWindow);
    if (name == "mtotdev" || name == "ttotdev")
        add(0, n - 3 * m + 1, ofWindow);
    if (name == "mdev" || name == "tdev")
        add(0, n - 3 * m + 1, [&](std::ptrdiff_t i) {
            Real mean = 0;
            for (std::ptrdiff_t j = i; j < i + m; ++j)
                mean += x.second(j, m) / Real(m);
            return mean;
        });
    std::erase_if(terms, [](Real term) { return std::isnan(term); });
    return terms;
}

} // namespace

Deviation deviation(const std::string& name, const Vector& samples, bool isFrequency, double tau0, std::size_t m)
{
    if (name == "theo1")
        return theo1({samples, isFrequency, tau0}, std::ptrdiff_t(m));
    const std::string summed = m > 1 ? name : name == "pdev" ? "oadev" : name == "htotdev" ? "ohdev" : name;
    const std::vector<Real> terms = termsOf(summed, {samples, isFrequency, tau0}, std::ptrdiff_t(m));
    if (terms.empty())
        return {NAN, 0};
    Real meanSquare = 0;
    for (const Real term : terms)
        meanSquare += term * term / Real(terms.size());
    const Real tau = Real(m) * tau0;
    const Real divisor = name == "tierms" ? 1
                         : name == "tdev" || name == "ttotdev"
                             ? 6
                             : (name.ends_with("hdev") || name == "htotdev" ? 6 : 2) * tau * tau;
    return {double(name == "mtie" ? std::ranges::max(terms) : std::sqrt(meanSquare / divisor)), terms.size()};
}

double greenhallEdf(int alpha, int order, std::size_t m, bool modified, bool overlapping, std::size_t terms)
{
    const Real filter = modified ? 1 : Real(m);
    const auto w = [](Real t, int a) {
        return t == 0 ? 0 : std::pow(std::abs(t), 3 - a) * (a % 2 != 0 ? std::log(std::abs(t)) : 1);
    };
    const auto u = [&](Real t) {
        if (filter > 1 && alpha <= 0 && m * std::size_t(order + 1) > 100)
            return w(t, alpha + 2);
        return 2 * w(t, alpha) - w(t - 1 / filter, alpha) - w(t + 1 / filter, alpha);
    };
    const auto v = [&](Real t) {
        if (order == 2)
            return 6 * u(t) - 4 * (u(t - 1) + u(t + 1)) + u(t - 2) + u(t + 2);
        return 20 * u(t) - 15 * (u(t - 1) + u(t + 1)) + 6 * (u(t - 2) + u(t + 2)) - u(t - 3) - u(t + 3);
    };
    const std::size_t stride = overlapping ? m : 1;
    const std::size_t last = std::min(terms, std::size_t(order + 1) * stride);
    Real sum = 0;
    for (std::size_t j = 0; j <= last; ++j)
        sum += (j == 0 || j == last ? 1 : 2) * (1 - Real(j) / Real(terms)) * std::pow(v(Real(j) / Real(stride)), 2);
    return double(Real(terms) * v(0) * v(0) / sum);
}

} // namespace spectau::reference
