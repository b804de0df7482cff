#include "analyses/pca/centred.h"

#include "analyses/common/device_survey.h"
#include "analyses/pca/products.h"
#include "base/error.h"
#include "base/text.h"
#include "data/gaps.h"
#include "data/moments.h"

#include <cmath>

namespace spectau::pca {
namespace {

/// Of each variable, by a second pass.
std::vector<double> squaresAboutMeans(const Array& values, const Survey& survey, const Run& run)
{
    if (survey.isOnDevices)
        if (const auto found = ColumnSurvey::onDevices(values, run, survey.means))
            return found->squares;
    const Pieces pieces(run.devices().ownPart(values.rows()), values.columns());
    std::vector<std::vector<double>> parts(pieces.size(), std::vector<double>(values.columns()));
    pieces.forEach([&](std::size_t piece, Range range) {
        run.throwIfCancelled();
        values.forEachRow(range, [&](std::size_t, std::span<double> row) {
            for (std::size_t j = 0; j < row.size(); ++j)
                parts[piece][j] += std::isfinite(row[j]) ? (row[j] - survey.means[j]) * (row[j] - survey.means[j]) : 0;
        });
    });
    std::vector<double> squares(values.columns());
    for (const std::vector<double>& part : parts)
        std::ranges::transform(squares, part, squares.begin(), std::plus());
    run.devices().ranks().combine(squares);
    return squares;
}

/// The sample standard deviation of each variable.
std::vector<double> deviationsOf(const Array& values, const Survey& survey, const Run& run)
{
    std::vector<double> deviations = squaresAboutMeans(values, survey, run);
    for (std::size_t j = 0; j < deviations.size(); ++j)
        deviations[j] = std::sqrt(deviations[j] / std::max(double(survey.counts[j]) - 1, 1.0));
    return deviations;
}

/// Of complete data.
Survey surveyOf(const std::vector<Moments>& variables, std::size_t rows)
{
    Survey survey;
    for (const Moments& moments : variables) {
        survey.columns.push_back(survey.means.size());
        survey.means.push_back(moments.mean);
        survey.spans.push_back(moments.high - moments.low);
        survey.counts.push_back(rows);
    }
    for (std::size_t i = 0; i < rows; ++i)
        survey.rows.push_back(i);
    return survey;
}

SPECTAU_VECTORISED void centreInto(float* out, std::size_t step, std::span<const double> row, const double* means,
                                   const double* scales)
{
    for (std::size_t j = 0; j < row.size(); ++j)
        out[j * step] = float((row[j] - means[j]) * scales[j] + zeroOrGap(row[j]));
}

/// Centres and scales into float32.
void fill(Centred& centred, const Array& observations, const Run& run)
{
    Matrix& matrix = centred.matrix;
    const Range own = run.devices().ownPart(matrix.rows);
    matrix.values = SharedSpan<float>::allocate(own.size() * matrix.pitch);
    std::vector<double> means;
    for (const std::size_t j : centred.survey.columns)
        means.push_back(centred.survey.means[j]);
    const Range observed = centred.isTransposed && own.size() > 0 ? Range{0, matrix.columns} : own;
    forEachKeptRow(observations, centred.survey, observed, run, [&](std::size_t i, std::span<double> row) {
        if (centred.isTransposed)
            centreInto(&matrix.values[i], matrix.pitch, row.subspan(own.begin, own.size()), &means[own.begin],
                       &centred.scales[own.begin]);
        else
            centreInto(&matrix.values[(i - own.begin) * matrix.pitch], 1, row, means.data(), centred.scales.data());
    });
    for (std::size_t i = 0; i < own.size(); ++i)
        std::ranges::fill(matrix.values.subspan(i * matrix.pitch + matrix.columns, matrix.pitch - matrix.columns),
                          0.0F);
}

/// The CPU shape centres packed floats as its products read them. The GPU shape makes a centred copy beside them.
bool devicesCanCentre(const Centred& centred, const Array& values, bool isForNipals, const device::DeviceGroup& devices)
{
    const Matrix& matrix = centred.matrix;
    const bool isWhole = matrix.rows == values.rows() && matrix.columns == values.columns() && !centred.isTransposed;
    const bool scalesFit =
        std::ranges::all_of(centred.scales, [](double scale) { return scale == 0 || (scale > 1e-30 && scale < 1e30); });
    if (!isWhole || !scalesFit)
        return false;
    if (devices.hasCpuShape())
        return !isForNipals && !matrix.hasGaps;
    return centred.survey.isOnDevices &&
           (matrix.rows + 3) * (matrix.columns + matrix.pitch) * sizeof(float) < devices.room().all;
}

std::vector<float> centringOf(const Centred& centred)
{
    const std::size_t pitch = centred.matrix.pitch;
    std::vector<float> centring(3 * pitch);
    for (std::size_t j = 0; j < centred.matrix.columns; ++j) {
        centring[j] = float(centred.survey.means[j]);
        centring[pitch + j] = float(centred.survey.means[j] - centring[j]);
        centring[2 * pitch + j] = float(centred.scales[j]);
    }
    return centring;
}

void warnOfUnusable(const Observations& observations, const Survey& survey, Run& run)
{
    warnOfLeftOut(run, observations.ids, survey.rows, observations.noun, "whose cells are all missing");
    warnOfLeftOut(run, observations.variables, survey.columns, observations.variableNoun,
                  "whose cells are all missing");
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
        run.tell(done(Phrase::format("The loadings are 0 for {}: {}.",
                                     pluralise(constants.size(), "constant " + observations.variableNoun),
                                     listed(constants))));
}

} // namespace

Centred Centred::of(const Observations& observations, bool unitVariance, bool isForNipals, Run& run)
{
    const Array& values = observations.values;
    std::vector<Moments> sparse =
        values.sparse() && !isForNipals ? Moments::ofRows(values.reversedAxes()) : std::vector<Moments>();
    if (std::ranges::any_of(sparse, [&](const Moments& moments) { return moments.count < double(values.rows()); }))
        sparse.clear();
    Centred centred{.survey = sparse.empty() ? Survey::onDevices(values, run) : surveyOf(sparse, values.rows())};
    const Survey& survey = centred.survey;
    warnOfUnusable(observations, survey, run);

    centred.unit = unitVariance ? 1 : std::ranges::max(survey.spans);
    centred.divisors =
        unitVariance && sparse.empty() ? deviationsOf(values, survey, run) : std::vector(values.columns(), 1.0);
    for (std::size_t j = 0; j < sparse.size() && unitVariance; ++j)
        centred.divisors[j] = std::sqrt(sparse[j].variance());
    for (const std::size_t j : survey.columns)
        centred.scales.push_back(survey.spans[j] > 0 ? 1 / (centred.divisors[j] * centred.unit) : 0);
    for (std::size_t j = 0; j < sparse.size(); ++j)
        centred.sparseSquares += sparse[j].squares * centred.scales[j] * centred.scales[j];

    centred.isTransposed = survey.columns.size() > survey.rows.size();
    const auto [columns, rows] = std::minmax({survey.rows.size(), survey.columns.size()});
    centred.matrix = {{},
                      rows,
                      columns,
                      roundUp(columns, isForNipals || survey.hasGaps ? run.devices().vectorWidth() : Products::panel),
                      survey.hasGaps};
    const auto floats = values.packedFloats();
    if (floats && devicesCanCentre(centred, values, isForNipals, run.devices())) {
        centred.matrix.stored = *floats;
        centred.matrix.centring = centringOf(centred);
    } else if (sparse.empty()) {
        fill(centred, values, run);
    }
    return centred;
}

} // namespace spectau::pca
