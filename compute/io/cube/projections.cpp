#include "io/cube/projections.h"

#include "base/text.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace spectau::io {
namespace {

constexpr double degree = std::numbers::pi / 180;

bool hasEnviProjection(const Georeference& place)
{
    return !place.enviProjection.empty() && !isOneOf(place.enviProjection[0], {"arbitrary"});
}

template <typename T>
std::string packedNumbers(const std::vector<T>& values)
{
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A TIFF file of one pixel with the place's keys, since GDAL takes those only from a file.
std::string tiffWithKeys(const Georeference& place)
{
    using Shorts = std::vector<std::uint16_t>;
    using Longs = std::vector<std::uint32_t>;
    enum Type : std::uint16_t { Text = 2, Short = 3, Double = 12 };
    std::map<std::uint16_t, std::pair<Type, std::string>> tags;
    // Its width, height, bits, photometry, and its strip's place and size.
    for (const auto& [tag, value] : {std::pair(256, 1), {257, 1}, {258, 8}, {262, 1}, {273, 8}, {279, 1}})
        tags[std::uint16_t(tag)] = {Short, packedNumbers(Shorts{std::uint16_t(value)})};
    tags[GeoKeys] = {Short, packedNumbers(place.geoKeys)};
    if (!place.geoNumbers.empty())
        tags[GeoNumbers] = {Double, packedNumbers(place.geoNumbers)};
    tags[GeoText] = {Text, place.geoText + '\0'};

    std::string file = (std::endian::native == std::endian::big ? "MM" : "II") + packedNumbers(Shorts{42}) +
                       packedNumbers(Longs{8}) + packedNumbers(Shorts{std::uint16_t(tags.size())});
    const std::size_t end = file.size() + 12 * tags.size() + 4;
    std::string values;
    for (const auto& [tag, content] : tags) {
        const auto& [type, bytes] = content;
        const std::map<Type, std::size_t> sizes{{Text, 1}, {Short, 2}, {Double, 8}};
        file += packedNumbers(Shorts{tag, type}) + packedNumbers(Longs{std::uint32_t(bytes.size() / sizes.at(type))});
        if (bytes.size() <= 4) {
            file += bytes + std::string(4 - bytes.size(), 0);
        } else {
            file += packedNumbers(Longs{std::uint32_t(end + values.size())});
            values += bytes;
        }
    }
    return file + packedNumbers(Longs{0}) + values;
}

} // namespace

Georeference placeOf(const GeoTransform& transform)
{
    const double angle = std::atan2(transform[4], transform[1]);
    return {transform[0], transform[3], std::hypot(transform[1], transform[4]),
            transform[2] * std::sin(angle) - transform[5] * std::cos(angle), angle / degree};
}

GeoTransform transformOf(const Georeference& place)
{
    const double cosine = std::cos(place.rotation * degree);
    const double sine = std::sin(place.rotation * degree);
    return {place.x, place.width * cosine, place.height * sine, place.y, place.width * sine, -place.height * cosine};
}

std::optional<Georeference> placeOf(const TiffFile& file)
{
    const std::vector<double> scale = file.numbers(PixelScale);
    const std::vector<double> ties = file.numbers(TiePoints);
    const std::vector<double> matrix = file.numbers(Transformation);
    Georeference place;
    if (scale.size() >= 2 && ties.size() == 6)
        place = {ties[3] - ties[0] * scale[0], ties[4] + ties[1] * scale[1], scale[0], scale[1]};
    else if (matrix.size() == 16)
        place = placeOf({matrix[3], matrix[0], matrix[1], matrix[7], matrix[4], matrix[5]});
    else
        return std::nullopt;

    for (const double key : file.numbers(GeoKeys))
        place.geoKeys.push_back(std::uint16_t(key));
    place.geoNumbers = file.numbers(GeoNumbers);
    place.geoText = file.text(GeoText);
    for (std::size_t i = 4; i + 3 < place.geoKeys.size(); i += 4) {
        // The coordinates are those of a pixel's centre, and become those of its corner.
        if (place.geoKeys[i] == 1025 && std::exchange(place.geoKeys[i + 3], 1) == 2) {
            const Georeference next = place.from(1, 1);
            place.x -= (next.x - place.x) / 2;
            place.y -= (next.y - place.y) / 2;
        }
    }
    return place;
}

std::optional<Georeference> placeOf(const EnviHeader& header)
{
    const std::vector<std::string_view> items = split(header.text("map info"), ",");
    std::array<double, 6> grid{};
    for (std::size_t i = 0; i < grid.size(); ++i)
        if (grid[i] = i + 1 < items.size() ? toNumber(items[i + 1]).value_or(NAN) : NAN; !std::isfinite(grid[i]))
            return std::nullopt;
    Georeference place{.width = grid[4],
                       .height = grid[5],
                       .enviProjection = {std::string(items[0])},
                       .enviParameters = std::string(header.text("projection info")),
                       .wellKnownText = std::string(header.text("coordinate system string"))};
    for (const std::string_view item : std::span(items).subspan(7)) {
        if (toLower(item).starts_with("rotation"))
            place.rotation = toNumber(split(item, "=").back()).value_or(0);
        else
            place.enviProjection.emplace_back(item);
    }
    // The coordinates are those of a reference pixel, which counts from 1 at the image's corner.
    const Georeference right = Georeference{0, 0, place.width, place.height, place.rotation}.from(0, 1);
    const Georeference below = Georeference{0, 0, place.width, place.height, place.rotation}.from(1, 0);
    place.x = grid[2] - (grid[0] - 1) * right.x - (grid[1] - 1) * below.x;
    place.y = grid[3] - (grid[0] - 1) * right.y - (grid[1] - 1) * below.y;
    return place;
}

bool hasProjection(const Georeference& place)
{
    return hasEnviProjection(place) || !place.wellKnownText.empty() || !place.geoKeys.empty();
}

void addProjectionBeside(Georeference& place, const std::filesystem::path& image, Input& input)
{
    const std::filesystem::path path = std::filesystem::path(image).replace_extension(".prj");
    if (std::error_code ignored; hasProjection(place) || !is_regular_file(path, ignored))
        return;
    if (const std::optional<TextFile> text = input.readPartnerText(path); text && !contains(text->view(), "}"))
        place.wellKnownText = trimmed(text->view());
}

std::string wellKnownTextOf(const Georeference& place, Gdal& gdal)
{
    const auto file = [](const char* name, std::string content) {
        return namedFile(name, system::ownedBytes(std::move(content)));
    };
    if (!place.geoKeys.empty())
        return gdal.projectionOf({file("pixel.tif", tiffWithKeys(place))});
    if (!hasEnviProjection(place))
        return place.wellKnownText;
    const std::string header = "ENVI\nsamples = 1\nlines = 1\nbands = 1\ndata type = 5\ninterleave = bsq\n";
    // ENVI has one word for two kinds of feet, which GDAL would believe over the well-known text.
    Georeference words = place;
    if (!words.wellKnownText.empty())
        std::erase(words.enviProjection, "units=Feet");
    return gdal.projectionOf({file("pixel.img", std::string(8, 0)), file("pixel.hdr", header + enviLinesOf(words))});
}

Georeference inEnviWords(const Georeference& place, Gdal& gdal)
{
    if (hasEnviProjection(place) || !hasProjection(place))
        return place;
    const auto header = TextFile::decode(system::ownedBytes(gdal.enviHeaderFor(wellKnownTextOf(place, gdal))));
    Georeference words = (header ? placeOf(EnviHeader(*header)) : std::nullopt).value_or(Georeference());
    std::tie(words.x, words.y, words.width, words.height, words.rotation) =
        std::tie(place.x, place.y, place.width, place.height, place.rotation);
    return words;
}

std::string enviLinesOf(const Georeference& place)
{
    std::vector<std::string> items = place.enviProjection;
    items.resize(std::max<std::size_t>(items.size(), 1), "Arbitrary");
    items.insert(items.begin() + 1, fmt::format("1, 1, {}, {}, {}, {}", place.x, place.y, place.width, place.height));
    if (place.rotation != 0)
        items.push_back(fmt::format("rotation={}", place.rotation));
    const auto line = [](std::string_view key, const std::string& value) {
        return value.empty() ? "" : fmt::format("{} = {{{}}}\n", key, value);
    };
    return line("map info", joined(items, ", ")) + line("projection info", place.enviParameters) +
           line("coordinate system string", place.wellKnownText);
}

} // namespace spectau::io
