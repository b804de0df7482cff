#pragma once

#include "base/error.h"
#include "steps/step.h"

#include <algorithm>
#include <cmath>

#include <filesystem>

namespace spectau::steps {

/// Marks a step as one that changes every spectrum alike, by all its parameters.
[[nodiscard]] inline Step ofSpectra(Step step)
{
    for (const Parameter& parameter : step.parameters)
        step.modelFlags.push_back(parameter.name);
    return step;
}

inline void requireImage(const Tensor& tensor, std::string_view flag)
{
    if (!tensor.isImage)
        throw InputError("--{} needs an image of rows, columns and bands", flag);
}

[[nodiscard]] inline std::string fileName(const std::string& path)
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

/// A pixel's values, or if it has gaps its row of `filled`. The mean or the length of a spectrum with gaps would
/// otherwise depend on which bands it lacks.
[[nodiscard]] inline std::vector<double> wholeSpectrum(std::span<const double> row, const Array& filled,
                                                       std::size_t pixel)
{
    const bool isComplete = std::ranges::all_of(row, [](double value) { return std::isfinite(value); });
    return isComplete ? std::vector(row.begin(), row.end()) : filled.row(pixel);
}

} // namespace spectau::steps
