#include "io/writers.h"
#include "support/devices.h"
#include "support/registry.h"
#include "support/shell.h"

namespace spectau::test {

/// A folder holds one result, and every output that is asked for is written.
class OutputsTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        m_scratch.emplace();
        m_scratch->write("cube.npy", io::npyOf(Array(randomValues(std::size_t{9} * 8 * 5, 1, 1, 2), {9, 8, 5})));
        m_scratch->write("table.npy", io::npyOf(Array(randomValues(std::size_t{30} * 4, 2), {30, 4})));
    }

    void anEarlierResultGoesAndOtherFilesStay_data()
    {
        QTest::addColumn<QString>("ageing");
        QTest::newRow("listed") << "true";
        QTest::newRow("of version 0.1.0") << "sed -i 's/\"files\"/\"unknown\"/' d/result.json";
    }

    void anEarlierResultGoesAndOtherFilesStay()
    {
        QFETCH(QString, ageing);
        QCOMPARE(run("spectau-cli mnf cube.npy --components 2 --out d && test -f d/patterns.csv && " + ageing).status,
                 0);
        QCOMPARE(run("spectau-cli pca cube.npy --components 2 --out fresh").status, 0);
        QCOMPARE(run("echo mine | tee d/notes.csv fresh/notes.csv").status, 0);
        QCOMPARE(run("spectau-cli pca cube.npy --components 2 --out d").status, 0);
        QCOMPARE(run("ls d").out, run("ls fresh").out);
        QCOMPARE(content("d/notes.csv"), "mine\n");
    }

    void whatTheCommandReadsOrWritesIsNotRemoved()
    {
        QCOMPARE(run("spectau-cli pca table.npy --components 3 --out d").status, 0);
        QCOMPARE(run("spectau-cli ntf d/loadings.csv --rank 1 --out d").status, 0);
        QVERIFY(exists(m_scratch->path("d/loadings.csv")) && !exists(m_scratch->path("d/scores.csv")));
        QCOMPARE(run("spectau-cli mnf cube.npy --components 2 --out e").status, 0);
        QCOMPARE(run("spectau-cli ntf cube.npy --rank 2 --out e --save-library e/patterns.csv").status, 0);
        QVERIFY(exists(m_scratch->path("e/patterns.csv")));
    }

    void aListInResultJsonReachesNoOtherFolder()
    {
        m_scratch->write("d/result.json", R"({"schema": 1, "files": ["../table.npy", "sub/a.csv"]})");
        m_scratch->write("d/sub/a.csv", "mine");
        QCOMPARE(run("spectau-cli pca cube.npy --components 2 --out d").status, 0);
        QVERIFY(exists(m_scratch->path("table.npy")) && exists(m_scratch->path("d/sub/a.csv")));
    }

    void aBatchDropsTheResultOfAFileThatNowFails()
    {
        QCOMPARE(run("spectau-cli pca table.npy --components 2 --save-project p.spectau; cp table.npy b.npy").status,
                 0);
        const QString batch =
            "spectau-cli run p.spectau --input table.npy b.npy --out all --plot p.svg --report r.html";
        QCOMPARE(run(batch).status, 0);
        QCOMPARE(run("cp -r all/table.npy/1 all/table.npy/2; truncate -s 200 b.npy; " + batch).status, 1);
        QCOMPARE(run("find all/b.npy -type f").out, "");
        QCOMPARE(run("ls all/table.npy").out, "1\nr.html\n");
    }

    void fractionsAreTheAmountsOverTheirSum()
    {
        QCOMPARE(run("spectau-cli ntf cube.npy --model nmf --rank 2 --save-maps a.tif --save-fractions f.hdr").status,
                 0);
        const auto read = [&](const char* name) {
            return std::get<Tensor>(*pipeline::load({m_scratch->path(name)}).data).values;
        };
        const Array amounts = read("a.tif");
        const Array fractions = read("f.hdr");
        QCOMPARE(fractions.shape(), (Shape{9, 8, 2}));
        for (std::size_t pixel = 0; pixel < amounts.rows(); ++pixel) {
            const std::vector<double> own = amounts.row(pixel);
            QCOMPARE_LT(std::abs(fractions.row(pixel)[0] - own[0] / (own[0] + own[1])), 1e-6);
        }
        const Exit exit = run("spectau-cli ntf cube.npy --model cp --rank 2 --save-fractions g.tif");
        QCOMPARE(exit.status, 2);
        VERIFY_CONTAINS(exit.errors, "--model nmf");
    }

    void aResultAndAProjectsResultsReplaceEachOther()
    {
        const QString alone = "spectau-cli pca table.npy --components 2 --out d";
        const QString project = "spectau-cli run p.spectau --out d";
        QCOMPARE(run(alone + " --plot d/first.svg --save-project p.spectau && echo mine > d/notes.csv").status, 0);
        QCOMPARE(run(project + " --plot p.svg").status, 0);
        QCOMPARE(run("ls d").out, "1\nnotes.csv\n");
        QVERIFY(exists(m_scratch->path("d/1/p.svg")));
        QCOMPARE(run(project).status, 0);
        QVERIFY(!exists(m_scratch->path("d/1/p.svg")));

        // A folder that the user has named is not the project's, though its name is a number.
        QCOMPARE(run(alone + "/2 && " + alone).status, 0);
        QVERIFY(!exists(m_scratch->path("d/1")) && exists(m_scratch->path("d/2/result.json")));
        QCOMPARE(run(project + " && echo mine > d/1/notes.csv && " + alone).status, 0);
        QCOMPARE(run("ls d/1").out, "notes.csv\n");
    }

    void aSavedChainKeepsTheAssumptionsOfItsFile()
    {
        m_scratch->write("edges.csv", "source,target\na,b\nb,c\nc,a\nc,d\n");
        QCOMPARE(run("spectau-cli graph edges.csv --algorithm degree --feed vertices pca --components 1 "
                     "--save-project p.spectau")
                     .status,
                 0);
        VERIFY_CONTAINS(run("spectau-cli run p.spectau --json").out, "states no direction");
    }

    void oneNameForTwoOutputsIsRefused_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("cause");
        QTest::newRow("plot and report") << "--plot d/a.pdf --report d/../d/a.pdf"
                                         << "two outputs";
        QTest::newRow("one header") << "--save-model d/a.hdr --save-library d/a.sli"
                                    << "a.hdr";
        QTest::newRow("a table") << "--out d --save-library d/spectra.csv"
                                 << "spectra.csv";
        QTest::newRow("both sides of a feed") << "--out d --feed spectra pca --components 1 --out e"
                                              << "--out is given";
    }

    void oneNameForTwoOutputsIsRefused()
    {
        QFETCH(QString, flags);
        QFETCH(QString, cause);
        const Exit exit = run("spectau-cli ntf cube.npy --rank 2 " + flags);
        QCOMPARE(exit.status, 2);
        VERIFY_CONTAINS(exit.errors, cause);
        QCOMPARE(run("ls").out, "cube.npy\ntable.npy\n");
    }

private:
    [[nodiscard]] Exit run(const QString& line) const { return runLine(*m_scratch, line); }
    [[nodiscard]] QString content(const QString& name) const { return contentOf(m_scratch->path(name.toStdString())); }

    std::optional<Scratch> m_scratch;
};

SPECTAU_TEST(OutputsTest)

} // namespace spectau::test

#include "outputs_test.moc"
