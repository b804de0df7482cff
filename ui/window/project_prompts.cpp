#include "ui/window/project_prompts.h"

#include "base/text.h"
#include "pipeline/catalog.h"
#include "ui/widgets/appearance.h"
#include "ui/window/dialogs/record_dialog.h"

#include <QHBoxLayout>
#include <QMessageBox>
#include <QPushButton>

namespace spectau::ui {
namespace {

QMessageBox* questionOn(QWidget* window, const QString& question, const QString& discard)
{
    auto* box =
        new QMessageBox(QMessageBox::NoIcon, "Spectau", question, QMessageBox::Discard | QMessageBox::Cancel, window);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->button(QMessageBox::Discard)->setText(discard);
    return box;
}

} // namespace

ProjectPrompts::ProjectPrompts(Workbench& workbench, QWidget* window)
    : QObject(window), m_workbench(workbench), m_window(window)
{
    connect(&workbench.file(), &ProjectFile::failed, this,
            [window](const QString& heading, const Message& message) { complain(window, heading, message); });
    connect(&workbench.file(), &ProjectFile::editedWhileOpening, this, &ProjectPrompts::beforeClosing,
            Qt::QueuedConnection);
    connect(&workbench.file(), &ProjectFile::changedOnDisk, this, &ProjectPrompts::askToOverwrite,
            Qt::QueuedConnection);
}

void ProjectPrompts::open(const Paths& paths)
{
    if (std::error_code ignored; paths.size() == 1 && is_character_file(paths[0], ignored))
        return askToRecord(m_workbench.follower(), m_window, paths[0]);
    const auto found = std::ranges::find_if(paths, project::isProject);
    if (found == paths.end())
        return m_workbench.datasets().open(paths);
    Paths others = paths;
    std::erase_if(others, project::isProject);
    beforeClosing([this, others, path = *found] {
        m_workbench.file().open(path, [this, others] { m_workbench.datasets().open(others); });
    });
}

void ProjectPrompts::askToOpen()
{
    QStringList formats;
    for (const io::Reader& reader : catalog::readers())
        if (!reader.endings.empty())
            formats << qText(reader.title) + " (*" + qText(joined(reader.endings, " *")) + ")";
    formats.sort(Qt::CaseInsensitive);
    askForFiles(m_window, "Open", "open",
                QStringList{"Data and projects (*)", "Spectau projects (*.spectau)"} + formats, true,
                [this](const Paths& paths) { open(paths); });
}

void ProjectPrompts::save(const std::function<void()>& then)
{
    if (m_workbench.file().path().empty())
        saveAs(then);
    else
        m_workbench.file().saveInPlace(then);
}

void ProjectPrompts::askToOverwrite(const std::function<void()>& then)
{
    const std::filesystem::path path = m_workbench.file().path();
    QMessageBox* box = questionOn(m_window,
                                  "Another window or program has saved “" + qText(path.filename().string()) +
                                      "” since this window read it. Overwriting it would lose that work.",
                                  "&Overwrite");
    QPushButton* elsewhere = box->addButton(QMessageBox::Save);
    elsewhere->setText("Save &as…");
    box->setDefaultButton(elsewhere);
    const auto answer = [this, path, then](int button) {
        if (button == QMessageBox::Save)
            saveAs(then);
        else if (button == QMessageBox::Discard)
            m_workbench.file().save(path, then);
    };
    connect(box, &QMessageBox::finished, this, answer, Qt::QueuedConnection);
    box->open();
}

void ProjectPrompts::saveAs(const std::function<void()>& then)
{
    const auto& nodes = m_workbench.document().nodes();
    const QString name = m_workbench.file().path().empty() && !nodes.empty()
                             ? qText(nodes.begin()->second->name).section('.', 0, 0).replace('/', '-')
                             : m_workbench.file().title();
    askWhereToSave(m_window, "Save project", "projects", name, {"Spectau project (*.spectau)"},
                   [this, then](const std::filesystem::path& path) { m_workbench.file().save(path, then); });
}

void ProjectPrompts::beforeClosing(const std::function<void()>& proceed)
{
    const bool isUnsaved = m_workbench.file().hasUnsavedWork();
    const Jobs::Job* running = m_workbench.jobs().find([](const Jobs::Job& job) {
        return !job.title.isEmpty() && (job.canStopAndKeep || job.lane == Jobs::Lane::Saving);
    });
    if (!isUnsaved && !running)
        return proceed();
    if (!isUnsaved)
        return askToGiveUp("“" + running->title + "” is still running. Give it up?", "&Give it up", proceed);
    const QString name = m_workbench.file().path().empty() ? "this project" : "“" + m_workbench.file().title() + "”";
    const QString warning = running ? "\n\n“" + running->title + "” is still running, and will be given up." : "";
    QMessageBox* box = questionOn(m_window, "Save the changes to " + name + "?" + warning, "&Don't save");
    box->setDefaultButton(box->addButton(QMessageBox::Save));
    // The window can be used while a project is written.
    const auto afterSaving = [this, proceed] {
        if (m_workbench.file().hasUnsavedWork())
            beforeClosing(proceed);
        else
            proceed();
    };
    const auto answer = [this, proceed, afterSaving](int button) {
        if (button == QMessageBox::Save)
            save(afterSaving);
        else if (button == QMessageBox::Discard)
            proceed();
    };
    connect(box, &QMessageBox::finished, this, answer, Qt::QueuedConnection);
    box->open();
}

void ProjectPrompts::beforeRemoving(const std::vector<Item>& items, const std::function<void()>& proceed)
{
    const Jobs::Job* running = m_workbench.jobs().find([&](const Jobs::Job& job) {
        return job.canStopAndKeep && job.purpose != Jobs::Purpose::LiveRun &&
               std::ranges::count(items, Item{job.node}) > 0;
    });
    if (running)
        askToGiveUp("“" + running->title + "” is still running. Give it up, and remove its data?", "&Remove the data",
                    proceed);
    else
        proceed();
}

void ProjectPrompts::remove(const std::vector<Item>& items)
{
    beforeRemoving(items, [this, items] { m_workbench.document().remove(items); });
}

void ProjectPrompts::askToGiveUp(const QString& question, const QString& giveUp, const std::function<void()>& proceed)
{
    QMessageBox* box = questionOn(m_window, question, giveUp);
    box->button(QMessageBox::Cancel)->setText("&Let it run");
    box->setDefaultButton(QMessageBox::Cancel);
    const auto answer = [proceed](int button) {
        if (button == QMessageBox::Discard)
            proceed();
    };
    connect(box, &QMessageBox::finished, this, answer, Qt::QueuedConnection);
    box->open();
}

QWidget* ProjectPrompts::makeRecoveryBar()
{
    auto* bar = new QFrame;
    bar->setObjectName("recovery");
    QLabel* text = paragraph();
    auto* recover = new QPushButton("Recover");
    auto* discard = new QPushButton("Discard");
    QToolButton* later = iconButton("close", "Decide at the next start");
    recover->setObjectName("recover");
    discard->setObjectName("discard");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(16, 6, 8, 6);
    row->addWidget(iconLabel("warning", {scaled(16), scaled(16)}));
    row->addWidget(text, 1);
    for (QWidget* button : std::initializer_list<QWidget*>{recover, discard, later})
        row->addWidget(button);

    const auto files = std::make_shared<std::vector<std::shared_ptr<RecoveryFile>>>(RecoveryFile::abandoned());
    const auto offer = [=] {
        if (files->empty())
            return bar->hide();
        text->setText(QString("Spectau ended without saving your work on “%1”. There is a copy from %2.")
                          .arg(files->front()->title(), files->front()->time().toString("yyyy-MM-dd HH:mm")));
    };
    const auto next = [=] {
        files->erase(files->begin());
        offer();
    };
    connect(recover, &QPushButton::clicked, bar, [=, this] {
        beforeClosing([=, this] {
            m_workbench.file().recover(files->front());
            next();
        });
    });
    connect(discard, &QPushButton::clicked, bar, [=] {
        files->front()->discard();
        next();
    });
    connect(later, &QToolButton::clicked, bar, next);
    offer();
    return bar;
}

} // namespace spectau::ui
