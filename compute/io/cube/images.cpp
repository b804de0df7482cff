// The readers of single images, and their sidecars.

#include "io/cube/images.h"

#include "base/text.h"
#include "io/cube/projections.h"
#include "io/formats.h"
#include "io/text/xml.h"

#include <algorithm>

namespace spectau::io {
namespace {

namespace fs = std::filesystem;

bool isWorldFile(const fs::path& path)
{
    const std::string ending = toLower(path.extension().string());
    return ending.ends_with('w') || ending == ".wld";
}

/// Whether an .aux.xml file holds more than the statistics that a viewer leaves behind.
bool describesValues(const fs::path& path)
{
    const system::Bytes bytes = system::readFile(path);
    pugi::xml_document document;
    if (!trimmed(bytes.view).empty() && !document.load_buffer(bytes.view.data(), bytes.view.size()))
        throw InputError("it is cut short or damaged").withRemedy("fetch it again, or move it away");
    return !document
                .select_nodes("/*/SRS | /*/GeoTransform | /*/Metadata[@format='xml'] | /*/Metadata[@domain='ENVI'] | "
                              "/*/*/NoDataValue | /*/*/Scale | /*/*/Offset | /*/*/Description | /*/*/ColorInterp | "
                              "/*/Metadata/MDI[@key='NODATA_VALUES' or contains(@key, 'avelength')] | "
                              "/*/*/Metadata/MDI[not(starts-with(@key, 'STATISTICS_'))]")
                .empty();
}

bool isOfUse(const fs::path& sidecar, bool hasPlace)
{
    try {
        if (isOneOf(sidecar.extension().string(), {".xml"}))
            return describesValues(sidecar);
        if (isOneOf(sidecar.extension().string(), {".aux"}))
            return imageFormatOf(system::readFile(sidecar).view) == ImageFormat::Imagine;
        return !hasPlace || !isWorldFile(sidecar);
    } catch (const InputError& error) {
        throw error.within(sidecar.filename().string());
    }
}

Raster gdalRaster(const ImageFile& file)
{
    const RasterRequest request{withSidecars(file, false)};
    const RasterAnswer answer = file.gdal.raster(request);
    const Array planes = checkedArray(answer.values);
    Raster raster{planes.reshaped({planes.shape().begin() + 1, planes.shape().end()}).permuted({1, 2, 0})};
    describeByGdal(raster, answer, request.files);
    return raster;
}

Dataset readImageOrFolder(Input& input)
{
    if (input.options().stacks)
        return stackOfFolder(input);
    Gdal gdal(input.stopToken());
    Tensor image = readImage({input.plainPath(), input.bytes(), input, gdal});
    addEnviHeader(image, input);
    return image;
}

template <ImageFormat Format>
Reader imageReader(std::string format, std::string title, std::vector<std::string> endings)
{
    return {
        .format = std::move(format),
        .title = std::move(title),
        .kinds = {Kind::Cube},
        .match =
            [](const Input& input) { return imageFormatOf(input.bytes().view) == Format ? Match::Certain : Match::No; },
        .read = readImageOrFolder,
        .endings = std::move(endings),
        .options = Format == ImageFormat::Tiff ? std::vector<std::string>{"stack", "variable"}
                                               : std::vector<std::string>{"stack"}};
}

} // namespace

std::optional<ImageFormat> imageFormatOf(std::string_view bytes)
{
    using namespace std::string_view_literals;
    using enum ImageFormat;
    for (const auto& [mark, format] : {std::pair("II*\0"sv, Tiff),
                                       {"MM\0*"sv, Tiff},
                                       {"II+\0"sv, Tiff},
                                       {"MM\0+"sv, Tiff},
                                       {"\x89PNG"sv, Png},
                                       {"\0\0\0\x0CjP  "sv, Jpeg2000},
                                       {"\xFF\x4F\xFF\x51"sv, Jpeg2000},
                                       {"EHFA_HEADER_TAG"sv, Imagine}})
        if (bytes.starts_with(mark))
            return format;
    return std::nullopt;
}

std::vector<fs::path> sidecarsOf(const fs::path& image)
{
    const std::string own = toLower(image.extension().string());
    if (!isOneOf(own, {".tif", ".tiff", ".gtif", ".btf", ".png", ".jp2", ".j2k", ".img"}))
        return {};
    std::vector<fs::path> found;
    const auto seek = [&](const fs::path& base, const std::string& ending) {
        for (const fs::path path : {base.string() + ending, base.string() + toUpper(ending)}) {
            if (std::error_code ignored; is_regular_file(path, ignored)) {
                found.push_back(path);
                return;
            }
        }
    };
    for (const char* ending : {".aux.xml", ".msk", ".aux"})
        seek(image, ending);
    // A world file is called .tfw or .tifw beside .tif. ERDAS keeps the values of a large image in .ige.
    for (const std::string& ending :
         std::initializer_list<std::string>{own.substr(0, 2) + own.back() + "w", own + "w", ".wld", ".aux"})
        seek(fs::path(image).replace_extension(), ending);
    if (own == ".img")
        seek(fs::path(image).replace_extension(), ".ige");
    return found;
}

std::vector<NamedFile> withSidecars(const ImageFile& file, bool hasPlace)
{
    std::vector<NamedFile> files{namedFile(file.path.filename().string(), file.bytes, file.path)};
    for (const fs::path& sidecar : sidecarsOf(file.path))
        if (isOfUse(sidecar, hasPlace))
            files.push_back(namedFile(sidecar.filename().string(), file.input.readPartner(sidecar), sidecar));
    return files;
}

void describeByGdal(Raster& raster, const RasterAnswer& answer, const std::vector<NamedFile>& files)
{
    raster.items.insert(raster.items.end(), answer.items.begin(), answer.items.end());
    if (answer.mask.shape.size() == 3)
        raster.mask = checkedArray(answer.mask).permuted({1, 2, 0});
    for (const NamedFile& file : files)
        if (!raster.mask && &file != files.data() && toLower(file.name).ends_with(".msk"))
            throw InputError("its mask, {}, is damaged or belongs to another image", file.name)
                .withRemedy("fetch it again, or move it away");
    if (answer.transform) {
        raster.place = placeOf(*answer.transform);
        raster.place->wellKnownText = answer.wellKnownText;
    }
}

Tensor readImage(const ImageFile& file)
{
    const std::optional<ImageFormat> format = imageFormatOf(file.bytes.view);
    if (!format)
        throw InputError("it is no TIFF, PNG, JPEG 2000 or ERDAS Imagine image");
    Raster raster;
    if (format == ImageFormat::Tiff)
        raster = tiffRaster(file);
    else
        raster = format == ImageFormat::Png ? pngRaster(file) : gdalRaster(file);
    if (raster.place)
        addProjectionBeside(*raster.place, file.path, file.input);
    return tensorOf(raster, file.input);
}

Reader tiffReader()
{
    Reader reader = imageReader<ImageFormat::Tiff>("tiff", "TIFF image", {".tif", ".tiff"});
    reader.partnersOf = sidecarsOf; // Those of the other formats too.
    reader.folder = FolderFormat{"grey images of one size", firstBandImageIn, {{"stack", "true"}}};
    return reader;
}

Reader pngReader()
{
    return imageReader<ImageFormat::Png>("png", "PNG image", {".png"});
}

Reader jpeg2000Reader()
{
    return imageReader<ImageFormat::Jpeg2000>("jpeg2000", "JPEG 2000 image", {".jp2", ".j2k"});
}

Reader imagineReader()
{
    return imageReader<ImageFormat::Imagine>("imagine", "ERDAS Imagine image", {".img"});
}

} // namespace spectau::io
