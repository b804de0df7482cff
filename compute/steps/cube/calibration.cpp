// From a camera's counts to reflectance, by a white and a dark reference. It is computed as it is read.

#include "base/text.h"
#include "data/moments.h"
#include "data/regions.h"
#include "steps/cube/cube_steps.h"
#include "steps/steps.h"

namespace spectau::steps {
namespace {

struct References {
    std::string white;
    std::string dark;
    std::string whitePixels;
    double reflectance = 1;
    std::string certificate;

    void describe(Describer& describer)
    {
        describer
            .add(white, {"white", "White", "A cube of a white target. Values become (raw − dark) / (white − dark)"})
            .file()
            .unset("none");
        describer.add(dark, {"dark", "Dark", "A cube taken with the shutter closed"}).file().unset("none");
        describer
            .add(whitePixels, {"white-pixels", "Or white in the image",
                               "Where a white panel lies in the image itself: rows x columns, such as 1-10 x 40-80, or "
                               "a list of pixels"})
            .unset("none");
        describer
            .add(reflectance, {"white-reflectance", "Panel's reflectance",
                               "What the white target reflects, as a fraction such as 0.5, or in percent"})
            .range(0.001, 110)
            .onlyWith("white", {}, {{"white-pixels", ""}});
        describer
            .add(certificate, {"white-spectrum", "Panel's certificate",
                               "A table of wavelengths and the white target's reflectance at each"})
            .file()
            .unset("none")
            .onlyWith("white", {}, {{"white-pixels", ""}});
    }

    [[nodiscard]] bool hasWhite() const { return !(white + whitePixels).empty(); }

    [[nodiscard]] std::string sentence() const
    {
        if (!hasWhite())
            return dark.empty() ? "" : fmt::format("The dark reference {} was subtracted", fileName(dark));
        std::string target =
            whitePixels.empty() ? "the white reference " + fileName(white) : "a white panel in the image";
        if (!certificate.empty())
            target += fmt::format(", with the reflectance in {},", fileName(certificate));
        else if (reflectance != 1)
            target += fmt::format(", of reflectance {:g},", reflectance);
        if (dark.empty() && target.ends_with(','))
            target.pop_back();
        return fmt::format("Reflectance was computed against {}{}", target,
                           dark.empty() ? "" : " and the dark reference " + fileName(dark));
    }
};

/// For each column and band, the mean over the reference's lines. A reference of another width counts as one spectrum.
std::vector<double> referenceOf(const std::string& file, const Tensor& tensor, Effects& effects,
                                const StepContext& context)
{
    const Shape& shape = tensor.values.shape();
    std::vector<double> levels(shape[1] * shape[2]);
    if (file.empty())
        return levels;
    const Tensor reference = context.cube(file);
    const Array& values = reference.values;
    if (values.shape().size() != 3 || values.columns() != shape[2])
        throw InputError("{} has {}, and the cube {}; apply references before choosing bands", fileName(file),
                         pluralise(values.columns(), "band"), shape[2]);
    const TensorAxis& own = reference.axes[2];
    if (const auto band = firstBandApart(own.coordinates, tensor.axes[2].coordinates))
        throw InputError("band {} of {} is at {:g} {}, and that of the cube at {:g}; apply references before setting "
                         "wavelengths",
                         *band + 1, fileName(file), own.coordinates[*band], own.unit,
                         tensor.axes[2].coordinates[*band]);
    const std::size_t width = values.shape()[1] == shape[1] ? shape[1] : 1;
    if (width != values.shape()[1])
        effects.warnings.push_back(
            done(Phrase::format("{} has {} columns and the cube {}, so its mean spectrum serves for every column.",
                                fileName(file), values.shape()[1], shape[1])));
    std::vector<Mean> means(width * shape[2]);
    values.forEachRow({0, values.rows()}, [&](std::size_t pixel, std::span<double> row) {
        for (std::size_t k = 0; k < row.size(); ++k)
            means[pixel % width * shape[2] + k].add(row[k]);
    });
    for (std::size_t i = 0; i < levels.size(); ++i)
        levels[i] = means[i % means.size()].value();
    return levels;
}

/// For each column and band, the white less the dark. A panel in the image gives one spectrum for all columns.
std::vector<double> whiteSignalOf(const Tensor& tensor, const References& references, std::span<const double> dark,
                                  Effects& effects, const StepContext& context)
{
    if (references.whitePixels.empty()) {
        std::vector<double> signal = referenceOf(references.white, tensor, effects, context);
        std::ranges::transform(signal, dark, signal.begin(), std::minus());
        return signal;
    }
    if (!references.white.empty())
        effects.unused.push_back({"--white-pixels gives the white", "white"});
    const Ranges pixels = pixelsNamed(references.whitePixels, tensor.imageFrame(), "white-pixels");
    if (pixels.empty())
        throw InputError("an earlier crop has taken away the --white-pixels").withRemedy("move this step before it");
    const std::size_t width = tensor.values.shape()[1];
    std::vector<Mean> means(tensor.values.columns());
    for (const Range range : pixels)
        tensor.values.forEachRow(range, [&](std::size_t pixel, std::span<double> row) {
            for (std::size_t k = 0; k < row.size(); ++k)
                means[k].add(row[k] - dark[pixel % width * row.size() + k]);
        });
    std::vector<double> signal(dark.size());
    for (std::size_t i = 0; i < signal.size(); ++i)
        signal[i] = means[i % means.size()].value();
    return signal;
}

/// What the white target reflects in each band, as a fraction.
std::vector<double> panelReflectanceOf(const Tensor& tensor, const References& references, Effects& effects,
                                       const StepContext& context)
{
    const std::size_t bands = tensor.values.columns();
    std::vector<double> reflectances(bands, references.reflectance);
    if (!references.certificate.empty()) {
        if (references.reflectance != 1)
            effects.unused.push_back({"--white-spectrum gives the reflectance", "white-reflectance"});
        try {
            reflectances = context.spectra(references.certificate).resampled(tensor.axes[2], bands).values.at(0);
        } catch (const InputError& error) {
            throw error.within(fileName(references.certificate));
        }
    }
    const Moments moments = Moments::of(reflectances);
    if (const std::size_t lacking = bands - std::size_t(moments.count); lacking > 0)
        effects.warnings.push_back({Phrase::format("{} does not cover {}; those are missing.",
                                                   fileName(references.certificate), pluralise(lacking, "band"))});
    for (double& value : reflectances)
        value /= moments.high > 1.5 ? 100 : 1;
    return reflectances;
}

/// What each column and band is multiplied by.
std::vector<double> gainsOf(const Tensor& tensor, const References& references, std::span<const double> dark,
                            Effects& effects, const StepContext& context)
{
    std::vector<double> gains = whiteSignalOf(tensor, references, dark, effects, context);
    const auto dead = std::size_t(std::ranges::count_if(gains, [](double signal) { return signal <= 0; }));
    if (2 * dead > gains.size())
        throw InputError("the white reference is mostly no brighter than the dark one")
            .withRemedy("check that they are not swapped");
    if (dead > 0)
        effects.warnings.push_back(
            {Phrase::format("At {} the white is no brighter than the dark; those values are missing.",
                            pluralise(dead, "place on the sensor", "places on the sensor"))});
    const std::vector<double> panel = panelReflectanceOf(tensor, references, effects, context);
    for (std::size_t i = 0; i < gains.size(); ++i)
        gains[i] = gains[i] > 0 ? panel[i % panel.size()] / gains[i] : missingValue;
    return gains;
}

std::optional<Tensor> calibrate(const Tensor& tensor, const References& references, Effects& effects,
                                const StepContext& context)
{
    if (references.sentence().empty())
        return std::nullopt;
    requireImage(tensor, references.hasWhite() ? "white" : "dark");
    const SharedSpan<const double> dark(referenceOf(references.dark, tensor, effects, context));
    const SharedSpan<const double> gains(references.hasWhite() ? gainsOf(tensor, references, dark, effects, context)
                                                               : std::vector(dark.size(), 1.0));
    const auto scale = [dark, gains, width = tensor.values.shape()[1]](std::size_t pixel, std::span<double> row) {
        for (std::size_t k = 0, at = pixel % width * row.size(); k < row.size(); ++k, ++at)
            row[k] = (row[k] - dark[at]) * gains[at];
    };
    Tensor made = withValues(tensor, changedRows(tensor.values, scale));
    made.valueKind = references.hasWhite() ? ValueKind::Reflectance : tensor.valueKind;
    return made;
}

} // namespace

Step calibration()
{
    return Step{"references", "White and dark", Kind::Cube}.with(calibrate);
}

} // namespace spectau::steps
