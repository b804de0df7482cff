// The figures of regions and of classes.

#include "analyses/prediction/classes.h"
#include "data/spectral_table.h"
#include "ui/figures/common/groupings.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/cube/pictures.h"
#include "ui/figures/cube/spectral_axes.h"
#include "ui/figures/prediction/prediction_figures.h"
#include "ui/plot/model/typeset.h"

#include <numeric>

namespace spectau::ui {
namespace {

using ClassList = std::vector<prediction::Class>;

/// The names of regions are typed by the user. Those from files stay as they are.
QString shownNameOf(const prediction::Class& each, const pipeline::AnalysisRecord& record)
{
    return record.recipe.parameters.contains("regions") ? typeset(each.name) : qText(each.name);
}

Panel classMeansPanel(const pipeline::AnalysisRecord& record, const ClassList& classes)
{
    const Dataset& data = *record.prepared;
    const auto* table = std::get_if<Table>(&data);
    const ModeAxis bands = ModeAxis::ofBands(data);
    Panel panel{.title = bandsOf(data) ? "Mean spectra" : "Means",
                .x = bands.axis,
                .y = {qText(nameOf(table ? table->valueKind : std::get<Tensor>(data).valueKind))},
                .note = "± standard deviation",
                .isTitleObvious = true};
    for (std::size_t c = 0; c < classes.size(); ++c) {
        const std::string column = fmt::format("c{}", c + 1);
        Series line{.style = bands.positions.size() < 15 ? Series::Style::LineAndPoints : Series::Style::Line,
                    .x = bands.positions,
                    .y = Numbers(record.result.table("means").column(column))};
        colourAsClass(line, c, classes[c].colour);
        std::vector<double> lower = record.result.table("spreads").column(column);
        std::vector<double> upper = lower;
        std::ranges::transform(line.y, lower, lower.begin(), std::minus());
        std::ranges::transform(line.y, upper, upper.begin(), std::plus());
        Series band = line;
        band.style = Series::Style::Band;
        band.lower = Numbers(std::move(lower));
        band.upper = Numbers(std::move(upper));
        band.key = "spread " + qText(classes[c].name);
        line.key = qText(classes[c].name);
        line.name = shownNameOf(classes[c], record);
        line.link = Link{Domain::Columns};
        panel.series.push_back(std::move(line));
        if (classes.size() <= 8)
            panel.series.push_back(std::move(band));
    }
    panel.note = classes.size() <= 8 ? panel.note : QString();
    return panel;
}

/// It is the map's legend too.
Panel classSharesPanel(const Result& result, const ClassList& classes)
{
    const std::vector<double> shares = result.table("class_summary").column("share");
    std::vector<std::string> names(classes.size());
    std::ranges::transform(classes, names.begin(), &prediction::Class::name);
    Panel panel{.title = "Share of each class",
                .x = {"Share", "%"},
                .y = {.isReversed = true, .category = textsOf(names), .categories = names.size()},
                .isTitleObvious = true};
    for (std::size_t c = 0; c < classes.size(); ++c)
        colourAsClass(panel.series.emplace_back(Series{.style = Series::Style::HorizontalBars,
                                                       .x = sequence(1, 100 * shares[c]),
                                                       .y = sequence(1, double(c + 1))}),
                      c, classes[c].colour);
    return panel;
}

Panel classMapPanel(const Tensor& tensor, const Result& result, const ClassList& classes)
{
    Image image{.colours = Image::Colours::Categories, .range = {1, double(classes.size())}, .quantity = "Class"};
    std::map<double, double> places;
    for (const prediction::Class& each : classes) {
        image.categoryNames << qText(each.name);
        image.categoryColours.push_back(each.colour);
        places[double(each.number)] = double(image.categoryColours.size());
    }
    std::vector<double> values = result.array("classes").toVector();
    for (double& value : values)
        value = places.contains(value) ? places[value] : missingValue;
    image.values = Numbers(std::move(values));
    return mapPanel(tensor, "Class of each pixel", image);
}

Panel confusionPanel(const Table& confusion)
{
    const Array shares = confusion.values.mapped([](std::span<double> row) {
        const double total = std::reduce(row.begin(), row.end());
        for (double& count : row)
            count /= total;
    });
    const auto namedAxis = [](const QString& title, const Labels& names) {
        return Axis{.title = title, .category = textsOf(names), .categories = names.size()};
    };
    Panel panel{.title = "Confusion, cross-validated",
                .x = namedAxis("Classified as", confusion.names),
                .y = namedAxis("True class", confusion.ids),
                .image = Image{.rows = confusion.rows(),
                               .columns = confusion.columns(),
                               .values = Numbers(shares.toVector()),
                               .quantity = "Share of the true class",
                               .hasSquareCells = false,
                               .writesValues = true}};
    panel.x.slantsLabels = panel.y.isReversed = true;
    return panel;
}

Figure confidenceFigure(const Tensor& tensor, const Result& result)
{
    const std::string rule = spectau::textOf(result.summary, "rule");
    const Numbers values(result.array("confidence").toVector());
    Image image{.values = values, .quantity = rule == "lda" ? "Probability" : "Membership"};
    if (rule == "angle")
        image = {.values = values,
                 .range = {0, stretchOf(values, 0, 0.99).high},
                 .quantity = "Angle (rad)",
                 .map = ColourMap::Magma};
    Figure figure{"Confidence",
                  "Confidence of each class",
                  {mapPanel(tensor, rule == "angle" ? "Angle to the nearest class" : "Confidence in the class", image)},
                  {640, 540}};
    fitMaps(figure);
    return figure;
}

Figure besideEachOther(const QString& title, Panel left, Panel right, double share)
{
    left.area = {0, 0, share, 1};
    right.area = {share, 0, 1 - share, 1};
    return {"Classes", title, {std::move(left), std::move(right)}, {960, 480}};
}

} // namespace

std::vector<Figure> regionFigures(const pipeline::AnalysisRecord& record)
{
    return {{"Regions", "Spectra of the regions", {classMeansPanel(record, prediction::classesOf(record.result))}}};
}

std::vector<Figure> classFigures(const pipeline::AnalysisRecord& record)
{
    const Result& result = record.result;
    const ClassList classes = prediction::classesOf(result);
    const Panel legend = result.has("means") ? classMeansPanel(record, classes) : classSharesPanel(result, classes);
    const auto* tensor = std::get_if<Tensor>(record.prepared.get());
    if (!tensor)
        return {result.has("confusion")
                    ? besideEachOther("Classes", confusionPanel(result.table("confusion")), legend, 0.48)
                    : Figure{"Classes", "Classes", {legend}}};
    std::vector<Figure> figures{besideEachOther("Class map", classMapPanel(*tensor, result, classes), legend, 0.56)};
    fitMaps(figures[0]);
    if (result.has("confusion"))
        figures.push_back({"Confusion", "Confusion matrix", {confusionPanel(result.table("confusion"))}, {640, 520}});
    figures.push_back(confidenceFigure(*tensor, result));
    return figures;
}

} // namespace spectau::ui
