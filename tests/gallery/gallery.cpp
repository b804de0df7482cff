// Drives the real window through the examples and any given files, and saves every page in both themes, with every
// exported figure and report.
//
//     spectau-gallery FOLDER [FILE...]

#include "catalog/catalog.h"
#include "support/driver.h"
#include "support/files.h"
#include "ui/plot/figure_view.h"
#include "ui/shell/page.h"

#include <QAbstractButton>
#include <QButtonGroup>
#include <QComboBox>
#include <QRegularExpression>
#include <QTabWidget>
#include <QTest>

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
        m_driver.drop({file});
        m_driver.waitForJobs();
        const int entry = m_driver.document().current().entry;
        m_driver.document().setCurrent({entry});
        visitPage(name);
        const auto data = m_driver.document().entry(entry)->data;
        for (const Analysis* analysis :
             data ? catalog::analysesFor(kindOf(*data->loaded.data)) : std::vector<const Analysis*>()) {
            m_driver.choose("analysis", ui::qText(analysis->name));
            const Parameter& first = analysis->parameters.front();
            if (first.type == Parameter::Type::OneOf) {
                for (const Choice& choice : first.choices) {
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

    void visitRunningJob(const fs::path& cube)
    {
        m_driver.drop({cube});
        m_driver.waitForJobs();
        m_driver.click("section");
        m_driver.type("tolerance", "0");
        m_driver.type("iterations", "20000");
        m_driver.click("run");
        (void)QTest::qWaitFor([&] { return m_driver.visibleText().contains("sweep"); }, 60'000);
        shoot("job-running");
        m_driver.click("cancel");
        m_driver.click("section");
        closeAll();
    }

    void closeAll()
    {
        while (!m_driver.document().entries().empty())
            m_driver.trigger("Close");
    }

private:
    void shoot(const QString& name)
    {
        for (const QString theme : {"Dark", "Light"}) {
            m_driver.trigger(theme + " theme");
            const QString file = QString("%1/%2/%3-%4.png")
                                     .arg(ui::qText(m_folder.string()), theme.toLower())
                                     .arg(m_count, 3, 10, QChar('0'))
                                     .arg(name);
            if (!m_driver.window().grab().save(file))
                throw std::runtime_error("cannot write " + file.toStdString());
        }
        ++m_count;
    }

    void save(const QString& action, const QString& name, const QStringList& endings)
    {
        for (const QString& ending : endings) {
            m_driver.trigger(action);
            m_driver.saveAs(m_folder / "exports" / (name + ending).toStdString());
        }
    }

    void visitRun(const QString& name)
    {
        const ui::Item before = m_driver.document().current();
        m_driver.click("run");
        m_driver.waitForJobs();
        if (m_driver.document().current() == before)
            return shoot(name + "-refused");
        visitPage(name);
        save("Export report", name + "-report", {".html", ".pdf"});
    }

    void visitPage(const QString& name)
    {
        const ui::Page& page = *m_driver.window().page();
        auto* tabs = page.findChild<QTabWidget*>();
        if (!tabs)
            return shoot(name);
        for (int i = page.result() ? 1 : 0; i < tabs->count(); ++i) {
            m_driver.showTab(tabs->tabText(i));
            const auto* figures = tabs->currentWidget()->findChild<QButtonGroup*>("figureChooser");
            if (!figures)
                shoot(name + "-" + slug(tabs->tabText(i)));
            for (int f = 0; figures && f < std::max<qsizetype>(1, figures->buttons().size()); ++f) {
                if (f > 0)
                    figures->button(f)->click();
                const QString figure = name + "-" + slug(page.figure()->asShown().name);
                shoot(figure);
                save("Export figure", figure, {".png", ".svg", ".pdf"});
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
    gallery.visitRunningJob(examples::write(examples::all().front(), scratch.path()));
    for (const examples::Example& example : examples::all())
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
