#pragma once

class QWidget;

namespace spectau::ui {

/// The mouse and the keys, and the formats and analyses that the catalog lists.
void showHelp(QWidget* window);
void showAbout(QWidget* window);

} // namespace spectau::ui
