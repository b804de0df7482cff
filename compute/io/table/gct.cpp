// The Broad Institute's GCT, versions 1.2 and 1.3. Its second line says what is data, so nothing is guessed.

#include "base/text.h"
#include "io/formats.h"
#include "io/table/table_cells.h"

#include <algorithm>

namespace spectau::io {
namespace {

Match matchGct(const Input& input)
{
    const std::string_view first = input.head().empty() ? "" : input.head()[0];
    return (first.starts_with("#1.2") || first.starts_with("#1.3")) && isEmptyRow(first.substr(4)) ? Match::Certain
                                                                                                   : Match::No;
}

void blankMissing(std::vector<Annotation>& annotations)
{
    for (Annotation& annotation : annotations) {
        std::vector<std::string> texts = annotation.values.toVector();
        for (std::string& text : texts)
            text = toNumber(text) == -666.0 ? "" : text;
        annotation.values = std::move(texts);
    }
}

Dataset readGct(Input& input)
{
    const TextFile& text = *input.text();
    const std::vector<std::string_view> lines = filledLines(text.view());
    if (lines.size() < 4)
        throw InputError("it is a GCT file with no rows of data; it may be cut short");
    const bool isNewer = lines[0].starts_with("#1.3");
    std::vector<std::size_t> sizes;
    for (const std::string_view field : split(lines[1], " \t,;"))
        sizes.push_back(std::size_t(std::clamp<std::int64_t>(toInteger(field).value_or(-1), -1, UINT32_MAX)));
    if (sizes.size() != (isNewer ? 4 : 2) || std::ranges::count(sizes, SIZE_MAX) > 0)
        throw text.errorAt(lines[1], "it should give the numbers of {}",
                           isNewer ? "rows, columns, row annotations and column annotations" : "rows and columns");
    if (!isNewer)
        sizes.insert(sizes.end(), {1, 0});
    if (lines.size() - 3 != sizes[0] + sizes[3])
        throw text.errorAt(
            lines[1],
            "it declares {}, and the file has {}; it may be cut short, or edited without correcting this line",
            pluralise(sizes[0], "row"), grouped(lines.size() - 3 - std::min(sizes[3], lines.size() - 3)));

    const auto firstRow = lines.begin() + 3 + std::ptrdiff_t(sizes[3]);
    TableRoles layout = TableRoles::plain(lines[2], {firstRow, lines.end()}, input.options());
    if (layout.width() != 1 + sizes[2] + sizes[1])
        throw text.errorAt(lines[2], "it has {}, and the line above declares an id, {} and {}",
                           pluralise(layout.width(), "heading"), pluralise(sizes[2], "annotation"),
                           pluralise(sizes[1], "sample"));
    std::fill_n(layout.roles.begin() + 1, sizes[2], Role::Annotation);
    layout.annotationRows.assign(lines.begin() + 3, firstRow);
    Table table = readCells(layout, input);
    blankMissing(table.rowAnnotations);
    blankMissing(table.columnAnnotations);
    return table;
}

} // namespace

Reader gctReader()
{
    return {.format = "gct",
            .title = "GCT table",
            .kinds = {Kind::Table},
            .match = matchGct,
            .read = readGct,
            .endings = {".gct"},
            .holdsGenes = true,
            .options = {"separator", "decimal", "missing"}};
}

} // namespace spectau::io
