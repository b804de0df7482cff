#include "ui/window/exporter.h"

#include "io/writers.h"
#include "pipeline/catalog.h"
#include "pipeline/export/result_files.h"
#include "ui/figures/cube/cube_figures.h"
#include "ui/figures/cube/regions.h"
#include "ui/plot/render/figure_export.h"
#include "ui/report/report.h"
#include "ui/report/sheet.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/wording.h"
#include "ui/window/dialogs/export_dialog.h"
#include "ui/window/pages/report_pane.h"

#include <fmt/core.h>

#include <QClipboard>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QGuiApplication>
#include <QRegularExpression>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

namespace fs = std::filesystem;

QStringList filtersOf(const io::FileTypes& types)
{
    QStringList filters;
    for (const io::FileType& type : types)
        filters << qText(fmt::format("{} (*{})", type.title, type.endings.front()));
    return filters;
}

/// None unless the page shows a drawing of that node.
std::vector<Annotation> placesDrawnOn(Page& page, DatasetId node)
{
    const FigurePane* pane = page.linkedNode() == node ? page.figure() : nullptr;
    if (!pane || pane->plainFigure().panels.empty())
        return {};
    const Network drawn = pane->plainFigure().panels[0].network.value_or(Network());
    std::vector<Annotation> annotations;
    for (const auto& [name, places] : {std::pair("x", drawn.x), {"y", drawn.y}})
        if (!places.empty())
            annotations.push_back({name, Labels::ofValues({places.begin(), places.end()})});
    return annotations;
}

constexpr const char* tooManyToCopy = "That is too much for the clipboard; export it as a file";

} // namespace

QString Exporter::nameFor(const QString& part) const
{
    const Document& document = m_workbench.document();
    QString name = document.compared().empty() ? qText(document.node(document.current().node)->name) : "comparison";
    name.remove(QRegularExpression(R"((\.\w{1,4})?(\.gz)?$)")).replace(QRegularExpression(R"([\s/]+)"), "-");
    return name + "-" + part.toLower().replace(QRegularExpression(R"(\W+)"), "-");
}

void Exporter::save(Page& page, Page::Content content)
{
    if (content == Page::Content::Figure && page.hasFigures()) {
        exportFigure(*page.figure());
    } else if (content == Page::Content::Table && page.hasTables()) {
        const ShownTable& shown = page.table()->shown();
        saveTable(nameFor(qText(shown.name)), [table = shown.exported.value_or(shown.table)] { return table; });
    } else if (content == Page::Content::Sheet) {
        saveSheet(page.results().front());
    } else if (content == Page::Content::Report && !page.results().empty()) {
        saveReportOn(page.results(), nameFor("report"), m_window);
    }
}

void Exporter::exportFigure(FigurePane& pane)
{
    const Figure shown = pane.view().asShown();
    std::vector<ExportDialog::Offer> offers{{"This figure, as it is zoomed", shown}};
    const auto offer = [&](const QString& name, const Presentation& presentation) {
        for (const Figure& figure : presentation.figures)
            offers.push_back({figure.name + ": " + name, figure});
    };
    for (const auto& [id, node] : m_workbench.document().nodes()) {
        if (node->data)
            offer(qText(node->name), styled(node->presentationOf(nullptr), node->name, node->overrides, false));
        for (const auto& [resultId, result] : node->results)
            offer(node->titleOf(result) + " of " + qText(node->name),
                  styled(node->presentationOf(&result), node->name, result.metadata.overrides, false));
    }
    auto* dialog = new ExportDialog(std::move(offers), nameFor(shown.name), m_window);
    connect(dialog, &ExportDialog::announced, this, &Exporter::announced);
    dialog->open();
}

void Exporter::saveReportOn(const std::vector<Item>& results, const QString& name, QWidget* parent)
{
    askWhereToSave(parent, "Export report", "export", name, {"Web page (*.html)", "PDF (*.pdf)"},
                   [this, report = m_workbench.reportOn(results)](const fs::path& path) {
                       saveReport(report, path);
                       emit announced("Saved " + qText(path.string()));
                   });
}

void Exporter::saveSheet(Item item)
{
    askWhereToSave(m_window, "Export a one-page sheet", "export", nameFor("sheet"), {"PDF (*.pdf)"},
                   [this, report = m_workbench.reportOn({item})](const fs::path& path) {
                       ui::saveSheet(report.items[0], path);
                       emit announced("Saved " + qText(path.string()));
                   });
}

void Exporter::showProjectReport()
{
    auto* dialog = new QDialog(m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Project report");
    dialog->resize(scaled(860), scaled(640));
    auto* pane = new ReportPane(m_workbench, {});
    auto* layout = new QVBoxLayout(dialog);
    layout->setContentsMargins({});
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->setContentsMargins(12, 0, 12, 8);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    layout->addWidget(pane);
    layout->addWidget(buttons);
    connect(pane, &ReportPane::exportRequested, this,
            [this, dialog] { saveReportOn({}, m_workbench.file().title() + "-report", dialog); });
    dialog->open();
}

void Exporter::saveTable(const QString& name, const std::function<Table()>& make)
{
    askWhereToSave(m_window, "Export table", "export", name, {"CSV table (*.csv)"}, [this, make](const fs::path& path) {
        writeInBackground(path, [make](const fs::path& file, const auto&) {
            system::writeFile(file, io::csvOf(make()));
            return Messages();
        });
    });
}

void Exporter::saveNumbers(Page& page, bool onlyInView)
{
    const Figure figure = page.figure()->view().asShown(!onlyInView);
    saveTable(nameFor(figure.name + " numbers"), [=] { return numbersOf(figure, onlyInView).table; });
}

void Exporter::saveAll(Item item)
{
    const pipeline::AnalysisRecord record =
        m_workbench.document().node(item.node)->located(*m_workbench.document().result(item));
    const std::string name = nameFor(qText(record.recipe.analysis)).toStdString();
    askForFolder(m_window, "Export all tables into a new folder in", "export", [=, this](const fs::path& parent) {
        fs::path folder = parent / name;
        for (int copy = 2; QFileInfo::exists(qText(folder.string())); ++copy)
            folder = parent / fmt::format("{}-{}", name, copy);
        writeInBackground(folder, [record](const fs::path& path, const auto&) {
            pipeline::writeResult(record, path);
            return Messages();
        });
    });
}

bool Exporter::refusesData(DatasetId node) const
{
    const QString failure = m_workbench.document().node(node)->data->stepFailure();
    if (!failure.isEmpty())
        complain(m_window, "The data cannot be exported yet", failure);
    return !failure.isEmpty();
}

void Exporter::save(const pipeline::Export& what, Item item, Page& page)
{
    using Uses = pipeline::Export::Uses;
    if (what.uses != Uses::Result && refusesData(item.node))
        return;
    const std::shared_ptr<const DatasetNode> node = m_workbench.document().node(item.node);
    pipeline::ExportSource source{.files = node->files};
    for (const auto& [id, result] : node->results)
        if (what.isOfOneResult() ? id == item.result
                                 : what.uses == Uses::DataAndAllResults && node->whyOutOfDate(result).isEmpty())
            source.records.push_back(result.record());
    if (what.uses == Uses::Result) {
        source.data = source.records.at(0).prepared;
    } else {
        source.data = node->data->prepared.data;
        source.input = node->data->loaded.source;
        source.steps = node->data->steps;
        source.drawnPlaces = placesDrawnOn(page, item.node);
    }
    const Write write = [&what, source](const fs::path& file, const std::stop_token& stop) {
        return pipeline::save(what, source, file, stop);
    };
    askWhereToSave(m_window, qText(what.title), "export", nameFor(qText(what.name)), filtersOf(what.fileTypes),
                   [this, write](const fs::path& path) { writeInBackground(path, write); });
}

void Exporter::saveRegions(DatasetId id)
{
    const std::shared_ptr<const DatasetNode> node = m_workbench.document().node(id);
    if (std::ranges::all_of(drawnRegions(node->regions(), node->image()->imageFrame()),
                            [](const Region& each) { return each.pixels.empty(); }))
        return emit announced("There are no regions yet. Select pixels, and press Ctrl+B");
    const io::FileTypes types = io::typesOf(catalog::libraryWriters());
    askWhereToSave(m_window, "Save the regions' spectra", "export", nameFor("regions"), filtersOf(types),
                   [=, this](const fs::path& path) {
                       writeInBackground(path, [=](const fs::path& file, const auto&) {
                           pipeline::protectInputs(node->files, types, file);
                           return io::write(catalog::libraryWriters(),
                                            spectraOfRegions(*node->image(), node->regions()), {file});
                       });
                   });
}

void Exporter::writeInBackground(const fs::path& path, const Write& write)
{
    const auto work = [this, path, write](const JobControl& control) -> Jobs::Delivery {
        const Messages lost = write(path, control.cancel);
        return [=, this] {
            emit announced(lost.empty() ? "Saved " + qText(path.string()) : "Saved. " + qText(lost[0].text()));
        };
    };
    m_workbench.jobs().submit({"Save " + qText(path.filename().string()), Jobs::Lane::Saving, work,
                               [this](const Message& message) { complain(m_window, "Nothing was saved", message); }});
}

void Exporter::copy(Page& page)
{
    if (page.content() == Page::Content::Figure) {
        const Figure figure = page.figure()->view().asShown();
        QGuiApplication::clipboard()->setImage(imageOf(figure, exportSize(figure), 2));
        emit announced("Copied the figure");
    } else if (page.content() == Page::Content::Table) {
        const QString text = page.table()->view().selectionText();
        if (!text.isEmpty())
            QGuiApplication::clipboard()->setText(text);
        emit announced(!text.isEmpty()                                ? "Copied the cells"
                       : page.table()->view().model()->rowCount() > 0 ? tooManyToCopy
                                                                      : "No rows are listed");
    }
}

void Exporter::copyNumbers(Page& page)
{
    const auto work = [this, figure = page.figure()->view().asShown()](const JobControl&) -> Jobs::Delivery {
        const ResultTable numbers = numbersOf(figure, true);
        if (numbers.table.rows() > 1'000'000)
            return [this] { emit announced(tooManyToCopy); };
        return [this, text = tabbedText(numbers, allRows(numbers.table), {0, numbers.headings.size()})] {
            QGuiApplication::clipboard()->setText(text);
            emit announced("Copied the numbers in view");
        };
    };
    m_workbench.jobs().submit({"Copy numbers", Jobs::Lane::Quick, work,
                               [this](const Message& message) { emit announced(forWindow(message)); }});
}

void Exporter::copyCommand(Item item)
{
    const DatasetNode& node = *m_workbench.document().node(item.node);
    const pipeline::AnalysisRecord record = node.located(*m_workbench.document().result(item));
    const QString command = qText(pipeline::commandLineOf(record.recipe, record.deviceOptions));
    // Linux takes no argument of more than 128 KiB.
    if (command.size() > 120'000)
        return complain(
            m_window, "The command was not copied",
            "its selection is too long for a command line. Save the project, and give that to spectau-cli run");
    QGuiApplication::clipboard()->setText(command);
    emit announced((record.result.isPartial ? "Copied. It runs to the end, where this result was stopped early: "
                    : io::haveSameContent(node.files, record.input.files)
                        ? "Copied: "
                        : "Copied. The file has changed since, so its numbers will differ: ") +
                   command.left(300));
}

} // namespace spectau::ui
