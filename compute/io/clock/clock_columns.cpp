// Reads the readings and stamps of a grid, once clock_roles.cpp has said which columns are what.

#include "io/clock/clock_columns.h"

#include "base/large_arrays.h"
#include "base/text.h"
#include "base/time_zones.h"
#include "io/clock/channel_log.h"
#include "io/clock/clock_headings.h"
#include "io/clock/clock_roles.h"
#include "io/clock/sensor_columns.h"
#include "io/clock/time_grid.h"
#include "io/formats.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

std::string withoutGrouping(std::string_view number, const Dialect& dialect)
{
    const std::string ungrouped = dialect.ungrouped(number);
    return ungrouped.empty() ? std::string(number) : ungrouped;
}

/// "1,25e-9" on each line is one number with a decimal comma, unless what comes before the comma counts time.
bool hasOneNumberInEachLine(const Grid& grid, const ReadOptions& options)
{
    const auto isOneNumber = [](std::string_view line) { return !Dialect{' ', true}.cell(trimmed(line)).isText(); };
    const Rows& rows = grid.firstRows;
    const bool countsTime = rows.size() > 1 && rows[0][0] != rows[1][0] && !rows[0][0].starts_with('-') &&
                            looksLikeTime(grid.firstNumbersIn(0));
    return !rows.empty() && grid.dialect.separator == ',' && !options.separator && !options.decimal &&
           options.roles.empty() && !countsTime && !grid.hasHeader() &&
           std::ranges::all_of(grid.firstLines, isOneNumber);
}

/// The input's grid, or the same with one column where its commas are decimal ones.
Grid clockGridOf(const Input& input)
{
    if (!hasOneNumberInEachLine(input.grid(), input.options()))
        return input.grid();
    Grid grid =
        Grid::scan(*input.text(), {.separator = ReadOptions::Separator::Space, .decimal = ReadOptions::Decimal::Comma});
    grid.dialect = {' ', true, false, input.options().missing};
    return grid;
}

/// A counter answers a query with all its readings in one line.
void unfoldSingleLine(Input& input)
{
    const Grid& grid = input.grid();
    if (grid.firstRows.size() != 1 || grid.hasHeader() || grid.columns.size() < 8 ||
        !std::ranges::all_of(grid.columns, [](const GridColumn& column) { return !column.holdsText(); }))
        return;
    std::string lines;
    for (const std::string_view field : grid.firstRows[0])
        lines.append(field.empty() ? "NaN" : field) += '\n';
    input.assumptions.push_back(
        {Phrase::format("Its one line is taken as {}.", pluralise(grid.columns.size(), "reading"))});
    input.replaceByTabbedText(std::move(lines));
}

/// What some lines hold: the values and the fractions of each chosen column, and last the stamps.
template <typename List>
struct Lists : std::vector<List> {
    explicit Lists(std::size_t columns) : std::vector<List>(2 * columns + 1) {}

    List& values(std::size_t column) { return (*this)[2 * column]; }
    List& fractions(std::size_t column) { return (*this)[2 * column + 1]; }
    List& stamps() { return this->back(); }

    std::vector<ZoneChange> zones;
};

using ChunkLists = Lists<PooledVector<double>>;
using WholeLists = Lists<std::vector<double>>;

class ColumnReader {
public:
    ColumnReader(Input& input, std::optional<ClockType> declared)
        : m_input(input), m_text(*input.text()), m_grid(clockGridOf(input)),
          m_roles(ClockRoles::of(m_grid, input.options(), declared.has_value())), m_declared(declared)
    {
    }

    ClockRecord read(const std::function<void(ClockReadings&)>& finish)
    {
        if (m_roles.channels.empty())
            throw InputError(
                "it holds no readings: each line needs a number, or a time stamp and a number, and one is {}. "
                "A stamp is a number, or a date such as 2024-03-14 12:59:00",
                inQuotes(m_input.head().empty() ? "" : m_input.head()[m_input.head().size() / 2]));
        refuseAmbiguousNumbers(m_input);
        m_roles.time.settleOrder(m_grid, m_input);
        noticeDoubts();
        const std::vector<std::size_t> chosen = m_roles.choose(m_grid, m_input);
        m_roles.report(m_grid, chosen, m_input);
        for (const std::size_t j : chosen) {
            m_columns.push_back({j, needsFractions(j), unitAfter(m_grid.firstRows[m_grid.firstRows.size() / 2], j)});
            m_readsStamps |= !m_roles.time.parts.empty() && !m_roles.time.covers(j);
        }

        // All the chosen columns are read in one pass over the text.
        WholeLists lists(m_columns.size());
        m_input.parseOnward(m_grid.body, method(), lists, [&](std::string_view lines) { readLines(lines, lists); });
        m_input.offers["gyro-unit"] = m_input.offers["accelerometer-unit"] = {};
        if (m_input.options().stamps != ReadOptions::Stamps::Ignore)
            m_timescale = applyZones(lists.stamps(), lists.zones, m_input);
        const auto readingsOf = [&](std::size_t j) {
            const auto c = std::size_t(std::ranges::find(chosen, j) - chosen.begin());
            ClockReadings readings =
                readingsFor(m_columns[c], std::move(lists.values(c)), std::move(lists.fractions(c)));
            if (!m_roles.time.covers(j))
                readings.stamps = j == chosen.back() ? std::exchange(lists.stamps(), {}) : lists.stamps();
            if (finish)
                finish(readings);
            else
                applyComments(commentsAbove(), readings, m_input);
            return readings;
        };
        return m_roles.clock ? recordOfNamedClocks(readingsOf(chosen[0])) : clockRecordOf(chosen, readingsOf, m_input);
    }

private:
    struct Column {
        std::size_t index;
        bool keepsFractions;       ///< Its numbers have more digits than a double.
        std::string_view unitWord; ///< What follows the reading on every line, if that is a unit.
    };

    /// What the scan of the first rows has decided. It may still change while a log is short.
    [[nodiscard]] std::string method() const
    {
        std::string text =
            fmt::format("{} {} {} {} {}", m_grid.firstRows.size(), m_grid.columns.size(), m_grid.dialect.separator,
                        m_grid.dialect.decimalComma, m_roles.time.order == calendar::Order::MonthFirst);
        for (const TimeColumns::Part& part : m_roles.time.parts)
            text += fmt::format(" {}:{}", part.columns.begin, int(part.form));
        for (const Column& column : m_columns)
            text += fmt::format(" {}", column.index);
        return text;
    }

    /// An option goes before the heading.
    [[nodiscard]] std::optional<Sensor> sensorIn(std::size_t column, const Heading& heading) const
    {
        const ReadOptions& options = m_input.options();
        const std::optional<Sensor> headed = sensorOf(heading, m_grid.columns[column].name);
        for (const auto& [list, kind] :
             {std::pair(&options.gyros, Sensor::Kind::Gyro), {&options.accelerometers, Sensor::Kind::Accelerometer}})
            if (std::ranges::count(m_roles.columnsIn(*list), column) > 0 && !(headed && headed->kind == kind))
                return Sensor{kind};
        return headed;
    }

    [[nodiscard]] bool holdsReading(std::string_view line) const
    {
        return !isEmptyRow(line) && !m_grid.isComment(line);
    }

    [[nodiscard]] bool needsFractions(std::size_t column) const
    {
        return std::ranges::any_of(m_grid.firstRows, [&](const Fields& row) {
            const std::string_view number = column < row.size() ? numberIn(row[column], m_grid.dialect) : "";
            return readingOf(number, m_grid.dialect).isNumber() &&
                   outgrowsDouble(withoutGrouping(number, m_grid.dialect));
        });
    }

    ClockReadings readingsFor(const Column& column, std::vector<double> values, std::vector<double> fractions)
    {
        std::vector<std::string> channels;
        for (const std::size_t j : m_roles.channels)
            channels.push_back(m_roles.nameOf(j));
        ClockReadings readings{.values = std::move(values),
                               .fractions = std::move(fractions),
                               .stampsAre = m_roles.time.stampsAre,
                               .stampUnit = m_roles.time.unit,
                               .stampResolution = m_roles.time.resolutionIn(m_grid),
                               .timescale = m_timescale,
                               .name = m_roles.nameOf(column.index),
                               .channels = channels,
                               .type = m_declared,
                               .nominal = m_roles.nominal,
                               .lineOf = [this](std::size_t index) { return lineOfReading(index); }};
        const GridColumn& headed = m_grid.columns[column.index];
        const Heading heading = column.unitWord.empty() ? headed.heading : Heading::parse(headed.name, column.unitWord);
        readings.sensor = sensorIn(column.index, heading);
        const bool isInName = contains(headed.name, heading.unitText);
        applyHeading(heading, isInName ? headed.name : heading.unitText, readings, m_input);
        return readings;
    }

    /// Without a header of several columns, whose units are those of others.
    [[nodiscard]] Lines commentsAbove() const
    {
        Lines lines;
        const Lines all = m_grid.preamble();
        for (std::size_t i = 0; i < all.size(); ++i)
            if (m_grid.columns.size() == 1 ||
                (m_grid.above[i].role != Role::Header && m_grid.above[i].role != Role::Unit))
                lines.push_back(all[i]);
        return lines;
    }

    /// Shares the readings of one column among the clocks that their rows name.
    [[nodiscard]] ClockRecord recordOfNamedClocks(ClockReadings all) const
    {
        const std::vector<double> values = std::exchange(all.values, {});
        const std::vector<double> fractions = std::exchange(all.fractions, {});
        std::vector<double> stamps = std::exchange(all.stamps, {});
        if (stamps.empty())
            throw InputError("its rows name several clocks, but have no time")
                .withRemedy("name its column with --roles");
        ChannelLog log(m_input, std::move(all));
        Fields fields;
        std::size_t i = 0;
        for (std::string_view rest = m_grid.body; !rest.empty();) {
            const std::string_view line = takeLine(rest);
            if (!holdsReading(line))
                continue;
            m_grid.dialect.split(line, fields);
            const std::size_t column = m_roles.clock.value_or(0);
            ClockReadings& readings = log.at(column < fields.size() ? fields[column] : "", line, stamps[i]);
            readings.values.push_back(values[i]);
            if (!fractions.empty())
                readings.fractions.push_back(fractions[i]);
            ++i;
        }
        return log.record();
    }

    void checkLength(std::string_view line, const Fields& fields) const
    {
        if (fields.size() <= std::ranges::max(m_columns, {}, &Column::index).index || fields.size() <= m_roles.flag)
            throw m_text.errorAt(line, "{} has too few columns", inQuotes(line))
                .withRemedy("if this is the last line, the file is cut short: remove the line");
        // Two lines may have run together. A remark has words.
        const std::size_t width = m_grid.columns.size();
        const auto isNumber = [&](std::string_view field) { return readingOf(field, m_grid.dialect).isNumber(); };
        if (filledWidth(fields) > width &&
            std::ranges::all_of(std::span(fields).first(filledWidth(fields)).subspan(width), isNumber) &&
            !m_grid.columns.back().holdsText())
            throw m_text.errorAt(line, "{} has more numbers than the {} of the other lines", inQuotes(line), width)
                .withRemedy("correct or remove it");
    }

    void readLine(std::string_view line, Fields& fields, ChunkLists& out) const
    {
        const Dialect& dialect = m_grid.dialect;
        dialect.split(line, fields);
        checkLength(line, fields);
        const bool isFlagged = m_roles.flag && readingOf(fields[*m_roles.flag], dialect).value == 0;
        for (std::size_t c = 0; c < m_columns.size(); ++c) {
            const Column& column = m_columns[c];
            const std::string_view field = numberIn(fields[column.index], dialect);
            const Cell cell = readingOf(field, dialect);
            if (cell.isText())
                throw m_text.errorAt(line, "{} is not a number", inQuotes(fields[column.index]))
                    .withRemedy("correct it, write NaN for a gap or name its word with --missing, or start the line "
                                "with # to skip it");
            if (const std::string_view unit = column.unitWord.empty() ? "" : unitAfter(fields, column.index);
                cell.isNumber() && !unit.empty() && unit != column.unitWord)
                throw m_text.errorAt(line, "the unit changes from {} to {}", column.unitWord, inQuotes(unit))
                    .withRemedy("write all readings in one");
            const bool isPresent = cell.isNumber() && !isFlagged;
            SplitNumber number{isPresent ? cell.value : missingValue, 0};
            if (column.keepsFractions) {
                number = isPresent ? splitNumber(withoutGrouping(field, dialect)) : number;
                out.fractions(c).push_back(number.fraction);
            }
            out.values(c).push_back(number.whole);
        }
        if (m_readsStamps)
            readStamp(line, fields, out);
    }

    /// Nobody can correct a log while an instrument is writing it, so a line that is spoilt costs only its reading.
    void readLineOrGap(std::string_view line, Fields& fields, ChunkLists& out) const
    {
        const std::size_t before = out.values(0).size();
        try {
            readLine(line, fields, out);
        } catch (const InputError&) {
            for (std::size_t c = 0; c < m_columns.size(); ++c) {
                out.values(c).resize(before);
                out.fractions(c).resize(m_columns[c].keepsFractions ? before : 0);
                if (m_readsStamps)
                    continue; // The next stamp shows the gap.
                out.values(c).push_back(missingValue);
                if (m_columns[c].keepsFractions)
                    out.fractions(c).push_back(0);
            }
        }
    }

    void readStamp(std::string_view line, const Fields& fields, ChunkLists& out) const
    {
        const std::optional<double> stamp = m_roles.time.stampOf(fields, m_grid.dialect);
        if (!stamp) {
            const Range columns{m_roles.time.parts[0].columns.begin, m_roles.time.parts.back().columns.end};
            const bool isThere = columns.begin < columns.end && columns.end <= fields.size();
            throw m_text
                .errorAt(line, "{} is not a time stamp like those before it",
                         inQuotes(isThere ? together(fields, columns) : line))
                .withRemedy("correct it, or start the line with # to skip it");
        }
        if (const std::string_view date = m_roles.time.dateIn(fields); !date.empty()) {
            const std::string_view zone = calendar::zoneNameIn(date);
            if (out.zones.empty() || out.zones.back().word != zone)
                out.zones.push_back({out.stamps().size(), zone});
        }
        out.stamps().push_back(*stamp);
    }

    void readChunk(std::string_view chunk, ChunkLists& out) const
    {
        const bool mayBePlain = (!m_readsStamps || m_roles.time.isOneNumber()) && !m_grid.dialect.decimalComma &&
                                !m_roles.flag && m_grid.dialect.missing.empty() &&
                                std::ranges::none_of(m_columns, &Column::keepsFractions);
        const std::size_t stampColumn = m_readsStamps ? m_roles.time.parts[0].columns.begin : 0;
        Fields fields;
        std::vector<double> row(m_grid.columns.size());
        while (!chunk.empty()) {
            const std::string_view line = takeLine(chunk);
            if (mayBePlain && readPlainRow(line, m_grid.dialect.separator, row)) {
                for (std::size_t c = 0; c < m_columns.size(); ++c)
                    out.values(c).push_back(row[m_columns[c].index]);
                if (m_readsStamps)
                    out.stamps().push_back(row[stampColumn]);
            } else if (holdsReading(line) && m_input.options().isGrowing) {
                readLineOrGap(line, fields, out);
            } else if (holdsReading(line)) {
                readLine(line, fields, out);
            }
        }
    }

    /// In rounds of a few chunks for each core, so that the same small lists serve again and again.
    void readLines(std::string_view lines, WholeLists& whole) const
    {
        const std::vector<std::string_view> chunks = chunksOfLines(lines);
        std::vector<ChunkLists> parts(std::min(chunks.size(), 8 * system::coreCount()), ChunkLists(m_columns.size()));
        for (std::span left(chunks); !left.empty(); left = left.subspan(parts.size())) {
            parts.resize(std::min(parts.size(), left.size()), ChunkLists(0));
            parallelFor(parts.size(), [&](std::size_t index) {
                m_input.throwIfCancelled();
                ChunkLists own(m_columns.size()); // The ends of neighbours' lists would share a cache line.
                std::ranges::swap_ranges(own, parts[index]);
                readChunk(left[index], own);
                parts[index] = std::move(own);
            });
            moveToEnd(parts, whole, 1.02 * double(left.size() - parts.size()) / double(parts.size()));
        }
    }

    /// `roundsLeft` tells how much room the lists will need.
    static void moveToEnd(std::vector<ChunkLists>& parts, WholeLists& whole, double roundsLeft)
    {
        std::size_t stampsBefore = whole.stamps().size();
        for (ChunkLists& part : parts) {
            for (const ZoneChange& change : std::exchange(part.zones, {}))
                whole.zones.push_back({stampsBefore + change.stamp, change.word});
            stampsBefore += part.stamps().size();
        }
        parallelFor(whole.size(), [&](std::size_t list) {
            std::size_t added = 0;
            for (const ChunkLists& part : parts)
                added += part[list].size();
            if (const std::size_t count = whole[list].size() + added; count > whole[list].capacity())
                reserveLarge(whole[list], count + std::size_t(roundsLeft * double(added)));
            for (ChunkLists& part : parts) {
                whole[list].insert(whole[list].end(), part[list].begin(), part[list].end());
                part[list].clear();
            }
        });
    }

    [[nodiscard]] std::size_t lineOfReading(std::size_t index) const
    {
        std::string_view line = m_grid.body;
        for (std::string_view rest = m_grid.body; !rest.empty();)
            if (line = takeLine(rest); holdsReading(line) && index-- == 0)
                break;
        return m_text.lineOf(line);
    }

    void noticeDoubts() const
    {
        const auto hasExponent = [](const Fields& row) { return row[0].find_first_of("eE") != std::string_view::npos; };
        if (m_grid.dialect.separator != m_input.grid().dialect.separator &&
            std::ranges::none_of(m_grid.firstRows, hasExponent))
            m_input.notice("Each line is read as one number with a decimal comma.", {},
                           "If it is two columns, give them a header.");

        // A number that has lost its last digits or its exponent is still a number.
        std::string_view tail =
            m_grid.body.substr(m_grid.body.size() - std::min<std::size_t>(m_grid.body.size(), 4096));
        (void)takeLine(tail);
        const Lines lines = firstLines(tail, 4096);
        if (lines.size() > 10 && !isBlank(tail.back()) && holdsReading(lines.back()) &&
            std::all_of(lines.begin(), lines.end() - 1,
                        [&](std::string_view line) { return line.size() > lines.back().size(); }))
            m_input.notice(Phrase::format("The last line, {}, is shorter than those before it and has no line ending.",
                                          inQuotes(lines.back())),
                           "growing", "If it was cut off, --growing leaves it out.");
    }

    Input& m_input;
    const TextFile& m_text;
    Grid m_grid;
    ClockRoles m_roles;
    std::optional<ClockType> m_declared;
    std::vector<Column> m_columns;
    bool m_readsStamps = false;
    std::string m_timescale;
};

} // namespace

ClockRecord readGridAsClock(Input& input, std::optional<ClockType> declared,
                            const std::function<void(ClockReadings&)>& finish)
{
    unfoldSingleLine(input);
    return ColumnReader(input, declared).read(finish);
}

Reader clockColumnsReader()
{
    const auto match = [](const Input& input) {
        if (!(input.options().gyros + input.options().accelerometers).empty() && !input.grid().columns.empty())
            return Match::Certain;
        if (hasOneNumberInEachLine(input.grid(), input.options()))
            return Match::Likely;
        return ClockRoles::of(input.grid(), input.options()).match(input.grid());
    };
    return {.format = "columns",
            .title = "Clock log",
            .kinds = {Kind::Clock},
            .match = match,
            .read = [](Input& input) -> Dataset { return readGridAsClock(input); },
            .endings = {".txt", ".csv", ".dat", ".log"},
            .options = gridOptions({"separator", "dates", "gyros"})};
}

} // namespace spectau::io
