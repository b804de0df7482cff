#pragma once

#include <QFont>
#include <QPointF>

class QPainter;

/// Measuring and drawing one line of a figure's text, which may be typeset.
namespace spectau::ui {

inline constexpr double lineHeight = 16;

[[nodiscard]] double textWidth(const QString& text, const QFont& font);

/// A text that has to be cut loses its typesetting.
[[nodiscard]] QString elided(const QString& text, const QFont& font, double width,
                             Qt::TextElideMode mode = Qt::ElideMiddle);

/// In the painter's font and pen, from the start of its baseline.
void drawText(QPainter& painter, QPointF start, const QString& text);

/// The same with a rim of another colour, which keeps it legible over lines and hides little of them.
void drawRimmedText(QPainter& painter, QPointF start, const QString& text, const QColor& rim);
/// The rim alone.
void drawRim(QPainter& painter, QPointF start, const QString& text, const QColor& rim);

} // namespace spectau::ui
