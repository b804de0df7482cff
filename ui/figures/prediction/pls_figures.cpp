// The figures of PLS, of a model that is applied to other data, and of T² against Q.

#include "base/text.h"
#include "data/moments.h"
#include "data/spectral_table.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/cube/cube_figures.h"
#include "ui/figures/cube/pictures.h"
#include "ui/figures/cube/spectral_axes.h"
#include "ui/figures/prediction/prediction_figures.h"
#include "ui/figures/table/table_figures.h"

namespace spectau::ui {
namespace {

QString responseOf(const Result& result)
{
    return qText(spectau::textOf(result.summary, "response"));
}

Series referenceLine(const QString& name, std::vector<double> x, std::vector<double> y)
{
    return {.name = name,
            .x = Numbers(std::move(x)),
            .y = Numbers(std::move(y)),
            .colour = Series::grey,
            .look = {.dashes = Dashes::Dashed, .width = 1.1}};
}

Series pointsOfSamples(const Table& table, const QString& name, Numbers x, const std::string& column)
{
    return {.name = name,
            .style = Series::Style::Points,
            .x = std::move(x),
            .y = Numbers(table.column(column)),
            .label = textsOf(table.ids),
            .link = Link{Domain::Rows}};
}

/// Against the measurements; or where there are none, sample by sample.
Panel predictionsPanel(const Result& result)
{
    const Table& table = result.table("predictions");
    const Numbers measured(table.names.find("measured") ? table.column("measured") : std::vector<double>());
    const Moments known = Moments::of(measured);
    Panel panel{.title = "Predictions",
                .x = {"Measured " + responseOf(result)},
                .y = {"Predicted " + responseOf(result)},
                .namesPoints = table.rows() <= 15,
                .isTitleObvious = true};
    if (known.count < 2) {
        panel.x = axisOf("Sample", table.ids);
        panel.x.slantsLabels = true;
        panel.namesPoints = false;
        panel.series = {pointsOfSamples(table, {}, sequence(table.rows()), "predicted")};
        return panel;
    }
    panel.series = {referenceLine({}, {known.low, known.high}, {known.low, known.high})};
    if (table.names.find("predicted")) {
        panel.series.push_back(pointsOfSamples(table, {}, measured, "predicted"));
        return panel;
    }
    Series& fitted = panel.series.emplace_back(pointsOfSamples(table, "Fitted", measured, "fitted"));
    fitted.colour = Series::grey;
    fitted.hollow.assign(table.rows(), true);
    panel.series.push_back(pointsOfSamples(table, "Cross-validated", measured, "validated"));
    return panel;
}

Panel validationPanel(const Result& result)
{
    const Table& table = result.table("validation");
    const Series curve{.name = "Cross-validated",
                       .style = Series::Style::LineAndPoints,
                       .x = sequence(table.rows()),
                       .y = Numbers(table.column("rmse_cv"))};
    Series used = suggestionOn(curve, numberOf(result.summary, "components"));
    used.name = "In use";
    return {.title = "Error by components",
            .x = {.title = "Components", .isWhole = true},
            .y = {.title = "RMSE", .least = 0},
            .series = {{.name = "Fitted", .x = curve.x, .y = Numbers(table.column("rmse")), .colour = Series::grey},
                       curve,
                       used},
            .isTitleObvious = true};
}

Figure coefficientsFigure(const pipeline::AnalysisRecord& record)
{
    const Table& table = record.result.table("coefficients");
    const ModeAxis bands = ModeAxis::ofBands(*record.prepared);
    const auto panelOf = [&](const QString& title, const std::string& column, double top) {
        return Panel{.title = title,
                     .x = bands.axis,
                     .y = {title},
                     .series = {{.style = bandsOf(*record.prepared) || table.rows() > 60 ? Series::Style::Line
                                                                                         : Series::Style::Bars,
                                 .x = bands.positions,
                                 .y = Numbers(table.column(column)),
                                 .link = Link{Domain::Columns}}},
                     .area = {0, top, 1, 0.5},
                     .isTitleObvious = true};
    };
    Figure figure{.name = "Coefficients",
                  .title = "What the prediction rests on",
                  .panels = {panelOf("Coefficient", "coefficient", 0), panelOf("VIP", "vip", 0.5)},
                  .sharesX = true};
    figure.panels[1].hint = "bands above 1 matter most";
    figure.panels[1].series.push_back(referenceLine({}, {bands.positions.front(), bands.positions.back()}, {1, 1}));
    return figure;
}

Figure predictionMap(const Tensor& tensor, const Result& result)
{
    const Numbers values(result.array("predictions").toVector());
    Figure figure{
        "Prediction",
        "Prediction",
        {mapPanel(tensor, "Predicted " + responseOf(result),
                  {.values = values, .range = stretchOf(values, 0.01, 0.99), .quantity = responseOf(result)})},
        {640, 540}};
    fitMaps(figure);
    return figure;
}

double limitIn(const Summary& summary, std::string_view key)
{
    return std::ranges::count(summary, key, &SummaryField::key) > 0 ? numberOf(summary, key) : missingValue;
}

} // namespace

std::vector<Figure> plsFigures(const pipeline::AnalysisRecord& record)
{
    const Result& result = record.result;
    std::vector<Figure> figures;
    if (result.has("confusion")) {
        figures = classFigures(record);
        figures.push_back({"Components", "Choosing the components", {validationPanel(result)}});
    } else {
        figures = {{"Prediction", "PLS regression", {predictionsPanel(result), validationPanel(result)}, {940, 500}},
                   coefficientsFigure(record)};
        figures[0].panels[0].area = {0, 0, 0.58, 1};
        figures[0].panels[1].area = {0.58, 0, 0.42, 1};
    }
    std::ranges::move(tablePcaFigures(record), std::back_inserter(figures));
    return figures;
}

std::vector<Figure> appliedModelFigures(const pipeline::AnalysisRecord& record)
{
    const Result& result = record.result;
    const auto* tensor = std::get_if<Tensor>(record.prepared.get());
    if (result.has("weights"))
        return factorFigures(record);
    if (result.has("centres"))
        return tensor ? cubePcaFigures(record) : tablePcaFigures(record);
    std::vector<Figure> figures;
    if (result.has("discriminants"))
        figures = classFigures(record);
    else
        figures = {tensor ? predictionMap(*tensor, result)
                          : Figure{"Prediction", "Prediction", {predictionsPanel(result)}, {720, 520}}};
    if (result.has("influence"))
        figures.push_back(influenceFigure(record));
    return figures;
}

Figure influenceFigure(const pipeline::AnalysisRecord& record)
{
    constexpr std::size_t mostNamed = 6;
    const Table& table = record.result.table("influence");
    const double t2 = limitIn(record.result.summary, "t2_limit");
    const double q = limitIn(record.result.summary, "q_limit");
    Series points = pointsOfSamples(table, {}, Numbers(table.column("t2")), "q");
    points.link = Link{pointsOf(record)};
    if (const auto* tensor = std::get_if<Tensor>(record.prepared.get())) {
        points.label = [columns = tensor->values.shape()[1]](std::size_t i) {
            return QString("Row %1, column %2").arg(i / columns + 1).arg(i % columns + 1);
        };
    } else {
        const auto excessOf = [&](std::uint32_t i) {
            return std::fmax(std::fmax(points.x[i] / t2, points.y[i] / q), 0);
        };
        std::vector<std::uint32_t> farthest = evenlySpaced(table.rows());
        const auto end = farthest.begin() + std::ptrdiff_t(std::min(mostNamed, farthest.size()));
        std::ranges::partial_sort(farthest, end, std::greater(), excessOf);
        for (const std::uint32_t i : std::span(farthest.begin(), end))
            if (excessOf(i) > 1)
                points.chosenLabels.emplace_back(i, qText(table.ids[i]));
    }
    const double right = 1.04 * std::fmax(Moments::of(points.x).high, t2);
    const double top = 1.04 * std::fmax(Moments::of(points.y).high, q);
    const Panel panel{
        .title = "T² against Q",
        .x = {"Hotelling's T²"},
        .y = {"Q residual"},
        .series = {points, referenceLine("95% limits", {0, right, missingValue, t2, t2}, {q, q, missingValue, 0, top})},
        .namesPoints = false,
        .hint = "far right is extreme within the model; far up is not described by it",
        .isTitleObvious = true};
    return {"Outliers", "T² against Q", {panel}, {720, 520}};
}

} // namespace spectau::ui
