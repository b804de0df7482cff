#include "io/cube/cube_files.h"

#include "base/cancellation.h"
#include "base/text.h"
#include "io/arrays/library_table.h"
#include "io/cube/images.h"
#include "io/cube/projections.h"
#include "io/formats.h"
#include "io/writers.h"

#include <fmt/ranges.h>
#include <pugixml.hpp>

#include <sstream>

#include <algorithm>
#include <bit>
#include <cmath>

namespace spectau::io {
namespace {

namespace fs = std::filesystem;

/// Shows `write` each line of an image, pixel by pixel.
template <typename Stored>
void forEachLineAs(const Array& values, const std::function<void(std::string_view)>& write)
{
    const std::size_t width = values.shape()[1];
    const std::size_t batch = 1 + (std::size_t(1) << 22) / (width * values.columns());
    std::vector<Stored> stored;
    for (std::size_t top = 0; top < values.shape()[0]; top += batch) {
        const std::size_t lines = std::min(batch, values.shape()[0] - top);
        stored.resize(lines * width * values.columns());
        parallelFor(lines, [&](std::size_t line) {
            values.forEachRow(
                {(top + line) * width, (top + line + 1) * width}, [&](std::size_t pixel, std::span<double> row) {
                    std::ranges::copy(row, stored.begin() + std::ptrdiff_t((pixel - top * width) * row.size()));
                });
        });
        const std::size_t size = stored.size() / lines * sizeof(Stored);
        for (std::size_t line = 0; line < lines; ++line)
            write({reinterpret_cast<const char*>(stored.data()) + line * size, size});
    }
}

/// A class map is stored as bytes, and any other image as float32.
void forEachLine(const Array& values, bool asBytes, const std::function<void(std::string_view)>& write)
{
    if (asBytes)
        forEachLineAs<std::uint8_t>(values, write);
    else
        forEachLineAs<float>(values, write);
}

std::string listLine(std::string_view key, std::vector<std::string> items)
{
    for (std::string& item : items)
        std::ranges::replace_if(
            item,
            [](char c) {
                return contains(",{}\r\n", {&c, 1});
            },
            ' ');
    return items.empty() ? "" : fmt::format("{} = {{{}}}\n", key, joined(items, ", "));
}

std::string listLine(std::string_view key, const std::vector<double>& numbers)
{
    std::vector<std::string> items(numbers.size());
    std::ranges::transform(numbers, items.begin(), [](double number) { return fmt::format("{}", number); });
    return listLine(key, items);
}

/// The quantity of an axis, unless its unit implies it.
std::string unusualQuantityOf(const TensorAxis& bands)
{
    const bool isUsual = (bands.quantity == "Wavelength" && bands.unit == "nm") ||
                         (bands.quantity == "Wavenumber" && bands.unit == "cm⁻¹");
    return isUsual ? "" : bands.quantity;
}

/// As ENVI calls it.
std::string unitWordOf(const TensorAxis& bands)
{
    if (!unusualQuantityOf(bands).empty())
        return bands.unit.empty() ? "Unknown" : bands.unit;
    if (bands.unit == "nm")
        return "Nanometers";
    return bands.unit == "cm⁻¹" ? "Wavenumber" : bands.unit;
}

std::string valueLine(std::string_view key, std::string_view value)
{
    return value.empty() ? "" : fmt::format("{} = {}\n", key, value);
}

/// Counting from 1.
std::vector<double> defaultBandsOf(const Tensor& tensor)
{
    std::vector<double> numbers;
    for (const std::size_t band : tensor.defaultBands)
        if (band < tensor.values.columns() && tensor.values.columns() == tensor.stored.columns())
            numbers.push_back(double(band + 1));
    return numbers;
}

/// The header, and then the data.
std::vector<fs::path> enviFilesFor(const fs::path& path)
{
    const bool isHeader = isOneOf(path.extension().string(), {".hdr"});
    return {fs::path(path).replace_extension(".hdr"), isHeader ? fs::path(path).replace_extension(".img") : path};
}

/// ENVI takes two files, and the user has named one. The other is replaced only along with it, as our own pair.
void refuseStrangers(const std::vector<fs::path>& files, const fs::path& named)
{
    std::error_code ignored;
    const fs::path& other = files[files[0] == named ? 1 : 0];
    if (exists(other, ignored) &&
        !(exists(named, ignored) &&
          (files[0] == named || contains(system::readFile(other, true).view, "{Written by Spectau"))))
        throw OutputError("this would be overwritten too, and may belong to other data")
            .withRemedy("choose another name")
            .within(other.string());
}

/// The data go first, so that a header never describes a file that is not there.
void writeEnvi(const Array& values, const Shape& declared, const TensorAxis& bands, const std::string& more,
               bool asBytes, const fs::path& path, const std::function<void()>& poll)
{
    const std::vector<fs::path> files = enviFilesFor(path);
    refuseStrangers(files, path);
    system::FileDraft data(files[1]);
    forEachLine(values, asBytes, [&](std::string_view bytes) {
        poll();
        data.write(bytes);
    });
    data.commit();
    const std::string units =
        valueLine("wavelength units", unitWordOf(bands)) + valueLine("axis quantity", unusualQuantityOf(bands));
    system::writeFile(
        files[0],
        fmt::format("ENVI\ndescription = {{Written by Spectau {}}}\nlines = {}\nsamples = {}\nbands = {}\n"
                    "header offset = 0\ndata type = {}\ninterleave = bip\nbyte order = {}\n{}{}{}{}",
                    system::version(), declared[0], declared[1], declared[2], asBytes ? 1 : 4,
                    int(std::endian::native == std::endian::big), more, bands.coordinates.empty() ? "" : units,
                    listLine("wavelength", bands.coordinates), listLine("fwhm", bands.widths)));
}

void refuseOtherThanThreeAxes(const Tensor& tensor)
{
    if (tensor.axes.size() != 3)
        throw UsageError("only three axes can be written as a cube");
}

/// What a file of a cube will not tell its next reader.
Messages lossesOf(const Tensor& tensor, bool keepsProjection, const Output& output)
{
    const std::string name = output.path.filename().string();
    Messages losses;
    if (tensor.place && hasProjection(*tensor.place) && !keepsProjection)
        losses.push_back({fmt::format("{} has the map coordinates, but not their projection, which GDAL does not know. "
                                      "The input's own format would keep it.",
                                      name)});
    if (!tensor.axes[0].coordinates.empty() || !tensor.axes[1].coordinates.empty())
        losses.push_back({fmt::format("{} has the coordinates of the last axis only.", name)});
    return losses;
}

std::string classLinesOf(const std::vector<Category>& categories)
{
    std::vector<std::string> names;
    std::vector<double> levels;
    for (const auto& [name, colour] : categories) {
        names.push_back(name);
        for (const int shift : {16, 8, 0})
            levels.push_back(colour >> shift & 0xFF);
    }
    return fmt::format("file type = ENVI Classification\nclasses = {}\n{}{}", names.size(),
                       listLine("class lookup", levels), listLine("class names", names));
}

Messages writeEnviCube(const Tensor& tensor, const Output& output)
{
    refuseOtherThanThreeAxes(tensor);
    const bool isClassMap = !tensor.categories.empty();
    std::string lines =
        isClassMap ? classLinesOf(tensor.categories) : "file type = ENVI Standard\ndata ignore value = nan\n";
    lines += listLine("band names", tensor.axes[2].labels) + listLine("spectra names", tensor.axes[0].labels) +
             listLine("default bands", defaultBandsOf(tensor));
    if (tensor.valueKind == ValueKind::Reflectance && tensor.values.columns() == tensor.axes[2].coordinates.size())
        lines += "reflectance scale factor = 1\n";
    Gdal gdal(output.stop);
    const Georeference place = tensor.place ? inEnviWords(*tensor.place, gdal) : Georeference();
    writeEnvi(tensor.values, tensor.values.shape(), tensor.axes[2], lines + (tensor.place ? enviLinesOf(place) : ""),
              isClassMap, output.path, [&] { throwIfStopped(output.stop); });
    return lossesOf(tensor, hasProjection(place), output);
}

std::vector<RasterItem> rasterItemsOf(const Tensor& tensor)
{
    const TensorAxis& bands = tensor.axes[2];
    std::vector<RasterItem> items;
    for (std::size_t k = 0; k < bands.coordinates.size(); ++k) {
        items.push_back({"wavelength", k, fmt::format("{}", bands.coordinates[k])});
        items.push_back({"wavelength_units", k, unitWordOf(bands)});
    }
    for (std::size_t k = 0; k < bands.widths.size(); ++k)
        items.push_back({"fwhm", k, fmt::format("{}", bands.widths[k])});
    for (std::size_t k = 0; k < bands.labels.size(); ++k)
        items.push_back({"description", k, bands.labels[k]});
    if (!bands.coordinates.empty() && !unusualQuantityOf(bands).empty())
        items.push_back({"axis_quantity", {}, bands.quantity});
    if (tensor.valueKind == ValueKind::Reflectance && tensor.values.columns() == bands.coordinates.size())
        items.push_back({"value_kind", {}, std::string(nameOf(tensor.valueKind))});
    if (const std::vector<double> colours = defaultBandsOf(tensor); !colours.empty())
        items.push_back({"default_bands", {}, fmt::format("{{{}}}", fmt::join(colours, ", "))});
    return items;
}

/// GDAL and QGIS look for the names of a TIFF file's classes in this file beside it.
fs::path classNamesBeside(const fs::path& image)
{
    return image.string() + ".aux.xml";
}

std::string classNamesXmlOf(const std::vector<Category>& categories)
{
    pugi::xml_document document;
    pugi::xml_node band = document.append_child("PAMDataset").append_child("PAMRasterBand");
    band.append_attribute("band") = 1;
    pugi::xml_node names = band.append_child("CategoryNames");
    for (const Category& category : categories)
        names.append_child("Category").text() = category.name.c_str();
    std::ostringstream text;
    document.save(text, "  ", pugi::format_default | pugi::format_no_declaration);
    return text.str();
}

Messages writeTiffCube(const Tensor& tensor, const Output& output)
{
    refuseOtherThanThreeAxes(tensor);
    if (tensor.values.columns() > 65535)
        throw UsageError("a TIFF file holds at most 65,535 bands").withRemedy("write it as ENVI");
    Gdal gdal(output.stop);
    GeoTiffPlan plan{tensor.values.shape(), rasterItemsOf(tensor)};
    std::ranges::transform(tensor.categories, std::back_inserter(plan.palette), &Category::colour);
    if (tensor.place) {
        plan.transform = transformOf(*tensor.place);
        plan.wellKnownText = wellKnownTextOf(*tensor.place, gdal);
    }
    const std::string start = gdal.startOfGeoTiff(plan);
    system::FileDraft file(output.path);
    file.write(start);
    forEachLine(tensor.values, !plan.palette.empty(), [&](std::string_view bytes) {
        throwIfStopped(output.stop);
        file.write(bytes);
    });
    file.commit();

    // Keys may say no more than that a pixel is an area.
    const bool hadNone = plan.wellKnownText.empty() && tensor.place && !tensor.place->geoKeys.empty();
    Messages losses =
        lossesOf(tensor, hadNone || !TiffFile(system::ownedBytes(start)).numbers(GeoKeys).empty(), output);
    std::vector<fs::path> older = sidecarsOf(output.path);
    if (!tensor.categories.empty()) {
        std::erase(older, classNamesBeside(output.path));
        system::writeFile(classNamesBeside(output.path), classNamesXmlOf(tensor.categories));
    }
    for (const fs::path& sidecar : older)
        losses.push_back(
            {fmt::format("{} is older than {}, and will be read with it. Remove it unless it still applies.",
                         sidecar.filename().string(), output.path.filename().string())});
    return losses;
}

/// With a row for each spectrum.
Array matrixOf(const Spectra& spectra)
{
    std::vector<double> values;
    for (const std::vector<double>& spectrum : spectra.values)
        values.insert(values.end(), spectrum.begin(), spectrum.end());
    return {std::move(values), {spectra.values.size(), spectra.values.at(0).size()}};
}

Messages writeEnviLibrary(const Spectra& spectra, const Output& output)
{
    const Array array = matrixOf(spectra);
    writeEnvi(array.reshaped({array.rows(), 1, array.columns()}), {array.rows(), array.columns(), 1}, spectra.axis,
              "file type = ENVI Spectral Library\n" + listLine("spectra names", spectra.names), false, output.path,
              [] {});
    return {};
}

Messages writeCsvLibrary(const Spectra& spectra, const Output& output)
{
    const Array array = matrixOf(spectra);
    std::vector<std::string> places;
    for (const double place : spectra.axis.coordinates)
        places.push_back(fmt::format("{}", place));
    system::writeFile(output.path,
                      csvOf({places.empty() ? "band" : toLower(spectra.axis.quantity) + " (" + spectra.axis.unit + ")",
                             places.empty() ? Labels::numbered(array.columns()) : Labels(places), spectra.names,
                             array.reversedAxes()}));
    return {};
}

/// A number in the corner shows that the first line is no header.
Spectra spectraInText(Input& input)
{
    const auto table = std::get<Table>(delimitedTableReader().read(input));
    if (!toNumber(table.idName))
        return spectraInTable(table, input);
    Input bare(input.path(), {.header = ReadOptions::Header::No, .idColumn = "1"});
    Table rows = std::get<Table>(delimitedTableReader().read(bare));
    rows.idName.clear();
    return spectraInTable(rows, bare);
}

/// ENVI's "ASCII Plot File" as a table with tabs. Lines such as "Column 2: Grass~~1" name its columns.
std::string tableOfEnviPlot(std::string_view text)
{
    std::vector<std::string> names;
    std::string rows;
    (void)takeLine(text); // The title.
    while (!text.empty()) {
        const std::string_view line = trimmed(takeLine(text));
        if (line.starts_with("Column ")) {
            const std::string_view name = line.substr(line.find(':') + 1);
            names.emplace_back(trimmed(name.substr(0, name.find("~~"))));
        } else {
            const std::vector<std::string_view> numbers = split(line, " \t");
            rows += joined({numbers.begin(), numbers.end()}, "\t") + "\n";
        }
    }
    return joined(names, "\t") + "\n" + rows;
}

Spectra spectraIn(const Tensor& library)
{
    if (library.values.shape()[1] != 1)
        throw InputError(
            "it is an image, not a spectral library; draw regions on it in the window, and save their spectra");
    Spectra spectra{library.axes[0].labels, {}, library.axes[2]};
    for (std::size_t i = 0; i < library.values.rows(); ++i) {
        spectra.values.push_back(library.values.row(i));
        if (i >= spectra.names.size())
            spectra.names.push_back(fmt::format("Spectrum {}", i + 1));
    }
    return spectra;
}

} // namespace

Writer<Tensor> enviWriter()
{
    return {{"ENVI", {".hdr", ".img"}, enviFilesFor}, writeEnviCube};
}

Writer<Tensor> geoTiffWriter()
{
    return {{"GeoTIFF", {".tif", ".tiff"}}, writeTiffCube};
}

Writer<Tensor> geoTiffClassWriter()
{
    const auto filesFor = [](const fs::path& path) { return std::vector{path, classNamesBeside(path)}; };
    return {{"GeoTIFF", {".tif", ".tiff"}, filesFor}, writeTiffCube};
}

Writer<Spectra> enviLibraryWriter()
{
    return {{"ENVI spectral library", {".sli"}, enviFilesFor}, writeEnviLibrary};
}

Writer<Spectra> csvLibraryWriter()
{
    return {{"CSV table", {".csv"}}, writeCsvLibrary};
}

Spectra readSpectra(const fs::path& path)
{
    try {
        Input input(path, {.header = ReadOptions::Header::Yes, .idColumn = "1"});
        const bool isPlot = input.text() && input.text()->view().starts_with("ENVI ASCII Plot File");
        if (isPlot)
            input.replaceByTabbedText(tableOfEnviPlot(input.text()->view()));
        const bool isEnvi = !isPlot && enviReader().match(input) == Match::Certain;
        if (!isEnvi && !input.text())
            throw InputError("it is neither an ENVI spectral library nor a table of spectra");
        Spectra spectra = isEnvi ? spectraIn(std::get<Tensor>(enviReader().read(input))) : spectraInText(input);
        markDeletedChannels(spectra);
        if (spectra.values.empty())
            throw InputError("it has no column of spectra");
        return spectra;
    } catch (const InputError& error) {
        throw error.within(path.string());
    }
}

} // namespace spectau::io
