#pragma once

#include <QWidget>

namespace spectau::ui {

/// A running job's error, or whatever it reports as falling, as a small curve on a logarithmic scale.
class ConvergenceCurve : public QWidget {
    Q_OBJECT

public:
    explicit ConvergenceCurve(QWidget* parent = nullptr);

    void add(double measure);
    /// Shows these beside the curve, each scaled to its own peak.
    void setComponents(std::vector<std::vector<double>> components);
    [[nodiscard]] std::size_t points() const { return m_logarithms.size(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<double> m_logarithms;
    std::vector<std::vector<double>> m_components;
    std::size_t m_reports = 0;
    std::size_t m_stride = 1; ///< A long job keeps only every so many.
};

} // namespace spectau::ui
