// Projections from one format to another, and the start of a GeoTIFF file.

#include "base/error.h"
#include "base/text.h"
#include "gdal/answers.h"
#include "gdal/library.h"

#include <ogr_srs_api.h>

namespace spectau::gdal {
namespace {

GDALDatasetH create(const char* driver, const std::string& name, const Shape& shape, std::vector<const char*> options)
{
    options.push_back(nullptr);
    GDALDatasetH made = GDALCreate(GDALGetDriverByName(driver), Folder::pathOf(name).c_str(), int(shape[1]),
                                   int(shape[0]), int(shape[2]), GDT_Float32, options.data());
    if (!made)
        throw OutputError("GDAL cannot write it: {}", CPLGetLastErrorMsg());
    return made;
}

void setPlace(GDALDatasetH image, io::GeoTransform transform, const std::string& wellKnownText)
{
    GDALSetGeoTransform(image, transform.data());
    // GDALSetProjection() would also take the name of a file.
    if (OGRSpatialReferenceH system = wellKnownText.empty() ? nullptr : OSRNewSpatialReference(wellKnownText.c_str())) {
        OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
        GDALSetSpatialRef(image, system);
        OSRRelease(system);
    }
}

void setItem(GDALDatasetH image, const io::RasterItem& item)
{
    GDALMajorObjectH owner = item.band ? GDALGetRasterBand(image, int(*item.band) + 1) : image;
    if (item.name == "description")
        GDALSetDescription(owner, item.value.c_str());
    else
        GDALSetMetadataItem(owner, item.name.c_str(), item.value.c_str(), nullptr);
}

/// Where a file's first line lies, as a reader finds it.
std::size_t startOfValues(const std::string& bytes)
{
    const Folder folder({{"start.tif", {.content = {bytes, {}}}}});
    const Dataset image = openDataset(Folder::pathOf("start.tif"));
    const char* offset = GDALGetMetadataItem(GDALGetRasterBand(image.get(), 1), "BLOCK_OFFSET_0_0", "TIFF");
    return std::size_t(toInteger(offset ? offset : "").value_or(0));
}

} // namespace

std::string projectionOf(const std::vector<io::NamedFile>& files)
{
    const Folder folder(files);
    return wellKnownTextOf(openDataset(Folder::pathOf(files.at(0).name)));
}

std::string enviHeaderFor(const std::string& wellKnownText)
{
    const Folder folder({});
    setPlace(owned(create("ENVI", "pixel.img", {1, 1, 1}, {})).get(), {1, 1, 0, 1, 0, -1}, wellKnownText);
    return Folder::contentOf("pixel.hdr");
}

/// GDAL's streamable layout has the directory first, and then the lines in order. So GDAL writes only as far as the
/// first line, and the parent streams the values into a draft of the file, with no copy through this process.
std::string startOfGeoTiff(const io::GeoTiffPlan& plan)
{
    const bool isBig = elementCount(plan.shape) * sizeof(float) > 4'000'000'000;
    // It is never closed, since GDAL would then fill in all the other lines.
    GDALDatasetH image = create("GTiff", "stream.tif", plan.shape,
                                {"STREAMABLE_OUTPUT=YES", "INTERLEAVE=PIXEL", "BLOCKYSIZE=1", "PHOTOMETRIC=MINISBLACK",
                                 isBig ? "BIGTIFF=YES" : "BIGTIFF=NO"});
    GDALSetRasterNoDataValue(GDALGetRasterBand(image, 1), missingValue);
    for (const io::RasterItem& item : plan.items)
        setItem(image, item);
    if (plan.transform)
        setPlace(image, *plan.transform, plan.wellKnownText);
    std::vector<float> line(plan.shape[1]);
    const bool isBegun = GDALWriteBlock(GDALGetRasterBand(image, 1), 0, 0, line.data()) == CE_None;
    const std::string bytes = Folder::contentOf("stream.tif");
    const std::size_t size = isBegun ? startOfValues(bytes) : 0;
    if (size == 0 || size > bytes.size())
        throw OutputError("GDAL cannot write it: {}", CPLGetLastErrorMsg());
    return bytes.substr(0, size);
}

} // namespace spectau::gdal
