#pragma once

#include <QImage>
#include <QLineF>

#include <vector>

namespace spectau::ui {

/// Sums millions of thin translucent lines. A pixel takes their mean colour, and is the darker the more cross it.
class Strokes {
public:
    explicit Strokes(QSize size);

    /// The line lies within the size. A `weight` of 1 is one line; it may be up to 16.
    void add(const QLineF& line, QRgb colour, double weight);
    /// Both have the same size.
    void add(const Strokes& other);

    /// `opacity` is that of one line.
    [[nodiscard]] QImage image(double opacity) const;

private:
    QSize m_size;
    /// With a border. The weight, and the weighted sums of red, green and blue, have 16 bits each.
    std::vector<std::uint64_t> m_sums;
};

/// Paints an antialiased disc on a premultiplied image, far quicker than QPainter does. It may reach over the edge.
void blendDisc(QImage& image, QPointF centre, double radius, QRgb colour, double opacity);

} // namespace spectau::ui
