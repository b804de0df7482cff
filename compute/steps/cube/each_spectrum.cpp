#include "steps/cube/each_spectrum.h"

#include "data/spectral_table.h"
#include "numerics/gap_filling.h"
#include "steps/cube/cube_steps.h"

namespace spectau::steps {
namespace {

using FourValues = double __attribute__((vector_size(32), aligned(8), may_alias));

bool isWhole(std::span<const double> spectrum, const Ranges& runs)
{
    return std::ranges::all_of(
        runs, [&](Range run) { return std::isfinite(sumOf(spectrum.subspan(run.begin, run.size()))); });
}

} // namespace

Ranges runsOfBands(const Tensor& tensor)
{
    const std::vector<bool> usable = usableBandsOf(tensor.values);
    const std::vector<std::size_t> breaks = tensor.axes.back().breaks();
    Ranges runs;
    for (std::size_t k = 0; k < usable.size(); ++k) {
        if (!usable[k])
            continue;
        if (runs.empty() || runs.back().end != k || std::ranges::binary_search(breaks, k))
            runs.push_back({k, k});
        ++runs.back().end;
    }
    if (runs.empty())
        throw InputError("every value is missing");
    return runs;
}

Tensor withEachSpectrum(const Tensor& tensor, const Ranges& runs, std::function<void(std::span<double>)> change)
{
    std::vector<std::uint8_t> isOutside = marksOf(runs, tensor.values.columns());
    std::ranges::transform(isOutside, isOutside.begin(), std::logical_not());
    const auto changeRow = [runs, outside = indicesOf(rangesOf(isOutside)), change = std::move(change),
                            filled = numerics::withGapsFilled(tensor.values)](std::size_t pixel,
                                                                              std::span<double> row) {
        for (const std::uint32_t k : outside)
            row[k] = missingValue;
        if (isWhole(row, runs))
            return change(row);
        if (std::ranges::none_of(row, [](double value) { return std::isfinite(value); }))
            return;
        std::vector<double> whole = filled.row(pixel);
        if (isWhole(whole, runs))
            change(whole);
        else
            std::ranges::fill(whole, missingValue);
        std::ranges::transform(row, whole, row.begin(), [](double given, double changed) {
            return std::isfinite(given) ? changed : missingValue;
        });
    };
    return withValues(tensor, changedRows(tensor.values, changeRow));
}

SPECTAU_VECTORISED double sumOf(std::span<const double> values)
{
    FourValues first{}, second{};
    std::size_t k = 0;
    for (; k + 8 <= values.size(); k += 8) {
        first += *reinterpret_cast<const FourValues*>(&values[k]);
        second += *reinterpret_cast<const FourValues*>(&values[k + 4]);
    }
    first += second;
    double sum = (first[0] + first[1]) + (first[2] + first[3]);
    for (; k < values.size(); ++k)
        sum += values[k];
    return sum;
}

SPECTAU_VECTORISED double productsAbout(std::span<const double> values, double centre, std::span<const double> others,
                                        double otherCentre)
{
    FourValues first{}, second{};
    std::size_t k = 0;
    for (; k + 8 <= values.size(); k += 8) {
        const auto* own = reinterpret_cast<const FourValues*>(&values[k]);
        const auto* other = reinterpret_cast<const FourValues*>(&others[k]);
        first += (own[0] - centre) * (other[0] - otherCentre);
        second += (own[1] - centre) * (other[1] - otherCentre);
    }
    first += second;
    double sum = (first[0] + first[1]) + (first[2] + first[3]);
    for (; k < values.size(); ++k)
        sum += (values[k] - centre) * (others[k] - otherCentre);
    return sum;
}

SPECTAU_VECTORISED void shiftAndScale(std::span<double> values, double centre, double scale)
{
    for (double& value : values)
        value = (value - centre) * scale;
}

} // namespace spectau::steps
