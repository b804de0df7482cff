#pragma once

#include <filesystem>

namespace spectau::system {

/// Makes a folder of this process alone, from which code can be loaded, and which is removed when the process ends. It
/// is in memory if that is allowed. Those of processes that were killed are removed too. Empty if no place suits.
[[nodiscard]] std::filesystem::path makeScratchFolder();

} // namespace spectau::system
