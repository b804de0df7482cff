#pragma once

#include "io/time_grid.h"

namespace spectau::io {

/// One column of a clock file as it was read, and what the file says about it.
struct ClockReadings {
    std::vector<double> values;      ///< NaN where missing.
    double subtracted = 0;           ///< Taken from each value before it was rounded to a double, to keep its digits.
    std::vector<double> stamps = {}; ///< Seconds, or MJD if they lie between 30,000 and 80,000; or none.
    bool stampsAreSeconds = false;   ///< Known, whatever their size.
    std::vector<std::string> columnNames = {}; ///< Of all the file's columns, the stamps' included.
    std::optional<ClockType> type = {};
    std::optional<double> tau0 = {};
    std::optional<ReadOptions::Unit> unit = {};
};

/// The column that --column names, else the first with data. Throws InputError, listing the columns, if there is none.
[[nodiscard]] std::size_t chooseColumn(const ClockReadings& readings, bool hasStamps, Input& input);

/// Applies the options, the units and the time grid. An option goes before the file, and that before a guess.
/// Throws InputError if fewer than two values are left.
[[nodiscard]] ClockRecord clockRecordOf(ClockReadings readings, Input& input);

} // namespace spectau::io
