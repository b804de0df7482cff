#pragma once

#include "device/member.h"

namespace spectau::device {

/// The most that a device was seen to do in a second, by kernels that do nothing else.
struct Limits {
    double bytes; ///< Read from its memory.
    double floatOperations;
    double doubleOperations;

    /// Reads a buffer of so many bytes, which should be well above the caches. Each figure is the best of `rounds`.
    [[nodiscard]] static Limits of(Member& member, std::size_t bytes, int rounds);
};

} // namespace spectau::device
