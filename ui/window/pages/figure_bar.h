#pragma once

#include "ui/plot/view/figure_view.h"

class QButtonGroup;
class QComboBox;
class QToolButton;

namespace spectau::ui {

/// The choice among a pane's figures, and the tools for them. It stands in its page's row of tabs.
class FigureBar : public QWidget {
    Q_OBJECT

public:
    explicit FigureBar(const QStringList& figures, QWidget* parent = nullptr);

    /// Also takes back Maximise, which it offers if the figure has several panels.
    void setFigure(std::size_t index, std::size_t panels);
    void setPanels(std::size_t panels);
    void setTool(FigureView::Tool tool);

signals:
    void figureChosen(std::size_t index);
    void toolChosen(spectau::ui::FigureView::Tool tool);
    void fitRequested();
    void maximiseToggled(bool isOn);
    void editRequested();
    void exportRequested();

protected:
    /// Short of room, buttons give up their words; and then the figures become a list.
    void resizeEvent(QResizeEvent* event) override;

private:
    QButtonGroup* m_choices;
    QComboBox* m_list;
    QButtonGroup* m_tools;
    QToolButton* m_maximise;
    QList<QToolButton*> m_buttons; ///< In the order in which they give up their words.
};

} // namespace spectau::ui
