#include "analyses/cube/model.h"

#include "analyses/cube/misfit.h"
#include "numerics/decompositions.h"

#include <fmt/core.h>

#include <numeric>

namespace spectau::cube {
namespace {

using numerics::ArrayXd;
using numerics::Index;

/// For reflectance up to 1 the white is a perfect one; for other units, the brightest pixel of the sample.
double meanColourDifference(const Misfit& misfit, numerics::Colour white, bool isReflectance,
                            const device::Ranks& ranks)
{
    double brightest = 0;
    for (const auto& [measured, fitted] : misfit.colours)
        brightest = std::max(brightest, measured[1]);
    ranks.combine({&brightest, 1}, device::Ranks::Combining::Most);
    for (double& value : white)
        value *= isReflectance && brightest < 2 ? 1 : brightest;
    double sum = 0;
    auto count = double(misfit.colours.size());
    for (const auto& [measured, fitted] : misfit.colours)
        sum += numerics::colourDifference(numerics::labOf(measured, white), numerics::labOf(fitted, white));
    ranks.combine({&sum, 1});
    ranks.combine({&count, 1});
    return sum / count;
}

/// A sample's leverage is its diagonal entry of the projection on to the first factor.
ResultTable samplesOf(const Result& result, const Shape& shape, const std::vector<float>& errors,
                      const std::vector<float>& counts)
{
    const Table& factor = result.table("factor_1");
    const std::vector<double> numbers = factor.values.toVector();
    numerics::MatrixXd profiles = numerics::MatrixXd::Map(numbers.data(), Index(factor.columns()), Index(shape[0]));
    profiles = profiles.array().isFinite().select(profiles, 0);
    const numerics::VectorXd leverages =
        numerics::pseudoInverseOf(profiles).matrix.cwiseProduct(profiles.transpose()).rowwise().sum();
    std::vector<double> squares(shape[0]);
    std::vector<double> totals(shape[0]);
    for (std::size_t row = 0; row < errors.size(); ++row) {
        const std::size_t sample = row / (errors.size() / shape[0]);
        squares[sample] += counts[row] > 0 ? std::pow(errors[row], 2) * counts[row] : 0;
        totals[sample] += counts[row];
    }
    std::ranges::transform(squares, totals, squares.begin(),
                           [](double sum, double count) { return std::sqrt(sum / count); });
    return TableBuilder("samples", "Samples")
        .ids("sample", "Sample", factor.ids)
        .column("leverage", "Leverage", {leverages.begin(), leverages.end()})
        .column("rmse", "RMSE", squares)
        .build();
}

} // namespace

void assess(Result& result, const Tensor& tensor, const Run& run)
{
    const Array& values = tensor.values;
    const auto bands = Index(values.columns());
    const Model model = Model::of(result, values.shape());
    std::vector<bool> usable;
    for (const double value : std::span(model.spectra).first(values.columns()))
        usable.push_back(std::isfinite(value));
    const std::optional<numerics::Observer> observer = numerics::Observer::of(tensor, usable);

    Misfit misfit = Misfit::of(values, model, observer, run);
    const auto squares = ArrayXd::Map(misfit.squaresOfBands.data(), bands);
    const auto counts = ArrayXd::Map(misfit.countsOfBands.data(), bands);

    const double rmse = std::sqrt(squares.sum() / counts.sum());
    const auto ifImage = [&](const char* label) { return tensor.isImage ? label : ""; };
    Summary fields{{"rmse", "RMSE", rmse},
                   {"psnr", ifImage("PSNR"), 20 * std::log10(misfit.peak / rmse), "dB"},
                   {"psnr_peak", "", misfit.peak},
                   {"mean_angle", ifImage("Mean angle"), misfit.angles / misfit.spectra, "rad"}};
    if (observer)
        fields.push_back({"mean_delta_e00", "Mean ΔE00",
                          meanColourDifference(misfit, observer->tristimulus(std::vector(values.columns(), 1.0)),
                                               tensor.valueKind == ValueKind::Reflectance, run.devices().ranks())});
    std::ranges::copy_if(fields, std::back_inserter(result.summary),
                         [](const SummaryField& field) { return std::isfinite(std::get<double>(field.value)); });

    const ArrayXd ofBands = (squares / counts).sqrt();
    const TensorAxis& axis = tensor.axes.back();
    TableBuilder byBand("band_error", "Error of each band");
    byBand.ids("band", axis.name, Labels::numbered(values.columns()))
        .column("rmse", "RMSE", {ofBands.begin(), ofBands.end()});
    if (!axis.coordinates.empty())
        byBand.column("wavelength", fmt::format("{} ({})", axis.quantity, axis.unit), axis.coordinates);
    result.tables.push_back(byBand.build());
    if (tensor.isImage)
        result.arrays.push_back(
            {"pixel_error", Array(std::move(misfit.errorsOfPixels), {values.shape()[0], values.shape()[1]})});
    else if (result.has("factor_1"))
        result.tables.push_back(samplesOf(result, values.shape(), misfit.errorsOfPixels, misfit.countsOfPixels));
    if (result.has("samples") && !tensor.axes[0].labels.empty())
        result.tables.back().shownIds = tensor.axes[0].labels;
}

} // namespace spectau::cube
