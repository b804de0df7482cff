#pragma once

#include "base/system.h"

#include <stop_token>

namespace spectau::io {

/// The bytes themselves, or what they unpack to if they are gzip, of one member or several.
/// Throws InputError if they are cut short or fail their checksum.
[[nodiscard]] system::Bytes unpacked(system::Bytes bytes, const std::stop_token& stop);

} // namespace spectau::io
