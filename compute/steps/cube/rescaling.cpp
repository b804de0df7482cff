// The steps that put each spectrum on another scale: absorbance, SNV and MSC.

#include "base/text.h"
#include "data/moments.h"
#include "numerics/gap_filling.h"
#include "numerics/passes.h"
#include "steps/cube/cube_steps.h"
#include "steps/cube/each_spectrum.h"
#include "steps/steps.h"

#include <fmt/ranges.h>

namespace spectau::steps {
namespace {

struct Absorbance {
    enum class Scale : std::uint8_t { Fraction, Percent };

    bool enabled = false;
    std::optional<Scale> scale;

    void describe(Describer& describer)
    {
        describer.add(enabled,
                      {"absorbance", "Absorbance", "Replace each reflectance or transmittance x by −log10(x)"});
        describer
            .add(scale,
                 {"absorbance-of", "The values are", "By default they are in percent if they reach from 2 to 120"},
                 {{"fraction", "Fractions"}, {"percent", "In percent"}})
            .unset("automatic")
            .onlyWith("absorbance", {"true"});
    }

    [[nodiscard]] std::string sentence() const
    {
        return enabled ? "Each value x was replaced by its absorbance, −log10(x)" : "";
    }
};

std::optional<Tensor> toAbsorbance(const Tensor& tensor, const Absorbance& parameters, Effects& effects)
{
    if (!parameters.enabled)
        return std::nullopt;
    std::vector<double> sample;
    for (const std::uint32_t i : evenlySpaced(tensor.values.rows(), 199))
        std::ranges::copy(tensor.values.row(i), std::back_inserter(sample));
    sample = sortedValues(sample);
    const double high = quantileOfSorted(sample, 0.9);
    const bool inPercent = parameters.scale ? parameters.scale == Absorbance::Scale::Percent : high > 2 && high <= 120;
    if (!parameters.scale && inPercent)
        effects.warnings.push_back(
            assumed("The values are taken to be in percent, so 100 has an absorbance of 0.", "absorbance-of")
                .inBrief("In percent", "fraction"));
    else if (!parameters.scale && high > 120)
        effects.warnings.push_back(
            {Phrase::format(
                 "The values reach {:.0f}, so they are no reflectances, and their absorbance has an arbitrary zero.",
                 high),
             "white", "Calibrate them with --white first."});
    if (!sample.empty() && sample.front() <= 0)
        effects.warnings.push_back(done("Values of 0 or less have no absorbance, and are missing."));
    Tensor made = withValues(tensor, tensor.values.mapped([offset = inPercent ? 2 : 0](std::span<double> row) {
        for (double& value : row)
            value = value > 0 ? offset - std::log10(value) : missingValue;
    }));
    made.valueKind = ValueKind::Absorbance;
    return made;
}

/// The sum of a function of each run, over the bands of all.
template <typename OfRun>
double meanOverRuns(const Ranges& runs, OfRun ofRun)
{
    double sum = 0;
    std::size_t count = 0;
    for (const Range run : runs) {
        sum += ofRun(run);
        count += run.size();
    }
    return sum / double(count);
}

double meanWithin(std::span<const double> spectrum, const Ranges& runs)
{
    return meanOverRuns(runs, [&](Range run) { return sumOf(spectrum.subspan(run.begin, run.size())); });
}

/// With the number of bands as its divisor.
double covarianceWithin(std::span<const double> some, double mean, std::span<const double> others, double otherMean,
                        const Ranges& runs)
{
    return meanOverRuns(runs, [&](Range run) {
        return productsAbout(some.subspan(run.begin, run.size()), mean, others.subspan(run.begin, run.size()),
                             otherMean);
    });
}

Ranges runsOfThreeOrMore(const Tensor& tensor, std::string_view flag)
{
    Ranges runs = runsOfBands(tensor);
    if (const std::size_t bands = indicesOf(runs).size(); bands < 3)
        throw InputError("--{} needs spectra of at least 3 bands, and these have {}", flag, bands);
    return runs;
}

struct NormalVariate {
    bool enabled = false;

    void describe(Describer& describer)
    {
        describer.add(
            enabled,
            {"snv", "SNV", "Standard normal variate: give each spectrum a mean of 0 and a standard deviation of 1"});
    }

    [[nodiscard]] std::string sentence() const
    {
        return enabled ? "Each spectrum was centred and scaled to its standard normal variate (SNV)" : "";
    }
};

std::optional<Tensor> toNormalVariate(const Tensor& tensor, const NormalVariate& parameters, Effects& /*effects*/)
{
    if (!parameters.enabled)
        return std::nullopt;
    const Ranges runs = runsOfThreeOrMore(tensor, "snv");
    const auto bands = double(indicesOf(runs).size());
    Tensor made = withEachSpectrum(tensor, runs, [=](std::span<double> spectrum) {
        const double mean = meanWithin(spectrum, runs);
        const double deviation =
            std::sqrt(covarianceWithin(spectrum, mean, spectrum, mean, runs) * bands / (bands - 1));
        // A flat spectrum has only the rounding of its mean.
        shiftAndScale(spectrum, mean, deviation > 1e-13 * std::abs(mean) ? 1 / deviation : missingValue);
    });
    made.valueKind = ValueKind::Normalised;
    return made;
}

struct ScatterCorrection {
    bool enabled = false;
    std::string reference;

    void describe(Describer& describer)
    {
        describer.add(enabled, {"msc", "MSC",
                                "Multiplicative scatter correction: regress each spectrum on the mean one, and take "
                                "out its offset and its slope"});
        describer
            .add(reference, {"msc-reference", "Reference",
                             "A value for each band, in place of the mean spectrum. A saved model brings its own"})
            .unset("the mean")
            .onlyWith("msc", {"true"})
            .advanced();
    }

    [[nodiscard]] std::string sentence() const
    {
        return enabled ? fmt::format("Multiplicative scatter correction (MSC) was applied against {}",
                                     reference.empty() ? "the mean spectrum" : "a given reference")
                       : "";
    }
};

std::vector<double> meanSpectrumOf(const Array& values, const StepContext& context)
{
    const Array filled = numerics::withGapsFilled(values);
    std::vector<std::vector<Mean>> lanes(numerics::laneCount, std::vector<Mean>(values.columns()));
    numerics::forEachBatch({0, values.rows()}, values.columns(), context.report, [&](std::size_t lane, Range batch) {
        filled.forEachRow(batch, [&](std::size_t, std::span<double> row) {
            for (std::size_t k = 0; k < row.size(); ++k)
                lanes[lane][k].add(row[k]);
        });
    });
    std::vector<double> means;
    for (std::size_t k = 0; k < values.columns(); ++k) {
        Mean all;
        for (const std::vector<Mean>& lane : lanes)
            all = {all.sum + lane[k].sum, all.count + lane[k].count};
        means.push_back(all.value());
    }
    return means;
}

std::optional<Tensor> correctScatter(const Tensor& tensor, const ScatterCorrection& parameters, Effects& effects,
                                     const StepContext& context)
{
    if (!parameters.enabled)
        return std::nullopt;
    std::vector<double> reference;
    for (const std::string_view number : split(parameters.reference, ", "))
        reference.push_back(toNumber(number).value_or(missingValue));
    if (reference.empty()) {
        reference = meanSpectrumOf(tensor.values, context);
        effects.fields.push_back({"msc_reference", "", fmt::format("{:.9g}", fmt::join(reference, ","))});
    } else if (reference.size() != tensor.values.columns()) {
        throw InputError("the reference spectrum of MSC has {}, and these spectra {}",
                         pluralise(reference.size(), "band"), tensor.values.columns());
    }
    std::vector<std::uint8_t> isUsed = marksOf(runsOfThreeOrMore(tensor, "msc"), reference.size());
    for (std::size_t k = 0; k < isUsed.size(); ++k)
        isUsed[k] = isUsed[k] != 0 && std::isfinite(reference[k]) ? 1 : 0;
    const Ranges runs = rangesOf(isUsed);
    const double centre = meanWithin(reference, runs);
    const double variance = covarianceWithin(reference, centre, reference, centre, runs);
    if (!(variance > 0))
        throw InputError("the reference of --msc is flat, so no spectrum can be regressed on it");
    return withEachSpectrum(tensor, runs, [=](std::span<double> spectrum) {
        const double mean = meanWithin(spectrum, runs);
        const double slope = covarianceWithin(spectrum, mean, reference, centre, runs) / variance;
        shiftAndScale(spectrum, mean - slope * centre, std::abs(slope) > 1e-12 ? 1 / slope : missingValue);
    });
}

} // namespace

Step absorbance()
{
    return ofSpectra(Step{"absorbance", "Absorbance", Kind::Cube, {{"absorbance", "true"}}}.with(toAbsorbance));
}

Step standardNormalVariate()
{
    return ofSpectra(Step{"snv", "Standard normal variate (SNV)", Kind::Cube, {{"snv", "true"}}}.with(toNormalVariate));
}

Step scatterCorrection()
{
    return ofSpectra(Step{"msc", "Scatter correction (MSC)", Kind::Cube, {{"msc", "true"}}}.with(correctScatter));
}

} // namespace spectau::steps
