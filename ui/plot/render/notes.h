#pragma once

#include "ui/plot/render/marks.h"

/// What the user adds to a plot: text, reference lines, and a table of its values.
namespace spectau::ui {

/// The room that a note of text takes. It stays within the plot.
[[nodiscard]] QRectF boxOf(const PlotNote& note, const QRectF& area, const Theme& theme);

/// The label of a line keeps off what is `taken`, if its other end is free.
void drawNotes(const Canvas& canvas, const std::vector<PlotNote>& notes, const QList<QRectF>& taken);

/// The values of a panel's curves, with a row for each x in view. Where those are too many, it has the powers of ten
/// among them, or evenly spaced ones. It says so if it lacks some curves.
class ValueTable {
public:
    /// It stands in a corner that has no data and is not `taken`, if it can do so with its full or its short list.
    ValueTable(const std::vector<Series>& all, const Projection& projection, const Theme& theme, const QRectF& taken);

    /// If not, it needs room beside the plot.
    [[nodiscard]] bool hasCorner() const { return m_hasCorner; }
    void moveTo(QPointF topLeft) { m_box.moveTopLeft(topLeft); }

    [[nodiscard]] const QRectF& box() const { return m_box; }
    void draw(QPainter& painter, const Theme& theme) const;

private:
    void fill(const std::vector<const Series*>& curves, const std::vector<double>& places, const Projection& projection,
              const Theme& theme);

    std::vector<QStringList> m_columns; ///< Each starts with its heading.
    std::vector<double> m_widths;
    QString m_footnote;
    QRectF m_box;
    bool m_hasCorner = false;
};

/// Fills the plot with a list of names and values, in as many columns as suit it.
void drawFacts(const Canvas& canvas, const std::vector<std::pair<QString, QString>>& facts);

} // namespace spectau::ui
