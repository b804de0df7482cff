#include "data/moments.h"

#include <algorithm>

namespace spectau {
namespace {

void addToSum(Moments& moments, double value, double times = 1)
{
    if (!std::isfinite(value) || times == 0)
        return;
    moments.count += times;
    moments.mean += value * times;
    moments.low = std::min(moments.low, value);
    moments.high = std::max(moments.high, value);
}

/// The mean of a constant is that constant, whatever the sum's rounding.
void finishMean(Moments& moments)
{
    moments.mean = moments.low == moments.high ? moments.low : moments.mean / moments.count;
}

void addToSquares(Moments& moments, double value, double times = 1)
{
    moments.squares += std::isfinite(value) && times > 0 ? times * (value - moments.mean) * (value - moments.mean) : 0;
}

} // namespace

Moments Moments::of(std::span<const double> values)
{
    Moments moments;
    for (const double value : values)
        addToSum(moments, value);
    finishMean(moments);
    for (const double value : values)
        addToSquares(moments, value);
    return moments;
}

std::vector<Moments> Moments::ofRows(const Array& values)
{
    std::vector<Moments> all(values.rows());
    const Sparse* sparse = values.sparse();
    if (!sparse) {
        Pieces(values.rows(), values.columns()).forEach([&](std::size_t, Range range) {
            values.forEachRow(range, [&](std::size_t i, std::span<double> row) { all[i] = of(row); });
        });
        return all;
    }
    std::vector<double> zeros(all.size(), double(values.columns()));
    sparse->forEachEntry([&](std::size_t i, std::size_t, double value) {
        addToSum(all[i], value);
        --zeros[i];
    });
    for (std::size_t i = 0; i < all.size(); ++i) {
        addToSum(all[i], 0, zeros[i]);
        finishMean(all[i]);
        addToSquares(all[i], 0, zeros[i]);
    }
    sparse->forEachEntry([&](std::size_t i, std::size_t, double value) { addToSquares(all[i], value); });
    return all;
}

void standardise(std::span<double> values, bool scales)
{
    const Moments moments = Moments::of(values);
    const double divisor = scales && moments.squares > 0 ? std::sqrt(moments.variance()) : 1;
    for (double& value : values)
        value = (value - moments.mean) / divisor;
}

double correlationOf(std::span<const double> some, std::span<const double> others)
{
    // Sums are taken about the first pair, so that a large offset costs no digits.
    std::size_t first = 0;
    while (first < some.size() && !std::isfinite(some[first] + others[first]))
        ++first;
    double count = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (std::size_t i = first; i < some.size(); ++i) {
        const double a = some[i] - some[first];
        const double b = others[i] - others[first];
        if (!std::isfinite(a + b))
            continue;
        ++count;
        x += a;
        y += b;
        xx += a * a;
        yy += b * b;
        xy += a * b;
    }
    return (xy - x * y / count) / std::sqrt((xx - x * x / count) * (yy - y * y / count));
}

double quantileOfSorted(std::span<const double> sorted, double share)
{
    if (sorted.empty())
        return missingValue;
    const double place = share * double(sorted.size() - 1);
    const auto below = std::size_t(place);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - double(below));
}

std::vector<double> sortedValues(std::span<const double> values)
{
    std::vector<double> sorted;
    std::ranges::copy_if(values, std::back_inserter(sorted), [](double value) { return std::isfinite(value); });
    std::ranges::sort(sorted);
    return sorted;
}

std::vector<std::uint32_t> evenlySpaced(std::size_t count, std::size_t most)
{
    std::vector<std::uint32_t> indices(std::min(count, std::max<std::size_t>(most, 1)));
    for (std::size_t i = 0; i < indices.size(); ++i)
        indices[i] = std::uint32_t(i * count / indices.size());
    return indices;
}

ValueScale ValueScale::of(const Array& values)
{
    std::vector<double> sample;
    for (const std::uint32_t i : evenlySpaced(values.rows(), std::max<std::size_t>(20, 20'000 / values.columns())))
        std::ranges::copy(values.row(i), std::back_inserter(sample));
    std::erase(sample, 0.0);
    const bool hasZeros = values.sparse() != nullptr;
    std::erase_if(sample, [](double value) { return !std::isfinite(value); });
    if (sample.empty() || std::ranges::min(sample) < 0)
        return {};
    const auto quantile = [&](double share) {
        const auto place = sample.begin() + std::lround(share * double(sample.size() - 1));
        std::ranges::nth_element(sample, place);
        return *place;
    };
    const double high = quantile(0.99);
    const double middle = quantile(0.5);
    const bool areWhole = std::ranges::all_of(sample, [](double value) { return value == std::round(value); });
    const bool isRaw = (high > 100 && high > 10 * middle) || (hasZeros && areWhole && std::ranges::max(sample) > 1);
    return {isRaw, isRaw && areWhole};
}

} // namespace spectau
