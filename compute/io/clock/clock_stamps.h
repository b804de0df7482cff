#pragma once

#include "io/reader.h"
#include "io/text/fields.h"

namespace spectau::io {

/// Where the rows of a clock log have their time stamps, and whether those are dates.
struct StampPlace {
    std::size_t column = 0;
    std::size_t fields = 0;      ///< That a date and its time of day take. 0 if the stamps are numbers, or absent.
    bool followsCounter = false; ///< The first column only numbers the rows, or the days.
    bool lacksDays = false;      ///< The dates are times of day alone.
    std::optional<calendar::Order> order = {};

    [[nodiscard]] bool hasDates() const { return fields > 0; }

    /// In seconds, if it is a date as the others are.
    [[nodiscard]] std::optional<double> dateIn(std::string_view field) const;

    /// From some rows, and the line above them. Numbers stand in another column than the first only if it says so.
    [[nodiscard]] static StampPlace of(const std::vector<Fields>& rows, const Fields& headings, const Dialect& dialect);

    /// Makes the stamp one field, and the first.
    void gather(Fields& row) const;

    /// Finds whether the day or the month is written first, from all lines if need be. Throws InputError, which names
    /// --dates, if they do not tell and it matters.
    void settleOrder(std::string_view body, const Dialect& dialect, Input& input);
};

/// From one stamp on, the stamps end in this word, which may name a time zone. It is a part of the file's text.
struct ZoneChange {
    std::size_t stamp;
    std::string_view word;
};

/// Brings stamps from the time zones that they name to UTC, and returns nothing; or, where a name has several meanings,
/// to the time of the first, and returns its name. Throws InputError if the zones cannot be related.
std::string applyZones(std::vector<double>& stamps, const std::vector<ZoneChange>& changes, Input& input);

} // namespace spectau::io
