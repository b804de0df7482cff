#include "ui/window/dialogs/join_dialog.h"

#include "base/text.h"
#include "data/sheet.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/prompts.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QListWidget>
#include <QPointer>
#include <QPushButton>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

/// How many vertices a table's ids or texts name, by their ids or by their labels.
std::size_t verticesNamedBy(const Table& table, const Graph& graph)
{
    Sheet sheet{table.rowAnnotations};
    sheet.columns.insert(sheet.columns.begin(), {table.idName, table.ids});
    std::size_t most = 0;
    for (const Labels* names : {&graph.ids(), graph.annotation("label")})
        if (names)
            most = std::max(most, names->size() - sheet.joinedTo(*names).namesWithoutRow.size());
    return most;
}

} // namespace

JoinDialog::JoinDialog(Workbench& workbench, DatasetId graph, QWidget* parent)
    : QDialog(parent), m_list(new QListWidget)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Add data to the vertices");
    m_list->setObjectName("joinTables");
    m_list->setAccessibleName("Tables");
    m_list->setMinimumWidth(scaled(520));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QPushButton* join = buttons->button(QDialogButtonBox::Ok);
    join->setText("Join");
    join->setEnabled(false);
    QPushButton* file = buttons->addButton("From a &file…", QDialogButtonBox::ResetRole);
    auto* column = new QVBoxLayout(this);
    column->addWidget(
        paragraph("The columns of a table can colour, size and filter the vertices, and be diffused over them."));
    column->addWidget(m_list);
    column->addWidget(buttons);

    connect(m_list, &QListWidget::currentRowChanged, join,
            [=, this](int row) { join->setEnabled(row >= 0 && !m_candidates.empty()); });
    connect(m_list, &QListWidget::itemActivated, join, &QPushButton::click);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [&workbench, graph, this] {
        const Candidate& chosen = m_candidates[std::size_t(m_list->currentRow())];
        workbench.datasets().joinToVertices(graph, chosen.title.left(60).toStdString(), chosen.table);
        accept();
    });
    connect(file, &QPushButton::clicked, this, [&workbench, graph, parent, this] {
        reject();
        askForFiles(parent, "A table of the vertices", "open", {}, false, [&workbench, graph](const Paths& paths) {
            if (workbench.document().node(graph))
                workbench.datasets().joinToVertices(graph, paths[0]);
        });
    });

    const auto work = [self = QPointer(this), state = workbench.document().state(),
                       graph](const JobControl&) -> Jobs::Delivery {
        return [self, found = candidatesIn(state, graph), vertices = state.nodes.at(graph)->countOf(Domain::Rows)] {
            if (self)
                self->list(found, vertices);
        };
    };
    workbench.jobs().submit({.lane = Jobs::Lane::Quick, .work = work, .node = graph});
}

std::vector<JoinDialog::Candidate> JoinDialog::candidatesIn(const State& state, DatasetId id)
{
    constexpr std::size_t mostColumns = 200;
    const auto& graph = std::get<Graph>(*state.nodes.at(id)->data->prepared.data);
    std::vector<Candidate> candidates;
    const auto offer = [&](const QString& title, const DatasetNode& node, const Table& table) {
        // The numbers of clusters or of steps are not those of vertices.
        const bool isNumbered = table.rows() > 0 && table.ids[0] == "1" && table.rows() != graph.vertexCount();
        if (table.columns() <= mostColumns && !isNumbered)
            if (const std::size_t matches = verticesNamedBy(table, graph); matches > 0)
                candidates.push_back({title, qText(node.name), table, matches});
    };
    for (const auto& [key, node] : state.nodes) {
        for (const auto& [number, result] : node->results) {
            for (const ResultTable& shown : result.record().result.tables) {
                Table table = shown.table;
                if (table.idName == "source")
                    continue;
                // Results of graphs would overwrite each other's `value`.
                if (std::vector<std::string> names = table.names.toVector(); !names.empty() && names[0] == "value") {
                    names[0] = shown.headings[1];
                    table.names = std::move(names);
                }
                offer(node->titleOf(result) + ", " + qText(toLower(shown.title)), *node, table);
            }
        }
        if (const Table* table = node->data ? std::get_if<Table>(node->data->prepared.data.get()) : nullptr)
            offer("Values", *node, *table);
    }
    std::ranges::stable_partition(
        candidates, [own = qText(state.nodes.at(id)->name)](const Candidate& each) { return each.dataset != own; });
    return candidates;
}

void JoinDialog::list(std::vector<Candidate> candidates, std::size_t vertices)
{
    m_candidates = std::move(candidates);
    for (const Candidate& each : m_candidates)
        m_list->addItem(
            each.title + " of " + each.dataset +
            qText(fmt::format(": {} of {}", grouped(each.matches), pluralise(vertices, "vertex", "vertices"))));
    if (m_candidates.empty())
        m_list->addItem("No table of this project names a vertex");
    m_list->setEnabled(!m_candidates.empty());
    m_list->setCurrentRow(0);
}

} // namespace spectau::ui
