#pragma once

#include <QtGlobal>

#include <cstddef>
#include <cstdint>

namespace spectau::test {

/// What the process holds.
struct Remains {
    qsizetype widgets;
    std::int64_t heapBytes;
    std::ptrdiff_t openFiles;
};

/// Empties the clipboard and Qt's cache of pictures first, which have limits of their own.
[[nodiscard]] Remains remains();

} // namespace spectau::test
