#pragma once

#include "base/index_list.h"

#include <array>

namespace spectau {

/// Ties the pixels of an image to those of the whole image from which it was cropped and binned. Regions are kept as
/// pixels of the whole, so they outlast such steps. Pixels count along each row in turn.
class ImageFrame {
public:
    /// Of a whole image.
    ImageFrame(std::size_t rows, std::size_t columns);

    [[nodiscard]] std::size_t wholeRows() const { return m_places[0].size(); }
    [[nodiscard]] std::size_t wholeColumns() const { return m_places[1].size(); }

    /// After a crop to these of the present rows and columns, which rise.
    [[nodiscard]] ImageFrame cropped(const std::vector<std::uint32_t>& rows,
                                     const std::vector<std::uint32_t>& columns) const;
    [[nodiscard]] ImageFrame binned(std::size_t side) const;

    /// The present pixels that are at least half made of these pixels of the whole. If there is none, those that have
    /// any part of them.
    [[nodiscard]] Ranges fromWhole(const Ranges& pixels) const;
    /// The pixels of the whole that have gone into these present ones.
    [[nodiscard]] Ranges toWhole(const Ranges& pixels) const;

private:
    static constexpr std::uint32_t gone = UINT32_MAX;

    /// For each row and each column of the whole, the present one that it has gone into.
    std::array<std::vector<std::uint32_t>, 2> m_places;
    std::array<std::size_t, 2> m_sizes;
    std::size_t m_side = 1; ///< Of a present pixel, in those of the whole.
};

} // namespace spectau
