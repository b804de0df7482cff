#include "ui/figures/common/panels.h"

#include "analyses/common/result_views.h"
#include "base/text.h"
#include "ui/plot/model/colours.h"
#include "ui/plot/model/typeset.h"

#include <cmath>
#include <numeric>

namespace spectau::ui {
namespace {

Panel screePanel(const Result& pca)
{
    std::vector<double> shares = pca.table("variance").column("explained");
    for (double& share : shares)
        share *= 100;
    std::vector<double> running(shares.size());
    std::partial_sum(shares.begin(), shares.end(), running.begin());
    const Numbers components = sequence(shares.size());
    return {"Scree",
            {.title = "Component", .isWhole = true, .range = Interval{0.4, double(shares.size()) + 0.6}},
            {.title = "Variance explained", .unit = "%"},
            {{.name = "Each",
              .style = Series::Style::Bars,
              .x = components,
              .y = Numbers(std::move(shares)),
              .colour = Series::grey},
             {.name = "Cumulative",
              .style = Series::Style::LineAndPoints,
              .x = components,
              .y = Numbers(std::move(running)),
              .colour = inkColour,
              .look = {.marker = Marker::Circle}}}};
}

} // namespace

std::function<QString(std::size_t)> textsOf(const Labels& labels)
{
    return [labels](std::size_t i) { return qText(labels[i]); };
}

std::vector<std::size_t> rowsMatching(const std::vector<Labels>& columns, const std::string& text)
{
    std::vector<std::size_t> same;
    std::vector<std::size_t> holding;
    const std::string query = toLower(text);
    std::vector<std::string_view> words = split(query, ",; ");
    words.push_back(trimmed(query));
    for (std::size_t row = 0; row < columns[0].size() && !words.back().empty(); ++row) {
        bool isSame = false;
        bool holds = false;
        for (const Labels& column : columns) {
            const std::string own = toLower(column[row]);
            isSame |= std::ranges::count(words, own) > 0;
            holds |= contains(own, words.back());
        }
        if (isSame || holds)
            (isSame ? same : holding).push_back(row);
    }
    return same.empty() ? holding : same;
}

Axis axisOf(const QString& title, const Labels& labels)
{
    if (labels[0] == "1" && labels[labels.size() - 1] == std::to_string(labels.size()))
        return {.title = title, .isWhole = true};
    return {.title = title, .category = textsOf(labels), .categories = labels.size()};
}

QString partName(const Result& result, std::size_t part, const QString& usual)
{
    return part < result.names.size() && !result.names[part].empty() ? typeset(result.names[part]) : usual;
}

Panel ofPart(Panel panel, const Result& result, std::size_t part)
{
    panel.isNamedByUser = !partName(result, part, {}).isEmpty();
    return panel;
}

Domain pointsOf(const pipeline::AnalysisRecord& record)
{
    const Settings& parameters = record.recipe.parameters;
    return parameters.contains("observations") && parameters.at("observations") == "columns" ? Domain::Columns
                                                                                             : Domain::Rows;
}

Domain variablesOf(const pipeline::AnalysisRecord& record)
{
    return pointsOf(record) == Domain::Rows ? Domain::Columns : Domain::Rows;
}

QString componentName(const Result& pca, std::size_t component)
{
    const std::optional<ComponentView> components = ComponentView::of(pca);
    const bool isMnf = components && components->method == ComponentView::Method::Mnf;
    const QString usual = QString(isMnf ? "MNF%1" : "PC%1").arg(component + 1);
    if (pca.has("rotations"))
        return QString("LV%1").arg(component + 1);
    return ClusterView::of(pca) ? usual : partName(pca, component, usual);
}

QString componentTitle(const Result& pca, std::size_t component)
{
    const double percent = 100 * pca.table("variance").column("explained")[component];
    return QString("%1 (%2%)")
        .arg(componentName(pca, component),
             percent < 0.01 ? "<0.01" : QString::number(percent, 'f', percent < 1 ? 2 : 1));
}

Figure scoresFigure(const Result& pca, Panel scores)
{
    Figure figure{"Scores",
                  pca.has("rotations") ? "Latent variables" : "Principal components",
                  {std::move(scores), screePanel(pca)},
                  {940, 500}};
    figure.panels[0].area = {0, 0, 0.66, 1};
    figure.panels[1].area = {0.66, 0, 0.34, 1};
    for (Panel& panel : figure.panels)
        panel.isTitleObvious = true;
    return figure;
}

Panel scoresPanel(const pipeline::AnalysisRecord& record, std::size_t across, std::size_t up)
{
    const Result& pca = record.result;
    const Table& scores = pca.table("scores");
    const Numbers first(scores.values.column(across));
    Series points{.style = Series::Style::Points, .label = textsOf(scores.ids), .link = Link{pointsOf(record)}};
    if (scores.columns() == 1) {
        points.x = sequence(first.size());
        points.y = first;
        return {"Scores", {.title = "Position in the file", .isWhole = true}, {componentTitle(pca, 0)}, {points}};
    }
    points.x = first;
    points.y = Numbers(scores.values.column(up));
    return {"Scores", {componentTitle(pca, across)}, {componentTitle(pca, up)}, {points}};
}

Panel topPanel(const Labels& names, const std::vector<double>& values, std::size_t count, std::optional<Domain> domain)
{
    std::vector<std::uint32_t> order;
    for (std::uint32_t i = 0; i < values.size(); ++i)
        if (std::isfinite(values[i]))
            order.push_back(i);
    count = std::min(count, order.size());
    std::ranges::partial_sort(order, order.begin() + std::ptrdiff_t(count), {},
                              [&](std::uint32_t i) { return std::pair(-std::abs(values[i]), i); });
    order.resize(count);
    std::vector<double> lengths(count);
    std::ranges::transform(order, lengths.begin(), [&](std::uint32_t i) { return values[i]; });
    return {.y = {.isReversed = true,
                  .category = textsOf(names.picked(order)),
                  .categories = count,
                  .range = Interval{0.5, double(std::max<std::size_t>(count, 5)) + 0.5}},
            .series = {{.style = Series::Style::HorizontalBars,
                        .x = Numbers(std::move(lengths)),
                        .y = sequence(count),
                        .link = domain ? std::optional(Link{*domain, SharedSpan<const std::uint32_t>(order)})
                                       : std::nullopt}}};
}

std::vector<Series> profileOf(const Result& clusters, std::size_t cluster, const Numbers& positions)
{
    const Numbers centroid(clusters.table("centroids").values.row(cluster));
    std::vector<double> lower = clusters.table("spreads").values.row(cluster);
    std::vector<double> upper = lower;
    for (std::size_t j = 0; j < centroid.size(); ++j) {
        lower[j] = centroid[j] - lower[j];
        upper[j] += centroid[j];
    }
    const int colour = cluster < distinctColours ? int(cluster) : Series::grey;
    return {{.style = Series::Style::Band,
             .x = positions,
             .y = centroid,
             .lower = Numbers(std::move(lower)),
             .upper = Numbers(std::move(upper)),
             .colour = colour},
            {.style = centroid.size() <= 24 ? Series::Style::LineAndPoints : Series::Style::Line,
             .x = positions,
             .y = centroid,
             .colour = colour}};
}

Array onShownScale(const Array& values, bool isRaw)
{
    return !isRaw ? values : values.mapped([](std::span<double> row) {
        std::ranges::transform(row, row.begin(), [](double x) { return std::log2(x + 1); });
    });
}

void chooseColours(Image& image)
{
    Interval range{percentile(image.values, 0.01), percentile(image.values, 0.99)};
    if (!(range.width() > 0))
        range = {percentile(image.values, 0), percentile(image.values, 1)};
    if (!(range.width() > 0))
        range = std::isfinite(range.low) && range.low != 0
                    ? Interval{std::min(0.0, 2 * range.low), std::max(0.0, 2 * range.low)}
                    : Interval{0, 1};
    const double reach = std::max(-range.low, range.high);
    image.colours = isSigned(range) ? Image::Colours::Signed : Image::Colours::Magnitude;
    image.range = isSigned(range) ? Interval{-reach, reach} : range;
}

Series suggestionOn(const Series& curve, double x)
{
    const auto place = std::ranges::find(curve.x, x);
    return {.name = "Suggested",
            .style = Series::Style::Points,
            .x = sequence(1, x),
            .y = sequence(1, place == curve.x.end() ? missingValue : curve.y[std::size_t(place - curve.x.begin())]),
            .colour = 1,
            .look = {.marker = Marker::Diamond, .markerScale = 1.5}};
}

} // namespace spectau::ui
