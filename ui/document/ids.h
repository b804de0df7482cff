#pragma once

#include <cstdint>

/// The names that a window has for what it holds. They are not saved, and none is used twice. A later one is greater.
namespace spectau::ui {

enum class DatasetId : std::uint32_t { None };
enum class ResultId : std::uint32_t { None };
enum class JobId : std::uint32_t { None };

/// Counts an id up, and returns it.
template <typename Id>
Id nextId(Id& last)
{
    return last = Id(std::uint32_t(last) + 1);
}

} // namespace spectau::ui
