#pragma once

#include <pugixml.hpp>

#include <string>
#include <string_view>

/// What the readers and writers of XML share. Elements are known by their names without any prefix.
namespace spectau::io {

[[nodiscard]] bool isNamed(pugi::xml_node node, std::string_view name);
[[nodiscard]] pugi::xml_node childOf(pugi::xml_node parent, std::string_view name);

/// With &amp;, &#233; and the like as the characters that they stand for.
[[nodiscard]] std::string withoutEntities(std::string_view text);

/// Fit to stand within double quotes, or between tags. A character that XML cannot hold becomes a space.
[[nodiscard]] std::string xmlEscaped(std::string_view text);

} // namespace spectau::io
