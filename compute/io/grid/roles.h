#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spectau::io {

/// What a row or a column of a grid is taken for.
enum class Role : std::uint8_t {
    Title,
    Comment,
    Header,
    Unit,
    Total,
    Id,     ///< Names each row's gene or spectrum, or in a log of several clocks its clock.
    Sample, ///< In a long table, names the sample that a row's value belongs to.
    Annotation,
    Time,
    Value,
    Source,
    Target,
    Weight,
    LeftOut,
};

enum class Axis : std::uint8_t { Row, Column };

/// As flags and roles.csv spell it.
[[nodiscard]] std::string_view nameOf(Role role);
[[nodiscard]] std::string_view nameOf(Axis axis);
[[nodiscard]] std::optional<Role> roleNamed(std::string_view name);

/// The roles that a user can give to a row, or to a column.
[[nodiscard]] std::vector<Role> rolesToChoose(Axis axis);

struct RoleEntry {
    Axis axis;
    std::size_t index; ///< From 1. A row's is the number of its line.
    std::string name;  ///< A column's heading, or the start of a row.
    Role role;
};

/// How a grid was read: every column, and the rows that hold no values.
using Roles = std::vector<RoleEntry>;

/// The roles that a user has given, as in "2=id,5-7=annotation,line 3=header". Both maps count from 1.
struct StatedRoles {
    std::map<std::size_t, Role> columns, lines;

    /// Throws UsageError.
    [[nodiscard]] static StatedRoles parse(std::string_view text);
    [[nodiscard]] std::string text() const;

    /// A role that only one row or column can have is taken from the one that had it.
    void set(Axis axis, std::size_t index, Role role);
};

} // namespace spectau::io
