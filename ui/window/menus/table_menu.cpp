// The menu of what only tables can do.

#include "base/text.h"
#include "io/writers.h"
#include "pipeline/catalog.h"
#include "ui/window/docks/jobs_panel.h"
#include "ui/window/menus/menus.h"

#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QInputDialog>
#include <QLineEdit>
#include <QMenu>

namespace spectau::ui {
namespace {

/// Where a step goes that must see all of the table: after those that say what its rows and columns are.
pipeline::Steps::iterator afterLabelling(pipeline::Steps& steps)
{
    return std::ranges::find_if_not(steps, [](const pipeline::StepUse& use) {
        return isOneOf(use.name, {"transpose", "sample-sheet", "gene-sheet"});
    });
}

} // namespace

void Menus::addTableMenu()
{
    QMenu* menu = addMenuOf(Kind::Table, "&Table");
    add(menu, "Add a &sample sheet…", {}, Needs::TableData, [this] { askForSheet("sample-sheet", "Sample sheet"); });
    QAction* annotateGenes = add(menu, "Add &gene annotations…", {}, Needs::TableData,
                                 [this] { askForSheet("gene-sheet", "Gene annotations"); });
    m_selection->addSeparator();
    m_selection->addActions(
        {add(menu, "&Annotate the selection…", {}, Needs::TableSelection, [this] { askToAnnotate(); }),
         add(menu, "Cop&y the selected ids", {}, Needs::TableSelection, [this] { copySelectedIds(); })});
    m_selection->addAction(add(menu, "Find the selection's &marker genes", {}, Needs::TableSelection,
                               [this] { findMarkersOfSelection(); }));
    QAction* keepGenes = add(menu, "&Keep a list of genes…", {}, Needs::TableData, [this] { askForGenes(); });

    menu->addSeparator();
    add(menu, "Clustered &heat map", {}, Needs::TableData, [this] {
        const std::size_t rows = m_document.node(current().node)->countOf(Domain::Rows);
        m_workbench.runner().run(current().node, "cluster",
                                 {{"clusters", std::to_string(std::min<std::size_t>(rows, 4))},
                                  {"method", "hierarchical"},
                                  {"distance", "pearson"},
                                  {"linkage", rows > 20'000 ? "ward" : "average"}},
                                 [this](Item item) {
                                     if (item != current())
                                         return;
                                     page().showTab(1);
                                     page().figure()->showFigure("Heat map");
                                 });
    });
    add(menu, "Choose the &number of clusters", {}, Needs::TableData, [this] {
        Settings settings = DatasetNode(*m_document.node(current().node)).parameters["cluster"];
        std::erase_if(settings,
                      [](const auto& each) { return each.first != "distance" && each.first != "observations"; });
        m_workbench.runner().run(current().node, "choose-k", settings);
    });

    QAction* network = add(menu, "Co-&expression network", {}, Needs::TableData, [this] { makeNetwork(); });
    connect(menu, &QMenu::aboutToShow, this, [=, this] {
        const bool areSpectra =
            has(Needs::TableData) && std::get<Table>(*m_document.node(current().node)->data->prepared.data).bands;
        for (QAction* ofGenes : {annotateGenes, keepGenes, network})
            ofGenes->setVisible(!areSpectra);
    });
    addExportsOf(Kind::Table, menu);
}

void Menus::askForSheet(const std::string& step, const QString& title)
{
    const DatasetId id = current().node;
    askForFiles(&m_window, title, "open", {}, false, [=, this](const Paths& paths) {
        if (const auto node = m_document.node(id); node && node->data) {
            pipeline::Steps steps = node->steps;
            const auto added = steps.insert(afterLabelling(steps), {step, {{step, paths[0].string()}}});
            if (step == "gene-sheet" && std::ranges::count(steps, "label", &pipeline::StepUse::name) == 0)
                steps.insert(added + 1, {"label"});
            m_workbench.datasets().setSteps(id, steps, "Add " + title.toLower());
        }
    });
}

void Menus::askForGenes()
{
    const DatasetId id = current().node;
    auto* dialog = new QInputDialog(&m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setOption(QInputDialog::UsePlainTextEditForTextInput);
    dialog->setWindowTitle("Keep a list of genes");
    dialog->setLabelText("Paste ids or symbols. They take the place of the most variable genes.");
    connect(dialog, &QInputDialog::textValueSelected, this, [=, this](const QString& text) {
        if (text.trimmed().isEmpty() || !m_document.node(id))
            return;
        pipeline::Steps steps = m_document.node(id)->steps;
        for (pipeline::StepUse& use : steps)
            use.isOn &= !isOneOf(use.name, {"top-variable", "top-different", "keep-genes"});
        steps.push_back({"keep-genes", {{"keep-genes", text.trimmed().replace('\n', ", ").toStdString()}}});
        m_workbench.datasets().setSteps(id, steps, "Keep a list of genes");
    });
    dialog->open();
}

void Menus::askToAnnotate()
{
    const DatasetId id = current().node;
    const Selection selection = m_document.selection(id);
    const bool isOfRows = selection[Domain::Columns].count() == 0;
    const IndexSet& marks = selection[isOfRows ? Domain::Rows : Domain::Columns];
    const auto& table = std::get<Table>(*m_document.node(id)->data->prepared.data);

    auto* dialog = new QDialog(&m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(qText(
        "Annotate " + pluralise(marks.count(), m_document.node(id)->data->nouns.inText(isOfRows ? "row" : "column"))));
    auto* name = new QComboBox;
    name->setEditable(true);
    name->addItem("group");
    for (const Annotation& annotation : isOfRows ? table.rowAnnotations : table.columnAnnotations)
        if (annotation.name != "group")
            name->addItem(qText(annotation.name));
    auto* value = new QLineEdit;
    value->setObjectName("annotationValue");
    value->setPlaceholderText("Such as: control");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* form = new QFormLayout(dialog);
    form->addRow("&Annotation", name);
    form->addRow("&Value", value);
    form->addRow(buttons);
    value->setFocus();
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [=, this, positions = marks.text()] {
        if (!m_document.node(id) || name->currentText().trimmed().isEmpty())
            return;
        // Several groups of one annotation share a step.
        pipeline::Steps steps = m_document.node(id)->steps;
        const Settings target{{"annotation-name", name->currentText().trimmed().toStdString()},
                              {"annotation-of", isOfRows ? "rows" : "columns"}};
        const auto continues = [&](const pipeline::StepUse& use) {
            Settings own = completed(catalog::parametersOfStep("annotate"), use.settings);
            const std::string groups = own["annotate"];
            own.erase("annotate");
            return use.isOn && own == target && contains(groups, ":");
        };
        if (steps.empty() || !continues(steps.back()))
            steps.push_back({"annotate", target});
        std::string& groups = steps.back().settings["annotate"];
        groups +=
            (groups.empty() ? "" : "; ") + value->text().trimmed().replace(';', ',').toStdString() + ": " + positions;
        m_workbench.datasets().setSteps(id, steps, "Annotate the selection");
        m_document.setSelection(id, {});
    });
    dialog->open();
}

void Menus::findMarkersOfSelection()
{
    const auto& table = std::get<Table>(*m_document.node(current().node)->data->prepared.data);
    const IndexSet cells = m_document.selection(
        current().node)[table.geneAxis == Table::GeneAxis::Columns ? Domain::Rows : Domain::Columns];
    if (cells.count() == 0)
        return m_window.m_jobs->showMessage("Select some cells first");
    m_workbench.runner().run(current().node, "markers", {{"cells", cells.text()}});
}

void Menus::copySelectedIds()
{
    const Selection selection = m_document.selection(current().node);
    const bool isOfRows = selection[Domain::Rows].count() > 0;
    const auto& table = std::get<Table>(*m_document.node(current().node)->data->prepared.data);
    const Labels& labels = isOfRows ? table.ids : table.names;
    std::vector<std::string> ids;
    for (std::size_t i = 0; i < labels.size(); ++i)
        if (selection[isOfRows ? Domain::Rows : Domain::Columns].has(i))
            ids.push_back(io::inertText(labels[i]));
    QGuiApplication::clipboard()->setText(qText(joined(ids, "\n")));
    m_window.m_jobs->showMessage(qText("Copied " + pluralise(ids.size(), "id")));
}

} // namespace spectau::ui
