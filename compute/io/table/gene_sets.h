#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace spectau::io {

struct GeneSet {
    std::string name;
    std::vector<std::string> genes; ///< At least one.
};

/// A GMT file: on each line a set's name, a note, and its genes. Throws InputError if it has no set.
[[nodiscard]] std::vector<GeneSet> readGeneSets(const std::filesystem::path& path);

} // namespace spectau::io
