#pragma once

#include "base/parallel.h"
#include "device/group/device_session.h"

#include <bit>

namespace spectau::device {

/// The size of a group's tile in kernels/common/tile_gpu.cl.
struct GpuTile {
    std::size_t across; ///< TILE_ACROSS.

    /// The tile that suits a product with so many columns.
    [[nodiscard]] static GpuTile forWidth(std::size_t width) { return {width <= 16 ? 4U : 8U}; }

    [[nodiscard]] std::size_t columns() const { return 4 * across; }
    [[nodiscard]] std::size_t height() const { return 1024 / across; }
};

/// A launch in the GPU shape in which each item goes down one column of a matrix, over one slice of its rows.
struct ColumnGrid {
    ColumnGrid(const DeviceSession& session, std::size_t rows, std::size_t columns)
        : lanes(std::min(std::bit_ceil(columns), session.groupSize()))
    {
        constexpr std::size_t leastRowsOfItem = 64;
        const std::size_t across = divideUp(columns, lanes);
        const std::size_t slicesInGroup = session.groupSize() / lanes;
        const std::size_t down = divideUp(session.parts(rows * across, leastRowsOfItem * slicesInGroup), across);
        slices = down * slicesInGroup;
        grid = session.groups(down, across).doing(16 * double(rows) * double(columns));
    }

    std::size_t lanes; ///< The columns of one group.
    std::size_t slices = 0;
    Grid grid{};
};

} // namespace spectau::device
