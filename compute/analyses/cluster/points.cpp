#include "analyses/cluster/points.h"

#include "base/error.h"
#include "data/gaps.h"
#include "data/moments.h"

#include <cmath>
#include <numeric>

namespace spectau::cluster {

void describeDistance(Describer& describer, Distance& distance)
{
    describer.add(
        distance,
        {"distance", "Distance", "Pearson groups points by the shape of their profiles, whatever their level"},
        {{"euclidean", "Euclidean"}, {"pearson", "Pearson"}});
}

ClusterInput ClusterInput::of(Observations observations, Distance distance, Run& run)
{
    const bool pearson = distance == Distance::Pearson;
    if (pearson)
        observations.values = standardisedRows(observations.values);
    Survey survey = Survey::of(observations.values, run);
    if (survey.rows.empty() && pearson)
        throw InputError("every {} is constant or empty, so none has a correlation", observations.noun)
            .withRemedy("use --distance euclidean");
    if (survey.rows.empty())
        throw InputError("every {} is empty", observations.noun);
    warnOfLeftOut(run, observations.ids, survey.rows, observations.noun,
                  pearson ? "with no correlation, being constant or empty" : "whose cells are all missing");
    return {std::move(observations), std::move(survey)};
}

std::vector<double> originsOf(const Array& values, const Survey& survey)
{
    std::vector<std::vector<double>> rows;
    for (const std::uint32_t i : evenlySpaced(survey.rows.size(), 31))
        rows.push_back(values.row(survey.rows[i]));
    std::vector<double> origins;
    std::vector<double> cells;
    for (const std::size_t j : survey.columns) {
        cells.clear();
        for (const std::vector<double>& row : rows)
            if (std::isfinite(row[j]))
                cells.push_back(row[j]);
        const auto middle = cells.begin() + std::ssize(cells) / 2;
        std::ranges::nth_element(cells, middle);
        origins.push_back(cells.empty() ? survey.means[j] : *middle);
    }
    return origins;
}

Points Points::of(const Array& values, const Survey& survey, const Run& run)
{
    const double span = std::ranges::max(survey.spans);
    Points points{.count = survey.rows.size(),
                  .dimensions = survey.columns.size(),
                  .padded = roundUp(survey.columns.size(), run.devices().vectorWidth()),
                  .hasGaps = survey.hasGaps,
                  .unit = span > 0 ? span : 1};
    points.own = run.devices().ownPart(points.count);
    const auto pack = [origins = originsOf(values, survey), scale = 1 / points.unit,
                       layout = points](std::span<const double> row, float* point) {
        std::fill_n(point, layout.pitch(), 0.0F);
        for (std::size_t j = 0; j < row.size(); ++j) {
            if (!std::isfinite(row[j]))
                continue;
            point[j] = float((row[j] - origins[j]) * scale);
            if (layout.hasGaps)
                point[layout.padded + j] = 1;
        }
    };
    const auto packed = SharedSpan<float>::allocate(points.own.size() * points.pitch());
    forEachKeptRow(values, survey, points.own, run, [&](std::size_t i, std::span<double> row) {
        pack(row, &packed[(i - points.own.begin) * points.pitch()]);
    });
    if (points.own.size() < points.count)
        points.fetch = [values, pack, rows = survey.rows, columns = survey.columns,
                        point = SharedSpan<float>::allocate(points.pitch())](std::size_t i) {
            std::vector<double> row = values.row(rows[i]);
            for (std::size_t j = 0; j < columns.size(); ++j)
                row[j] = row[columns[j]];
            pack(std::span(row).first(columns.size()), point.data());
            return point.data();
        };
    points.values = packed;
    return points;
}

Array standardisedRows(const Array& values)
{
    return values.mapped([](std::span<double> row) {
        // Sums are taken about one of the row's own values, so that a constant row gives exactly 0.
        const auto first = std::ranges::find_if(row, [](double value) { return std::isfinite(value); });
        const double origin = first == row.end() ? 0 : *first;
        const auto sumOf = [&](const auto& termOf) {
            return std::transform_reduce(row.begin(), row.end(), 0.0, std::plus(),
                                         [&](double value) { return std::isnan(value) ? 0 : termOf(value); });
        };
        for (double& value : row)
            value = (value - origin) + zeroOrGap(value);
        const double count = sumOf([](double) { return 1.0; });
        const double mean = sumOf(std::identity()) / count;
        for (double& value : row)
            value -= mean;
        const double squares = sumOf([](double value) { return value * value; });
        const double scale = squares > 0 ? std::sqrt(count / double(row.size()) / squares) : missingValue;
        for (double& value : row)
            value *= scale;
    });
}

} // namespace spectau::cluster
