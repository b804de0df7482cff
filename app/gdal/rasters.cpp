// An image's values, mask, metadata and place.

#include "base/error.h"
#include "base/text.h"
#include "gdal/answers.h"
#include "gdal/library.h"

#include <cpl_string.h>

#include <algorithm>

namespace spectau::gdal {
namespace {

using Items = std::vector<io::RasterItem>;

struct Extent {
    int rows, columns, bands;

    explicit Extent(const Dataset& image)
        : rows(GDALGetRasterYSize(image.get())), columns(GDALGetRasterXSize(image.get())),
          bands(GDALGetRasterCount(image.get()))
    {
    }

    [[nodiscard]] std::size_t pixels() const { return std::size_t(rows) * std::size_t(columns); }
    bool operator==(const Extent&) const = default;
};

GDALRasterBandH bandOf(const Dataset& image, int index)
{
    return GDALGetRasterBand(image.get(), index + 1);
}

void addMetadata(GDALMajorObjectH object, std::optional<std::size_t> band, Items& items)
{
    for (const char* domain : {"ENVI", "IMAGERY", ""}) {
        for (CSLConstList entry = GDALGetMetadata(object, domain); entry && *entry; ++entry) {
            const std::string_view text = *entry;
            if (const std::size_t equals = text.find('='); equals != std::string_view::npos)
                items.push_back({toLower(text.substr(0, equals)), band, std::string(text.substr(equals + 1))});
        }
    }
}

void addBandItems(GDALRasterBandH band, std::size_t index, Items& items)
{
    addMetadata(band, index, items);
    for (const auto& [name, get] : {std::pair("nodata", &GDALGetRasterNoDataValue),
                                    {"scale", &GDALGetRasterScale},
                                    {"offset", &GDALGetRasterOffset}}) {
        int isSet = 0;
        if (const double value = get(band, &isSet); isSet != 0)
            items.push_back({name, index, fmt::format("{}", value)});
    }
    items.push_back({"description", index, GDALGetDescription(band)});
    items.push_back({"colorinterp", index, GDALGetColorInterpretationName(GDALGetRasterColorInterpretation(band))});
}

std::pair<ValueType, GDALDataType> typesOf(const Dataset& image)
{
    GDALDataType type = GDALGetRasterDataType(bandOf(image, 0));
    for (int k = 1; k < Extent(image).bands; ++k)
        if (GDALGetRasterDataType(bandOf(image, k)) != type)
            type = GDALDataTypeUnion(type, GDALGetRasterDataType(bandOf(image, k)));
    // GDAL 3.6 has no type for signed bytes.
    const char* mark = GDALGetMetadataItem(bandOf(image, 0), "PIXELTYPE", "IMAGE_STRUCTURE");
    if (type == GDT_Byte && mark && std::string_view(mark) == "SIGNEDBYTE")
        return {ValueType::I8, GDT_Byte};
    return typesFor(type);
}

void readValues(const Dataset& image, GDALDataType type, bool isPlanar, char* out)
{
    const Extent extent(image);
    const GSpacing size = GDALGetDataTypeSizeBytes(type);
    const GSpacing pixel = isPlanar ? size : size * extent.bands;
    forgetFailures();
    check(GDALDatasetRasterIOEx(image.get(), GF_Read, 0, 0, extent.columns, extent.rows, out, extent.columns,
                                extent.rows, type, extent.bands, nullptr, pixel, pixel * extent.columns,
                                isPlanar ? size * GSpacing(extent.pixels()) : size, nullptr) == CE_None);
}

/// Whether it has a mask that is more than its no-data value or an alpha band, which the parent applies itself.
bool hasOwnMask(GDALRasterBandH band)
{
    const int flags = GDALGetMaskFlags(band);
    return (flags & (GMF_ALL_VALID | GMF_ALPHA)) == 0 && flags != GMF_NODATA;
}

io::StoredArray masksOf(const std::vector<Dataset>& pages, std::size_t packed)
{
    const Extent extent(pages[0]);
    std::vector<GDALRasterBandH> bands;
    for (const Dataset& page : pages)
        for (int k = 0; k < extent.bands; ++k)
            bands.push_back(bandOf(page, k));
    if (std::ranges::none_of(bands, hasOwnMask))
        return {};
    if (pages.size() == 1 && (GDALGetMaskFlags(bands[0]) & GMF_PER_DATASET) != 0)
        bands.resize(1);
    auto [mask, out] =
        sharedArray({bands.size(), std::size_t(extent.rows), std::size_t(extent.columns)}, ValueType::U8, packed);
    std::fill_n(out, mask.bytes.view.size(), 1);
    for (std::size_t k = 0; k < bands.size(); ++k) {
        if (!hasOwnMask(bands[k]))
            continue;
        forgetFailures();
        check(GDALRasterIO(GDALGetMaskBand(bands[k]), GF_Read, 0, 0, extent.columns, extent.rows,
                           out + k * extent.pixels(), extent.columns, extent.rows, GDT_Byte, 0, 0) == CE_None);
    }
    return mask;
}

io::StoredArray valuesOf(const std::vector<Dataset>& pages, bool isPlanar, std::size_t packed)
{
    const Extent extent(pages[0]);
    const auto [type, gdalType] = typesOf(pages[0]);
    Shape shape{pages.size(), std::size_t(extent.rows), std::size_t(extent.columns)};
    shape.insert(isPlanar ? shape.begin() + 1 : shape.end(), std::size_t(extent.bands));
    const auto [values, out] = sharedArray(shape, type, packed);
    for (std::size_t i = 0; i < pages.size(); ++i) {
        readValues(pages[i], gdalType, isPlanar, out + i * (values.bytes.view.size() / pages.size()));
        GDALFlushCache(pages[i].get());
    }
    return values;
}

std::vector<Dataset> pagesOf(const io::RasterRequest& request)
{
    const std::string path = Folder::pathOf(request.files.at(0).name);
    std::vector<Dataset> pages;
    for (const std::uint64_t offset : request.pages)
        pages.push_back(openDataset(offset == 0 ? path : fmt::format("GTIFF_DIR:off:{}:{}", offset, path)));
    if (Extent(pages.at(0)).bands == 0)
        throw InputError("it is an image with no bands");
    check(std::ranges::all_of(pages, [&](const Dataset& page) { return Extent(page) == Extent(pages[0]); }));
    return pages;
}

} // namespace

io::RasterAnswer readRaster(const io::RasterRequest& request)
{
    const Folder folder(request.files);
    const std::vector<Dataset> pages = pagesOf(request);
    io::RasterAnswer answer;
    if (request.wantsValues)
        answer.values = valuesOf(pages, request.isPlanar, folder.size());
    answer.mask = masksOf(pages, folder.size());
    addMetadata(pages[0].get(), std::nullopt, answer.items);
    std::size_t index = 0;
    for (const Dataset& page : pages)
        for (int k = 0; k < Extent(page).bands; ++k)
            addBandItems(bandOf(page, k), index++, answer.items);
    if (io::GeoTransform transform{}; GDALGetGeoTransform(pages[0].get(), transform.data()) == CE_None &&
                                      transform != io::GeoTransform{0, 1, 0, 0, 0, 1}) {
        answer.transform = transform;
        answer.wellKnownText = wellKnownTextOf(pages[0]);
    }
    return answer;
}

} // namespace spectau::gdal
