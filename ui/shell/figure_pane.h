#pragma once

#include "ui/plot/figure_view.h"

namespace spectau::ui {

/// One of several figures, under its tools.
class FigurePane : public QWidget {
    Q_OBJECT

public:
    explicit FigurePane(std::vector<Figure> figures, QWidget* parent = nullptr);

    [[nodiscard]] FigureView& view() const { return *m_view; }

signals:
    void exportRequested();

protected:
    void changeEvent(QEvent* event) override;

private:
    std::vector<Figure> m_figures;
    FigureView* m_view;
};

} // namespace spectau::ui
