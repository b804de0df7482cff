#include "cluster/points.h"

#include "base/error.h"

#include <cmath>

namespace spectau::cluster {

void describeDistance(Describer& describer, Distance& distance)
{
    describer.add(
        distance,
        {"distance", "Distance", "Pearson groups points by the shape of their profiles, whatever their level"},
        {{"euclidean", "Euclidean"}, {"pearson", "Pearson"}});
}

Subjects Subjects::of(Observations observations, Distance distance, Run& run)
{
    const bool pearson = distance == Distance::Pearson;
    if (pearson)
        observations.values = standardisedRows(observations.values);
    Survey survey = Survey::of(observations.values, run);
    if (survey.rows.empty() && pearson)
        throw InputError("every {} is constant or empty, so none has a correlation; use --distance euclidean",
                         observations.noun);
    if (survey.rows.empty())
        throw InputError("every {} is empty", observations.noun);
    warnOfLeftOut(run, observations.ids, survey.rows, observations.noun,
                  pearson ? "with no correlation, being constant or empty" : "whose cells are all missing");
    return {std::move(observations), std::move(survey)};
}

Points Points::of(const Array& values, const Survey& survey, const Run& run)
{
    const double span = std::ranges::max(survey.spans);
    Points points{.count = survey.rows.size(),
                  .dimensions = survey.columns.size(),
                  .padded = roundUp(survey.columns.size(), run.team().vectorWidth()),
                  .hasGaps = survey.hasGaps,
                  .unit = span > 0 ? span : 1};
    const auto packed = SharedSpan<float>::allocate(points.count * points.pitch());
    const double scale = 1 / points.unit;
    forEachKeptRow(values, survey, run, [&](std::size_t i, std::span<double> row) {
        const std::span<float> point = packed.subspan(i * points.pitch(), points.pitch());
        std::ranges::fill(point, 0.0F);
        for (std::size_t j = 0; j < row.size(); ++j) {
            if (!std::isfinite(row[j]))
                continue;
            point[j] = float((row[j] - survey.means[survey.columns[j]]) * scale);
            if (points.hasGaps)
                point[points.padded + j] = 1;
        }
    });
    points.values = packed;
    return points;
}

Array standardisedRows(const Array& values)
{
    return values.mapped([](std::span<double> row) {
        // Sums are taken about one of the row's own values, so that a constant row gives exactly 0.
        const auto first = std::ranges::find_if(row, [](double value) { return std::isfinite(value); });
        const double origin = first == row.end() ? 0 : *first;
        double sum = 0;
        double count = 0;
        for (double& value : row) {
            value = std::isfinite(value) ? value - origin : missingValue;
            sum += std::isnan(value) ? 0 : value;
            count += std::isnan(value) ? 0 : 1;
        }
        double squares = 0;
        for (double& value : row) {
            value -= sum / count;
            squares += std::isnan(value) ? 0 : value * value;
        }
        const double scale = squares > 0 ? std::sqrt(count / double(row.size()) / squares) : missingValue;
        for (double& value : row)
            value *= scale;
    });
}

} // namespace spectau::cluster
