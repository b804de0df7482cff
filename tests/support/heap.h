#pragma once

#include <cstdint>

namespace spectau::test {

/// What the whole process has allocated and not yet freed.
[[nodiscard]] std::int64_t heapBytes();

} // namespace spectau::test
