#include "ui/widgets/prompts.h"

#include "base/error.h"
#include "ui/widgets/wording.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace spectau::ui {
namespace {

struct SaveGuard : QObject {
    std::function<void(const std::filesystem::path&)> check;
};

void askGuards(const QObject* asking, const std::filesystem::path& path)
{
    for (; asking; asking = asking->parent())
        for (const QObject* child : asking->children())
            if (const auto* guard = dynamic_cast<const SaveGuard*>(child))
                guard->check(path);
}

QString endingOf(const QString& filter)
{
    return filter.section("*.", 1).chopped(1);
}

/// `use` is called once the dialog has gone.
QFileDialog* makeDialog(QWidget* parent, const QString& title, const QString& purpose,
                        const std::function<void(const QStringList&)>& use)
{
    const QSettings stored;
    const QString key = "folders/" + purpose;
    auto* dialog =
        new QFileDialog(parent, title, stored.value(key, stored.value("folders/open", QDir::currentPath())).toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    const auto conclude = [=](const QStringList& names) {
        const QFileInfo first(names.value(0));
        QSettings().setValue(key, first.isDir() ? first.filePath() : first.path());
        use(names);
    };
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, conclude, Qt::QueuedConnection);
    return dialog;
}

} // namespace

void askForFiles(QWidget* parent, const QString& title, const QString& purpose, const QStringList& filters,
                 bool takesMany, const std::function<void(const Paths&)>& use)
{
    QFileDialog* dialog = makeDialog(parent, title, purpose, [use](const QStringList& names) {
        Paths paths;
        for (const QString& name : names)
            paths.emplace_back(name.toStdString());
        use(paths);
    });
    dialog->setFileMode(takesMany ? QFileDialog::ExistingFiles : QFileDialog::ExistingFile);
    dialog->setNameFilters(filters + QStringList{"All files (*)"});
    dialog->open();
}

void askForFolder(QWidget* parent, const QString& title, const QString& purpose,
                  const std::function<void(const std::filesystem::path&)>& use)
{
    QFileDialog* dialog =
        makeDialog(parent, title, purpose, [use](const QStringList& names) { use(names[0].toStdString()); });
    dialog->setFileMode(QFileDialog::Directory);
    dialog->open();
}

void guardSaving(QWidget* window, std::function<void(const std::filesystem::path&)> check)
{
    auto* guard = new SaveGuard;
    guard->check = std::move(check);
    guard->setParent(window);
}

void askWhereToSave(QWidget* parent, const QString& title, const QString& purpose, const QString& name,
                    const QStringList& filters, const std::function<void(const std::filesystem::path&)>& write)
{
    const QString key = "formats/" + endingOf(filters[0]);
    const QString last = QSettings().value(key).toString();
    const auto chosen = std::make_shared<QString>(filters.contains(last) ? last : filters[0]);
    QFileDialog* dialog = makeDialog(parent, title, purpose, [=](const QStringList& names) {
        // A name such as "fig.v1.2" has an ending to the dialog, but none of ours.
        QString path = names[0];
        if (std::ranges::none_of(filters, [&](const QString& filter) {
                return path.endsWith("." + endingOf(filter), Qt::CaseInsensitive);
            })) {
            path += "." + endingOf(*chosen);
            if (QFileInfo::exists(path))
                return complain(parent, "Nothing was saved",
                                path + ": it exists; to replace it, give its name in full");
        }
        QSettings().setValue(key, *chosen);
        try {
            askGuards(parent, path.toStdString());
            write(path.toStdString());
        } catch (const std::exception&) {
            complain(parent, "Nothing was saved", currentError().message());
        }
    });
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    dialog->selectNameFilter(*chosen);
    dialog->setDefaultSuffix(endingOf(*chosen));
    dialog->selectFile(name + "." + endingOf(*chosen));
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog, chosen](const QString& filter) {
        *chosen = filter;
        dialog->setDefaultSuffix(endingOf(filter));
    });
    dialog->open();
}

void askToTrust(QWidget* parent, const QString& program, const std::function<void()>& agree)
{
    auto* box = new QMessageBox(QMessageBox::Warning, "Spectau", "Run this project's vertex program?",
                                QMessageBox::Cancel, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setInformativeText("It is code, and can do whatever you can on this computer. Run it only if you trust where "
                            "the project came from. The details show its text.");
    box->setDetailedText(program);
    QPushButton* run = box->addButton("Run the program", QMessageBox::AcceptRole);
    run->setObjectName("trust");
    box->setDefaultButton(QMessageBox::Cancel);
    QObject::connect(run, &QPushButton::clicked, parent, agree);
    box->open();
}

void complain(QWidget* parent, const QString& heading, const QString& text)
{
    complain(parent, heading, Message{text.toStdString()});
}

void complain(QWidget* parent, const QString& heading, const Message& message)
{
    auto* box =
        new QMessageBox(QMessageBox::Warning, heading, heading + ".\n\n" + forWindow(message), QMessageBox::Ok, parent);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace spectau::ui
