#pragma once

#include "analyses/ntf/problem.h"

namespace spectau::ntf {

/// One block's rows of the tensor, in slabs that each fit a buffer. If the device has no room for all of them, they are
/// small enough to take turns there; if it has none for their contraction with the last factor, that is formed anew
/// when needed. The block of another rank has no slabs.
class Slabs {
public:
    struct Slab {
        Range rows; ///< Of the first mode, from the start of the block.
        device::Buffer<float> tensor, contracted;
        device::Buffer<std::uint64_t> gaps;
        std::size_t firstEntry; ///< Its flat index in the whole tensor.
    };

    /// It takes the memory that the session has left, which must be leastBytes() or more.
    Slabs(const Problem& problem, std::size_t padded, const device::Block& block);

    /// For one row, and the list of the block's gaps.
    [[nodiscard]] static std::size_t leastBytes(const Problem& problem, std::size_t padded, const device::Block& block);

    [[nodiscard]] const std::vector<Slab>& all() const { return m_slabs; }
    [[nodiscard]] bool keepsContracted() const { return m_keepsContracted; }

private:
    bool m_keepsContracted = true;
    std::vector<Slab> m_slabs;
};

} // namespace spectau::ntf
