#pragma once

#include "steps/step.h"

namespace spectau::steps {

/// The tensor with other values, whose axes the caller brings up to date.
[[nodiscard]] inline Tensor withValues(Tensor tensor, const Array& values)
{
    tensor.stored = tensor.values = values;
    return tensor;
}

/// The same values, computed as they are read, after `change(row, values)` has had each row.
[[nodiscard]] inline Array changedRows(const Array& values, std::function<void(std::size_t, std::span<double>)> change)
{
    return Array::computed(values.shape(), [values, change = std::move(change)](Range rows, double* out) {
        values.readRows(rows, out);
        for (std::size_t i = 0; i < rows.size(); ++i)
            change(rows.begin + i, {out + i * values.columns(), values.columns()});
    });
}

} // namespace spectau::steps
