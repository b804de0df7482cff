#include "data/tensor.h"

#include <algorithm>
#include <array>

namespace spectau {
namespace {

constexpr std::array<std::string_view, 4> valueKindNames{"Value", "Reflectance", "Normalised value", "Score"};

} // namespace

std::string_view nameOf(ValueKind valueKind)
{
    return valueKindNames.at(std::size_t(valueKind));
}

ValueKind valueKindNamed(std::string_view name)
{
    const auto* found = std::ranges::find(valueKindNames, name);
    return found == valueKindNames.end() ? ValueKind::Unknown : ValueKind(found - valueKindNames.begin());
}

TensorAxis TensorAxis::picked(const std::vector<std::uint32_t>& indices) const
{
    const auto pick = [&](auto values) {
        for (std::size_t i = 0; i < indices.size() && !values.empty(); ++i)
            values[i] = values[indices[i]];
        values.resize(std::min(values.size(), indices.size()));
        return values;
    };
    return {name, quantity, unit, pick(coordinates), pick(widths), pick(labels)};
}

Tensor Tensor::of(const Array& array)
{
    Tensor tensor{.stored = array, .values = array, .isImage = array.shape().size() == 3};
    if (tensor.isImage)
        tensor.axes = {{"Row"}, {"Column"}, {"Band"}};
    for (std::size_t axis = tensor.axes.size(); axis < array.shape().size(); ++axis)
        tensor.axes.push_back({"Mode " + std::to_string(axis + 1) + " index"});
    return tensor;
}

} // namespace spectau
