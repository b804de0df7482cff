#pragma once

#include <string>
#include <vector>

namespace spectau::test {

/// Runs a program with its output dropped, and returns the most memory that it held, in bytes.
[[nodiscard]] double peakMemoryOf(std::vector<std::string> arguments);

} // namespace spectau::test
