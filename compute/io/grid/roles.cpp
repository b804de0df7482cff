#include "io/grid/roles.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <array>

namespace spectau::io {
namespace {

constexpr auto roleNames =
    std::to_array<std::string_view>({"title", "comment", "header", "unit", "total", "id", "sample", "annotation",
                                     "time", "value", "source", "target", "weight", "left-out"});

constexpr std::int64_t longestRun = 100'000;

[[noreturn]] void refuseRoles(std::string_view item, Axis axis)
{
    std::vector<std::string> names;
    for (const Role role : rolesToChoose(axis))
        names.emplace_back(nameOf(role));
    throw UsageError("--roles cannot have {}", inQuotes(item))
        .withRemedy("write items such as 2=id, 5-7=annotation or line 3=header. A {} can be {}",
                    axis == Axis::Row ? "line" : "column", joined(names, ", "));
}

} // namespace

std::string_view nameOf(Role role)
{
    return roleNames[std::size_t(role)];
}

std::string_view nameOf(Axis axis)
{
    return axis == Axis::Row ? "row" : "column";
}

std::optional<Role> roleNamed(std::string_view name)
{
    const auto* found = std::ranges::find(roleNames, name);
    return found == roleNames.end() ? std::nullopt : std::optional(Role(found - roleNames.begin()));
}

std::vector<Role> rolesToChoose(Axis axis)
{
    using enum Role;
    if (axis == Axis::Row)
        return {Header, Unit, Annotation, Value, LeftOut};
    return {Id, Sample, Annotation, Time, Value, Source, Target, Weight, LeftOut};
}

StatedRoles StatedRoles::parse(std::string_view text)
{
    StatedRoles stated;
    for (const std::string_view item : split(text, ",")) {
        const std::string lower = toLower(item);
        const Axis axis = lower.starts_with("line") ? Axis::Row : Axis::Column;
        const std::vector<std::string_view> sides =
            split(std::string_view(lower).substr(axis == Axis::Row ? 4 : 0), "=");
        if (sides.size() != 2)
            refuseRoles(item, axis);
        const std::size_t dash = sides[0].find('-');
        const std::int64_t first = toInteger(sides[0].substr(0, dash)).value_or(0);
        const std::int64_t last =
            dash == std::string_view::npos ? first : toInteger(sides[0].substr(dash + 1)).value_or(0);
        const std::optional<Role> role = roleNamed(sides[1]);
        if (!role || std::ranges::count(rolesToChoose(axis), *role) == 0 || first < 1 || last < first ||
            last - first > longestRun)
            refuseRoles(item, axis);
        for (std::int64_t step = 0; step <= last - first; ++step)
            stated.set(axis, std::size_t(first + step), *role);
    }
    return stated;
}

std::string StatedRoles::text() const
{
    std::vector<std::string> items;
    items.reserve(columns.size() + lines.size());
    for (const auto& [column, role] : columns)
        items.push_back(fmt::format("{}={}", column, nameOf(role)));
    for (const auto& [line, role] : lines)
        items.push_back(fmt::format("line {}={}", line, nameOf(role)));
    return joined(items, ",");
}

void StatedRoles::set(Axis axis, std::size_t index, Role role)
{
    using enum Role;
    std::map<std::size_t, Role>& roles = axis == Axis::Row ? lines : columns;
    if (role != Annotation && role != Time && role != Value && role != LeftOut)
        std::erase_if(roles, [&](const auto& each) { return each.second == role; });
    roles[index] = role;
}

} // namespace spectau::io
