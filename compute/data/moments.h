#pragma once

#include "data/array.h"
#include "data/sparse.h"

#include <cmath>

namespace spectau {

/// Calls visit(row, column, value) for every cell, but for the absent zeros of a sparse array.
template <typename Visit>
void forEachStored(const Array& values, Visit visit)
{
    if (const Sparse* sparse = values.sparse())
        return sparse->forEachEntry(visit);
    values.forEachRow({0, values.rows()}, [&](std::size_t i, std::span<double> row) {
        for (std::size_t j = 0; j < row.size(); ++j)
            visit(i, j, row[j]);
    });
}

/// Of the finite values of one row.
struct Moments {
    double count = 0;
    double mean = 0;    ///< NaN if there are none.
    double squares = 0; ///< About the mean.
    double low = HUGE_VAL;
    double high = -HUGE_VAL;

    /// NaN for fewer than two values.
    [[nodiscard]] double variance() const { return count > 1 ? squares / (count - 1) : missingValue; }

    [[nodiscard]] static Moments of(std::span<const double> values);
    [[nodiscard]] static std::vector<Moments> ofRows(const Array& values);
};

/// Takes their mean from the values, and with `scales` divides them by their standard deviation, unless that is 0.
void standardise(std::span<double> values, bool scales);

/// Pearson's, over the places where both are finite. NaN if either is constant there.
[[nodiscard]] double correlationOf(std::span<const double> some, std::span<const double> others);

/// Interpolated, of values that are in order. NaN if there are none.
[[nodiscard]] double quantileOfSorted(std::span<const double> sorted, double share);

/// The finite ones, in order.
[[nodiscard]] std::vector<double> sortedValues(std::span<const double> values);

/// Evenly spaced indices below `count`; all of them, if they are no more than `most`.
[[nodiscard]] std::vector<std::uint32_t> evenlySpaced(std::size_t count, std::size_t most = SIZE_MAX);

/// What a sample of a table says about its scale.
struct ValueScale {
    bool isRaw = false;     ///< Counts or intensities, whose logarithm is what people analyse.
    bool areCounts = false; ///< Whole, not negative, and skewed.

    [[nodiscard]] static ValueScale of(const Array& values);
};

} // namespace spectau
