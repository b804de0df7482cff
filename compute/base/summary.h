#pragma once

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
    std::string label; ///< In the window and in reports. Without one, the fact is for programs only.
    Value value;
    std::string unit = {};

    /// The value as a person reads it.
    [[nodiscard]] std::string shown() const;
};

using Summary = std::vector<SummaryField>;

/// The numeric value of the fact with this key. Throws std::out_of_range if there is none.
[[nodiscard]] double numberOf(const Summary& fields, std::string_view key);

/// Something that the user should know about the data or a result.
struct Notice {
    std::string text;
    std::string setting = {}; ///< Set if this is a guess: the name of the parameter that overrules it.
};

using Notices = std::vector<Notice>;

} // namespace spectau
