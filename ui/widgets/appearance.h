#pragma once

#include "ui/plot/model/colours.h"

#include <QIcon>
#include <QLabel>
#include <QToolButton>

namespace spectau::ui {

/// Call it once, right after making the QApplication: the name, the style, the font, and the C locale for numbers.
void prepareApplication();

[[nodiscard]] const Theme& currentTheme();

/// Sets the whole application's palette and style sheet.
void applyTheme(const Theme& theme);

/// A picture from resources/icons. Its lines take the text colour of whichever theme is current when it is drawn.
[[nodiscard]] QIcon icon(const QString& name);

/// A label that shows its text as it is, never as HTML. `role` picks a style from resources/style.qss.
[[nodiscard]] QLabel* plainLabel(const QString& text = {}, const char* role = "");

/// The same, wrapped and open to selection, for messages.
[[nodiscard]] QLabel* paragraph(const QString& text = {}, const char* role = "");

/// One of those pictures as a widget.
[[nodiscard]] QWidget* iconLabel(const QString& name, QSize size);

/// With its icon beside its text, which is also its object name.
[[nodiscard]] QToolButton* toolButton(const QString& picture, const QString& text, const QString& tip);

/// With no text. `name` is its tool tip, its object name, and what a screen reader says.
[[nodiscard]] QToolButton* iconButton(const QString& picture, const QString& name);

/// One that looks like a link.
[[nodiscard]] QToolButton* linkButton(const QString& text);

/// Takes a widget away, even from within one of its own signals. `listener` hears no more of it or its children.
void retire(QWidget* widget, const QObject* listener);

/// Shows a popup under a widget, or as near to that as the screen allows.
void showUnder(QWidget& popup, const QWidget& anchor);

/// The tint of what is selected in a dataset.
[[nodiscard]] QColor markColour();

/// The content of an embedded file.
[[nodiscard]] QByteArray resource(const QString& path);

/// Text for a tool tip, which Qt would otherwise take for HTML if it looked like that.
[[nodiscard]] QString toolTipOf(const QString& text);

void scaleFont(QWidget& widget, double factor, QFont::Weight weight);

/// A length in pixels that grows with the font: `pixels` at the usual size.
[[nodiscard]] int scaled(int pixels);

} // namespace spectau::ui
