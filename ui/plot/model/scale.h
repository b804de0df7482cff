#pragma once

#include "ui/plot/model/figure.h"

#include <cmath>

namespace spectau::ui {

struct Tick {
    double position; ///< In the scale's own space.
    QString text;    ///< Empty for a minor grid line.
    QString exponent = {};
};

/// A value on an axis, with its unit; or the name of its category.
[[nodiscard]] QString textOf(const Axis& axis, double value, std::optional<int> digits = {});

/// An axis with its visible range. Its own space is that of the data, or for a log axis their log10.
class Scale {
public:
    /// `extent` spans the data, in the scale's own space; it is inverted if there are none.
    Scale(const Axis& axis, Interval extent, bool padded);

    [[nodiscard]] const Axis& axis() const { return *m_axis; }
    [[nodiscard]] Interval range() const { return m_range; }

    /// NaN or infinite for what a log axis cannot show.
    [[nodiscard]] double toOwn(double value) const { return m_axis->isLog ? std::log10(value) : value; }

    /// From 0 at the left or bottom of the plot to 1 at its right or top.
    [[nodiscard]] double shareOf(double own) const
    {
        const double share = (own - m_range.low) / m_range.width();
        return m_axis->isReversed ? 1 - share : share;
    }

    [[nodiscard]] double ownAt(double share) const;

    /// Shows what now lies between two shares. A range that doubles could not resolve is refused.
    void show(double fromShare, double toShare);
    void fit() { m_range = m_fitted; }
    /// Takes the range of a scale that has been zoomed, unless the two axes differ in scale or limits.
    void zoomLike(const Scale& other);
    /// Shows what another does, or all its own data if the other shows all of its.
    void follow(const Scale& other) { m_range = other.m_range == other.m_fitted ? m_fitted : other.m_range; }

    /// Ticks for an axis of this length, with labels at least `spacing` apart.
    [[nodiscard]] std::vector<Tick> ticks(double length, double spacing) const;

    /// With the unit or the power of ten in which the ticks are written.
    [[nodiscard]] QString title() const;

    /// One value of the data, with its unit.
    [[nodiscard]] QString text(double value) const { return textOf(*m_axis, value); }

private:
    /// For an axis with a reading: `plain` becomes the axis that a person sees, and this is its scale.
    [[nodiscard]] Scale asRead(Axis& plain) const;
    [[nodiscard]] int labelExponent() const;
    [[nodiscard]] std::vector<Tick> linearTicks(double count) const;
    [[nodiscard]] std::vector<Tick> logTicks(double count) const;

    const Axis* m_axis;
    Interval m_fitted;
    Interval m_range;
};

/// The mapping from data to the pixels of a plot.
struct Projection {
    const Scale& x;
    const Scale& y;
    QRectF area;

    [[nodiscard]] double ownToX(double own) const { return area.left() + area.width() * x.shareOf(own); }
    [[nodiscard]] double ownToY(double own) const { return area.bottom() - area.height() * y.shareOf(own); }
    [[nodiscard]] QPointF at(double valueX, double valueY) const
    {
        return {ownToX(x.toOwn(valueX)), ownToY(y.toOwn(valueY))};
    }

    /// The shares of a pixel along the two axes.
    [[nodiscard]] QPointF sharesOf(QPointF pixel) const
    {
        return {(pixel.x() - area.left()) / area.width(), (area.bottom() - pixel.y()) / area.height()};
    }
};

} // namespace spectau::ui
