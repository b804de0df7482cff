// The steps that say what a cube's axes are, and that choose among its bands.

#include "base/error.h"
#include "base/index_list.h"
#include "base/text.h"
#include "steps/cube/cube_steps.h"
#include "steps/steps.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spectau::steps {
namespace {

struct Order {
    enum class Meaning : std::uint8_t { Image, Samples };

    std::string axes;
    std::optional<Meaning> meaning;

    void describe(Describer& describer)
    {
        describer
            .add(axes, {"axes", "Order", "The file's axes in their new order, from 1: 2,3,1 if the bands come first"})
            .unset("as in the file");
        describer
            .add(meaning, {"axes-are", "They are", "Rows, columns and bands of an image; or samples and other modes"},
                 {{"image", "An image"}, {"samples", "Samples and modes"}})
            .unset("as read");
    }

    [[nodiscard]] std::string sentence() const
    {
        return !axes.empty() ? "The axes were put in the order " + axes
               : meaning     ? fmt::format("The axes were taken as {}",
                                       meaning == Meaning::Image ? "an image's" : "samples and modes")
                             : "";
    }
};

std::optional<Tensor> reorder(const Tensor& tensor, const Order& parameters, Effects& /*effects*/)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    std::vector<std::size_t> plain(tensor.axes.size());
    std::iota(plain.begin(), plain.end(), 0);
    std::vector<std::size_t> order = parameters.axes.empty() ? plain : std::vector<std::size_t>();
    for (const std::string_view axis : split(parameters.axes, ", "))
        order.push_back(std::size_t(toInteger(axis).value_or(0) - 1));
    if (!std::ranges::is_permutation(order, plain))
        throw UsageError("--axes must name each of the {} axes once, as in 2,3,1", plain.size());
    const bool isImage = parameters.meaning ? parameters.meaning == Order::Meaning::Image : tensor.isImage;
    if (isImage && plain.size() != 3)
        throw UsageError("--axes-are image needs three axes, and there are {}", plain.size());

    Tensor made = Tensor::of(order == plain ? tensor.values : tensor.values.permuted(order));
    made.valueKind = tensor.valueKind;
    made.isImage = isImage;
    for (std::size_t axis = 0; axis < order.size(); ++axis) {
        const TensorAxis& old = tensor.axes[order[axis]];
        if (!old.coordinates.empty() || (!isImage && !tensor.isImage))
            made.axes[axis] = old;
        else if (!isImage)
            made.axes[axis] = {axis == 0 ? "Sample" : fmt::format("Mode {} index", axis + 1)};
    }
    return made;
}

struct Coordinates {
    enum class Unit : std::uint8_t { Nanometres, Micrometres, Wavenumbers };

    std::string grid;
    std::string file;
    std::optional<Unit> unit;
    std::string emission;
    std::string excitation;

    void describe(Describer& describer)
    {
        describer
            .add(grid, {"wavelengths", "First, step", "The wavelength of the first band and the step, such as 400,10"})
            .unset("as read");
        describer
            .add(file,
                 {"wavelength-file", "From a file", "A text file whose lines start with the wavelength of each band"})
            .file()
            .unset("none");
        describer
            .add(unit,
                 {"wavelength-unit", "Unit",
                  "The unit of those numbers, which is nm unless it is given; by itself, it corrects the file's"},
                 {{"nm", "nm"}, {"um", "µm"}, {"cm-1", "cm⁻¹"}})
            .unset("as read");
        describer
            .add(emission,
                 {"emission", "Emission", "For fluorescence: the first wavelength and the step of axis 2, in nm"})
            .unset("as read")
            .onlyWith("kind", {"cube"});
        describer.add(excitation, {"excitation", "Excitation", "The same for axis 3"})
            .unset("as read")
            .onlyWith("kind", {"cube"});
    }

    [[nodiscard]] std::string sentence() const
    {
        return (grid + file + emission + excitation).empty() && !unit ? "" : "The wavelengths were given by the user";
    }
};

std::vector<double> gridOf(const std::string& text, std::string_view flag, std::size_t count)
{
    const auto parts = split(text, ", ");
    const double first = parts.size() == 2 ? toNumber(parts[0]).value_or(NAN) : NAN;
    const double step = parts.size() == 2 ? toNumber(parts[1]).value_or(NAN) : NAN;
    if (!std::isfinite(first) || !std::isnormal(step))
        throw UsageError("--{} needs the first wavelength and the step, such as 400,10", flag);
    std::vector<double> values(count);
    for (std::size_t k = 0; k < count; ++k)
        values[k] = first + step * double(k);
    return values;
}

std::optional<Tensor> label(const Tensor& tensor, const Coordinates& parameters, Effects& effects,
                            const StepContext& context)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    Tensor made = tensor;
    const Shape& shape = tensor.values.shape();
    TensorAxis& bands = made.axes.back();
    if (!parameters.file.empty() && !parameters.grid.empty())
        effects.unused.push_back({"--wavelength-file gives the wavelengths", "wavelengths"});
    if (!parameters.file.empty()) {
        bands.coordinates = context.numbers(parameters.file);
        if (bands.coordinates.size() != shape.back())
            throw InputError("--wavelength-file lists {}, and the cube has {}",
                             pluralise(bands.coordinates.size(), "wavelength"), pluralise(shape.back(), "band"));
    } else if (!parameters.grid.empty()) {
        bands.coordinates = gridOf(parameters.grid, "wavelengths", shape.back());
    }
    const bool areNew = !(parameters.file + parameters.grid).empty();
    if (parameters.unit && bands.coordinates.empty()) {
        effects.unused.push_back({"the bands have no wavelengths", "wavelength-unit"});
    } else if (areNew || parameters.unit) {
        const bool inWavenumbers = parameters.unit == Coordinates::Unit::Wavenumbers;
        for (double& value : bands.coordinates)
            value *= parameters.unit == Coordinates::Unit::Micrometres ? 1000 : 1;
        bands.quantity = inWavenumbers ? "Wavenumber" : "Wavelength";
        bands.unit = inWavenumbers ? "cm⁻¹" : "nm";
        bands.widths.clear();
    }
    if (!parameters.emission.empty())
        made.axes[1] = {"Emission", "Emission wavelength", "nm", gridOf(parameters.emission, "emission", shape[1])};
    if (!parameters.excitation.empty())
        made.axes[2] = {"Excitation", "Excitation wavelength", "nm",
                        gridOf(parameters.excitation, "excitation", shape[2])};
    if (!(parameters.emission + parameters.excitation).empty()) {
        made.isImage = false;
        made.axes[0].name = "Sample";
    }
    return made;
}

struct Bands {
    std::string range;
    std::string bad;
    std::string badRanges;

    void describe(Describer& describer)
    {
        describer
            .add(range,
                 {"band-range", "Keep wavelengths", "Keep the bands in these ranges of wavelength, such as 450-900"})
            .unset("all");
        describer
            .add(bad, {"bad-bands", "Bad bands", "Bands to mark as missing, by number from 1, such as 104-108,220"})
            .unset("none");
        describer
            .add(badRanges, {"bad-range", "Bad wavelengths", "The same by wavelength, such as 1340-1450,1790-1960"})
            .unset("none");
    }

    [[nodiscard]] std::string sentence() const
    {
        std::vector<std::string> parts;
        for (const auto& [text, words] : {std::pair(&bad, "the bands {} were marked as bad"),
                                          {&badRanges, "the wavelengths {} were marked as bad"},
                                          {&range, "the wavelengths {} were kept"}})
            if (!text->empty())
                parts.push_back(fmt::format(fmt::runtime(words), *text));
        return capitalised(joined(parts, ", and "));
    }
};

std::vector<std::uint32_t> bandsWithin(const std::string& text, std::string_view flag, const TensorAxis& axis)
{
    if (axis.coordinates.empty())
        throw InputError("--{} needs wavelengths, and the cube has none", flag)
            .withRemedy("give them with --wavelengths");
    std::vector<std::pair<double, double>> ranges;
    for (const std::string_view piece : split(text, ",")) {
        const auto ends = split(piece, "-");
        if (ends.size() != 2 || !toNumber(ends[0]) || !toNumber(ends[1]))
            throw UsageError("--{} cannot be {}", flag, inQuotes(piece)).withRemedy("give ranges such as 450-900");
        ranges.emplace_back(std::minmax({toNumber(ends[0]).value_or(0), toNumber(ends[1]).value_or(0)}));
    }
    std::vector<std::uint32_t> bands;
    for (std::uint32_t k = 0; k < axis.coordinates.size(); ++k)
        if (std::ranges::any_of(ranges, [&](auto range) {
                return axis.coordinates[k] >= range.first && axis.coordinates[k] <= range.second;
            }))
            bands.push_back(k);
    return bands;
}

std::optional<Tensor> chooseBands(const Tensor& tensor, const Bands& parameters, Effects& /*effects*/)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    const TensorAxis& axis = tensor.axes.back();
    std::vector<std::uint32_t> bad = parameters.badRanges.empty()
                                         ? std::vector<std::uint32_t>()
                                         : bandsWithin(parameters.badRanges, "bad-range", axis);
    if (!parameters.bad.empty())
        std::ranges::copy(indicesOf(rangesIn(parameters.bad, tensor.values.columns(), "bad-bands")),
                          std::back_inserter(bad));
    Tensor made = withValues(tensor, bad.empty() ? tensor.values : tensor.values.mapped([bad](std::span<double> row) {
        for (const std::uint32_t k : bad)
            row[k] = missingValue;
    }));
    if (parameters.range.empty())
        return made;
    const std::vector<std::uint32_t> kept = bandsWithin(parameters.range, "band-range", axis);
    if (kept.empty())
        throw InputError("--band-range leaves no band; the cube runs from {:g} to {:g} {}",
                         std::ranges::min(axis.coordinates), std::ranges::max(axis.coordinates), axis.unit);
    made.axes.back() = axis.picked(kept);
    made.defaultBands.clear();
    return withValues(made, made.values.columnsAt(kept));
}

} // namespace

Step axisOrder()
{
    return Step{"axes", "Order the axes", Kind::Cube, {}, true}.with(reorder);
}

Step wavelengths()
{
    return Step{"wavelengths", "Set wavelengths", Kind::Cube}.with(label);
}

Step bandChoice()
{
    return ofSpectra(Step{"bands", "Choose bands", Kind::Cube, {}, true}.with(chooseBands));
}

} // namespace spectau::steps
