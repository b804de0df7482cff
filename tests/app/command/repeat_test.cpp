#include "analyses/common/progress.h"
#include "command/printing.h"
#include "support/registry.h"
#include "support/shell.h"

#include <sstream>

namespace spectau::test {

class RepeatTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        QCOMPARE(run("spectau-cli examples .").status, 0);
        QCOMPARE(run("head -n 5000 synthetic-rubidium.txt > a.txt; mkdir sub; head -n 900 a.txt > sub/a.txt; cp a.txt "
                     "own.txt")
                     .status,
                 0);
        QCOMPARE(
            run("spectau-cli stability own.txt --remove drift --stat mdev --save-project clock.spectau --out first")
                .status,
            0);
    }

    void aProjectGivesTheSameNumbersAndFigures()
    {
        const Exit exit = run("spectau-cli run clock.spectau --out again --plot curve.svg --report all.html");
        QCOMPARE(exit.errors.count("Warning"), 0);
        QCOMPARE(exit.status, 0);
        VERIFY_CONTAINS(content("first/deviations.csv"), "mdev,");
        QCOMPARE(content("again/1/deviations.csv"), content("first/deviations.csv"));
        VERIFY_CONTAINS(content("again/1/curve.svg"), ">MDEV</text>");
        VERIFY_CONTAINS(content("all.html"), run("sha256sum own.txt").out.left(64));
    }

    void sharesAreSavedAndServeTheSameDevicesAgain()
    {
        QCOMPARE(run("spectau-cli stability own.txt --split 2 --shares 1,3 --save-project shared.spectau").status, 0);
        VERIFY_CONTAINS(run("spectau-cli run shared.spectau --split 2 --json").out, "1,3");
        const Exit alone = run("spectau-cli run shared.spectau --json");
        QCOMPARE(alone.status, 0);
        QVERIFY(!alone.out.contains("shares"));
        // PoCL can offer its cores as two unlike devices.
        VERIFY_CONTAINS(run("POCL_DEVICES='pthread basic' spectau-cli stability own.txt --device all --json").out,
                        "shares");
    }

    void aBatchGoesOnPastABadFile()
    {
        m_scratch.write("bad.txt", "1\n2\nthree\n4\n5\n6\n7\n8\n9\n");
        const Exit exit = run("spectau-cli run clock.spectau --input a.txt bad.txt --input sub/a.txt --out batch");
        QCOMPARE(exit.status, 1);
        const QStringList lines = content("batch/summary.csv").split('\n');
        QVERIFY(lines[0].startsWith("file,result,status,samples,"));
        QVERIFY(lines[1].startsWith("a.txt,1,ok,499"));
        VERIFY_CONTAINS(lines[2], "bad.txt,1,\"bad.txt, line 3");
        QVERIFY(lines[3].startsWith("sub/a.txt,1,ok,89"));
        QCOMPARE(content("batch/a.txt/1/deviations.csv"), content("first/deviations.csv"));
        VERIFY_CONTAINS(content("batch/a.txt-2/1/result.json"), "sub/a.txt");
    }

    void aChangedInputIsFlaggedAndAMissingOneNamed()
    {
        QCOMPARE(run("cp a.txt b.txt; spectau-cli stability b.txt --save-project b.spectau").status, 0);
        QCOMPARE(run("spectau-cli stability b.txt --save-project whole.spectau --embed").status, 0);
        VERIFY_CONTAINS(run("sed -i '$d' b.txt; spectau-cli run b.spectau").errors, "b.txt has changed since");
        const Exit lost = run("mkdir far; mv b.spectau whole.spectau far; rm b.txt; spectau-cli run far/b.spectau");
        QCOMPARE(lost.status, 1);
        VERIFY_CONTAINS(lost.errors, "b.txt: there is no such file");
        QCOMPARE(run("spectau-cli run far/whole.spectau").status, 0);
    }

    void stepsApplyInTheOrderThatThenGives()
    {
        const QString pca = "spectau-cli pca synthetic-heat-shock.csv --components 1 --out cut ";
        QCOMPARE(run(pca + "--keep-rows 11-30 --then --keep-rows 2,4-6").status, 0);
        QCOMPARE(run("cut -d, -f1 cut/scores.csv").out, "id\nSYN0012\nSYN0014\nSYN0015\nSYN0016\n");
        const Exit wrong = run(pca + "--keep-bands 1");
        QCOMPARE(wrong.status, 2);
        VERIFY_CONTAINS(wrong.errors, "--keep-bands applies to a cube, and this is a table");
    }

    void aTableFeedsTheNextAnalysis()
    {
        const QString pca = "spectau-cli pca synthetic-heat-shock.csv --components 3 --feed ";
        QCOMPARE(run(pca + "scores cluster --clusters 4 --method kmeans --out fed --save-project fed.spectau").status,
                 0);
        QVERIFY(content("fed/centroids.csv").startsWith("cluster,pc1,pc2,pc3\n"));
        QCOMPARE(run("spectau-cli run fed.spectau --out again").status, 0);
        QCOMPARE(content("again/1/assignments.csv"), content("fed/assignments.csv"));
        VERIFY_CONTAINS(run(pca + "score cluster --clusters 4").errors, "pca gives variance, scores");
        QCOMPARE(run(pca + "scores stability").status, 2);
        QCOMPARE(run(pca + "scores").status, 2);
    }

    void theBarAndTheTimeLeftFollowTheProgress()
    {
        std::ostringstream terminal;
        command::ProgressLine(terminal).show({0.25, "sweep 3"});
        VERIFY_CONTAINS(QString::fromStdString(terminal.str()), "[###---------]  25% sweep 3");

        // Five seconds of compiling come before the first fraction, and must not count.
        TimeLeft left;
        QCOMPARE(left.after({0.0, ""}, 5), "");
        QCOMPARE(left.after({0.25, ""}, 9), "about 12 s left");
        QCOMPARE(left.after({0.5, "", {}, true}, 605), "at most 10 min left");
    }

private:
    [[nodiscard]] Exit run(const QString& line) const { return runLine(m_scratch, line); }
    [[nodiscard]] QString content(const char* name) const { return contentOf(m_scratch.path(name)); }

    Scratch m_scratch;
};

SPECTAU_TEST(RepeatTest)

} // namespace spectau::test

#include "repeat_test.moc"
