#include "ui/shell/figure_pane.h"

#include "ui/shell/appearance.h"

#include <QButtonGroup>
#include <QEvent>
#include <QToolButton>
#include <QVBoxLayout>

namespace spectau::ui {

FigurePane::FigurePane(std::vector<Figure> figures, QWidget* parent)
    : QWidget(parent), m_figures(std::move(figures)), m_view(new FigureView)
{
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(12, 4, 8, 0);
    bar->setSpacing(2);
    auto* choices = new QButtonGroup(this);
    choices->setObjectName("figureChooser");
    for (std::size_t i = 0; i < m_figures.size() && m_figures.size() > 1; ++i) {
        auto* choice = new QToolButton;
        choice->setText(m_figures[i].name);
        choice->setCheckable(true);
        choice->setChecked(i == 0);
        choices->addButton(choice, int(i));
        bar->addWidget(choice);
    }
    bar->addStretch();

    QToolButton* pan = toolButton(
        "pan", "Pan", "Drag to move the plot. The wheel zooms; with Ctrl across only, with Shift up and down only");
    QToolButton* zoom = toolButton("zoom", "Zoom", "Drag a box to zoom in on it (or Shift-drag)");
    QToolButton* fit = toolButton("fit", "Fit", "Show all the data (Ctrl+0, or double-click a plot)");
    QToolButton* maximise = toolButton("maximise", "Maximise", "Let the panel that you last clicked fill the page");
    QToolButton* save = toolButton("export", "Export", "Save this figure as PNG, SVG or PDF (Ctrl+E)");
    auto* tools = new QButtonGroup(this);
    tools->addButton(pan, int(FigureView::Tool::Pan));
    tools->addButton(zoom, int(FigureView::Tool::Zoom));
    for (QToolButton* button : {pan, zoom, fit, maximise, save}) {
        button->setCheckable(button != fit && button != save);
        bar->addWidget(button);
    }
    pan->setChecked(true);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(bar);
    layout->addWidget(m_view, 1);

    const auto show = [this, maximise](int index) {
        maximise->setChecked(false);
        maximise->setVisible(m_figures[std::size_t(index)].panels.size() > 1);
        m_view->setFigure(m_figures[std::size_t(index)], currentTheme());
    };
    connect(choices, &QButtonGroup::idClicked, this, show);
    connect(tools, &QButtonGroup::idClicked, this, [this](int tool) { m_view->setTool(FigureView::Tool(tool)); });
    connect(fit, &QToolButton::clicked, m_view, &FigureView::fit);
    connect(maximise, &QToolButton::toggled, m_view, &FigureView::setMaximised);
    connect(save, &QToolButton::clicked, this, &FigurePane::exportRequested);
    show(0);
}

void FigurePane::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::StyleChange || event->type() == QEvent::PaletteChange)
        m_view->setTheme(currentTheme());
    QWidget::changeEvent(event);
}

} // namespace spectau::ui
