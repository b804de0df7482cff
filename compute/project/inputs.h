#pragma once

#include "io/input_file.h"

/// Finding a project's input files again, and keeping those that have no place of their own.
namespace spectau::project {

/// A file in the folder, or up to three folders below it, with the same content as `wanted`; one of the same name goes
/// first. The search gives up after some thousands of files.
[[nodiscard]] std::optional<std::filesystem::path>
findCopy(const io::InputFile& wanted, const std::filesystem::path& folder, const std::stop_token& stop);

/// Whether each file is at its path, with the content of its checksum.
[[nodiscard]] bool areInPlace(const io::InputFiles& files, const std::stop_token& stop);

/// Writes the files' bytes side by side into the cache, under their own names, and sets their paths to those. Readers
/// and copied commands need real files, also for embedded inputs and pasted cells. Copies that have not been stored
/// again for 30 days are removed. Throws OutputError.
void store(io::InputFiles& files);

/// Whether a file is one of those copies, and so has no place of its own.
[[nodiscard]] bool isStored(const std::filesystem::path& path);

} // namespace spectau::project
