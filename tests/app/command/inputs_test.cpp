#include "io/writers.h"
#include "support/devices.h"
#include "support/registry.h"
#include "support/shell.h"

namespace spectau::test {

/// Every file that a recipe reads is an input of its project.
class InputsTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        m_scratch.emplace();
        for (const auto& [name, seed] : {std::pair("dut.txt", 1),
                                         {"ref.txt", 2},
                                         {"other/dut.txt", 3},
                                         {"more/day1.txt", 4},
                                         {"more/day2.txt", 5}}) {
            std::string text;
            for (const double value : randomValues(300, std::uint64_t(seed), -1e-9, 1e-9))
                text += fmt::format("{}\n", value);
            m_scratch->write(std::string("work/") + name, text);
        }
        m_scratch->write("work/limits/mask.txt", "oadev 1 1e-12\noadev 10 1e-13\n");
        m_scratch->write("work/cube.npy", io::npyOf(Array(randomValues(std::size_t{6} * 5 * 4, 6, 1, 2), {6, 5, 4})));
        m_scratch->write("work/white.npy", io::npyOf(Array(randomValues(std::size_t{6} * 5 * 4, 7, 3, 4), {6, 5, 4})));
        m_scratch->write("work/library.csv", "band,sand,clay\n1,1,4\n2,2,3\n3,3,1\n4,4,2\n");
        m_scratch->write("work/genes.csv", "id,a,b,c,d\nw,1,2,4,1\nx,2,1,3,8\ny,5,5,1,2\nz,0,7,7,3\nq,3,1,2,9\n");
        m_scratch->write("work/sheet.csv", "id,drug\na,no\nb,no\nc,no\nd,yes\n");
    }

    void aNamedFileIsCheckedMovedAndEmbedded_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("table");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("change");
        QTest::newRow("reference") << "stability dut.txt --minus ref.txt"
                                   << "deviations"
                                   << "ref.txt"
                                   << "tac dut.txt >";
        QTest::newRow("namesake") << "stability dut.txt --minus other/dut.txt"
                                  << "deviations"
                                  << "other/dut.txt"
                                  << "cp ref.txt";
        QTest::newRow("pattern") << "stability dut.txt --with 'more/day*.txt'"
                                 << "deviations"
                                 << "more/day2.txt"
                                 << "cp ref.txt";
        QTest::newRow("mask") << "stability dut.txt --mask limits/mask.txt"
                              << "mask"
                              << "limits/mask.txt"
                              << "sed -i s/e-1/e-/";
        QTest::newRow("library") << "unmix cube.npy --library library.csv"
                                 << "weights"
                                 << "library.csv"
                                 << "sed -i s/,4/,9/";
        QTest::newRow("white") << "pca cube.npy --components 1 --white white.npy"
                               << "variance"
                               << "white.npy"
                               << "printf '\\1' | dd bs=1 seek=182 conv=notrunc 2>/dev/null of=";
        QTest::newRow("saved model") << "pca white.npy --components 2 --out model >/dev/null && spectau-cli project "
                                        "cube.npy --onto model"
                                     << "scores"
                                     << "model/centres.csv"
                                     << "sed -i 's/^1,3/1,7/'";
        QTest::newRow("file of a saved model")
            << "pca white.npy --components 2 --out model >/dev/null && spectau-cli project cube.npy --onto "
               "model/variance.csv"
            << "scores"
            << "model/centres.csv"
            << "sed -i 's/^1,3/1,7/'";
        QTest::newRow("sheet of an earlier stage")
            << "pca genes.csv --components 2 --sample-sheet sheet.csv --only-samples drug=no --feed scores pca "
               "--components 1"
            << "scores"
            << "sheet.csv"
            << "sed -i s/yes/no/";
    }

    void aNamedFileIsCheckedMovedAndEmbedded()
    {
        QFETCH(QString, command);
        QFETCH(QString, table);
        QFETCH(QString, file);
        QFETCH(QString, change);
        const QString save = "cd work && spectau-cli " + command + " --out ../first --save-project ";
        const Exit saved = run(save + "whole.spectau --embed");
        QVERIFY2(saved.status == 0, qPrintable(saved.errors));
        QCOMPARE(run(save + "linked.spectau").status, 0);
        const QString first = content("first/" + table + ".csv");
        const auto repeated = [&](const QString& project, const QString& warning) {
            const Exit exit = run("spectau-cli run " + project + " --out again");
            const bool isAsExpected = exit.status == 0 && (warning.isEmpty() ? !exit.errors.contains("changed")
                                                                             : exit.errors.contains(warning));
            return isAsExpected ? content("again/1/" + table + ".csv") : "unexpected: " + exit.errors;
        };

        QCOMPARE(run("mv work moved").status, 0);
        QCOMPARE(repeated("moved/linked.spectau", ""), first);

        QCOMPARE(run("cd moved; " + change + (change.endsWith('=') ? "" : " ") + file).status, 0);
        const QString changed = repeated("moved/linked.spectau", "Warning: " + file.section('/', -1) + " has changed");
        QVERIFY2(changed != first && !changed.startsWith("unexpected"), qPrintable(changed));
        QCOMPARE(repeated("moved/whole.spectau", ""), first);

        QCOMPARE(run("mv moved/whole.spectau . && rm -r moved").status, 0);
        QCOMPARE(repeated("whole.spectau", ""), first);
    }

    void pipesAreEmbeddedUnasked_data()
    {
        QTest::addColumn<QString>("command");
        QTest::newRow("standard input") << "cat work/dut.txt | spectau-cli stability /dev/stdin";
        QTest::newRow("a file as standard input") << "spectau-cli stability /dev/stdin < work/dut.txt";
        QTest::newRow("substitution") << "spectau-cli stability <(cat work/dut.txt)";
        QTest::newRow("reference and mask")
            << "spectau-cli stability work/dut.txt --minus <(cat work/ref.txt) --mask <(cat work/limits/mask.txt)";
    }

    void pipesAreEmbeddedUnasked()
    {
        QFETCH(QString, command);
        QCOMPARE(run(command + " --out first --save-project p.spectau").status, 0);
        const Exit again = run("spectau-cli run p.spectau --out again </dev/null");
        QVERIFY2(again.status == 0 && !again.errors.contains("changed"), qPrintable(again.errors));
        QCOMPARE(content("again/1/deviations.csv"), content("first/deviations.csv"));
    }

    void unpackedCopiesArePrivateAndExpire()
    {
        const QString cli = "XDG_CACHE_HOME=$PWD/home spectau-cli ";
        QCOMPARE(run("spectau-cli pca work/genes.csv --components 1 --embed --save-project p.spectau").status, 0);
        QCOMPARE(run("rm -r work; umask 022; " + cli + "run p.spectau").status, 0);
        QCOMPARE(run("find home/spectau/inputs -printf '%m '").out, "700 700 600 ");
        QCOMPARE(run("touch -d '29 days ago' home/spectau/inputs/*; " + cli + "devices").status, 0);
        QCOMPARE(run("find home/spectau/inputs -type f | wc -l").out, "1\n");
        QCOMPARE(run("touch -d '31 days ago' home/spectau/inputs/*; " + cli + "devices").status, 0);
        QCOMPARE(run("find home/spectau/inputs -type f | wc -l").out, "0\n");
    }

    /// It subtracts a reference that has the name of the main file. The deviation is what that release computed.
    void schemaOneUsesItsEmbeddedReference()
    {
        const Exit exit =
            run("spectau-cli run '" SPECTAU_TESTS "/compute/project/schemas/1-reference.spectau' --out again");
        QVERIFY2(exit.status == 0 && !exit.errors.contains("changed"), qPrintable(exit.errors));
        COMPARE_NEAR(content("again/1/deviations.csv").section('\n', 1, 1).section(',', 4, 4).toDouble(),
                     2.36410590181825e-09, 1e-9);
    }

    /// The same two records, tested against a mask that they fail.
    void schemaTwoUsesItsEmbeddedReferenceAndMask()
    {
        const Exit exit = run("spectau-cli run '" SPECTAU_TESTS "/compute/project/schemas/2.spectau' --out again");
        QVERIFY2(exit.status == 0 && !exit.errors.contains("changed"), qPrintable(exit.errors));
        COMPARE_NEAR(content("again/1/deviations.csv").section('\n', 1, 1).section(',', 4, 4).toDouble(),
                     2.36410590181825e-09, 1e-9);
        VERIFY_CONTAINS(content("again/1/result.json"), R"("mask_pass": false)");
    }

private:
    [[nodiscard]] Exit run(const QString& line) const { return runLine(*m_scratch, line); }
    [[nodiscard]] QString content(const QString& name) const { return contentOf(m_scratch->path(name.toStdString())); }

    std::optional<Scratch> m_scratch;
};

SPECTAU_TEST(InputsTest)

} // namespace spectau::test

#include "inputs_test.moc"
