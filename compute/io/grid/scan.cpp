// Finds where a grid's data begin, and what each line above them is.
//
// The later rows have told what the columns hold. The data begin at the first row that agrees with that. Of the rows
// above it that have a name for each column, the one with the best evidence is the header, and the body follows it.

#include "base/text.h"
#include "io/grid/layouts.h"
#include "io/grid/profile.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace spectau::io {
namespace {

/// "ENSG0001" and "G12" both give "a9".
std::string shapeOfName(std::string_view name)
{
    std::string shape;
    for (const char c : name) {
        const char kind = isDigit(c) ? '9' : (c | 0x20) >= 'a' && (c | 0x20) <= 'z' ? 'a' : c;
        if (shape.empty() || shape.back() != kind)
            shape += kind;
    }
    return shape;
}

bool isMonotone(const std::vector<double>& numbers)
{
    return std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end() ||
           std::ranges::adjacent_find(numbers, std::less_equal()) == numbers.end();
}

/// Samples may be named by numbers: wavelengths, doses or times that rise, perhaps in groups, or 1 to n in any order.
bool couldNameSamples(std::vector<double> numbers)
{
    if (numbers.size() < 2 || std::ranges::min(numbers) < 0)
        return false;
    const auto isShort = [](double value) { return std::abs(value * 10 - std::round(value * 10)) < 1e-9; };
    if (numbers.size() < 4)
        return std::ranges::is_sorted(numbers, std::less_equal()) && std::ranges::all_of(numbers, isShort);
    const auto firstRun = std::ranges::is_sorted_until(numbers);
    if (isMonotone(numbers) || (std::equal(firstRun, numbers.end(), numbers.begin()) && firstRun > numbers.begin() + 1))
        return numbers.front() != numbers.back();
    std::ranges::sort(numbers);
    return isMonotone(numbers) && numbers.front() <= 1 &&
           numbers.back() - numbers.front() + 1 == double(numbers.size());
}

/// Whether a name stands anywhere in the text as a whole field.
bool occursIn(std::string_view text, std::string_view name)
{
    const auto isEdge = [&](std::size_t at) {
        return at >= text.size() || contains(" \t\r\n,;|\"", text.substr(at, 1));
    };
    for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1))
        if (isEdge(at - 1) && isEdge(at + name.size()))
            return true;
    return false;
}

/// Blanks may also stand within names, before their units: "time (s) phase (ns)".
Fields wordsWithUnits(std::string_view line)
{
    Fields names;
    for (const std::string_view word : split(line, " \t")) {
        if (!names.empty() && (word.starts_with('(') || word.starts_with('[')))
            names.back() = {names.back().data(), word.data() + word.size()};
        else
            names.push_back(word);
    }
    return names;
}

std::uint32_t meaningsIn(const Fields& names)
{
    std::uint32_t meanings = 0;
    for (const std::string_view name : std::span(names).first(std::min<std::size_t>(names.size(), 64)))
        meanings |= isNumberWithEitherMark(name) ? 0 : Heading::parse(name).meanings;
    return meanings;
}

bool namesBothEnds(const Fields& names)
{
    const Heading all{.meanings = meaningsIn(names)};
    return all.says(Meaning::Source) && all.says(Meaning::Target);
}

class Scanner {
public:
    Scanner(const TextFile& file, const ReadOptions& options) : m_file(file), m_options(options) {}

    Grid scan()
    {
        m_grid.stated = StatedRoles::parse(m_options.roles);
        m_grid.footer = footerOf(m_file.view());
        m_text = m_file.view().substr(0, m_file.view().size() - m_grid.footer.size());
        const SampledLines lines = SampledLines::of(m_text);
        if (lines.later.empty())
            return std::move(m_grid);
        m_top = lines.top;
        profileColumns(lines, m_options, m_grid);
        for (const std::string_view line : lines.later)
            m_later.push_back(m_grid.dialect.split(line));
        m_isTyped = std::ranges::any_of(m_grid.columns, [](const GridColumn& column) {
            return !column.holdsText() && column.content != GridColumn::Content::Empty && column.isPure;
        });
        if (!m_grid.columns.empty())
            divide();
        return std::move(m_grid);
    }

private:
    [[nodiscard]] std::size_t width() const { return m_grid.columns.size(); }
    [[nodiscard]] Fields fieldsOf(std::size_t line) const { return m_grid.dialect.split(m_top[line]); }
    [[nodiscard]] bool isComment(std::size_t line) const { return m_grid.isComment(m_top[line]); }

    [[nodiscard]] std::optional<Role> statedFor(std::size_t line) const
    {
        const std::map<std::size_t, Role>& lines = m_grid.stated.lines;
        const auto found = lines.empty() ? lines.end() : lines.find(m_file.lineOf(m_top[line]));
        return found == lines.end() ? std::nullopt : std::optional(found->second);
    }

    [[nodiscard]] std::vector<double> numbersOf(const Fields& row) const
    {
        std::vector<double> numbers;
        for (const std::string_view field : row)
            if (const Cell cell = m_grid.dialect.cell(field); cell.isNumber())
                numbers.push_back(cell.value);
        return numbers;
    }

    /// It is asked of many lines, and so by default looks no further than a megabyte.
    [[nodiscard]] bool recursBelow(std::size_t line, std::string_view name, std::size_t bytes = 1 << 20) const
    {
        return !name.empty() && occursIn(textFrom(m_text, m_top[line]).substr(m_top[line].size(), bytes), name);
    }

    /// A title may start with a number, as "10 MHz OCXO" does, but not with one like the readings.
    [[nodiscard]] bool isNumberedTitle(std::string_view line) const
    {
        const Fields words = split(line, " \t");
        return width() == 1 && words.size() > 1 && toInteger(words[0]) && !io::isComment(words[1], "#%;") &&
               m_grid.columns[0].content != GridColumn::Content::Quantity &&
               (m_grid.columns[0].content == GridColumn::Content::Number || Measure::parse(words[1]));
    }

    /// "Operator: JK", between a log's headings and its readings.
    [[nodiscard]] bool isSetting(std::size_t line) const
    {
        return !m_grid.columns[0].holdsText() && contains(m_top[line], ": ") && !isDigit(m_top[line][0]);
    }

    /// One field short of the rows below: numbers for names with no corner, or a count of the rows.
    [[nodiscard]] bool isShortAndAlone(std::size_t line) const
    {
        const auto isFull = [&](std::string_view each) { return m_grid.dialect.split(each).size() == width(); };
        const auto below = std::span(m_top).subspan(line + 1).first(std::min<std::size_t>(m_top.size() - line - 1, 20));
        return width() > 2 && m_grid.columns.back().holdsNumbers() && fieldsOf(line).size() + 1 == width() &&
               below.size() > 2 && numbersOf(fieldsOf(line)).size() + 1 == width() &&
               std::ranges::all_of(below, isFull);
    }

    [[nodiscard]] bool isDataLike(std::size_t line) const
    {
        const Fields row = fieldsOf(line);
        if (isComment(line) || (filledWidth(row) < 2 && width() > 1) || isNumberedTitle(m_top[line]))
            return false;
        if (contains(m_top[line], " {") && trimmed(m_top[line]).ends_with('}')) // NetworkX's attributes.
            return true;
        if (isShortAndAlone(line))
            return false;
        const Fit fit = fitOf(row, m_grid);
        if (!m_isTyped)
            return fit.misses == 0 ? filledWidth(row) <= width() || m_grid.dialect.separator != ' ' ||
                                         recursBelow(line, row[0]) || recursBelow(line, row[1])
                                   : fit.hits > 0 || recursBelow(line, row[0]);
        return fit.pureMisses == 0 &&
               (fit.hits > 0 || (fit.misses == 0 && row.size() >= 2 && recursBelow(line, row[1])));
    }

    /// A name for each column, or nothing. A date of several fields may have one or two, and R's row names have none.
    [[nodiscard]] Fields aligned(Fields names, bool mayLackCorner) const
    {
        const std::size_t count = filledWidth(names);
        const Range date = m_grid.date;
        if (count == width() || (names.size() >= width() && count > 1 && !m_grid.columns[0].holdsText()))
            return count == width() ? names : Fields();
        for (std::size_t given = 1; given < std::min<std::size_t>(date.size(), 3); ++given) {
            if (count + date.size() - given == width()) {
                names.insert(names.begin() + std::ptrdiff_t(date.begin + given), date.size() - given, "");
                return names;
            }
        }
        // A spreadsheet pads such a header at its end.
        const bool hasIdsFirst = names.size() == count || (m_grid.columns[0].holdsText() && !names[0].empty() &&
                                                           !Heading::parse(names[0]).says(Meaning::Id, Meaning::Gene));
        if (!mayLackCorner || count + 1 != width() || !hasIdsFirst)
            return {};
        names.insert(names.begin(), "");
        return names;
    }

    [[nodiscard]] bool hasRowNames(const Fields& names) const
    {
        const bool mayBeNumbered = width() > 2 && m_grid.columns[0].content == GridColumn::Content::Whole;
        return m_grid.columns[0].holdsText() || (mayBeNumbered && numbersOf(names).empty());
    }

    /// The names that a line gives to the columns. None if it is a title.
    [[nodiscard]] Fields namesIn(std::size_t line) const
    {
        const bool isMarked = isComment(line);
        const std::string_view text = isMarked ? trimmed(m_top[line]).substr(1) : m_top[line];
        Fields own = m_grid.dialect.split(text);
        if (own.empty() || own[0].ends_with(':') ||
            (contains(text, ": ") && (isMarked || own.size() == 1 || m_grid.dialect.separator == ' ')) ||
            text.starts_with("sep="))
            return {};
        const bool isAlone = filledWidth(own) == 1 && width() > 1;
        const bool leadsData = line + 1 < m_top.size() && isDataLike(line + 1);
        if (Fields names = aligned(own, hasRowNames(own) && !isMarked && (!isAlone || leadsData)); !names.empty())
            return names;
        if (m_grid.dialect.separator != ' ' && !isMarked && filledWidth(own) > width() &&
            own.size() == m_later[0].size())
            return own; // Its last columns are empty in the rows that were looked at.
        for (const Fields& other : {Dialect{'\t'}.split(text), Dialect{','}.split(text), wordsWithUnits(text)})
            if (Fields names = aligned(other, false);
                !names.empty() &&
                (isMarked || width() == 1 || m_grid.dialect.separator == ' ' || meaningsIn(names) != 0))
                return names;
        // Its last columns may be unnamed.
        const bool isLongEnough = own.size() >= width() && !isAlone;
        return isLongEnough && m_grid.dialect.separator != ' ' ? own : Fields();
    }

    /// Whether a row that does not agree with its columns is still one of data, to be an error that names its fault.
    [[nodiscard]] bool isDamagedRow(std::size_t line) const
    {
        const Fields row = fieldsOf(line);
        const Fit fit = fitOf(row, m_grid);
        if (fit.hits == 0 || row.size() < width() || width() == 1)
            return false;
        if (fit.hitsFirst)
            return !m_grid.columns[0].holdsNumbers() || (m_grid.dialect.separator != ' ' && fit.misses == 1);
        const std::vector<double> numbers = numbersOf(row);
        const auto isFraction = [](double value) { return value != std::floor(value); };
        return meaningsIn(row) == 0 && !couldNameSamples(numbers) && std::ranges::any_of(numbers, isFraction);
    }

    [[nodiscard]] bool isUnitsRow(std::size_t line) const
    {
        const std::string_view text = isComment(line) ? trimmed(m_top[line]).substr(1) : m_top[line];
        const Fields row = m_grid.dialect.split(text);
        const auto isUnit = [](std::string_view field) {
            return field.empty() || field.starts_with('(') || field.starts_with('[') || Measure::parse(field);
        };
        return m_isTyped && filledWidth(row) > 0 && std::ranges::all_of(row, isUnit);
    }

    /// The best of the plain lines before `end`. Among equals it is the first above ids, and the last above numbers.
    [[nodiscard]] std::optional<std::size_t> headerAbove(std::size_t end) const
    {
        std::optional<std::size_t> best;
        int bestScore = -1;
        for (std::size_t line = end; line-- > 0;) {
            if (isComment(line) || (line > 0 && isUnitsRow(line) && !namesIn(line - 1).empty()))
                continue;
            Fields names = namesIn(line);
            if (names.empty() && best)
                break;
            if (names.empty() || isDamagedRow(line))
                continue;
            const Heading corner = Heading::parse(names[0]);
            const bool isKnown = m_grid.columns[0].holdsText()
                                     ? corner.says(Meaning::Id, Meaning::Gene) || namesBothEnds(names)
                                     : meaningsIn(names) != 0;
            const bool hasNoNumbers = fitOf(names, m_grid).hits == 0;
            names.resize(width());
            const bool areDistinct = std::set(names.begin(), names.end()).size() == width();
            const int score = (isKnown ? 2 : 0) + (areDistinct ? 2 : 0) + (hasNoNumbers ? 1 : 0);
            if (score > bestScore || (score == bestScore && m_grid.columns[0].holdsText()))
                std::tie(best, bestScore) = std::pair(line, score);
        }
        return best;
    }

    /// Whether the first row that agrees with the columns is their header all the same.
    [[nodiscard]] Grid::Header judge(std::size_t line) const
    {
        using enum Grid::Header;
        const Fields row = fieldsOf(line);
        if (namesBothEnds(row) || (width() > 1 && (row[0].empty() || Heading::parse(row[0]).says(Meaning::Id))))
            return Certain;
        const std::vector<double> numbers = numbersOf(row);
        const bool hasRowsBelow = line + 2 < m_top.size();
        if (m_grid.columns[0].holdsText() && row.size() > 1 && row[0] == "0" && row[1] == "1" &&
            !recursBelow(line, "0"))
            return Guessed; // pandas numbers the columns that have no names.
        if (!m_isTyped) {
            // Among names, a heading shows only by naming no vertex. An edge apart from all others is rarely first.
            const auto isHeading = [&](std::string_view name) {
                return !name.empty() && !toNumber(name) && !recursBelow(line, name, m_text.size());
            };
            return hasRowsBelow && row.size() > 1 && isHeading(row[0]) && isHeading(row[1]) ? Guessed : None;
        }
        if (!m_grid.columns[0].holdsText()) {
            const bool isAxis = numbers.size() >= 8 && hasRowsBelow && isMonotone(numbers) &&
                                !isMonotone(numbersOf(fieldsOf(line + 1))) && !isMonotone(numbersOf(m_later.back()));
            return isAxis ? Guessed : None;
        }
        const std::string shape = shapeOfName(row[0]);
        const auto isAlike = [&](const Fields& other) { return shapeOfName(other[0]) == shape; };
        const bool isAnId =
            contains(shape, "9") && 2 * std::size_t(std::ranges::count_if(m_later, isAlike)) > m_later.size();
        return !isAnId && numbers.size() + 1 == filledWidth(row) && couldNameSamples(numbers) ? Guessed : NoneByGuess;
    }

    /// The last comment before `end`, or the one before it if that has the units.
    [[nodiscard]] std::optional<std::size_t> commentAsHeader(std::size_t end) const
    {
        const std::size_t line = end - (end > 1 && isUnitsRow(end - 1) && !namesIn(end - 2).empty() ? 2 : 1);
        if (end == 0 || !isComment(line))
            return std::nullopt;
        const Fields names = namesIn(line);
        const bool areNames = !names.empty() && (m_isTyped ? fitOf(names, m_grid).hits == 0 : namesBothEnds(names));
        return areNames ? std::optional(line) : std::nullopt;
    }

    /// Sets how the header is known. `first` is the first row that is like the data.
    std::optional<std::size_t> findHeader(std::size_t first)
    {
        using enum Grid::Header;
        m_grid.header = Certain;
        for (std::size_t line = 0; line < m_top.size() && !m_grid.stated.lines.empty(); ++line)
            if (statedFor(line) == Role::Header)
                return line;
        // Rows of names are all alike, so there the header may stand below some.
        for (std::size_t line = first; line < std::min(first + 4, m_top.size()) && !m_isTyped; ++line)
            if (!m_options.header && !isComment(line) && namesBothEnds(fieldsOf(line)))
                return line;
        const std::optional<std::size_t> plain = headerAbove(first);
        if (m_options.header == ReadOptions::Header::No) {
            m_grid.header = None;
            m_start = plain.value_or(first);
            return std::nullopt;
        }
        const bool isData = first == m_top.size() || statedFor(first) == Role::Value;
        const Grid::Header judged = isData ? None : judge(first);
        // A row of numbers under an empty corner may also be a second line of the header.
        if (plain && (judged != Certain || meaningsIn(namesIn(*plain)) != 0 || !fieldsOf(first)[0].empty()))
            return plain;
        if (judged == Certain || (m_options.header && !isData))
            return plain && fieldsOf(*plain)[0].empty() ? plain : first;
        if (const auto comment = commentAsHeader(first)) {
            m_grid.header = Comment;
            return comment;
        }
        m_grid.header = judged;
        return judged == Guessed ? std::optional(first) : std::nullopt;
    }

    void divide()
    {
        std::size_t first = 0;
        while (first < m_top.size() && !isDataLike(first) && statedFor(first) != Role::Value)
            ++first;
        m_start = first;
        while (m_start > 0 && !isComment(m_start - 1) && isDamagedRow(m_start - 1))
            --m_start;

        const std::optional<std::size_t> header = findHeader(first);
        std::optional<std::size_t> units;
        if (header) {
            m_start = *header + 1;
            if (m_start < m_top.size() && (statedFor(m_start) ? statedFor(m_start) == Role::Unit : isUnitsRow(m_start)))
                units = m_start++;
            nameColumns(*header, units);
            while (m_start < first && (isNumberedTitle(m_top[m_start]) || isSetting(m_start)))
                ++m_start;
            m_grid.headerLine = m_top[*header];
        }
        for (std::size_t line = 0; line < m_start; ++line) {
            Role role = isComment(line) ? Role::Comment : Role::Title;
            if (line == header || line == units)
                role = line == header ? Role::Header : Role::Unit;
            m_grid.above.push_back({m_top[line], role});
        }
        takeBody();
    }

    void nameColumns(std::size_t header, std::optional<std::size_t> unitsLine)
    {
        Fields names = namesIn(header);
        if (names.empty())
            names = fieldsOf(header);
        Fields units;
        if (unitsLine) {
            const std::string_view line = m_top[*unitsLine];
            const Fields fields = m_grid.dialect.split(isComment(*unitsLine) ? trimmed(line).substr(1) : line);
            units = aligned(fields, false).empty() ? fields : aligned(fields, false);
        }
        m_grid.columns.resize(std::max(width(), filledWidth(names)));
        names.resize(width());
        units.resize(width());
        for (std::size_t j = 0; j < width(); ++j) {
            const bool isMarked = names[j].size() > 1 && names[j][0] == '#' && (j == 0 || isComment(header));
            m_grid.columns[j].name = textOf(names[j].substr(isMarked ? 1 : 0));
            m_grid.columns[j].heading = Heading::parse(m_grid.columns[j].name, units[j]);
        }
        m_grid.layout = knownLayoutOf(m_grid);
    }

    void takeBody()
    {
        const std::string_view last = trimmed(m_text).substr(trimmed(m_text).rfind('\n') + 1);
        if (m_start < m_top.size() && last.data() > m_top[m_start].data() && isNumberedTitle(last) &&
            m_grid.columns[0].content == GridColumn::Content::Number) {
            m_grid.footer = textFrom(m_file.view(), last);
            m_text.remove_suffix(textFrom(m_text, last).size());
        }
        m_grid.body = m_start < m_top.size() ? textFrom(m_text, m_top[m_start]) : m_text.substr(m_text.size());
        for (const std::string_view line : leadingLines(m_grid.body, 200)) {
            if (m_grid.isComment(line) || m_grid.firstLines.size() == 200)
                continue;
            m_grid.firstLines.push_back(line);
            Fields& row = m_grid.firstRows.emplace_back(
                m_grid.dialect.split(m_grid.dialect.separator == ' ' ? withoutRemark(line) : line));
            row.resize(std::max<std::size_t>(filledWidth(row), 1));
        }
        for (const auto& [column, role] : m_grid.stated.columns)
            if (column <= width())
                m_grid.columns[column - 1].stated = role;
    }

    const TextFile& m_file;
    const ReadOptions& m_options;
    std::string_view m_text; ///< Without the footer.
    Lines m_top;
    Rows m_later;
    bool m_isTyped = false;  ///< Some column holds numbers or times, and so can tell a header from a row.
    std::size_t m_start = 0; ///< Of the body, in m_top.
    Grid m_grid;
};

} // namespace

Grid Grid::scan(const TextFile& text, const ReadOptions& options)
{
    return Scanner(text, options).scan();
}

} // namespace spectau::io
