#pragma once

#include "analyses/common/run.h"
#include "base/parameters.h"

#include <cmath>
#include <functional>
#include <span>

namespace spectau {

enum class Orientation : std::uint8_t { Rows, Columns };

void describeOrientation(Describer& describer, Orientation& orientation);

/// A table or a cube as points in space, for PCA and clustering: one row of `values` for each observation.
/// A value that is not finite is missing.
struct Observations {
    Array values;
    Labels ids;
    Labels variables;
    std::string noun; ///< What an observation is: "row", "column" or "pixel".
    std::string variableNoun;

    /// Throws UsageError if a tensor is asked for by columns.
    [[nodiscard]] static Observations of(const Dataset& dataset, Orientation orientation);
};

/// What one pass over the observations finds.
struct Survey {
    std::vector<double> means;        ///< Of each variable's observed cells; NaN if it has none.
    std::vector<double> spans;        ///< Its largest value less its smallest.
    std::vector<std::size_t> counts;  ///< Its observed cells.
    std::vector<std::size_t> rows;    ///< The observations that have any value.
    std::vector<std::size_t> columns; ///< The variables that have any value.
    bool hasGaps = false;             ///< Some cell of those rows and columns is missing.
    bool isOnDevices = false;         ///< The devices have made it, and hold the values.

    [[nodiscard]] static Survey of(const Array& values, const Run& run);
    /// The same by the devices, where those can take the values as they are stored.
    [[nodiscard]] static Survey onDevices(const Array& values, const Run& run);
};

[[nodiscard]] inline bool hasValue(std::span<const double> row)
{
    return std::ranges::any_of(row, [](double value) { return std::isfinite(value); });
}

/// Warns that what is not among `kept` was left out, and says why: "whose cells are all missing".
void warnOfLeftOut(Run& run, const Labels& all, const std::vector<std::size_t>& kept, const std::string& noun,
                   const std::string& reason);

/// Warns if a table looks like counts or intensities whose logarithm has not been taken.
void warnOfRawCounts(const Dataset& dataset, Run& run);

/// Shows `visit` some surveyed rows with their surveyed columns, on all cores. Indices count those rows from 0.
void forEachKeptRow(const Array& values, const Survey& survey, Range indices, const Run& run,
                    const std::function<void(std::size_t index, std::span<double> row)>& visit);

/// values[i] at kept[i] in a vector of `size`, and NaN elsewhere.
[[nodiscard]] std::vector<double> expanded(std::vector<double> values, const std::vector<std::size_t>& kept,
                                           std::size_t size);

} // namespace spectau
