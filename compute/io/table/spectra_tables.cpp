// Cubes as text: a map of spectra with their positions, and a folder of fluorescence tables, one for each sample.

#include "base/text.h"
#include "io/arrays/plain_array.h"
#include "io/formats.h"
#include "io/limits.h"
#include "io/table/table_cells.h"
#include "io/table/table_columns.h"
#include "io/table/table_folders.h"

#include <algorithm>

namespace spectau::io {
namespace {

namespace fs = std::filesystem;

std::vector<double> numbersOfLabels(const Labels& labels, const Dialect& dialect)
{
    std::vector<double> numbers;
    for (const std::string& label : labels.toVector()) {
        const Cell cell = dialect.cell(label).isNumber() ? dialect.cell(label) : Dialect().cell(label);
        if (!cell.isNumber())
            throw InputError("{} should be a position or a wavelength", inQuotes(label))
                .withRemedy("correct it, or give --kind table");
        numbers.push_back(cell.value);
    }
    return numbers;
}

/// The distinct values of a coordinate, rising.
struct Ticks {
    std::vector<double> values;

    explicit Ticks(std::vector<double> all) : values(std::move(all))
    {
        std::ranges::sort(values);
        values.erase(std::unique(values.begin(), values.end()), values.end());
    }

    [[nodiscard]] std::size_t indexOf(double value) const
    {
        return std::size_t(std::ranges::lower_bound(values, value) - values.begin());
    }
};

void setSpectralAxis(TensorAxis& axis, std::vector<double> values, const Heading& heading, Input& input)
{
    if (heading.isIn(Measure::Of::Wavenumber) || (!heading.unit && isOneOf(heading.key, {"wavenumber", "ramanshift"})))
        return setWavelengths(axis, std::move(values), "cm-1", input);
    if (heading.unit)
        return setWavelengths(axis, std::move(values), heading.unitText, input);
    axis.quantity = "Spectral position"; // The file does not say whether those are nanometres or wavenumbers.
    axis.coordinates = std::move(values);
}

/// x and y, and then a whole spectrum; or x, y, a wavelength and one value.
Tensor readMap(Input& input)
{
    const Grid& grid = input.grid();
    const bool isLong = !hasNumbersForNames(grid, 2);
    TableRoles roles = TableRoles::of(grid, input);
    roles.roles[0] = roles.roles[1] = Role::Annotation;
    if (isLong)
        roles.roles[2] = Role::Annotation;
    const Table table = readCells(roles, input);
    grid.report(roles.roles, roles.leftOut, input);

    const std::size_t across = grid.columns[0].heading.key.starts_with('y') ? 1 : 0;
    const std::vector<double> xs = numbersOfLabels(table.rowAnnotations[across].values, grid.dialect);
    const std::vector<double> ys = numbersOfLabels(table.rowAnnotations[1 - across].values, grid.dialect);
    const std::vector<double> waves =
        numbersOfLabels(isLong ? table.rowAnnotations[2].values : table.names, grid.dialect);
    const Ticks columns(xs);
    const Ticks rows(ys);
    const Ticks bands(waves);
    const Shape shape{rows.values.size(), columns.values.size(), bands.values.size()};
    if (elementCount(shape) > 4 * table.rows() * table.columns())
        throw InputError("its spectra do not lie on a grid of positions and wavelengths")
            .withRemedy("give --kind table to read its rows as they are");

    std::vector<double> values(elementCount(shape), missingValue);
    std::vector<bool> isSet(values.size());
    table.values.forEachRow({0, table.rows()}, [&](std::size_t i, std::span<double> row) {
        const std::size_t pixel = rows.indexOf(ys[i]) * shape[1] + columns.indexOf(xs[i]);
        for (std::size_t k = 0; k < row.size(); ++k) {
            const std::size_t cell = pixel * shape[2] + bands.indexOf(waves[isLong ? i : k]);
            if (isSet[cell])
                throw input.text()
                    ->errorAt(roles.rows[i], "the position ({}, {}) has a second value for a wavelength", xs[i], ys[i])
                    .withRemedy("give --kind table to read its rows as they are");
            isSet[cell] = true;
            values[cell] = row[k];
        }
    });
    Tensor map = Tensor::of(Array(std::move(values), shape));
    setSpectralAxis(map.axes[2], bands.values, isLong ? grid.columns[2].heading : Heading(), input);
    input.assumptions.push_back({"Its first two columns are positions, so it is read as an image.", "kind"});
    return map;
}

/// Emission runs down the first column, and excitation along the header, or the other way round.
bool isFluorescenceTable(const Grid& grid)
{
    return hasWavelengthsForNames(grid, 1) && grid.columns[0].holdsNumbers() &&
           std::ranges::all_of(grid.firstNumbersIn(0), isOpticalWavelength);
}

Tensor readFluorescenceFolder(Input& input)
{
    const std::vector<fs::path> paths = tablesIn(fs::absolute(input.path()).parent_path(), isFluorescenceTable);
    if (paths.empty())
        throw InputError("--stack needs at least two tables of emission by excitation in its folder");
    const Table first = readGridAsTable(input);
    std::vector<double> values;
    TensorAxis samples{"Sample"};
    for (const fs::path& path : paths) {
        const Table table = tableBeside(input, path, input.options());
        if (table.ids.toVector() != first.ids.toVector() || table.names.toVector() != first.names.toVector())
            throw InputError("its wavelengths differ from those of {}", input.path().filename().string())
                .withRemedy("move it out of the folder, or export both on one grid")
                .within(path.filename().string());
        std::ranges::copy(table.values.toVector(), std::back_inserter(values));
        samples.labels.push_back(path.stem().string());
    }
    std::vector<double> emission = numbersOfLabels(first.ids, input.grid().dialect);
    std::vector<double> excitation = numbersOfLabels(first.names, input.grid().dialect);
    Array array(std::move(values), {paths.size(), first.rows(), first.columns()});
    // Light is emitted at longer wavelengths than it is absorbed.
    const bool isTurned = std::ranges::max(excitation) + std::ranges::min(excitation) >
                          std::ranges::max(emission) + std::ranges::min(emission);
    if (isTurned)
        std::swap(emission, excitation);
    Tensor tensor = Tensor::of(isTurned ? array.permuted({0, 2, 1}) : array);
    tensor.isImage = false;
    tensor.axes = {samples,
                   {"Emission", "Emission wavelength", "nm", emission},
                   {"Excitation", "Excitation wavelength", "nm", excitation}};
    input.assumptions.push_back(
        {Phrase::format("The samples are the {} fluorescence tables from {} to {}, with the emission along their {}.",
                        paths.size(), samples.labels.front(), samples.labels.back(), isTurned ? "rows" : "columns")});
    return tensor;
}

Match matchSpectra(const Input& input)
{
    const bool mayBeCube = input.wantedKinds.empty() || std::ranges::count(input.wantedKinds, Kind::Cube) > 0;
    if (!mayBeCube || !input.text() || input.options().shape == ReadOptions::Shape::Plain)
        return Match::No;
    const bool isOne = input.options().stacks ? isFluorescenceTable(input.grid()) : startsWithPositions(input.grid());
    return isOne ? Match::Certain : Match::No;
}

std::optional<fs::path> firstFluorescenceTableIn(const fs::path& folder)
{
    const std::vector<fs::path> tables = tablesIn(folder, isFluorescenceTable);
    return tables.empty() ? std::nullopt : std::optional(tables[0]);
}

} // namespace

Reader spectraTextReader()
{
    return {.format = "spectra",
            .title = "Spectra as text",
            .kinds = {Kind::Cube},
            .match = matchSpectra,
            .read = [](Input& input) -> Dataset {
                return input.options().stacks ? readFluorescenceFolder(input) : readMap(input);
            },
            .endings = {".txt", ".csv", ".dat"},
            .folder = FolderFormat{"fluorescence tables", firstFluorescenceTableIn, {{"stack", "true"}}},
            .options = gridOptions({"separator", "shape", "stack"})};
}

} // namespace spectau::io
