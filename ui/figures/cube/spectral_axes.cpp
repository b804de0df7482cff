#include "ui/figures/cube/spectral_axes.h"

#include "data/spectral_table.h"
#include "ui/figures/common/panels.h"

#include <cmath>
#include <numeric>

namespace spectau::ui {

namespace {

/// Where bands were taken out of a finely sampled spectrum.
std::vector<double> gapsAmong(std::vector<double> places)
{
    std::ranges::sort(places);
    places.erase(std::unique(places.begin(), places.end()), places.end());
    std::vector<double> gaps;
    for (const std::size_t k : TensorAxis{.coordinates = places}.breaks())
        gaps.push_back(std::midpoint(places[k - 1], places[k]));
    return gaps;
}

/// Of a cell's centre, to a tenth of a cell.
QStringList coordinatesOf(const Georeference& place, std::size_t row, std::size_t column)
{
    using Unit = Georeference::Unit;
    const auto [x, y] = place.at(double(row) + 0.5, double(column) + 0.5);
    const int decimals = int(std::clamp(std::ceil(1 - std::log10(std::abs(place.width))), 0.0, 9.0));
    const auto textOf = [&](double value) { return QString::number(value, 'f', decimals); };
    const Unit unit = place.unit();
    if (unit == Unit::Degrees)
        return {QString("Latitude: %1° %2").arg(textOf(std::abs(y)), y < 0 ? "S" : "N"),
                QString("Longitude: %1° %2").arg(textOf(std::abs(x)), x < 0 ? "W" : "E")};
    if (unit == Unit::Unknown)
        return {"Map x: " + textOf(x), "Map y: " + textOf(y)};
    const QString symbol = unit == Unit::Feet ? " ft" : " m";
    return {"Easting: " + textOf(x) + symbol, "Northing: " + textOf(y) + symbol};
}

} // namespace

ModeAxis ModeAxis::of(const TensorAxis& axis, std::size_t size)
{
    if (axis.coordinates.empty())
        return {{.title = qText(axis.name), .isWhole = true}, sequence(size)};
    return {{.title = qText(axis.quantity), .unit = qText(axis.unit), .breaks = gapsAmong(axis.coordinates)},
            Numbers(axis.coordinates)};
}

ModeAxis ModeAxis::of(const Tensor& tensor, std::size_t mode)
{
    return of(tensor.axes[mode], tensor.values.shape()[mode]);
}

ModeAxis ModeAxis::ofBands(const Dataset& data)
{
    if (const TensorAxis* bands = bandsOf(data))
        return of(*bands, cellsOf(data).columns());
    const Labels& names = std::get<Table>(data).names;
    return {axisOf("Column", names), sequence(names.size())};
}

Panel mapPanel(const Tensor& tensor, const QString& title, Image image)
{
    image.rows = tensor.values.shape()[0];
    image.columns = tensor.values.shape()[1];
    image.cellLink = Link();
    image.hasSquareCells = image.rows <= 4 * image.columns && image.columns <= 4 * image.rows;
    const bool isMap = image.hasScaleBar = image.hasSquareCells && tensor.isImage;
    if (tensor.place) {
        image.cellMetres = tensor.place->metresOfPixel(double(image.rows) / 2)[0];
        image.hooks.placeOf = [place = *tensor.place](std::size_t row, std::size_t column) {
            return coordinatesOf(place, row, column);
        };
    }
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

} // namespace spectau::ui
