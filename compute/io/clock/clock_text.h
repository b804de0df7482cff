#pragma once

#include "base/large_arrays.h"
#include "io/clock/clock_readings.h"
#include "io/clock/clock_stamps.h"

namespace spectau::io {

/// Columns of clock readings as text, with comments and titles. Plain logs and Stable32's files are both this.
class ClockText {
public:
    /// Looks at the first lines only.
    explicit ClockText(const Input& input);

    /// How much the lines look like a clock log.
    [[nodiscard]] Match match() const;

    /// The comments and titles above the first reading, without their comment marks.
    [[nodiscard]] const std::vector<std::string_view>& preamble() const { return m_preamble; }

    /// Reads the chosen columns, and the stamps. Where a header has `declared` the type, a first column of several
    /// is time, however it runs. `finish` may change each column's readings before they become a record.
    /// Throws InputError, with the line, for a reading that is absent or is no number.
    [[nodiscard]] ClockRecord read(Input& input, std::optional<ClockType> declared,
                                   const std::function<void(ClockReadings&)>& finish = {}) const;

private:
    struct Plan;
    template <typename List>
    struct ListsOf;
    using Lists = ListsOf<std::vector<double>>;
    using ChunkLists = ListsOf<PooledVector<double>>;

    /// With the time stamp as one field, and the first.
    void split(std::string_view line, Fields& fields) const;
    [[nodiscard]] std::size_t leadingValues(const Fields& fields) const;
    [[nodiscard]] std::optional<double> stampOf(std::string_view field) const;
    [[nodiscard]] Fields headings() const;
    [[nodiscard]] Fields headingsIn(std::string_view line) const;
    /// Parts the text into the preamble and the body. Returns whether the preamble ends in a title, not in a comment.
    bool takePreamble(std::string_view text);
    /// Whether a line has a field for each column, and a decimal number in the last.
    [[nodiscard]] bool endsInReading(std::string_view line) const;
    /// A title may itself start with a number, as in "10 MHz OCXO against the maser".
    [[nodiscard]] bool sampleStartsWithTitle() const;
    void takeUnitsLine();
    void chooseDialect(const std::vector<std::string_view>& lines);
    /// `comments` are those of the preamble, in lower case.
    void readUnits(const Fields& headings, const Fields& units, const std::string& comments, std::size_t column,
                   ClockReadings& readings, Input& input) const;
    /// Whether a column's numbers have more digits than a double.
    [[nodiscard]] bool needsFractions(std::size_t column) const;
    void readLine(std::string_view line, const Plan& plan, Fields& fields, ChunkLists& out, const TextFile& text) const;
    [[nodiscard]] Lists readLines(const Plan& plan, const Input& input) const;
    [[nodiscard]] std::size_t lineOfReading(std::size_t index, const TextFile& text) const;
    void noticeShortEnd(Input& input) const;

    const ReadOptions& m_options;
    Dialect m_dialect;
    std::vector<std::string_view> m_preamble;
    std::string_view m_body;
    std::vector<Fields> m_sample;
    std::size_t m_columns = 0;
    mutable StampPlace m_stamps; ///< The order of day and month is settled only when it is read.
    std::string_view m_units;    ///< A line between the headings and the readings.
    bool m_hasStamps = false;
    bool m_isOneColumnByGuess = false;
};

} // namespace spectau::io
