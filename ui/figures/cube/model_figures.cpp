// How well a model fits a cube, and what its rank should be.

#include "analyses/common/result_views.h"
#include "analyses/cube/model.h"
#include "base/text.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/cube/cube_figures.h"
#include "ui/figures/cube/pictures.h"
#include "ui/figures/cube/spectral_axes.h"

#include <cmath>

namespace spectau::ui {
namespace {

Panel bandErrorPanel(const Tensor& tensor, const Result& result)
{
    const ModeAxis bands = ModeAxis::of(tensor, tensor.axes.size() - 1);
    return {.title = "Error by " + qText(toLower(tensor.axes.back().name)),
            .x = bands.axis,
            .y = {"RMSE"},
            .series = {{.x = bands.positions,
                        .y = Numbers(result.table("band_error").column("rmse")),
                        .link = Link{Domain::Columns}}},
            .area = {0.54, 0, 0.46, 1}};
}

Figure fitAt(const Tensor& tensor, const cube::Model& model, std::size_t band, std::size_t worstPixel)
{
    const Numbers measured(tensor.values.column(band));
    cube::Model ofBand{model.shape, model.amounts, {}, {model.centres[band]}};
    ofBand.shape.back() = 1;
    for (std::size_t r = 0; r < model.amounts.columns(); ++r)
        ofBand.spectra.push_back(model.spectra[r * model.centres.size() + band]);
    const Numbers fitted(ofBand.values().column(0));
    std::vector<double> residual(measured.size());
    std::ranges::transform(measured, fitted, residual.begin(), std::minus());
    const Interval spread = stretchOf(residual, 0.01, 0.99);
    const double reach = std::max(-spread.low, spread.high);

    const QString quantity = qText(nameOf(tensor.valueKind));
    const Interval range = stretchOf(measured);
    Figure figure{.name = "Model fit", .title = "Data, model and residual", .cardSize = {960, 540}};
    figure.panels = {mapPanel(tensor, "Measured at " + bandName(tensor, band),
                              {.values = measured, .range = range, .quantity = quantity}),
                     mapPanel(tensor, "Model", {.values = fitted, .range = range, .quantity = quantity}),
                     mapPanel(tensor, "Residual",
                              {.colours = Image::Colours::Signed,
                               .values = Numbers(std::move(residual)),
                               .range = {-reach, reach},
                               .quantity = quantity})};
    fitMaps(figure);

    const ModeAxis bands = ModeAxis::of(tensor, 2);
    const std::size_t width = tensor.values.shape()[1];
    const auto spectrumIn = [=](const Array& values, const QString& name, int colour) {
        return [=](std::size_t row, std::size_t column) {
            return Series{.name =
                              colour > 0 ? name : name + QString(" at row %1, column %2").arg(row + 1).arg(column + 1),
                          .x = bands.positions,
                          .y = Numbers(values.row(row * width + column)),
                          .colour = colour,
                          .isDashed = true};
        };
    };
    const auto own = spectrumIn(tensor.values, "Measured", 0);
    const auto modelled = spectrumIn(model.values(), "Fitted", 1);
    const auto both = [=](std::size_t row, std::size_t column) {
        return std::vector{own(row, column), modelled(row, column)};
    };
    figure.panels.push_back({.title = "Measured and fitted spectrum",
                             .x = bands.axis,
                             .y = {quantity},
                             .series = both(worstPixel / width, worstPixel % width),
                             .hooks = {.seriesAtCursor = both},
                             .hint = "of the worst pixel, until you point at another"});
    return figure;
}

} // namespace

Figure compositeFigure(const Tensor& tensor, const Result& result, const QString& noun)
{
    const Array amounts = cube::hasFractions(result) ? cube::fractionsOf(result.array("maps")).permuted({1, 2, 0})
                                                     : cube::Model::of(result, tensor.values.shape()).amounts;
    const std::size_t count = amounts.columns();
    QStringList names;
    for (std::size_t r = 0; r < count; ++r)
        names << partName(result, r, QString("%1 %2").arg(noun).arg(r + 1));
    const auto make = [=](const Settings& settings, const Settings&) {
        const std::array parts{chosenIn(settings, "red"), chosenIn(settings, "green"), chosenIn(settings, "blue")};
        const Channels channels = channelsOf(amounts, [&](std::span<const double> row) {
            return std::array{row[parts[0]], row[parts[1]], row[parts[2]]};
        });
        const QString title =
            QString("Red: %1 · Green: %2 · Blue: %3")
                .arg(names[qsizetype(parts[0])], names[qsizetype(parts[1])], names[qsizetype(parts[2])]);
        return Figure{
            "RGB",
            "Three maps in colour",
            {mapPanel(
                tensor, title,
                pictureOf(channels, {stretchOf(channels[0]), stretchOf(channels[1]), stretchOf(channels[2])}, false))},
            {640, 540}};
    };
    return figureOf({.controls = {numberControl("red", "Red", 0, count), numberControl("green", "Green", 1, count),
                                  numberControl("blue", "Blue", 2, count)},
                     .make = make,
                     .settingsKey = "view of the maps in colour"});
}

Figure errorFigure(const Tensor& tensor, const Result& result)
{
    Panel first{.title = "Samples", .x = {"Leverage"}, .y = {"RMSE"}};
    if (tensor.isImage) {
        const Numbers errors(result.array("pixel_error").toVector());
        first = mapPanel(tensor, "Error by pixel",
                         {.values = errors,
                          .range = {0, stretchOf(errors, 0, 0.995).high},
                          .quantity = "RMSE",
                          .map = ColourMap::Magma});
    } else if (result.has("samples")) {
        const Table& samples = result.table("samples");
        first.note = "those far right or far up sway the model, or escape it";
        first.series = {
            {.style = Series::Style::Points,
             .x = Numbers(samples.column("leverage")),
             .y = Numbers(samples.column("rmse")),
             .label = textsOf(tensor.axes[0].labels.empty() ? samples.ids : Labels(tensor.axes[0].labels))}};
    }
    first.area = {0, 0, 0.54, 1};
    Figure figure{"Error", "Where the model fails", {first, bandErrorPanel(tensor, result)}, {960, 440}};
    if (first.image)
        fitMaps(figure);
    if (!first.image && first.series.empty()) {
        figure.panels.erase(figure.panels.begin());
        figure.panels[0].area = {0, 0, 1, 1};
    }
    return figure;
}

Figure fitFigure(const DatasetPtr& data, const Result& result)
{
    const auto& tensor = std::get<Tensor>(*data);
    const std::vector<double> errors = result.table("band_error").column("rmse");
    std::size_t band = errors.size() / 2;
    for (std::size_t step = 0; step < errors.size() && std::isnan(errors[band]); ++step)
        band = (band + 1) % errors.size();
    const auto make = [data, result](const Settings& settings, const Settings&) {
        const auto& own = std::get<Tensor>(*data);
        const std::vector<double> ofPixels = result.array("pixel_error").toVector();
        const auto worst =
            std::ranges::max_element(ofPixels, {}, [](double error) { return std::isnan(error) ? -1 : error; });
        return fitAt(own, cube::Model::of(result, own.values.shape()), chosenIn(settings, "band"),
                     std::size_t(worst - ofPixels.begin()));
    };
    return {.name = "Model fit",
            .title = "Data, model and residual",
            .panels = {{.hint = "One moment…"}},
            .view = std::make_shared<const View>(View{.controls = {bandControl("band", "Band", band, tensor)},
                                                      .make = make,
                                                      .isPending = true,
                                                      .settingsKey = "view of the fit"})};
}

std::vector<Figure> rankFigures(const pipeline::AnalysisRecord& record)
{
    const Table& table = record.result.table("ranks");
    std::vector<double> ranks;
    for (const std::string& id : table.ids.toVector())
        ranks.push_back(toNumber(id).value_or(0));
    const Summary& summary = record.result.summary;
    const bool hasSuggestion = std::ranges::count(summary, "suggested_rank", &SummaryField::key) > 0;
    Figure figure{"Ranks", "Choosing the rank", {}, {300, 380}, 1};
    const auto add = [&](const QString& title, const QString& note, const Axis& axis, std::vector<double> values) {
        const Series curve{.style = Series::Style::LineAndPoints, .x = Numbers(ranks), .y = Numbers(std::move(values))};
        figure.panels.push_back({.title = title,
                                 .x = {.title = "Components", .isWhole = true},
                                 .y = axis,
                                 .series = {curve},
                                 .note = note});
        if (hasSuggestion)
            figure.panels.back().series.push_back(suggestionOn(curve, numberOf(summary, "suggested_rank")));
    };
    if (table.names.find("misfit") && !std::isnan(table.column("misfit")[0])) {
        add("Misfit", "look for the bend", {.title = "Mean angle to the model", .unit = "rad", .isLog = true},
            table.column("misfit"));
        add("Closest spectra", "under 0.1 is a split", {.title = "Least angle", .unit = "rad"},
            table.column("least_angle"));
    } else {
        add("Error", "look for the bend", {.title = "Relative error", .isLog = true}, table.column("relative_error"));
    }
    add("Stability", "above 0.95 is good", {.title = "Agreement of fits", .range = Interval{0, 1.05}},
        table.column("stability"));
    if (std::vector<double> cores = table.column("core_consistency"); !std::isnan(cores[0])) {
        std::ranges::transform(cores, cores.begin(), [](double value) { return std::max(value, 0.0); });
        add("Core consistency", "0 or less is 0",
            {.title = "Core consistency", .unit = "%", .range = Interval{-5, 105}}, cores);
    }
    return {figure};
}

} // namespace spectau::ui
