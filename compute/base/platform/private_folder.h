#pragma once

#include <filesystem>

namespace spectau::system {

/// Makes a folder that only its user can enter, or makes the one that is there so. Throws OutputError, also if it is
/// somebody else's.
void makePrivateFolder(const std::filesystem::path& folder);

/// A place of this user's own for `name`: in the cache, or with no home among the temporary files.
[[nodiscard]] std::filesystem::path userFolder(const std::string& name);

} // namespace spectau::system
