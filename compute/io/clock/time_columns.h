#pragma once

#include "io/clock/clock_readings.h"
#include "io/grid/grid.h"

namespace spectau::io {

/// Where the rows of a clock log have their time, and how it is written. A stamp is the sum of its parts.
struct TimeColumns {
    enum class Form : std::uint8_t {
        Number,     ///< The whole stamp, in a unit that is still to be found.
        Date,       ///< As text, with or without a time.
        TimeOfDay,  ///< 14:30:05
        Calendar,   ///< Three columns: year, month and day.
        DayOfYear,  ///< Two columns: the year, and the day in it.
        PackedDay,  ///< 20240314 or 240314
        PackedTime, ///< 143005.25
        Count,      ///< Of so many `seconds` since the `epoch`.
    };

    struct Part {
        Form form;
        Range columns;
        double seconds = 1;
        double epoch = 0;
    };

    std::vector<Part> parts; ///< None if the log has no stamps.
    ClockReadings::Stamps stampsAre = ClockReadings::Stamps::Numbers;
    std::optional<ReadOptions::TimeUnit> unit = {}; ///< Of a Number, if its heading gives one.
    std::optional<calendar::Order> order = {};

    /// Where a header has `declared` what the readings are, a first column of several is time, however it runs.
    [[nodiscard]] static TimeColumns of(const Grid& grid, bool isDeclared = false);

    [[nodiscard]] bool covers(std::size_t column) const;
    [[nodiscard]] bool isOneNumber() const { return parts.size() == 1 && parts[0].form == Form::Number; }

    /// In seconds, but a Number as it stands. Nothing if the row's stamp is not like the others.
    [[nodiscard]] std::optional<double> stampOf(const Fields& row, const Dialect& dialect) const;

    /// What the last digit of the stamps is worth, as stampOf() counts.
    [[nodiscard]] double resolutionIn(const Grid& grid) const;

    /// The row's date as it is written; empty if the stamps have none as text.
    [[nodiscard]] std::string_view dateIn(const Fields& row) const;

    /// Finds whether the day or the month is written first, from all lines if need be. Throws InputError, which names
    /// --dates, if they do not tell and it matters.
    void settleOrder(const Grid& grid, Input& input);
};

} // namespace spectau::io
