#pragma once

#include "base/message.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace spectau {

/// One entry of a summary.
struct SummaryField {
    using Value = std::variant<bool, std::int64_t, double, std::string>;

    std::string key;   ///< In result.json.
    std::string label; ///< In the window and in reports. Without one, the field is for programs only.
    Value value;
    std::string unit = {};

    /// The value as a person reads it.
    [[nodiscard]] std::string shown() const;
};

using Summary = std::vector<SummaryField>;

/// The numeric value of the field with this key. Throws std::out_of_range if there is none.
[[nodiscard]] double numberOf(const Summary& fields, std::string_view key);
/// That field as a person reads it; empty if there is none.
[[nodiscard]] std::string textOf(const Summary& fields, std::string_view key);

} // namespace spectau
