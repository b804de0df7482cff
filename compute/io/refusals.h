#pragma once

#include "io/reader.h"

namespace spectau::io {

/// Throws InputError, naming the format and a way out, if the file is of a format that is known but has no reader.
/// Many of those would otherwise pass for plain columns of numbers, and be misread.
void refuseKnownFormats(const Input& input);

/// The same for a folder that no reader takes.
void refuseKnownFolders(const std::filesystem::path& folder);

/// Throws InputError for a file that is not text, and that no reader knows.
[[noreturn]] void refuseUnknownBytes(const Input& input);

} // namespace spectau::io
