#pragma once

#include <string>
#include <string_view>

namespace spectau::command {

/// All commands and flags, as markdown or man; or as a script that completes them, for bash or fish.
/// Throws UsageError.
[[nodiscard]] std::string manual(std::string_view form);

} // namespace spectau::command
