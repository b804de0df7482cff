#include "command/command.h"
#include "support/driver.h"
#include "support/registry.h"
#include "support/shell.h"
#include "ui/report/report.h"

#include <sstream>

namespace spectau::test {

/// The analysis that docs/architecture.md adds must work in every front end.
class ExampleTest : public QObject {
    Q_OBJECT

private slots:
    void inTheWindow()
    {
        Driver driver;
        driver.open({m_table});
        driver.choose("analysis", "spread");
        driver.click("run");
        driver.waitForJobs();
        QCOMPARE(driver.node().titleOf(driver.result()), "Spread of rows (2)");
        const ui::Series series = driver.view().figure().panels.at(0).series.at(0);
        QCOMPARE(std::vector(series.x.begin(), series.x.end()), (std::vector<double>{2, 5, 4}));
        QCOMPARE(std::vector(series.y.begin(), series.y.end()), (std::vector<double>{1, 0, 4}));
        QCOMPARE(series.label(2), "c");
    }

    void onTheCommandLineInAProjectAndInAReport()
    {
        const auto path = [this](const char* name) { return m_scratch.path(name).string(); };
        QCOMPARE(execute({"spread", m_table, "--least-values", "4", "--save-project", path("p.spectau"), "--report",
                          path("report.html")}),
                 "");
        VERIFY_CONTAINS(contentOf(path("report.html")), "of each row with at least 4 values");
        QCOMPARE(execute({"run", path("p.spectau"), "--out", path("again")}), "");
        QCOMPARE(contentOf(path("again/1/spread.csv")), "id,mean,sd\na,,\nb,5,0\nc,,\n");
        VERIFY_CONTAINS(execute({"spread", m_table, "--least-values", "1"}), "--least-values must be");
    }

    void inPython()
    {
        const Exit exit =
            runIn(m_scratch, SPECTAU_PYTHON,
                  {"-c", "import spectau; print(*spectau.spread('table.csv', 3).tables['spread']['sd'])"});
        QCOMPARE(exit.errors, "");
        QCOMPARE(exit.out, "1.0 0.0 4.0\n");
    }

private:
    /// Returns the error of a command that fails.
    static QString execute(const std::vector<std::string>& arguments)
    {
        std::ostringstream out;
        std::ostringstream errors;
        command::Environment environment{out, errors};
        environment.figures.report = [](const project::Project& project, const std::filesystem::path& path) {
            ui::saveReport(ui::reportOf(project), path);
        };
        return command::execute(arguments, environment) == 0 ? QString() : ui::qText(errors.str());
    }

    Scratch m_scratch;
    std::filesystem::path m_table = m_scratch.write("table.csv", "id,w,x,y,z\na,1,2,3,NA\nb,5,5,5,5\nc,0,NA,4,8\n");
};

SPECTAU_TEST(ExampleTest)

} // namespace spectau::test

#include "example_test.moc"
