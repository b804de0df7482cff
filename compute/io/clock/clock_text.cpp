#include "io/clock/clock_text.h"

#include "base/calendar.h"
#include "base/text.h"
#include "base/time_zones.h"
#include "io/clock/clock_headings.h"
#include "io/clock/clock_numbers.h"
#include "io/clock/time_grid.h"
#include "io/formats.h"
#include "io/table/table_layout.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

constexpr std::string_view commentMarks = "#%;";

std::string plainly(std::string_view number, const Dialect& dialect)
{
    const std::string ungrouped = dialect.ungrouped(number);
    return ungrouped.empty() ? std::string(number) : ungrouped;
}

bool holdsReadings(std::string_view line)
{
    return !isEmptyRow(line) && !isComment(line, commentMarks);
}

/// Whether a line begins as a row of readings does, whatever its separator and decimal mark.
bool startsWithReading(std::string_view line)
{
    const Fields words = split(line.substr(0, 60), " \t,;|\"");
    return !words.empty() &&
           (readingOf(words[0], {}).isNumber() || calendar::fromText(words[0]) ||
            (calendar::fromTimeOfDay(words[0]) && std::ranges::any_of(words, isNumberWithEitherMark)) ||
            isOneOf(words[0], {"nan"}) || Dialect{' ', true, true}.cell(words[0]).isNumber() ||
            (words.size() > 2 && calendar::fromText({words[0].begin(), words[2].end()})));
}

} // namespace

struct ClockText::Plan {
    struct Column {
        std::size_t place;
        bool keepsFractions;
    };

    std::vector<Column> columns;
    bool readsStamps;
    double secondsInStamp;
    std::optional<std::size_t> flag;
    std::string_view unitWord; ///< What follows the reading on every line, if that is a unit.
};

/// What some lines hold: the values and the fractions of each column of a plan, and last the stamps.
template <typename List>
struct ClockText::ListsOf : std::vector<List> {
    explicit ListsOf(const Plan& plan) : std::vector<List>(2 * plan.columns.size() + 1) {}

    List& values(std::size_t column) { return (*this)[2 * column]; }
    List& fractions(std::size_t column) { return (*this)[2 * column + 1]; }
    List& stamps() { return this->back(); }

    std::vector<ZoneChange> zones;
};

ClockText::ClockText(const Input& input) : m_options(input.options())
{
    const std::string_view text = input.text() ? input.text()->view() : "";
    const bool endsInTitle = takePreamble(text);
    std::vector<std::string_view> lines = firstLines(m_body, 200);
    std::erase_if(lines, std::not_fn(holdsReadings));
    chooseDialect(lines);
    takeUnitsLine();

    // A first reading whose stamp is damaged is no title: it is to be an error that names it.
    if (endsInTitle && !m_preamble.empty() && endsInReading(m_preamble.back())) {
        m_body = textFrom(text, m_preamble.back());
        m_preamble.pop_back();
    }
    while (sampleStartsWithTitle()) {
        m_preamble.push_back(lines[0]);
        lines.erase(lines.begin());
        m_body = textFrom(m_body, lines[0]);
        chooseDialect(lines);
    }
}

bool ClockText::takePreamble(std::string_view text)
{
    constexpr std::size_t mostLines = 10000;
    bool endsInTitle = false;
    for (std::string_view rest = text; !rest.empty() && m_preamble.size() < mostLines;) {
        const std::string_view line = takeLine(rest);
        if (!isComment(line, commentMarks) && startsWithReading(line)) {
            m_body = textFrom(text, line);
            break;
        }
        if (!isEmptyRow(line)) {
            endsInTitle = !isComment(line, commentMarks);
            m_preamble.push_back(trimmed(trimmed(line).substr(endsInTitle ? 0 : 1)));
        }
    }
    return endsInTitle;
}

bool ClockText::endsInReading(std::string_view line) const
{
    const Fields fields = m_dialect.split(line);
    return m_columns > 1 && fields.size() == m_columns && contains(fields.back(), ".") &&
           m_dialect.cell(fields.back()).isNumber();
}

bool ClockText::sampleStartsWithTitle() const
{
    if (m_sample.size() <= 2)
        return false;
    const Fields& first = m_sample[0];
    const Fields& second = m_sample[1];
    const std::size_t numbers = leadingValues(first);
    if (numbers == first.size() || isComment(first[numbers], commentMarks))
        return false;

    // Words may follow the numbers of every row, as a unit does.
    const bool secondHasWords = leadingValues(second) < second.size();
    if (numbers >= m_columns && secondHasWords)
        return false;

    // A row with a damaged reading still has the shape of the next.
    const bool keepsAnEnd = m_stamps.hasDates() ? stampOf(first[0]).has_value()
                                                : m_dialect.separator != ' ' && m_dialect.cell(first.back()).isNumber();
    const bool isDamagedRow = m_columns > 1 && first.size() == second.size() && keepsAnEnd;
    return !isDamagedRow;
}

void ClockText::takeUnitsLine()
{
    const Fields last = m_preamble.size() > 1 ? headingsIn(m_preamble.back()) : Fields();
    if (!last.empty() && std::ranges::all_of(last, isUnit) && !headingsIn(m_preamble.end()[-2]).empty()) {
        m_units = m_preamble.back();
        m_preamble.pop_back();
    }
}

void ClockText::chooseDialect(const std::vector<std::string_view>& lines)
{
    const auto survey = [&] {
        m_sample.assign(lines.size(), {});
        std::vector<std::size_t> counts;
        std::vector<double> firsts;
        for (std::size_t i = 0; i < lines.size(); ++i) {
            split(lines[i], m_sample[i]);
            counts.push_back(leadingValues(m_sample[i]));
            if (const auto stamp = stampOf(m_sample[i][0]))
                firsts.push_back(*stamp);
        }
        m_columns = commonest(counts);
        m_hasStamps = m_columns > 1 && (m_stamps.hasDates() || looksLikeTime(firsts));
    };
    m_dialect = Dialect::of(lines, m_options);
    std::vector<Fields> rows(lines.size());
    std::ranges::transform(lines, rows.begin(), [&](std::string_view line) { return m_dialect.split(line); });
    m_stamps = StampPlace::of(rows, m_dialect.split(m_preamble.empty() ? "" : m_preamble.back()), m_dialect);
    survey();

    // "1,25e-9" on each line is one number with a decimal comma, unless what comes before the comma counts time.
    const auto isOneNumber = [](std::string_view line) { return !Dialect{' ', true}.cell(trimmed(line)).isText(); };
    const bool countsTime =
        m_hasStamps && m_sample.size() > 1 && m_sample[0][0] != m_sample[1][0] && !m_sample[0][0].starts_with('-');
    if (m_dialect.separator == ',' && !m_options.separator && !m_options.decimal && !countsTime && headings().empty() &&
        std::ranges::all_of(lines, isOneNumber)) {
        m_dialect = {' ', true};
        m_isOneColumnByGuess = true;
        survey();
    }
}

void ClockText::split(std::string_view line, Fields& fields) const
{
    m_dialect.split(line, fields);
    m_stamps.gather(fields);
    // A remark may follow the last number with only a blank between, whatever separates the numbers.
    const std::string_view last = fields.back();
    if (const std::size_t blank = last.find(' ');
        blank != std::string_view::npos && readingOf(last.substr(0, blank), m_dialect).isNumber() &&
        !m_dialect.cell(last).isNumber() && !(m_stamps.hasDates() && fields.size() == 1)) {
        fields.back() = last.substr(0, blank);
        fields.push_back(trimmed(last.substr(blank)));
    }
}

std::optional<double> ClockText::stampOf(std::string_view field) const
{
    if (m_stamps.hasDates())
        return m_stamps.dateIn(field);
    const Cell cell = readingOf(field, m_dialect);
    return cell.isNumber() ? std::optional(cell.value) : std::nullopt;
}

std::size_t ClockText::leadingValues(const Fields& fields) const
{
    std::size_t count = m_stamps.hasDates() && stampOf(fields[0]) ? 1 : 0;
    while (count < fields.size() && !readingOf(fields[count], m_dialect).isText())
        ++count;
    while (count > 1 && fields[count - 1].empty())
        --count;
    return count;
}

/// The last line above the data, if it has a name for each column.
Fields ClockText::headings() const
{
    return m_preamble.empty() ? Fields() : headingsIn(m_preamble.back());
}

Fields ClockText::headingsIn(std::string_view line) const
{
    if (line.empty() || contains(line, ": ") || m_sample.empty())
        return {};
    const auto column = std::ptrdiff_t(m_stamps.column);
    const auto withStampFirst = [&](Fields names) {
        if (column < std::ssize(names))
            std::rotate(names.begin(), names.begin() + column, names.begin() + column + 1);
        return names;
    };
    for (const Dialect& dialect : {m_dialect, Dialect{'\t'}, Dialect{','}, Dialect{}}) {
        Fields names = dialect.split(line);
        if (m_stamps.fields > 1 && names.size() > m_stamps.column + 1 &&
            (names.size() == m_sample[0].size() + 1 || namesTime(names[m_stamps.column + 1])))
            names.erase(names.begin() + column); // The date and the time of day have a heading each.
        while (names.size() > 1 && names.back().empty())
            names.pop_back();
        if (names.size() == m_columns || (names.size() > m_columns && names.size() == m_sample[0].size()))
            return withStampFirst(names);
    }
    // Blanks may also stand within names, before their units: "time (s) phase (ns)".
    Fields names;
    for (const std::string_view word : spectau::split(line, " \t")) {
        if (!names.empty() && (word.starts_with('(') || word.starts_with('[')))
            names.back() = {names.back().data(), word.data() + word.size()};
        else
            names.push_back(word);
    }
    return names.size() == m_columns ? withStampFirst(names) : Fields();
}

Match ClockText::match() const
{
    const auto complete = std::size_t(
        std::ranges::count_if(m_sample, [&](const Fields& row) { return leadingValues(row) >= m_columns; }));
    const auto titles = std::ranges::count_if(
        m_preamble, [&](std::string_view line) { return m_dialect.split(line).size() == m_columns; });
    if (m_columns == 0 || 10 * complete < 8 * m_sample.size() || (m_stamps.hasDates() && m_columns == 1) ||
        (m_columns > 1 && titles > 100))
        return Match::No;
    const Fields names = headings();
    const bool isTimed = !names.empty() && namesTime(names[0]);
    const bool namesIds = !names.empty() && m_columns > 1 && (names[0].empty() || isIdHeading(names[0]));
    const bool isLog =
        m_hasStamps && (m_stamps.hasDates() || (isTimed && m_columns <= 8) || (m_columns <= 3 && !namesIds));
    return (m_columns == 1 && m_sample.back().size() <= 2) || isLog ? Match::Likely : Match::Possible;
}

void ClockText::readUnits(const Fields& headings, const Fields& units, const std::string& comments, std::size_t column,
                          ClockReadings& readings, Input& input) const
{
    const bool hasRemark = column + 1 == m_columns && m_sample[0].size() > m_columns;
    if (hasRemark && isOneOf(m_sample[0][m_columns], {"khz", "mhz", "ghz"})) // Those may change from line to line.
        throw input.text()
            ->errorAt(m_sample[0][m_columns], "the readings are in {}", m_sample[0][m_columns])
            .withRemedy("write them in hertz");
    applyHeading(headings.empty() ? "" : headings[column],
                 hasRemark && isUnit(m_sample[0][m_columns]) ? m_sample[0][m_columns]
                 : column < units.size()                     ? units[column]
                                                             : "",
                 readings, input);
    if (input.options().type || readings.type)
        return;
    if (!readings.unit && !input.options().unit && !contains(comments, "phase") &&
        (contains(comments, "fractional freq") || contains(comments, "frequency data"))) {
        readings.type = ClockType::Frequency;
        return input.notice("The readings are taken as frequency, since the file's comments speak of frequency.",
                            "type", "If they are not, set --type.");
    }
    for (const std::string_view unit : {"ms", "us", "µs", "ns", "ps"})
        if (headings.empty() && !readings.unit && !input.options().unit &&
            (contains(comments, fmt::format("({})", unit)) || contains(comments, fmt::format("[{}]", unit))))
            input.notice(Phrase::format("The readings are taken as seconds, but a line above them speaks of {}.", unit),
                         "unit", "If they are in that, set --unit.");
}

void ClockText::readLine(std::string_view line, const Plan& plan, Fields& fields, ChunkLists& out,
                         const TextFile& text) const
{
    split(line, fields);
    if (fields.size() <= std::ranges::max(plan.columns, {}, &Plan::Column::place).place || fields.size() <= plan.flag)
        throw text.errorAt(line, "{} has too few columns", inQuotes(line))
            .withRemedy("if this is the last line, the file is cut short: remove the line");
    if (fields.size() > m_columns && m_sample[0].size() == m_columns &&
        readingOf(fields[m_columns], m_dialect).isNumber())
        throw text.errorAt(line, "{} has more numbers than the {} of the first lines", inQuotes(line), m_columns)
            .withRemedy("correct or remove it");
    const bool isFlagged = plan.flag && readingOf(fields[*plan.flag], m_dialect).value == 0;
    for (std::size_t c = 0; c < plan.columns.size(); ++c) {
        const std::string_view field = fields[plan.columns[c].place];
        const Cell cell = readingOf(field, m_dialect);
        if (cell.isText())
            throw text.errorAt(line, "{} is not a number", inQuotes(field))
                .withRemedy("correct it, write NaN for a gap, or start the line with # to skip it");
        if (!plan.unitWord.empty() && cell.isNumber() && fields.size() > m_columns &&
            fields[m_columns] != plan.unitWord)
            throw text.errorAt(line, "the unit changes from {} to {}", plan.unitWord, inQuotes(fields[m_columns]))
                .withRemedy("write all readings in one");
        const bool isPresent = cell.isNumber() && !isFlagged;
        SplitNumber number{isPresent ? cell.value : missingValue, 0};
        if (plan.columns[c].keepsFractions) {
            number = isPresent ? splitNumber(plainly(field, m_dialect)) : number;
            out.fractions(c).push_back(number.fraction);
        }
        out.values(c).push_back(number.whole);
    }
    if (plan.readsStamps) {
        const auto stamp = stampOf(fields[0]);
        if (!stamp)
            throw text.errorAt(line, "{} is not a time stamp like those before it", inQuotes(fields[0]))
                .withRemedy("correct it, or start the line with # to skip it");
        if (m_stamps.hasDates()) {
            const std::string_view zone = calendar::zoneNameIn(fields[0]);
            if (out.zones.empty() || out.zones.back().word != zone)
                out.zones.push_back({out.stamps().size(), zone});
        }
        out.stamps().push_back(*stamp * plan.secondsInStamp);
    }
}

ClockText::Lists ClockText::readLines(const Plan& plan, const Input& input) const
{
    const bool mayBePlain = !m_stamps.hasDates() && m_stamps.column == 0 && !m_dialect.decimalComma && !plan.flag &&
                            std::ranges::none_of(plan.columns, &Plan::Column::keepsFractions);
    const std::vector<std::string_view> chunks = chunksOfLines(m_body);
    std::vector<ChunkLists> parts(chunks.size(), ChunkLists(plan));
    parallelFor(chunks.size(), [&](std::size_t index) {
        input.throwIfCancelled();
        ChunkLists& part = parts[index];
        Fields fields;
        std::vector<double> row(m_columns);
        for (std::string_view rest = chunks[index]; !rest.empty();) {
            const std::string_view line = takeLine(rest);
            if (mayBePlain && readPlainRow(line, m_dialect.separator, row)) {
                for (std::size_t c = 0; c < plan.columns.size(); ++c)
                    part.values(c).push_back(row[plan.columns[c].place]);
                if (plan.readsStamps)
                    part.stamps().push_back(row[0] * plan.secondsInStamp);
            } else if (holdsReadings(line)) {
                readLine(line, plan, fields, part, *input.text());
            }
        }
    });
    Lists whole(plan);
    std::size_t stampsBefore = 0;
    for (ChunkLists& part : parts) {
        for (const ZoneChange& change : part.zones)
            whole.zones.push_back({stampsBefore + change.stamp, change.word});
        stampsBefore += part.stamps().size();
    }
    parallelFor(whole.size(), [&](std::size_t list) {
        std::size_t count = 0;
        for (const ChunkLists& part : parts)
            count += part[list].size();
        reserveLarge(whole[list], count);
        for (ChunkLists& part : parts) {
            const PooledVector<double> piece = std::move(part[list]);
            whole[list].insert(whole[list].end(), piece.begin(), piece.end());
        }
    });
    return whole;
}

bool ClockText::needsFractions(std::size_t column) const
{
    return std::ranges::any_of(m_sample, [&](const Fields& row) {
        return column < row.size() && readingOf(row[column], m_dialect).isNumber() &&
               outgrowsDouble(plainly(row[column], m_dialect));
    });
}

std::size_t ClockText::lineOfReading(std::size_t index, const TextFile& text) const
{
    std::string_view line;
    for (std::string_view rest = m_body; !rest.empty();)
        if (line = takeLine(rest); holdsReadings(line) && index-- == 0)
            break;
    return text.lineOf(line);
}

/// A number that has lost its last digits or its exponent is still a number.
void ClockText::noticeShortEnd(Input& input) const
{
    std::string_view tail = m_body.substr(m_body.size() - std::min<std::size_t>(m_body.size(), 4096));
    (void)takeLine(tail);
    const std::vector<std::string_view> lines = firstLines(tail, 4096);
    if (lines.size() > 10 && !isBlank(tail.back()) && holdsReadings(lines.back()) &&
        std::all_of(lines.begin(), lines.end() - 1,
                    [&](std::string_view line) { return line.size() > lines.back().size(); }))
        input.notice(Phrase::format("The last line, {}, is shorter than those before it and has no line ending.",
                                    inQuotes(lines.back())),
                     "growing", "If it was cut off, --growing leaves it out.");
}

ClockRecord ClockText::read(Input& input, std::optional<ClockType> declared,
                            const std::function<void(ClockReadings&)>& finish) const
{
    if (m_columns == 0)
        throw InputError("it holds no readings: each line needs a number, or a time stamp and a number, and one is {}. "
                         "A stamp is a number, or a date such as 2024-03-14 12:59:00",
                         inQuotes(input.head().empty() ? "" : input.head()[input.head().size() / 2]));
    const Fields titles = headings();
    const bool hasStamps = m_hasStamps || (declared && m_columns > 1);
    refuseAmbiguousNumbers(input);
    m_stamps.settleOrder(m_body, m_dialect, input);
    const Fields units = headingsIn(m_units);
    std::optional<double> stampUnit =
        titles.empty() || m_stamps.hasDates() ? std::nullopt : secondsInStamp(titles[0], units.empty() ? "" : units[0]);
    if (stampUnit == calendar::secondsInDay && calendar::couldBeMjd(stampOf(m_sample[0][0]).value_or(0)))
        stampUnit.reset();
    // Columns are counted as the file has them, and read with the stamps first.
    const auto placeOf = [&](std::size_t j) { return j == m_stamps.column ? 0 : j < m_stamps.column ? j + 1 : j; };
    Plan plan{.secondsInStamp = stampUnit.value_or(1)};
    std::vector<std::string> names;
    std::vector<std::string> channels;
    for (std::size_t j = 0; j < m_columns; ++j) {
        const std::size_t place = std::min(placeOf(j), m_columns - 1);
        names.push_back(titles.empty() || titles[place].empty() ? std::to_string(j + 1) : textOf(titles[place]));
        if (isOneOf(names[j], {"flag"}))
            plan.flag = place;
        else if ((place > 0 || !hasStamps) && !(j == 0 && m_stamps.followsCounter))
            channels.push_back(names[j]);
    }
    if (m_sample[0].size() > m_columns && unitNamed(m_sample[0][m_columns]))
        plan.unitWord = m_sample[0][m_columns];
    if (m_isOneColumnByGuess && std::ranges::all_of(m_sample, [](const Fields& row) {
            return row[0].find_first_of("eE") == std::string_view::npos;
        }))
        input.notice("Each line is read as one number with a decimal comma.", {},
                     "If it is two columns, give them a header.");
    noticeShortEnd(input);

    // All the chosen columns are read in one pass over the text.
    const std::vector<std::size_t> chosen = chooseColumns(names, channels, input);
    for (const std::size_t j : chosen) {
        const std::size_t place = std::min(placeOf(j), m_columns - 1);
        plan.columns.push_back({place, needsFractions(place)});
        plan.readsStamps |= hasStamps && place > 0;
    }
    Lists lists = readLines(plan, input);
    const bool usesStamps = m_options.stamps != ReadOptions::Stamps::Ignore;
    const std::string timescale = usesStamps ? applyZones(lists.stamps(), lists.zones, input) : "";
    const Labels channelNames = channels;
    const std::string comments = toLower(joined({m_preamble.begin(), m_preamble.end()}, " "));

    const auto readingsOf = [&](std::size_t j) {
        using enum ClockReadings::Stamps;
        const auto c = std::size_t(std::ranges::find(chosen, j) - chosen.begin());
        ClockReadings readings{.values = std::move(lists.values(c)),
                               .fractions = std::move(lists.fractions(c)),
                               .stampsAre = m_stamps.lacksDays    ? TimesOfDay
                                            : m_stamps.hasDates() ? Dates
                                            : stampUnit           ? Seconds
                                                                  : Numbers,
                               .timescale = timescale,
                               .name = names[j],
                               .channels = channelNames,
                               .type = declared,
                               .lineOf = [&](std::size_t index) { return lineOfReading(index, *input.text()); }};
        if (plan.columns[c].place > 0)
            readings.stamps = j == chosen.back() ? std::exchange(lists.stamps(), {}) : lists.stamps();
        readUnits(titles, units, comments, plan.columns[c].place, readings, input);
        if (finish)
            finish(readings);
        return readings;
    };
    return clockRecordOf(chosen, readingsOf, input);
}

Reader clockColumnsReader()
{
    return {.format = "columns",
            .title = "Clock log",
            .kinds = {Kind::Clock},
            .match = [](const Input& input) { return ClockText(input).match(); },
            .read = [](Input& input) -> Dataset { return ClockText(input).read(input, std::nullopt); },
            .endings = {".txt", ".csv", ".dat", ".log"}};
}

} // namespace spectau::io
