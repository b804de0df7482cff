#include "io/grid/preview.h"

#include "base/text.h"
#include "io/grid/grid.h"
#include "io/table/sheets.h"

#include <algorithm>

namespace spectau::io {
namespace {

constexpr std::size_t previewBytes = 1 << 20;
constexpr std::size_t previewRows = 60;
constexpr std::size_t previewColumns = 200;
constexpr std::size_t previewRowsAbove = 200;

} // namespace

GridPreview GridPreview::of(const std::filesystem::path& path, const ReadOptions& options, const std::stop_token& stop)
{
    // A line that the user has left out is empty in the text that is scanned, but must be there to be taken back.
    ReadOptions whole = options;
    whole.roles.clear();
    Input scanned(path, options, stop, previewBytes);
    Input shown(path, whole, stop, previewBytes);
    for (Input* input : {&scanned, &shown})
        if (isWorkbook(*input))
            openSheetWithData(*input);
    const Grid& grid = scanned.grid();
    if (grid.columns.empty())
        return {};

    std::map<std::size_t, Role> roles = grid.stated.lines;
    for (const Grid::Line& line : grid.above)
        roles[scanned.text()->lineOf(line.text)] = line.role;
    GridPreview preview{.width = std::min(grid.columns.size(), previewColumns)};
    const std::size_t count = std::min(grid.above.size(), previewRowsAbove) + previewRows;
    for (const std::string_view line : firstLines(shown.text()->view(), count)) {
        Row& row = preview.rows.emplace_back(
            Row{shown.text()->lineOf(line), grid.isComment(line) ? Role::Comment : Role::Value, {}});
        if (const auto known = roles.find(row.line); known != roles.end())
            row.role = known->second;
        const Fields fields = grid.dialect.split(line);
        if (row.role == Role::Comment || (row.role == Role::Title && fields.size() != grid.columns.size())) {
            row.cells.emplace_back(trimmed(line.substr(0, 400)));
            continue;
        }
        for (std::size_t j = 0;
             j < std::min(row.role == Role::Header ? grid.columns.size() : fields.size(), previewColumns); ++j)
            row.cells.push_back(row.role == Role::Header ? grid.columns[j].name : textOf(fields[j].substr(0, 100)));
        preview.width = std::max(preview.width, row.cells.size());
    }
    return preview;
}

} // namespace spectau::io
