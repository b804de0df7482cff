// A squared difference is a sum of squares, which come from prefix sums, and of products of samples a multiple of m
// apart. The autocorrelation has every such product; those too near an end to belong to a term are taken off again.

#include "analyses/clock/correlation.h"

#include "base/parallel.h"
#include "numerics/fourier.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <map>
#include <numeric>

namespace spectau::clock {
namespace {

using Values = std::span<const double>;

class Correlator {
public:
    /// Entry i is the sum over p of a[p] b[p + i], for i + a.size() <= reach; b counts as 0 beyond its end.
    /// It lasts until the next call.
    Values operator()(Values a, Values b, std::size_t reach)
    {
        // Planning a short transform takes longer than all its runs, so short ones come in few sizes.
        const std::size_t size = numerics::Fourier::quickSize(reach < 65536 ? std::bit_ceil(reach) : reach);
        auto& [first, second] = m_transforms.try_emplace(size, size, size).first->second;
        first.forward(a);
        second.forward(b);
        std::ranges::transform(first.spectrum(), second.spectrum(), second.spectrum().begin(), [&](auto x, auto y) {
            return std::complex(x.real() * y.real() + x.imag() * y.imag(), x.real() * y.imag() - x.imag() * y.real()) *
                   (1 / double(size));
        });
        second.backward();
        return second.values();
    }

private:
    std::map<std::size_t, std::pair<numerics::Fourier, numerics::Fourier>> m_transforms;
};

/// For each m up to `most`, the sum of x[p] x[p + lag m] over p < length m. Of a range of m, the upper half has a
/// rectangle of products in common, which is one correlation; what is left are two ranges of half the size.
std::vector<double> endProducts(Values x, std::size_t length, std::size_t lag, std::size_t most,
                                const std::function<void()>& poll)
{
    std::vector<double> sums(most + 1);
    Correlator correlate;
    for (std::vector<Range> open{{0, most + 1}}; !open.empty();) {
        const auto [begin, end] = open.back();
        open.pop_back();
        const Values from = x.subspan(length * begin);
        if (end - begin <= 256) {
            for (std::size_t m = begin; m < end; ++m)
                sums[m] +=
                    std::transform_reduce(from.data(), from.data() + length * (m - begin), from.data() + lag * m, 0.0);
            continue;
        }
        poll();
        const std::size_t middle = (begin + end) / 2;
        const std::size_t count = length * (middle - begin);
        const std::size_t reach = count + lag * (end - 1 - middle);
        const Values products = correlate(from.first(count), from.subspan(lag * middle, reach), reach);
        for (std::size_t m = middle; m < end; ++m)
            sums[m] += products[lag * (m - middle)];
        open.insert(open.end(), {{begin, middle}, {middle, end}});
    }
    return sums;
}

constexpr std::array<std::array<double, 4>, 3> allWeights{{{1, -1}, {1, -2, 1}, {1, -3, 3, -1}}};

/// The differences in which the missing value at `at` is the first missing one, and stands at that Place. `present` is
/// 1 or 0 for each value.
template <int Order, int Place>
[[gnu::always_inline]] inline void addDifferencesAt(const double* at, const double* present, Range lags,
                                                    double* __restrict sums, double* __restrict counts)
{
    for (auto m = std::ptrdiff_t(lags.begin); m < std::ptrdiff_t(lags.end); ++m) {
        double difference = 0;
        double isFirst = 1;
#pragma GCC unroll 4
        for (int k = 0; k <= Order; ++k) {
            difference += allWeights[Order - 1][std::size_t(k)] * at[(k - Place) * m];
            isFirst *= k < Place ? present[(k - Place) * m] : 1;
        }
        sums[m] += isFirst * difference * difference;
        counts[m] += isFirst;
    }
}

template <int Order, int... Places>
[[gnu::always_inline]] inline void addDifferencesAtEach(Values filled, const double* present, std::size_t gap,
                                                        Range lags, double* sums, double* counts)
{
    // A difference must lie within the values.
    const auto within = [&](int place) {
        const std::size_t before = place > 0 ? gap / std::size_t(place) : SIZE_MAX;
        const std::size_t after = place < Order ? (filled.size() - 1 - gap) / std::size_t(Order - place) : SIZE_MAX;
        return Range{lags.begin, std::min(lags.end, std::min(before, after) + 1)};
    };
    (addDifferencesAt<Order, Places>(&filled[gap], present + gap, within(Places), sums, counts), ...);
}

SPECTAU_VECTORISED void addDifferencesAtGaps(Values filled, const double* present,
                                             const std::vector<std::size_t>& missing, int order, Range lags,
                                             double* sums, double* counts)
{
    for (const std::size_t gap : missing) {
        if (order == 1)
            addDifferencesAtEach<1, 0, 1>(filled, present, gap, lags, sums, counts);
        else if (order == 2)
            addDifferencesAtEach<2, 0, 1, 2>(filled, present, gap, lags, sums, counts);
        else
            addDifferencesAtEach<3, 0, 1, 2, 3>(filled, present, gap, lags, sums, counts);
    }
}

} // namespace

std::pair<std::vector<double>, std::vector<double>> differencesAtGaps(const std::vector<double>& filled,
                                                                      const std::vector<std::size_t>& missing,
                                                                      int order, std::size_t most,
                                                                      const std::function<void()>& poll)
{
    constexpr std::size_t lagsInCache = 512;
    std::vector present(filled.size(), 1.0);
    for (const std::size_t gap : missing)
        present[gap] = 0;
    std::vector<double> sums(most + 1);
    std::vector<double> counts(most + 1);
    parallelFor(divideUp(most, lagsInCache), [&](std::size_t piece) {
        poll();
        addDifferencesAtGaps(filled, present.data(), missing, order,
                             {1 + piece * lagsInCache, 1 + std::min((piece + 1) * lagsInCache, most)}, sums.data(),
                             counts.data());
    });
    return {std::move(sums), std::move(counts)};
}

std::vector<double> squaredDifferences(const std::vector<double>& values, int order, std::size_t most,
                                       const std::function<void()>& poll)
{
    const auto d = std::size_t(order);
    const std::array<double, 4>& weights = allWeights.at(d - 1);
    const std::size_t size = values.size();
    const std::vector<double> reversed(values.rbegin(), values.rend());

    // Each job gives, for every m, products that count with one weight.
    std::vector<std::function<std::vector<double>()>> jobs;
    std::vector<double> jobWeights{2};
    jobs.emplace_back([&] {
        Correlator correlate;
        const Values products = correlate(values, values, size + d * most);
        std::vector<double> sums(most + 1);
        for (std::size_t m = 1; m <= most; ++m)
            for (std::size_t j = 0; j < d; ++j)
                for (std::size_t k = j + 1; k <= d; ++k)
                    sums[m] += weights[j] * weights[k] * products[(k - j) * m];
        return sums;
    });
    for (std::size_t j = 1; j < d; ++j) {
        for (std::size_t k = j + 1; k <= d; ++k) {
            for (const Values x : {Values(values), Values(reversed)}) {
                jobs.emplace_back([=, &poll] { return endProducts(x, j, k - j, most, poll); });
                jobWeights.push_back(-2 * weights[j] * weights[k]);
            }
        }
    }
    std::vector<std::vector<double>> parts(jobs.size());
    parallelFor(jobs.size(), [&](std::size_t i) { parts[i] = jobs[i](); });

    std::vector<double> squares(size + 1);
    long double running = 0;
    for (std::size_t i = 0; i < size; ++i)
        squares[i + 1] = double(running += values[i] * values[i]);
    const double rounding =
        DBL_EPSILON * squares.back() * std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);

    std::vector<double> sums(most + 1, NAN);
    for (std::size_t m = 1; m <= most; ++m) {
        double sum = 0;
        for (std::size_t j = 0; j <= d; ++j)
            sum += weights[j] * weights[j] * (squares[size - (d - j) * m] - squares[j * m]);
        for (std::size_t i = 0; i < parts.size(); ++i)
            sum += jobWeights[i] * parts[i][m];
        if (rounding <= 1e-10 * sum)
            sums[m] = sum;
    }
    return sums;
}

} // namespace spectau::clock
