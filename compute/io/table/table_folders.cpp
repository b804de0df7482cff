#include "io/table/table_folders.h"

#include "base/text.h"
#include "data/spectra.h"
#include "data/spectral_table.h"
#include "io/formats.h"
#include "io/limits.h"

#include <algorithm>

namespace spectau::io {
namespace {

/// Wavelengths run down the first column. With no heading to say so, they must lie where neither the numbers of rows
/// nor dates do.
bool isOneSpectrum(const Grid& grid)
{
    if (grid.columns.size() < 2 || grid.columns.size() > 4 || grid.firstRows.size() < 20 ||
        !grid.columns[0].holdsNumbers() || !grid.columns[1].holdsNumbers())
        return false;
    const std::vector<double> places = grid.firstNumbersIn(0);
    if (!std::ranges::is_sorted(places) && !std::ranges::is_sorted(places, std::greater()))
        return false;
    return grid.hasHeader() ? grid.columns[0].heading.says(Meaning::Wavelength)
                            : grid.columns.size() == 2 && places[0] >= 40 && places[0] <= 15000;
}

Table readSpectrumFiles(Input& input)
{
    const std::vector<std::filesystem::path> paths =
        tablesIn(std::filesystem::absolute(input.path()).parent_path(), isOneSpectrum);
    if (paths.empty())
        throw InputError("--stack needs at least two spectra in its folder");
    ReadOptions options = input.options();
    options.shape = ReadOptions::Shape::Plain;
    options.idColumn = "1";
    const auto placesOf = [&](const Table& table) {
        std::vector<double> places;
        for (const std::string& id : table.ids.toVector())
            places.push_back(BandHeading::of(id).value_or(BandHeading{missingValue}).place);
        return places;
    };
    const Table first = tableBeside(input, input.path(), options);
    const std::vector<double> places = placesOf(first);
    std::vector<double> values;
    std::vector<std::string> names;
    for (const std::filesystem::path& path : paths) {
        const Table table = tableBeside(input, path, options);
        if (table.rows() != first.rows() || firstBandApart(places, placesOf(table)))
            throw InputError("its wavelengths differ from those of {}", input.path().filename().string())
                .withRemedy("move it out of the folder, or export both on one grid")
                .within(path.filename().string());
        if (input.grid().hasHeader() && table.names[0] != first.names[0] && first.columns() > 1)
            throw InputError("its second column is {}, where {} has {}", inQuotes(table.names[0]),
                             input.path().filename().string(), inQuotes(first.names[0]))
                .within(path.filename().string());
        std::ranges::copy(table.values.column(0), std::back_inserter(values));
        names.push_back(path.stem().string());
    }
    input.assumptions.push_back({Phrase::format("The samples are the second columns of the {} files from {} to {}.",
                                                names.size(), names.front(), names.back())});
    Table spectra{.ids = std::move(names), .values = Array(std::move(values), {paths.size(), first.rows()})};
    spectra.names = first.ids;
    spectra.idName = "sample";
    std::ranges::move(recogniseSpectra(spectra, first.idName), std::back_inserter(input.assumptions));
    return spectra;
}

std::optional<std::filesystem::path> firstSpectrumIn(const std::filesystem::path& folder)
{
    const std::vector<std::filesystem::path> files = tablesIn(folder, isOneSpectrum);
    return files.empty() ? std::nullopt : std::optional(files[0]);
}

} // namespace

std::vector<std::filesystem::path> tablesIn(const std::filesystem::path& folder, bool (*isWanted)(const Grid& grid))
{
    constexpr std::size_t mostOthers = 20;
    std::vector<std::filesystem::path> tables;
    std::size_t others = 0;
    for (const std::filesystem::path& path : system::filesMatching(folder / "*")) {
        if (!isOneOf(path.extension().string(), {".csv", ".tsv", ".txt", ".dat", ".dpt", ".asc"}) ||
            others > mostOthers + tables.size())
            continue;
        try {
            const InputLog unlisted; // To look at a file is not to read it.
            if (isWanted(Input(path, {}, {}, 1 << 16).grid()))
                tables.push_back(path);
            else
                ++others;
        } catch (const InputError&) {
            ++others;
        }
    }
    tables.resize(tables.size() > 1 ? tables.size() : 0);
    return tables;
}

Table tableBeside(Input& first, const std::filesystem::path& path, const ReadOptions& options)
{
    try {
        Input input(path, options, first.stopToken());
        Table table = readGridAsTable(input);
        if (path.filename() != first.path().filename())
            first.files.push_back(input.files.front());
        return table;
    } catch (const InputError& error) {
        throw error.within(path.filename().string());
    }
}

Reader spectrumFilesReader()
{
    return {.format = "spectrum-files",
            .title = "A file for each spectrum",
            .kinds = {Kind::Table},
            .match =
                [](const Input& input) {
                    return input.options().stacks && input.text() && isOneSpectrum(input.grid()) ? Match::Certain
                                                                                                 : Match::No;
                },
            .read = [](Input& input) -> Dataset { return readSpectrumFiles(input); },
            .endings = {".txt", ".csv", ".dpt", ".asc"},
            .folder = FolderFormat{"a file for each spectrum", firstSpectrumIn, {{"stack", "true"}}},
            .options = gridOptions({"separator", "stack"})};
}

} // namespace spectau::io
