#pragma once

#include "ui/report/report_content.h"

namespace spectau::ui {

/// The report's body, in the part of HTML that both browsers and QTextDocument know. All text from files and users is
/// escaped. `imageOf` gives the <img> element of a figure.
[[nodiscard]] QString reportBody(const Report& report, const std::function<QString(const Figure&)>& imageOf);

} // namespace spectau::ui
