#pragma once

#include "base/text.h"

/// The annotations that are cut from the names of a table's samples. Nothing says what they mean, so they are numbered.
namespace spectau::steps {

inline constexpr std::string_view partOfNames = "part ";

[[nodiscard]] inline bool isPartOfNames(std::string_view annotation)
{
    return annotation.starts_with(partOfNames) && toInteger(annotation.substr(partOfNames.size()));
}

} // namespace spectau::steps
