#pragma once

#include "io/grid/units.h"

#include <string>

namespace spectau::io {

/// What a heading can say of its column. One heading may say several things, of which each kind of data asks its own.
enum class Meaning : std::uint8_t {
    Counter, ///< It only numbers the rows.
    Id,
    Gene, ///< It names genes, or the like.
    SampleName,
    Amount,  ///< The value of a long table.
    Feature, ///< It describes a gene, though it may hold numbers.
    Extent,  ///< Likewise, but only in a table of genes: a length or a position.
    Test,    ///< A statistic of a test between samples.
    Summary, ///< A statistic that could also be a sample's name.
    Design,  ///< A row that describes the samples: their time, batch or dose.
    Wavelength,
    Position,
    Source,
    Target,
    Weight,
    Direction,
    Relation,
    Time,
    Mjd,
    JulianDate,
    WithinDay, ///< The part of a time that goes with a day or a week.
    PackedTime,
    Phase,
    Frequency,
    Period,
    Sensor,
    Setting, ///< What an instrument was set to.
    Surroundings,
    Flag,
};

/// A column's heading, taken apart.
struct Heading {
    std::string key;      ///< Its words without the unit, run together in lower case: "log2foldchange".
    std::string unitText; ///< As it is written.
    std::optional<Measure> unit;
    std::uint32_t meanings = 0;

    /// `unitBelow` is a unit that stands apart, in a row of units or after each number. It goes before the heading's.
    [[nodiscard]] static Heading parse(std::string_view text, std::string_view unitBelow = {});

    template <typename... More>
    [[nodiscard]] bool says(Meaning meaning, More... more) const
    {
        return (meanings >> unsigned(meaning) & 1U) != 0 || (says(more) || ...);
    }

    [[nodiscard]] bool isIn(Measure::Of quantity) const { return unit && unit->quantity == quantity; }
};

} // namespace spectau::io
