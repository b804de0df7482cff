#pragma once

#include "io/reader.h"

#include <nlohmann/json_fwd.hpp>

namespace spectau::io {

/// Whether a text starts as a JSON object does, or as a list of objects, lists or strings.
[[nodiscard]] bool startsAsJson(std::string_view text);

/// Also takes Python's NaN and Infinity, as null; several values one after another, as a list; and an excerpt, up to
/// its last whole object. Throws InputError if the text is broken, or nested too deep.
[[nodiscard]] nlohmann::json parseJson(const Input& input);

} // namespace spectau::io
