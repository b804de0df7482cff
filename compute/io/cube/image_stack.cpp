// A folder of grey images as the bands of a cube.

#include "base/text.h"
#include "io/cube/images.h"
#include "io/cube/tiff_file.h"

#include <algorithm>
#include <cmath>
#include <regex>
#include <set>

namespace spectau::io {
namespace {

namespace fs = std::filesystem;

/// Sorts as a person would: band2 before band10.
std::string naturalKey(const fs::path& path)
{
    const std::string name = toLower(path.filename().string());
    std::string key;
    for (std::size_t i = 0; i < name.size();) {
        const auto digits =
            std::size_t(std::find_if_not(name.begin() + std::ptrdiff_t(i), name.end(), isDigit) - name.begin()) - i;
        const bool isFraction = i > 1 && name[i - 1] == '.' && isDigit(name[i - 2]);
        key += std::string(digits > 0 && digits < 20 && !isFraction ? 20 - digits : 0, '0') +
               name.substr(i, std::max<std::size_t>(digits, 1));
        i += std::max<std::size_t>(digits, 1);
    }
    return key;
}

/// From the marker SIZ, with which its code stream begins.
Shape jpeg2000Shape(std::string_view bytes)
{
    const std::size_t at = bytes.find("\xFF\x4F\xFF\x51");
    if (at == std::string_view::npos || bytes.size() < at + 42)
        throw InputError("it is a JPEG 2000 image that is cut short").withRemedy("fetch it again");
    const std::vector<double> edges = Array({bytes.substr(at + 8), {}}, {4}, ValueType::I32, true).toVector();
    const double bands = Array({bytes.substr(at + 40), {}}, {1}, ValueType::U16, true).toVector()[0];
    return {std::size_t(std::abs(edges[1] - edges[3])), std::size_t(std::abs(edges[0] - edges[2])), std::size_t(bands)};
}

Shape tiffShape(const system::Bytes& bytes)
{
    TiffFile file(bytes);
    const std::vector<std::string> colours = file.colours();
    Shape shape{file.page().rows, file.page().columns,
                colours.size() - std::size_t(std::ranges::count(colours, "alpha"))};
    while (file.next())
        shape[2] += file.isAuxiliary() ? 0 : 1;
    return shape;
}

/// Nothing for a file that is not called as an image is.
std::optional<Shape> imageShapeOf(const fs::path& path)
{
    if (!isOneOf(path.extension().string(), {".png", ".tif", ".tiff", ".jp2", ".j2k"}) ||
        path.filename().string().starts_with('.'))
        return std::nullopt;
    try {
        const system::Bytes bytes = system::readFile(path);
        const std::optional<ImageFormat> format = imageFormatOf(bytes.view);
        if (format == ImageFormat::Jpeg2000)
            return jpeg2000Shape(bytes.view);
        return format == ImageFormat::Png ? pngShape(bytes.view) : tiffShape(bytes);
    } catch (const InputError& error) {
        throw error.within(path.filename().string());
    }
}

/// The runs of letters in a name.
std::set<std::string> wordsOfName(const fs::path& path)
{
    std::string name = toLower(path.stem().string());
    std::ranges::replace_if(
        name, [](char c) { return c < 'a' || c > 'z'; }, ' ');
    const std::vector<std::string_view> words = split(name, " ");
    return {words.begin(), words.end()};
}

/// What satellite products and cameras call their layers of quality, geometry and reference.
bool namesOtherLayer(const std::string& word)
{
    return isOneOf(word, {"qa",    "bqa",    "qc",      "quality", "flags",  "mask",   "msk",   "fmask",
                          "udm",   "scl",    "cloud",   "clouds",  "cldprb", "snwprb", "aot",   "wvp",
                          "saa",   "sza",    "vaa",     "vza",     "dem",    "dark",   "white", "thumbnail",
                          "thumb", "browse", "preview", "gt",      "label",  "labels", "ndvi",  "quicklook"});
}

bool namesBand(const fs::path& path)
{
    static const std::regex numbered(R"((^|[^a-z])(b|band|ch|channel)[ _-]?\d{1,3}a?($|[^a-z0-9])|\d[ _]?nm)");
    return std::regex_search(toLower(path.stem().string()), numbered);
}

/// Keeps the images that are bands. A word or a lack of a band's number tells only where most names differ in that.
void dropOtherLayers(std::vector<fs::path>& files)
{
    std::map<std::string, std::size_t> counts;
    for (const fs::path& file : files)
        for (const std::string& word : wordsOfName(file))
            ++counts[word];
    const std::size_t total = files.size();
    const bool areNumbered =
        std::ranges::count_if(files, namesBand) >= std::max<std::ptrdiff_t>(3, std::ssize(files) / 3);
    std::vector<fs::path> bands = files;
    std::erase_if(bands, [&](const fs::path& file) {
        const auto tells = [&](const std::string& word) { return namesOtherLayer(word) && 2 * counts[word] <= total; };
        return std::ranges::any_of(wordsOfName(file), tells) || (areNumbered && !namesBand(file));
    });
    if (bands.size() >= 2)
        files = std::move(bands);
}

struct FolderImages {
    std::vector<fs::path> bands;     ///< In natural order; none unless they are two or more.
    std::vector<std::string> others; ///< The names of the images that are left out.
};

/// The bands are the most grey images of one size. Throws InputError if an image there is damaged.
FolderImages imagesIn(const fs::path& folder)
{
    std::map<Shape, std::vector<fs::path>> bySize;
    std::set<fs::path> all;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (const auto shape = entry.is_regular_file(ignored) ? imageShapeOf(entry.path()) : std::nullopt) {
            bySize[*shape].push_back(entry.path());
            all.insert(entry.path());
        }
    }
    FolderImages images;
    for (auto& [shape, files] : bySize) {
        dropOtherLayers(files);
        if (shape[2] == 1 && files.size() >= std::max<std::size_t>(images.bands.size(), 2))
            images.bands = files;
    }
    std::ranges::sort(images.bands, {}, naturalKey);
    for (const fs::path& band : images.bands)
        all.erase(band);
    for (const fs::path& other : all)
        images.others.push_back(other.filename().string());
    return images;
}

Tensor bandAt(const fs::path& file, Input& input, Gdal& gdal)
{
    const bool isOwn = file.filename() == input.path().filename();
    const system::Bytes bytes = isOwn ? input.bytes() : input.readPartner(file);
    try {
        return readImage({file, bytes, input, gdal});
    } catch (const InputError& error) {
        throw error.within(file.filename().string());
    }
}

} // namespace

std::optional<fs::path> firstBandImageIn(const fs::path& folder)
{
    const std::vector<fs::path> bands = imagesIn(folder).bands;
    return bands.empty() ? std::nullopt : std::optional(bands[0]);
}

Tensor stackOfFolder(Input& input)
{
    const auto [files, others] = imagesIn(fs::absolute(input.path()).parent_path());
    if (files.empty())
        throw InputError("--stack needs at least two grey images of one size in its folder");
    Gdal gdal(input.stopToken());
    std::vector<float> planes;
    Tensor first;
    TensorAxis axis;
    for (const fs::path& file : files) {
        input.throwIfCancelled();
        const Tensor band = bandAt(file, input, gdal);
        if (planes.empty()) {
            first = band;
            axis = {band.axes[2].name, band.axes[2].quantity, band.axes[2].unit};
            planes.reserve(elementCount({files.size(), band.values.rows()}));
        }
        if (band.values.rows() != first.values.rows())
            throw InputError("its description gives it another size than the others").within(file.filename().string());
        const std::vector<double> values = band.values.column(0);
        planes.insert(planes.end(), values.begin(), values.end());
        axis.labels.push_back(file.stem().string());
        if (!band.axes[2].coordinates.empty() && band.axes[2].unit == axis.unit)
            axis.coordinates.push_back(band.axes[2].coordinates[0]);
    }
    if (axis.coordinates.size() < files.size()) {
        axis = {.name = axis.name, .labels = axis.labels};
        setWavelengthsFromLabels(axis, input);
    }
    input.assumptions.push_back({Phrase::format("The bands are the {} grey images of this size, from {} to {}.",
                                                files.size(), axis.labels.front(), axis.labels.back())});
    if (!others.empty())
        input.tell(done(Phrase::format("Left out for being of another size, in colour, or not named as a band: {}.",
                                       listed(others))));
    const Shape& shape = first.values.shape();
    Tensor tensor = Tensor::of(Array(std::move(planes), {files.size(), shape[0], shape[1]}).permuted({1, 2, 0}));
    tensor.place = first.place;
    tensor.axes[2] = std::move(axis);
    return tensor;
}

} // namespace spectau::io
