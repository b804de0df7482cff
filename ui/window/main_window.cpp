#include "ui/window/main_window.h"

#include "io/read_options.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/prompts.h"
#include "ui/window/dialogs/import_dialog.h"
#include "ui/window/docks/figure_panel.h"
#include "ui/window/docks/jobs_panel.h"
#include "ui/window/docks/project_tree.h"
#include "ui/window/docks/settings_panel.h"
#include "ui/window/drop_target.h"
#include "ui/window/exporter.h"
#include "ui/window/menus/menus.h"
#include "ui/window/pages/welcome_page.h"

#include <QApplication>
#include <QCloseEvent>
#include <QDockWidget>
#include <QSettings>
#include <QStackedWidget>
#include <QTabWidget>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

ResultId newestResultIn(const Document& document)
{
    ResultId newest = ResultId::None;
    for (const auto& [id, node] : document.nodes())
        if (!node->results.empty())
            newest = std::max(newest, node->results.rbegin()->first);
    return newest;
}

} // namespace

MainWindow::MainWindow()
    : m_pages(new QStackedWidget), m_tree(new ProjectTree(m_workbench.document())),
      m_settings(new SettingsPanel(m_workbench)), m_figureEditor(new FigurePanel(m_workbench)), m_side(new QTabWidget),
      m_jobs(new JobsPanel(m_workbench.jobs())), m_exporter(new Exporter(m_workbench, this)),
      m_prompts(new ProjectPrompts(m_workbench, this))
{
    const QSettings stored;
    const QString theme = stored.value("window/theme").toString();
    applyTheme(theme == "dark" ? Theme::dark() : theme == "light" ? Theme::light() : currentTheme());

    auto* welcome = new WelcomePage;
    // Hidden or not, a page of the stack would claim its room beside the docks.
    welcome->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_pages->addWidget(welcome);
    setCentralWidget(new QWidget);
    auto* centre = new QVBoxLayout(centralWidget());
    centre->setContentsMargins({});
    centre->setSpacing(0);
    centre->addWidget(m_prompts->makeRecoveryBar());
    centre->addWidget(m_pages, 1);
    setMinimumSize(scaled(1000), scaled(600));

    m_side->tabBar()->setObjectName("sideTabs");
    m_side->tabBar()->setAccessibleName("Settings");
    m_side->addTab(m_settings, "Analysis");
    m_side->addTab(m_figureEditor, "Figure");
    addDock("Project", m_tree, Qt::RightDockWidgetArea);
    addDock("Settings", m_side, Qt::RightDockWidgetArea);
    addDock("Jobs", m_jobs, Qt::BottomDockWidgetArea);
    m_menus = new Menus(*this);
    setContextMenuPolicy(Qt::NoContextMenu);

    Datasets& datasets = m_workbench.datasets();
    connect(m_tree, &ProjectTree::rowsChanged, this, &MainWindow::fitProject);
    connect(m_tree, &ProjectTree::removalRequested, m_prompts, &ProjectPrompts::remove);
    connect(welcome, &WelcomePage::openRequested, m_prompts, &ProjectPrompts::askToOpen);
    connect(welcome, &WelcomePage::projectChosen, this, [this](const QString& path) { open({path.toStdString()}); });
    connect(welcome, &WelcomePage::exampleChosen, &datasets, &Datasets::openExample);
    connect(new DropTarget(this), &DropTarget::dropped, this, &MainWindow::open);
    connect(m_exporter, &Exporter::announced, m_jobs, &JobsPanel::showMessage);
    connect(m_settings, &SettingsPanel::importRequested, this, [this] { changeSetting("kind"); });
    connect(m_settings, &SettingsPanel::programRequested, m_menus, &Menus::editProgram);
    connect(&m_workbench.runner(), &Runner::consentNeeded, this,
            [this](const QString& program, const std::function<void()>& agree) { askToTrust(this, program, agree); });
    connect(&datasets, &Datasets::announced, m_jobs, &JobsPanel::showMessage);
    connect(&m_workbench.follower(), &Follower::announced, m_jobs, &JobsPanel::showMessage);
    connect(&datasets, &Datasets::ambiguous, this, [this](DatasetId id) {
        if (id == m_workbench.document().current().node && !QApplication::activeModalWidget())
            changeSetting("kind");
    });
    connectProject();
    guardSaving(this, [this](const std::filesystem::path& path) {
        for (const auto& [id, node] : m_workbench.document().nodes()) {
            io::refuseToReplace(node->files.empty() ? io::InputFiles{{node->source.path}} : node->files, path);
            for (const auto& [resultId, result] : node->results)
                io::refuseToReplace(result.record().ownFiles, path);
        }
    });

    resize(1280, 720);
    restoreGeometry(stored.value("window/geometry").toByteArray());
    m_dockLayout = stored.value("window/layout").toByteArray();
    showDocks(false);
    showTitle();
}

MainWindow::~MainWindow()
{
    // The widgets refer to the workbench, which as a member goes before the children do.
    m_workbench.jobs().shutDown();
    m_workbench.document().disconnect();
    delete m_menus;
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    qDeleteAll(findChildren<QDockWidget*>());
    qDeleteAll(findChildren<Page*>());
}

void MainWindow::connectProject()
{
    const Document& document = m_workbench.document();
    connect(&document, &Document::changed, this, &MainWindow::showCurrent);
    connect(&document, &Document::statusChanged, this, &MainWindow::showCurrent);
    connect(&document, &Document::savedChanged, this, &MainWindow::showTitle);

    ProjectFile& file = m_workbench.file();
    connect(&file, &ProjectFile::announced, m_jobs, &JobsPanel::showMessage);
    // The welcome page has no docks, but a project that is being opened shows its progress there too.
    const auto showJobs = [this] {
        if (!m_page)
            m_jobs->parentWidget()->setVisible(
                m_workbench.jobs().any([](const Jobs::Job& job) { return !job.title.isEmpty(); }));
    };
    connect(&m_workbench.jobs(), &Jobs::added, this, showJobs);
    connect(&m_workbench.jobs(), &Jobs::ended, this, showJobs);
    file.setLayoutSource([this] {
        Settings layout = m_pageLayout;
        layout["docks"] = (m_page ? saveState() : m_dockLayout).toBase64().toStdString();
        return layout;
    });
    connect(&file, &ProjectFile::layoutRead, this, [this](const Settings& layout) {
        m_pageLayout = layout;
        m_pageLayout.erase("origin");
        m_pageLayout.erase("origin-stamp");
        m_basis.items = {{}}; // The tab is the project's own, and is not to be reset.
        if (layout.contains("docks"))
            m_dockLayout = QByteArray::fromBase64(QByteArray::fromStdString(layout.at("docks")));
        if (m_page && layout.contains("docks"))
            restoreState(m_dockLayout);
    });
}

void MainWindow::addDock(const QString& title, QWidget* content, Qt::DockWidgetArea area)
{
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(title.toLower() + "Dock");
    dock->setFeatures(QDockWidget::DockWidgetClosable);
    dock->setTitleBarWidget(new QWidget);
    dock->setWidget(content);
    addDockWidget(area, dock);
    m_docks << dock;
}

void MainWindow::showCurrent()
{
    const PageBasis before = std::exchange(m_basis, PageBasis::of(m_workbench.document()));
    if (before == m_basis || (m_workbench.document().isGrowing() && m_page && m_page->grow()))
        return;
    // An earlier result of the same data opens on the same tab. Anything else opens on its main figure.
    const bool isFromProject = before.items == std::vector<Item>{{}};
    const bool isSibling = before.items.size() == 1 && m_basis.items.size() == 1 &&
                           before.items[0].node == m_basis.items[0].node && before.items[0].result != ResultId::None &&
                           m_pageLayout["tab"] != "Data";
    const ResultId newest = std::exchange(m_newestResult, newestResultIn(m_workbench.document()));
    const bool isNew = m_basis.items.size() == 1 && m_basis.items[0].result > newest;
    if (before.items != m_basis.items && (!isSibling || isNew) && !isFromProject)
        m_pageLayout.erase("tab");
    if (isNew && !isFromProject)
        std::erase_if(m_pageLayout, [](const auto& setting) { return setting.first.ends_with("/Result"); });

    const bool hadFocus = !m_page || !focusWidget() || m_page->isAncestorOf(focusWidget());
    Page* old = std::exchange(
        m_page, m_basis.items.empty() ? nullptr : new Page(m_workbench, m_pageLayout, m_menus->pageCommands()));
    if (m_page) {
        connect(m_page, &Page::exportRequested, this,
                [this](Page::Content content) { m_exporter->save(*m_page, content); });
        connect(m_page, &Page::changeRequested, this, &MainWindow::changeSetting);
        connect(m_page, &Page::alternativeChosen, this, &MainWindow::applySetting);
        connect(m_page, &Page::adviceTaken, this,
                [this] { m_workbench.runner().takeAdvice(m_workbench.document().current()); });
        connect(m_page, &Page::editRequested, this, &MainWindow::editFigure);
        connect(m_page, &Page::announced, m_jobs, &JobsPanel::showMessage);
        connect(m_page, &Page::figureChanged, this, [this] { m_figureEditor->setPane(m_page->figure()); });
    }
    if (old)
        retire(old, this);
    m_pages->setCurrentIndex(m_page ? m_pages->addWidget(m_page) : 0);
    m_figureEditor->setPane(m_page ? m_page->figure() : nullptr);
    if (m_page && hadFocus)
        m_page->focusContent();
    if (!old && m_page) {
        showDocks(true);
    } else if (old && !m_page) {
        m_dockLayout = saveState();
        showDocks(false);
    }
    m_menus->refresh();
}

void MainWindow::showTitle()
{
    const ProjectFile& file = m_workbench.file();
    const bool isBlank = file.path().empty() && m_workbench.document().nodes().empty();
    setWindowTitle(isBlank ? "Spectau[*]" : file.title() + "[*] – Spectau");
    setWindowModified(!isBlank && m_workbench.document().isModified());
}

void MainWindow::showDocks(bool shown)
{
    for (QDockWidget* dock : m_docks)
        dock->setVisible(shown);
    if (shown && !restoreState(m_dockLayout))
        resetLayout();
}

void MainWindow::resetLayout()
{
    addDockWidget(Qt::RightDockWidgetArea, m_docks[0]);
    splitDockWidget(m_docks[0], m_docks[1], Qt::Vertical);
    addDockWidget(Qt::BottomDockWidgetArea, m_docks[2]);
    for (QDockWidget* dock : m_docks)
        dock->show();
    resizeDocks({m_docks[1]}, {scaled(290)}, Qt::Horizontal);
    fitProject();
}

void MainWindow::fitProject()
{
    const int room = centralWidget()->height();
    const int wanted = std::clamp(m_tree->heightOfRows(), scaled(84), std::max(scaled(84), room * 3 / 10));
    if (dockWidgetArea(m_docks[0]) == dockWidgetArea(m_docks[1]))
        resizeDocks({m_docks[0], m_docks[1]}, {wanted, room - wanted}, Qt::Vertical);
}

void MainWindow::toggleSide()
{
    const bool wasShown = m_docks[0]->isVisible() || m_docks[1]->isVisible();
    for (QDockWidget* dock : m_docks.first(2))
        dock->setVisible(!wasShown);
}

void MainWindow::showSide(QWidget* panel)
{
    m_side->parentWidget()->show();
    m_side->setCurrentWidget(panel);
}

void MainWindow::changeSetting(const QString& setting)
{
    const DatasetId id = m_workbench.document().current().node;
    const std::shared_ptr<const DatasetNode> node = m_workbench.document().node(id);
    if (setting == "run") {
        m_settings->run();
    } else if (setting == "locate") {
        askForFiles(this, "Where is " + qText(node->source.path.filename().string()) + " now?", "open", {}, false,
                    [this, id](const Paths& paths) {
                        if (m_workbench.document().node(id))
                            m_workbench.datasets().relocate(id, paths[0]);
                    });
    } else if (std::ranges::count(parametersOf<io::ReadOptions>(), setting.toStdString(), &Parameter::name) == 0) {
        showSide(m_settings);
        m_settings->revealSetting(setting);
    } else if (!node->table) {
        (new ImportDialog(m_workbench, id, setting, this))->open();
    }
}

void MainWindow::applySetting(const QString& setting, const QString& value)
{
    const DatasetId id = m_workbench.document().current().node;
    const std::string name = setting.toStdString();
    if (std::ranges::count(parametersOf<io::ReadOptions>(), name, &Parameter::name) == 0)
        return m_settings->runWith(name, value.toStdString());
    if (const std::shared_ptr<const DatasetNode> node = m_workbench.document().node(id); !node->table) {
        Settings options = node->source.options;
        options[name] = value.toStdString();
        m_workbench.datasets().reread(id, options);
    }
}

void MainWindow::editFigure(const QString& note)
{
    m_page->showFigure();
    showSide(m_figureEditor);
    m_side->setFocus();
    if (!note.isEmpty())
        m_figureEditor->revealNote(note.toStdString());
}

void MainWindow::focusNextPart()
{
    const std::array<QWidget*, 3> parts{m_tree, m_page, m_side};
    const auto* now =
        std::ranges::find_if(parts, [&](const QWidget* part) { return part->isAncestorOf(focusWidget()); });
    for (std::size_t step = 1; step <= parts.size(); ++step) {
        if (QWidget* next = parts[(std::size_t(std::min(now, &parts.back()) - parts.begin()) + step) % parts.size()];
            next->isVisible()) {
            setAttribute(Qt::WA_KeyboardFocusChange);
            return next == m_page ? m_page->focusContent() : next->setFocus(Qt::TabFocusReason);
        }
    }
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    QSettings stored;
    stored.setValue("window/geometry", saveGeometry());
    stored.setValue("window/layout", m_page ? saveState() : m_dockLayout);
    if (!m_mayClose) {
        m_prompts->beforeClosing([this] {
            m_mayClose = true;
            QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
        });
    }
    event->setAccepted(m_mayClose);
}

} // namespace spectau::ui
