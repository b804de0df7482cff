#pragma once

#include "io/clock/clock_numbers.h"
#include "io/reader.h"

namespace spectau::io {

/// One clock of a file as it was read, and what the file says about it.
struct ClockReadings {
    /// Numbers are in the `stampUnit`, or in the one that their size suggests. Counts only number the samples. Dates
    /// count seconds since 2000.
    enum class Stamps : std::uint8_t { Numbers, Counts, Seconds, Dates, TimesOfDay };

    std::vector<double> values; ///< NaN where missing.
    /// Empty, or a part of each value that is kept apart, since the two together have more digits than a double.
    std::vector<double> fractions = {};
    /// Empty, or for a servo's log 1 beside each value that was logged out of lock, and 0 beside the others.
    std::vector<double> unlocked = {};
    bool startsUnlocked = false;     ///< The servo's start-up came before these values.
    std::vector<double> stamps = {}; ///< One for each value, or none.
    Stamps stampsAre = Stamps::Numbers;
    std::optional<ReadOptions::TimeUnit> stampUnit = {};
    double stampResolution = 0; ///< What the last digit of a stamp is worth, in its unit; 0 if that is not known.
    double stampSlack =
        0; ///< How far, relatively, the clock of the stamps may be from the one that paced the readings.
    std::optional<double> date = {}; ///< Of the first value, in a file that has no stamps.
    std::string timescale = {};
    std::string name = {};
    bool isTitled = false; ///< Its name says more than the file's does, though it is the only clock.
    Labels channels = {};  ///< All the clocks of the file.
    std::optional<ClockType> type = {};
    std::optional<double> tau0 = {};
    std::optional<ReadOptions::Unit> unit = {};
    std::optional<double> nominal = {};
    bool isFractional = false; ///< They are frequencies to which --nominal does not apply.
    bool areEventTimes = false;
    bool arePeriods = false;
    std::optional<Sensor> sensor = {};
    /// Something that a servo logs beside each value: seconds, or a fractional frequency.
    struct Companion {
        std::string name;
        ClockType type;
        std::vector<double> values = {};
    };
    std::vector<Companion> companions = {};
    /// The number of the line that holds a value, for messages.
    std::function<std::size_t(std::size_t index)> lineOf = {};

    /// "line 7", or "reading 7".
    [[nodiscard]] std::string placeOf(std::size_t index) const;

    void add(SplitNumber number)
    {
        values.push_back(number.whole);
        fractions.push_back(number.fraction);
    }
};

/// Tells the input what --column can be.
void offerColumns(const std::vector<std::string>& channels, Input& input);

/// The places in `names` of a list of names, numbers from 1 and patterns. A pattern takes only `channels`. Throws
/// InputError, listing the names, for an entry that fits none.
[[nodiscard]] std::vector<std::size_t> columnsListed(const std::string& list, const std::vector<std::string>& names,
                                                     const std::vector<std::string>& channels);

/// The places in `names` that --column asks for: one, several or all; by default the first with the most `merit` of
/// `channels`, which are those of the names that hold data. Throws InputError, listing the names, for one that is not
/// there.
[[nodiscard]] std::vector<std::size_t> chooseColumns(const std::vector<std::string>& names,
                                                     const std::vector<std::string>& channels, Input& input,
                                                     const std::function<int(std::size_t)>& merit = {});

/// Applies the options, the units and the time grid. An option goes before the file, and that before a guess.
/// Throws InputError if fewer than two values are left.
[[nodiscard]] ClockRecord clockRecordOf(ClockReadings readings, Input& input);

/// The chosen clocks as one record. Of all the clocks of a file, those with too few readings are left out.
[[nodiscard]] ClockRecord clockRecordOf(const std::vector<std::size_t>& chosen,
                                        const std::function<ClockReadings(std::size_t)>& readingsOf, Input& input);

} // namespace spectau::io
