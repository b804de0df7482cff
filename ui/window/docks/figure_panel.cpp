#include "ui/window/docks/figure_panel.h"

#include "base/error.h"
#include "ui/plot/model/typeset.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/searchable_list.h"
#include "ui/widgets/wording.h"

#include <QLineEdit>
#include <QMenu>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

constexpr std::size_t mostNames = 256;

QComboBox* makeChooser(const QString& name)
{
    auto* list = new SearchableList;
    list->setObjectName(name.toLower() + "Chooser");
    list->setAccessibleName(name);
    list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    return list;
}

/// Keeps its place, as far as there is one.
void fill(QComboBox& list, const QStringList& items)
{
    const int place = std::clamp(list.currentIndex(), 0, std::max(int(items.size()) - 1, 0));
    list.clear();
    for (const QString& item : items)
        list.addItem(plainText(item));
    list.setCurrentIndex(place);
    list.setVisible(items.size() > 1);
}

std::string nameOfField(std::size_t part)
{
    return "name-" + std::to_string(part + 1);
}

} // namespace

FigurePanel::FigurePanel(Workbench& workbench, QWidget* parent)
    : ScrollingColumn(parent), m_workbench(workbench), m_names(new ParameterForm(ParameterForm::Labels::Beside)),
      m_panels(makeChooser("Panel")), m_allSeries(makeChooser("Series")),
      m_nameSection(new Section("Names", {m_names}, false)),
      m_seriesSection(new Section("Lines and markers", {m_allSeries, m_series.form}, false)),
      m_notes(makeChooser("Note")),
      m_removeNote(toolButton("close", "Remove it", "Take this text or line off the plot")),
      m_annotationSection(new Section("Colours of annotations", {m_annotations.form}, false)), m_all(new QWidget),
      m_error(paragraph({}, "error"))
{
    m_error->setObjectName("figureError");
    m_figure.form->setObjectName("figureForm");
    m_panel.form->setObjectName("panelForm");
    m_series.form->setObjectName("seriesForm");
    QToolButton* limits = toolButton("zoom", "Take limits from the view", "Fix both axes at what the panel shows now");
    QToolButton* reset = toolButton("undo", "Reset this figure", "Take back all its edits and labels");
    auto* sections = new QVBoxLayout(m_all);
    sections->setContentsMargins({});
    sections->setSpacing(6);

    sections->addWidget(m_nameSection);
    sections->addWidget(new Section("Whole figure", {m_figure.form}, false));
    sections->addWidget(m_panels);
    sections->addWidget(m_seriesSection);
    sections->addWidget(m_annotationSection);
    sections->addWidget(makeNoteSection());
    sections->addWidget(new Section("Panel and axes", {m_panel.form, limits}, true));
    sections->addWidget(reset);
    column().addWidget(m_all);
    column().addStretch();
    foot().addWidget(m_error);
    foot().setContentsMargins(12, 0, 12, 4);

    for (const Part* part : {&m_figure, &m_panel, &m_series, &m_annotations, &m_note})
        connect(part->form, &ParameterForm::edited, this,
                [this, part] { store(*part, part->form->values(), "Edit figure"); });
    connect(m_names, &ParameterForm::edited, this, &FigurePanel::storeNames);
    connect(m_panels, &QComboBox::activated, this, [this](int panel) {
        m_pane->view().setCurrentPanel(std::size_t(panel));
        follow();
    });
    connect(m_allSeries, &QComboBox::activated, this, &FigurePanel::follow);
    connect(limits, &QToolButton::clicked, this, &FigurePanel::takeLimitsFromView);
    connect(reset, &QToolButton::clicked, this, [this] {
        m_workbench.document().editOverrides("Reset figure", m_pane->owner(), [&](FigureOverrides& overrides) {
            removeEdits(overrides, m_pane->plainFigure(), true);
        });
    });
    // By then the page has followed the change too.
    connect(&workbench.document(), &Document::changed, this, &FigurePanel::follow, Qt::QueuedConnection);
}

QWidget* FigurePanel::makeNoteSection()
{
    m_note.form->setObjectName("noteForm");
    m_annotations.form->setObjectName("annotationForm");
    QToolButton* add = toolButton("text", "Add text or a line", "Or right-click the plot where you want it");
    add->setPopupMode(QToolButton::InstantPopup);
    add->setMenu(new QMenu(add));
    for (const auto& [text, form] : {std::pair("Text", PlotNote::Form::Text),
                                     {"A horizontal line", PlotNote::Form::Horizontal},
                                     {"A vertical line", PlotNote::Form::Vertical}})
        add->menu()
            ->addAction(text, this,
                        [this, added = form] {
                            m_pane->addNote(added, {0.5, 0.5});
                        })
            ->setObjectName(text);
    connect(m_notes, &QComboBox::activated, this, &FigurePanel::follow);
    connect(m_removeNote, &QToolButton::clicked, this, [this] { store(m_note, {}, "Remove from the plot"); });
    return new Section("Text and reference lines", {m_notes, m_note.form, m_removeNote, add}, false);
}

void FigurePanel::showNotes(const Panel& panel)
{
    QStringList names;
    for (const PlotNote& note : panel.notes)
        names << (note.text.isEmpty() ? QString("Line or text %1").arg(names.size() + 1) : note.text);
    fill(*m_notes, names);
    m_note.form->setVisible(!names.isEmpty());
    m_removeNote->setVisible(!names.isEmpty());
    if (!names.isEmpty())
        showPart(m_note, editableOf(panel, panel.notes[std::size_t(m_notes->currentIndex())]));
}

void FigurePanel::revealNote(const std::string& scope)
{
    follow();
    const std::vector<PlotNote>& notes = m_pane->view().figure().panels[m_pane->view().currentPanel()].notes;
    const auto note = std::ranges::find(notes, scope, &PlotNote::scope);
    if (note == notes.end())
        return;
    m_notes->setCurrentIndex(int(note - notes.begin()));
    follow();
    auto* field = qobject_cast<QLineEdit*>(m_note.form->fieldOf(note->form == PlotNote::Form::Text ? "text" : "at"));
    reveal(*field);
    field->selectAll();
}

void FigurePanel::setPane(FigurePane* pane)
{
    if (m_pane)
        m_pane->view().disconnect(this);
    m_pane = pane;
    if (pane)
        connect(&pane->view(), &FigureView::panelChosen, this, &FigurePanel::follow);
    follow();
}

void FigurePanel::showEvent(QShowEvent* /*event*/)
{
    follow();
}

void FigurePanel::follow()
{
    m_all->setVisible(m_pane);
    m_error->hide();
    if (!m_pane || !isVisible())
        return;
    const Figure& figure = m_pane->plainFigure();
    const std::size_t panel = m_pane->view().currentPanel();

    QStringList panels;
    for (const Panel& each : m_pane->view().figure().panels)
        panels << QString("Panel %1%2").arg(panels.size() + 1).arg(each.title.isEmpty() ? "" : ": " + each.title);
    fill(*m_panels, panels);
    m_panels->setCurrentIndex(int(panel));
    QStringList all;
    for (const Series& series : m_pane->view().figure().panels[panel].series)
        all << (!series.name.isEmpty()                ? series.name
                : series.style == Series::Style::Band ? QString("Band")
                                                      : QString("Series %1").arg(all.size() + 1));
    fill(*m_allSeries, all);
    m_seriesSection->setVisible(!all.isEmpty());

    showPart(m_figure, editableOf(figure));
    showPart(m_panel, editableOf(figure, panel));
    if (!all.isEmpty())
        showPart(m_series, editableOf(figure, panel, std::size_t(m_allSeries->currentIndex())));
    showPart(m_annotations, annotationsOf(figure, panel));
    m_annotationSection->setVisible(!m_annotations.form->isEmpty());
    showNotes(m_pane->view().figure().panels[panel]);
    showNames();
    orderTabStops(*this);
}

void FigurePanel::showPart(Part& part, Editable editable)
{
    part.editable = std::move(editable);
    part.form->setParameters(part.editable.parameters,
                             m_workbench.document().overridesOf(m_pane->owner())[part.editable.scope]);
}

void FigurePanel::showNames()
{
    const ResultNode* result = m_workbench.document().result(m_pane->owner());
    m_nameSection->setVisible(result && result->open->presentation.components.count > 0);
    if (!result)
        return;
    const Components& parts = result->open->presentation.components;
    const std::vector<std::string>& names = result->record().result.names;
    std::vector<Parameter> parameters;
    Settings values;
    for (std::size_t i = 0; i < std::min(parts.count, mostNames); ++i) {
        parameters.push_back({.name = nameOfField(i),
                              .label = parts.prefix.toStdString() + std::to_string(i + 1),
                              .help = "Its name in every plot, table and report",
                              .whenUnset = "no name"});
        values[nameOfField(i)] = i < names.size() ? names[i] : "";
    }
    m_nameSection->setTitle("Names of the " + parts.noun + "s");
    m_names->setParameters(parameters, values);
}

void FigurePanel::revealNames()
{
    if (QWidget* first = m_names->fieldOf(nameOfField(0)))
        reveal(*first);
}

void FigurePanel::store(const Part& part, const Settings& values, const QString& label)
{
    if (!m_pane)
        return;
    try {
        const Settings settings = values.empty() ? values : checkedEdits(part.editable, values);
        m_error->hide();
        m_workbench.document().editOverrides(
            label, m_pane->owner(), [&](FigureOverrides& overrides) { overrides[part.editable.scope] = settings; });
    } catch (const UsageError& error) {
        m_error->setText(forWindow(error.message(), part.editable.parameters));
        m_error->show();
    }
}

void FigurePanel::storeNames()
{
    const ResultNode* result = m_pane ? m_workbench.document().result(m_pane->owner()) : nullptr;
    if (!result)
        return;
    Settings values = m_names->values();
    std::vector<std::string> names(values.empty() ? 0 : result->open->presentation.components.count);
    for (std::size_t i = 0; i < names.size(); ++i)
        names[i] = values[nameOfField(i)];
    m_workbench.runner().setNames(m_pane->owner(), std::move(names));
}

void FigurePanel::takeLimitsFromView()
{
    const Panel panel = m_pane->view().asShown(true).panels[m_pane->view().currentPanel()];
    Settings values = m_panel.form->values();
    for (const auto& [letter, axis] : {std::pair("x", &panel.x), std::pair("y", &panel.y)}) {
        // As many digits as keep the limits within a thousandth of the range.
        const Interval range = axis->range.value_or(Interval{0, 1});
        const int digits = 4 + int(std::log10(std::max(std::abs(range.low), std::abs(range.high)) / range.width() + 1));
        values[letter + std::string("-from")] = fmt::format("{:.{}g}", range.low, digits);
        values[letter + std::string("-to")] = fmt::format("{:.{}g}", range.high, digits);
    }
    store(m_panel, values, "Set axis limits");
}

} // namespace spectau::ui
