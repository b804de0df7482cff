#pragma once

#include <QString>

#include <string_view>

/// Subscripts, superscripts and Greek. A figure's text is drawn as it is, unless it has come through typeset(). So
/// only what the user types, and the product's own labels, can have them, and never a name from a file.
namespace spectau::ui {

/// Typeset text has these among its characters. Unicode keeps them for a program's internal use.
inline constexpr QChar subscriptStart{0xFDD0};
inline constexpr QChar superscriptStart{0xFDD1};
inline constexpr QChar scriptEnd{0xFDD2};

/// Reads `_{...}`, `^{...}`, and names such as `\sigma`. The braces may be left out of a power that is a number, as in
/// cm^-1, and of one character under a lone letter, as in σ_y. So WT_1 stays as it is. `\_` and `\^` are those signs.
[[nodiscard]] QString typeset(std::string_view typed);

/// For a list, a tool tip or a file: with its scripts on the line.
[[nodiscard]] QString plainText(QString text);

} // namespace spectau::ui
