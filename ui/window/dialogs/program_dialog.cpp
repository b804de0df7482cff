#include "ui/window/dialogs/program_dialog.h"

#include "analyses/graph/vertex_program.h"
#include "base/error.h"
#include "base/text.h"
#include "pipeline/catalog.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/parameter_form.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/section.h"
#include "ui/widgets/wording.h"

#include <QComboBox>
#include <QKeyEvent>
#include <QPointer>
#include <QPushButton>
#include <QRegularExpression>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

using graph::VertexProgram;

constexpr const char* contract =
    "In each step an active vertex gathers over its arcs, and applies the sum to its own state. If apply returns "
    "SIGNAL, its neighbours are active next; if STAY, it is itself.\n\n"
    // The marks keep a font from joining the two signs into an arrow, and a line from breaking between them.
    "You have c-\u200C\u2060>n, c-\u200C\u2060>step, c-\u200C\u2060>total, e-\u200C\u2060>weight, and in_degree, "
    "out_degree and out_weight of (c, id).\n\n"
    "After #pragma spectau column NAME, column_NAME(c, id) is a number from the vertex table. With edgecolumn NAME, an "
    "edge has e-\u200C\u2060>NAME. With output NAME, that field of Vertex becomes a column of the result.";

Settings startOf(const DatasetNode& node, const ResultNode* shown)
{
    const auto textOf = [](Settings settings) { return settings["program-text"]; };
    const Settings draft = node.parameters.contains("graph") ? node.parameters.at("graph") : Settings();
    for (const Settings& unrun : {node.typedProgram, draft})
        if (!textOf(unrun).empty() && std::ranges::none_of(node.results, [&](const auto& each) {
                return textOf(each.second.record().recipe.parameters) == textOf(unrun);
            }))
            return unrun;
    if (shown && shown->record().recipe.parameters.contains("program-text"))
        return shown->record().recipe.parameters;
    return draft.contains("program") || node.typedProgram.empty() ? draft : node.typedProgram;
}

/// The text of the template that a program is called after. Empty if its name is its own.
std::string templateOf(const std::filesystem::path& name)
{
    const std::string stem = name.stem().string();
    std::error_code ignored;
    const bool isOwn = std::ranges::count(VertexProgram::builtIns(), stem, &Choice::name) == 0 || exists(name, ignored);
    return isOwn ? "" : VertexProgram::builtIn(stem).text;
}

} // namespace

ProgramDialog::ProgramDialog(Workbench& workbench, DatasetId node, QWidget* parent)
    : QDialog(parent), m_workbench(workbench), m_node(node), m_editor(new CodeEditor),
      m_form(new ParameterForm(ParameterForm::Labels::Beside)),
      m_noParameters(paragraph("None. Declare one with #pragma spectau param.", "muted")),
      m_fault(paragraph({}, "error")), m_state(plainLabel({}, "muted"))
{
    setAttribute(Qt::WA_DeleteOnClose);
    m_editor->setObjectName("programText");
    m_editor->setAccessibleName("Program");
    m_fault->setObjectName("programFault");
    m_state->setObjectName("programState");

    QLabel* heading = plainLabel("Parameters");
    scaleFont(*heading, 1, QFont::DemiBold);
    auto* middle = new QVBoxLayout;
    middle->addWidget(m_editor, 1);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{heading, m_noParameters, m_form,
                                         new Section("What a program defines", {paragraph(contract, "muted")}, false)})
        middle->addWidget(widget);

    auto* foot = new QHBoxLayout;
    m_state->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    foot->addWidget(m_state, 1);
    const auto addButton = [&](const QString& text, const QString& tip, const std::function<void()>& act) {
        auto* button = new QPushButton(text);
        button->setObjectName(text + " program");
        button->setToolTip(toolTipOf(tip));
        button->setAutoDefault(false);
        button->setProperty("role", "secondary");
        connect(button, &QPushButton::clicked, this, act);
        foot->addWidget(button);
        return button;
    };
    addButton("Close", "The text stays in the project", [this] { reject(); });
    addButton("Step through", "Run it a step at a time, and show each frontier on the drawing", [this] { run(true); });
    QPushButton* runButton =
        addButton("Run", "It runs in a process of its own, which Cancel ends (Ctrl+R)", [this] { run(false); });
    runButton->setProperty("role", "primary");

    auto* all = new QVBoxLayout(this);
    all->addLayout(makeFileBar());
    all->addLayout(middle, 1);
    all->addWidget(m_fault);
    all->addLayout(foot);

    const Document& document = workbench.document();
    connect(m_editor, &CodeEditor::textChanged, this, &ProgramDialog::showParameters);
    connect(m_editor, &CodeEditor::textChanged, this, &ProgramDialog::showTitle);
    connect(m_form, &ParameterForm::edited, this, [this] { m_values = m_form->values(); });
    connect(&document, &Document::statusChanged, this, [this, &document](DatasetId id) {
        if (id == m_node && document.node(id))
            showFault(forWindow(document.status(id).error, document.node(id)->source.path));
    });
    connect(&document, &Document::changed, this, [this, &document] {
        if (const auto now = document.node(m_node); !now || !now->data || now->data->kind() != Kind::Graph)
            QDialog::reject();
    });
    connect(&workbench.jobs(), &Jobs::ended, this, [this] {
        if (m_isRunning && !m_workbench.jobs().any([this](const Jobs::Job& job) { return job.node == m_node; }))
            showState({});
    });

    Settings start = startOf(*document.node(node), document.result(document.current()));
    try {
        m_values = graph::assignmentsIn(start["param"]);
        const VertexProgram program = VertexProgram::of(start["program"], start["program-text"]);
        m_template = templateOf(start["program"]);
        load(program.name, program.text);
    } catch (const Error&) {
        // No program has been chosen, or it has a fault that is yet to be mended.
        const bool isNew = start["program-text"].empty();
        m_template = isNew ? VertexProgram::builtIn("widest-path").text : templateOf(start["program"]);
        load(isNew ? "widest-path.cl" : start["program"], isNew ? m_template : start["program-text"]);
    }
    m_editor->document()->clearUndoRedoStacks();
    m_unedited = settings();
    connect(m_editor, &CodeEditor::textChanged, this, &ProgramDialog::keep);
    connect(m_form, &ParameterForm::edited, this, &ProgramDialog::keep);
    showFault({});
    m_editor->setFocus();
}

QLayout* ProgramDialog::makeFileBar()
{
    auto* templates = new QComboBox;
    templates->setObjectName("templates");
    templates->setAccessibleName("Templates");
    templates->setToolTip("It takes the place of the text. Ctrl+Z brings that back");
    templates->setPlaceholderText("Start from a template");
    templates->setMinimumWidth(scaled(180));
    for (const Choice& choice : VertexProgram::builtIns())
        templates->addItem(qText(choice.label), qText(choice.name));
    connect(templates, &QComboBox::activated, this, [=, this] {
        const std::string name = templates->currentData().toString().toStdString();
        m_template = VertexProgram::builtIn(name).text;
        load(name + ".cl", m_template);
        templates->setCurrentIndex(-1);
    });
    const QStringList filters{"Vertex program (*.cl)"};
    QToolButton* open = toolButton("open", "Open", "Read a program from a file");
    connect(open, &QToolButton::clicked, this, [=, this] {
        askForFiles(this, "Open a vertex program", "program", filters, false, [this](const Paths& paths) {
            try {
                const std::string text = pipeline::withProgramRead(catalog::analysis("graph"),
                                                                   {{"program", paths[0].string()}})["program-text"];
                m_template.clear();
                load(paths[0].filename().string(), text);
            } catch (const Error& error) {
                showFault(forWindow(error.message()));
            }
        });
    });
    QToolButton* save = toolButton("save", "Save as", "Write the program to a file, for spectau-cli graph --program");
    connect(save, &QToolButton::clicked, this, [=, this] {
        askWhereToSave(this, "Save the vertex program", "program",
                       qText(std::filesystem::path(programName()).stem().string()), filters,
                       [this](const std::filesystem::path& path) {
                           system::writeFile(path, m_editor->toPlainText().toStdString());
                           m_name = path.filename().string();
                           m_template.clear();
                           showTitle();
                       });
    });
    auto* bar = new QHBoxLayout;
    for (QWidget* widget : std::initializer_list<QWidget*>{templates, open, save})
        bar->addWidget(widget);
    bar->addStretch();
    return bar;
}

void ProgramDialog::load(const std::string& name, const std::string& text)
{
    m_name = name;
    m_editor->selectAll();
    m_editor->insertPlainText(qText(text));
    showTitle();
    m_editor->moveCursor(QTextCursor::Start);
    showFault({});
}

std::string ProgramDialog::programName() const
{
    return m_template.empty() || m_editor->toPlainText().toStdString() == m_template ? m_name : "my-program.cl";
}

void ProgramDialog::showState(const QString& text)
{
    m_state->setText(text);
    m_isRunning = false;
}

void ProgramDialog::showTitle()
{
    setWindowTitle("Vertex program: " + qText(programName()));
}

void ProgramDialog::showParameters()
{
    std::vector<Parameter> fields;
    try {
        for (const VertexProgram::Parameter& each :
             VertexProgram::parse(m_name, m_editor->toPlainText().toStdString()).parameters)
            fields.push_back({.name = each.name,
                              .label = each.name,
                              .help = each.type == "vertex" ? "The id or the label of a vertex"
                                      : each.type == "int"  ? "A whole number"
                                                            : "A number",
                              .whenUnset = each.initial            ? readable(*each.initial)
                                           : each.type == "vertex" ? "id or label"
                                                                   : each.type});
    } catch (const InputError&) {
        return; // A line is half typed. Running it will say what is wrong.
    }
    m_form->setParameters(fields, m_values);
    m_noParameters->setVisible(fields.empty());
}

void ProgramDialog::showFault(const QString& message)
{
    QList<int> lines;
    for (const QRegularExpressionMatch& match : QRegularExpression(R"(, line (\d+))").globalMatch(message))
        lines << match.captured(1).toInt();
    m_editor->markFaults(lines);
    m_fault->setText(message.section('\n', 0, 5));
    m_fault->setVisible(!message.isEmpty());
}

Settings ProgramDialog::settings() const
{
    std::vector<std::string> assignments;
    for (const auto& [name, value] : m_form->values())
        assignments.push_back(name + "=" + value);
    Settings all{
        {"algorithm", "program"}, {"program", programName()}, {"program-text", m_editor->toPlainText().toStdString()}};
    if (!assignments.empty())
        all["param"] = joined(assignments, "; ");
    return all;
}

void ProgramDialog::run(bool recordsSteps)
{
    Settings parameters = settings();
    if (trimmed(parameters["program-text"]).empty())
        return showFault("There is no program yet. Write one, or start from a template.");
    if (recordsSteps)
        parameters["record-steps"] = "500";
    showFault({});
    showState("Running…");
    m_isRunning = true;
    m_unedited = settings();
    Runner& runner = m_workbench.runner();
    runner.trust(parameters["program-text"]);
    runner.run(m_node, "graph", parameters, [self = QPointer(this)](Item item) {
        const ResultNode* result = self ? self->m_workbench.document().result(item) : nullptr;
        if (result)
            self->showState(qText(
                "Done in " + pluralise(std::size_t(numberOf(result->record().result.summary, "iterations")), "step") +
                ". The result is in the main window."));
    });
}

void ProgramDialog::keep()
{
    const Settings now = settings();
    const std::shared_ptr<const DatasetNode> node = m_workbench.document().node(m_node);
    if (!node || now == m_unedited)
        return;
    m_unedited.reset();
    if (node->typedProgram != now)
        m_workbench.document().editNode(m_typing, m_node,
                                        [&](DatasetNode& next) { next.parameters["graph"] = next.typedProgram = now; });
}

bool ProgramDialog::event(QEvent* event)
{
    const bool isKey = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    if (!isKey || static_cast<QKeyEvent*>(event)->keyCombination() != (Qt::CTRL | Qt::Key_R))
        return QDialog::event(event);
    event->accept();
    if (event->type() == QEvent::KeyPress)
        run(false);
    return true;
}

void ProgramDialog::reject()
{
    keep(); // The project's Undo may have taken out what the editor still shows.
    QDialog::reject();
}

} // namespace spectau::ui
