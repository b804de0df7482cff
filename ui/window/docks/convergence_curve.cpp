#include "ui/window/docks/convergence_curve.h"

#include "ui/widgets/appearance.h"

#include <QPainter>

#include <cmath>

namespace spectau::ui {

ConvergenceCurve::ConvergenceCurve(QWidget* parent) : QWidget(parent)
{
    setAccessibleName("Convergence curve");
    setToolTip("How the error has fallen so far, on a logarithmic scale");
    setFixedSize(scaled(140), scaled(24));
}

void ConvergenceCurve::add(double measure)
{
    if (!(measure > 0) || std::isinf(measure) || m_reports++ % m_stride != 0)
        return;
    m_logarithms.push_back(std::log(measure));
    if (m_logarithms.size() == 256) {
        for (std::size_t i = 0; i < 128; ++i)
            m_logarithms[i] = m_logarithms[2 * i];
        m_logarithms.resize(128);
        m_stride *= 2;
    }
    update();
}

void ConvergenceCurve::setComponents(std::vector<std::vector<double>> components)
{
    if (components.empty())
        return;
    m_components = std::move(components);
    setFixedWidth(scaled(300));
    setToolTip("How the error has fallen so far, on a logarithmic scale, and the components as they now stand");
    update();
}

void ConvergenceCurve::paintEvent(QPaintEvent* /*event*/)
{
    if (m_logarithms.size() < 2)
        return;
    const auto [low, high] = std::ranges::minmax(m_logarithms);
    const QRectF area = QRectF(0, 0, scaled(140), height()).adjusted(3, 3, -4, -3);
    QPolygonF curve;
    for (const double value : m_logarithms)
        curve << QPointF(area.left() + area.width() * double(curve.size()) / double(m_logarithms.size() - 1),
                         area.bottom() - area.height() * (high > low ? (value - low) / (high - low) : 0.5));
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(currentTheme().grid);
    painter.setBrush(currentTheme().plot);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
    painter.setPen(QPen(currentTheme().accent, 1.4));
    painter.drawPolyline(curve);
    painter.setBrush(currentTheme().accent);
    painter.drawEllipse(curve.back(), 1.5, 1.5);

    const double left = area.right() + 12;
    for (std::size_t r = 0; r < m_components.size(); ++r) {
        const std::vector<double>& values = m_components[r];
        const double peak = std::max(std::ranges::max(values), 1e-300);
        QPolygonF line;
        for (std::size_t i = 0; i < values.size(); i += 1 + values.size() / 300)
            line << QPointF(left + (width() - 4 - left) * double(i) / double(values.size()),
                            area.bottom() - area.height() * values[i] / peak);
        painter.setPen(currentTheme().series(int(r)));
        painter.drawPolyline(line);
    }
}

} // namespace spectau::ui
