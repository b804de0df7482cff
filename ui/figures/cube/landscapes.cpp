#include "ui/figures/cube/landscapes.h"

#include "analyses/cube/model.h"
#include "base/text.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/cube/pictures.h"
#include "ui/figures/cube/spectral_axes.h"
#include "ui/plot/model/colours.h"

namespace spectau::ui {
namespace {

bool risesEvenly(const std::vector<double>& places)
{
    for (std::size_t i = 2; i < places.size(); ++i)
        if (std::abs((places[i] - places[i - 1]) / (places[1] - places[0]) - 1) > 0.05)
            return false;
    return places.size() > 1 && places[1] > places[0];
}

/// Adds the segments at which an image crosses a level, by marching squares.
void addContour(QPolygonF& segments, const Image& image, double level)
{
    constexpr std::array<QPoint, 5> corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};
    for (int row = 0; row + 1 < int(image.rows); ++row) {
        for (int column = 0; column + 1 < int(image.columns); ++column) {
            const QPoint cell(column, row);
            const auto heightAt = [&](QPoint corner) {
                return image.values[std::size_t(row + corner.y()) * image.columns + std::size_t(column + corner.x())] -
                       level;
            };
            if (std::ranges::any_of(corners, [&](QPoint corner) { return std::isnan(heightAt(corner)); }))
                continue;
            for (std::size_t side = 0, crossings = 0; side < 4; ++side) {
                const double from = heightAt(corners[side]);
                const double to = heightAt(corners[side + 1]);
                if ((from < 0) == (to < 0))
                    continue;
                segments << QPointF(cell + corners[side] + QPoint(1, 1)) +
                                QPointF(corners[side + 1] - corners[side]) * from / (from - to);
                if (++crossings % 2 == 0)
                    segments << QPointF(NAN, NAN);
            }
        }
    }
}

/// An image of magnitudes gets a contour at each tenth of its range.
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
    Series contours{
        .style = Series::Style::Points, .key = "contours", .look = {.width = 0.6}, .tint = QColor(255, 255, 255, 190)};
    for (int tenth = 1; tenth < 10 && image.colours == Image::Colours::Magnitude; ++tenth)
        addContour(contours.outline, image, image.range.low + image.range.width() * tenth / 10);
    return {.title = title, .x = axisFor(1), .y = axisFor(2), .series = {contours}, .image = std::move(image)};
}

/// With a row for each excitation.
Numbers landscapeOf(const Array& values, std::size_t sample)
{
    const Shape& shape = values.shape();
    const std::size_t rows = values.rows() / shape[0];
    std::vector<double> stored(rows * shape.back());
    values.readRows({sample * rows, (sample + 1) * rows}, stored.data());
    const std::size_t further = stored.size() / (shape[1] * shape[2]);
    std::vector<double> turned;
    for (std::size_t up = 0; up < shape[2]; ++up)
        for (std::size_t across = 0; across < shape[1]; ++across)
            turned.push_back(stored[(across * shape[2] + up) * further]);
    return Numbers(std::move(turned));
}

QString titleOfSample(const Tensor& tensor, std::size_t sample)
{
    const std::vector<std::string>& names = tensor.axes[0].labels;
    return names.empty() ? QString("Sample %1").arg(sample + 1) : qText(names[sample]);
}

Parameter sampleControl(const Tensor& tensor, std::size_t initial)
{
    return numberControl("sample", "Sample", initial, tensor.values.shape()[0]);
}

} // namespace

bool hasLandscapes(const Tensor& tensor)
{
    return !tensor.isImage && risesEvenly(tensor.axes[1].coordinates) && risesEvenly(tensor.axes[2].coordinates);
}

Figure sampleLandscapes(const Tensor& tensor)
{
    const auto make = [tensor](const Settings& settings, const Settings&) {
        const std::size_t sample = chosenIn(settings, "sample");
        const Numbers values = landscapeOf(tensor.values, sample);
        return Figure{"Samples",
                      "A sample over both wavelengths",
                      {landscapePanel(tensor, titleOfSample(tensor, sample),
                                      {.values = values,
                                       .range = stretchOf(values, 0, 0.999),
                                       .quantity = qText(nameOf(tensor.valueKind))})}};
    };
    return figureOf({{sampleControl(tensor, 0)}, make});
}

Figure componentLandscapes(const Tensor& tensor, const Result& result)
{
    Figure figure{"Landscapes", "Each component over both wavelengths", {}, {380, 320}, 1};
    for (std::size_t r = 0; r < std::min(result.table("weights").rows(), mostCards); ++r) {
        const std::vector<double> across = result.table("factor_2").values.column(r);
        const std::vector<double> up = result.table("factor_3").values.column(r);
        const double peak = percentile(across, 1) * percentile(up, 1);
        std::vector<double> levels;
        for (const double y : up)
            for (const double x : across)
                levels.push_back(100 * x * y / peak);
        Panel panel = landscapePanel(tensor, partName(result, r, QString("Component %1").arg(r + 1)),
                                     {.values = Numbers(levels), .range = {0, 100}, .quantity = "% of the peak"});
        if (result.has("peaks")) {
            const std::vector<double> places = result.table("peaks").values.row(r);
            panel.note = qText(fmt::format("ex {:.0f}, em {:.0f} nm", places[1], places[0]));
        }
        figure.panels.push_back(ofPart(std::move(panel), result, r));
    }
    return figure;
}

Figure residualLandscapes(const Tensor& tensor, const Result& result)
{
    const cube::Model model = cube::Model::of(result, tensor.values.shape());
    const auto make = [tensor, model](const Settings& settings, const Settings&) {
        const std::size_t sample = chosenIn(settings, "sample");
        const Numbers measured = landscapeOf(tensor.values, sample);
        const Numbers residual = landscapeOf(model.residualOf(tensor.values), sample);
        const Interval range = stretchOf(measured, 0, 0.999);
        const Interval spread = stretchOf(residual, 0.005, 0.995);
        const double reach = std::max(-spread.low, spread.high);
        const QString quantity = qText(nameOf(tensor.valueKind));
        Figure figure{
            "Residuals",
            "Data, model and residual",
            {landscapePanel(tensor, titleOfSample(tensor, sample),
                            {.values = measured, .range = range, .quantity = quantity}),
             landscapePanel(tensor, "Model",
                            {.values = landscapeOf(model.values(), sample), .range = range, .quantity = quantity}),
             landscapePanel(tensor, "Residual",
                            {.colours = Image::Colours::Signed,
                             .values = residual,
                             .range = {-reach, reach},
                             .quantity = quantity})},
            {380, 320},
            1};
        figure.panels[2].hint = "it should show no peaks";
        figure.linksMaps = true;
        return figure;
    };
    const std::vector<double> errors = result.table("samples").column("rmse");
    const auto worst =
        std::ranges::max_element(errors, {}, [](double error) { return std::isnan(error) ? -1 : error; });
    return figureOf({.controls = {sampleControl(tensor, std::size_t(worst - errors.begin()))}, .make = make});
}

Figure splitHalfFigure(const Tensor& tensor, const Result& result)
{
    const Table& congruences = result.table("split_half");
    // Emission and excitation share an axis of wavelengths, as is usual. Other modes get a panel each.
    const bool areWavelengths = tensor.axes.size() == 3 && tensor.axes[1].unit == "nm" && tensor.axes[2].unit == "nm";
    Figure figure{"Halves", "Split-half validation", {}, {380, 280}, 1};
    for (std::size_t r = 0; r < std::min(congruences.rows(), mostCards); ++r) {
        for (std::size_t mode = 1; mode < tensor.axes.size(); ++mode) {
            const ModeAxis axis = ModeAxis::of(tensor, mode);
            const std::vector<double> own = congruences.values.row(r);
            if (mode == 1 || !areWavelengths)
                figure.panels.push_back(
                    {.title = partName(result, r, QString("Component %1").arg(r + 1)),
                     .x = areWavelengths ? Axis{"Wavelength", "nm"} : axis.axis,
                     .y = {"Loading"},
                     .note = qText(
                         fmt::format("congruence {:.3f}", areWavelengths ? std::ranges::min(own) : own[mode - 1]))});
            const Table& halves = result.table(fmt::format("halves_{}", mode + 1));
            for (const std::size_t half : {0U, 1U})
                figure.panels.back().series.push_back(
                    {.name = r > 0 ? "" : qText(tensor.axes[mode].name) + (half == 0 ? ", odd samples" : ", even"),
                     .x = axis.positions,
                     .y = Numbers(halves.values.column(2 * r + half)),
                     .colour = int(mode - 1),
                     .look = {.dashes = half == 0 ? Dashes::Solid : Dashes::Dashed, .width = half == 0 ? 1.0 : 2.2}});
        }
    }
    return figure;
}

Figure fmaxFigure(const Tensor& tensor, const Result& result)
{
    const Table& fmax = result.table("fmax");
    Panel panel{.title = "Fmax",
                .x = axisOf("Sample", fmax.ids),
                .y = {"Fmax", tensor.valueKind == ValueKind::RamanUnits ? "Raman units" : ""},
                .isTitleObvious = true};
    panel.x.slantsLabels = true;
    for (std::size_t r = 0; r < std::min<std::size_t>(fmax.columns(), distinctColours); ++r)
        panel.series.push_back({.name = partName(result, r, QString("Component %1").arg(r + 1)),
                                .style = Series::Style::Points,
                                .x = sequence(fmax.rows()),
                                .y = Numbers(fmax.values.column(r)),
                                .colour = int(r)});
    return {"Fmax", "Each component's peak intensity", {panel}};
}

} // namespace spectau::ui
