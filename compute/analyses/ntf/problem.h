#pragma once

#include "analyses/common/run.h"

namespace spectau::ntf {

/// A tensor made ready for factorising: float32, packed, and without the indices that are wholly missing.
struct Problem {
    /// Its modes are the array's axes, or its rows and columns; the last of these keeps the rows that have no value.
    enum class Layout : std::uint8_t { Axes, Rows, AllRows };

    Shape fullShape;
    Shape shape;
    std::vector<std::vector<std::size_t>> kept; ///< For each mode, the original index of each of its indices.

    /// At most one of these is set. The data are borrowed when they are stored as they are needed.
    SharedSpan<const float> borrowed;
    SharedSpan<float> copied;
    std::size_t firstHeld = 0; ///< The flat index at which they start. A rank copies only its part of the first mode.

    double scale = 1; ///< Times the stored values gives a root mean square of 1.
    double rms = 1;   ///< Of the observed values, in their own unit.
    double mean = 0;  ///< Of the observed values, scaled.
    std::size_t observed = 0;
    std::size_t negatives = 0;
    SharedSpan<const std::uint64_t> gaps; ///< The flat indices of the missing entries among those, rising.

    [[nodiscard]] bool hasGaps() const { return observed < elementCount(shape); }

    /// Throws InputError if no value is positive.
    [[nodiscard]] static Problem of(const Array& values, const Run& run, Layout layout = Layout::Axes);
    /// The same without the data, which only a Sweeper needs.
    [[nodiscard]] static Problem outlineOf(const Array& values, const Run& run, Layout layout);
};

} // namespace spectau::ntf
