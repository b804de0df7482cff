#pragma once

#include "io/reader.h"

namespace spectau::io {

/// Shows `visit` the name of each member of a zip archive, and a function that unpacks it.
/// Throws InputError if the archive is damaged.
void forEachMember(const Input& input,
                   const std::function<void(const std::string&, const std::function<system::Bytes()>&)>& visit);

} // namespace spectau::io
