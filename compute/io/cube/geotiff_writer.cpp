// Uncompressed float32 in one strip for each line. The sizes of all parts are known beforehand, so the file is written
// from start to end into a draft, which libtiff's seeking writer cannot do.

#include "base/error.h"
#include "io/cube/cube_files.h"
#include "io/cube/images.h"

#include <bit>
#include <cmath>
#include <numbers>

namespace spectau::io {
namespace {

template <typename T>
std::string bytesOf(std::span<const T> values)
{
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <typename T>
std::string bytesOf(T value)
{
    return bytesOf(std::span<const T>(&value, 1));
}

class Directory {
public:
    explicit Directory(bool isBig) : m_isBig(isBig) {}

    template <typename T>
    void add(std::uint16_t tag, const std::vector<T>& values)
    {
        constexpr std::uint16_t type = std::is_same_v<T, double> ? 12 : sizeof(T) == 2 ? 3 : sizeof(T) == 4 ? 4 : 16;
        if (!values.empty())
            m_entries[tag] = {type, values.size(), bytesOf(std::span(values))};
    }

    void add(std::uint16_t tag, const std::string& text)
    {
        if (!text.empty())
            m_entries[tag] = {2, text.size() + 1, text + '\0'};
    }

    void addOffsets(std::uint16_t tag, const std::vector<std::uint64_t>& values)
    {
        m_isBig ? add(tag, values) : add(tag, std::vector<std::uint32_t>(values.begin(), values.end()));
    }

    [[nodiscard]] std::string offset(std::uint64_t value) const
    {
        return m_isBig ? bytesOf(value) : bytesOf(std::uint32_t(value));
    }

    /// With the values that do not fit in their entries after it.
    [[nodiscard]] std::string at(std::uint64_t place) const
    {
        const std::size_t room = m_isBig ? 8 : 4;
        std::string table = m_isBig ? offset(m_entries.size()) : bytesOf(std::uint16_t(m_entries.size()));
        const std::uint64_t end = place + table.size() + m_entries.size() * (4 + 2 * room) + room;
        std::string values;
        for (const auto& [tag, entry] : m_entries) {
            table += bytesOf(tag) + bytesOf(entry.type) + offset(entry.count);
            table += entry.bytes.size() <= room ? entry.bytes + std::string(room - entry.bytes.size(), 0)
                                                : offset(end + values.size());
            values += entry.bytes.size() <= room ? "" : entry.bytes + std::string(entry.bytes.size() % 2, 0);
        }
        return table + offset(0) + values;
    }

private:
    struct Entry {
        std::uint16_t type;
        std::size_t count;
        std::string bytes;
    };

    bool m_isBig;
    std::map<std::uint16_t, Entry> m_entries;
};

std::string metadataOf(const TensorAxis& bands)
{
    std::string items;
    const auto add = [&](std::string_view name, std::size_t band, std::string_view role, const std::string& value) {
        std::string text;
        for (const char c : value)
            text += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
        items += fmt::format("<Item name=\"{}\" sample=\"{}\"{}>{}</Item>\n", name, band, role, text);
    };
    for (std::size_t k = 0; k < bands.coordinates.size(); ++k) {
        add("wavelength", k, "", fmt::format("{}", bands.coordinates[k]));
        add("wavelength_units", k, "",
            bands.unit == "nm"     ? "Nanometers"
            : bands.unit == "cm⁻¹" ? "Wavenumber"
                                   : bands.unit);
    }
    for (std::size_t k = 0; k < bands.widths.size(); ++k)
        add("fwhm", k, "", fmt::format("{}", bands.widths[k]));
    for (std::size_t k = 0; k < bands.labels.size(); ++k)
        add("DESCRIPTION", k, " role=\"description\"", bands.labels[k]);
    return items.empty() ? "" : "<GDALMetadata>\n" + items + "</GDALMetadata>";
}

void addPlace(Directory& directory, const Georeference& place)
{
    if (place.rotation == 0) {
        directory.add<double>(PixelScale, {place.width, place.height, 0});
        directory.add<double>(TiePoints, {0, 0, 0, place.x, place.y, 0});
    } else {
        const double cosine = std::cos(place.rotation * std::numbers::pi / 180);
        const double sine = std::sin(place.rotation * std::numbers::pi / 180);
        directory.add<double>(Transformation,
                              {place.width * cosine, place.height * sine, 0, place.x, place.width * sine,
                               -place.height * cosine, 0, place.y, 0, 0, 0, 0, 0, 0, 0, 1});
    }
    const bool isGeographic = place.epsg / 1000 == 4;
    const std::vector<std::uint16_t> byCode{1,
                                            1,
                                            0,
                                            3,
                                            1024,
                                            0,
                                            1,
                                            std::uint16_t(isGeographic ? 2 : 1),
                                            1025,
                                            0,
                                            1,
                                            1,
                                            std::uint16_t(isGeographic ? 2048 : 3072),
                                            0,
                                            1,
                                            std::uint16_t(place.epsg)};
    directory.add(GeoKeys, place.geoKeys.empty() && place.epsg != 0 ? byCode : place.geoKeys);
    directory.add(GeoNumbers, place.geoNumbers);
    directory.add(GeoText, place.geoText);
}

} // namespace

void writeGeoTiff(const Tensor& tensor, const std::filesystem::path& path, const std::function<void()>& poll)
{
    const Shape& shape = tensor.values.shape();
    if (shape[2] > 65535)
        throw UsageError("a TIFF file holds at most 65,535 bands").withRemedy("write it as ENVI");
    const std::uint64_t line = shape[1] * shape[2] * sizeof(float);
    const bool isBig = shape[0] * line > 4'000'000'000;
    const std::uint64_t start = isBig ? 16 : 8;
    std::vector<std::uint64_t> strips(shape[0]);
    for (std::size_t i = 0; i < strips.size(); ++i)
        strips[i] = start + i * line;

    using Shorts = std::vector<std::uint16_t>;
    Directory directory(isBig);
    directory.add(256, std::vector{std::uint32_t(shape[1])});
    directory.add(257, std::vector{std::uint32_t(shape[0])});
    directory.add(258, Shorts(shape[2], 32));              // Bits in a sample.
    for (const std::uint16_t plain : {259, 262, 278, 284}) // No compression; grey; a line to a strip; pixel by pixel.
        directory.add(plain, Shorts{1});
    directory.addOffsets(273, strips);
    directory.add(277, Shorts{std::uint16_t(shape[2])});
    directory.addOffsets(279, std::vector(shape[0], line));
    directory.add(338, Shorts(shape[2] - 1, 0)); // The further samples are no alpha.
    directory.add(339, Shorts(shape[2], 3));     // Floating point.
    directory.add(GdalMetadata, metadataOf(tensor.axes[2]));
    directory.add(GdalNoData, "nan");
    if (tensor.place)
        addPlace(directory, *tensor.place);

    const std::uint64_t end = start + shape[0] * line;
    system::FileDraft file(path);
    file.write((std::endian::native == std::endian::big ? "MM" : "II") + bytesOf(std::uint16_t(isBig ? 43 : 42)) +
               (isBig ? bytesOf(std::uint16_t(8)) + bytesOf(std::uint16_t(0)) : "") + directory.offset(end));
    forEachLine(tensor.values, [&](std::string_view bytes) {
        poll();
        file.write(bytes);
    });
    file.write(directory.at(end));
    file.commit();
}

} // namespace spectau::io
