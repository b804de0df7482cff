// Scales each spectrum of an image, or each sample of another tensor. A sample is scaled as a whole, since scaling its
// spectra one by one would break the multilinear form that CP looks for.

#include "base/text.h"
#include "numerics/gap_filling.h"
#include "steps/cube/cube_steps.h"
#include "steps/steps.h"

#include <fmt/core.h>

#include <array>

namespace spectau::steps {
namespace {

struct Normalising {
    enum class Negatives : std::uint8_t { Keep, Clip, Shift };
    enum class By : std::uint8_t { None, Length, Sum, Maximum };

    By by = By::None;
    Negatives negatives = Negatives::Keep;

    void describe(Describer& describer)
    {
        describer.add(by,
                      {"normalise", "Each pixel or sample",
                       "Divide each spectrum of an image by its length, sum or maximum, which takes out shading. Other "
                       "data, such as fluorescence, are scaled by whole samples"},
                      {{"none", "As it is"}, {"length", "Length 1"}, {"sum", "Sum 1"}, {"max", "Maximum 1"}});
        describer.add(
            negatives,
            {"negatives", "Negative values", "Before that: set them to zero, or raise all values so that none is left"},
            {{"keep", "Keep"}, {"clip", "Set to zero"}, {"shift", "Raise all"}});
    }

    [[nodiscard]] std::string sentence() const
    {
        const std::string first = std::array{"", "negative values were set to zero",
                                             "all values were raised until none was negative"}[std::size_t(negatives)];
        const std::string second = by == By::None
                                       ? ""
                                       : fmt::format("each pixel or sample was divided by its {}",
                                                     std::array{"", "length", "sum", "maximum"}[std::size_t(by)]);
        return capitalised(first + (first.empty() || second.empty() ? "" : ", and ") + second);
    }
};

/// Of the finite values. NaN unless it is positive.
double sizeOf(std::span<const double> values, Normalising::By by)
{
    double size = 0;
    for (const double value : values) {
        if (!std::isfinite(value))
            continue;
        if (by == Normalising::By::Maximum)
            size = std::max(size, value);
        else
            size += by == Normalising::By::Length ? value * value : value;
    }
    if (size <= 0)
        return missingValue;
    return by == Normalising::By::Length ? std::sqrt(size) : size;
}

Array withoutNegatives(const Array& values, Normalising::Negatives how, Effects& effects)
{
    if (how == Normalising::Negatives::Keep)
        return values;
    double lowest = 0;
    if (how == Normalising::Negatives::Shift) {
        values.forEachRow({0, values.rows()}, [&](std::size_t, std::span<double> row) {
            for (const double value : row)
                lowest = std::isfinite(value) ? std::min(lowest, value) : lowest;
        });
        effects.fields.push_back({"raised_by", "Raised by", 0 - lowest});
    }
    return values.mapped([lowest](std::span<double> row) {
        for (double& value : row)
            value = std::isfinite(value) ? std::max(value - lowest, 0.0) : missingValue;
    });
}

Array scaledBySpectrum(const Array& values, Normalising::By by)
{
    return changedRows(values,
                       [by, filled = numerics::withGapsFilled(values)](std::size_t pixel, std::span<double> row) {
                           const double scale = 1 / sizeOf(wholeSpectrum(row, filled, pixel), by);
                           for (double& value : row)
                               value *= scale;
                       });
}

Array scaledBySample(const Array& values, Normalising::By by, const StepContext& context)
{
    const std::size_t samples = values.shape()[0];
    const std::size_t rowsInSample = values.rows() / samples;
    const Array unfolded = numerics::withGapsFilled(
        Array::computed({samples, rowsInSample * values.columns()}, [=](Range rows, double* out) {
            values.readRows({rows.begin * rowsInSample, rows.end * rowsInSample}, out);
        }));
    std::vector<double> sizes;
    for (std::size_t sample = 0; sample < samples; ++sample) {
        context.poll();
        sizes.push_back(sizeOf(unfolded.row(sample), by));
    }
    return changedRows(values, [sizes, rowsInSample](std::size_t i, std::span<double> row) {
        for (double& value : row)
            value /= sizes[i / rowsInSample];
    });
}

std::optional<Tensor> normalise(const Tensor& tensor, const Normalising& parameters, Effects& effects,
                                const StepContext& context)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    const Array values = withoutNegatives(tensor.values, parameters.negatives, effects);
    if (parameters.by == Normalising::By::None)
        return withValues(tensor, values);
    Tensor made = withValues(tensor, tensor.isImage ? scaledBySpectrum(values, parameters.by)
                                                    : scaledBySample(values, parameters.by, context));
    made.valueKind = ValueKind::Normalised;
    return made;
}

} // namespace

Step normalising()
{
    return ofSpectra(Step{"normalise", "Normalise", Kind::Cube, {{"normalise", "length"}}}.with(normalise));
}

} // namespace spectau::steps
