#include "pca/centred.h"

#include "base/error.h"
#include "base/text.h"

#include <cmath>

namespace spectau::pca {
namespace {

/// The sample standard deviation of each variable, by a second pass about the means.
std::vector<double> deviationsOf(const Array& values, const Survey& survey, const Run& run)
{
    const Pieces pieces(values.rows(), values.columns());
    std::vector<std::vector<double>> parts(pieces.size(), std::vector<double>(values.columns()));
    pieces.forEach([&](std::size_t piece, Range range) {
        run.throwIfCancelled();
        values.forEachRow(range, [&](std::size_t, std::span<double> row) {
            for (std::size_t j = 0; j < row.size(); ++j)
                parts[piece][j] += std::isfinite(row[j]) ? (row[j] - survey.means[j]) * (row[j] - survey.means[j]) : 0;
        });
    });
    std::vector<double> deviations(values.columns());
    for (std::size_t j = 0; j < deviations.size(); ++j) {
        for (const std::vector<double>& part : parts)
            deviations[j] += part[j];
        deviations[j] = std::sqrt(deviations[j] / (double(survey.counts[j]) - 1));
    }
    return deviations;
}

void warnOfUnusable(const Observations& observations, const Survey& survey, Run& run)
{
    warnOfLeftOut(run, observations.ids, survey.rows, observations.noun, "with no values");
    warnOfLeftOut(run, observations.variables, survey.columns, observations.variableNoun, "with no values");
    std::vector<std::string> constants;
    for (const std::size_t j : survey.columns)
        if (survey.spans[j] == 0)
            constants.push_back(observations.variables[j]);
    if (survey.rows.size() < 2)
        throw InputError("PCA needs at least two {}s with values, and it has {}", observations.noun,
                         survey.rows.size());
    if (constants.size() == survey.columns.size())
        throw InputError("every {} is constant, so there is no variance to analyse", observations.variableNoun);
    if (!constants.empty())
        run.warn(fmt::format("The loadings are 0 for {}: {}.",
                             counted(constants.size(), "constant " + observations.variableNoun), listed(constants)));
}

} // namespace

Centred Centred::of(const Observations& observations, bool unitVariance, Run& run)
{
    Survey survey = Survey::of(observations.values, run);
    warnOfUnusable(observations, survey, run);

    const double unit = unitVariance ? 1 : std::ranges::max(survey.spans);
    const std::vector<double> divisors =
        unitVariance ? deviationsOf(observations.values, survey, run) : std::vector(survey.spans.size(), unit);
    std::vector<double> means;
    std::vector<double> scales;
    for (const std::size_t j : survey.columns) {
        means.push_back(survey.means[j]);
        scales.push_back(survey.spans[j] > 0 ? 1 / divisors[j] : 0);
    }

    const bool transposed = survey.columns.size() > survey.rows.size();
    const std::size_t rows = std::max(survey.rows.size(), survey.columns.size());
    const std::size_t columns = std::min(survey.rows.size(), survey.columns.size());
    const std::size_t pitch = roundUp(columns, run.team().vectorWidth());
    const auto values = SharedSpan<float>::allocate(rows * pitch);
    forEachKeptRow(observations.values, survey, run, [&](std::size_t i, std::span<double> row) {
        float* out = values.data() + (transposed ? i : i * pitch);
        const std::size_t step = transposed ? pitch : 1;
        for (std::size_t j = 0; j < row.size(); ++j)
            out[j * step] = float((row[j] - means[j]) * scales[j] + (row[j] - row[j])); // An infinity becomes NaN.
    });
    for (std::size_t i = 0; i < rows; ++i)
        std::ranges::fill(values.subspan(i * pitch + columns, pitch - columns), 0.0F);

    const bool hasGaps = survey.hasGaps;
    return {std::move(survey),
            {values, rows, columns, pitch, hasGaps},
            transposed,
            unit,
            unitVariance ? divisors : std::vector(divisors.size(), 1.0)};
}

} // namespace spectau::pca
