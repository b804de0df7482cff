#pragma once

#include <cstdint>

namespace spectau::test {

/// What the whole process has allocated and not yet freed, and up to 240 kB a thread that glibc has cached, unless it
/// was started with GLIBC_TUNABLES=glibc.malloc.tcache_count=0.
[[nodiscard]] std::int64_t heapBytes();

} // namespace spectau::test
