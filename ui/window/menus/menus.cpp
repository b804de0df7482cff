#include "ui/window/menus/menus.h"

#include "base/text.h"
#include "project/inputs.h"
#include "ui/widgets/appearance.h"
#include "ui/window/device_chooser.h"
#include "ui/window/dialogs/devices_page.h"
#include "ui/window/dialogs/help.h"
#include "ui/window/dialogs/noise_dialog.h"
#include "ui/window/dialogs/record_dialog.h"
#include "ui/window/docks/figure_panel.h"
#include "ui/window/docks/jobs_panel.h"
#include "ui/window/docks/project_tree.h"
#include "ui/window/docks/settings_panel.h"
#include "ui/window/exporter.h"

#include <QActionGroup>
#include <QClipboard>
#include <QDockWidget>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMimeData>
#include <QSettings>
#include <QToolBar>

namespace spectau::ui {

Menus::Menus(MainWindow& window)
    : QObject(&window), m_window(window), m_workbench(window.workbench()), m_document(m_workbench.document()),
      m_bar(window.addToolBar("Tools"))
{
    m_bar->setObjectName("tools");
    m_bar->setMovable(false);
    m_bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_bar->setIconSize({scaled(18), scaled(18)});
    window.m_tree->setContextMenuPolicy(Qt::ActionsContextMenu);
    addFileMenu();
    addEditMenu();
    addSelectionMenu();
    addViewMenu();
    addAnalysisMenu();
    addTableMenu();
    addCubeMenu();
    addGraphMenu();
    addClockMenu();
    addHelpMenu();

    addToBar(m_exports->menuAction(), "export", "Export");
    qobject_cast<QToolButton*>(m_bar->widgetForAction(m_exports->menuAction()))
        ->setPopupMode(QToolButton::InstantPopup);
    auto* follow = new QToolButton;
    follow->setDefaultAction(m_follow);
    m_follow->setIconText("Follow the file");
    m_followButton = m_bar->addWidget(follow);
    QToolButton* selected = toolButton("select", "selection", "What is selected, and what can be done with it");
    selected->setProperty("role", "marked");
    selected->setMenu(m_selection);
    selected->setPopupMode(QToolButton::InstantPopup);
    m_selectionButton = m_bar->addWidget(selected);
    m_bar->addWidget(new DeviceChooser(m_workbench));
    addToBar(m_side, "panels", "Panels");

    // The window shows its new page first, and then calls refresh() itself.
    connect(&m_document, &Document::savedChanged, this, &Menus::refresh);
    connect(&m_document, &Document::selectionChanged, this, &Menus::refresh);
    refresh();
}

QAction* Menus::add(QMenu* menu, const QString& text, const QKeySequence& keys, Needs needs,
                    const std::function<void()>& act)
{
    QAction* action = menu->addAction(text, keys, this, act);
    action->setObjectName(QString(text).remove('&').remove("…"));
    action->setParent(&m_window);
    m_actions.emplace_back(action, needs);
    return action;
}

void Menus::addToBar(QAction* action, const QString& picture, const QString& text)
{
    action->setIcon(icon(picture));
    action->setIconText(text);
    if (!action->shortcut().isEmpty())
        action->setToolTip(action->objectName() + " (" + action->shortcut().toString() + ")");
    m_bar->addAction(action);
}

bool Menus::has(Needs needs) const
{
    const Page* shown = m_window.m_page;
    const std::shared_ptr<const DatasetNode> node = shown ? m_document.node(current().node) : nullptr;
    const ResultNode* result = m_document.compared().empty() ? m_document.result(current()) : nullptr;
    if (!node)
        return needs == Needs::Nothing;
    switch (needs) {
    case Needs::File:
        return !node->table;
    case Needs::Data:
        return node->data != nullptr;
    case Needs::Clock:
        return node->data && node->data->kind() == Kind::Clock;
    case Needs::Cube:
        return node->data && node->data->kind() == Kind::Cube;
    case Needs::Image:
        return node->image() != nullptr;
    case Needs::Model: {
        const auto givesModel = result ? catalog::analysis(result->record().recipe.analysis).givesModel : nullptr;
        return givesModel && givesModel(*result->record().prepared, result->record().result);
    }
    case Needs::Factors:
        return has(Needs::Cube) && result && node->whyOutOfDate(*result).isEmpty() &&
               result->record().result.has("weights");
    case Needs::TableData:
        return node->data && node->data->kind() == Kind::Table;
    case Needs::TableSelection:
        return has(Needs::TableData) && has(Needs::Selection);
    case Needs::Graph:
        return node->data && node->data->kind() == Kind::Graph;
    case Needs::GraphSelection:
        return has(Needs::Graph) && has(Needs::Selection);
    case Needs::TwoVertices:
        return has(Needs::Graph) && m_document.selection(shown->linkedNode())[Domain::Rows].count() == 2;
    case Needs::GeneSelection:
        return has(Needs::GraphSelection) && node->table;
    case Needs::Figure:
        return shown->hasFigures();
    case Needs::Table:
        return shown->hasTables();
    case Needs::Results:
        return !shown->results().empty();
    case Needs::OneResult:
        return result;
    case Needs::LiveResult:
        return result && result->metadata.isLive;
    case Needs::Components:
        return result && result->open->presentation.components.count > 0;
    case Needs::Selection:
        return !m_document.selection(shown->linkedNode()).isEmpty();
    default:
        return true;
    }
}

void Menus::refresh()
{
    for (const auto& [action, needs] : m_actions)
        action->setEnabled(has(needs));
    for (const auto& [action, what] : m_exportActions)
        action->setEnabled(canExport(*what));
    for (QAction* action : {m_undo, m_redo}) {
        const QString label = action == m_undo ? m_document.undoLabel() : m_document.redoLabel();
        action->setEnabled(!label.isEmpty());
        action->setText("&" + action->objectName() + (label.isEmpty() ? "" : ": " + label.left(60).replace('&', "&&")));
        action->setToolTip(toolTipOf(action->objectName() + (label.isEmpty() ? "" : ": " + label) + " (" +
                                     action->shortcut().toString() + ")"));
    }
    const std::shared_ptr<const DatasetNode> node = m_document.node(current().node);
    m_follow->setChecked(m_workbench.follower().follows(current().node));

    m_followButton->setVisible(has(Needs::Clock));
    showSelection();
    // A saved result whose file is missing still has its exports.
    const ResultNode* result = m_window.m_page ? m_document.result(current()) : nullptr;
    for (const auto& [action, kind] : m_ofOneKind)
        action->setVisible(has(Needs::Data) ? node->data->kind() == kind
                                            : result && kindOf(*result->record().prepared) == kind);
    m_embed->setChecked(node && node->isEmbedded);
    m_embed->setEnabled(node && node->data && !(node->isEmbedded && project::isStored(node->source.path)));
}

void Menus::showSelection()
{
    m_selectionButton->setVisible(has(Needs::Selection));
    if (!has(Needs::Selection))
        return;
    const Selection selection = m_document.selection(page().linkedNode());
    const DatasetNode& node = *m_document.node(page().linkedNode());
    QStringList parts;
    for (const Domain domain : {Domain::Rows, Domain::Columns})
        if (selection[domain].count() > 0)
            parts << qText(grouped(selection[domain].count()) + " of " + grouped(node.countOf(domain)) + " " +
                           node.pluralOf(domain));
    auto* button = qobject_cast<QToolButton*>(m_bar->widgetForAction(m_selectionButton));
    button->setText(parts.join(", ") + "  ▾");
    button->setAccessibleName("Selected: " + parts.join(", "));
}

QMenu* Menus::addMenuOf(Kind kind, const QString& title)
{
    QMenu* menu = m_window.menuBar()->addMenu(title);
    m_ofOneKind.emplace_back(menu->menuAction(), kind);
    return menu;
}

void Menus::addFileMenu()
{
    ProjectPrompts& prompts = *m_window.m_prompts;
    QMenu* file = m_window.menuBar()->addMenu("&File");
    add(file, "&New project", {"Ctrl+N"}, Needs::Nothing,
        [&] { prompts.beforeClosing([this] { m_workbench.file().startNew(); }); });
    addToBar(add(file, "&Open…", {"Ctrl+O"}, Needs::Nothing, [&] { prompts.askToOpen(); }), "open", "Open");
    add(file, "Open a &folder…", {}, Needs::Nothing, [&] {
        askForFolder(&m_window, "Open a folder of band images, a 10x matrix, or files", "open",
                     [&](const std::filesystem::path& folder) { prompts.open({folder}); });
    });
    QMenu* recent = file->addMenu("Open a recen&t project");
    recent->setObjectName("recent");
    connect(file, &QMenu::aboutToShow, recent, [recent, &prompts] {
        recent->clear();
        for (const QString& path : ProjectFile::recent())
            recent->addAction(QString(path).replace('&', "&&"), &prompts,
                              [&prompts, path] { prompts.open({path.toStdString()}); });
        recent->setEnabled(!recent->isEmpty());
    });
    QMenu* samples = file->addMenu("Open a synthetic e&xample");
    for (const examples::Example& example : examples::all())
        samples->addAction(qText(example.title), this,
                           [this, &example] { m_workbench.datasets().openExample(example); });
    add(file, "Re&cord from a port or a pipe…", {}, Needs::Nothing,
        [this] { askToRecord(m_workbench.follower(), &m_window); });
    add(file, "&Generate noise…", {}, Needs::Nothing, [this] { askForNoise(m_workbench.datasets(), &m_window); });

    file->addSeparator();
    m_save = add(file, "&Save project", {"Ctrl+S"}, Needs::DatasetNode, [&] { prompts.save(); });
    addToBar(m_save, "save", "Save");
    add(file, "Save project &as…", {"Ctrl+Shift+S"}, Needs::DatasetNode, [&] { prompts.saveAs(); });
    m_embed = add(file, "Embe&d this input in the project", {}, Needs::Data,
                  [this] { setEmbedded({current().node}, m_embed->isChecked()); });
    m_embed->setCheckable(true);
    add(file, "Em&bed all inputs", {}, Needs::DatasetNode, [this] {
        std::vector<DatasetId> ids;
        for (const auto& [id, node] : m_document.nodes())
            if (node->data)
                ids.push_back(id);
        setEmbedded(ids, true);
    });

    file->addSeparator();
    m_window.m_tree->addActions(
        {add(file, "&Import options…", {"Ctrl+I"}, Needs::File, [this] { m_window.changeSetting("kind"); }),
         add(file, "&Read the file again", {"F5"}, Needs::File,
             [this] {
                 m_workbench.datasets().reread(current().node, m_document.node(current().node)->source.options);
             }),
         add(file, "&Locate the file…", {}, Needs::File, [this] { m_window.changeSetting("locate"); }), m_embed});

    file->addSeparator();
    addExports(file);
    file->addSeparator();
    add(file, "&Quit", {"Ctrl+Q"}, Needs::Nothing, [this] { m_window.close(); });
}

void Menus::addExports(QMenu* file)
{
    using Content = Page::Content;
    Exporter& exporter = *m_window.m_exporter;
    add(file, "Export &what is shown…", {"Ctrl+E"}, Needs::DatasetNode,
        [&] { exporter.save(page(), page().content()); });
    m_exports = file->addMenu("&Export");
    m_actions.emplace_back(m_exports->menuAction(), Needs::DatasetNode);
    m_forPages.figure = {
        add(m_exports, "Export &figure…", {}, Needs::Figure, [&] { exporter.save(page(), Content::Figure); }),
        add(m_exports, "Export the figure's &numbers…", {}, Needs::Figure,
            [&] { exporter.saveNumbers(page(), false); }),
        add(m_exports, "Export the numbers in &view…", {}, Needs::Figure, [&] { exporter.saveNumbers(page(), true); })};
    m_exports->addSeparator();
    m_forPages.table = {
        add(m_exports, "Export &table…", {}, Needs::Table, [&] { exporter.save(page(), Content::Table); })};
    add(m_exports, "Export &all tables…", {}, Needs::OneResult, [&] { exporter.saveAll(current()); });
    m_exports->addSeparator();
    add(m_exports, "Export &report…", {}, Needs::Results, [&] { exporter.save(page(), Content::Report); });
    add(m_exports, "Export a one-page &sheet…", {}, Needs::OneResult, [&] { exporter.saveSheet(current()); });
    add(m_exports, "Report on the &project…", {"Ctrl+P"}, Needs::DatasetNode, [&] { exporter.showProjectReport(); });
}

void Menus::setEmbedded(const std::vector<DatasetId>& ids, bool isEmbedded)
{
    m_document.edit(Action(isEmbedded ? "Embed input" : "Stop embedding input"), [&](State& state) {
        for (const DatasetId id : ids)
            state.change(id, [&](DatasetNode& node) { node.isEmbedded = isEmbedded; });
    });
}

void Menus::addEditMenu()
{
    Exporter& exporter = *m_window.m_exporter;
    ProjectTree& tree = *m_window.m_tree;
    QMenu* edit = m_window.menuBar()->addMenu("&Edit");
    const auto travel = [this](bool isUndo) {
        const auto go = [=, this, revision = m_document.revision()] {
            if (m_document.revision() != revision)
                return; // A result has come during the question, so this would be another step.
            const QString message = isUndo ? "Undone: " + m_document.undoLabel() : "Redone: " + m_document.redoLabel();
            isUndo ? m_document.undo() : m_document.redo();
            m_window.m_jobs->showMessage(message);
        };
        m_window.m_prompts->beforeRemoving(m_document.removedBy(isUndo), go);
    };
    m_undo = add(edit, "&Undo", {"Ctrl+Z"}, Needs::Nothing, [=] { travel(true); });
    m_redo = add(edit, "&Redo", {"Ctrl+Shift+Z"}, Needs::Nothing, [=] { travel(false); });
    m_redo->setShortcuts({{"Ctrl+Shift+Z"}, {"Ctrl+Y"}});
    m_bar->addSeparator();
    addToBar(m_undo, "undo", "Undo");
    addToBar(m_redo, "redo", "Redo");
    m_bar->addSeparator();

    edit->addSeparator();
    QAction* copy = add(edit, "&Copy figure or cells", {"Ctrl+C"}, Needs::DatasetNode, [&] { exporter.copy(page()); });
    QAction* numbers = add(edit, "Copy the num&bers in view", {}, Needs::Figure, [&] { exporter.copyNumbers(page()); });
    m_copyCommand =
        add(edit, "Copy as co&mmand", {"Ctrl+Shift+C"}, Needs::OneResult, [&] { exporter.copyCommand(current()); });
    add(edit, "&Paste cells as a dataset", {"Ctrl+V"}, Needs::Nothing, [this] { paste(); });
    add(edit, "&Search the table", {"Ctrl+F"}, Needs::Table, [this] { page().startSearch(); });

    edit->addSeparator();
    QAction* figure = add(edit, "&Edit the figure", {"Ctrl+T"}, Needs::Figure, [this] { m_window.editFigure(); });
    QAction* names = add(edit, "N&ame components or clusters", {}, Needs::Components, [this] {
        page().showTab(m_document.node(current().node)->data ? 1 : 0);
        m_window.editFigure();
        m_window.m_figureEditor->revealNames();
    });
    QAction* unlabel = add(edit, "Remove the fi&gure's labels", {}, Needs::Figure, [this] {
        const FigurePane& pane = *page().figure();
        m_document.editOverrides("Remove labels", pane.owner(), [&](FigureOverrides& overrides) {
            removeEdits(overrides, pane.plainFigure(), false);
        });
    });

    edit->addSeparator();
    QAction* rename = add(edit, "Re&name", {"F2"}, Needs::DatasetNode, [&] { tree.renameCurrent(); });
    QAction* remove = add(edit, "Remove fr&om the project", {"Ctrl+W"}, Needs::DatasetNode,
                          [&] { emit tree.removalRequested(tree.chosen()); });

    const auto separator = [this] {
        auto* line = new QAction(this);
        line->setSeparator(true);
        return line;
    };
    m_forPages.figure = QList{figure, names, unlabel, separator(), copy, numbers, separator()} + m_forPages.figure;
    m_forPages.table.prepend(copy);
    tree.insertActions(tree.actions().front(), {rename, remove, separator(), m_copyCommand, separator()});
}

void Menus::paste()
{
    const QMimeData* mime = QGuiApplication::clipboard()->mimeData();
    Paths paths;
    for (const QUrl& url : mime ? mime->urls() : QList<QUrl>())
        if (url.isLocalFile())
            paths.emplace_back(url.toLocalFile().toStdString());
    if (!paths.empty())
        m_window.open(paths);
    else if (mime && mime->text().trimmed().contains('\n'))
        m_workbench.datasets().paste(mime->text());
    else
        complain(&m_window, "Nothing was pasted",
                 "the clipboard holds no rows of cells; copy at least two from a spreadsheet");
}

void Menus::addSelectionMenu()
{
    Datasets& datasets = m_workbench.datasets();
    QMenu* menu = m_selection = m_window.menuBar()->addMenu("&Selection");
    add(menu, "Make a &dataset of it", {"Ctrl+D"}, Needs::Selection,
        [&] { datasets.openSelection(page().linkedNode()); });
    add(menu, "&Keep only it, as a step", {}, Needs::Selection,
        [&] { datasets.cropToSelection(page().linkedNode(), true); });
    add(menu, "Leave it &out, as a step", {}, Needs::Selection,
        [&] { datasets.cropToSelection(page().linkedNode(), false); });
    add(menu, "&Label its points", {"Ctrl+L"}, Needs::Selection, [this] {
        if (FigurePane* pane = page().figure())
            pane->labelSelection();
    });
    menu->addSeparator();
    add(menu, "&Invert", {}, Needs::Selection, [this] {
        const DatasetId id = page().linkedNode();
        Selection selection = m_document.selection(id);
        for (const Domain domain : {Domain::Rows, Domain::Columns})
            if (selection[domain].count() > 0)
                selection[domain] = selection[domain].inverted(m_document.node(id)->countOf(domain));
        m_document.setSelection(id, selection);
    });
    add(menu, "&Clear", {"Esc"}, Needs::Selection, [this] { m_document.setSelection(page().linkedNode(), {}); });
}

void Menus::addViewMenu()
{
    QMenu* view = m_window.menuBar()->addMenu("&View");
    add(view, "&Fit the plots", {"Ctrl+0"}, Needs::Figure, [this] {
        page().figure()->view().fit();
    })->setIcon(icon("fit"));
    QMenu* tabs = view->addMenu("&Go to");
    for (int tab = 0; tab < 4; ++tab)
        add(tabs, QString("Tab &%1").arg(tab + 1), {QString("Ctrl+%1").arg(tab + 1)}, Needs::DatasetNode,
            [this, tab] { page().showTab(tab); });
    add(tabs, "&Next part of the window", {"F6"}, Needs::DatasetNode, [this] { m_window.focusNextPart(); });

    view->addSeparator();
    auto* themes = new QActionGroup(this);
    for (const bool dark : {false, true}) {
        QAction* action =
            themes->addAction(add(view, dark ? "&Dark theme" : "&Light theme", {}, Needs::Nothing, [dark] {
                applyTheme(dark ? Theme::dark() : Theme::light());
                QSettings().setValue("window/theme", dark ? "dark" : "light");
            }));
        action->setCheckable(true);
        action->setChecked(dark == currentTheme().isDark);
    }
    view->addSeparator();
    m_side = add(view, "Fold or unfold the p&anels", {"F9"}, Needs::DatasetNode, [this] { m_window.toggleSide(); });
    for (const QDockWidget* dock : m_window.m_docks) {
        view->addAction(dock->toggleViewAction());
        m_actions.emplace_back(dock->toggleViewAction(), Needs::DatasetNode);
    }
    add(view, "&Reset layout", {}, Needs::DatasetNode, [this] { m_window.resetLayout(); });
}

void Menus::addAnalysisMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu("&Analysis");
    add(menu, "&Run", {"Ctrl+R"}, Needs::Data, [this] { m_window.m_settings->run(); })->setIcon(icon("run"));
    QAction* keep =
        add(menu, "&Keep this result", {"Ctrl+K"}, Needs::LiveResult, [this] { m_workbench.runner().keep(current()); });
    QAction* apply = add(menu, "&Apply to other files…", {}, Needs::OneResult, [this] {
        askForFiles(&m_window, "Apply this result's recipe to", "open", {}, true,
                    [this, item = current()](const Paths& paths) {
                        if (m_document.result(item))
                            m_workbench.datasets().applyToFiles(item, paths);
                    });
    });
    QAction* applyModel = add(menu, "Apply this &model to other files…", {}, Needs::Model, [this] {
        askForFiles(&m_window, "Apply this model, without fitting it again, to", "open", {}, true,
                    [this, item = current()](const Paths& paths) {
                        if (m_document.result(item))
                            m_workbench.datasets().applyModel(item, paths);
                    });
    });
    QAction* compare = add(menu, "Compare &this dataset's results", {}, Needs::DatasetNode, [this] {
        std::vector<Item> results;
        for (const auto& [id, result] : m_document.node(current().node)->results)
            results.push_back({current().node, id});
        m_document.setCurrent(current(), results);
        if (results.size() < 2)
            m_window.m_jobs->showMessage("That takes two results. Ctrl-click compares those of any datasets");
    });
    m_window.m_tree->insertActions(m_copyCommand, {keep, apply, applyModel, compare});
    menu->addSeparator();
    add(menu, "&Cancel all jobs", {"Ctrl+."}, Needs::DatasetNode,
        [this] { m_workbench.jobs().cancelIf([](const Jobs::Job& job) { return !job.title.isEmpty(); }); });
    add(menu, "&Devices…", {}, Needs::Nothing, [this] {
        if (const device::Inventory* inventory = m_workbench.devices())
            showDevices(*inventory, &m_window);
    });
}

void Menus::addHelpMenu()
{
    QMenu* help = m_window.menuBar()->addMenu("&Help");
    add(help, "Spectau &help", {"F1"}, Needs::Nothing,
        [this] { showHelp(&m_window, m_window.m_settings->analysis()); });
    add(help, "&About Spectau", {}, Needs::Nothing, [this] { showAbout(&m_window); });
}

} // namespace spectau::ui
