#pragma once

#include "ui/plot/render/marks.h"

/// The trees and strips of a heat map: those of its rows stand at its left, and those of its columns above it.
namespace spectau::ui {

/// Where a margin's tree would be cut.
struct Cut {
    QLineF line;
    std::size_t clusters;
};

/// One of the two margins, as it stands beside a plot.
class MarginArea {
public:
    /// `room` is the panel's extent across the margin.
    MarginArea(const Margin& margin, Domain domain, double room);

    /// In pixels, from the plot's edge.
    [[nodiscard]] double depth() const { return stripsDepth() + m_treeDepth; }

    [[nodiscard]] double treeDepth() const { return m_treeDepth; }

    /// Also draws the gaps between groups, across the cells.
    void draw(const Canvas& canvas) const;

    /// Whether a point is on a tree whose cut can be dragged.
    [[nodiscard]] bool offersCutAt(QPointF point, const QRectF& plot) const;
    [[nodiscard]] Cut cutAt(QPointF point, const QRectF& plot) const;

private:
    [[nodiscard]] double stripsDepth() const;
    [[nodiscard]] double depthOf(QPointF point, const QRectF& plot) const;
    [[nodiscard]] double depthAt(double height) const;
    [[nodiscard]] QPointF pointAt(const QRectF& plot, double pixelAlong, double depth) const;
    /// The pixels that the plot spans along the margin.
    [[nodiscard]] Interval extentOf(const QRectF& plot) const;
    [[nodiscard]] QLineF lineAt(const QRectF& plot, double height) const;
    [[nodiscard]] double pixelOf(const Projection& projection, double position) const;
    void drawStrip(const Canvas& canvas, std::size_t index) const;
    void drawTree(const Canvas& canvas) const;

    const Margin& m_margin;
    bool m_isOfRows;
    double m_treeDepth;
};

} // namespace spectau::ui
