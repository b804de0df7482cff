// The steps that change a cube's values. All but the features are computed as they are read, and copy nothing.

#include "base/error.h"
#include "base/text.h"
#include "data/spectra.h"
#include "numerics/features.h"
#include "numerics/gap_filling.h"
#include "steps/cube/cube_steps.h"
#include "steps/steps.h"

#include <algorithm>
#include <cmath>

namespace spectau::steps {
namespace {

void requireImage(const Tensor& tensor, std::string_view flag)
{
    if (!tensor.isImage)
        throw InputError("--{} needs an image of rows, columns and bands", flag);
}

std::string fileName(const std::string& path)
{
    return std::filesystem::path(path).filename().string();
}

/// The mean of the values that are there.
struct Mean {
    double sum = 0;
    double count = 0;

    void add(double value)
    {
        sum += std::isfinite(value) ? value : 0;
        count += std::isfinite(value) ? 1 : 0;
    }

    [[nodiscard]] double value() const { return sum / count; }
};

struct References {
    std::string white;
    std::string dark;

    void describe(Describer& describer)
    {
        describer
            .add(white, {"white", "White", "A cube of a white target. Values become (raw − dark) / (white − dark)"})
            .file()
            .unset("none");
        describer.add(dark, {"dark", "Dark", "A cube taken with the shutter closed"}).file().unset("none");
    }

    [[nodiscard]] std::string sentence() const
    {
        if (white.empty())
            return dark.empty() ? "" : fmt::format("The dark reference {} was subtracted", fileName(dark));
        return fmt::format("Reflectance was computed against the white reference {}{}", fileName(white),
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

std::optional<Tensor> calibrate(const Tensor& tensor, const References& files, Effects& effects,
                                const StepContext& context)
{
    if (files.sentence().empty())
        return std::nullopt;
    requireImage(tensor, files.white.empty() ? "dark" : "white");
    const Shape& shape = tensor.values.shape();
    const SharedSpan<const double> dark(referenceOf(files.dark, tensor, effects, context));
    std::vector<double> gains = referenceOf(files.white, tensor, effects, context);
    std::size_t dead = 0;
    for (std::size_t i = 0; i < gains.size(); ++i) {
        dead += !files.white.empty() && gains[i] <= dark[i] ? 1 : 0;
        gains[i] = files.white.empty() ? 1 : gains[i] > dark[i] ? 1 / (gains[i] - dark[i]) : missingValue;
    }
    if (2 * dead > gains.size())
        throw InputError("the white reference is mostly no brighter than the dark one")
            .withRemedy("check that they are not swapped");
    if (dead > 0)
        effects.warnings.push_back(
            {Phrase::format("At {} the white is no brighter than the dark; those values are missing.",
                            pluralise(dead, "place on the sensor", "places on the sensor"))});
    Tensor made =
        withValues(tensor, changedRows(tensor.values, [dark, scale = SharedSpan<const double>(std::move(gains)),
                                                       width = shape[1]](std::size_t pixel, std::span<double> row) {
                       for (std::size_t k = 0, at = pixel % width * row.size(); k < row.size(); ++k, ++at)
                           row[k] = (row[k] - dark[at]) * scale[at];
                   }));
    made.valueKind = files.white.empty() ? tensor.valueKind : ValueKind::Reflectance;
    return made;
}

struct Mask {
    std::optional<double> below;
    std::optional<double> above;
    std::string file;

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
        return parts.empty() ? "" : fmt::format("Pixels {} were left out", joined(parts, " or "));
    }
};

std::optional<Tensor> mask(const Tensor& tensor, const Mask& parameters, Effects& /*effects*/,
                           const StepContext& context)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    SharedSpan<const double> flags;
    if (!parameters.file.empty()) {
        requireImage(tensor, "mask-file");
        const Array image = context.cube(parameters.file).stored;
        const Shape& shape = tensor.values.shape();
        if (image.rows() != tensor.values.rows() || image.shape()[0] != shape[0])
            throw InputError("{} is {} × {}, and the cube {} × {}", fileName(parameters.file), image.shape()[0],
                             image.shape()[1], shape[0], shape[1]);
        flags = SharedSpan<const double>(image.column(0));
    }
    const auto leaveOut = [parameters, flags, filled = numerics::withGapsFilled(tensor.values)](std::size_t pixel,
                                                                                                std::span<double> row) {
        bool isOut = !flags.empty() && !(std::abs(flags[pixel]) > 0);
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

Step calibration()
{
    return Step{"references", "White and dark", Kind::Cube}.with(calibrate);
}

Step pixelMask()
{
    return Step{"mask", "Mask pixels", Kind::Cube}.with(mask);
}

Step binning()
{
    return Step{"bin", "Bin", Kind::Cube, {{"bin", "2"}}, true}.with(bin);
}

Step reduction()
{
    return Step{"features", "Reduce to features", Kind::Cube, {{"features", "10"}}, true}.with(reduce);
}

} // namespace spectau::steps
