#include "ui/figures/cube/pictures.h"

#include "base/text.h"
#include "numerics/colour.h"

#include <algorithm>
#include <cmath>

namespace spectau::ui {

Image pictureOf(const Channels& channels, const std::array<Interval, 3>& stretches, bool isLight)
{
    constexpr int steps = 4095;
    std::vector<int> levels;
    for (int step = 0; step <= steps; ++step)
        levels.push_back(
            int(std::lround(255 * (isLight ? numerics::encodedRgb(double(step) / steps) : double(step) / steps))));
    const auto pixels = SharedSpan<QRgb>::allocate(channels[0].size());
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const auto level = [&](std::size_t c) {
            return levels[std::size_t(
                steps * std::clamp((channels[c][i] - stretches[c].low) / stretches[c].width(), 0.0, 1.0))];
        };
        pixels[i] = std::isfinite(channels[0][i] + channels[1][i] + channels[2][i]) ? qRgb(level(0), level(1), level(2))
                                                                                    : qRgb(150, 150, 150);
    }
    return {.colours = Image::Colours::Given, .given = pixels};
}

Interval stretchOf(std::span<const double> values, double lowShare, double highShare)
{
    for (const Interval range : {Interval{percentile(values, lowShare), percentile(values, highShare)},
                                 {percentile(values, 0), percentile(values, 1)}})
        if (range.width() > 0)
            return range;
    return {0, 1};
}

Channels channelsOf(const Array& values, const std::function<std::array<double, 3>(std::span<const double>)>& of)
{
    std::array<SharedSpan<double>, 3> channels;
    std::ranges::generate(channels, [&] { return SharedSpan<double>::allocate(values.rows()); });
    Pieces(values.rows(), values.columns()).forEach([&](std::size_t, Range range) {
        values.forEachRow(range, [&](std::size_t i, std::span<double> spectrum) {
            const std::array<double, 3> own = of(spectrum);
            for (std::size_t c = 0; c < 3; ++c)
                channels[c][i] = own[c];
        });
    });
    return {channels[0], channels[1], channels[2]};
}

std::array<std::size_t, 3> usualBands(const Tensor& tensor, const std::vector<bool>& usable)
{
    std::vector<std::size_t> good;
    for (std::size_t k = 0; k < usable.size(); ++k)
        if (usable[k])
            good.push_back(k);
    std::array<std::size_t, 3> bands{};
    if (good.empty())
        return bands;
    const TensorAxis& axis = tensor.axes[2];
    bool isNatural = axis.unit == "nm" && !axis.coordinates.empty();
    for (std::size_t c = 0; c < 3 && isNatural; ++c) {
        const auto offset = [&](std::size_t k) { return std::abs(axis.coordinates[k] - std::array{640, 550, 465}[c]); };
        bands[c] = std::ranges::min(good, {}, offset);
        isNatural = offset(bands[c]) < 40;
    }
    for (std::size_t c = 0; c < 3 && !isNatural; ++c)
        bands[c] = tensor.defaultBands.size() == 3 ? tensor.defaultBands[c] : good[good.size() * (5 - 2 * c) / 6];
    return bands;
}

QString bandName(const Tensor& tensor, std::size_t band)
{
    const TensorAxis& axis = tensor.axes[2];
    if (axis.coordinates.empty() && !axis.labels.empty())
        return qText(axis.labels[band]);
    if (axis.coordinates.empty())
        return qText(toLower(axis.name)) + QString(" %1").arg(band + 1);
    return qText(readable(axis.coordinates[band], axis.coordinates[band] < 1000 ? 3 : 4) + " " + axis.unit).trimmed();
}

Parameter numberControl(std::string name, std::string label, std::size_t initial, std::size_t count)
{
    return {.type = Parameter::Type::Integer,
            .name = std::move(name),
            .label = std::move(label),
            .initial = std::to_string(std::min(initial + 1, count)),
            .minimum = 1,
            .maximum = double(count)};
}

Parameter bandControl(std::string name, std::string label, std::size_t initial, const Tensor& tensor)
{
    Parameter control = numberControl(std::move(name), std::move(label), initial, tensor.values.columns());
    const TensorAxis& axis = tensor.axes[2];
    for (std::size_t band = 0; band < axis.coordinates.size(); ++band)
        control.choices.push_back({std::to_string(band + 1), readable(axis.coordinates[band], 5)});
    control.unit = axis.coordinates.empty() ? "" : axis.unit;
    return control;
}

std::size_t chosenIn(const Settings& settings, const std::string& name)
{
    return std::size_t(toInteger(settings.at(name)).value_or(1) - 1);
}

} // namespace spectau::ui
