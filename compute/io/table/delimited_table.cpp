// CSV and TSV tables. table_layout.cpp finds what the lines and columns are, and table_cells.cpp reads them.

#include "base/text.h"
#include "io/formats.h"
#include "io/table/table_cells.h"

#include <algorithm>

namespace spectau::io {
namespace {

Match matchDelimitedTable(const Input& input)
{
    const std::span<const std::string_view> head = input.head();
    if (head.empty())
        return Match::No;
    const auto later = head.subspan(head.size() / 2);
    const Dialect dialect = Dialect::of(later, input.options());
    std::vector<std::size_t> counts;
    std::size_t named = 0;
    for (const std::string_view line : later) {
        const Fields fields = dialect.split(line);
        counts.push_back(
            std::size_t(std::ranges::count_if(fields, [&](auto field) { return dialect.cell(field).isNumber(); })));
        named += dialect.cell(fields[0]).isText() ? 1 : 0;
    }
    if (std::ranges::max(counts) == 0)
        return Match::No;
    return 2 * named > later.size() || commonest(counts) > 2 ? Match::Likely : Match::Possible;
}

} // namespace

Table readDelimited(Input& input)
{
    TableLayout layout = TableLayout::of(input);
    // HTSeq ends its counts with rows such as __no_feature, which are not genes.
    if (const std::size_t dropped =
            std::erase_if(layout.rows, [](std::string_view row) { return row.starts_with("__"); }))
        input.notice(Phrase::format("Left out {} whose id starts with __.", pluralise(dropped, "summary row")));
    return readCells(std::move(layout), input);
}

Reader delimitedTableReader()
{
    return {.format = "csv",
            .title = "Delimited table",
            .kinds = {Kind::Table},
            .match = matchDelimitedTable,
            .read = [](Input& input) -> Dataset {
                refuseAmbiguousNumbers(input);
                return readDelimited(input);
            },
            .endings = {".csv", ".tsv", ".txt", ".pcl", ".cdt"}};
}

} // namespace spectau::io
