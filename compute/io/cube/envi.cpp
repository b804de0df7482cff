// ENVI: a text header beside raw data or a TIFF image. Either file may be the one that is named, and either may be
// gzipped.

#include "base/text.h"
#include "io/arrays/plain_array.h"
#include "io/cube/envi_header.h"
#include "io/cube/envi_places.h"
#include "io/cube/images.h"
#include "io/formats.h"
#include "io/text/unicode.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

namespace fs = std::filesystem;

const std::vector<std::string> dataExtensions{"", ".img", ".dat", ".raw", ".bsq", ".bil", ".bip", ".sli", ".bin"};
const std::vector<std::string> tiffExtensions{".tif", ".tiff", ""};

/// The first file there is with this base and one of the extensions, in either case, gzipped or not.
std::optional<fs::path> findBeside(const fs::path& base, const std::vector<std::string>& extensions)
{
    for (const std::string& extension : extensions)
        for (const std::string& ending : {extension, toUpper(extension), extension + ".gz", toUpper(extension) + ".gz"})
            if (std::error_code ignored; fs::is_regular_file(base.string() + ending, ignored))
                return base.string() + ending;
    return std::nullopt;
}

/// ESRI's form of the header, with lines such as NROWS 100, in ENVI's words.
std::optional<std::string> fromEsri(std::string_view text)
{
    std::map<std::string, std::string> keys{{"nbands", "1"}, {"nbits", "8"}, {"layout", "bil"}, {"skipbytes", "0"}};
    for (const std::string_view line : firstLines(text, 100))
        if (const auto words = split(line, " \t"); words.size() == 2)
            keys[toLower(words[0])] = toLower(words[1]);
    if (!keys.contains("nrows") || !keys.contains("ncols") ||
        !(keys.contains("byteorder") || contains(toLower(text), "layout")))
        return std::nullopt;
    const std::map<std::string, int> types{{"u8", 1},  {"s16", 2},  {"s32", 3}, {"f32", 4},
                                           {"f64", 5}, {"u16", 12}, {"u32", 13}};
    const auto type = types.find((keys["pixeltype"] + "u").substr(0, 1) + keys["nbits"]);
    const auto number = [&](const char* key) { return toNumber(keys[key]).value_or(missingValue); };
    if (type == types.end() || number("totalrowbytes") > number("ncols") * number("nbands") * number("nbits") / 8 ||
        number("bandgapbytes") > 0)
        throw InputError("its ESRI header describes packed bits or padded rows")
            .withRemedy("save it as ENVI or GeoTIFF");
    return fmt::format("ENVI\nlines = {}\nsamples = {}\nbands = {}\ndata type = {}\ninterleave = {}\nheader offset = "
                       "{}\nbyte order = {}\n"
                       "data ignore value = {}\nmap info = {{Arbitrary, 1.5, 1.5, {}, {}, {}, {}}}\n",
                       keys["nrows"], keys["ncols"], keys["nbands"], type->second, keys["layout"], keys["skipbytes"],
                       int(keys["byteorder"].starts_with('m')), keys["nodata"], number("ulxmap"), number("ulymap"),
                       number("xdim"), number("ydim"));
}

std::optional<TextFile> asHeader(const system::Bytes& bytes, const Input& input)
{
    constexpr std::size_t longestEsriHeader = 4096;
    const std::string start = startOfText(bytes.view, longestEsriHeader).text;
    const std::string_view word = trimmed(start);
    if (word.starts_with("ENVI") && (word.size() == 4 || isBlank(word[4])) && !word.starts_with("ENVI ASCII"))
        return TextFile::decode(bytes, input.stopToken(), input.options().encoding);
    const auto translated = bytes.view.size() < longestEsriHeader ? fromEsri(start) : std::nullopt;
    return translated ? TextFile::decode(system::ownedBytes(*translated)) : std::nullopt;
}

/// The header of a data file.
std::optional<TextFile> headerBeside(const Input& input)
{
    fs::path base = input.plainPath();
    auto found = findBeside(base, {".hdr"});
    if (!found && std::ranges::count(dataExtensions, toLower(base.extension().string())) > 0)
        found = findBeside(base.replace_extension(), {".hdr"});
    return found ? asHeader(input.readPartner(*found), input) : std::nullopt;
}

ValueType typeOf(const EnviHeader& header)
{
    using enum ValueType;
    static const std::map<std::size_t, ValueType> types{{1, U8},   {2, I16},  {3, I32},  {4, F32}, {5, F64},
                                                        {12, U16}, {13, U32}, {14, I64}, {15, U64}};
    const std::size_t code = header.count("data type", 1);
    if (!types.contains(code))
        throw header.errorIn("data type", code == 6 || code == 9
                                              ? "complex values cannot be analysed; save their magnitude"
                                              : "ENVI's types are 1 to 5 and 12 to 15");
    return types.at(code);
}

/// As rows × columns × bands.
Array arrayOf(const EnviHeader& header, const system::Bytes& data, const std::string& dataName, Input& input)
{
    const std::size_t rows = header.count("lines", 1);
    const std::size_t columns = header.count("samples", 1);
    const std::size_t bands = header.count("bands", 1);
    const ValueType type = typeOf(header);
    const std::string interleave = toLower(header.text("interleave"));
    if (!header.has("interleave") && bands > 1)
        throw InputError("the ENVI header has no 'interleave'").withRemedy("add a line such as 'interleave = bsq'");
    if (header.has("interleave") && !isOneOf(interleave, {"bsq", "bil", "bip"}))
        throw header.errorIn("interleave", "it must be bsq, bil or bip");
    if (header.count("byte order", 0, 0) > 1)
        throw header.errorIn("byte order", "it must be 0 or 1");

    const std::size_t offset = header.count("header offset", 0, 0);
    const std::size_t needed = offset + elementCount({rows, columns, bands}) * sizeOf(type);
    if (data.view.size() < needed)
        throw InputError("{} is cut short: {} lines × {} samples × {} bands need {} bytes, and it has {}", dataName,
                         rows, columns, bands, grouped(needed), grouped(data.view.size()))
            .withRemedy("fetch it again, or correct the header");
    if (data.view.size() > needed)
        input.notice(Phrase::format("The header describes {} bytes, but {} has {}.", grouped(needed), dataName,
                                    grouped(data.view.size())),
                     {}, "If the picture looks wrong, check the header's sizes and data type.");

    const auto stored = [&](Shape shape) {
        return Array(data.from(offset), std::move(shape), type, header.count("byte order", 0, 0) == 1);
    };
    if (toLower(header.text("file type")) == "envi spectral library" && bands == 1)
        return stored({rows, 1, columns});
    if (interleave == "bsq")
        return stored({bands, rows, columns}).permuted({1, 2, 0});
    return interleave == "bil" ? stored({rows, bands, columns}).permuted({0, 2, 1}) : stored({rows, columns, bands});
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
        tensor.valueName = "Reflectance";
    }
    calibrate(tensor, std::move(calibration), input);
}

/// None unless there are that many.
std::vector<std::string> namesIn(const EnviHeader& header, const std::string& key, std::size_t count)
{
    const std::vector<std::string_view> names = split(header.text(key), ",");
    return {names.begin(), names.size() == count ? names.end() : names.begin()};
}

bool describesTiff(const EnviHeader& header)
{
    return toLower(header.text("file type")) == "tiff";
}

/// Adds what the header says of the values. What it does not say stays as it is.
void describeBy(const EnviHeader& header, Tensor& tensor, Input& input)
{
    const std::size_t bands = tensor.stored.columns();
    if (const std::vector<double> noData = header.numbers("data ignore value"); !noData.empty())
        tensor.values = tensor.stored = withoutNoData(tensor.stored, noData[0]);
    calibrateBy(header, tensor, input);
    if (!tensor.place)
        tensor.place = georeferenceOf(header);
    tensor.axes[0].labels = namesIn(header, "spectra names", tensor.stored.shape()[0]);
    tensor.axes[2].labels = namesIn(header, "band names", bands);
    if (header.numbers("fwhm").size() == bands)
        tensor.axes[2].widths = header.numbers("fwhm");
    if (std::vector<double> wavelengths = perBand(header, "wavelength", bands, input); !wavelengths.empty())
        setWavelengths(tensor.axes[2], std::move(wavelengths), header.text("wavelength units"), input);
    for (const double band : header.numbers("default bands"))
        if (band >= 1 && band <= double(bands))
            tensor.defaultBands.push_back(std::size_t(band) - 1);
}

Tensor valuesBeside(const EnviHeader& header, Input& input)
{
    const fs::path base = input.plainPath().replace_extension();
    const bool isTiff = describesTiff(header);
    const auto found = findBeside(base, isTiff ? tiffExtensions : dataExtensions);
    if (!found || *found == input.path()) {
        const std::string name = base.filename().string();
        throw InputError("this ENVI header has no data file beside it")
            .withRemedy("put {} in the same folder",
                        isTiff ? name + ".tif" : fmt::format("{0}, {0}.img, .dat or .raw", name));
    }
    const system::Bytes data = input.readPartner(*found);
    return isTiff ? tiffImage(data, input) : Tensor::of(arrayOf(header, data, found->filename().string(), input));
}

Dataset readEnvi(Input& input)
{
    const std::optional<TextFile> own = asHeader(input.bytes(), input);
    const EnviHeader header(own ? *own : headerBeside(input).value());
    Tensor tensor = own ? valuesBeside(header, input)
                        : Tensor::of(arrayOf(header, input.bytes(), input.path().filename().string(), input));
    describeBy(header, tensor, input);
    return tensor;
}

std::vector<fs::path> enviDataFileOf(const fs::path& header)
{
    if (!isOneOf(header.extension().string(), {".hdr"}))
        return {};
    const fs::path base = fs::path(header).replace_extension();
    std::optional<fs::path> data = findBeside(base, dataExtensions);
    if (!data)
        data = findBeside(base, tiffExtensions);
    return data ? std::vector{*data} : std::vector<fs::path>();
}

} // namespace

void addEnviHeader(Tensor& image, Input& input)
{
    std::optional<fs::path> path = findBeside(input.plainPath(), {".hdr"});
    if (!path)
        path = findBeside(input.plainPath().replace_extension(), {".hdr"});
    const std::optional<TextFile> text = path ? asHeader(input.readPartner(*path), input) : std::nullopt;
    if (text && describesTiff(EnviHeader(*text)))
        describeBy(EnviHeader(*text), image, input);
    else if (path)
        input.files.pop_back(); // It belongs to other data of this name.
}

Reader enviReader()
{
    return {.format = "envi",
            .title = "ENVI image",
            .kinds = {Kind::Cube},
            .match =
                [](const Input& input) {
                    return asHeader(input.bytes(), input) || headerBeside(input) ? Match::Certain : Match::No;
                },
            .read = readEnvi,
            .endings = {".hdr"},
            .partnersOf = enviDataFileOf};
}

} // namespace spectau::io
