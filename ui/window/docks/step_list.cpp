#include "ui/window/docks/step_list.h"

#include "analyses/genes/design.h"
#include "analyses/genes/genes.h"
#include "base/text.h"
#include "data/groups.h"
#include "pipeline/catalog.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/wording.h"
#include "ui/window/docks/step_preview.h"

#include <QCheckBox>
#include <QMenu>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

/// The flag that turns a step on. Here its check box does that.
bool isOwnSwitch(const Parameter& parameter, const std::string& step)
{
    return parameter.type == Parameter::Type::Switch && parameter.name == step;
}

} // namespace

std::vector<Choice> namesFor(const Parameter& parameter, const Table& table)
{
    using enum Parameter::Naming;
    if (parameter.naming == Comparison)
        return genes::comparisonsIn(genes::withGenesInRows(table));
    const bool isOfRows = parameter.naming == RowAnnotation ||
                          (parameter.naming == SampleAnnotation && table.geneAxis == Table::GeneAxis::Columns);
    std::vector<Choice> choices = parameter.choices;
    for (const Annotation& annotation : isOfRows ? table.rowAnnotations : table.columnAnnotations)
        if (parameter.naming != ColumnGroup)
            choices.push_back({annotation.name, annotation.name});
    for (const Groups& groups :
         parameter.naming == ColumnGroup ? Groups::among(table.columnAnnotations) : std::vector<Groups>())
        for (std::size_t g = 0; g < groups.names.size() && groups.numbers.empty(); ++g)
            choices.push_back({groups.title + "=" + groups.names[g], groups.title + "=" + groups.names[g]});
    return choices;
}

StepList::StepList(Scope scope, QWidget* parent)
    : QWidget(parent), m_scope(scope), m_column(new QVBoxLayout(this)), m_menu(new QMenu(this))
{
    QToolButton* add =
        scope == Scope::Dataset
            ? toolButton("add", "Add a step", "Prepare the data before they are analysed. The file is never changed")
            : toolButton("add", "Add one", "The plots of the data and the other analyses stay as they are");
    add->setMenu(m_menu);
    add->setPopupMode(QToolButton::InstantPopup);
    m_menu->setToolTipsVisible(true);
    m_column->setContentsMargins({});
    m_column->setSpacing(6);
    m_column->addWidget(add);
}

void StepList::setData(const OpenData& opened)
{
    setSteps(opened, opened.steps);
    for (std::size_t i = 0; i < m_cards.size(); ++i) {
        const auto preview = opened.prepared.previews.find(i);
        m_cards[i].preview->setPreview(preview == opened.prepared.previews.end() ? nullptr : &preview->second);
        m_cards[i].effect->setText(qText(opened.prepared.changes[i]));
        m_cards[i].effect->setVisible(!opened.prepared.changes[i].empty());
    }
    showFailure(opened.prepared.failure ? &*opened.prepared.failure : nullptr);
}

void StepList::showFailure(const pipeline::Prepared::Failure* failure)
{
    for (std::size_t i = 0; i < m_cards.size(); ++i) {
        const bool fails = failure && failure->step == i;
        m_cards[i].error->setText(fails ? forWindow(failure->message) : QString());
        m_cards[i].error->setVisible(fails);
    }
}

void StepList::setSteps(const OpenData& opened, const pipeline::Steps& steps)
{
    std::vector<const steps::Step*> suiting;
    for (const steps::Step& step : catalog::steps())
        if (step.kind == opened.kind() && (!step.suits || step.suits(*opened.prepared.data)))
            suiting.push_back(&step);
    const bool keepsCards = suiting == m_offered && opened.nouns == m_nouns &&
                            std::ranges::equal(steps, m_steps, {}, &pipeline::StepUse::name, &pipeline::StepUse::name);
    m_kind = opened.kind();
    m_nouns = opened.nouns;
    m_offered = suiting;
    m_steps = steps;
    if (!keepsCards) {
        for (const Card& card : std::exchange(m_cards, {}))
            retire(card.frame, this);
        for (const pipeline::StepUse& use : m_steps)
            addCard(catalog::step(use.name, m_kind));
        for (QAction* old : m_menu->actions()) {
            old->setObjectName({});
            m_menu->removeAction(old);
            old->deleteLater();
        }
        for (const steps::Step* step : m_offered) {
            QAction* action = m_menu->addAction(opened.nouns.in(qText(step->title)), this,
                                                [this, step] { addStepWith(step->parameters[0].name); });
            action->setObjectName((m_scope == Scope::Dataset ? "Add " : "Add own ") + qText(step->title));
            action->setToolTip(toolTipOf(qText(step->parameters[0].help)));
        }
    }
    for (std::size_t i = 0; i < m_steps.size(); ++i) {
        const pipeline::StepUse& use = m_steps[i];
        std::vector<Parameter> parameters = catalog::step(use.name, m_kind).parameters;
        std::erase_if(parameters, [&](const Parameter& parameter) {
            return isOwnSwitch(parameter, use.name) || (parameter.isAdvanced && !use.settings.contains(parameter.name));
        });
        for (Parameter& parameter : parameters)
            if (const auto offered = opened.loaded.offers.find("column"); parameter.name.ends_with("-column") &&
                                                                          offered != opened.loaded.offers.end() &&
                                                                          offered->second.size() > 1)
                parameter.choices.assign(offered->second.begin() + 1, offered->second.end());
        for (Parameter& parameter : parameters)
            if (parameter.naming != Parameter::Naming::Nothing)
                parameter.choices = namesFor(parameter, std::get<Table>(*opened.prepared.data));
        for (Parameter& parameter : parameters)
            parameter = m_nouns.inForm(parameter);
        m_cards[i].isOn->setChecked(use.isOn);
        m_cards[i].form->setParameters(parameters, use.settings);
        m_cards[i].form->setVisible(!parameters.empty());
    }
}

void StepList::addCard(const steps::Step& step)
{
    const std::size_t index = m_cards.size();
    const QString title = qText(step.title);
    const Card& card = m_cards.emplace_back(Card{new QFrame, new QCheckBox(m_nouns.in(title)),
                                                 new ParameterForm(ParameterForm::Labels::BesideNumbers),
                                                 new StepPreview, paragraph({}, "muted"), paragraph({}, "error")});
    card.error->setObjectName("stepError");
    card.frame->setProperty("role", "card");
    card.isOn->setObjectName("step " + title);
    card.isOn->setToolTip(toolTipOf(qText(step.parameters[0].help) + "\nUntick it to switch the step off"));
    QToolButton* up = iconButton("up", "Move " + title + " up");
    QToolButton* remove = iconButton("close", "Remove " + title);

    auto* head = new QHBoxLayout;
    head->setSpacing(0);
    head->addWidget(card.isOn, 1);
    head->addWidget(up);
    head->addWidget(remove);
    auto* column = new QVBoxLayout(card.frame);
    column->setContentsMargins(8, 2, 4, 6);
    column->setSpacing(3);
    column->addLayout(head);
    column->addWidget(card.form);
    column->addWidget(card.preview);
    for (QLabel* label : {card.effect, card.error}) {
        column->addWidget(label);
        label->hide();
    }
    up->setVisible(index > 0);
    m_column->insertWidget(int(index), card.frame);

    const QString name = title.toLower();
    connect(card.isOn, &QCheckBox::clicked, this,
            [=, this](bool isOn) { emit edited(wanted(), (isOn ? "Switch on " : "Switch off ") + name); });
    connect(card.form, &ParameterForm::edited, this, [=, this] { emit edited(wanted(), "Change " + name); });
    connect(up, &QToolButton::clicked, this, [=, this] {
        pipeline::Steps steps = wanted();
        std::swap(steps[index - 1], steps[index]);
        emit edited(steps, "Move " + name);
    });
    connect(remove, &QToolButton::clicked, this, [=, this] {
        pipeline::Steps steps = wanted();
        steps.erase(steps.begin() + std::ptrdiff_t(index));
        emit edited(steps, "Remove step");
    });
}

pipeline::Steps StepList::wanted() const
{
    pipeline::Steps steps;
    for (std::size_t i = 0; i < m_steps.size(); ++i) {
        pipeline::StepUse& use = steps.emplace_back(
            pipeline::StepUse{m_steps[i].name, m_cards[i].form->values(), m_cards[i].isOn->isChecked()});
        for (const Parameter& parameter : catalog::step(use.name, m_kind).parameters)
            if (isOwnSwitch(parameter, use.name))
                use.settings[parameter.name] = "true";
    }
    return steps;
}

void StepList::addStepWith(const std::string& name)
{
    for (const steps::Step& step : catalog::steps()) {
        if (step.kind != m_kind || std::ranges::count(step.parameters, name, &Parameter::name) == 0)
            continue;
        pipeline::Steps steps = wanted();
        steps.push_back({step.name, step.suggestion});
        emit edited(steps, "Add " + qText(toLower(step.title)));
    }
}

QWidget* StepList::fieldOf(const std::string& name) const
{
    for (std::size_t i = m_cards.size(); i-- > 0;)
        if (QWidget* field = m_cards[i].form->fieldOf(name); field || m_steps[i].name == name)
            return field ? field : m_cards[i].isOn;
    return nullptr;
}

} // namespace spectau::ui
