// The steps of excitation-emission matrices: the blank, the inner filter effect, Raman units, and scatter.

#include "base/text.h"
#include "data/moments.h"
#include "data/spectral_table.h"
#include "steps/cube/cube_steps.h"
#include "steps/steps.h"

namespace spectau::steps {
namespace {

struct Corrections {
    std::string blankFile;
    std::string blankSample;
    std::string absorbances;
    double pathLength = 1;
    bool inRamanUnits = false;

    void describe(Describer& describer)
    {
        describer.add(blankFile, {"blank", "Blank", "A table of pure water, on the samples' wavelengths, to subtract"})
            .file()
            .unset("none");
        describer
            .add(blankSample, {"blank-sample", "Blank among the samples",
                               "The name or the number of the sample that is the blank, or of several, with commas. "
                               "Their mean is subtracted, and they are left out"})
            .unset("none");
        describer
            .add(absorbances, {"inner-filter", "Absorbances",
                               "Correct the inner filter effect by these: a table with a column under each sample's "
                               "name, or a file of each sample's name, as in abs/*.csv"})
            .file()
            .unset("none");
        describer.add(pathLength, {"path-length", "Their path (cm)", "The length of the cuvette of the absorbances"})
            .range(0.01, 1000)
            .onlyWith("inner-filter");
        describer.add(inRamanUnits, {"raman-units", "Raman units",
                                     "Divide by the area of the blank's Raman peak: 371 to 428 nm, excited at 350 nm"});
    }

    [[nodiscard]] bool hasBlank() const { return !(blankFile + blankSample).empty(); }

    [[nodiscard]] std::string sentence() const
    {
        std::vector<std::string> parts;
        if (hasBlank())
            parts.push_back(
                fmt::format("the blank {} was subtracted", blankSample.empty() ? fileName(blankFile) : blankSample));
        if (!absorbances.empty())
            parts.emplace_back("the inner filter effect was corrected from each sample's absorbance");
        if (inRamanUnits)
            parts.emplace_back("intensities were divided by the area of the blank's Raman peak at 350 nm");
        return capitalised(joined(parts, "; "));
    }
};

/// One matrix, emission by excitation.
using Landscape = std::vector<double>;

std::string sampleName(const Tensor& tensor, std::size_t sample)
{
    return tensor.axes[0].labels.empty() ? std::to_string(sample + 1) : tensor.axes[0].labels[sample];
}

bool standAt(const Labels& labels, const TensorAxis& axis)
{
    std::vector<double> places;
    for (const std::string& label : labels.toVector())
        if (const std::optional<BandHeading> heading = BandHeading::of(label))
            places.push_back(heading->place);
    return places.size() == labels.size() && places.size() == axis.coordinates.size() &&
           !firstBandApart(axis.coordinates, places);
}

Landscape blankIn(const std::string& file, const Tensor& tensor, const StepContext& context)
{
    const Table read = context.table(file);
    for (const Table& table : {read, read.transposed()})
        if (standAt(table.ids, tensor.axes[1]) && standAt(table.names, tensor.axes[2]))
            return table.values.toVector();
    throw InputError("the blank {} is not on the samples' wavelengths", fileName(file))
        .withRemedy("export it on their grid, and subtract it before any crop");
}

/// By its name, or else by its number.
std::optional<std::uint32_t> sampleCalled(std::string_view name, const Tensor& tensor)
{
    const std::vector<std::uint32_t> all = evenlySpaced(tensor.values.shape()[0]);
    auto found = std::ranges::find(all, toLower(name), [&](std::uint32_t i) { return toLower(sampleName(tensor, i)); });
    if (found == all.end())
        found = std::ranges::find(all, toInteger(name).value_or(0) - 1);
    return found == all.end() ? std::nullopt : std::optional(*found);
}

/// Takes the blanks out of the tensor, and returns their mean.
Landscape takeBlanks(const std::string& text, Tensor& tensor)
{
    const Shape shape = tensor.values.shape();
    const std::vector<std::string_view> names =
        sampleCalled(text, tensor) ? std::vector<std::string_view>{text} : split(text, ",");
    std::vector<std::uint32_t> others = evenlySpaced(shape[0]);
    Landscape blank(shape[1] * shape[2]);
    Landscape one = blank;
    for (const std::string_view name : names) {
        const std::optional<std::uint32_t> found = sampleCalled(trimmed(name), tensor);
        if (!found || others.size() < 2)
            throw InputError("--blank-sample names {}, which is not one of several samples such as {}", inQuotes(name),
                             inQuotes(sampleName(tensor, 0)));
        tensor.values.readRows({*found * shape[1], (*found + 1) * shape[1]}, one.data());
        for (std::size_t k = 0; k < blank.size(); ++k)
            blank[k] += one[k] / double(names.size());
        std::erase(others, *found);
    }
    tensor = withValues(tensor, tensor.values.picked({others, evenlySpaced(shape[1]), evenlySpaced(shape[2])}));
    tensor.axes[0] = tensor.axes[0].picked(others);
    return blank;
}

/// By the trapezoid rule (Lawaetz and Stedmon 2009).
double ramanAreaOf(const Landscape& blank, const Tensor& tensor)
{
    constexpr double excitedAt = 350, from = 371, to = 428;
    const std::vector<double>& emission = tensor.axes[1].coordinates;
    const std::vector<double>& excitation = tensor.axes[2].coordinates;
    const auto offsetOf = [&](std::uint32_t k) { return std::abs(excitation[k] - excitedAt); };
    const std::uint32_t nearest = std::ranges::min(evenlySpaced(excitation.size()), {}, offsetOf);
    if (offsetOf(nearest) > 3 || std::ranges::min(emission) > from || std::ranges::max(emission) < to)
        throw InputError(
            "--raman-units needs the emission from 371 to 428 nm, excited at 350 nm, and the blank lacks it");
    double area = 0;
    for (std::size_t j = 1; j < emission.size(); ++j) {
        const double start = std::clamp(emission[j - 1], from, to);
        const double end = std::clamp(emission[j], from, to);
        const double share = (std::midpoint(start, end) - emission[j - 1]) / (emission[j] - emission[j - 1]);
        if (start != end)
            area += std::abs(end - start) * std::lerp(blank[(j - 1) * excitation.size() + nearest],
                                                      blank[j * excitation.size() + nearest], share);
    }
    if (!(area > 0))
        throw InputError("the blank has no Raman peak for --raman-units")
            .withRemedy("mask scatter only after this step");
    return area;
}

/// Each sample's absorbance for 1 cm, along the emission and along the excitation.
std::array<Spectra, 2> absorbancesOf(const Tensor& tensor, const Corrections& corrections, const StepContext& context)
{
    const Spectra all = context.spectra(corrections.absorbances);
    Spectra own{.axis = all.axis};
    std::vector<std::string> lacking;
    for (std::size_t i = 0; i < tensor.values.shape()[0]; ++i) {
        const auto named = std::ranges::find(all.names, toLower(sampleName(tensor, i)), toLower);
        const bool goesByOrder = tensor.axes[0].labels.empty() && all.names.size() == tensor.values.shape()[0];
        if (named == all.names.end() && !goesByOrder) {
            lacking.push_back(sampleName(tensor, i));
            continue;
        }
        for (double& value :
             own.values.emplace_back(all.values[goesByOrder ? i : std::size_t(named - all.names.begin())]))
            value /= corrections.pathLength;
    }
    if (!lacking.empty())
        throw InputError("--inner-filter has no absorbance for {}; it has those of {}", listed(lacking),
                         listed(all.names))
            .withRemedy("name each as its sample");
    std::array<Spectra, 2> resampled;
    for (std::size_t side = 0; side < 2; ++side) {
        const TensorAxis& axis = tensor.axes[side + 1];
        resampled[side] = own.resampled(axis, axis.coordinates.size());
        for (const std::vector<double>& spectrum : resampled[side].values)
            for (std::size_t k = 0; k < spectrum.size(); ++k)
                if (std::isnan(spectrum[k]))
                    throw InputError("the absorbances of --inner-filter do not cover the {} at {:g} nm",
                                     toLower(axis.name), axis.coordinates[k])
                        .withRemedy("crop the samples to their range first");
    }
    return resampled;
}

void warnOfDarkSamples(const Tensor& tensor, const std::array<Spectra, 2>& absorbances, Effects& effects)
{
    constexpr double mostCorrectable = 1.5; // Kothawala and others 2013.
    std::vector<std::string> dark;
    for (std::size_t i = 0; i < absorbances[0].values.size(); ++i)
        if (std::ranges::max(absorbances[0].values[i]) + std::ranges::max(absorbances[1].values[i]) > mostCorrectable)
            dark.push_back(sampleName(tensor, i));
    if (!dark.empty())
        effects.warnings.push_back(
            {Phrase::format(
                 "The absorbance of {} exceeds 1.5, beyond which the inner filter effect cannot be corrected well.",
                 listed(dark)),
             {},
             "Dilute such samples."});
}

std::optional<Tensor> correct(const Tensor& given, const Corrections& corrections, Effects& effects,
                              const StepContext& context)
{
    if (corrections.sentence().empty())
        return std::nullopt;
    if (given.axes.size() != 3 || given.axes[1].name != "Emission" || given.axes[2].name != "Excitation")
        throw InputError("fluorescence is corrected as samples × emission × excitation")
            .withRemedy("give --emission and --excitation, and --axes if they are in another order");
    if (corrections.inRamanUnits && !corrections.hasBlank())
        throw UsageError("--raman-units needs a --blank or a --blank-sample");
    if (!corrections.blankFile.empty() && !corrections.blankSample.empty())
        effects.unused.push_back({"--blank-sample gives the blank", "blank"});

    Tensor tensor = given;
    const std::size_t emissions = tensor.values.shape()[1];
    Landscape blank(emissions * tensor.values.columns());
    if (!corrections.blankSample.empty())
        blank = takeBlanks(corrections.blankSample, tensor);
    else if (!corrections.blankFile.empty())
        blank = blankIn(corrections.blankFile, tensor, context);
    const double unit = corrections.inRamanUnits ? ramanAreaOf(blank, tensor) : 1;
    if (corrections.inRamanUnits) {
        effects.fields.push_back({"raman_area", "Raman area", unit});
        tensor.valueKind = ValueKind::RamanUnits;
    }
    std::array<Spectra, 2> absorbances;
    if (!corrections.absorbances.empty())
        absorbances = absorbancesOf(tensor, corrections, context);
    warnOfDarkSamples(tensor, absorbances, effects);

    return withValues(tensor, changedRows(tensor.values, [=](std::size_t row, std::span<double> values) {
                          const std::size_t sample = row / emissions;
                          const std::size_t j = row % emissions;
                          for (std::size_t k = 0; k < values.size(); ++k) {
                              values[k] = (values[k] - blank[j * values.size() + k]) / unit;
                              if (!absorbances[0].values.empty())
                                  values[k] *= std::pow(
                                      10.0, (absorbances[0].values[sample][j] + absorbances[1].values[sample][k]) / 2);
                          }
                      }));
}

struct Scatter {
    double rayleigh = 0;
    double raman = 0;

    void describe(Describer& describer)
    {
        describer
            .add(rayleigh, {"rayleigh", "Rayleigh ± nm",
                            "Mark as missing the emission within so many nm of once and twice the excitation"})
            .range(0, 1000);
        describer
            .add(raman, {"raman", "Raman ± nm",
                         "The same around water's Raman line, 3,400 cm⁻¹ below the excitation, and its second order"})
            .range(0, 1000);
    }

    [[nodiscard]] std::string sentence() const
    {
        std::vector<std::string> lines;
        for (const auto& [width, name] : {std::pair(rayleigh, "Rayleigh"), {raman, "Raman"}})
            if (width > 0)
                lines.push_back(fmt::format("{:g} nm of {} scatter", width, name));
        return lines.empty() ? "" : fmt::format("Emission within {} was marked as missing", joined(lines, " and "));
    }
};

std::optional<Tensor> maskScatter(const Tensor& tensor, const Scatter& parameters, Effects& /*effects*/)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    const Shape shape = tensor.values.shape();
    const auto find = [&](std::string_view name) {
        const auto axis = std::ranges::find(tensor.axes, name, &TensorAxis::name);
        if (axis == tensor.axes.end() || axis->coordinates.empty())
            throw InputError("a scatter mask needs the wavelengths of both axes")
                .withRemedy("give --emission and --excitation");
        return std::pair(axis->coordinates,
                         elementCount({shape.begin() + (axis - tensor.axes.begin()) + 1, shape.end()}));
    };
    return withValues(
        tensor, changedRows(tensor.values, [parameters, emission = find("Emission"), excitation = find("Excitation")](
                                               std::size_t row, std::span<double> values) {
            for (std::size_t k = 0, at = row * values.size(); k < values.size(); ++k, ++at) {
                const double out = emission.first[at / emission.second % emission.first.size()];
                const double in = excitation.first[at / excitation.second % excitation.first.size()];
                const auto distanceTo = [&](double line) {
                    return std::min(std::abs(out - line), std::abs(out - 2 * line));
                };
                if (distanceTo(in) < parameters.rayleigh || distanceTo(1 / (1 / in - 3400e-7)) < parameters.raman)
                    values[k] = missingValue;
            }
        }));
}

bool isNoImage(const Dataset& data)
{
    return !std::get<Tensor>(data).isImage;
}

} // namespace

Step fluorescenceCorrection()
{
    return Step{.name = "fluorescence",
                .title = "Blank and inner filter",
                .kind = Kind::Cube,
                .changesItems = true,
                .suits = isNoImage}
        .with(correct);
}

Step scatterMask()
{
    return Step{.name = "scatter",
                .title = "Mask scatter",
                .kind = Kind::Cube,
                .suggestion = {{"rayleigh", "10"}},
                .suits = isNoImage}
        .with(maskScatter);
}

} // namespace spectau::steps
