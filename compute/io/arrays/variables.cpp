// Which of a file's variables is the data, and which describe its axes.

#include "base/text.h"

#include "io/arrays/plain_array.h"
#include "io/arrays/variables.h"

#include <algorithm>

namespace spectau::io {
namespace {

std::size_t sizeOf(const Variable& variable)
{
    return elementCount(variable.values.shape());
}

/// The first variable whose own name, without its structs, is one of these.
const Variable* named(const Variables& variables, std::initializer_list<std::string_view> names)
{
    const auto found = std::ranges::find_if(variables, [&](const Variable& variable) {
        return isOneOf(std::string_view(variable.name).substr(variable.name.find_last_of("./") + 1), names);
    });
    return found == variables.end() ? nullptr : &*found;
}

/// Unmixing benchmarks hold an image as bands × pixels, down its columns, with its size in two scalars.
std::optional<Shape> unfoldedImageShape(const Variable& variable, const Variables& variables)
{
    const Variable* rows = named(variables, {"nrow", "lines", "h"});
    const Variable* columns = named(variables, {"ncol", "cols", "w"});
    const Shape& shape = variable.values.shape();
    if (!rows || !columns || sizeOf(*rows) != 1 || sizeOf(*columns) != 1 || shape.size() != 2)
        return std::nullopt;
    const double height = rows->values.row(0)[0];
    if (height < 1 || height * columns->values.row(0)[0] != double(shape[1]) || shape[1] % std::size_t(height) != 0)
        return std::nullopt;
    return Shape{shape[1] / std::size_t(height), std::size_t(height), shape[0]};
}

std::string listOf(const Variables& variables, const Variable* except, std::size_t leastSize)
{
    std::vector<std::string> names;
    for (const Variable& variable : variables)
        if (&variable != except && sizeOf(variable) >= leastSize)
            names.push_back(fmt::format("{} ({})", variable.name, extentOf(Tensor::of(variable.values))));
    return listed(names, 8);
}

const Variable& choose(const Variables& variables, Input& input)
{
    if (variables.empty())
        throw InputError("it holds no real numeric array")
            .withRemedy("save the data as one, outside any cell, table or object");
    for (const Variable& variable : variables)
        if (sizeOf(variable) > 1)
            input.offers["variable"].push_back(
                {variable.name, fmt::format("{} ({})", variable.name, extentOf(Tensor::of(variable.values)))});
    if (const std::string& name = input.options().variable; !name.empty()) {
        const auto found = std::ranges::find(variables, name.substr(name.starts_with('/') ? 1 : 0), &Variable::name);
        if (found == variables.end())
            throw InputError("it has no numeric array {}; --variable can be {}", inQuotes(name),
                             listOf(variables, nullptr, 2));
        return *found;
    }
    const bool prefersCube = input.wantedKinds.empty() || std::ranges::count(input.wantedKinds, Kind::Cube) > 0;
    const Variable& best = *std::ranges::max_element(variables, {}, [&](const Variable& variable) {
        const bool isCube = variable.values.shape().size() > 2 || unfoldedImageShape(variable, variables);
        return std::pair(isCube == prefersCube, sizeOf(variable));
    });
    // Scalars and axis vectors are not worth a mention.
    const std::size_t rival =
        std::max<std::size_t>(2, std::min(sizeOf(best), 1 + std::ranges::max(best.values.shape())));
    if (const std::string others = listOf(variables, &best, rival); !others.empty())
        input.notice(Phrase::format("Read the variable {}. The file also holds {}.", best.name, others), "variable");
    return best;
}

void labelAxes(Tensor& tensor, const Variables& variables, Input& input)
{
    const auto axesOfLength = [&](const Variable* vector) {
        std::vector<std::size_t> axes;
        for (std::size_t axis = 0; vector && axis < tensor.axes.size(); ++axis)
            if (tensor.values.shape()[axis] == sizeOf(*vector))
                axes.push_back(axis);
        return axes;
    };

    const Variable* emission = named(variables, {"emax"});
    const Variable* excitation = named(variables, {"exax"});
    if (!axesOfLength(emission).empty() && !axesOfLength(excitation).empty()) {
        tensor.isImage = false;
        tensor.axes[0] = {"Sample"};
        tensor.axes[axesOfLength(excitation).back()] = {"Excitation", "Excitation wavelength", "nm",
                                                        excitation->values.toVector()};
        tensor.axes[axesOfLength(emission).front()] = {"Emission", "Emission wavelength", "nm",
                                                       emission->values.toVector()};
        return;
    }

    const Variable* wavelengths = named(variables, {"wl", "wavelength", "wavelengths", "lambda"});
    const bool areEnergies = axesOfLength(wavelengths).empty();
    for (const Variable& variable : variables)
        if (areEnergies && toLower(variable.name).ends_with("energy") && axesOfLength(&variable).size() == 1)
            wavelengths = &variable;
    const std::vector<std::size_t> axes = axesOfLength(wavelengths);
    if (axes.empty() || !tensor.isImage || (axes.size() > 1 && axes.back() != 2))
        return;
    if (axes.back() != 2)
        tensor = Tensor::of(tensor.values.permuted({axes[0] == 0 ? 1U : 0U, 2, axes[0]}));
    if (areEnergies)
        tensor.axes[2] = {"Band", "Energy", "", wavelengths->values.toVector()};
    else
        setWavelengths(tensor.axes[2], wavelengths->values.toVector(), "", input);
}

} // namespace

Dataset datasetAmong(const Variables& variables, Input& input)
{
    const Variable& variable = choose(variables, input);
    Array array = variable.read ? variable.read() : variable.values;
    if (const auto shape = unfoldedImageShape(variable, variables); shape && input.options().kind != Kind::Table)
        array = array.reversedAxes().reshaped(*shape).permuted({1, 0, 2});
    const auto scale = [gain = variable.gain, offset = variable.offset](std::span<double> row) {
        for (double& value : row)
            value = value * gain + offset;
    };
    const auto scaled = [&](const Array& stored) {
        return variable.gain == 1 && variable.offset == 0 ? stored : stored.mapped(scale);
    };
    if (array.shape().size() < 3)
        return datasetOf(scaled(withoutNoData(array, variable.noData)), input);
    Tensor tensor = std::get<Tensor>(datasetOf(array, input));
    labelAxes(tensor, variables, input);
    tensor.stored = withoutNoData(tensor.stored, variable.noData);
    tensor.values = scaled(tensor.stored);
    return tensor;
}

} // namespace spectau::io
