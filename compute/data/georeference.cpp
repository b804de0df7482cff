#include "data/georeference.h"

#include "base/text.h"

#include <cmath>
#include <numbers>

namespace spectau {
namespace {

using MapUnit = Georeference::Unit;

constexpr double radiansPerDegree = std::numbers::pi / 180;

MapUnit unitOfGeoKeys(const std::vector<std::uint16_t>& keys)
{
    constexpr std::uint16_t modelType = 1024, projectedSystem = 3072, linearUnits = 3076;
    constexpr std::uint16_t geographic = 2, metre = 9001, foot = 9002, surveyFoot = 9003;
    const auto valueOf = [&](std::uint16_t key) {
        for (std::size_t i = 4; i + 3 < keys.size(); i += 4)
            if (keys[i] == key)
                return keys[i + 3];
        return std::uint16_t(0);
    };
    if (valueOf(modelType) == geographic)
        return MapUnit::Degrees;
    if (valueOf(linearUnits) == foot || valueOf(linearUnits) == surveyFoot)
        return MapUnit::Feet;
    // A file that names its system by a code may leave out the unit. These are the UTM zones of the usual datums.
    const int family = valueOf(projectedSystem) / 100;
    const bool isUtm =
        family == 326 || family == 327 || family == 258 || (family == 269 && valueOf(projectedSystem) < 26924);
    return valueOf(linearUnits) == metre || isUtm ? MapUnit::Metres : MapUnit::Unknown;
}

MapUnit unitOfWellKnownText(const std::string& text)
{
    if (text.starts_with("geog") || text.starts_with("geod"))
        return MapUnit::Degrees;
    if (!text.starts_with("projc"))
        return MapUnit::Unknown;
    if (contains(text, "foot"))
        return MapUnit::Feet;
    return contains(text, "metre") || contains(text, "meter") ? MapUnit::Metres : MapUnit::Unknown;
}

MapUnit unitOfMapInfo(const std::string& info)
{
    if (info.starts_with("geographic") || contains(info, "units=degrees"))
        return MapUnit::Degrees;
    if (contains(info, "units=feet"))
        return MapUnit::Feet;
    const bool inMetres = contains(info, "units=meters") || (info.starts_with("utm") && !contains(info, "units="));
    return inMetres ? MapUnit::Metres : MapUnit::Unknown;
}

} // namespace

Georeference::Unit Georeference::unit() const
{
    for (const Unit stated : {unitOfWellKnownText(toLower(wellKnownText)), unitOfGeoKeys(geoKeys),
                              unitOfMapInfo(toLower(joined(enviProjection, ",")))})
        if (stated != Unit::Unknown)
            return stated;
    return Unit::Unknown;
}

std::array<double, 2> Georeference::at(double row, double column) const
{
    const double angle = rotation * radiansPerDegree;
    const double across = column * width;
    const double down = row * height;
    return {x + (across * std::cos(angle) + down * std::sin(angle)),
            y + (across * std::sin(angle) - down * std::cos(angle))};
}

std::array<double, 2> Georeference::metresOfPixel(double row) const
{
    constexpr double metresPerDegree = 111'195; // On a sphere, which is right within 0.6%.
    const Unit own = unit();
    const double metres = std::array{0.0, 1.0, 0.3048, metresPerDegree}[std::size_t(own)];
    const double narrowing = own == Unit::Degrees ? std::cos(at(row, 0)[1] * radiansPerDegree) : 1;
    return {std::abs(width * metres * narrowing), std::abs(height * metres)};
}

Georeference Georeference::from(std::size_t row, std::size_t column, std::size_t factor) const
{
    const std::array corner = at(double(row), double(column));
    Georeference moved = *this;
    moved.x = corner[0];
    moved.y = corner[1];
    moved.width *= double(factor);
    moved.height *= double(factor);
    return moved;
}

} // namespace spectau
