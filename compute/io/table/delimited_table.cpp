// CSV and TSV tables. table_roles.cpp says what the lines and columns of the grid are, and table_cells.cpp reads them.

#include "base/text.h"
#include "data/spectral_table.h"
#include "io/formats.h"
#include "io/table/long_table.h"
#include "io/table/table_cells.h"
#include "io/table/table_columns.h"

#include <algorithm>

namespace spectau::io {
namespace {

/// Wavelengths run down the column of ids, and each other is a spectrum. With wavelengths for names too it is a matrix
/// of emission by excitation.
bool hasSpectraInColumns(const Grid& grid, const TableRoles& roles, const ReadOptions& options)
{
    if (options.shape)
        return options.shape == ReadOptions::Shape::SpectraInColumns;
    const std::optional<std::size_t> id = roles.columnOf(Role::Id);
    return id && *id <= 1 && options.idColumn.empty() && grid.columns[*id].holdsNumbers() &&
           grid.columns[*id].heading.says(Meaning::Wavelength) && std::ranges::count(roles.roles, Role::Value) > 1 &&
           !hasWavelengthsForNames(grid, *id + 1);
}

/// A spectrometer may write each spectrum with its own column of wavelengths.
void dropRepeatedWavelengths(Table& table)
{
    std::erase_if(table.rowAnnotations, [&](const Annotation& annotation) {
        if (annotation.name == table.idName && annotation.values.toVector() != table.ids.toVector())
            throw InputError("its spectra are not all at the same wavelengths")
                .withRemedy("export them on one grid, or give --shape plain");
        return annotation.name == table.idName;
    });
}

} // namespace

Table readGridAsTable(Input& input)
{
    const Grid& grid = input.grid();
    TableRoles roles = TableRoles::of(grid, input);
    Table table = readCells(roles, input);
    for (const std::string_view row : roles.annotationRows)
        roles.leftOut.push_back({row, Role::Annotation});
    grid.report(roles.roles, roles.leftOut, input);

    if (const auto sample = roles.columnOf(Role::Sample)) {
        const auto before = std::ranges::count(std::span(roles.roles).first(*sample), Role::Annotation);
        return widened(table, std::size_t(before), input);
    }
    if (!hasSpectraInColumns(grid, roles, input.options()))
        return table;
    dropRepeatedWavelengths(table);
    if (!input.options().shape)
        input.assumptions.push_back(
            {Phrase::format("Each column is a spectrum over {}, and becomes a row.", inQuotes(table.idName)), "shape",
             "To keep the table as it stands, give --shape plain."});
    Table turned = table.transposed();
    std::ranges::move(recogniseSpectra(turned, table.idName), std::back_inserter(input.assumptions));
    return turned;
}

Reader delimitedTableReader()
{
    return {.format = "csv",
            .title = "Delimited table",
            .kinds = {Kind::Table},
            .match = [](const Input& input) { return matchAsTable(input.grid()); },
            .read = [](Input& input) -> Dataset {
                refuseAmbiguousNumbers(input);
                return readGridAsTable(input);
            },
            .endings = {".csv", ".tsv", ".txt", ".pcl", ".cdt"},
            .options = gridOptions({"separator", "shape", "id-column", "text-columns"})};
}

} // namespace spectau::io
