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

} // namespace

std::vector<double> squaredDifferences(const std::vector<double>& values, int order, std::size_t most,
                                       const std::function<void()>& poll)
{
    constexpr std::array<std::array<double, 4>, 3> allWeights{{{1, -1}, {1, -2, 1}, {1, -3, 3, -1}}};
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
