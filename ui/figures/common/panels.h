#pragma once

#include "pipeline/recipe.h"
#include "ui/plot/model/figure.h"

/// Panels that the figures of tables, cubes and graphs have in common.
namespace spectau::ui {

/// For a figure with a card for each component or cluster.
inline constexpr std::size_t mostCards = 24;

[[nodiscard]] std::function<QString(std::size_t)> textsOf(const Labels& labels);

/// The rows in which some column is the text, or one of its words, in any case; if there is none, those that hold it.
[[nodiscard]] std::vector<std::size_t> rowsMatching(const std::vector<Labels>& columns, const std::string& text);

/// An axis with a named position for each label; a plain one if the labels are just 1, 2, 3...
[[nodiscard]] Axis axisOf(const QString& title, const Labels& labels);

/// What the user calls a component or a cluster, from 0; else `usual`.
[[nodiscard]] QString partName(const Result& result, std::size_t part, const QString& usual);
/// The panel of one component or cluster, marked if the user has named that.
[[nodiscard]] Panel ofPart(Panel panel, const Result& result, std::size_t part);

/// Whether the points of a PCA or a clustering are the dataset's rows or its columns; and so what its variables are.
[[nodiscard]] Domain pointsOf(const pipeline::AnalysisRecord& record);
[[nodiscard]] Domain variablesOf(const pipeline::AnalysisRecord& record);

/// "PC1" and "PC1 (41.2%)", for a component from 0.
[[nodiscard]] QString componentName(const Result& pca, std::size_t component);
[[nodiscard]] QString componentTitle(const Result& pca, std::size_t component);

/// A panel of scores beside the scree.
[[nodiscard]] Figure scoresFigure(const Result& pca, Panel scores);

/// One component against another, from 0; if the result has only one, its scores in order.
[[nodiscard]] Panel scoresPanel(const pipeline::AnalysisRecord& record, std::size_t across = 0, std::size_t up = 1);

/// Horizontal bars with their names, of the `count` largest values by magnitude.
[[nodiscard]] Panel topPanel(const Labels& names, const std::vector<double>& values, std::size_t count,
                             std::optional<Domain> domain);

/// A cluster's centroid within a band of one standard deviation, along `positions`.
[[nodiscard]] std::vector<Series> profileOf(const Result& clusters, std::size_t cluster, const Numbers& positions);

/// On a linear scale a few large counts would leave all else one colour, so raw values are shown as log2(x + 1).
[[nodiscard]] Array onShownScale(const Array& values, bool isRaw);

/// An image of signed values is centred on zero. Either kind is clipped at the 1st and 99th percentiles.
void chooseColours(Image& image);

/// Marks the point of a curve that an analysis suggests.
[[nodiscard]] Series suggestionOn(const Series& curve, double x);

} // namespace spectau::ui
