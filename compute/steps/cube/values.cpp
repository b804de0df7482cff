// The steps that mask, bin and reduce a cube. All but the features are computed as they are read, and copy nothing.

#include "base/error.h"
#include "base/text.h"
#include "data/spectra.h"
#include "numerics/band_formula.h"
#include "numerics/features.h"
#include "numerics/gap_filling.h"
#include "steps/cube/cube_steps.h"
#include "steps/steps.h"

#include <algorithm>
#include <cmath>

namespace spectau::steps {
namespace {

struct Mask {
    std::optional<double> below;
    std::optional<double> above;
    std::string file;
    std::string condition;

    void describe(Describer& describer)
    {
        describer
            .add(below, {"mask-below", "Mean below",
                         "Leave out the pixels whose mean over the bands is lower, such as background"})
            .unset("none");
        describer
            .add(above, {"mask-above", "A band above",
                         "Leave out the pixels that have a higher value in any band, such as saturated ones"})
            .unset("none");
        describer
            .add(file, {"mask-file", "Mask image", "An image of the same size. Pixels at which it is 0 are left out"})
            .file()
            .unset("none");
        describer
            .add(condition, {"mask-where", "Leave out where",
                             "A condition in band math, such as ndvi < 0.3, or b450 > 0.8 || mean < 0.05. A pixel for "
                             "which it has no value is left out too"})
            .unset("nowhere");
    }

    [[nodiscard]] std::string sentence() const
    {
        std::vector<std::string> parts;
        if (below)
            parts.push_back(fmt::format("with a mean below {}", *below));
        if (above)
            parts.push_back(fmt::format("with a value above {}", *above));
        if (!file.empty())
            parts.push_back("outside the mask " + fileName(file));
        if (!condition.empty())
            parts.push_back("with " + condition);
        return parts.empty() ? "" : fmt::format("Pixels {} were left out", joined(parts, " or "));
    }
};

/// For each pixel, whether the mask image or the condition leaves it out.
std::vector<std::uint8_t> pixelsLeftOut(const Tensor& tensor, const Mask& parameters, Effects& effects,
                                        const StepContext& context)
{
    std::vector<std::uint8_t> areOut(tensor.values.rows());
    if (!parameters.file.empty()) {
        requireImage(tensor, "mask-file");
        const Array image = context.cube(parameters.file).stored;
        const Shape& shape = tensor.values.shape();
        if (image.rows() != tensor.values.rows() || image.shape()[0] != shape[0])
            throw InputError("{} is {} × {}, and the cube {} × {}", fileName(parameters.file), image.shape()[0],
                             image.shape()[1], shape[0], shape[1]);
        std::ranges::transform(image.column(0), areOut.begin(), [](double flag) { return !(std::abs(flag) > 0); });
    }
    if (parameters.condition.empty())
        return areOut;
    requireImage(tensor, "mask-where");
    const std::vector<double> truths =
        numerics::BandFormula(parameters.condition, tensor, "mask-where").values(context.report);
    if (std::ranges::any_of(truths, [](double truth) { return truth != 0 && truth != 1 && !std::isnan(truth); }))
        throw UsageError("--mask-where needs a comparison, such as ndvi < 0.3, and not {}",
                         inQuotes(parameters.condition));
    std::ranges::transform(areOut, truths, areOut.begin(),
                           [](bool isOut, double truth) { return isOut || truth != 0; });
    const auto left = std::size_t(std::ranges::count(areOut, 0));
    if (left == 0)
        throw InputError("--mask-where {} leaves no pixel", inQuotes(parameters.condition));
    effects.remark = fmt::format("{} of {} stay", grouped(left), pluralise(areOut.size(), "pixel"));
    return areOut;
}

std::optional<Tensor> mask(const Tensor& tensor, const Mask& parameters, Effects& effects, const StepContext& context)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    const SharedSpan<const std::uint8_t> areOut(pixelsLeftOut(tensor, parameters, effects, context));
    const auto leaveOut = [parameters, areOut,
                           filled = numerics::withGapsFilled(tensor.values)](std::size_t pixel, std::span<double> row) {
        bool isOut = areOut[pixel] != 0;
        for (const double value : row)
            isOut |= std::isfinite(value) && value > parameters.above.value_or(HUGE_VAL);
        if (parameters.below && !isOut) {
            Mean mean;
            for (const double value : wholeSpectrum(row, filled, pixel))
                mean.add(value);
            isOut = mean.value() < *parameters.below;
        }
        if (isOut)
            std::ranges::fill(row, missingValue);
    };
    return withValues(tensor, changedRows(tensor.values, leaveOut));
}

struct Binning {
    std::int64_t pixels = 1;
    std::int64_t bands = 1;

    void describe(Describer& describer)
    {
        describer
            .add(pixels,
                 {"bin", "Pixels", "Average squares of so many pixels each way. What is left at the edges is cut off"})
            .range(1, 1e6);
        describer.add(bands, {"bin-bands", "Bands", "Average so many adjacent bands"}).range(1, 1e6);
    }

    [[nodiscard]] std::string sentence() const
    {
        return pixels * bands == 1 ? ""
                                   : fmt::format("The cube was binned by {0} × {0} pixels and {1}", pixels,
                                                 pluralise(std::size_t(bands), "band"));
    }
};

TensorAxis binned(TensorAxis axis, std::size_t factor)
{
    std::vector<Mean> means(axis.coordinates.size() / factor);
    for (std::size_t i = 0; i < means.size() * factor; ++i)
        means[i / factor].add(axis.coordinates[i]);
    axis.coordinates.resize(means.size());
    std::ranges::transform(means, axis.coordinates.begin(), &Mean::value);
    if (factor > 1)
        axis.widths = {}, axis.labels = {};
    return axis;
}

std::optional<Tensor> bin(const Tensor& tensor, const Binning& parameters, Effects& /*effects*/)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    const auto side = std::size_t(parameters.pixels);
    const auto depth = std::size_t(parameters.bands);
    if (side > 1)
        requireImage(tensor, "bin");
    const Array values = tensor.values;
    Shape shape = values.shape();
    shape[0] /= side;
    shape[1] /= side;
    shape.back() /= depth;
    if (elementCount(shape) == 0)
        throw InputError("the bins are larger than the cube, which is {}", extentOf(tensor));

    Tensor made =
        withValues(tensor, Array::computed(shape, [=, width = values.shape()[1]](Range rows, double* out) {
                       std::vector<double> run(side * values.columns());
                       for (std::size_t pixel = rows.begin; pixel < rows.end; ++pixel) {
                           std::vector<Mean> means(shape.back());
                           const std::size_t corner =
                               side == 1 ? pixel : (pixel / shape[1] * width + pixel % shape[1]) * side;
                           for (std::size_t line = 0; line < side; ++line) {
                               values.readRows({corner + line * width, corner + line * width + side}, run.data());
                               for (std::size_t j = 0; j < side; ++j)
                                   for (std::size_t k = 0; k < means.size() * depth; ++k)
                                       means[k / depth].add(run[j * values.columns() + k]);
                           }
                           out = std::ranges::transform(means, out, &Mean::value).out;
                       }
                   }));
    for (const std::size_t axis : {std::size_t(0), std::size_t(1), shape.size() - 1})
        made.axes[axis] = binned(tensor.axes[axis], axis < 2 ? side : depth);
    made.defaultBands.resize(depth > 1 ? 0 : made.defaultBands.size());
    if (made.place)
        made.place = made.place->from(0, 0, side);
    if (side > 1)
        made.frame = tensor.imageFrame().binned(side);
    return made;
}

struct Reduction {
    enum class Method : std::uint8_t { Pca, Mnf };

    std::optional<std::int64_t> count;
    Method method = Method::Pca;

    void describe(Describer& describer)
    {
        describer.add(count, {"features", "Features", "Replace the bands by so many scores, as before clustering"})
            .range(1, 4096)
            .unset("none");
        describer
            .add(method, {"features-by", "Method", "Principal components, or the minimum noise fraction"},
                 {{"pca", "PCA"}, {"mnf", "MNF"}})
            .onlyWith("features");
    }

    [[nodiscard]] std::string sentence() const
    {
        return count ? fmt::format("The spectra were replaced by their first {} {} scores", *count,
                                   method == Method::Pca ? "principal component" : "MNF")
                     : "";
    }
};

std::optional<Tensor> reduce(const Tensor& tensor, const Reduction& parameters, Effects& /*effects*/,
                             const StepContext& context)
{
    if (!parameters.count)
        return std::nullopt;
    const auto count = std::size_t(*parameters.count);
    const bool byNoise = parameters.method == Reduction::Method::Mnf;
    if (byNoise)
        requireImage(tensor, "features-by");
    const numerics::Watch watch = context.report;
    const Array filled = numerics::withGapsFilled(tensor.values, count);
    const auto features = byNoise ? numerics::Features::minimumNoise(filled, count, watch)
                                  : numerics::Features::principal(filled, count, watch);
    Tensor made = withValues(tensor, features.of(filled, watch));
    made.axes.back() = {byNoise ? "MNF component" : "Principal component"};
    made.valueKind = ValueKind::Score;
    made.defaultBands = features.loadings.size() >= 3 ? std::vector<std::size_t>{0, 1, 2} : std::vector<std::size_t>();
    return made;
}

} // namespace

Step pixelMask()
{
    return Step{"mask", "Mask pixels", Kind::Cube}.with(mask);
}

Step binning()
{
    Step step = Step{"bin", "Bin", Kind::Cube, {{"bin", "2"}}, true}.with(bin);
    step.modelFlags = {"bin-bands"};
    return step;
}

Step reduction()
{
    return Step{"features", "Reduce to features", Kind::Cube, {{"features", "10"}}, true}.with(reduce);
}

} // namespace spectau::steps
