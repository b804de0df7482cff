#include "io/table/table_layout.h"

#include "base/index_list.h"
#include "base/text.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace spectau::io {
namespace {

using Lines = std::vector<std::string_view>;
using Role = TableLayout::Role;

/// Lines from the later part of the file, where titles and annotations cannot be.
Lines sampleOf(const Lines& lines)
{
    const std::size_t first = std::min<std::size_t>(lines.size() / 2, 100);
    const std::size_t most = std::clamp<std::size_t>(2'000'000 / (lines.back().size() + 1), 8, 300);
    const std::size_t count = std::min(most, lines.size() - first);
    Lines sample;
    for (std::size_t i = 0; i < count; ++i)
        sample.push_back(lines[first + i * (lines.size() - first) / count]);
    return sample;
}

/// A table of whole numbers may have its few fractions outside the sample.
Dialect dialectOf(const Lines& lines, ReadOptions options)
{
    Lines sample = sampleOf(lines);
    const Dialect dialect = Dialect::of(sample, options);
    const auto hasMark = [](std::string_view line) { return line.find_first_of(",.") != std::string_view::npos; };
    if (dialect.separator == ',' || std::ranges::any_of(sample, hasMark))
        return dialect;
    for (std::size_t i = 1; i < lines.size() && sample.size() < 600; ++i)
        if (contains(lines[i], ","))
            sample.push_back(lines[i]);
    options.separator = ReadOptions::Separator(std::string_view("\t,; |").find(dialect.separator));
    return Dialect::of(sample, options);
}

std::size_t filledCount(const Fields& fields)
{
    return std::size_t(std::ranges::count_if(fields, [](std::string_view field) { return !field.empty(); }));
}

std::size_t filledWidth(const Fields& fields)
{
    return std::size_t(
        std::find_if(fields.rbegin(), fields.rend(), [](std::string_view f) { return !f.empty(); }).base() -
        fields.begin());
}

class Surveyor {
public:
    explicit Surveyor(Input& input) : m_input(input), m_text(*input.text()) {}

    TableLayout survey()
    {
        const Lines lines = filledLines(m_text.view());
        m_input.throwIfCancelled();
        if (lines.empty())
            throw InputError("it holds no data, only blank lines");
        m_layout.dialect = dialectOf(lines, m_input.options());
        m_layout.rows = joinedRows(lines, m_layout.dialect, m_text);
        dropComments();

        std::vector<std::size_t> counts;
        for (const std::string_view row : sampleOf(m_layout.rows)) {
            m_sample.push_back(m_layout.dialect.split(row));
            counts.push_back(m_sample.back().size());
            m_layout.width = std::max(m_layout.width, filledWidth(m_sample.back()));
        }
        m_fieldCount = commonest(counts);
        m_layout.width = std::min(m_layout.width, m_fieldCount);
        takeHeader();
        assignRoles();
        obeyColumnOptions();
        takeAnnotationRows();
        if (m_layout.rows.empty())
            throw InputError("it has a header but no rows of data");
        return std::move(m_layout);
    }

private:
    /// A line that starts with # is a comment unless it has a row's fields: then it is the header, or an id has a #.
    void dropComments()
    {
        const std::size_t usual = m_layout.dialect.split(m_layout.rows[m_layout.rows.size() / 2]).size();
        const auto firstRow =
            std::ranges::find_if_not(m_layout.rows, [](std::string_view row) { return isComment(row, "#"); });
        if (firstRow == m_layout.rows.end())
            throw InputError("it holds no data, only comments");
        if (firstRow != m_layout.rows.begin())
            m_lastComment = trimmed(trimmed(*(firstRow - 1)).substr(1));
        m_layout.rows.erase(m_layout.rows.begin(), firstRow);
        std::erase_if(m_layout.rows, [&](std::string_view row) {
            if (!isComment(row, "#"))
                return false;
            const Fields fields = m_layout.dialect.split(row);
            return fields.size() != usual ||
                   !std::ranges::any_of(fields, [&](auto f) { return m_layout.dialect.cell(f).isNumber(); });
        });
    }

    [[nodiscard]] bool isNumericColumn(std::size_t column) const
    {
        std::size_t numbers = 0;
        std::size_t words = 0;
        bool hasText = false;
        for (const Fields& row : m_sample) {
            // A number in another notation must not turn its column into text: it is to be an error that names it.
            const std::string_view field = column < row.size() ? row[column] : "";
            const Cell cell = m_layout.dialect.cell(field);
            if (cell.isNumber() || (column > 0 && isNumberWithEitherMark(field)))
                ++numbers;
            else if (cell.isText() && (column == 0 || !isNumberLike(field)))
                ++words;
            hasText |= cell.isText();
        }
        return !hasText || numbers >= std::max<std::size_t>(words, 1);
    }

    /// Whether the fields in the numeric columns are numbers, as in a row of data.
    [[nodiscard]] bool looksLikeData(const Fields& fields) const
    {
        for (std::size_t j = 0; j < fields.size(); ++j)
            if (m_layout.dialect.cell(fields[j]).isText() && isNumericColumn(j))
                return false;
        return fields.size() == m_fieldCount;
    }

    [[nodiscard]] bool isTitle(const Fields& fields, const Fields& next) const
    {
        // In a table of two columns a single word may also be a header with no corner; but then data follow it.
        if (filledWidth(fields) == 1 && m_layout.width > 1)
            return m_layout.width > 2 || !looksLikeData(next);
        if (fields[0].ends_with(':') && filledWidth(fields) < m_layout.width)
            return true;
        const bool isSparse = 2 * filledCount(fields) < m_layout.width && filledCount(next) > 2 * filledCount(fields);
        return fields.size() + 1 < m_layout.width || (isSparse && !looksLikeData(next)) ||
               (m_layout.dialect.separator == ' ' && fields.size() > m_fieldCount && !looksLikeData(next));
    }

    void skipTitles()
    {
        Lines& rows = m_layout.rows;
        auto firstRow = rows.begin();
        while (firstRow + 1 < rows.end() &&
               isTitle(m_layout.dialect.split(*firstRow), m_layout.dialect.split(*(firstRow + 1))))
            ++firstRow;
        if (firstRow != rows.begin() && !rows[0].starts_with("sep="))
            m_input.notice(Phrase::format("Skipped {} above the table, starting with {}.",
                                          pluralise(std::size_t(firstRow - rows.begin()), "line"),
                                          inQuotes(trimmed(rows[0]))));
        rows.erase(rows.begin(), firstRow);
    }

    void takeHeader()
    {
        skipTitles();
        const Dialect& dialect = m_layout.dialect;
        Fields header = dialect.split(m_layout.rows[0]);
        const auto isValue = [&](std::string_view field) { return !dialect.cell(field).isText(); };
        const bool hasCorner = header[0].empty() || isIdHeading(header[0]);
        if (const auto said = m_input.options().header) {
            if (said == ReadOptions::Header::Yes)
                m_layout.rows.erase(m_layout.rows.begin());
            else
                header.clear();
        } else if (looksLikeData(header) && !hasCorner && dialect.split(m_lastComment).size() == m_fieldCount &&
                   m_fieldCount > 1) {
            header = dialect.split(m_lastComment);
        } else if (looksLikeData(header) && !hasCorner &&
                   (std::ranges::all_of(header, isValue) || holdsMeasurements(header))) {
            if (!std::ranges::all_of(header, isValue))
                m_input.notice("The first line looks like data, so the columns are numbered.", "header",
                               "If it is a header, give --header yes.");
            header.clear();
        } else {
            m_layout.rows.erase(m_layout.rows.begin());
        }

        // R's write.table leaves out the corner. Rows that merely end in a separator are one field longer too.
        m_hasHeader = !header.empty();
        if (m_hasHeader && header.size() + 1 == m_fieldCount && m_layout.width == m_fieldCount)
            header.insert(header.begin(), "");
        m_layout.width = std::max(m_layout.width, filledWidth(header));
        for (std::size_t j = 0; j < m_layout.width; ++j)
            m_layout.names.push_back(j < header.size() ? textOf(header[j]) : "");
    }

    /// Sample names may be numbers, such as times or doses. But those rise, and are not negative.
    [[nodiscard]] bool holdsMeasurements(const Fields& fields) const
    {
        std::vector<double> numbers;
        for (const std::string_view field : fields)
            if (const Cell cell = m_layout.dialect.cell(field); cell.isNumber())
                numbers.push_back(cell.value);
        const auto isName = [](double value) {
            return value >= 0 && std::abs(value * 10 - std::round(value * 10)) < 1e-9;
        };
        return !std::ranges::all_of(numbers, isName) && (numbers.size() < 4 || !std::ranges::is_sorted(numbers));
    }

    void assignRoles()
    {
        const std::vector<std::string>& names = m_layout.names;
        const auto has = [&](std::string_view word) {
            return std::ranges::any_of(names, [&](const std::string& name) { return isOneOf(name, {word}); });
        };
        const bool hasPositions = has("start") && has("end") && (has("chr") || has("strand") || has("chrom"));
        std::vector<Role>& roles = m_layout.roles;
        for (std::size_t j = 0; j < names.size(); ++j) {
            const bool annotates =
                (hasPositions && isOneOf(names[j], {"start", "end", "strand", "length"})) ||
                (j > 0 && !names[j].empty() && isIdHeading(names[j])) || (j == 0 && startsWithCounter()) ||
                isOneOf(names[j], {"gweight", "gorder", "description", "chr", "chrom", "chromosome"});
            roles.push_back(annotates || !isNumericColumn(j) ? Role::Text : Role::Number);
        }
        if (const std::size_t id = idColumn(); id < roles.size())
            roles[id] = Role::Id;
    }

    [[nodiscard]] bool startsWithCounter() const
    {
        bool counts = isOneOf(m_layout.names[0], {"no", "no.", "nr", "nr.", "#", "n", "row", "number"});
        for (std::size_t i = 0; counts && i < std::min<std::size_t>(m_layout.rows.size(), 20); ++i)
            counts = toInteger(m_layout.dialect.split(m_layout.rows[i])[0]) == std::int64_t(i + 1);
        return counts;
    }

    /// The number of columns if there is none.
    [[nodiscard]] std::size_t idColumn() const
    {
        const std::vector<std::string>& names = m_layout.names;
        const std::vector<Role>& roles = m_layout.roles;
        // A clustered table (CDT) puts the tree's node names first, and the ids second.
        const bool isClustered =
            isOneOf(names[0], {"gid"}) && names.size() > 1 && (names[0] == "GID" || roles[1] == Role::Text);
        const std::size_t first =
            isClustered || (names.size() > 1 && roles[1] == Role::Text && startsWithCounter()) ? 1 : 0;
        if (roles[first] == Role::Text || (m_hasHeader && (names[first].empty() || isIdHeading(names[first]))))
            return first;
        if (const auto named = std::ranges::find_if(names, isIdHeading); named != names.end())
            return std::size_t(named - names.begin());

        // Else it is the one column of text, or the one with no heading, if no two rows are alike in it.
        const auto isCandidate = [&](std::size_t j) {
            return roles[j] == Role::Text || (m_hasHeader && names[j].empty());
        };
        std::vector<std::size_t> candidates;
        for (std::size_t j = 0; j < names.size(); ++j)
            if (isCandidate(j))
                candidates.push_back(j);
        std::set<std::string_view> values;
        for (const Fields& row : m_sample)
            if (candidates.size() == 1 && candidates[0] < row.size() && !row[candidates[0]].empty() &&
                (roles[candidates[0]] == Role::Text || toInteger(row[candidates[0]])))
                values.insert(row[candidates[0]]);
        return values.size() == m_sample.size() && values.size() > 4 ? candidates[0] : names.size();
    }

    void obeyColumnOptions()
    {
        const ReadOptions& options = m_input.options();
        const std::vector<std::string>& names = m_layout.names;
        std::vector<Role>& roles = m_layout.roles;
        std::vector<Choice>& offers = m_input.offers["id-column"] = {{"none", "None"}};
        for (std::size_t j = 0; j < std::min<std::size_t>(names.size(), 50); ++j)
            offers.push_back({std::to_string(j + 1),
                              fmt::format("Column {} {}", j + 1, names[j].empty() ? "" : inQuotes(names[j]))});

        if (!options.idColumn.empty()) {
            for (std::size_t j = 0; j < roles.size(); ++j)
                roles[j] = roles[j] != Role::Id ? roles[j] : isNumericColumn(j) ? Role::Number : Role::Text;
            const auto named = std::ranges::find(names, options.idColumn) - names.begin() + 1;
            const std::int64_t number = toInteger(options.idColumn).value_or(named);
            if (number >= 1 && number <= std::int64_t(roles.size()))
                roles[std::size_t(number - 1)] = Role::Id;
            else if (options.idColumn != "none")
                throw InputError("it has no column {}; --id-column can be none, a number up to {}, or a name",
                                 inQuotes(options.idColumn), roles.size());
        }
        if (!options.textColumns.empty())
            for (const std::uint32_t j : indicesOf(rangesIn(options.textColumns, roles.size(), "text-columns")))
                roles[j] = roles[j] == Role::Id ? Role::Id : Role::Text;
    }

    void takeAnnotationRows()
    {
        Lines& rows = m_layout.rows;
        const auto numeric = std::size_t(std::ranges::count(m_layout.roles, Role::Number));
        std::size_t count = 0;
        // In a narrow table one bad cell is "mostly text", so there the annotations must follow each other.
        for (std::size_t i = 0;
             i < std::min<std::size_t>(rows.size() * 2 / 3, 60) && m_hasHeader && (numeric > 2 || i == count); ++i) {
            const Fields fields = m_layout.dialect.split(rows[i]);
            std::size_t texts = 0;
            bool repeatsHeader = true;
            for (std::size_t j = 0; j < std::min(fields.size(), m_layout.width); ++j) {
                texts += m_layout.roles[j] == Role::Number && m_layout.dialect.cell(fields[j]).isText() ? 1 : 0;
                repeatsHeader &= fields[j] == m_layout.names[j];
            }
            const bool hasNoUnits =
                i == count && std::ranges::all_of(fields, [](auto f) { return f.empty() || f == "-"; });
            if ((2 * texts > numeric && !repeatsHeader) || hasNoUnits ||
                isOneOf(fields[0], {"aid", "eweight", "eorder"}))
                count = i + 1;
        }
        m_layout.annotationRows.assign(rows.begin(), rows.begin() + std::ptrdiff_t(count));
        rows.erase(rows.begin(), rows.begin() + std::ptrdiff_t(count));
    }

    Input& m_input;
    const TextFile& m_text;
    TableLayout m_layout;
    std::vector<Fields> m_sample;
    std::size_t m_fieldCount = 0;
    std::string_view m_lastComment;
    bool m_hasHeader = false;
};

} // namespace

TableLayout TableLayout::of(Input& input)
{
    return Surveyor(input).survey();
}

TableLayout TableLayout::plain(std::string_view header, Lines rows, ReadOptions options)
{
    if (rows.empty())
        throw InputError("it has a header but no rows of data");
    if (contains(header, "\t"))
        options.separator = ReadOptions::Separator::Tab;
    rows.insert(rows.begin(), header);
    TableLayout layout{.dialect = dialectOf(rows, options), .rows = {rows.begin() + 1, rows.end()}, .isDeclared = true};
    const Fields names = layout.dialect.split(header);
    layout.width = filledWidth(names);
    for (std::size_t j = 0; j < layout.width; ++j) {
        layout.names.push_back(textOf(names[j]));
        layout.roles.push_back(j == 0 ? Role::Id : Role::Number);
    }
    return layout;
}

Lines joinedRows(const Lines& lines, const Dialect& dialect, const TextFile& text)
{
    Lines rows;
    Fields fields;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        std::string_view row = lines[i];
        const bool mayBeOpen = row.find('"') != std::string_view::npos && std::ranges::count(row, '"') % 2 == 1;
        for (const std::size_t first = i; mayBeOpen && !dialect.split(row, fields);) {
            if (++i == lines.size() || i > first + 50)
                throw text.errorAt(row, "a quote is opened and never closed").withRemedy("close it, or remove it");
            row = {row.data(), lines[i].data() + lines[i].size()};
        }
        rows.push_back(row);
    }
    return rows;
}

bool isNumberLike(std::string_view field)
{
    const bool hasUnit = contains(field, " ") && toNumber(field.substr(0, field.find(' ')));
    return hasUnit || (std::ranges::any_of(field, isDigit) &&
                       field.find_first_not_of("0123456789.,+-<>=%()' \xC2\xA0\xE2\x80\xAF") == std::string_view::npos);
}

bool isIdHeading(std::string_view heading)
{
    const std::string name = toLower(heading);
    return isOneOf(name, {"id", "uid", "gid", "id_ref", "geneid", "gene", "genes", "name", "symbol", "probe", "probeid",
                          "probeset", "row.names", "rownames", "index", "sample", "orf", "yorf", "unnamed: 0"}) ||
           name.starts_with("entrez") || name.ends_with("_id") || name.ends_with(" id") || name.ends_with(".id");
}

} // namespace spectau::io
