#include "io/table/sheets.h"

#include "base/text.h"
#include "io/grid/grid.h"
#include "io/table/soft.h"

#include <algorithm>

namespace spectau::io {
namespace {

/// Whether each comma of a column may as well set thousands apart, as in 1,234. Such a column stays text.
bool hasDoubtfulCommas(const std::vector<std::string>& texts, const Dialect& dialect)
{
    constexpr Dialect grouping{.decimalComma = false, .groupsDigits = true};
    return dialect.decimalComma && dialect.separator != ';' && !dialect.groupsDigits &&
           std::ranges::none_of(texts, [&](const std::string& text) { return grouping.cell(text).isText(); });
}

/// Whether the first of these lines is a title, which fills one cell at most.
bool isTitle(std::span<const std::string_view> lines, const Dialect& dialect)
{
    const Fields fields = dialect.split(lines[0]);
    const Fields last = dialect.split(lines.back());
    // The last line may be a note.
    const std::size_t width = std::max(last.size(), dialect.split(lines[lines.size() / 2]).size());
    if (width < 2 || std::ranges::count(fields, "") + 1 < std::ssize(fields))
        return false;
    if (width > 2)
        return true;
    // So does a header of two columns that has no corner. But no second heading follows that above a column of numbers.
    if (fields.size() > 1)
        return fields[1].empty();
    const Fields next = dialect.split(lines[1]);
    const auto endsInText = [&](std::string_view line) {
        const Fields own = dialect.split(line);
        return own.size() > 1 && dialect.cell(own[1]).isText();
    };
    return next.size() < 2 || (endsInText(lines[1]) && std::ranges::none_of(lines.subspan(2), endsInText));
}

} // namespace

Sheet sheetOf(std::span<const std::string_view> lines, const Dialect& dialect)
{
    Fields header = dialect.split(lines[0]);
    // R's write.table leaves out the corner.
    if (const Fields first = dialect.split(lines[1]); first.size() == header.size() + 1 && !first.back().empty())
        header.insert(header.begin(), "");
    std::vector<std::vector<std::string>> columns(header.size());
    Fields fields;
    for (const std::string_view line : lines.subspan(1)) {
        dialect.split(line, fields);
        fields.resize(header.size());
        for (std::size_t j = 0; j < header.size(); ++j)
            columns[j].push_back(textOf(fields[j]));
    }
    Sheet sheet;
    for (std::vector<std::string>& column : columns)
        if (!hasDoubtfulCommas(column, dialect))
            column = dialect.withPlainNumbers(std::move(column));
    for (std::size_t j = 0; j < header.size(); ++j)
        if (!header[j].empty() || !std::ranges::all_of(columns[j], &std::string::empty))
            sheet.columns.push_back(
                {header[j].empty() ? fmt::format("Column {}", j + 1) : textOf(header[j]), std::move(columns[j])});
    return sheet;
}

Sheet readSheet(Input& input)
{
    if (isWorkbook(input))
        openWorksheet(input);
    if (!input.text())
        throw InputError("it is neither text nor an .xlsx workbook").withRemedy("save it as CSV");
    if (isSoft(input)) {
        for (const Entity& entity : entitiesIn(input))
            if ((entity.type == "platform" || entity.type == "annotation") && entity.table.size() > 1)
                return sheetOf(entity.table, {'\t'});
        throw InputError("it is a GEO file with no table of a platform");
    }
    std::vector<std::string_view> lines = filledLines(input.text()->view());
    lines.erase(lines.begin(), std::ranges::find_if_not(lines, [](std::string_view line) {
                    return isComment(line, "#") || line.starts_with("sep=");
                }));
    if (lines.size() < 2)
        throw InputError("it needs a header and at least one row");
    const Dialect dialect =
        Dialect::of(std::span(lines).last(std::min<std::size_t>(lines.size(), 200)), input.options());
    lines = joinedRows(lines, dialect, *input.text());

    auto header = lines.begin();
    while (header + 1 < lines.end() && isTitle({header, lines.end()}, dialect))
        ++header;
    if (lines.end() - header < 2)
        throw InputError("it needs a header and at least one row");
    const std::size_t width = dialect.split(*header).size();
    const std::size_t allowed = std::max(width, std::min(width + 1, dialect.split(header[1]).size()));
    for (const std::string_view line : std::span(header, lines.end()))
        if (const Fields fields = dialect.split(line); fields.size() > allowed && !fields[allowed].empty())
            throw input.text()
                ->errorAt(line, "it has {} where the header has {}", pluralise(fields.size(), "field"), width)
                .withRemedy("put quotes around text that holds the separator");
    return sheetOf({header, lines.end()}, dialect);
}

} // namespace spectau::io
