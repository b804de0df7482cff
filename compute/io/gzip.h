#pragma once

#include "base/platform/system.h"

#include <stop_token>

namespace spectau::io {

/// The bytes themselves, or what they unpack to if they are gzip, of one member or several.
/// Throws InputError if they are cut short, fail their checksum, or are too much for a file of `fileSize`.
[[nodiscard]] system::Bytes unpacked(system::Bytes bytes, std::size_t fileSize, const std::stop_token& stop);

/// The same for a bare zlib stream.
[[nodiscard]] std::string unpackedZlib(std::string_view bytes, const std::stop_token& stop);

} // namespace spectau::io
