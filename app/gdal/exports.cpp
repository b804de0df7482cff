// Projections from one format to another, and the start of a GeoTIFF file.

#include "base/error.h"
#include "base/text.h"
#include "gdal/answers.h"
#include "gdal/library.h"

#include <bit>
#include <cstring>
#include <map>
#include <ogr_srs_api.h>

namespace spectau::gdal {
namespace {

GDALDatasetH create(const char* driver, const std::string& name, const Shape& shape, GDALDataType type,
                    std::vector<const char*> options)
{
    options.push_back(nullptr);
    GDALDatasetH made = GDALCreate(GDALGetDriverByName(driver), Folder::pathOf(name).c_str(), int(shape[1]),
                                   int(shape[0]), int(shape[2]), type, options.data());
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

void setPalette(GDALRasterBandH band, const std::vector<std::uint32_t>& colours)
{
    GDALColorTableH table = GDALCreateColorTable(GPI_RGB);
    for (int value = 0; const std::uint32_t colour : colours) {
        const GDALColorEntry entry{short(colour >> 16 & 0xFF), short(colour >> 8 & 0xFF), short(colour & 0xFF), 255};
        GDALSetColorEntry(table, value++, &entry);
    }
    GDALSetRasterColorTable(band, table);
    GDALDestroyColorTable(table);
}

void setItem(GDALDatasetH image, const io::RasterItem& item)
{
    GDALMajorObjectH owner = item.band ? GDALGetRasterBand(image, int(*item.band) + 1) : image;
    if (item.name == "description")
        GDALSetDescription(owner, item.value.c_str());
    else
        GDALSetMetadataItem(owner, item.name.c_str(), item.value.c_str(), nullptr);
}

/// The start of a TIFF file in this machine's byte order, with one directory and no values yet.
class TiffStart {
public:
    TiffStart(std::string bytes, bool isBig) : m_bytes(std::move(bytes)), m_word(isBig ? 8 : 4) {}

    /// With the directory's strips pointing at lines of that size, which are to follow one after another.
    std::string beforeLines(std::size_t count, std::size_t size) &&
    {
        constexpr std::uint16_t stripOffsets = 273;
        constexpr std::uint16_t stripByteCounts = 279;
        m_bytes.resize(roundUp(m_bytes.size(), 16));
        fill(stripOffsets, count, m_bytes.size(), size);
        fill(stripByteCounts, count, size, 0);
        return std::move(m_bytes);
    }

private:
    [[noreturn]] static void refuse()
    {
        throw OutputError("GDAL has laid the TIFF file out in a way that is not known");
    }

    /// Where the low bytes of a number lie in 64 bits.
    static std::size_t lowBytes(std::size_t size) { return std::endian::native == std::endian::little ? 0 : 8 - size; }

    [[nodiscard]] std::uint64_t numberAt(std::size_t at, std::size_t size) const
    {
        if (at + size > m_bytes.size())
            refuse();
        std::uint64_t number = 0;
        std::memcpy(reinterpret_cast<char*>(&number) + lowBytes(size), &m_bytes[at], size);
        return number;
    }

    /// Sets the list of a tag to first, first + step and so on.
    void fill(std::uint16_t tag, std::size_t count, std::uint64_t first, std::uint64_t step)
    {
        const std::size_t directory = numberAt(m_word, m_word);
        const std::size_t sizeOfCount = m_word == 8 ? 8 : 2;
        std::size_t entry = directory + sizeOfCount;
        for (std::size_t left = numberAt(directory, sizeOfCount); left > 1 && numberAt(entry, 2) != tag; --left)
            entry += 4 + 2 * m_word;
        const std::size_t size = std::map<std::uint64_t, std::size_t>{{3, 2}, {4, 4}, {16, 8}}[numberAt(entry + 2, 2)];
        const std::size_t value = entry + 4 + m_word; // A list that fits there needs no offset.
        const std::size_t list = count * size <= m_word ? value : numberAt(value, m_word);
        if (numberAt(entry, 2) != tag || numberAt(entry + 4, m_word) != count || size == 0 ||
            list + count * size > m_bytes.size() || (size < 8 && (first + count * step) >> 8 * size != 0))
            refuse();
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint64_t number = first + i * step;
            std::memcpy(&m_bytes[list + i * size], reinterpret_cast<const char*>(&number) + lowBytes(size), size);
        }
    }

    std::string m_bytes;
    std::size_t m_word; ///< The size of an offset.
};

} // namespace

std::string projectionOf(const std::vector<io::NamedFile>& files)
{
    const Folder folder(files);
    return wellKnownTextOf(openDataset(Folder::pathOf(files.at(0).name)));
}

std::string enviHeaderFor(const std::string& wellKnownText)
{
    const Folder folder({});
    setPlace(owned(create("ENVI", "pixel.img", {1, 1, 1}, GDT_Float32, {})).get(), {1, 1, 0, 1, 0, -1}, wellKnownText);
    return Folder::contentOf("pixel.hdr");
}

/// GDAL writes a file whose strips are all unwritten. The parent then streams the values after it into a draft of the
/// file, with no copy through this process. GDAL's own streamable layout is broken in version 3.10.
std::string startOfGeoTiff(const io::GeoTiffPlan& plan)
{
    const bool hasPalette = !plan.palette.empty();
    const std::size_t valueSize = hasPalette ? 1 : sizeof(float);
    const bool isBig = elementCount(plan.shape) * valueSize > 4'000'000'000;
    {
        const Dataset image = owned(create("GTiff", "start.tif", plan.shape, hasPalette ? GDT_Byte : GDT_Float32,
                                           {"SPARSE_OK=YES", "INTERLEAVE=PIXEL", "BLOCKYSIZE=1",
                                            hasPalette ? "PHOTOMETRIC=PALETTE" : "PHOTOMETRIC=MINISBLACK",
                                            isBig ? "BIGTIFF=YES" : "BIGTIFF=NO"}));
        GDALSetRasterNoDataValue(GDALGetRasterBand(image.get(), 1), hasPalette ? 0 : missingValue);
        if (hasPalette)
            setPalette(GDALGetRasterBand(image.get(), 1), plan.palette);
        for (const io::RasterItem& item : plan.items)
            setItem(image.get(), item);
        if (plan.transform)
            setPlace(image.get(), *plan.transform, plan.wellKnownText);
    }
    return TiffStart(Folder::contentOf("start.tif"), isBig)
        .beforeLines(plan.shape[0], plan.shape[1] * plan.shape[2] * valueSize);
}

} // namespace spectau::gdal
