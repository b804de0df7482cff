#include "numerics/colour.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace spectau::numerics {
namespace {

/// From 380 nm in steps of 10: the CIE 1931 functions x, y and z, and illuminant D65.
constexpr std::array<std::array<double, 4>, 35> standard{{
    {.0014, .0000, .0065, 49.98},   {.0042, .0001, .0201, 54.65},   {.0143, .0004, .0679, 82.75},
    {.0435, .0012, .2074, 91.49},   {.1344, .0040, .6456, 93.43},   {.2839, .0116, 1.3856, 86.68},
    {.3483, .0230, 1.7471, 104.86}, {.3362, .0380, 1.7721, 117.01}, {.2908, .0600, 1.6692, 117.81},
    {.1954, .0910, 1.2876, 114.86}, {.0956, .1390, .8130, 115.92},  {.0320, .2080, .4652, 108.81},
    {.0049, .3230, .2720, 109.35},  {.0093, .5030, .1582, 107.80},  {.0633, .7100, .0782, 104.79},
    {.1655, .8620, .0422, 107.69},  {.2904, .9540, .0203, 104.41},  {.4334, .9950, .0087, 104.05},
    {.5945, .9950, .0039, 100.00},  {.7621, .9520, .0021, 96.33},   {.9163, .8700, .0017, 95.79},
    {1.0263, .7570, .0011, 88.69},  {1.0622, .6310, .0008, 90.01},  {1.0026, .5030, .0003, 89.60},
    {.8544, .3810, .0002, 87.70},   {.6424, .2650, 0, 83.29},       {.4479, .1750, 0, 83.70},
    {.2835, .1070, 0, 80.03},       {.1649, .0610, 0, 80.21},       {.0874, .0320, 0, 82.28},
    {.0468, .0170, 0, 78.28},       {.0227, .0082, 0, 69.72},       {.0114, .0041, 0, 71.61},
    {.0058, .0021, 0, 74.35},       {.0029, .0010, 0, 61.60},
}};

double radians(double degrees)
{
    return degrees * std::numbers::pi / 180;
}

} // namespace

std::optional<Observer> Observer::of(const Tensor& tensor, const std::vector<bool>& usable)
{
    const TensorAxis& axis = tensor.axes.back();
    std::vector<std::pair<double, std::size_t>> bands;
    for (std::size_t k = 0; k < axis.coordinates.size(); ++k)
        if (usable[k] && axis.coordinates[k] > 350 && axis.coordinates[k] < 760)
            bands.emplace_back(axis.coordinates[k], k);
    std::ranges::sort(bands);
    if (!tensor.isImage || axis.unit != "nm" || bands.size() < 6 || bands.front().first > 435 ||
        bands.back().first < 665)
        return std::nullopt;

    // At each nanometre the spectrum is a blend of the two bands around it.
    std::vector<Colour> weights(bands.size());
    double white = 0;
    std::size_t below = 0;
    for (std::size_t step = 0; step < 10 * (standard.size() - 1); ++step) {
        const auto at = [&](std::size_t column) {
            return std::lerp(standard[step / 10][column], standard[step / 10 + 1][column], double(step % 10) / 10);
        };
        const double place = 380 + double(step);
        while (below + 2 < bands.size() && bands[below + 1].first <= place)
            ++below;
        const double share = std::clamp(
            (place - bands[below].first) / std::max(bands[below + 1].first - bands[below].first, 1e-9), 0.0, 1.0);
        const double light = at(3);
        for (std::size_t c = 0; c < 3; ++c) {
            weights[below][c] += (1 - share) * light * at(c);
            weights[below + 1][c] += share * light * at(c);
        }
        white += light * at(1);
    }
    Observer observer;
    for (std::size_t i = 0; i < bands.size(); ++i)
        observer.m_weights.push_back(
            {bands[i].second, {weights[i][0] / white, weights[i][1] / white, weights[i][2] / white}});
    return observer;
}

Colour Observer::tristimulus(std::span<const double> spectrum) const
{
    Colour sum{};
    for (const auto& [band, weight] : m_weights)
        for (std::size_t c = 0; c < 3; ++c)
            sum[c] += weight[c] * spectrum[band];
    return sum;
}

Colour linearRgb(const Colour& xyz)
{
    const auto [x, y, z] = xyz;
    return {3.2406 * x - 1.5372 * y - 0.4986 * z, -0.9689 * x + 1.8758 * y + 0.0415 * z,
            0.0557 * x - 0.2040 * y + 1.0570 * z};
}

double encodedRgb(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

Colour labOf(const Colour& xyz, const Colour& white)
{
    Colour roots{};
    std::ranges::transform(xyz, white, roots.begin(), [](double value, double full) {
        return value / full > 216.0 / 24389 ? std::cbrt(value / full) : (24389.0 / 27 * value / full + 16) / 116;
    });
    return {116 * roots[1] - 16, 500 * (roots[0] - roots[1]), 200 * (roots[1] - roots[2])};
}

double colourDifference(const Colour& some, const Colour& other)
{
    const auto saturation = [](double chroma) {
        return std::sqrt(std::pow(chroma, 7) / (std::pow(chroma, 7) + 6103515625));
    };
    const double stretch = 1.5 - saturation((std::hypot(some[1], some[2]) + std::hypot(other[1], other[2])) / 2) / 2;
    const auto polar = [&](const Colour& lab) {
        return std::pair(std::hypot(stretch * lab[1], lab[2]), std::atan2(lab[2], stretch * lab[1]) / radians(1));
    };
    const auto [chroma1, hue1] = polar(some);
    const auto [chroma2, hue2] = polar(other);
    const bool isGrey = chroma1 * chroma2 == 0;
    const double turn = isGrey ? 0 : std::remainder(hue2 - hue1, 360);
    const double hue = std::fmod((isGrey ? hue1 + hue2 : hue1 + turn / 2) + 720, 360);
    const double chroma = (chroma1 + chroma2) / 2;
    const double fromGrey = std::pow((some[0] + other[0]) / 2 - 50, 2);

    const double ofHue = 1 - 0.17 * std::cos(radians(hue - 30)) + 0.24 * std::cos(radians(2 * hue)) +
                         0.32 * std::cos(radians(3 * hue + 6)) - 0.20 * std::cos(radians(4 * hue - 63));
    const double l = (other[0] - some[0]) / (1 + 0.015 * fromGrey / std::sqrt(20 + fromGrey));
    const double c = (chroma2 - chroma1) / (1 + 0.045 * chroma);
    const double h = 2 * std::sqrt(chroma1 * chroma2) * std::sin(radians(turn / 2)) / (1 + 0.015 * chroma * ofHue);
    const double blue = -2 * saturation(chroma) * std::sin(radians(60 * std::exp(-std::pow((hue - 275) / 25, 2))));
    return std::sqrt(l * l + c * c + h * h + blue * c * h);
}

} // namespace spectau::numerics
