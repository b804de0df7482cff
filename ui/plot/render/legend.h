#pragma once

#include "ui/plot/model/colours.h"

class QPainter;

namespace spectau::ui {

/// The entries of a panel's legend, set out from its own top left. Of very many series, those that are grey get one.
class LegendBox {
public:
    /// The series and the theme must outlive it.
    LegendBox(const Panel& panel, const std::vector<Series>& series, const Theme& theme);

    [[nodiscard]] bool isEmpty() const { return m_entries.empty(); }

    /// These two set the entries out, and return the size that they take.
    QSizeF setInRows(double width);
    QSizeF setInColumns(QSizeF most);

    void draw(QPainter& painter, QPointF origin) const;
    /// The place in the list of series of the one whose entry is there.
    [[nodiscard]] std::optional<std::size_t> seriesAt(QPointF fromOrigin) const;

private:
    struct Entry {
        QString text;
        QColor colour = {}; ///< Invalid for a heading.
        const Series* series = nullptr;
        std::size_t index = 0;
        QString shown = {};
        QRectF box = {};
    };

    void addSeries(const std::vector<Series>& all);
    /// Cuts the entry's text to a width, and sizes its box.
    void measure(Entry& entry, double widest) const;
    [[nodiscard]] QSizeF size() const;
    void drawSwatch(QPainter& painter, const Entry& entry, QPointF left) const;

    const Theme& m_theme;
    std::vector<Entry> m_entries;
    double m_swatch = 15; ///< The room before an entry's text.
};

} // namespace spectau::ui
