#pragma once

#include "base/calendar.h"
#include "base/parameters.h"
#include "data/dataset.h"

namespace spectau::io {

/// What a user may say about how to read a file. What is unset comes from the file, or is guessed with a notice.
struct ReadOptions {
    enum class Unit : std::uint8_t { Seconds, Milliseconds, Microseconds, Nanoseconds, Picoseconds, Cycles, Radians };
    enum class Separator : std::uint8_t { Tab, Comma, Semicolon, Space, Bar };
    enum class Decimal : std::uint8_t { Point, Comma };
    enum class Header : std::uint8_t { Yes, No };
    enum class Stamps : std::uint8_t { Use, Sort, Ignore };
    enum class TimeUnit : std::uint8_t {
        Seconds,
        Milliseconds,
        Microseconds,
        Nanoseconds,
        Minutes,
        Hours,
        Days,
        Mjd,
        Jd,
        Packed,
        Spreadsheet
    };
    enum class Shape : std::uint8_t { Plain, Long, SpectraInColumns, Lists, Matrix };

    std::optional<Kind> kind = {};
    std::string variable = {};
    bool directed = false;
    bool undirected = false;
    bool pairsOnce = false;
    std::optional<ClockType> type = {};
    std::optional<double> tau0 = {};
    std::string column = {};
    std::optional<Unit> unit = {};
    std::optional<double> nominal = {};
    std::string encoding = {};
    std::int64_t skip = 0;
    std::optional<Separator> separator = {};
    std::optional<Decimal> decimal = {};
    std::optional<Header> header = {};
    std::string idColumn = {};
    std::string textColumns = {};
    std::string edgeColumns = {};
    std::string roles = {};
    std::string missing = {};
    std::optional<Shape> shape = {};
    bool arePeriods = false;
    std::string gyros = {};
    std::string accelerometers = {};
    std::string gyroUnit = {};
    std::string accelerometerUnit = {};
    Stamps stamps = Stamps::Use;
    std::optional<TimeUnit> timeUnit = {};
    std::optional<calendar::Order> dates = {};
    bool isGrowing = false;
    bool stacks = false;

    void describe(Describer& describer);

    /// Whether a graph is directed, given what its file says. Throws UsageError if both flags are set.
    [[nodiscard]] bool isDirected(bool byFile) const;
};

} // namespace spectau::io
