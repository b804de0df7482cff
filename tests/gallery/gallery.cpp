// Drives the real window through the examples and any given files, and saves every page in both themes, with every
// exported figure and report.
//
//     spectau-gallery FOLDER [FILE...]
//
// SPECTAU_GALLERY_SIZE, such as 1920x1080, sets the size of the window.

#include "pipeline/catalog.h"
#include "support/driver.h"
#include "support/files.h"
#include "ui/plot/view/figure_view.h"
#include "ui/window/pages/page.h"

#include <QAbstractButton>
#include <QButtonGroup>
#include <QComboBox>
#include <QRegularExpression>
#include <QTabBar>
#include <QTest>
#include <QTextBrowser>
#include <QTreeWidget>

#include <QDialog>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <iostream>

namespace {

using namespace spectau;
namespace fs = std::filesystem;

QString slug(const QString& text)
{
    return text.toLower().replace(QRegularExpression(R"(\W+)"), "-");
}

class Gallery {
public:
    explicit Gallery(fs::path folder) : m_folder(std::move(folder))
    {
        if (const QStringList size = qEnvironmentVariable("SPECTAU_GALLERY_SIZE").split('x'); size.size() == 2)
            m_driver.window().resize(size[0].toInt(), size[1].toInt());
        for (const char* part : {"light", "dark", "exports"}) {
            fs::remove_all(m_folder / part);
            fs::create_directories(m_folder / part);
        }
    }

    void visitWelcome() { shoot("welcome"); }

    /// Its data, and then the result of each analysis that takes it.
    void visitFile(const fs::path& file)
    {
        const QString name = slug(ui::qText(file.filename().string()));
        m_driver.open({file});
        if (QApplication::activeModalWidget()) {
            shoot(name + "-import");
            closeDialog();
        }
        const ui::DatasetId node = m_driver.document().current().node;
        m_driver.document().setCurrent({node});
        visitPage(name);
        // Rankings and paths do not run while a graph's direction or weights are in doubt.
        if (std::ranges::any_of(m_driver.window().findChildren<QWidget*>("Confirm"), &QWidget::isVisible)) {
            m_driver.click("Confirm");
            m_driver.waitForJobs();
        }
        const auto data = m_driver.node().data;
        for (const Analysis* analysis :
             data ? catalog::analysesFor(kindOf(*data->loaded.data)) : std::vector<const Analysis*>()) {
            const auto* record = std::get_if<ClockRecord>(data->loaded.data.get());
            if ((analysis->name == "hat" && !record->partners) || analysis->name == "unmix" ||
                analysis->name == "project" || (analysis->suits && !analysis->suits(*data->prepared.data)))
                continue;
            m_driver.choose("analysis", ui::qText(analysis->name));
            const Parameter& first = analysis->parameters.front();
            if (first.type == Parameter::Type::OneOf) {
                for (const Choice& choice : first.choices) {
                    if (choice.name == "program")
                        continue;
                    m_driver.choose(ui::qText(first.name), ui::qText(choice.name));
                    visitRun(name + "-" + ui::qText(choice.name));
                }
                continue;
            }
            visitRun(name + "-" + ui::qText(analysis->name));
            if (first.type == Parameter::Type::ManyOf) {
                for (const Choice& choice : first.choices)
                    m_driver.click(ui::qText(choice.name));
                visitRun(name + "-others");
            }
        }
    }

    /// What only clocks have: a span's own curve, a fit, a mask, the generator, and three clocks at once.
    void visitClocks()
    {
        m_driver.open({test::samples().clock});
        m_driver.click("mdev");
        m_driver.click("fit");
        m_driver.waitForJobs();
        m_driver.showTab("Data");
        test::Driver::drag(m_driver.view(), 0, {{0.2, 0.1}, {0.3, 0.9}}, Qt::ShiftModifier);
        m_driver.showTab("Result");
        m_driver.waitForJobs();
        shoot("a-span-and-a-fit");
        m_driver.trigger("Clear");
        m_driver.choose("mask", "prtc-b");
        visitRun("mask");
        closeAll();

        for (const QString seed : {"1", "2"}) {
            m_driver.trigger("Generate noise");
            m_driver.type("seed", seed);
            m_driver.type("white-fm", seed + "e-11");
            if (seed == "1")
                shoot("generator");
            m_driver.click("generate");
            m_driver.waitForJobs();
        }
        m_driver.clickRow(0, Qt::ControlModifier);
        m_driver.trigger("Three-cornered hat of them");
        m_driver.waitForJobs();
        visitPage("hat");
        closeAll();
    }

    /// What only tables have: a clustered heat map with annotations, and a search in it.
    void visitGenes()
    {
        m_driver.open({test::samples().genes});
        m_driver.trigger("Clustered heat map");
        m_driver.waitForJobs();
        visitPage("tree");
        m_driver.showTab("Result");
        m_driver.click("Heat map");
        m_driver.type("findRows", "SYN0042");
        QTest::keyClick(&m_driver.find<QLineEdit>("findRows"), Qt::Key_Return);
        shoot("a-gene-is-found");
        closeAll();
    }

    /// What only graphs have: neighbours, a program and its frontier, and a network of genes.
    void visitGraphs()
    {
        m_driver.open({test::samples().graph});
        test::Driver::drag(m_driver.view(), 0, {{0.3, 0.1}, {0.55, 0.6}}, Qt::ShiftModifier);
        m_driver.click("belowTable");
        shoot("vertices-and-their-table");
        m_driver.click("belowTable");
        m_driver.trigger("Clear");
        visitDialog("Filter by a column", "filter-the-vertices");
        m_driver.trigger("Write a vertex program");
        m_driver.click("Step through program");
        m_driver.waitForJobs();
        shoot("program-editor");
        m_driver.click("Close program");
        m_driver.find<QDoubleSpinBox>("view-step").setValue(2);
        m_driver.waitForJobs();
        visitPage("program");
        m_driver.open({test::samples().genes});
        m_driver.trigger("Co-expression network");
        m_driver.waitForJobs();
        shoot("network-of-genes");
        closeAll();
    }

    /// What does not depend on the kind of data: jobs, selections, edits, comparisons, dialogs, and a project's
    /// troubles.
    void visitWorkbench(const test::Scratch& scratch)
    {
        const test::Samples& samples = test::samples();
        m_driver.open({samples.cube});
        m_driver.click("Lasso");
        test::Driver::drag(m_driver.view(), 0, {{0.2, 0.2}, {0.5, 0.1}, {0.7, 0.4}, {0.4, 0.7}});
        shoot("selection-in-a-cube");
        m_driver.click("Advanced");
        m_driver.type("tolerance", "0");
        m_driver.type("iterations", "20000");
        m_driver.waitForJobs();
        shoot("estimate-of-a-long-job");
        m_driver.click("run");
        m_driver.type("seed", "2");
        m_driver.click("run");
        (void)QTest::qWaitFor([&] { return m_driver.visibleText().contains(" left"); }, 60'000);
        shoot("jobs");
        m_driver.trigger("Cancel all jobs");
        m_driver.click("Advanced");

        m_driver.open({samples.genes});
        m_driver.choose("observations", "rows");
        m_driver.trigger("Add Crop");
        m_driver.waitForJobs();
        m_driver.type("keep-rows", "1-600");
        m_driver.waitForJobs();
        test::Driver::drag(m_driver.view(), 0, {{0.93, 0}, {1, 0}, {1, 1}, {0.93, 1}});
        m_driver.trigger("Label its points");
        m_driver.click("belowData");
        shoot("selection-linked-to-the-data");
        m_driver.click("belowTable");
        shoot("selection-linked-to-a-table");
        m_driver.click("belowTable");
        m_driver.trigger("Name components or clusters");
        m_driver.type("name-1", "Heat response");
        m_driver.waitForJobs();
        shoot("figure-editor");
        m_driver.showTab("Analysis", "sideTabs");
        visitDialog("Import options", "import-a-table");

        fs::copy(samples.clock, scratch.path("clock.txt"));
        m_driver.open({scratch.path("clock.txt")});
        m_driver.click("keep");
        m_driver.click("mdev");
        m_driver.trigger("Add Remove drift");
        m_driver.waitForJobs();
        visitDialog("Import options", "import-a-clock-log");
        m_driver.trigger("Compare this dataset's results");
        visitPage("comparison");
        m_driver.showTab("Overlay");
        for (const QString preset : {"89", "183", "screen"}) {
            m_driver.trigger("Export figure");
            m_driver.choose("preset", preset);
            auto& panels = m_driver.find<QTreeWidget>("panels");
            for (const QString figure : {"Scores: ", "Heat map: synthetic-heat"})
                panels.findItems(figure, Qt::MatchStartsWith)
                    .at(0)
                    ->setCheckState(0, preset == "89" ? Qt::Unchecked : Qt::Checked);
            shoot("export-" + preset);
            m_driver.click("save");
            m_driver.giveFile(m_folder / "exports" / ("sheet-" + preset + ".pdf").toStdString());
        }
        m_driver.trigger("Report on the project");
        shoot("project-report");
        m_driver.click("Export");
        m_driver.giveFile(m_folder / "exports" / "project-report.pdf");
        closeDialog();
        visitDialog("Devices", "devices");

        m_driver.trigger("Save project");
        m_driver.giveFile(scratch.path("Heat shock and clocks.spectau"));
        fs::remove(scratch.path("clock.txt"));
        m_driver.open({scratch.path("Heat shock and clocks.spectau")});
        m_driver.clickRow(4);
        shoot("input-missing");
        closeAll();
        shoot("welcome-with-recent-projects");
    }

    void closeAll() { m_driver.window().workbench().file().startNew(); }

private:
    void closeDialog()
    {
        QApplication::activeModalWidget()->close();
        m_driver.window().activateWindow();
        m_driver.waitForJobs();
    }

    void visitDialog(const QString& command, const QString& name)
    {
        m_driver.trigger(command);
        m_driver.waitForJobs();
        shoot(name);
        closeDialog();
    }

    /// Of the dialog that is open, else of the window.
    void shoot(const QString& name, QWidget* dialog = QApplication::activeModalWidget())
    {
        for (const QString theme : {"Dark", "Light"}) {
            m_driver.trigger(theme + " theme");
            QWidget* shown = dialog ? dialog : &m_driver.window();
            if (shown->findChild<QTextBrowser*>())
                QTest::qWait(300); // A report is drawn once its size has settled.
            const QString file = QString("%1/%2/%3-%4.png")
                                     .arg(ui::qText(m_folder.string()), theme.toLower())
                                     .arg(m_count, 3, 10, QChar('0'))
                                     .arg(name);
            if (!shown->grab().save(file))
                throw std::runtime_error("cannot write " + file.toStdString());
        }
        ++m_count;
    }

    void visitRun(const QString& name)
    {
        m_driver.click("run");
        m_driver.waitForJobs();
        if (!m_driver.document().status(m_driver.document().current().node).error.empty())
            return shoot(name + "-refused");
        visitPage(name);
        m_driver.trigger("Export a one-page sheet");
        m_driver.giveFile(m_folder / "exports" / (name + "-sheet.pdf").toStdString());
        for (const char* ending : {"-report.html", "-report.pdf"}) {
            m_driver.trigger("Export report");
            m_driver.giveFile(m_folder / "exports" / (name + ending).toStdString());
        }
    }

    void visitPage(const QString& name)
    {
        ui::Page& page = *m_driver.window().page();
        auto* tabs = page.findChild<QTabBar*>();
        if (!tabs)
            return shoot(name);
        for (int i = page.results().size() == 1 ? 1 : 0; i < tabs->count(); ++i) {
            m_driver.showTab(tabs->tabText(i));
            const auto* figures = page.content() == ui::Page::Content::Figure
                                      ? page.figure()->bar()->findChild<QButtonGroup*>("figureChooser")
                                      : nullptr;
            if (!figures)
                shoot(name + "-" + slug(tabs->tabText(i)));
            for (int f = 0; figures && f < std::max<qsizetype>(1, figures->buttons().size()); ++f) {
                if (QAbstractButton* choice = figures->button(f))
                    choice->click();
                m_driver.waitForJobs();
                const QString figure =
                    name + "-" + slug(page.results().size() > 1 ? tabs->tabText(i) : m_driver.view().figure().name);
                shoot(figure);
                for (const char* ending : {".png", ".svg", ".pdf"})
                    m_driver.exportFigure(m_folder / "exports" / (figure + ending).toStdString());
            }
        }
    }

    fs::path m_folder;
    test::Driver m_driver;
    int m_count = 0;
};

void makeGallery(const QStringList& arguments)
{
    const test::Scratch scratch;
    Gallery gallery(fs::absolute(arguments.at(1).toStdString()));
    gallery.visitWelcome();
    gallery.visitClocks();
    gallery.visitGenes();
    gallery.visitGraphs();
    gallery.visitWorkbench(scratch);
    for (const examples::Example& example : examples::all())
        if (example.isFeatured)
            gallery.visitFile(examples::write(example, scratch.path()));
    gallery.visitFile(scratch.write("damaged.csv", "gene,a,b,c\nG1,1,2,3\nG2,4,5O,6\nG3,7,8,9\nG4,1,0,2\n"));
    for (const QString& file : arguments.mid(2)) {
        gallery.closeAll();
        gallery.visitFile(file.toStdString());
    }
}

} // namespace

int main(int argc, char** argv)
{
    try {
        if (argc < 2)
            throw std::runtime_error("usage: spectau-gallery FOLDER [FILE...]");
        const test::OffscreenApplication application(argc, argv);
        makeGallery(QCoreApplication::arguments());
        std::cout << "The gallery is in " << argv[1] << '\n';
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "spectau-gallery: " << error.what() << '\n';
        return 1;
    }
}
