#include "io/cube/envi_places.h"

#include "base/text.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace spectau::io {
namespace {

constexpr int latitudeLongitude = 4326;

std::vector<std::string> projectionOf(const Georeference& place)
{
    const int zone = place.epsg % 100;
    if (!place.enviProjection.empty())
        return place.enviProjection;
    if (place.epsg == latitudeLongitude)
        return {"Geographic Lat/Lon", "WGS-84", "units=Degrees"};
    if ((place.epsg / 100 == 326 || place.epsg / 100 == 327) && zone >= 1 && zone <= 60)
        return {"UTM", std::to_string(zone), place.epsg / 100 == 326 ? "North" : "South", "WGS-84", "units=Meters"};
    return {};
}

} // namespace

std::optional<Georeference> georeferenceOf(const EnviHeader& header)
{
    const std::vector<std::string_view> items = split(header.text("map info"), ",");
    std::array<double, 6> grid{};
    for (std::size_t i = 0; i < grid.size(); ++i)
        if (grid[i] = i + 1 < items.size() ? toNumber(items[i + 1]).value_or(NAN) : NAN; !std::isfinite(grid[i]))
            return std::nullopt;
    Georeference place{.width = grid[4],
                       .height = grid[5],
                       .enviProjection = {std::string(items[0])},
                       .wellKnownText = std::string(header.text("coordinate system string"))};
    for (const std::string_view item : std::span(items).subspan(7)) {
        if (toLower(item).starts_with("rotation"))
            place.rotation = toNumber(split(item, "=").back()).value_or(0);
        else
            place.enviProjection.emplace_back(item);
    }
    // The coordinates are those of a reference pixel, which counts from 1 at the image's corner.
    const Georeference right = place.from(0, 1);
    const Georeference below = place.from(1, 0);
    place.x = grid[2] - (grid[0] - 1) * right.x - (grid[1] - 1) * below.x;
    place.y = grid[3] - (grid[0] - 1) * right.y - (grid[1] - 1) * below.y;

    const std::vector<std::string>& words = place.enviProjection;
    if (std::ranges::count(words, "wgs-84", toLower) > 0 && toLower(words[0]).starts_with("geographic"))
        place.epsg = latitudeLongitude;
    if (words.size() > 3 && toLower(words[0]) == "utm" && toLower(words[3]) == "wgs-84")
        place.epsg = (toLower(words[2]) == "south" ? 32700 : 32600) + int(toInteger(words[1]).value_or(0) % 100);
    return place;
}

bool hasEnviProjection(const Georeference& place)
{
    return !projectionOf(place).empty();
}

std::string enviLinesOf(const Georeference& place)
{
    std::vector<std::string> items = projectionOf(place);
    items.resize(std::max<std::size_t>(items.size(), 1), "Arbitrary");
    items.insert(items.begin() + 1, fmt::format("1, 1, {}, {}, {}, {}", place.x, place.y, place.width, place.height));
    if (place.rotation != 0)
        items.push_back(fmt::format("rotation={}", place.rotation));
    return fmt::format("map info = {{{}}}\n", joined(items, ", ")) +
           (place.wellKnownText.empty() ? "" : fmt::format("coordinate system string = {{{}}}\n", place.wellKnownText));
}

} // namespace spectau::io
