#pragma once

#include "io/reader.h"

namespace spectau::io {

/// A part of one of GEO's SOFT files: what follows a line such as "^SAMPLE = GSM1".
struct Entity {
    std::string type; ///< In lower case.
    std::string name;
    std::vector<std::pair<std::string, std::string>> attributes = {}; ///< A key is in lower case, without its type.
    std::vector<std::string_view> notes = {};                         ///< On the columns, without their #.
    std::vector<std::string_view> table = {};                         ///< Its header first.

    /// The first value of an attribute; empty if it has none.
    [[nodiscard]] std::string operator[](std::string_view key) const;
};

/// Whether the text begins as a SOFT file does.
[[nodiscard]] bool isSoft(const Input& input);

/// Throws InputError if a table begins and does not end.
[[nodiscard]] std::vector<Entity> entitiesIn(const Input& input);

} // namespace spectau::io
