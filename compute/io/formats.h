#pragma once

#include "io/reader.h"

/// The readers. Each is one file; docs/formats.md says what they accept.
namespace spectau::io {

[[nodiscard]] Reader enviReader();
[[nodiscard]] Reader matReader();
[[nodiscard]] Reader npyReader();
[[nodiscard]] Reader delimitedTableReader();
[[nodiscard]] Reader edgeListReader();
[[nodiscard]] Reader dimacsReader();
[[nodiscard]] Reader clockColumnsReader();
[[nodiscard]] Reader stable32Reader();

/// Throws InputError, naming the format and a way out, if the file is of a format that is known but has no reader.
/// Many of those would otherwise pass for plain columns of numbers, and be misread.
void refuseKnownFormats(const Input& input);

} // namespace spectau::io
