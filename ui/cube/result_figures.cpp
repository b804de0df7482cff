#include "base/text.h"
#include "ui/cube/cube_figures.h"
#include "ui/cube/spectral_axes.h"
#include "ui/plot/colours.h"
#include "ui/table/panels.h"

namespace spectau::ui {
namespace {

Figure cardsFigure(const QString& name, const QString& subject, std::size_t components)
{
    const QString cut = components > mostCards ? QString(", first %1 of %2").arg(mostCards).arg(components) : "";
    return {name + cut, subject + cut, {}, {640, 200}, 2, name};
}

void addCard(Figure& figure, Panel map, Panel spectrum)
{
    map.isThumbnail = map.image->hasSquareCells;
    map.area = {0, 0, 0.42, 1};
    spectrum.area = {0.42, 0, 0.58, 1};
    spectrum.series[0].link = Link{Domain::Columns};
    figure.panels.push_back(std::move(map));
    figure.panels.push_back(std::move(spectrum));
}

Figure mapsBesideSpectra(const Tensor& tensor, const Result& result)
{
    const std::vector<double> weights = result.table("weights").column("weight");
    const ModeAxis bands = ModeAxis::of(tensor, 2);
    Figure figure = cardsFigure("Factors", "Non-negative factors", weights.size());
    const std::size_t rows = tensor.values.shape()[0];
    for (std::size_t r = 0; r < std::min(weights.size(), mostCards); ++r) {
        std::vector<double> values(tensor.values.rows());
        result.array("maps").readRows({r * rows, (r + 1) * rows}, values.data());
        const double high = percentile(values, 0.999);
        const double top = high > 0 ? high : std::max(percentile(values, 1), 1e-300);
        addCard(figure,
                mapPanel(tensor, partName(result, r, QString("Component %1").arg(r + 1)),
                         {.values = Numbers(std::move(values)), .range = {0, top}, .quantity = "Amount"}),
                {"Spectrum of " + partName(result, r, QString("component %1").arg(r + 1)),
                 bands.axis,
                 {"Loading"},
                 {{.x = bands.positions, .y = Numbers(result.table("factor_3").values.column(r))}}});
    }
    return figure;
}

Figure panelForEachMode(const Dataset& data, const Result& result)
{
    const auto* tensor = std::get_if<Tensor>(&data);
    const std::size_t rank = result.table("weights").rows();
    Figure figure{"Factors", "Non-negative factors", {}, {440, 260}, 1};
    if (rank > distinctColours)
        figure.title += QString(", first %1 of %2").arg(distinctColours).arg(rank);
    for (std::size_t mode = 0; mode < (tensor ? tensor->axes.size() : 2); ++mode) {
        const Table& factor = result.table("factor_" + std::to_string(mode + 1));
        const ModeAxis axis = tensor
                                  ? ModeAxis::of(*tensor, mode)
                                  : ModeAxis{axisOf(mode == 0 ? "Row" : "Column", factor.ids), sequence(factor.rows())};
        Panel panel{tensor ? qText(tensor->axes[mode].name) : axis.axis.title + "s", axis.axis, {"Loading"}};
        const bool isList =
            !tensor && factor.rows() > 200; // Neighbouring rows of a table have nothing to do with each other.
        const bool isLast = mode + 1 == (tensor ? tensor->axes.size() : 2);
        for (std::size_t r = 0; r < std::min<std::size_t>(rank, distinctColours); ++r)
            panel.series.push_back({.name = partName(result, r, QString(rank > 3 ? "%1" : "Component %1").arg(r + 1)),
                                    .style = isList                ? Series::Style::Points
                                             : factor.rows() <= 30 ? Series::Style::LineAndPoints
                                                                   : Series::Style::Line,
                                    .x = axis.positions,
                                    .y = Numbers(factor.values.column(r)),
                                    .colour = int(r),
                                    .isDashed = true,
                                    .label = tensor ? nullptr : textsOf(factor.ids)});
        for (Series& series : panel.series)
            if (isLast || !tensor)
                series.link = Link{isLast ? Domain::Columns : Domain::Rows};
        figure.panels.push_back(std::move(panel));
    }
    return figure;
}

Figure convergenceFigure(const Result& result)
{
    std::vector<double> sweeps;
    std::vector<double> errors;
    const std::vector<double> all = result.table("convergence").column("relative_error");
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i] > 0) {
            sweeps.push_back(double(i + 1));
            errors.push_back(all[i]);
        }
    }
    return {"Convergence",
            "Error of the best start",
            {{"Error after each sweep",
              {.title = "Sweep", .isWhole = true},
              {.title = "Relative error", .isLog = true},
              {{.x = Numbers(std::move(sweeps)), .y = Numbers(std::move(errors))}}}}};
}

} // namespace

std::vector<Figure> factorFigures(const catalog::Outcome& outcome)
{
    const auto* tensor = std::get_if<Tensor>(outcome.prepared.get());
    const Figure modes = panelForEachMode(*outcome.prepared, outcome.result);
    if (!tensor || !tensor->isImage)
        return {modes, convergenceFigure(outcome.result)};
    return {mapsBesideSpectra(*tensor, outcome.result),
            {"Axes", modes.title + " by axis", modes.panels, modes.cardSize, 1},
            convergenceFigure(outcome.result)};
}

std::vector<Figure> cubePcaFigures(const catalog::Outcome& outcome)
{
    const auto& tensor = std::get<Tensor>(*outcome.prepared);
    const Result& result = outcome.result;
    const Table& scores = result.table("scores");
    Figure scatter = scoresFigure(result, scoresPanel(outcome));
    scatter.panels[0].series[0].label = [columns = tensor.values.shape()[1], isImage = tensor.isImage](std::size_t i) {
        return isImage ? QString("Row %1, column %2").arg(i / columns + 1).arg(i % columns + 1)
                       : QString::number(i + 1);
    };
    if (!tensor.isImage)
        return {scatter};

    const ModeAxis bands = ModeAxis::of(tensor, 2);
    Figure maps = cardsFigure("Maps", "Principal components", scores.columns());
    for (std::size_t c = 0; c < std::min(scores.columns(), mostCards); ++c) {
        Image image{.values = Numbers(scores.values.column(c)), .quantity = "Score"};
        chooseColours(image);
        addCard(maps, mapPanel(tensor, componentTitle(result, c), image),
                {"Loading of " + partName(result, c, QString("PC%1").arg(c + 1)),
                 bands.axis,
                 {"Loading"},
                 {{.x = bands.positions, .y = Numbers(result.table("loadings").values.column(c))}}});
    }
    return {maps, scatter};
}

std::vector<Figure> cubeClusterFigures(const catalog::Outcome& outcome)
{
    const auto& tensor = std::get<Tensor>(*outcome.prepared);
    const Result& result = outcome.result;
    const std::size_t k = result.table("clusters").rows();
    const ModeAxis bands = ModeAxis::of(tensor, tensor.axes.size() - 1);
    const bool pearson = outcome.recipe.parameters.at("distance") == "pearson";
    Panel spectra{k > distinctColours ? QString("Centroids of the %1 largest").arg(distinctColours) : "Centroids",
                  bands.axis,
                  {pearson ? "Standardised value" : qText(tensor.valueName)}};
    for (std::size_t c = 0; c < std::min<std::size_t>(k, distinctColours); ++c) {
        spectra.series.push_back(profileOf(result, c, bands.positions).back());
        spectra.series.back().name = partName(result, c, QString::number(c + 1));
        spectra.series.back().link = Link{Domain::Columns};
        spectra.series.back().isDashed = true;
    }
    if (!tensor.isImage)
        return {{"Clusters", "Clusters", {spectra}}};
    QStringList names;
    for (const std::string& name : result.names)
        names << qText(name);
    Panel map = mapPanel(tensor, "Cluster of each pixel",
                         {.colours = Image::Colours::Categories,
                          .values = Numbers(result.table("assignments").column("cluster")),
                          .range = {1, double(k)},
                          .quantity = "Cluster",
                          .categoryNames = names});
    map.area = {0, 0, 0.56, 1};
    spectra.area = {0.56, 0, 0.44, 1};
    return {{"Clusters", "Clusters", {map, spectra}, {960, 480}}};
}

} // namespace spectau::ui
