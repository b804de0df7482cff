#pragma once

#include "device/group/device_group.h"

namespace spectau::pca {

/// A centred matrix in float32. Rows are `pitch` apart, padding is 0, and NaN marks a missing cell.
struct Matrix {
    SharedSpan<float> values; ///< The rows of DeviceGroup::ownPart(). Empty if the devices centre `stored`.
    std::size_t rows;
    std::size_t columns;
    std::size_t pitch; ///< A multiple of the device group's vector width.
    bool hasGaps;
    SharedSpan<const float> stored = {}; ///< The observations themselves, `columns` apart.
    /// For those, three rows of `pitch`: the means, what rounding them has lost, and the scales.
    std::vector<float> centring = {};

    /// Each block's rows, which kernels may change. Stored ones need the GPU shape.
    [[nodiscard]] device::Buffers<float> on(const device::Partition& blocks) const;

    [[nodiscard]] static device::Source source() { return {{"pca/centre.cl"}}; }
};

} // namespace spectau::pca
