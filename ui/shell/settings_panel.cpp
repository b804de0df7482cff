#include "ui/shell/settings_panel.h"

#include "catalog/catalog.h"
#include "ui/shell/appearance.h"
#include "ui/shell/wording.h"

#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QTimer>
#include <QToolButton>
#include <QVBoxLayout>

namespace spectau::ui {

SettingsPanel::SettingsPanel(Workbench& workbench, QWidget* parent)
    : QWidget(parent), m_workbench(workbench), m_scroller(new QScrollArea), m_analyses(new QComboBox),
      m_main(new ParameterForm), m_steps(new ParameterForm), m_error(paragraph({}, "error")),
      m_run(new QPushButton("Run"))
{
    m_analyses->setObjectName("analysis");
    m_analyses->setAccessibleName("Analysis");
    m_error->setObjectName("settingsError");
    m_run->setObjectName("run");
    m_run->setProperty("role", "primary");
    m_run->setToolTip("Run the analysis (Ctrl+R)");

    auto* content = new QWidget;
    auto* fields = new QVBoxLayout(content);
    fields->setContentsMargins(12, 4, 12, 4);
    fields->setSpacing(8);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_analyses, m_main, m_steps})
        fields->addWidget(widget);
    m_scroller->setWidget(content);
    m_scroller->setWidgetResizable(true);
    m_scroller->setFrameShape(QFrame::NoFrame);
    m_scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroller->setFocusPolicy(Qt::NoFocus);
    m_advanced = addSection("Advanced");
    m_import = addSection("Import options");
    fields->addStretch();

    auto* foot = new QVBoxLayout;
    foot->setContentsMargins(12, 0, 12, 12);
    foot->addWidget(m_error);
    foot->addWidget(m_run);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_scroller, 1);
    layout->addLayout(foot);
    setMinimumWidth(scaled(262));

    connect(m_run, &QPushButton::clicked, this, &SettingsPanel::run);
    connect(m_analyses, &QComboBox::activated, this, [this] {
        keepDraft();
        m_drafts[m_entry].analysis = m_analyses->currentData().toString().toStdString();
        m_isEdited = true;
        showAnalysis();
    });
    for (const ParameterForm* form : {m_main, m_steps, m_advanced.form}) {
        connect(form, &ParameterForm::returnPressed, this, &SettingsPanel::run, Qt::QueuedConnection);
        connect(form, &ParameterForm::edited, this, [this] { m_isEdited = true; });
    }
    connect(m_import.form, &ParameterForm::edited, this, &SettingsPanel::reread);
    connect(&workbench.document(), &Document::currentChanged, this, &SettingsPanel::showCurrent);
    connect(&workbench.document(), &Document::entryChanged, this, [this](int id) {
        const Entry* entry = m_workbench.document().entry(id);
        if (id == m_entry && entry)
            entry->data != m_data ? showCurrent() : showState();
    });
    showCurrent();
}

SettingsPanel::Section SettingsPanel::addSection(const QString& title)
{
    const Section section{new QToolButton, new ParameterForm};
    section.header->setObjectName("section");
    section.header->setText(title);
    section.header->setIcon(icon("closed"));
    section.header->setCheckable(true);
    section.header->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_scroller->widget()->layout()->addWidget(section.header);
    m_scroller->widget()->layout()->addWidget(section.form);
    section.form->hide();
    connect(section.header, &QToolButton::toggled, this, [section](bool open) {
        section.header->setIcon(icon(open ? "opened" : "closed"));
        section.form->setVisible(open);
    });
    return section;
}

Settings SettingsPanel::values() const
{
    Settings settings = m_main->values();
    settings.merge(m_steps->values());
    settings.merge(m_advanced.form->values());
    return settings;
}

void SettingsPanel::keepDraft()
{
    if (m_data)
        m_drafts[m_entry].settings[m_drafts[m_entry].analysis] = values();
}

void SettingsPanel::showCurrent()
{
    const Document& document = m_workbench.document();
    const Entry* entry = document.entry(document.current().entry);
    const std::shared_ptr<const OpenData> opened = entry ? entry->data : nullptr;
    const bool isSameData = document.current().entry == m_entry && opened == m_data && opened;
    // A result that arrives while the user is typing the next run's settings leaves those alone.
    const auto* typingIn = qobject_cast<QLineEdit*>(QApplication::focusWidget());
    if (isSameData && isAncestorOf(QApplication::focusWidget()) && (m_isEdited || (typingIn && typingIn->isModified())))
        return showState();
    keepDraft();
    m_entry = document.current().entry;
    m_data = opened;

    Draft& draft = m_drafts[m_entry];
    m_analyses->clear();
    for (const Analysis* analysis :
         opened ? catalog::analysesFor(kindOf(*opened->loaded.data)) : std::vector<const Analysis*>())
        m_analyses->addItem(qText(analysis->title), qText(analysis->name));
    if (opened && m_analyses->findData(qText(draft.analysis)) < 0)
        draft = {opened->proposal.analysis, {{opened->proposal.analysis, opened->proposal.settings}}};
    if (const auto result = document.result(document.current());
        result && m_analyses->findData(qText(result->outcome.recipe.analysis)) >= 0) {
        const catalog::Recipe& recipe = result->outcome.recipe;
        draft.analysis = recipe.analysis;
        draft.settings[recipe.analysis] = settingsOf(recipe);
    }
    m_analyses->setCurrentIndex(m_analyses->findData(qText(draft.analysis)));
    showAnalysis();
    if (!isSameData)
        m_import.form->setParameters(parametersOf<io::ReadOptions>(), entry ? entry->source.options : Settings(),
                                     {{"kind", opened ? std::string(nameOf(kindOf(*opened->loaded.data))) : ""},
                                      {"format", opened ? opened->loaded.format : ""}});
    showState();
}

void SettingsPanel::showAnalysis()
{
    Draft& draft = m_drafts[m_entry];
    std::vector<Parameter> main = m_data ? catalog::analysis(draft.analysis).parameters : std::vector<Parameter>();
    std::vector<Parameter> advanced;
    std::ranges::copy_if(main, std::back_inserter(advanced), &Parameter::isAdvanced);
    std::erase_if(main, std::mem_fn(&Parameter::isAdvanced));

    // The steps belong to the data, so they carry over to an analysis that has not been set up yet.
    const Settings& settings = draft.settings.try_emplace(draft.analysis, m_steps->values()).first->second;
    const Settings context{{"kind", m_data ? std::string(nameOf(kindOf(*m_data->loaded.data))) : ""}};
    m_main->setParameters(main, settings, context);
    m_advanced.form->setParameters(advanced, settings, context);
    m_steps->setParameters(m_data ? catalog::stepParameters({kindOf(*m_data->loaded.data)}) : std::vector<Parameter>(),
                           settings);
    m_analyses->setVisible(m_data != nullptr);
    m_analyses->setToolTip(m_data ? toolTipOf(qText(catalog::analysis(draft.analysis).method)) : QString());
    m_main->setVisible(!m_main->isEmpty());
    m_steps->setVisible(!m_steps->isEmpty());
    m_advanced.header->setVisible(!advanced.empty());

    // Fields are made after Run, so Tab must be taught their order.
    QWidget* previous = m_analyses;
    for (QWidget* part : std::initializer_list<QWidget*>{m_main, m_steps, m_advanced.header, m_advanced.form,
                                                         m_import.header, m_import.form, m_run})
        for (QWidget* widget : QList{part} + part->findChildren<QWidget*>())
            if ((widget->focusPolicy() & Qt::TabFocus) && !widget->focusProxy() && widget->window() == window())
                setTabOrder(std::exchange(previous, widget), widget);
}

void SettingsPanel::showState()
{
    const Entry* entry = m_workbench.document().entry(m_entry);
    m_run->setEnabled(m_data != nullptr);
    // A file that has never been read has its message on its page.
    showError(entry && m_data ? forWindow(entry->error, qText(entry->source.path.string())) : QString());
    if (entry && !m_data && !entry->isLoading)
        m_import.header->setChecked(true);
}

void SettingsPanel::showError(const QString& message)
{
    m_error->setText(message);
    m_error->setVisible(!message.isEmpty());
}

void SettingsPanel::run()
{
    if (!m_data)
        return;
    const Analysis& analysis = catalog::analysis(m_drafts[m_entry].analysis);
    try {
        (void)completed(analysis.parameters, values());
        (void)completed(catalog::stepParameters(analysis.kinds), values());
    } catch (const UsageError& error) {
        showError(forWindow(error.what()));
        return reveal(QString(error.what()).section(' ', 0, 0).mid(2));
    }
    m_isEdited = false;
    for (QLineEdit* line : m_main->findChildren<QLineEdit*>())
        line->setModified(false);
    m_workbench.run(m_entry, analysis.name, values());
}

void SettingsPanel::reread()
{
    const Entry* entry = m_workbench.document().entry(m_entry);
    if (entry && (m_import.form->values() != entry->source.options || !entry->error.isEmpty()))
        m_workbench.reread(m_entry, m_import.form->values());
}

void SettingsPanel::reveal(const QString& name)
{
    for (const Section& section : {Section{nullptr, m_main}, Section{nullptr, m_steps}, m_advanced, m_import}) {
        QWidget* field = section.form->fieldOf(name.toStdString());
        if (!field)
            continue;
        parentWidget()->show();
        if (section.header)
            section.header->setChecked(true);
        field->setFocus(Qt::ShortcutFocusReason);
        window()->setAttribute(Qt::WA_KeyboardFocusChange); // Or Fusion would not show the focus of a list or a box.
        QTimer::singleShot(30, field,
                           [this, field] { m_scroller->ensureWidgetVisible(field); }); // Once it is laid out.
        return;
    }
}

} // namespace spectau::ui
