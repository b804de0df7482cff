#include "ui/window/pages/figure_bar.h"

#include "ui/widgets/appearance.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QHBoxLayout>

namespace spectau::ui {

FigureBar::FigureBar(const QStringList& figures, QWidget* parent)
    : QWidget(parent), m_choices(new QButtonGroup(this)), m_list(new QComboBox), m_tools(new QButtonGroup(this)),
      m_maximise(toolButton("maximise", "Maximise", "Let the panel that you last clicked fill the page"))
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(1);
    m_choices->setObjectName("figureChooser");
    m_list->setObjectName("figureList");
    m_list->setAccessibleName("Figure");
    for (const QString& name : figures.size() > 1 ? figures : QStringList()) {
        auto* choice = new QToolButton;
        choice->setText(name);
        choice->setObjectName(name);
        choice->setCheckable(true);
        choice->setProperty("role", "tool");
        m_choices->addButton(choice, m_list->count());
        m_list->addItem(name, name);
        row->addWidget(choice);
    }
    row->addWidget(m_list);
    m_list->hide();
    row->addStretch();

    QToolButton* pan = toolButton(
        "pan", "Pan", "Drag to move the plot. The wheel zooms; with Ctrl across only, with Shift up and down only");
    QToolButton* zoom = toolButton("zoom", "Zoom", "Drag a box to zoom in on it");
    QToolButton* box = toolButton("select", "Select",
                                  "Drag a box, or click a point, to select it in every plot and table. Ctrl adds. "
                                  "Shift-drag selects with any tool");
    QToolButton* lasso =
        toolButton("lasso", "Lasso", "Draw around points or pixels to select them in every plot and table. Ctrl adds");
    QToolButton* fit = toolButton("fit", "Fit", "Show all the data (Ctrl+0, or double-click a plot)");
    QToolButton* edit = toolButton("edit", "Edit", "Change titles, axes, lines, colours and names (Ctrl+T)");
    QToolButton* save =
        toolButton("export", "Export", "Save or copy this figure, for the screen or for a paper (Ctrl+E)");
    for (QToolButton* tool : {pan, zoom, box, lasso})
        m_tools->addButton(tool, int(m_tools->buttons().size()));
    for (QToolButton* button : {pan, zoom, box, lasso, fit, m_maximise, edit, save}) {
        button->setCheckable(button->group() || button == m_maximise);
        button->setProperty("role", "tool");
        row->addWidget(button);
    }
    m_buttons = {m_maximise, fit, zoom, pan, lasso, box, edit, save};
    pan->setChecked(true);

    const auto choose = [this](int index) { emit figureChosen(std::size_t(index)); };
    connect(m_choices, &QButtonGroup::idClicked, this, choose);
    connect(m_list, &QComboBox::activated, this, choose);
    connect(m_tools, &QButtonGroup::idClicked, this, [this](int tool) { emit toolChosen(FigureView::Tool(tool)); });
    connect(fit, &QToolButton::clicked, this, &FigureBar::fitRequested);
    connect(m_maximise, &QToolButton::toggled, this, &FigureBar::maximiseToggled);
    connect(edit, &QToolButton::clicked, this, &FigureBar::editRequested);
    connect(save, &QToolButton::clicked, this, &FigureBar::exportRequested);
}

void FigureBar::setFigure(std::size_t index, std::size_t panels)
{
    if (QAbstractButton* choice = m_choices->button(int(index)))
        choice->setChecked(true);
    m_list->setCurrentIndex(int(index));
    m_maximise->setChecked(false);
    setPanels(panels);
}

void FigureBar::setPanels(std::size_t panels)
{
    m_maximise->setEnabled(panels > 1);
}

void FigureBar::setTool(FigureView::Tool tool)
{
    m_tools->button(int(tool))->setChecked(true);
}

void FigureBar::resizeEvent(QResizeEvent* /*event*/)
{
    const auto isShort = [this] {
        int needed = 0;
        for (const QAbstractButton* button : findChildren<QAbstractButton*>(Qt::FindDirectChildrenOnly))
            needed += button->sizeHint().width() + layout()->spacing();
        return needed > width();
    };
    for (QToolButton* button : m_buttons)
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    // Like buttons lose their words together: those for the view, then the tools, then Edit and Export.
    for (const auto& [first, count] : {std::pair(0, 2), {2, 4}, {6, 2}})
        if (isShort())
            for (QToolButton* button : m_buttons.mid(first, count))
                button->setToolButtonStyle(Qt::ToolButtonIconOnly);
    const bool listsFigures = isShort() && m_list->count() > 0;
    m_list->setVisible(listsFigures);
    for (QAbstractButton* choice : m_choices->buttons())
        choice->setVisible(!listsFigures);
    layout()->activate();
}

} // namespace spectau::ui
