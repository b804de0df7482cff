// The figures of a table's principal components.

#include "analyses/common/result_views.h"
#include "base/text.h"
#include "data/moments.h"
#include "ui/figures/common/groupings.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/cube/spectral_axes.h"
#include "ui/figures/prediction/prediction_figures.h"
#include "ui/figures/table/table_figures.h"

#include <numbers>

namespace spectau::ui {
namespace {

constexpr std::size_t shapes = 7;

/// It holds 95% of a normal distribution with the points' mean and covariance. Empty for fewer than three.
QPolygonF ellipseAround(const Numbers& xs, const Numbers& ys)
{
    constexpr double radius = 2.4477468; // The root of the 95% point of χ² with two degrees of freedom.
    const Moments x = Moments::of(xs);
    const Moments y = Moments::of(ys);
    const double phase = std::acos(std::clamp(correlationOf(xs, ys), -1.0, 1.0));
    QPolygonF outline;
    for (int step = 0; step <= 72 && x.count > 2 && std::isfinite(phase); ++step) {
        const double angle = step * std::numbers::pi / 36;
        outline << QPointF(x.mean + radius * std::sqrt(x.variance()) * std::cos(angle),
                           y.mean + radius * std::sqrt(y.variance()) * std::cos(angle + phase));
    }
    return outline;
}

Groups withBlanksNamed(Groups groups)
{
    if (std::ranges::count(groups.of, Groups::none) > 0) {
        std::ranges::replace(groups.of, Groups::none, std::uint32_t(groups.names.size()));
        groups.names.emplace_back("(blank)");
    }
    return groups;
}

/// The scores of a PCA or a clustering, and what they can be told apart by.
struct Scatter {
    pipeline::AnalysisRecord record;
    std::vector<Groups> colourings;
    std::vector<Groups> shapings;

    static std::shared_ptr<const Scatter> of(const pipeline::AnalysisRecord& record)
    {
        const auto& table = std::get<Table>(*record.prepared);
        Scatter scatter{record, Groups::among(pointsOf(record) == Domain::Columns ? table.columnAnnotations
                                                                                  : table.rowAnnotations)};
        if (ClusterView::of(record.result))
            scatter.colourings.insert(scatter.colourings.begin(), clustersOf(record.result));
        for (Groups& groups : scatter.colourings) {
            if (!groups.numbers.empty())
                groups = inClasses(groups);
            else if (Groups forms = withBlanksNamed(groups); forms.names.size() <= shapes)
                scatter.shapings.push_back(std::move(forms));
        }
        return std::make_shared<const Scatter>(std::move(scatter));
    }

    [[nodiscard]] std::size_t components() const { return record.result.table("scores").columns(); }

    /// At first the colour is the first grouping, and the shape the next one that says something else.
    [[nodiscard]] std::vector<Parameter> controls(bool choosesAxes) const
    {
        std::vector<Parameter> all;
        for (const bool isX : {true, false})
            if (choosesAxes && components() > 2)
                all.push_back(
                    {.type = Parameter::Type::Integer,
                     .name = isX ? "x" : "y",
                     .label = std::string(record.result.has("rotations") ? "LV" : "PC") + (isX ? " across" : " up"),
                     .initial = isX ? "1" : "2",
                     .minimum = 1,
                     .maximum = double(components())});
        all.push_back(groupControl("colour", "Colour", {{"none", "One colour"}}, colourings, "Colour: "));
        if (!colourings.empty() && (colourings[0].names.size() <= distinctColours || ClusterView::of(record.result)))
            all.back().initial = choiceOf(colourings[0]);
        all.push_back(groupControl("shape", "Shape", {{"none", "Shape as colour"}}, shapings, "Shape: "));
        const auto other = std::ranges::find_if(
            shapings, [&](const Groups& groups) { return groups.of != withBlanksNamed(colourings[0]).of; });
        if (other != shapings.end() && other->of.size() <= 100)
            all.back().initial = choiceOf(*other);
        std::vector<Choice> ellipses{{"no", "No ellipses"}, {"yes", "95% ellipses"}};
        ellipses.resize(components() > 1 ? 2 : 1);
        all.push_back(groupControl("ellipses", "Ellipses", ellipses));
        return all;
    }

    [[nodiscard]] Panel panel(std::size_t across, std::size_t up, const Settings& settings) const
    {
        Panel result = scoresPanel(record, across, up);
        Series all = result.series[0];
        const Labels& ids = record.result.table("scores").ids;
        const Labels names = pointsOf(record) == Domain::Columns ? shortened(ids) : ids;
        const Groups* colours = chosenGroups(colourings, settings.at("colour"));
        const Groups* forms = chosenGroups(shapings, settings.at("shape"));
        std::map<std::uint32_t, std::vector<std::uint32_t>> members;
        for (std::uint32_t i = 0; i < all.x.size(); ++i)
            if (!colours || std::isfinite(all.y[i]))
                members[colours ? colours->of[i] : 0].push_back(i);

        result.series.clear();
        for (const auto& [group, own] : members) {
            std::vector<double> x;
            std::vector<double> y;
            Series& series = result.series.emplace_back(all);
            for (const std::uint32_t i : own) {
                x.push_back(all.x[i]);
                y.push_back(all.y[i]);
                if (forms)
                    series.markers.push_back(Marker(forms->of[i]));
            }
            series.x = Numbers(std::move(x));
            series.y = Numbers(std::move(y));
            series.label = textsOf(names.picked(own));
            series.link = Link{pointsOf(record), SharedSpan<const std::uint32_t>(own)};
            series.outline = settings.at("ellipses") == "yes" ? ellipseAround(series.x, series.y) : QPolygonF();
            if (colours)
                colourAsGroup(series, *colours, group);
        }
        for (std::size_t group = 0;
             forms && forms->title != (colours ? colours->title : "") && group < forms->names.size(); ++group)
            result.series.push_back({.name = qText(forms->names[group]),
                                     .style = Series::Style::Points,
                                     .colour = Series::grey,
                                     .key = "shape " + qText(forms->names[group]),
                                     .markers = {Marker(group)},
                                     .heading = legendHeadingOf(*forms)});
        return result;
    }
};

std::size_t componentIn(const Settings& settings, const std::string& axis, std::size_t components)
{
    return settings.contains(axis)         ? std::size_t(toInteger(settings.at(axis)).value_or(1) - 1)
           : axis == "y" && components > 1 ? 1
                                           : 0;
}

/// All the figures of the scores share how their points are coloured.
Figure viewOf(const std::shared_ptr<const Scatter>& scatter, bool choosesAxes,
              Figure (*make)(const Scatter&, const Settings&))
{
    return figureOf({.controls = scatter->controls(choosesAxes),
                     .make = [=](const Settings& settings, const Settings&) { return make(*scatter, settings); },
                     .settingsKey = "view of the scores"});
}

Panel chosenPanel(const Scatter& scatter, const Settings& settings)
{
    return scatter.panel(componentIn(settings, "x", scatter.components()),
                         componentIn(settings, "y", scatter.components()), settings);
}

Figure pairsFigure(const Scatter& scatter, const Settings& settings)
{
    Figure pairs{"Pairs", "Pairs of components", {}, {440, 340}, 1};
    for (std::size_t up = 1; up < std::min<std::size_t>(scatter.components(), 5); ++up)
        for (std::size_t across = 0; across < up; ++across)
            pairs.panels.push_back(scatter.panel(across, up, settings));
    return pairs;
}

/// The longest loadings as rays, stretched to the reach of the scores.
Figure biplotFigure(const Scatter& scatter, const Settings& settings)
{
    const Table& loadings = scatter.record.result.table("loadings");
    const std::vector<double> across = loadings.values.column(componentIn(settings, "x", scatter.components()));
    const std::vector<double> up = loadings.values.column(componentIn(settings, "y", scatter.components()));
    std::vector<std::uint32_t> longest = evenlySpaced(across.size());
    const auto lengthOf = [&](std::uint32_t j) { return std::fmax(std::hypot(across[j], up[j]), 0); };
    const std::size_t count = std::min<std::size_t>(longest.size(), 10);
    std::ranges::partial_sort(longest, longest.begin() + std::ptrdiff_t(count), std::greater(), lengthOf);
    longest.resize(count);

    Panel panel = chosenPanel(scatter, settings);
    double reach = 0;
    for (const Series& series : panel.series)
        for (std::size_t i = 0; i < series.x.size(); ++i)
            reach = std::fmax(reach, std::hypot(series.x[i], series.y[i]));
    const double stretch = 0.8 * reach / lengthOf(longest[0]);
    std::array<std::vector<double>, 2> rays;
    std::array<std::vector<double>, 2> tips;
    Series ends{.style = Series::Style::Points,
                .colour = Series::grey,
                .label = textsOf(loadings.ids.picked(longest)),
                .link = Link{variablesOf(scatter.record), SharedSpan<const std::uint32_t>(longest)},
                .key = "loadings",
                .look = {.markerScale = 0.5}};
    for (const std::uint32_t j : longest) {
        ends.chosenLabels.emplace_back(tips[0].size(), qText(loadings.ids[j]));
        for (std::size_t axis = 0; axis < 2; ++axis) {
            tips[axis].push_back(stretch * (axis == 0 ? across : up)[j]);
            rays[axis].insert(rays[axis].end(), {0, tips[axis].back(), missingValue});
        }
    }
    ends.x = Numbers(tips[0]);
    ends.y = Numbers(tips[1]);
    panel.series.push_back({.name = qText("Loadings × " + readable(stretch, 3)),
                            .x = Numbers(rays[0]),
                            .y = Numbers(rays[1]),
                            .colour = Series::grey,
                            .key = "rays",
                            .look = {.width = 1}});
    panel.series.push_back(ends);
    panel.title = QString("Scores, and the %1 longest loadings").arg(count);
    return {"Biplot", "Biplot", {panel}};
}

bool hasBandsAsVariables(const pipeline::AnalysisRecord& record)
{
    return std::get<Table>(*record.prepared).bands && pointsOf(record) == Domain::Rows;
}

Figure loadingsFigure(const pipeline::AnalysisRecord& record)
{
    const Result& pca = record.result;
    const QString variable = Nouns::of(record).in(pointsOf(record) == Domain::Columns ? "Row" : "Column");
    const Table& loadings = pca.table("loadings");
    Figure figure{"Loadings", "Loadings", {}, {440, 250}, 1};
    const std::size_t count = pca.table("variance").rows();
    for (std::size_t c = 0; c < std::min(count, mostCards); ++c) {
        const std::vector<double> values = loadings.values.column(loadings.columns() - count + c);
        Panel panel{.x = axisOf(variable, shortened(loadings.ids)),
                    .y = {"Loading"},
                    .series = {{.style = Series::Style::Bars,
                                .x = sequence(loadings.rows()),
                                .y = Numbers(values),
                                .link = Link{variablesOf(record)}}}};
        if (hasBandsAsVariables(record)) {
            const ModeAxis bands = ModeAxis::ofBands(*record.prepared);
            panel.x = bands.axis;
            panel.series[0].style = Series::Style::Line;
            panel.series[0].x = bands.positions;
        } else if (loadings.rows() > 100) {
            panel = topPanel(loadings.ids, values, 8, variablesOf(record));
            panel.x.title = "Loading";
            panel.y.title = variable;
            panel.note = "the 8 largest";
        }
        panel.title = componentTitle(pca, c);
        figure.panels.push_back(std::move(panel));
    }
    return figure;
}

Figure associationsFigure(const Result& pca, const std::vector<Groups>& groupings)
{
    const Table& shares = pca.table("associations");
    std::vector<std::string> titles;
    for (std::size_t c = 0; c < shares.columns(); ++c)
        titles.push_back(componentTitle(pca, c).toStdString());
    std::vector<std::string> annotations = shares.ids.toVector();
    for (std::string& name : annotations)
        if (const auto groups = std::ranges::find(groupings, name, &Groups::title); groups != groupings.end())
            name = headingOf(*groups);
    Panel panel{.title = "The share of each component that an annotation explains",
                .x = axisOf("Component", titles),
                .y = axisOf("Annotation", annotations),
                .image = Image{.rows = shares.rows(),
                               .columns = shares.columns(),
                               .values = Numbers(shares.values.toVector()),
                               .quantity = "R²",
                               .hasSquareCells = false,
                               .writesValues = true}};
    panel.x.slantsLabels = panel.y.isReversed = true;
    return {"Annotations",
            "Components and annotations",
            {panel},
            {880, std::clamp(140 + 30.0 * double(shares.rows()), 240.0, 800.0)}};
}

} // namespace

std::vector<Figure> tablePcaFigures(const pipeline::AnalysisRecord& record)
{
    const std::shared_ptr<const Scatter> scatter = Scatter::of(record);
    const auto scores = [](const Scatter& own, const Settings& settings) {
        return scoresFigure(own.record.result, chosenPanel(own, settings));
    };
    std::vector<Figure> figures{viewOf(scatter, true, scores), loadingsFigure(record)};
    // A few samples show their outliers in the scores, and set no useful limits.
    if (record.result.has("influence") &&
        (hasBandsAsVariables(record) || record.result.table("influence").rows() >= 20))
        figures.push_back(influenceFigure(record));
    if (record.result.has("rotations"))
        return figures;
    if (scatter->components() > 1 && !hasBandsAsVariables(record))
        figures.push_back(viewOf(scatter, true, biplotFigure));
    if (scatter->components() > 2)
        figures.push_back(viewOf(scatter, false, pairsFigure));
    if (record.result.has("associations"))
        figures.push_back(associationsFigure(record.result, scatter->colourings));
    return figures;
}

Figure clusterScoresFigure(const pipeline::AnalysisRecord& record)
{
    return viewOf(Scatter::of(record), false, [](const Scatter& own, const Settings& settings) {
        Panel panel = chosenPanel(own, settings);
        panel.isTitleObvious = true;
        return Figure{"PCA", "Clusters on the first principal components", {panel}};
    });
}

} // namespace spectau::ui
