#pragma once

#include "io/clock/time_columns.h"

namespace spectau::io {

/// Which columns of a grid are what, if it is a clock log.
struct ClockRoles {
    /// A column that --column can name. A date of several fields is one.
    struct Entry {
        std::size_t column;
        std::string name;
    };

    TimeColumns time;
    std::vector<Entry> entries;
    std::vector<std::size_t> channels; ///< The columns that hold readings.
    std::optional<std::size_t> flag;   ///< A 0 there marks a gap.
    std::optional<std::size_t> clock;  ///< In a log of several clocks by turns, the column that names them.
    std::optional<double> nominal;     ///< From a column of the frequency that the instrument was set to.

    [[nodiscard]] static ClockRoles of(const Grid& grid, const ReadOptions& options, bool isDeclared = false);

    /// How much the grid looks like a clock log.
    [[nodiscard]] Match match(const Grid& grid) const;

    /// The columns that the options ask for; or else the one that most looks like a clock, or all the axes of an
    /// inertial unit. It says which.
    [[nodiscard]] std::vector<std::size_t> choose(const Grid& grid, Input& input) const;

    /// The columns of a list as --column takes it.
    [[nodiscard]] std::vector<std::size_t> columnsIn(const std::string& list) const;

    [[nodiscard]] std::string nameOf(std::size_t column) const;

    void report(const Grid& grid, const std::vector<std::size_t>& chosen, Input& input) const;

private:
    [[nodiscard]] std::vector<std::string> entryNames() const;
    [[nodiscard]] std::vector<std::string> namesOf(const std::vector<std::size_t>& columns) const;
    [[nodiscard]] std::vector<std::size_t> inertialAxes(const Grid& grid, const ReadOptions& options) const;
};

} // namespace spectau::io
