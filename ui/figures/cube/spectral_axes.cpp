#include "ui/figures/cube/spectral_axes.h"

#include "base/text.h"

#include <cmath>
#include <numeric>

namespace spectau::ui {

namespace {

bool risesEvenly(const std::vector<double>& places)
{
    for (std::size_t i = 2; i < places.size(); ++i)
        if (std::abs((places[i] - places[i - 1]) / (places[1] - places[0]) - 1) > 0.05)
            return false;
    return places.size() > 1 && places[1] > places[0];
}

/// Where bands were taken out of a finely sampled spectrum: a step that is far longer than those beside it.
std::vector<double> gapsAmong(std::vector<double> places)
{
    std::vector<double> gaps;
    std::ranges::sort(places);
    const auto stepBefore = [&](std::size_t i) { return i > 0 && i < places.size() ? places[i] - places[i - 1] : 0; };
    for (std::size_t i = 1; i < places.size() && places.size() >= 30; ++i)
        if (stepBefore(i) > 3.5 * std::max(stepBefore(i - 1), stepBefore(i + 1)))
            gaps.push_back(std::midpoint(places[i - 1], places[i]));
    return gaps;
}

/// 0 unless the projection says that it counts in metres.
double metresOfPixel(const Georeference& place)
{
    constexpr std::uint16_t linearUnitsKey = 3076;
    constexpr std::uint16_t metre = 9001;
    const std::string envi = toLower(joined(place.enviProjection, ","));
    const std::string text = toLower(place.wellKnownText);
    bool inMetres =
        contains(envi, "units=meters") || (envi.starts_with("utm") && !contains(envi, "units=")) ||
        (text.starts_with("projc") && !contains(text, "foot") && (contains(text, "metre") || contains(text, "meter")));
    for (std::size_t i = 0; i + 3 < place.geoKeys.size(); i += 4)
        inMetres |= place.geoKeys[i] == linearUnitsKey && place.geoKeys[i + 3] == metre;
    return inMetres ? std::abs(place.width) : 0;
}

} // namespace

ModeAxis ModeAxis::of(const Tensor& tensor, std::size_t mode)
{
    const TensorAxis& axis = tensor.axes[mode];
    if (axis.coordinates.empty())
        return {{.title = qText(axis.name), .isWhole = true}, sequence(tensor.values.shape()[mode])};
    return {{.title = qText(axis.quantity), .unit = qText(axis.unit), .breaks = gapsAmong(axis.coordinates)},
            Numbers(axis.coordinates)};
}

Panel mapPanel(const Tensor& tensor, const QString& title, Image image)
{
    image.rows = tensor.values.shape()[0];
    image.columns = tensor.values.shape()[1];
    image.cellLink = Link();
    image.hasSquareCells = image.rows <= 4 * image.columns && image.columns <= 4 * image.rows;
    const bool isMap = image.hasScaleBar = image.hasSquareCells && tensor.isImage;
    image.cellMetres = tensor.place ? metresOfPixel(*tensor.place) : 0;
    return {.title = title,
            .x = {.title = qText(tensor.axes[1].name), .isWhole = true},
            .y = {.title = qText(tensor.axes[0].name), .isWhole = true, .isReversed = true},
            .image = std::move(image),
            .isMap = isMap};
}

void fitMaps(Figure& figure)
{
    figure.fitsImages = figure.linksMaps = true;
    bool hasScaleBar = false;
    for (Panel& panel : figure.panels)
        if (panel.image && std::exchange(hasScaleBar, true))
            panel.image->hasScaleBar = false;
}

bool hasLandscapes(const Tensor& tensor)
{
    return !tensor.isImage && risesEvenly(tensor.axes[1].coordinates) && risesEvenly(tensor.axes[2].coordinates);
}

Panel landscapePanel(const Tensor& tensor, const QString& title, Image image)
{
    const auto axisFor = [&](std::size_t mode) {
        const std::vector<double>& places = tensor.axes[mode].coordinates;
        const double step = (places.back() - places.front()) / double(places.size() - 1);
        Axis axis = ModeAxis::of(tensor, mode).axis;
        axis.reading = Axis::Reading{places.front() - step, step};
        return axis;
    };
    image.columns = tensor.values.shape()[1];
    image.rows = tensor.values.shape()[2];
    image.hasSquareCells = false;
    return {.title = title, .x = axisFor(1), .y = axisFor(2), .image = std::move(image)};
}

} // namespace spectau::ui
