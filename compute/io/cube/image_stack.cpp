// One TIFF or PNG image, or a folder of grey ones as the bands of a cube.

#include "base/text.h"
#include "io/arrays/plain_array.h"
#include "io/cube/images.h"
#include "io/cube/tiff_file.h"
#include "io/formats.h"

#include <algorithm>
#include <regex>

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

/// Of an image with one band; nothing for any other file.
std::optional<Shape> greyShapeOf(const fs::path& path)
{
    if (!isOneOf(path.extension().string(), {".png", ".tif", ".tiff"}) || path.filename().string().starts_with('.'))
        return std::nullopt;
    try {
        const system::Bytes bytes = system::readFile(path);
        Shape shape;
        if (isPng(bytes.view)) {
            shape = pngShape(bytes.view);
        } else {
            TiffFile file(bytes);
            shape = {file.page().rows, file.page().columns, file.page().samples};
            while (file.next())
                shape[2] += file.isAuxiliary() ? 0 : 1;
        }
        return shape[2] == 1 ? std::optional(shape) : std::nullopt;
    } catch (const InputError& error) {
        throw error.within(path.filename().string());
    }
}

/// The most grey images of one size in a folder, in natural order; none unless they are two or more.
/// Throws InputError if an image there is damaged.
std::vector<fs::path> bandImagesIn(const fs::path& folder)
{
    std::map<Shape, std::vector<fs::path>> bySize;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
        if (const auto shape = entry.is_regular_file(ignored) ? greyShapeOf(entry.path()) : std::nullopt)
            bySize[*shape].push_back(entry.path());
    std::vector<fs::path> most;
    for (const auto& [shape, files] : bySize)
        most = files.size() >= std::max<std::size_t>(most.size(), 2) ? files : most;
    std::ranges::sort(most, {}, naturalKey);
    return most;
}

std::optional<fs::path> firstBandImageIn(const fs::path& folder)
{
    const std::vector<fs::path> images = bandImagesIn(folder);
    return images.empty() ? std::nullopt : std::optional(images[0]);
}

Tensor imageOf(const system::Bytes& bytes, Input& input)
{
    return isPng(bytes.view) ? pngImage(bytes) : tiffImage(bytes, input);
}

Tensor stacked(Input& input)
{
    const fs::path folder = fs::absolute(input.path()).parent_path();
    const std::vector<fs::path> files = bandImagesIn(folder);
    if (files.empty())
        throw InputError("--stack needs at least two grey images of one size in its folder");
    std::vector<float> planes;
    std::vector<double> wavelengths;
    std::vector<std::string> names;
    Tensor first;
    for (const fs::path& file : files) {
        input.throwIfCancelled();
        const bool isOwn = file.filename() == input.path().filename();
        Tensor band;
        try {
            band = imageOf(isOwn ? input.bytes() : input.readPartner(file), input);
        } catch (const InputError& error) {
            throw error.within(file.filename().string());
        }
        if (names.empty()) {
            first = band;
            planes.reserve(elementCount({files.size(), band.values.rows()}));
        }
        const std::vector<double> values = band.values.column(0);
        planes.insert(planes.end(), values.begin(), values.end());
        names.push_back(file.stem().string());
        static const std::regex inNanometres(R"((\d+(\.\d+)?)[ _]?nm)", std::regex::icase);
        if (std::smatch found; std::regex_search(names.back(), found, inNanometres))
            wavelengths.push_back(toNumber(found.str(1)).value_or(0));
    }
    const Shape& shape = first.values.shape();
    Tensor tensor = Tensor::of(Array(std::move(planes), {files.size(), shape[0], shape[1]}).permuted({1, 2, 0}));
    tensor.place = first.place;
    if (wavelengths.size() == files.size())
        setWavelengths(tensor.axes[2], std::move(wavelengths), "nm", input);
    input.assumptions.push_back({Phrase::format("The bands are the {} grey images of this size, from {} to {}.",
                                                files.size(), names.front(), names.back())});
    tensor.axes[2].labels = std::move(names);
    return tensor;
}

Dataset readTiff(Input& input)
{
    if (input.options().stacks)
        return stacked(input);
    Tensor image = imageOf(input.bytes(), input);
    if (!isPng(input.bytes().view))
        addEnviHeader(image, input);
    return image;
}

} // namespace

Reader tiffReader()
{
    return {
        .format = "tiff",
        .title = "TIFF image",
        .kinds = {Kind::Cube},
        .match = [](const Input& input) { return TiffFile::matches(input.bytes().view) ? Match::Certain : Match::No; },
        .read = readTiff,
        .endings = {".tif", ".tiff"},
        .folder = FolderFormat{"grey images of one size", firstBandImageIn, {{"stack", "true"}}}};
}

Reader pngReader()
{
    return {.format = "png",
            .title = "PNG image",
            .kinds = {Kind::Cube},
            .match = [](const Input& input) { return isPng(input.bytes().view) ? Match::Certain : Match::No; },
            .read = readTiff,
            .endings = {".png"}};
}

} // namespace spectau::io
