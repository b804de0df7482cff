#include "ui/window/docks/settings_panel.h"

#include "pipeline/catalog.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/wording.h"

#include <QComboBox>
#include <QPushButton>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

Settings valuesOf(const ParameterForm& main, const ParameterForm& advanced)
{
    Settings values = main.values();
    values.merge(advanced.values());
    return values;
}

/// A recipe lacks the steps that are off or not filled in yet, so the node's are shown if they do the same.
pipeline::Steps ownStepsToShow(const DatasetNode& node, const pipeline::Recipe& recipe)
{
    const pipeline::Steps drafted = node.ownStepsOf(recipe.analysis);
    const pipeline::Steps used = pipeline::ownStepsIn(recipe.steps);
    return pipeline::inEffect(drafted) == used ? drafted : used;
}

Settings draftOf(const DatasetNode& node, const std::string& analysis)
{
    return node.parameters.contains(analysis) ? node.parameters.at(analysis) : Settings();
}

} // namespace

SettingsPanel::SettingsPanel(Workbench& workbench, QWidget* parent)
    : ScrollingColumn(parent), m_workbench(workbench), m_analyses(new QComboBox), m_main(new ParameterForm),
      m_advanced(new ParameterForm), m_advancedSection(new Section("Advanced", {m_advanced}, false)),
      m_steps(new StepList(StepList::Scope::Dataset)), m_stepSection(new Section("Preparation", {m_steps}, true)),
      m_ownSteps(new StepList(StepList::Scope::Analysis)),
      m_ownStepSection(new Section("Then, for this analysis only", {m_ownSteps}, false)),
      m_import(toolButton("file", "Import options…", "Correct how the file is read, with a preview (Ctrl+I)")),
      m_write(toolButton("edit", "Edit the program…", "Write a vertex program, or change this one")),
      m_error(paragraph({}, "error")), m_hint(paragraph("A draft, which follows the settings", "muted")),
      m_estimate(new RunEstimate(workbench)), m_keep(new QPushButton("Keep")), m_run(new QPushButton("Run"))
{
    m_analyses->setObjectName("analysis");
    m_analyses->setAccessibleName("What to do");
    m_analyses->setMaxVisibleItems(20);
    m_analyses->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_error->setObjectName("settingsError");
    m_keep->setObjectName("keep");
    m_keep->setProperty("role", "secondary");
    m_keep->setToolTip("Let this result stay, so that the next change makes another (Ctrl+K)");
    m_run->setObjectName("run");
    m_run->setProperty("role", "primary");
    m_run->setToolTip("Run the analysis, and add its result to the project (Ctrl+R)");
    for (QWidget* widget : std::initializer_list<QWidget*>{m_analyses, m_main, m_write, m_advancedSection,
                                                           m_stepSection, m_ownStepSection, m_import})
        column().addWidget(widget);
    column().addStretch();
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_keep, 1);
    buttons->addWidget(m_run, 1);
    foot().addWidget(m_error);
    foot().addWidget(m_hint);
    foot().addWidget(m_estimate);
    foot().addLayout(buttons);

    Runner& runner = workbench.runner();
    connect(m_run, &QPushButton::clicked, this, &SettingsPanel::run);
    connect(m_keep, &QPushButton::clicked, this, [&runner, this] { runner.keep(m_item); });
    connect(m_import, &QToolButton::clicked, this, &SettingsPanel::importRequested);
    connect(m_write, &QToolButton::clicked, this, &SettingsPanel::programRequested);
    connect(m_steps, &StepList::edited, this, &SettingsPanel::setSteps);
    connect(m_ownSteps, &StepList::edited, this, &SettingsPanel::setUp);
    connect(m_analyses, &QComboBox::activated, this, &SettingsPanel::chooseGoal);
    for (const ParameterForm* form : {m_main, m_advanced}) {
        connect(form, &ParameterForm::edited, this, [this] { setUp(m_ownSteps->wanted()); });
        connect(form, &ParameterForm::typed, this, &SettingsPanel::showEstimate);
        const auto runUnlessLive = [&runner, this] {
            if (!runner.isQuick(m_item.node))
                run();
        };
        connect(form, &ParameterForm::returnPressed, this, runUnlessLive, Qt::QueuedConnection);
    }
    connect(&workbench.document(), &Document::changed, this, &SettingsPanel::follow);
    connect(&workbench.document(), &Document::statusChanged, this, [this](DatasetId id) {
        if (id == m_item.node)
            showState();
    });
    follow();
}

void SettingsPanel::follow()
{
    const Document& document = m_workbench.document();
    const Item oldItem = std::exchange(m_item, document.current());
    const std::shared_ptr<const DatasetNode> old = std::exchange(m_node, document.node(m_item.node));
    if (document.isGrowing())
        return;
    const bool isOtherNode = oldItem.node != m_item.node || !old || !m_node;
    const bool hasData = m_node && m_node->data;
    const bool isOtherData = isOtherNode || old->data != m_node->data;
    for (QWidget* widget : std::initializer_list<QWidget*>{m_analyses, m_main, m_advancedSection, m_stepSection})
        if (!hasData || isOtherData)
            widget->setVisible(hasData);
    m_ownStepSection->setVisible(
        hasData && m_node->data->kind() == Kind::Table &&
        (!std::get<Table>(*m_node->data->prepared.data).bands || !m_node->ownStepsOf(m_node->analysis).empty()));
    m_import->setVisible(m_node && !m_node->table);

    if (hasData && isOtherData) {
        m_steps->setData(*m_node->data);
        listGoals();
    }
    // Turning to a result puts its settings in the form. One that has just arrived leaves what was typed meanwhile.
    const ResultNode* result = document.result(m_item);
    const bool hasTurned = isOtherNode || !old->data || (oldItem != m_item && old->results.contains(m_item.result));
    const bool isSetUpAnew = isOtherNode || old->analysis != m_node->analysis ||
                             old->parameters != m_node->parameters || old->ownSteps != m_node->ownSteps;
    // A draft that only follows its data stays in the form, whatever was set up last.
    const bool isRenewed =
        !isSetUpAnew && (isOtherData || oldItem != m_item) && result && result->metadata.isLive &&
        old->results.contains(oldItem.result) &&
        old->results.at(oldItem.result).record().recipe.parameters == result->record().recipe.parameters;
    if (hasData && (hasTurned || isRenewed) && result &&
        m_analyses->findData(qText(result->record().recipe.analysis)) >= 0)
        showAnalysis(result->record().recipe.analysis, result->record().recipe.parameters,
                     ownStepsToShow(*m_node, result->record().recipe));
    else if (hasData && (isOtherData || oldItem != m_item || isSetUpAnew))
        showAnalysis(m_node->analysis, draftOf(*m_node, m_node->analysis), m_node->ownStepsOf(m_node->analysis));
    // A step that fails stays in view until it is mended, whichever result of its analysis is shown.
    if (hasData && m_node->ownStepFailureOf(m_analysis)) {
        m_ownSteps->setSteps(*m_node->data, m_node->ownStepsOf(m_analysis));
        m_ownStepSection->open();
    }
    showState();
}

void SettingsPanel::listGoals()
{
    m_analyses->clear();
    for (const Analysis* analysis : catalog::analysesFor(m_node->data->kind()))
        for (const Goal& goal : analysis->goalsFor(m_node->data->kind()))
            if (!analysis->suits || analysis->suits(*m_node->data->prepared.data) || analysis->name == m_node->analysis)
                m_analyses->addItem(qText(goal.title), qText(analysis->name));
}

void SettingsPanel::chooseGoal()
{
    const Analysis& analysis = catalog::analysis(m_analyses->currentData().toString().toStdString());
    const Kind kind = m_node->data->kind();
    const auto goal = std::size_t(m_analyses->currentIndex() - m_analyses->findData(m_analyses->currentData()));
    Settings settings = draftOf(*m_node, analysis.name);
    const bool changesSettings = analysis.goalOf(kind, settings) != goal;
    if (changesSettings)
        settings[analysis.goalParameter] = analysis.goalsFor(kind)[goal].values.at(0);
    else
        m_workbench.runner().choose(m_item.node, analysis.name);
    showAnalysis(analysis.name, settings, m_node->ownStepsOf(analysis.name));
    if (changesSettings)
        setUp(m_ownSteps->wanted());
    showState();
}

void SettingsPanel::showGoal()
{
    const std::size_t goal = catalog::analysis(m_analysis).goalOf(m_node->data->kind(), valuesOf(*m_main, *m_advanced));
    m_analyses->setCurrentIndex(m_analyses->findData(qText(m_analysis)) + int(goal));
}

void SettingsPanel::showAnalysis(const std::string& name, const Settings& settings, const pipeline::Steps& ownSteps)
{
    const Analysis& analysis = catalog::analysis(m_analysis = name);
    std::vector<Parameter> main;
    std::vector<Parameter> advanced;
    const auto* table = std::get_if<Table>(m_node->data->prepared.data.get());
    for (Parameter parameter : analysis.parameters) {
        if (table && parameter.naming != Parameter::Naming::Nothing && parameter.naming != Parameter::Naming::Regions)
            parameter.choices = namesFor(parameter, *table);
        if (const auto& vertices = m_node->data->presentation.vertices;
            vertices && parameter.naming == Parameter::Naming::RowAnnotation)
            for (const VertexValues& column : vertices->columns)
                if (column.isMeasure() && vertices->graph.annotation(column.name))
                    parameter.choices.push_back({column.name, column.heading});
        if (!parameter.isCode && parameter.naming != Parameter::Naming::Regions)
            (parameter.isAdvanced ? advanced : main).push_back(m_node->data->nouns.inForm(parameter));
    }
    m_shownSettings = settings;
    Settings traits = m_node->data->loaded.traits();
    traits.merge(analysis.traitsOf(settings));
    m_main->setParameters(main, settings, traits);
    m_advanced->setParameters(advanced, settings);
    showAdvancedThatApply();
    m_ownSteps->setSteps(*m_node->data, ownSteps);
    if (!ownSteps.empty())
        m_ownStepSection->open();
    showGoal();
    m_analyses->setToolTip(toolTipOf(qText(analysis.title + ". " + analysis.method)));
    const Settings kind{{"kind", std::string(nameOf(m_node->data->kind()))}};
    m_advancedSection->setVisible(std::ranges::any_of(advanced, [&](const Parameter& each) {
        return std::ranges::none_of(each.conditions, [&](const Parameter::Condition& condition) {
            return condition.other == "kind" && !each.appliesWith(kind);
        });
    }));
    orderTabStops(*this);
}

void SettingsPanel::showAdvancedThatApply()
{
    Settings context = m_main->values();
    context.merge(m_node->data->loaded.traits());
    for (const Parameter& parameter : catalog::analysis(m_analysis).parameters)
        if (!parameter.isAdvanced && !parameter.initial.empty())
            context.emplace(parameter.name, parameter.initial);
    m_advanced->setContext(context);
}

void SettingsPanel::setUp(const pipeline::Steps& ownSteps)
{
    showAdvancedThatApply();
    showGoal();
    const std::optional<Settings> values = checkedValues();
    if (const std::optional<pipeline::Steps> steps = values ? checkedSteps(ownSteps) : std::nullopt) {
        m_ownSteps->setSteps(*m_node->data, *steps);
        m_workbench.runner().setParameters(m_item.node, m_analysis, *values, *steps);
    }
    showEstimate();
}

void SettingsPanel::showState()
{
    const bool hasData = m_node && m_node->data;
    const ResultNode* result = m_workbench.document().result(m_item);
    const bool isLive = result && result->metadata.isLive && m_workbench.document().compared().empty();
    QString obstacle = hasData ? m_node->stepFailureOf(m_analysis) : QString();
    if (hasData && obstacle.isEmpty() && m_node->awaitsAnswer(m_analysis, m_main->values()))
        obstacle = "This depends on how the edges are read. Confirm that above the drawing.";
    m_ownSteps->showFailure(hasData ? m_node->ownStepFailureOf(m_analysis) : nullptr);
    m_run->setEnabled(hasData && obstacle.isEmpty());
    const Parameter* code = hasData && !m_analysis.empty() ? catalog::analysis(m_analysis).codeParameter() : nullptr;
    m_write->setVisible(code && code->appliesWith(m_main->values()));
    m_keep->setVisible(isLive);
    m_hint->setVisible(isLive);
    showEstimate();
    // A file that has never been read has its message on its page.
    const Message error = hasData ? m_workbench.document().status(m_item.node).error : Message();
    showError(error.empty() ? obstacle : forWindow(error, m_node->source.path));
}

void SettingsPanel::showEstimate()
{
    m_estimate->follow(m_node ? m_node->data : nullptr, m_ownSteps->wanted(), m_analysis,
                       valuesOf(*m_main, *m_advanced));
}

void SettingsPanel::showError(const QString& message)
{
    m_error->setText(message);
    m_error->setVisible(!message.isEmpty());
}

void SettingsPanel::addProgram(const Parameter& code, Settings& values)
{
    // A program that was edited, or came with the project, stays until another file is chosen.
    if (values.contains(code.codeFile) && m_shownSettings.contains(code.name) &&
        m_shownSettings[code.codeFile] == values[code.codeFile]) {
        values[code.name] = m_shownSettings[code.name];
        return;
    }
    values = pipeline::withProgramRead(catalog::analysis(m_analysis), values);
    if (values.contains(code.name))
        m_workbench.runner().trust(values[code.name]);
}

std::optional<Settings> SettingsPanel::checkedValues()
{
    Settings values = valuesOf(*m_main, *m_advanced);
    const std::vector<Parameter>& parameters = catalog::analysis(m_analysis).parameters;
    try {
        showError(m_node->stepFailureOf(m_analysis));
        if (const Parameter* code = catalog::analysis(m_analysis).codeParameter())
            addProgram(*code, values);
        return withoutDefaults(parameters, completed(parameters, values));
    } catch (const Error& error) {
        showError(forWindow(error.message(), parameters));
        return std::nullopt;
    }
}

std::optional<pipeline::Steps> SettingsPanel::checkedSteps(pipeline::Steps steps)
{
    try {
        for (pipeline::StepUse& use : steps)
            use.settings = withoutDefaults(catalog::parametersOfStep(use.name), use.settings);
        return steps;
    } catch (const UsageError& error) {
        showError(forWindow(error.message()));
        return std::nullopt;
    }
}

void SettingsPanel::setSteps(const pipeline::Steps& wanted, const QString& label)
{
    const std::optional<pipeline::Steps> steps = checkedSteps(wanted);
    if (!steps)
        return;
    // A step that has failed is tried again, since its file may be there by now.
    if (*steps != m_node->steps || m_node->data->prepared.failure ||
        m_workbench.document().status(m_item.node).isReading)
        m_workbench.datasets().setSteps(m_item.node, *steps, label);
    else
        m_workbench.document().setStatus(m_item.node, {});
}

void SettingsPanel::run()
{
    if (!m_node || !m_node->data)
        return;
    // Ctrl+R may come while a step's field still has the focus.
    if (QWidget* focused = focusWidget(); focused && focused->hasFocus() && m_steps->isAncestorOf(focused)) {
        focused->clearFocus();
        m_run->setFocus();
    }
    const std::optional<Settings> values = checkedValues();
    if (!values || !checkedSteps(m_steps->wanted()))
        return;
    if (m_node->awaitsAnswer(m_analysis, *values))
        return showState();
    if (const std::optional<pipeline::Steps> ownSteps = checkedSteps(m_ownSteps->wanted()))
        m_workbench.runner().run(m_item.node, m_analysis, *values, {}, ownSteps);
}

void SettingsPanel::runWith(const std::string& name, const std::string& value)
{
    if (!m_node || !m_node->data)
        return;
    Settings settings = m_shownSettings;
    settings[name] = value;
    showAnalysis(m_analysis, settings, m_ownSteps->wanted());
    setUp(m_ownSteps->wanted());
    if (!m_workbench.runner().isQuick(m_item.node))
        run();
}

void SettingsPanel::revealSetting(const QString& name)
{
    const std::string setting = name.toStdString();
    for (QWidget* field : {m_main->fieldOf(setting), m_advanced->fieldOf(setting), m_ownSteps->fieldOf(setting),
                           m_steps->fieldOf(setting)})
        if (field)
            return reveal(*field);
    m_steps->addStepWith(setting);
}

} // namespace spectau::ui
