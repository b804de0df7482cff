#include "ui/shell/main_window.h"

#include "ui/plot/figure_view.h"
#include "ui/shell/appearance.h"
#include "ui/shell/device_chooser.h"
#include "ui/shell/drop_target.h"
#include "ui/shell/exporter.h"
#include "ui/shell/help.h"
#include "ui/shell/jobs_panel.h"
#include "ui/shell/project_tree.h"
#include "ui/shell/settings_panel.h"
#include "ui/shell/welcome_page.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QMenuBar>
#include <QSettings>
#include <QStackedWidget>
#include <QToolBar>
#include <QToolButton>

namespace spectau::ui {

MainWindow::MainWindow()
    : m_pages(new QStackedWidget), m_tree(new ProjectTree(m_workbench.document())),
      m_settings(new SettingsPanel(m_workbench)), m_jobs(new JobsPanel(m_workbench.jobs())),
      m_exporter(new Exporter(m_workbench.jobs(), this))
{
    const QSettings stored;
    const QString theme = stored.value("window/theme").toString();
    applyTheme(theme == "dark" ? Theme::dark() : theme == "light" ? Theme::light() : currentTheme());

    auto* welcome = new WelcomePage;
    // Hidden or not, a page of the stack would claim its room beside the docks.
    welcome->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_pages->addWidget(welcome);
    setMinimumSize(scaled(1000), scaled(600));
    setCentralWidget(m_pages);
    addDock("Project", m_tree, Qt::LeftDockWidgetArea);
    addDock("Analysis", m_settings, Qt::RightDockWidgetArea);
    addDock("Jobs", m_jobs, Qt::BottomDockWidgetArea);
    QToolBar* bar = addToolBar("Tools");
    bar->setObjectName("tools");
    bar->setMovable(false);
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->setIconSize({scaled(18), scaled(18)});
    addFileMenu(bar);
    addOtherMenus();
    bar->addWidget(new DeviceChooser(m_workbench));
    setContextMenuPolicy(Qt::NoContextMenu);

    connect(welcome, &WelcomePage::openRequested, this, &MainWindow::askForFiles);
    connect(welcome, &WelcomePage::exampleChosen, &m_workbench, &Workbench::openExample);
    connect(new DropTarget(this), &DropTarget::dropped, &m_workbench, &Workbench::open);
    connect(m_exporter, &Exporter::announced, m_jobs, &JobsPanel::showMessage);
    connect(&m_workbench.document(), &Document::currentChanged, this, &MainWindow::showCurrent);
    connect(&m_workbench.document(), &Document::entryChanged, this, [this](int id) {
        const Entry* entry = m_workbench.document().entry(id);
        if (entry && m_page && id == m_workbench.document().current().entry &&
            (!entry->data || entry->data != m_page->openData()))
            showCurrent();
    });

    resize(1280, 720);
    restoreGeometry(stored.value("window/geometry").toByteArray());
    m_layout = stored.value("window/layout").toByteArray();
    showDocks(false);
    showCurrent();
}

MainWindow::~MainWindow()
{
    // These refer to the workbench, which as a member goes before the children do.
    qDeleteAll(m_docks);
}

void MainWindow::addDock(const QString& title, QWidget* content, Qt::DockWidgetArea area)
{
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(title.toLower() + "Dock");
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    dock->setTitleBarWidget(area == Qt::BottomDockWidgetArea ? new QWidget : plainLabel(title.toUpper(), "dockTitle"));
    dock->setWidget(content);
    addDockWidget(area, dock);
    m_docks << dock;
}

QAction* MainWindow::addCommand(QMenu* menu, const QString& text, const QKeySequence& keys, Needs needs,
                                const std::function<void()>& act)
{
    QAction* action = menu->addAction(text, keys, this, act);
    action->setObjectName(QString(text).remove('&').remove("…"));
    m_actions.emplace_back(action, needs);
    return action;
}

void MainWindow::addFileMenu(QToolBar* bar)
{
    QMenu* file = menuBar()->addMenu("&File");
    QAction* open = addCommand(file, "&Open…", {"Ctrl+O"}, Needs::Nothing, [this] { askForFiles(); });
    open->setIcon(icon("open"));
    open->setIconText("Open");
    bar->addAction(open);
    QMenu* samples = file->addMenu("Open a synthetic e&xample");
    for (const examples::Example& example : examples::all())
        samples->addAction(qText(example.title), this, [this, &example] { m_workbench.openExample(example); });
    file->addSeparator();

    using Content = Page::Content;
    addCommand(file, "&Export what is shown…", {"Ctrl+E"}, Needs::Data,
               [this] { m_exporter->save(*m_page, m_page->content()); });
    auto* exports = new QMenu(this);
    addCommand(exports, "Export &figure…", {}, Needs::Data, [this] { m_exporter->save(*m_page, Content::Figure); });
    addCommand(exports, "Export &table…", {}, Needs::Table, [this] { m_exporter->save(*m_page, Content::Table); });
    addCommand(exports, "Export &all tables…", {}, Needs::Result, [this] { m_exporter->saveAll(*m_page); });
    addCommand(exports, "Export &report…", {}, Needs::Result, [this] { m_exporter->save(*m_page, Content::Report); });
    file->addActions(exports->actions());
    exports->setTitle("Export");
    exports->setIcon(icon("export"));
    bar->addAction(exports->menuAction());
    qobject_cast<QToolButton*>(bar->widgetForAction(exports->menuAction()))->setPopupMode(QToolButton::InstantPopup);
    m_actions.emplace_back(exports->menuAction(), Needs::Data);
    file->addSeparator();

    m_tree->addAction(addCommand(file, "&Close", {"Ctrl+W"}, Needs::Entry,
                                 [this] { m_workbench.remove(m_workbench.document().current()); }));
    m_tree->setContextMenuPolicy(Qt::ActionsContextMenu);
    addCommand(file, "&Quit", {"Ctrl+Q"}, Needs::Nothing, [this] { close(); });
}

void MainWindow::addOtherMenus()
{
    QMenu* edit = menuBar()->addMenu("&Edit");
    addCommand(edit, "&Copy figure or cells", {"Ctrl+C"}, Needs::Data, [this] { m_exporter->copy(*m_page); });
    m_tree->addAction(addCommand(edit, "Copy as co&mmand", {"Ctrl+Shift+C"}, Needs::Result, [this] {
        const QString command = qText(catalog::commandLineOf(m_page->result()->outcome.recipe));
        QApplication::clipboard()->setText(command);
        m_jobs->showMessage("Copied: " + command);
    }));
    addViewMenu();
    QMenu* analysis = menuBar()->addMenu("&Analysis");
    addCommand(analysis, "&Run", {"Ctrl+R"}, Needs::Data, [this] { m_settings->run(); })->setIcon(icon("run"));
    addCommand(analysis, "&Cancel all jobs", {"Ctrl+."}, Needs::Entry, [this] { m_workbench.jobs().cancelAll(); });
    QMenu* help = menuBar()->addMenu("&Help");
    addCommand(help, "Spectau &help", {"F1"}, Needs::Nothing, [this] { showHelp(this); });
    addCommand(help, "&About Spectau", {}, Needs::Nothing, [this] { showAbout(this); });
}

void MainWindow::addViewMenu()
{
    QMenu* view = menuBar()->addMenu("&View");
    addCommand(view, "&Fit the plots", {"Ctrl+0"}, Needs::Data, [this] {
        m_page->figure()->fit();
    })->setIcon(icon("fit"));
    view->addSeparator();
    auto* themes = new QActionGroup(this);
    for (const bool dark : {false, true}) {
        QAction* action =
            themes->addAction(addCommand(view, dark ? "&Dark theme" : "&Light theme", {}, Needs::Nothing, [dark] {
                applyTheme(dark ? Theme::dark() : Theme::light());
                QSettings().setValue("window/theme", dark ? "dark" : "light");
            }));
        action->setCheckable(true);
        action->setChecked(dark == currentTheme().isDark);
    }
    view->addSeparator();
    for (const QDockWidget* dock : m_docks) {
        view->addAction(dock->toggleViewAction());
        m_actions.emplace_back(dock->toggleViewAction(), Needs::Entry);
    }
    addCommand(view, "&Reset layout", {}, Needs::Entry, [this] { resetLayout(); });
}

void MainWindow::askForFiles()
{
    auto* dialog = new QFileDialog(this, "Open", QSettings().value("folders/open", QDir::currentPath()).toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this, [this](const QStringList& names) {
        std::vector<std::filesystem::path> paths;
        for (const QString& name : names)
            paths.emplace_back(name.toStdString());
        QSettings().setValue("folders/open", QFileInfo(names.value(0)).path());
        m_workbench.open(paths);
    });
    dialog->open();
}

void MainWindow::showCurrent()
{
    const Document& document = m_workbench.document();
    const Entry* entry = document.entry(document.current().entry);
    Page* old = std::exchange(m_page, entry ? new Page(*entry, document.result(document.current())) : nullptr);
    if (m_page) {
        connect(m_page, &Page::exportRequested, this,
                [this](Page::Content content) { m_exporter->save(*m_page, content); });
        connect(m_page, &Page::changeRequested, m_settings, &SettingsPanel::reveal);
    }
    m_pages->setCurrentIndex(m_page ? m_pages->addWidget(m_page) : 0);
    if (old) {
        m_pages->removeWidget(old);
        old->setParent(nullptr);
        old->deleteLater();
    }
    if (!old && m_page) {
        showDocks(true);
    } else if (old && !m_page) {
        m_layout = saveState();
        showDocks(false);
    }

    const std::array<bool, 5> has{true, entry != nullptr, entry && entry->data, m_page && m_page->table(),
                                  m_page && m_page->result()};
    for (const auto& [action, needs] : m_actions)
        action->setEnabled(has[std::size_t(needs)]);
    setWindowTitle(entry ? entry->name() + " – Spectau" : "Spectau");
}

void MainWindow::showDocks(bool shown)
{
    for (QDockWidget* dock : m_docks)
        dock->setVisible(shown);
    if (shown && !restoreState(m_layout))
        resetLayout();
}

void MainWindow::resetLayout()
{
    const std::array areas{Qt::LeftDockWidgetArea, Qt::RightDockWidgetArea, Qt::BottomDockWidgetArea};
    for (qsizetype i = 0; i < m_docks.size(); ++i) {
        addDockWidget(areas[std::size_t(i)], m_docks[i]);
        m_docks[i]->show();
    }
    resizeDocks({m_docks[0], m_docks[1]}, {scaled(226), scaled(262)}, Qt::Horizontal);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    QSettings stored;
    stored.setValue("window/geometry", saveGeometry());
    stored.setValue("window/layout", m_page ? saveState() : m_layout);
    QMainWindow::closeEvent(event);
}

} // namespace spectau::ui
