// MATLAB files: which of their variables is the data, and which describe its axes.

#include "base/text.h"
#include "io/formats.h"
#include "io/mat_variables.h"
#include "io/plain_array.h"

#include <algorithm>

namespace spectau::io {
namespace {

using Variables = std::vector<MatVariable>;

std::size_t sizeOf(const MatVariable& variable)
{
    return elementCount(variable.values.shape());
}

/// The first variable whose own name, without its structs, is one of these.
const MatVariable* named(const Variables& variables, std::initializer_list<std::string_view> names)
{
    const auto found = std::ranges::find_if(variables, [&](const MatVariable& variable) {
        return isOneOf(std::string_view(variable.name).substr(variable.name.rfind('.') + 1), names);
    });
    return found == variables.end() ? nullptr : &*found;
}

/// Unmixing benchmarks hold an image as bands × pixels, down its columns, with its size in two scalars.
std::optional<Shape> unfoldedImageShape(const MatVariable& variable, const Variables& variables)
{
    const MatVariable* rows = named(variables, {"nrow", "lines", "h"});
    const MatVariable* columns = named(variables, {"ncol", "cols", "w"});
    const Shape& shape = variable.values.shape();
    if (!rows || !columns || sizeOf(*rows) != 1 || sizeOf(*columns) != 1 || shape.size() != 2)
        return std::nullopt;
    const double height = rows->values.row(0)[0];
    if (height < 1 || height * columns->values.row(0)[0] != double(shape[1]) || shape[1] % std::size_t(height) != 0)
        return std::nullopt;
    return Shape{shape[1] / std::size_t(height), std::size_t(height), shape[0]};
}

std::string listOf(const Variables& variables, const MatVariable* except, std::size_t leastSize)
{
    std::vector<std::string> names;
    for (const MatVariable& variable : variables)
        if (&variable != except && sizeOf(variable) >= leastSize)
            names.push_back(fmt::format("{} ({})", variable.name, extentOf(Tensor::of(variable.values))));
    return listed(names, 8);
}

const MatVariable& choose(const Variables& variables, Input& input)
{
    if (variables.empty())
        throw InputError("it holds no real numeric array; save the data as one, outside any cell, table or object");
    for (const MatVariable& variable : variables)
        if (sizeOf(variable) > 1)
            input.offers["variable"].push_back(
                {variable.name, fmt::format("{} ({})", variable.name, extentOf(Tensor::of(variable.values)))});
    if (const std::string& name = input.options().variable; !name.empty()) {
        const auto found = std::ranges::find(variables, name, &MatVariable::name);
        if (found == variables.end())
            throw InputError("it has no numeric array {}; --variable can be {}", inQuotes(name),
                             listOf(variables, nullptr, 2));
        return *found;
    }
    const bool prefersCube = input.wantedKinds.empty() || std::ranges::count(input.wantedKinds, Kind::Cube) > 0;
    const MatVariable& best = *std::ranges::max_element(variables, {}, [&](const MatVariable& variable) {
        const bool isCube = variable.values.shape().size() > 2 || unfoldedImageShape(variable, variables);
        return std::pair(isCube == prefersCube, sizeOf(variable));
    });
    // Scalars and axis vectors are not worth a mention.
    const std::size_t rival =
        std::max<std::size_t>(2, std::min(sizeOf(best), 1 + std::ranges::max(best.values.shape())));
    if (const std::string others = listOf(variables, &best, rival); !others.empty())
        input.notice(fmt::format("Read the variable {}. The file also holds {}.", best.name, others), "variable");
    return best;
}

void labelAxes(Tensor& tensor, const Variables& variables, Input& input)
{
    const auto axesOfLength = [&](const MatVariable* vector) {
        std::vector<std::size_t> axes;
        for (std::size_t axis = 0; vector && axis < tensor.axes.size(); ++axis)
            if (tensor.values.shape()[axis] == sizeOf(*vector))
                axes.push_back(axis);
        return axes;
    };

    const MatVariable* emission = named(variables, {"emax"});
    const MatVariable* excitation = named(variables, {"exax"});
    if (!axesOfLength(emission).empty() && !axesOfLength(excitation).empty()) {
        tensor.isImage = false;
        tensor.axes[0] = {"Sample"};
        tensor.axes[axesOfLength(excitation).back()] = {"Excitation", "Excitation wavelength", "nm",
                                                        excitation->values.toVector()};
        tensor.axes[axesOfLength(emission).front()] = {"Emission", "Emission wavelength", "nm",
                                                       emission->values.toVector()};
        return;
    }

    const MatVariable* wavelengths = named(variables, {"wl", "wavelength", "wavelengths", "lambda"});
    const std::vector<std::size_t> axes = axesOfLength(wavelengths);
    if (axes.empty() || !tensor.isImage || (axes.size() > 1 && axes.back() != 2))
        return;
    if (axes.back() != 2)
        tensor = Tensor::of(tensor.values.permuted({axes[0] == 0 ? 1U : 0U, 2, axes[0]}));
    setWavelengths(tensor.axes[2], wavelengths->values.toVector(), "", input);
}

Dataset read(Input& input)
{
    const Variables variables = matVariables(input);
    const MatVariable& variable = choose(variables, input);
    Array array = variable.values;
    if (const auto shape = unfoldedImageShape(variable, variables); shape && input.options().kind != Kind::Table)
        array = array.reversedAxes().reshaped(*shape).permuted({1, 0, 2});
    Dataset dataset = datasetOf(array, input);
    if (auto* tensor = std::get_if<Tensor>(&dataset))
        labelAxes(*tensor, variables, input);
    return dataset;
}

Match match(const Input& input)
{
    const std::string_view bytes = input.bytes().view;
    const bool marked = bytes.size() >= 128 && (bytes.substr(124, 4) == std::string_view("\0\1IM", 4) ||
                                                bytes.substr(124, 4) == std::string_view("\1\0MI", 4));
    return marked || bytes.starts_with("MATLAB 5.0 MAT") || bytes.starts_with("MATLAB 7.3 MAT") ? Match::Certain
                                                                                                : Match::No;
}

} // namespace

Reader matReader()
{
    return {"mat", "MATLAB file", {Kind::Cube, Kind::Table, Kind::Clock}, match, read};
}

} // namespace spectau::io
