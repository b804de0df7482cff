#pragma once

#include <string>

class QWidget;

namespace spectau::ui {

/// How the window is used, and every analysis, step and format that the catalog lists, with their parameters.
/// The analysis of this name comes first among those.
void showHelp(QWidget* window, const std::string& analysis);

void showAbout(QWidget* window);

} // namespace spectau::ui
