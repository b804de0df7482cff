#include "ui/shell/exporter.h"

#include "base/error.h"
#include "catalog/result_files.h"
#include "io/writers.h"
#include "ui/plot/figure_export.h"
#include "ui/plot/figure_view.h"
#include "ui/report/report.h"
#include "ui/shell/table_pane.h"
#include "ui/shell/wording.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMessageBox>
#include <QRegularExpression>
#include <QSettings>

namespace spectau::ui {
namespace {

namespace fs = std::filesystem;

QString nameFor(const Page& page, const QString& part)
{
    QString file = qText(page.openData()->loaded.source.path.filename().string());
    file.remove(QRegularExpression(R"((\.\w{1,4})?(\.gz)?$)"));
    return file + "-" + part.toLower().replace(QRegularExpression(R"(\W+)"), "-");
}

QString endingOf(const QString& filter)
{
    return filter.section("*.", 1).chopped(1);
}

} // namespace

Exporter::Exporter(Jobs& jobs, QWidget* window) : QObject(window), m_jobs(jobs), m_window(window) {}

void Exporter::save(const Page& page, Page::Content content)
{
    if (content == Page::Content::Figure && page.figure()) {
        const Figure figure = page.figure()->asShown();
        ask("Export figure", nameFor(page, figure.name),
            {"PNG image, 300 dpi (*.png)", "SVG drawing (*.svg)", "PDF (*.pdf)"}, [this, figure](const fs::path& path) {
                saveFigure(figure, path);
                emit announced("Saved " + qText(path.string()));
            });
    } else if (content == Page::Content::Table && page.table()) {
        const ResultTable shown = page.table()->table();
        ask("Export table", nameFor(page, qText(shown.name)), {"CSV table (*.csv)"},
            [this, shown](const fs::path& path) {
                writeInBackground(path,
                                  [shown](const fs::path& file) { system::writeFile(file, io::csvOf(shown.table)); });
            });
    } else if (content == Page::Content::Report && page.result()) {
        ask("Export report", nameFor(page, "report"), {"Web page (*.html)", "PDF (*.pdf)"},
            [this, result = page.result()](const fs::path& path) {
                saveReport(result->outcome, result->presentation, path);
                emit announced("Saved " + qText(path.string()));
            });
    }
}

void Exporter::saveAll(const Page& page)
{
    QFileDialog* dialog = makeDialog("Export all tables into a new folder in");
    dialog->setFileMode(QFileDialog::Directory);
    const QString name = nameFor(page, qText(page.result()->outcome.recipe.analysis));
    connect(dialog, &QFileDialog::fileSelected, this, [this, name, result = page.result()](const QString& parent) {
        QSettings().setValue("folders/export", parent);
        QString folder = parent + "/" + name;
        for (int copy = 2; QFileInfo::exists(folder); ++copy)
            folder = QString("%1/%2-%3").arg(parent, name).arg(copy);
        writeInBackground(folder.toStdString(),
                          [result](const fs::path& path) { catalog::writeResult(result->outcome, path); });
    });
    dialog->open();
}

void Exporter::copy(const Page& page)
{
    if (page.content() == Page::Content::Figure) {
        const Figure figure = page.figure()->asShown();
        QGuiApplication::clipboard()->setImage(imageOf(figure, Theme::light(), exportSize(figure), 2));
        emit announced("Copied the figure");
    } else if (page.content() == Page::Content::Table) {
        QGuiApplication::clipboard()->setText(page.table()->selectionText());
        emit announced("Copied the cells");
    }
}

QFileDialog* Exporter::makeDialog(const QString& title)
{
    auto* dialog =
        new QFileDialog(m_window, title, QSettings().value("folders/export", QDir::currentPath()).toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    return dialog;
}

void Exporter::ask(const QString& title, const QString& name, const QStringList& filters, const Write& write)
{
    QFileDialog* dialog = makeDialog(title);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    dialog->setDefaultSuffix(endingOf(filters[0]));
    dialog->selectFile(name + "." + endingOf(filters[0]));
    const auto chosen = std::make_shared<QString>(dialog->defaultSuffix());
    connect(dialog, &QFileDialog::filterSelected, dialog, [dialog, chosen](const QString& filter) {
        *chosen = endingOf(filter);
        dialog->setDefaultSuffix(*chosen);
    });
    connect(
        dialog, &QFileDialog::fileSelected, this,
        [this, write, filters, chosen](QString path) {
            // A name such as "fig.v1.2" has an ending to the dialog, but none of ours.
            if (std::ranges::none_of(filters, [&](const QString& filter) {
                    return path.endsWith("." + endingOf(filter), Qt::CaseInsensitive);
                })) {
                path += "." + *chosen;
                if (QFileInfo::exists(path))
                    return complain(path + ": it exists; to replace it, give its name in full");
            }
            QSettings().setValue("folders/export", QFileInfo(path).path());
            try {
                write(path.toStdString());
            } catch (const std::exception&) {
                complain(currentError().what());
            }
        },
        Qt::QueuedConnection);
    dialog->open();
}

void Exporter::writeInBackground(const fs::path& path, const Write& write)
{
    const auto work = [this, path, write](const Supervisor&) -> Jobs::Delivery {
        write(path);
        return [this, path] { emit announced("Saved " + qText(path.string())); };
    };
    m_jobs.submit({"Save " + qText(path.filename().string()), Jobs::Lane::Loading, work,
                   [this](const QString& message) { complain(message); }});
}

void Exporter::complain(const QString& message)
{
    auto* box = new QMessageBox(QMessageBox::Warning, "Not exported", forWindow(message), QMessageBox::Ok, m_window);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace spectau::ui
