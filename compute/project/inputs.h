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

/// Writes the bytes of files of different names side by side into the cache, where only the user can read them, and
/// sets their paths to those. Readers and copied commands need real files, also for embedded inputs and pasted cells.
/// Throws OutputError.
void store(io::InputFiles& files);

/// Removes the copies that have not been stored again for 30 days.
void removeExpiredCopies();

/// Whether a file is one of those copies, and so has no place of its own.
[[nodiscard]] bool isStored(const std::filesystem::path& path);

/// Whether a file cannot be read again later, so that a project must embed it: such a copy, or a pipe.
[[nodiscard]] bool isTransient(const std::filesystem::path& path);

} // namespace spectau::project
