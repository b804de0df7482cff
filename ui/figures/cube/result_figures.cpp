#include "analyses/common/result_views.h"
#include "analyses/cube/model.h"
#include "base/text.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/cube/cube_figures.h"
#include "ui/figures/cube/landscapes.h"
#include "ui/figures/cube/pictures.h"
#include "ui/figures/cube/spectral_axes.h"
#include "ui/figures/nouns.h"
#include "ui/figures/prediction/prediction_figures.h"
#include "ui/plot/model/colours.h"

#include <numeric>

namespace spectau::ui {
namespace {

Figure cardsFigure(const QString& name, const QString& subject, std::size_t components)
{
    const QString cut = components > mostCards ? QString(", strongest %1 of %2").arg(mostCards).arg(components) : "";
    return {name + cut, subject + cut, {}, {640, 200}, 2, name};
}

void addCard(Figure& figure, Panel map, Panel spectrum)
{
    map.area = {0, 0, 0.42, 1};
    spectrum.area = {0.42, 0, 0.58, 1};
    spectrum.series[0].link = Link{Domain::Columns};
    figure.panels.push_back(std::move(map));
    figure.panels.push_back(std::move(spectrum));
}

/// The maps of a figure of cards over one plot of all their spectra, which then comes before the cards. The two share
/// their edits.
std::vector<Figure> withOverview(Figure cards, const QStringList& names, const QString& plotTitle)
{
    if (cards.cards() > distinctColours)
        return {cards};
    Figure all{.name = cards.name, .title = cards.title, .cardSize = {960, 540}, .key = cards.key};
    Panel spectra{
        .title = plotTitle, .x = cards.panels[1].x, .y = cards.panels[1].y, .key = "spectra", .isTitleObvious = true};
    for (std::size_t card = 0; card < cards.cards(); ++card) {
        all.panels.emplace_back(cards.panels[2 * card]).key = QString::number(2 * card + 1);
        const std::vector<Series>& own = cards.panels[2 * card + 1].series;
        for (std::size_t s = 0; s < own.size(); ++s) {
            Series& series = spectra.series.emplace_back(own[s]);
            series.name = s == 0 ? names[qsizetype(card)] : QString();
            series.key = QString("/%1/%2").arg(2 * card + 2).arg(s + 1);
            series.colour = int(card);
            series.isDashed = false;
            series.look = s == 0 ? Series::Look() : Series::Look{.dashes = Dashes::Dotted, .width = 1.2};
        }
    }
    if (spectra.series.size() > cards.cards())
        spectra.series.push_back({.name = "Library", .colour = Series::grey, .look = {.dashes = Dashes::Dotted}});
    all.panels.push_back(std::move(spectra));
    fitMaps(all);
    cards.name = "One by one";
    return {all, cards};
}

/// The user's name for a component, or else that of a close match in the library, if no other component is closer to
/// it.
QString materialName(const Result& result, std::size_t component)
{
    constexpr double mostAngle = 0.15;
    QString usual = QString("%1 %2").arg(cube::hasFractions(result) ? "Material" : "Component").arg(component + 1);
    if (!result.has("matches"))
        return partName(result, component, usual);
    const Table& matches = result.table("matches");
    const std::vector<double> angles = matches.column("angle");
    const Labels& spectra = matches.rowAnnotations[0].values;
    if (const auto row = matches.ids.find(std::to_string(component + 1)); row && angles[*row] < mostAngle) {
        bool isClosest = true;
        for (std::size_t other = 0; other < angles.size(); ++other)
            isClosest &= spectra[other] != spectra[*row] || !(angles[other] < angles[*row]);
        usual = isClosest ? qText(spectra[*row]) : usual;
    }
    return partName(result, component, usual);
}

void addMatch(Panel& panel, const Result& result, std::size_t component)
{
    const Table& matches = result.table("matches");
    if (const auto row = matches.ids.find(std::to_string(component + 1))) {
        panel.series[0].name = "Fitted";
        panel.series.push_back({.name = qText(matches.rowAnnotations[0].values[*row] + ", " +
                                              readable(matches.column("angle")[*row], 2) + " rad"),
                                .x = panel.series[0].x,
                                .y = Numbers(result.table("matched").values.column(component)),
                                .colour = 1,
                                .isDashed = true});
    }
}

/// The scatter beside the first of its scores as a map, so that a selection in either lights up the other.
Figure scatterFigure(const pipeline::AnalysisRecord& record)
{
    const std::size_t count = record.result.table("scores").columns();
    const auto make = [record](const Settings& settings, const Settings&) {
        const auto& tensor = std::get<Tensor>(*record.prepared);
        const std::size_t across = chosenIn(settings, "across");
        Panel scores = scoresPanel(record, across, chosenIn(settings, "up"));
        scores.series[0].label = [columns = tensor.values.shape()[1]](std::size_t i) {
            return QString("Row %1, column %2").arg(i / columns + 1).arg(i % columns + 1);
        };
        Image image{.values = Numbers(record.result.table("scores").values.column(across)), .quantity = "Score"};
        chooseColours(image);
        Panel map = mapPanel(tensor, componentTitle(record.result, across), image);
        scores.area = {0, 0, 0.5, 1};
        scores.hint = "select points to find them in the image";
        map.area = {0.5, 0, 0.5, 1};
        return Figure{"Scores", "Scores", {scores, map}, {960, 460}};
    };
    return figureOf({.controls = {numberControl("across", "Across", 0, count), numberControl("up", "Up", 1, count)},
                     .make = make,
                     .settingsKey = "view of the scores"});
}

/// The components that get a card: the strongest, in the result's own order.
std::vector<std::size_t> shownOf(const std::vector<double>& weights)
{
    std::vector<std::size_t> shown(weights.size());
    std::iota(shown.begin(), shown.end(), 0);
    std::ranges::stable_sort(shown, std::greater(), [&](std::size_t r) { return weights[r]; });
    shown.resize(std::min(shown.size(), mostCards));
    std::ranges::sort(shown);
    return shown;
}

Image mapOf(const Array& maps, std::size_t component, bool areFractions)
{
    const std::size_t rows = maps.shape()[1];
    std::vector<double> values(rows * maps.columns());
    maps.readRows({component * rows, (component + 1) * rows}, values.data());
    if (areFractions)
        return {.values = Numbers(std::move(values)), .range = {0, 1}, .quantity = "Fraction"};
    const double high = percentile(values, 0.999);
    const double top = high > 0 ? high : std::max(percentile(values, 1), 1e-300);
    return {.values = Numbers(std::move(values)), .range = {0, top}, .quantity = "Amount"};
}

std::vector<Figure> mapsAndSpectra(const Tensor& tensor, const Result& result, bool isInUnit)
{
    const std::vector<double> weights = result.table("weights").column("weight");
    const ModeAxis bands = ModeAxis::of(tensor, 2);
    Figure figure =
        cardsFigure("Factors", cube::hasFractions(result) ? "Materials" : "Non-negative factors", weights.size());
    // The fractions are derived here, since a result in an older project has only the maps.
    const Array maps = cube::hasFractions(result) ? cube::fractionsOf(result.array("maps")) : result.array("maps");
    QStringList names;
    for (const std::size_t r : shownOf(weights)) {
        names << materialName(result, r);
        addCard(figure, ofPart(mapPanel(tensor, names.back(), mapOf(maps, r, cube::hasFractions(result))), result, r),
                ofPart({"Spectrum of " + names.back(),
                        bands.axis,
                        {isInUnit                     ? qText(nameOf(tensor.valueKind))
                         : cube::hasFractions(result) ? "Normalised spectrum"
                                                      : "Loading"},
                        {{.x = bands.positions, .y = Numbers(result.table("spectra").values.column(r + 1))}}},
                       result, r));
        if (result.has("matched"))
            addMatch(figure.panels.back(), result, r);
    }
    figure.linksMaps = true;
    return withOverview(std::move(figure), names, "Spectra");
}

Figure panelForEachMode(const Dataset& data, const Result& result, const Nouns& nouns)
{
    const auto* tensor = std::get_if<Tensor>(&data);
    const std::size_t rank = result.table("weights").rows();
    Figure figure{"Factors", "Non-negative factors", {}, {440, 260}, 1};
    if (rank > distinctColours)
        figure.title += QString(", first %1 of %2").arg(distinctColours).arg(rank);
    for (std::size_t mode = 0; mode < (tensor ? tensor->axes.size() : 2); ++mode) {
        const Table& factor = result.table("factor_" + std::to_string(mode + 1));
        const QString noun = nouns.in(mode == 0 ? "Row" : "Column");
        const bool isSpectrum = !tensor && mode == 1 && std::get<Table>(data).bands;
        ModeAxis axis =
            tensor ? ModeAxis::of(*tensor, mode) : ModeAxis{axisOf(noun, factor.ids), sequence(factor.rows())};
        if (isSpectrum)
            axis = ModeAxis::ofBands(data);
        Panel panel{tensor ? qText(tensor->axes[mode].name) : noun + "s", axis.axis, {"Loading"}};
        const bool isList = !tensor && !isSpectrum &&
                            factor.rows() > 200; // Neighbouring rows of a table have nothing to do with each other.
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
              {.title = "Iteration", .isWhole = true},
              {.title = "Relative error", .isLog = true},
              {{.x = Numbers(std::move(sweeps)), .y = Numbers(std::move(errors))}}}}};
}

} // namespace

std::vector<Figure> factorFigures(const pipeline::AnalysisRecord& record)
{
    const auto* tensor = std::get_if<Tensor>(record.prepared.get());
    const Result& result = record.result;
    Settings parameters = record.recipe.parameters;
    const bool hasProfiles = FactorView::isOfForm(result, FactorView::Form::Profiles);
    std::vector<Figure> figures;
    if (tensor && (tensor->isImage || !hasProfiles)) {
        figures =
            mapsAndSpectra(*tensor, result, record.recipe.analysis == "unmix" || parameters["sum-to-one"] == "true");
        figures.push_back(compositeFigure(*tensor, result, "component"));
    }
    if (hasProfiles) {
        Figure modes = panelForEachMode(*record.prepared, result, Nouns::of(record));
        if (!figures.empty())
            modes = {"Axes", modes.title + " by axis", modes.panels, modes.cardSize, 1};
        figures.push_back(modes);
        if (tensor && hasLandscapes(*tensor))
            figures.push_back(componentLandscapes(*tensor, result));
        if (tensor && result.has("split_half"))
            figures.push_back(splitHalfFigure(*tensor, result));
        if (tensor && result.has("fmax"))
            figures.push_back(fmaxFigure(*tensor, result));
    }
    if (tensor && result.has("band_error"))
        figures.push_back(errorFigure(*tensor, result));
    if (result.has("convergence") && result.table("convergence").rows() > 1)
        figures.push_back(convergenceFigure(result));
    return figures;
}

std::vector<Figure> cubePcaFigures(const pipeline::AnalysisRecord& record)
{
    const auto& tensor = std::get<Tensor>(*record.prepared);
    const Result& result = record.result;
    const Table& scores = result.table("scores");
    if (!tensor.isImage)
        return {scoresFigure(result, scoresPanel(record))};

    const ModeAxis bands = ModeAxis::of(tensor, 2);
    const bool isMnf = ComponentView::of(result)->method == ComponentView::Method::Mnf;
    Figure maps = cardsFigure("Maps", isMnf ? "Minimum noise fraction" : "Principal components", scores.columns());
    QStringList names;
    for (std::size_t c = 0; c < std::min(scores.columns(), mostCards); ++c) {
        names << componentName(result, c);
        Image image{.values = Numbers(scores.values.column(c)), .quantity = "Score"};
        chooseColours(image);
        const double reach = std::max(-image.range.low, image.range.high);
        image.colours = Image::Colours::Signed;
        image.range = {-reach, reach};
        addCard(maps, mapPanel(tensor, componentTitle(result, c), image),
                ofPart({"Loading of " + names.back(),
                        bands.axis,
                        {"Loading"},
                        {{.x = bands.positions, .y = Numbers(result.table("loadings").values.column(c))}}},
                       result, c));
    }
    maps.linksMaps = true;
    Figure scree = scoresFigure(result, {});
    scree = {"Scree", "Variance", {scree.panels.back()}, {640, 420}};
    scree.panels[0].area = {0, 0, 1, 1};
    std::vector<Figure> figures = withOverview(maps, names, "Loadings");
    figures.insert(figures.end(), {scatterFigure(record), compositeFigure(tensor, result, "component"), scree});
    if (result.has("band_error"))
        figures.push_back(errorFigure(tensor, result));
    if (result.has("influence"))
        figures.push_back(influenceFigure(record));
    return figures;
}

std::vector<Figure> cubeClusterFigures(const pipeline::AnalysisRecord& record)
{
    const auto& tensor = std::get<Tensor>(*record.prepared);
    const Result& result = record.result;
    const std::size_t k = result.table("clusters").rows();
    const ModeAxis bands = ModeAxis::of(tensor, tensor.axes.size() - 1);
    const bool pearson = record.recipe.parameters.at("distance") == "pearson";
    Panel spectra{k > distinctColours ? QString("Centroids of the %1 largest").arg(distinctColours) : "Centroids",
                  bands.axis,
                  {pearson ? "Standardised value" : qText(nameOf(tensor.valueKind))}};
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
    Figure figure{"Clusters", "Clusters", {map, spectra}, {960, 480}};
    fitMaps(figure);
    return {figure};
}

} // namespace spectau::ui
