// ENVI: a text header beside raw data or an image. Either file may be the one that is named, and either may be
// gzipped.

#include "base/text.h"
#include "io/arrays/plain_array.h"
#include "io/cube/envi_files.h"
#include "io/cube/images.h"
#include "io/cube/projections.h"
#include "io/formats.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

namespace fs = std::filesystem;

/// A header may describe a file in a format that ENVI reads through a library.
void refuseOtherContainers(const EnviHeader& header)
{
    const std::string type = toLower(header.text("file type"));
    for (const char* word :
         {"meta file", "mosaic", "hdf", "netcdf", "nitf", "bmp", "jpeg", "mrsid", "ecw", "pci", "fft"})
        if (contains(type, word))
            throw header.errorIn("file type", "the values are then not raw data; open their own file, or save them "
                                              "as ENVI Standard");
}

Tensor rawCube(const EnviHeader& header, const system::Bytes& data, const fs::path& path, Input& input)
{
    refuseOtherContainers(header);
    const EnviLayout layout(header);
    const std::string name = path.filename().string();
    if (data.view.size() < layout.size())
        throw InputError("{} is cut short: {} lines × {} samples × {} bands need {} bytes, and it has {}", name,
                         layout.rows, layout.columns, layout.bands, grouped(layout.size()), grouped(data.view.size()))
            .withRemedy("fetch it again, or correct the header");
    if (data.view.size() > layout.size())
        input.notice(Phrase::format("The header describes {} bytes, but {} has {}.", grouped(layout.size()), name,
                                    grouped(data.view.size())),
                     {}, "If the picture looks wrong, check the header's sizes and data type.");
    const Array values = layout.arrayOf(data);
    return Tensor::of(header.text("data ignore value").empty() ? withoutUndeclaredNoData(values, input) : values);
}

/// One value for each band; none, with a notice, if the header lists another number of them.
std::vector<double> perBand(const EnviHeader& header, const std::string& key, std::size_t bands, Input& input)
{
    std::vector<double> values = header.numbers(key);
    if (values.empty() || values.size() == bands)
        return values;
    input.notice(Phrase::format("The header's '{}' is not used: it lists {} for {}.", key,
                                pluralise(values.size(), "value"), pluralise(bands, "band")));
    return {};
}

void calibrateBy(const EnviHeader& header, Tensor& tensor, Input& input)
{
    const std::size_t bands = tensor.stored.columns();
    Calibration calibration{perBand(header, "data gain values", bands, input),
                            perBand(header, "data offset values", bands, input), perBand(header, "bbl", bands, input)};
    if (const std::vector<double> divisors = header.numbers("reflectance scale factor"); !divisors.empty()) {
        calibration.gains.resize(bands, 1);
        for (std::vector<double>* values : {&calibration.gains, &calibration.offsets})
            for (double& value : *values)
                value /= divisors[0] == 0 ? 1 : divisors[0];
        tensor.valueKind = ValueKind::Reflectance;
    }
    if (!calibration.gains.empty() || !calibration.offsets.empty() || !calibration.good.empty())
        calibrate(tensor, std::move(calibration), input);
}

/// None unless there are that many.
std::vector<std::string> namesIn(const EnviHeader& header, const std::string& key, std::size_t count)
{
    const std::vector<std::string_view> names = split(header.text(key), ",");
    return {names.begin(), names.size() == count ? names.end() : names.begin()};
}

std::vector<Category> categoriesIn(const EnviHeader& header)
{
    const std::vector<std::string_view> names = split(header.text("class names"), ",");
    const std::vector<double> levels = names.empty() ? std::vector<double>() : header.numbers("class lookup");
    std::vector<Category> categories;
    for (const std::string_view name : names) {
        const std::size_t first = 3 * categories.size();
        std::uint32_t& colour = categories.emplace_back(Category{std::string(name)}).colour;
        for (std::size_t at = first; at < first + 3 && first + 3 <= levels.size(); ++at)
            colour = colour << 8 | (levels[at] > 0 ? std::uint32_t(std::min(levels[at], 255.0)) : 0);
    }
    return categories;
}

/// Adds what the header says of the values. What it does not say stays as it is.
void describeBy(const EnviHeader& header, Tensor& tensor, Input& input)
{
    const std::size_t bands = tensor.stored.columns();
    if (const std::vector<double> noData = header.numbers("data ignore value"); !noData.empty())
        tensor.values = tensor.stored = withoutNoData(tensor.stored, noData[0]);
    calibrateBy(header, tensor, input);
    if (!tensor.place)
        tensor.place = placeOf(header);
    tensor.axes[0].labels = namesIn(header, "spectra names", tensor.stored.shape()[0]);
    if (std::vector<std::string> names = namesIn(header, "band names", bands); !names.empty())
        tensor.axes[2].labels = std::move(names);
    if (header.numbers("fwhm").size() == bands)
        tensor.axes[2].widths = header.numbers("fwhm");
    if (std::vector<double> wavelengths = perBand(header, "wavelength", bands, input); !wavelengths.empty())
        setCoordinates(tensor.axes[2], std::move(wavelengths), header.text("axis quantity"),
                       header.text("wavelength units"), input);
    if (tensor.axes[2].coordinates.empty())
        setWavelengthsFromLabels(tensor.axes[2], input);
    tensor.categories = categoriesIn(header);
    if (header.has("default bands"))
        tensor.defaultBands.clear();
    for (const double band : header.numbers("default bands"))
        if (band >= 1 && band <= double(bands))
            tensor.defaultBands.push_back(std::size_t(band) - 1);
}

Tensor valuesBeside(const EnviHeader& header, Input& input)
{
    const std::vector<fs::path> files = enviDataFiles(input.plainPath(), header);
    if (files.empty()) {
        if (!describesImageFile(header))
            refuseOtherContainers(header);
        const std::string name = input.plainPath().stem().string();
        throw InputError("this ENVI header has no data file beside it")
            .withRemedy("put {} in the same folder", describesImageFile(header)
                                                         ? name + ".tif"
                                                         : fmt::format("{0}, {0}.img, .dat, .raw or .bil", name));
    }
    if (files.size() > 1)
        input.notice(Phrase::format("The values are read from {}, though the header may also be that of {}.",
                                    files[0].filename().string(), files[1].filename().string()),
                     {}, "To read the other, open it in place of the header.");
    const system::Bytes data = input.readPartner(files[0]);
    if (!describesImageFile(header) && !(imageFormatOf(data.view) && header.count("header offset", 0, 0) == 0))
        return rawCube(header, data, files[0], input);
    Gdal gdal(input.stopToken());
    return readImage({files[0], data, input, gdal});
}

std::optional<TextFile> ownHeader(const Input& input)
{
    return asEnviHeader(input.bytes(), input, isOneOf(input.plainPath().extension().string(), {".hdr"}));
}

Dataset readEnvi(Input& input)
{
    const std::optional<TextFile> own = ownHeader(input);
    const EnviHeader header(own ? *own : enviHeaderOfData(input).value());
    Tensor tensor = own ? valuesBeside(header, input) : rawCube(header, input.bytes(), input.path(), input);
    describeBy(header, tensor, input);
    if (tensor.place)
        addProjectionBeside(*tensor.place, input.plainPath(), input);
    return tensor;
}

std::vector<fs::path> enviDataFileOf(const fs::path& path)
{
    if (!isOneOf(path.extension().string(), {".hdr"}))
        return {};
    try {
        const std::optional<TextFile> text = asEnviHeader(system::readFile(path), Input({}, path, {}), true);
        std::vector<fs::path> files = text ? enviDataFiles(path, EnviHeader(*text)) : std::vector<fs::path>();
        files.resize(std::min<std::size_t>(files.size(), 1));
        return files;
    } catch (const InputError&) {
        return {}; // Reading it will say what is wrong.
    }
}

} // namespace

void addEnviHeader(Tensor& image, Input& input)
{
    const std::optional<fs::path> path = enviHeaderBeside(input.plainPath());
    const std::optional<TextFile> text = path ? asEnviHeader(input.readPartner(*path), input, true) : std::nullopt;
    const std::vector<fs::path> described = text ? enviDataFiles(*path, EnviHeader(*text)) : std::vector<fs::path>();
    if (image.isImage && std::ranges::count(described, input.path().filename(), &fs::path::filename) > 0)
        describeBy(EnviHeader(*text), image, input);
    else if (path)
        input.files.pop_back(); // It belongs to other data of this name.
}

Reader enviReader()
{
    return {
        .format = "envi",
        .title = "ENVI image",
        .kinds = {Kind::Cube},
        .match =
            [](const Input& input) { return ownHeader(input) || enviHeaderOfData(input) ? Match::Certain : Match::No; },
        .read = readEnvi,
        .endings = {".hdr"},
        .partnersOf = enviDataFileOf};
}

} // namespace spectau::io
