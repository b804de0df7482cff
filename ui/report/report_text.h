#pragma once

#include "ui/present/presentation.h"

namespace spectau::ui {

/// The report's body, in the part of HTML that both browsers and QTextDocument know. All text from files and users is
/// escaped. `imageOf` gives the <img> element of the figure with an index.
[[nodiscard]] QString reportBody(const catalog::Outcome& outcome, const Presentation& presentation,
                                 const std::function<QString(std::size_t)>& imageOf);

/// The rules of style that both know.
[[nodiscard]] QString reportStyle();

[[nodiscard]] QString reportTitle(const catalog::Outcome& outcome);

} // namespace spectau::ui
