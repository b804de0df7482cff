#include "analyses/cube/model.h"

#include "numerics/colour.h"
#include "numerics/decompositions.h"

#include <fmt/core.h>

#include <numeric>

namespace spectau::cube {
namespace {

using numerics::ArrayXd;
using numerics::Index;

/// The colour difference is taken at an even sample of about so many pixels.
constexpr std::size_t mostColours = 50'000;

struct Sums {
    ArrayXd ofBands, counts;
    double peak = 0, angles = 0, spectra = 0;
    std::vector<std::pair<numerics::Colour, numerics::Colour>> colours = {};
};

/// Of a measured spectrum x and its model y.
struct Agreement {
    double errors, xy, xx, yy, peak;
};

/// In eight lanes, so that the loop is one of vectors. `errors` gets the squared error of each band.
SPECTAU_VECTORISED Agreement agreementOf(const double* __restrict x, const double* __restrict y, std::size_t bands,
                                         double* __restrict errors)
{
    constexpr std::size_t lanes = 8;
    std::array<double, lanes> ee{}, xy{}, xx{}, yy{}, peak{};
    const auto add = [&](std::size_t k, std::size_t lane) {
        ee[lane] += errors[k] = (x[k] - y[k]) * (x[k] - y[k]);
        xy[lane] += x[k] * y[k];
        xx[lane] += x[k] * x[k];
        yy[lane] += y[k] * y[k];
        peak[lane] = x[k] > peak[lane] ? x[k] : peak[lane];
    };
    std::size_t k = 0;
    for (; k + lanes <= bands; k += lanes)
#pragma GCC unroll 1
        for (std::size_t lane = 0; lane < lanes; ++lane)
            add(k + lane, lane);
    for (; k < bands; ++k)
        add(k, 0);
    const auto sum = [](const auto& parts) { return std::reduce(parts.begin(), parts.end()); };
    return {sum(ee), sum(xy), sum(xx), sum(yy), std::ranges::max(peak)};
}

/// For reflectance up to 1 the white is a perfect one; for other units, the brightest pixel of the sample.
double meanColourDifference(const std::vector<Sums>& parts, numerics::Colour white, bool isReflectance,
                            const device::Ranks& ranks)
{
    double brightest = 0;
    for (const Sums& part : parts)
        for (const auto& [measured, fitted] : part.colours)
            brightest = std::max(brightest, measured[1]);
    ranks.combine({&brightest, 1}, device::Ranks::Combining::Most);
    for (double& value : white)
        value *= isReflectance && brightest < 2 ? 1 : brightest;
    double sum = 0;
    double count = 0;
    for (const Sums& part : parts) {
        for (const auto& [measured, fitted] : part.colours) {
            sum += numerics::colourDifference(numerics::labOf(measured, white), numerics::labOf(fitted, white));
            ++count;
        }
    }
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
    const Array fitted = model.values();
    std::vector<bool> usable;
    for (const double value : std::span(model.spectra).first(values.columns()))
        usable.push_back(std::isfinite(value));
    const std::optional<numerics::Observer> observer = numerics::Observer::of(tensor, usable);

    const Pieces pieces(run.devices().ownPart(values.rows()), values.columns());
    std::vector<Sums> parts(pieces.size(), {ArrayXd::Zero(bands), ArrayXd::Zero(bands)});
    std::vector<float> errors(values.rows());
    std::vector<float> counts(values.rows());
    const std::size_t stride = divideUp(values.rows(), mostColours) | 1;
    pieces.forEach([&](std::size_t piece, Range range) {
        Sums& sums = parts[piece];
        numerics::ArrayXXd measured(bands, 64);
        numerics::ArrayXXd modelled(bands, 64);
        ArrayXd squares(bands);
        double complete = 0;
        for (std::size_t i = range.begin; i < range.end; ++i) {
            const auto j = Index((i - range.begin) % 64);
            if (j == 0) {
                run.throwIfCancelled();
                values.readRows({i, std::min(i + 64, range.end)}, measured.data());
                fitted.readRows({i, std::min(i + 64, range.end)}, modelled.data());
            }
            auto x = measured.col(j);
            auto y = modelled.col(j);
            if (observer && i % stride == 0) {
                const std::pair colours(observer->tristimulus({x.data(), values.columns()}),
                                        observer->tristimulus({y.data(), values.columns()}));
                if (std::isfinite(colours.first[1] + colours.second[1]))
                    sums.colours.push_back(colours);
            }
            Agreement found = agreementOf(x.data(), y.data(), values.columns(), squares.data());
            counts[i] = float(bands);
            if (std::isfinite(found.errors)) {
                ++complete;
            } else {
                const ArrayXd present = (x - y).isFinite().cast<double>();
                x = (present > 0).select(x, 0);
                y = (present > 0).select(y, 0);
                found = agreementOf(x.data(), y.data(), values.columns(), squares.data());
                sums.counts += present;
                counts[i] = float(present.sum());
            }
            sums.ofBands += squares;
            sums.peak = std::max(sums.peak, found.peak);
            errors[i] = float(std::sqrt(found.errors / counts[i]));
            if (const double cosine = found.xy / std::sqrt(found.xx * found.yy); std::isfinite(cosine)) {
                sums.angles += std::acos(std::clamp(cosine, -1.0, 1.0));
                ++sums.spectra;
            }
        }
        sums.counts += complete;
        if (!values.packedFloats()) // Those are the very pages that the solver has just used.
            values.releasePages();
    });
    Sums all{ArrayXd::Zero(bands), ArrayXd::Zero(bands)};
    for (const Sums& part : parts)
        all = {all.ofBands + part.ofBands, all.counts + part.counts, std::max(all.peak, part.peak),
               all.angles + part.angles, all.spectra + part.spectra};
    const device::Ranks& ranks = run.devices().ranks();
    for (const std::span<double> sums :
         {std::span(all.ofBands.data(), values.columns()), std::span(all.counts.data(), values.columns()),
          std::span(&all.angles, 1), std::span(&all.spectra, 1)})
        ranks.combine(sums);
    ranks.combine({&all.peak, 1}, device::Ranks::Combining::Most);
    ranks.unite(std::as_writable_bytes(std::span(errors)));
    ranks.unite(std::as_writable_bytes(std::span(counts)));

    const double rmse = std::sqrt(all.ofBands.sum() / all.counts.sum());
    const auto ifImage = [&](const char* label) { return tensor.isImage ? label : ""; };
    Summary fields{{"rmse", "RMSE", rmse},
                   {"psnr", ifImage("PSNR"), 20 * std::log10(all.peak / rmse), "dB"},
                   {"psnr_peak", ifImage("Peak for PSNR"), all.peak},
                   {"mean_angle", ifImage("Mean angle"), all.angles / all.spectra, "rad"}};
    if (observer)
        fields.push_back({"mean_delta_e00", "Mean ΔE00",
                          meanColourDifference(parts, observer->tristimulus(std::vector(values.columns(), 1.0)),
                                               tensor.valueKind == ValueKind::Reflectance, ranks)});
    std::ranges::copy_if(fields, std::back_inserter(result.summary),
                         [](const SummaryField& field) { return std::isfinite(std::get<double>(field.value)); });

    const ArrayXd ofBands = (all.ofBands / all.counts).sqrt();
    const TensorAxis& axis = tensor.axes.back();
    TableBuilder byBand("band_error", "Error of each band");
    byBand.ids("band", axis.name, Labels::numbered(values.columns()))
        .column("rmse", "RMSE", {ofBands.begin(), ofBands.end()});
    if (!axis.coordinates.empty())
        byBand.column("wavelength", fmt::format("{} ({})", axis.quantity, axis.unit), axis.coordinates);
    result.tables.push_back(byBand.build());
    if (tensor.isImage)
        result.arrays.push_back({"pixel_error", Array(std::move(errors), {values.shape()[0], values.shape()[1]})});
    else if (result.has("factor_1"))
        result.tables.push_back(samplesOf(result, values.shape(), errors, counts));
}

} // namespace spectau::cube
