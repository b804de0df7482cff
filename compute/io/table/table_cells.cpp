#include "io/table/table_cells.h"

#include "base/calendar.h"
#include "base/text.h"

#include <algorithm>
#include <atomic>
#include <unordered_set>

namespace spectau::io {
namespace {

using Texts = std::vector<std::string>;

/// "1-Mar", "Sep-02": what a spreadsheet makes of gene symbols such as MARCH1 and SEPT2.
bool isSpreadsheetDate(std::string_view id)
{
    const auto parts = id.size() <= 9 ? split(id, "-") : Fields();
    const auto isMonth = [](std::string_view word) {
        return isOneOf(word, {"feb", "mar", "apr", "sep", "sept", "oct", "nov", "dec"});
    };
    return parts.size() >= 2 &&
           ((isMonth(parts[0]) && toInteger(parts[1])) || (toInteger(parts[0]) && isMonth(parts[1])));
}

bool isSummaryName(std::string_view id)
{
    return isOneOf(id, {"total", "totals", "sum", "mean", "average", "grand total", "summe", "gesamt", "toplam",
                        "median", "sd", "stdev", "std", "sem"});
}

class TableReader {
public:
    TableReader(TableRoles& layout, Input& input) : m_input(input), m_layout(layout) {}

    Table read()
    {
        while (!readCells()) {
        }
        dropSummaryRows();
        markAbsentValues();
        Table table{.ids = Labels::numbered(m_layout.rows.size()),
                    .values = Array(m_values, {m_layout.rows.size(), m_numeric.size()})};
        for (std::size_t j = 0; j < m_layout.width(); ++j) {
            if (m_layout.roles[j] == Role::Id) {
                if (!m_layout.columnOf(Role::Sample))
                    checkIds(m_texts[j], m_input);
                table.ids = std::move(m_texts[j]);
                table.idName = m_layout.names[j].empty() ? "id" : m_layout.names[j];
            } else if (m_layout.roles[j] == Role::Annotation || m_layout.roles[j] == Role::Sample) {
                table.rowAnnotations.push_back({nameOf(j), m_layout.dialect.withPlainNumbers(std::move(m_texts[j]))});
            }
        }
        addColumnAnnotations(table);
        Texts names = columnNames(table.columnAnnotations);
        if (names.size() > 2 && isSummaryName(names.back()) && !m_layout.isDeclared)
            m_input.notice(
                Phrase::format("The last column, {}, is read as data.", inQuotes(names.back())), "text-columns",
                Phrase::format("If it sums up the others, leave it out with --text-columns {}.", m_numeric.back() + 1));
        table.names = std::move(names);
        if (m_infinities > 0)
            m_input.notice(
                Phrase::format("{} infinite, and taken as missing.", pluralise(m_infinities, "cell is", "cells are")));
        noticeDoubtfulReadings();
        return table;
    }

private:
    /// Whether the last row's numbers are the sums, or the means, of their columns.
    [[nodiscard]] bool endsInSummary() const
    {
        const std::size_t width = m_numeric.size();
        const std::size_t last = m_layout.rows.size() - 1;
        std::array<bool, 2> fits{true, true};
        bool hasValue = false;
        for (std::size_t j = 0; j < width && (fits[0] || fits[1]); ++j) {
            const double given = m_values[last * width + j];
            double sum = 0;
            double count = 0;
            for (std::size_t i = 0; i < last && !std::isnan(given); ++i) {
                if (const double value = m_values[i * width + j]; !std::isnan(value)) {
                    sum += value;
                    ++count;
                }
            }
            const auto isNear = [&](double value) {
                return std::abs(value - given) <= 0.005 * std::abs(given) + 0.006;
            };
            if (count > 0)
                fits = {fits[0] && isNear(sum), fits[1] && isNear(sum / count)};
            hasValue |= count > 0 && std::abs(given) > 0.06;
        }
        return hasValue && (fits[0] || fits[1]);
    }

    void dropSummaryRows()
    {
        const auto namesSummary = [](const Texts& column) { return !column.empty() && isSummaryName(column.back()); };
        if (m_layout.isDeclared || m_layout.rows.size() < 4 || std::ranges::none_of(m_texts, namesSummary) ||
            !endsInSummary())
            return;
        m_input.tell(done(Phrase::format("Left out the last row, {}, which sums up the others.",
                                         inQuotes(std::ranges::find_if(m_texts, namesSummary)->back()))));
        m_layout.leftOut.push_back({m_layout.rows.back(), Role::Total});
        m_layout.rows.pop_back();
        for (Texts& column : m_texts)
            column.resize(std::min(column.size(), m_layout.rows.size()));
    }

    /// Zeros where the program that wrote them means no measurement, and the fill values of instruments.
    void markAbsentValues()
    {
        std::atomic<std::size_t> fills = 0;
        Pieces(m_values.size(), 1).forEach([&](std::size_t, Range range) {
            for (double& value : std::span(m_values.data() + range.begin, range.size())) {
                if (isFillValue(value))
                    ++fills;
                if (isFillValue(value) || (m_layout.zeroIsMissing && value == 0))
                    value = missingValue;
            }
        });
        if (fills > 0)
            m_input.tell(done(Phrase::format("{} 9.9e37 or 9.97e36, which marks a missing value.",
                                             pluralise(fills, "cell holds", "cells hold"))));
        if (m_layout.zeroIsMissing)
            m_input.assumptions.emplace_back("An intensity of 0 is taken as missing.");
    }

    /// A heading that stands over several columns is completed by a row that tells them apart.
    [[nodiscard]] Texts columnNames(const std::vector<Annotation>& annotations) const
    {
        Texts names;
        for (const std::size_t j : m_numeric)
            names.push_back(m_layout.names[j]);
        const auto areDistinct = [](const Texts& texts) {
            return std::unordered_set<std::string_view>(texts.begin(), texts.end()).size() == texts.size();
        };
        for (const Annotation& annotation : annotations) {
            if (m_layout.isDeclared || areDistinct(names))
                break;
            Texts longer = names;
            for (std::size_t k = 0; k < names.size(); ++k)
                longer[k] = trimmed(names[k] + " " + annotation.values[k]);
            if (areDistinct(longer))
                names = longer;
        }
        for (std::size_t k = 0; k < names.size(); ++k)
            if (names[k].empty())
                names[k] = std::to_string(k + 1);
        return names;
    }

    [[nodiscard]] std::string nameOf(std::size_t column) const
    {
        return m_layout.names[column].empty() ? fmt::format("Column {}", column + 1) : m_layout.names[column];
    }

    void split(std::string_view row, Fields& fields) const
    {
        m_layout.dialect.split(row, fields);
        const bool hasExtra =
            fields.size() > m_layout.width() && !std::all_of(fields.begin() + std::ptrdiff_t(m_layout.width()),
                                                             fields.end(), std::mem_fn(&std::string_view::empty));
        if (fields.size() < m_layout.width() || hasExtra)
            throw m_input.text()->errorAt(
                row, "it has {} where the table has {}; {}", pluralise(fields.size(), "field"), m_layout.width(),
                hasExtra                                    ? "put quotes around text that holds the separator"
                : row.data() == m_layout.rows.back().data() ? "the file may be cut short, or end in a note"
                                                            : "fill in or remove the row");
    }

    /// Returns false if a column proved to be text after all, and the cells must be read again.
    bool readCells()
    {
        const std::size_t rows = m_layout.rows.size();
        m_numeric.clear();
        m_texts.assign(m_layout.width(), {});
        for (std::size_t j = 0; j < m_layout.width(); ++j) {
            if (m_layout.roles[j] == Role::Value)
                m_numeric.push_back(j);
            else
                m_texts[j].resize(rows);
        }
        if (m_numeric.empty() || rows == 0)
            throw InputError("it has no column of numbers.")
                .withRemedy("If it describes the samples or genes of a table, open that table, and add this file as "
                            "its --sample-sheet or --gene-sheet");
        m_values = SharedSpan<double>::allocate(rows * m_numeric.size());
        m_infinities = 0;

        const Pieces pieces(rows, 4 * m_layout.width());
        std::vector<std::pair<std::string_view, std::size_t>> firstBad(pieces.size());
        pieces.forEach([&](std::size_t piece, Range range) {
            m_input.throwIfCancelled();
            Fields fields;
            for (std::size_t i = range.begin; i < range.end && firstBad[piece].first.empty(); ++i) {
                if (readPlainRow(i, fields))
                    continue;
                split(m_layout.rows[i], fields);
                firstBad[piece] = readRow(i, fields);
            }
        });
        const auto bad = std::ranges::find_if(firstBad, [](const auto& cell) { return !cell.first.empty(); });
        if (bad != firstBad.end())
            reconsider(bad->first, bad->second);
        return bad == firstBad.end();
    }

    bool readPlainRow(std::size_t row, Fields& fields)
    {
        const std::size_t count = m_numeric.size();
        const std::size_t leading = m_numeric[0];
        if (leading + count != m_layout.width() ||
            !m_layout.dialect.readPlainRow(m_layout.rows[row], leading, fields, {m_values.data() + row * count, count}))
            return false;
        for (std::size_t j = 0; j < leading; ++j)
            m_texts[j][row] = textOf(fields[j]);
        return true;
    }

    /// Returns the first text in a numeric column, with that column; or nothing.
    std::pair<std::string_view, std::size_t> readRow(std::size_t row, const Fields& fields)
    {
        double* out = m_values.data() + row * m_numeric.size();
        for (std::size_t j = 0; j < m_layout.width(); ++j) {
            if (m_layout.roles[j] != Role::Value) {
                m_texts[j][row] = textOf(fields[j]);
                continue;
            }
            const Cell cell = m_layout.dialect.cell(fields[j]);
            if (cell.isText())
                return {fields[j], j};
            if (cell.type == Cell::Type::Infinite)
                ++m_infinities;
            *out++ = cell.value;
        }
        return {};
    }

    [[nodiscard]] InputError notANumber(std::string_view field, std::size_t column) const
    {
        const bool hasCommas = m_layout.dialect.decimalComma;
        const char* where = "";
        if (hasCommas)
            where = " in a file with decimal commas";
        else if (isNumberWithEitherMark(field))
            where = " in a file with decimal points";
        Phrase remedy = "correct it, or write NA if it is missing";
        if (std::ranges::none_of(field, isDigit))
            remedy = Phrase::format("correct it; or if it means a missing value, give --missing {}", inQuotes(field));
        if (Dialect{' ', hasCommas, true}.cell(field).isNumber())
            remedy += Phrase::format(". If its digits are grouped, give --decimal {}", hasCommas ? "comma" : "point");
        return m_input.text()
            ->errorAt(field, "column {} holds {}, which is not a number{}", inQuotes(nameOf(column)), inQuotes(field),
                      where)
            .withRemedy("{}", remedy);
    }

    /// A column that looked empty may hold a few notes, and one of numbers may hold lists of them, such as 4;3.
    /// Other text among numbers is an error.
    void reconsider(std::string_view field, std::size_t column)
    {
        const Fields parts = spectau::split(field, ";|");
        if (!m_layout.isDeclared && parts.size() > 1 && std::ranges::all_of(parts, isNumberWithEitherMark)) {
            m_input.tell(done(Phrase::format("Column {} holds lists such as {}, so it is read as text.",
                                             inQuotes(nameOf(column)), inQuotes(field))));
            m_layout.roles[column] = Role::Annotation;
            return;
        }
        Fields fields;
        for (const std::string_view row : m_layout.rows) {
            m_layout.dialect.split(row, fields);
            if (m_layout.isDeclared || (column < fields.size() && isNumberWithEitherMark(fields[column])))
                throw notANumber(field, column);
        }
        m_layout.roles[column] = Role::Annotation;
    }

    void addColumnAnnotations(Table& table) const
    {
        Fields fields;
        Texts names;
        for (const std::string_view row : m_layout.annotationRows) {
            m_layout.dialect.split(row, fields);
            fields.resize(m_layout.width());
            Texts values;
            // A row above the header names each group of columns once.
            const bool spreads = !m_layout.isDeclared && row.data() < m_input.grid().headerLine.data();
            for (const std::size_t j : m_numeric) {
                const std::string_view cell = fields[j].empty() && spreads ? fields[j - (j > 0 ? 1 : 0)] : fields[j];
                fields[j] = cell;
                values.push_back(textOf(cell));
            }
            names.push_back(m_numeric[0] > 0 && !fields[0].empty() ? textOf(fields[0])
                                                                   : fmt::format("Annotation {}", names.size() + 1));
            table.columnAnnotations.push_back({names.back(), std::move(values)});
        }
        if (!names.empty() && !m_layout.isDeclared)
            m_input.tell(
                done(Phrase::format("{} read as annotations of the columns, not as data: {}.",
                                    pluralise(names.size(), "leading row is", "leading rows are"), listed(names))));
    }

    /// What was read as text or as a fraction, but may have been meant as a plain number.
    void noticeDoubtfulReadings() const
    {
        Texts numberLike;
        bool mayGroupDigits = m_layout.dialect.decimalComma && !m_input.options().decimal;
        std::vector<std::size_t> counts(m_layout.width());
        const std::size_t rows = std::min<std::size_t>(m_layout.rows.size(), 50);
        for (std::size_t i = 0; i < rows; ++i) {
            const Fields fields = m_layout.dialect.split(m_layout.rows[i]);
            for (std::size_t j = 0; j < m_layout.width(); ++j) {
                const std::size_t comma = fields[j].find(',');
                if (m_layout.roles[j] == Role::Value && comma != std::string_view::npos)
                    mayGroupDigits &=
                        comma + 4 == fields[j].size() && comma <= 4 && !contains(fields[j].substr(0, 2), "0,");
                counts[j] += m_layout.roles[j] == Role::Annotation && m_layout.dialect.cell(fields[j]).isText() &&
                                     isNumberLike(fields[j])
                                 ? 1
                                 : 0;
            }
        }
        for (std::size_t j = 0; j < m_layout.width(); ++j)
            if (3 * counts[j] > rows)
                numberLike.push_back(nameOf(j));
        if (!numberLike.empty() && !m_layout.isDeclared)
            m_input.notice(Phrase::format("Read as text, not as data: {}.", listed(numberLike)), {},
                           "If they hold numbers, write those plainly, with no units.");
        if (mayGroupDigits)
            m_input.tell(assumed("Commas in numbers are read as decimal commas.", "decimal",
                                 "If they group thousands, give --decimal point.")
                             .inBrief("Decimal commas", "point"));
    }

    Input& m_input;
    TableRoles& m_layout;
    std::vector<std::size_t> m_numeric;
    std::vector<Texts> m_texts;
    SharedSpan<double> m_values;
    std::atomic<std::size_t> m_infinities = 0;
};

} // namespace

void checkIds(const std::vector<std::string>& ids, Input& input)
{
    std::unordered_set<std::string_view> seen(2 * ids.size());
    Texts duplicates;
    Texts dates;
    Texts serials;
    std::size_t numbers = 0;
    for (const std::string& id : ids) {
        if (!id.empty() && !seen.insert(id).second)
            duplicates.push_back(id);
        if (isSpreadsheetDate(id))
            dates.push_back(id);
        const auto number = toInteger(id);
        const bool isDate = id.size() == 10 && id[4] == '-' && calendar::fromIso(id + " 00:00:00");
        numbers += number || isDate ? 1 : 0;
        if (isDate || (number > 36000 && number < 50000))
            serials.push_back(id);
    }
    if (10 * numbers < ids.size() + 10)
        dates.insert(dates.end(), serials.begin(), serials.end());
    if (const std::size_t count = duplicates.size(); count > 0) {
        std::ranges::sort(duplicates);
        duplicates.erase(std::unique(duplicates.begin(), duplicates.end()), duplicates.end());
        input.tell(done(Phrase::format("{} a duplicate id, and all are kept: {}.",
                                       pluralise(count, "row has", "rows have"), listed(duplicates)),
                        "merge-duplicates"));
    }
    if (!dates.empty())
        input.notice(Phrase::format(
            "{} like dates: {}. A spreadsheet may have made them from gene symbols; they are kept as they are.",
            pluralise(dates.size(), "id looks", "ids look"), listed(dates)));
    if (isSummaryName(ids.back()))
        input.notice(Phrase::format("The last row, {}, is read as data.", inQuotes(ids.back())), {},
                     "If it sums up the others, remove it.");
    if (const auto empty = std::ranges::count(ids, ""); empty > 0)
        input.notice(Phrase::format("{} no id. Such rows are kept, but are often a spreadsheet's totals.",
                                    pluralise(std::size_t(empty), "row has", "rows have")));
}

Table readCells(TableRoles& roles, Input& input)
{
    return TableReader(roles, input).read();
}

} // namespace spectau::io
