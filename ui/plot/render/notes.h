#pragma once

#include "ui/plot/render/marks.h"

/// What the user adds to a plot: text, reference lines, and a table of its values.
namespace spectau::ui {

/// The room that a note of text takes. It stays within the plot.
[[nodiscard]] QRectF boxOf(const PlotNote& note, const QRectF& area, const Theme& theme);

void drawNotes(const Canvas& canvas, const std::vector<PlotNote>& notes);

/// The values of up to three curves, with a row for each x in view. Where those are too many, evenly spaced ones.
class ValueTable {
public:
    /// It stands in a free corner if there is one, and never on what is `taken`.
    ValueTable(const std::vector<Series>& all, const Projection& projection, const Theme& theme, const QRectF& taken);

    [[nodiscard]] const QRectF& box() const { return m_box; }
    void draw(QPainter& painter, const Theme& theme) const;

private:
    std::vector<QStringList> m_columns; ///< Each starts with its heading.
    std::vector<double> m_widths;
    QRectF m_box;
};

} // namespace spectau::ui
