#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace spectau::test {

/// Runs a program with its output dropped, and returns the most memory that it held, in bytes.
[[nodiscard]] double peakMemoryOf(std::vector<std::string> arguments);

/// Does that in a forked process. A program inherits the peak of the one that starts it, which must so stay small.
void inOwnProcess(const std::function<void()>& work);

/// Runs a benchmark with a temporary folder, prints what it throws, and returns an exit status.
[[nodiscard]] int benchInFolder(const std::function<void(const std::filesystem::path&)>& bench);

} // namespace spectau::test
