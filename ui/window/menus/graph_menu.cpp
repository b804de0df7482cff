// The menu of what only graphs can do.

#include "analyses/graph/paths.h"
#include "base/text.h"
#include "pipeline/catalog.h"
#include "ui/figures/graph/drawing.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/code_editor.h"
#include "ui/window/dialogs/join_dialog.h"
#include "ui/window/dialogs/program_dialog.h"
#include "ui/window/docks/jobs_panel.h"
#include "ui/window/menus/menus.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QDockWidget>
#include <QFormLayout>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

namespace spectau::ui {
namespace {

Selection selectionOf(std::size_t count, const std::function<bool(std::size_t)>& has)
{
    std::vector<std::uint8_t> flags(count);
    for (std::size_t v = 0; v < count; ++v)
        flags[v] = has(v) ? 1 : 0;
    return {Domain::Rows, IndexSet(std::move(flags))};
}

/// The filter step knows the graph's own columns. For those of results, this picks the vertices for a crop.
bool passes(const VertexValues& column, std::size_t vertex, const std::string& sign, const std::string& wanted)
{
    const double value = column.numbers.empty() ? missingValue : column.numbers[vertex];
    if (sign == ">=" || sign == "<=")
        return sign == ">=" ? value >= toNumber(wanted).value_or(missingValue)
                            : value <= toNumber(wanted).value_or(missingValue);
    return (sign == "=") == std::ranges::any_of(split(wanted, ","), [&](std::string_view one) {
               return one == column.textAt(vertex) || toNumber(one) == value;
           });
}

} // namespace

const Graph& Menus::graph() const
{
    return std::get<Graph>(*m_document.node(current().node)->data->prepared.data);
}

void Menus::addGraphMenu()
{
    QMenu* menu = addMenuOf(Kind::Graph, "&Graph");
    add(menu, "Add &data to the vertices…", {}, Needs::Graph,
        [this] { (new JoinDialog(m_workbench, current().node, &m_window))->open(); });
    add(menu, "Graph of the &communities", {}, Needs::Graph, [this] { openCommunities(); });
    menu->addSeparator();
    add(menu, "&Filter by a column…", {}, Needs::Graph, [this] { askToFilter(); });
    add(menu, "Keep the &largest component", {}, Needs::Graph, [this] {
        pipeline::Steps steps = m_document.node(current().node)->steps;
        steps.push_back({"filter-graph", {{"largest-component", "true"}}});
        m_workbench.datasets().setSteps(current().node, steps, "Keep the largest component");
    });
    menu->addSeparator();
    m_selection->addSeparator();
    m_selection->addActions(
        {add(menu, "Add the &neighbours", {"Ctrl+M"}, Needs::GraphSelection, [this] { addNeighbours(); }),
         add(menu, "Path between the two, by hop&s", {"Ctrl+J"}, Needs::TwoVertices, [this] { tracePath(false); }),
         add(menu, "Path between the two, by &weight", {}, Needs::TwoVertices, [this] { tracePath(true); }),
         add(menu, "&Heat map of the selected genes", {}, Needs::GeneSelection, [this] { showGenesOfSelection(); })});
    add(menu, "&Release the pinned vertices", {}, Needs::Graph, [this] {
        m_document.editOverrides("Release pins", page().figure() ? page().figure()->owner() : current(),
                                 [](FigureOverrides& overrides) {
                                     std::erase_if(overrides[std::string(drawingKey)],
                                                   [](const auto& each) { return each.first.starts_with("pin "); });
                                 });
    });
    menu->addSeparator();
    add(menu, "Write a &vertex program…", {}, Needs::Graph, [this] { editProgram(); });
    addExportsOf(Kind::Graph, menu);
}

void Menus::editProgram()
{
    if (auto* open = m_window.findChild<ProgramDialog*>())
        open->reject();
    auto* dialog = new ProgramDialog(m_workbench, current().node, &m_window);
    dialog->setWindowFlags(Qt::Widget);
    auto* dock = new QDockWidget(&m_window);
    dock->setObjectName("programDock");
    dock->setFeatures(QDockWidget::NoDockWidgetFeatures);
    dock->setWindowTitle(dialog->windowTitle());
    dock->setWidget(dialog);
    connect(dialog, &QWidget::windowTitleChanged, dock, &QWidget::setWindowTitle);
    // A small window has no room for the drawing between the editor and the panels.
    QList<QDockWidget*> hidden;
    for (QDockWidget* panel : m_window.m_docks)
        if (panel->isVisible() && m_window.width() < scaled(1500) &&
            m_window.dockWidgetArea(panel) != Qt::BottomDockWidgetArea)
            hidden << panel;
    std::ranges::for_each(hidden, &QWidget::hide);
    connect(dialog, &QDialog::finished, dock, [this, dock, hidden] {
        if (m_window.m_page)
            std::ranges::for_each(hidden, &QWidget::show);
        dock->setObjectName({});
        dock->hide();
        dock->deleteLater();
        if (m_window.m_page)
            page().focusContent();
    });
    m_window.addDockWidget(Qt::LeftDockWidgetArea, dock);
    m_window.resizeDocks({dock}, {scaled(470)}, Qt::Horizontal);
    dialog->show();
    dialog->findChild<CodeEditor*>()->setFocus();
}

void Menus::askToFilter()
{
    const DatasetId id = current().node;
    const std::shared_ptr<const Vertices> vertices =
        m_document.node(id)->presentationOf(m_document.result(current())).vertices;
    auto* dialog = new QDialog(&m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Filter the vertices");
    auto* column = new QComboBox;
    column->setObjectName("filterColumn");
    for (const VertexValues& each : vertices->columns)
        column->addItem(qText(each.heading));
    auto* sign = new QComboBox;
    for (const auto& [text, symbol] :
         {std::pair("Is at least", ">="), {"Is at most", "<="}, {"Is one of", "="}, {"Is none of", "!="}})
        sign->addItem(text, symbol);
    auto* value = new QLineEdit;
    value->setObjectName("filterValue");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* form = new QFormLayout(dialog);
    form->addRow("&Keep those whose", column);
    form->addRow(QString(), sign);
    form->addRow("&Value", value);
    form->addRow(buttons);
    const auto suggest = [=] {
        const VertexValues& chosen = vertices->columns[std::size_t(column->currentIndex())];
        sign->setCurrentIndex(chosen.isMeasure() && !chosen.classes ? 0 : 2);
        value->setPlaceholderText(qText(chosen.classes ? listed(chosen.classes->names, 3)
                                        : chosen.isMeasure()
                                            ? "The median is " + readable(percentile(chosen.numbers, 0.5), 3)
                                            : ""));
    };
    const auto check = [=] {
        buttons->button(QDialogButtonBox::Ok)
            ->setEnabled(sign->currentIndex() < 2 ? toNumber(trimmed(value->text().toStdString())).has_value()
                                                  : !value->text().trimmed().isEmpty());
    };
    suggest();
    check();
    connect(column, &QComboBox::currentIndexChanged, dialog, suggest);
    connect(sign, &QComboBox::currentIndexChanged, dialog, check);
    connect(value, &QLineEdit::textChanged, dialog, check);
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [=, this, data = m_document.node(id)->data] {
        if (!m_document.node(id) || m_document.node(id)->data != data)
            return;
        const VertexValues& chosen = vertices->columns[std::size_t(column->currentIndex())];
        const std::string symbol = sign->currentData().toString().toStdString();
        const std::string wanted = value->text().trimmed().toStdString();
        pipeline::Steps steps = m_document.node(id)->steps;
        if (chosen.isResult) {
            const IndexSet kept = selectionOf(vertices->graph.vertexCount(), [&](std::size_t v) {
                return passes(chosen, v, symbol, wanted);
            })[Domain::Rows];
            if (kept.count() == 0)
                return m_window.m_jobs->showMessage("No vertex passes that filter, so nothing was changed");
            steps.push_back({"crop", {{"keep-vertices", m_document.node(id)->cropListOf(kept)}}});
        } else {
            steps.push_back({"filter-graph", {{"keep-where", chosen.name + symbol + wanted}}});
        }
        m_workbench.datasets().setSteps(id, steps, "Filter by " + qText(chosen.heading));
    });
    dialog->open();
}

void Menus::addNeighbours()
{
    const IndexSet picked = m_document.selection(current().node)[Domain::Rows];
    const Graph& all = graph();
    const auto isPicked = [&](std::size_t v) { return picked.has(v); };
    m_document.setSelection(current().node, selectionOf(all.vertexCount(), [&](std::size_t v) {
                                return picked.has(v) || std::ranges::any_of(all.out().of(v), isPicked) ||
                                       std::ranges::any_of(all.in().of(v), isPicked);
                            }));
}

void Menus::tracePath(bool byWeight)
{
    const DatasetId id = current().node;
    const IndexSet picked = m_document.selection(id)[Domain::Rows];
    const auto work = [=, this, data = m_document.node(id)->data](const JobControl&) -> Jobs::Delivery {
        const Vertices& vertices = *data->presentation.vertices;
        const graph::Route route = graph::routeBetween(vertices.graph, std::uint32_t(picked.ranges().front().begin),
                                                       std::uint32_t(picked.ranges().back().end - 1), byWeight);
        std::vector<std::string> names;
        std::vector<std::uint8_t> flags(vertices.graph.vertexCount());
        for (const std::uint32_t v : route.vertices) {
            names.push_back(vertices.nameOf(v));
            flags[v] = 1;
        }
        const std::string text =
            names.empty()
                ? "No path joins the two"
                : fmt::format("{}{}{}{}: {}", pluralise(names.size() - 1, "hop"),
                              byWeight ? ", length " + readable(route.length) : "",
                              route.followsArcs ? "" : ", only if direction is ignored",
                              !route.lengthBack ? ""
                              : std::isinf(*route.lengthBack)
                                  ? " (no way back)"
                                  : " (the way back takes " + readable(*route.lengthBack) + ")",
                              joined(names, route.followsArcs && vertices.graph.isDirected() ? " → " : " – "));
        return [=, this, path = IndexSet(std::move(flags))] {
            if (path.count() > 0 && m_document.node(id)->data == data)
                m_document.setSelection(id, {Domain::Rows, path});
            m_window.m_jobs->showMessage(qText(text).left(400));
        };
    };
    m_workbench.jobs().submit(
        {.title = "Find the path",
         .lane = Jobs::Lane::Quick,
         .work = work,
         .onFailure = [this](const Message& message) { complain(&m_window, "No path was found", message); },
         .node = id});
}

void Menus::makeNetwork()
{
    const auto open = [this](Item item) { m_workbench.datasets().openTable(item, "edges"); };
    if (const ResultNode* shown = m_document.result(current());
        shown && shown->record().recipe.analysis == "coexpression")
        return open(current());
    m_workbench.runner().run(current().node, "coexpression",
                             DatasetNode(*m_document.node(current().node)).parameters["coexpression"], open);
}

void Menus::openCommunities()
{
    const auto open = [this](Item item) { m_workbench.datasets().openTable(item, "links"); };
    if (const ResultNode* shown = m_document.result(current()); shown && shown->record().result.has("links"))
        return open(current());
    m_workbench.runner().run(current().node, "graph", {{"algorithm", "louvain"}}, open);
}

void Menus::showGenesOfSelection()
{
    const std::shared_ptr<const DatasetNode> network = m_document.node(current().node);
    const auto parent = std::ranges::find_if(
        m_document.nodes(), [&](const auto& each) { return each.second->data && each.second->feeds(*network); });
    if (parent == m_document.nodes().end())
        return m_window.m_jobs->showMessage("The table that this network was made from is no longer in the project");

    std::vector<std::uint8_t> rows;
    const IndexSet picked = m_document.selection(current().node)[Domain::Rows];
    for (std::size_t v = 0; v < graph().vertexCount(); ++v) {
        const auto row = std::size_t(toInteger((*graph().annotation("row"))[v]).value_or(1));
        rows.resize(std::max(rows.size(), row));
        rows[row - 1] = picked.has(v) ? 1 : 0;
    }
    project::DatasetSpec spec = static_cast<const project::DatasetSpec&>(*parent->second);
    spec.name = pluralise(picked.count(), "gene") + " of " + spec.name;
    spec.steps = network->source.stages.back().steps;
    spec.steps.push_back({"crop", {{"keep-rows", IndexSet(std::move(rows)).text()}}});
    spec.analysis = "cluster";
    spec.parameters["cluster"] = {{"clusters", picked.count() > 2 ? "2" : "1"},
                                  {"method", "hierarchical"},
                                  {"distance", "pearson"},
                                  {"linkage", "average"}};
    m_workbench.datasets().openPrepared(Action("Heat map of the selected genes"), spec, parent->second->data->loaded,
                                        true);
}

} // namespace spectau::ui
