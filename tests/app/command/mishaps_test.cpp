#include "io/writers.h"
#include "support/containers.h"
#include "support/devices.h"
#include "support/registry.h"
#include "support/shell.h"

namespace spectau::test {

/// The world goes wrong around the real program.
class MishapsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        QCOMPARE(shell("spectau-cli examples . && cp synthetic-heat-shock.csv genes.csv && "
                       "spectau-cli pca genes.csv --components 2 --out whole --save-project whole/p.spectau")
                     .status,
                 0);
    }

    void aFullDiskLeavesEarlierOutputsWhole()
    {
        for (const QString output : {"--out full", "--save-project full/p.spectau"}) {
            const Exit exit = shell("rm -rf full; cp -r whole full; spectau-cli pca genes.csv --components 9 && "
                                    "(ulimit -f 100; spectau-cli pca genes.csv --components 9 " +
                                    output + ")");
            QCOMPARE(exit.status, 1);
            VERIFY_CONTAINS(exit.errors, "it cannot be written");
            QCOMPARE(shell("diff -r whole full").status, 0);
        }
    }

    void aClosedPipeIsAnErrorThatLosesNoFile()
    {
        const Exit exit = shell("exec 3> >(:); wait $!; spectau-cli run whole/p.spectau --out piped >&3");
        QCOMPARE(exit.status, 1);
        VERIFY_CONTAINS(exit.errors, "the standard output cannot be written");
        QCOMPARE(shell("cmp whole/scores.csv piped/1/scores.csv").status, 0);
    }

    void whatIsReadOnlyStaysAsItIs()
    {
        // Root may write anywhere, unless it gives that up.
        const QString asUser = "$([ $EUID = 0 ] && echo setpriv --bounding-set=-dac_override) ";
        for (const QString locked : {"locked", "locked/scores.csv"}) {
            const Exit exit = shell("rm -rf locked; cp -r whole locked; chmod a-w " + locked + "; " + asUser +
                                    "spectau-cli pca genes.csv --components 3 --out locked; chmod u+w locked");
            VERIFY_CONTAINS(exit.errors, "Permission denied");
            QCOMPARE(shell("diff -r whole locked").status, 0);
        }
    }

    void aKillWhileWritingLeavesNoMixture()
    {
        m_scratch.write("tall.npy", io::npyOf(Array(randomValues(2'000'000, 1), {250'000, 8})));
        const Exit exit =
            shell("cp -r whole killed; spectau-cli pca tall.npy --components 8 --out killed & "
                  "until ls -l /proc/$!/fd | grep -q killed/ || ! kill -0 $!; do :; done; kill -9 $!; wait; "
                  "diff -r -x '.*' whole killed || ! test -e killed/result.json || "
                  "[ $(wc -l <killed/scores.csv) = 250001 ]");
        QCOMPARE(exit.status, 0);
    }

    void noOutputReplacesAnInput()
    {
        for (const QString line :
             {"cp genes.csv in/scores.csv; spectau-cli pca in/scores.csv --components 2 --out in",
              "cp genes.csv in/result.json; spectau-cli info in/result.json --out in",
              "cp genes.csv in/a.svg; spectau-cli pca in/a.svg --components 2 --plot in/../in/a.svg",
              "cp genes.csv in/a.html; spectau-cli pca in/a.html --components 2 --report in/a.html",
              "cp genes.csv in/summary.csv; spectau-cli run whole/p.spectau --input in/summary.csv --out in"}) {
            VERIFY_CONTAINS(shell("rm -rf in; mkdir in; " + line).errors, "this is an input");
            QCOMPARE(shell("cmp genes.csv in/*").status, 0);
        }
    }

    void anInputThatChangesWhileMappedIsAnError()
    {
        const std::string table = io::npyOf(Array(std::vector<float>(std::size_t{5} << 20, 1), {80, 256, 256}));
        for (const QString change :
             {"truncate -s 1000 big.npy", "printf x | dd of=big.npy bs=1 seek=9999 conv=notrunc"}) {
            m_scratch.write("big.npy", table);
            const Exit exit =
                shell("spectau-cli ntf big.npy --rank 1 --iterations 200 --tolerance 0 --restarts 1 --out none & "
                      "until grep -q big.npy /proc/$!/maps; do :; done; sleep 0.05; " +
                      change + "; wait $!");
            QCOMPARE(exit.status, 1);
            VERIFY_CONTAINS(exit.errors, "big.npy was cut short or rewritten while it was in use");
            QVERIFY(!exists(m_scratch.path("none")));
        }
    }

    void twoCopiesShareACacheThatIsThenDamaged()
    {
        const QString command = "XDG_CACHE_HOME=$PWD/cache spectau-cli stability synthetic-rubidium.txt --out both";
        QCOMPARE(shell(command + " & " + command + " && wait $! && mv both first").status, 0);
        const Exit exit = shell("find cache -type f -exec truncate -s 100 {} + && " + command +
                                " && cmp first/deviations.csv both/deviations.csv");
        QVERIFY2(exit.status == 0, qPrintable(exit.errors));
    }

    void aCacheThatCannotBeWrittenOnlyCostsTime()
    {
        const Exit exit = shell("XDG_CACHE_HOME=/proc/none spectau-cli stability synthetic-rubidium.txt");
        QVERIFY2(exit.status == 0, qPrintable(exit.errors));
    }

    void aColdCacheNeedsNoPathAndSaysWhenAddressSpaceIsShort()
    {
        const QString job = SPECTAU_BIN "/spectau-cli stability synthetic-rubidium.txt --device cpu";
        const Exit bare = shell("env -u PATH XDG_CACHE_HOME=$PWD/cold-bare " + job);
        QVERIFY2(bare.status == 0, qPrintable(bare.errors));
#ifdef __SANITIZE_ADDRESS__
        QSKIP("The sanitizer needs more addresses than that");
#endif
        for (const int kilobytes : {300'000, 500'000, 700'000, 900'000}) {
            const Exit exit =
                shell(QString("ulimit -v %1; XDG_CACHE_HOME=$PWD/cold-%1 timeout 200 ").arg(kilobytes) + job);
            QVERIFY2(exit.status == 0 || (exit.status == 3 && exit.errors.contains("ulimit -v")),
                     qPrintable(QString("%1 kB: status %2, ").arg(kilobytes).arg(exit.status) + exit.errors));
        }
    }

    void theLocalePlaysNoPart()
    {
        for (const QString locale : {"de_DE", "tr_TR"}) {
            if (shell("localedef -f UTF-8 -i " + locale + " ./" + locale + ".UTF-8").status != 0)
                QSKIP("The package locales is not installed");
            const Exit exit =
                shell("mkdir -p 'ğ İ'; cp genes.csv 'ğ İ/ä I.CSV'; spectau-cli pca 'ğ İ/ä I.CSV' --components 2 --plot "
                      "plain.svg && "
                      "LOCPATH=$PWD LC_ALL=" +
                      locale +
                      ".UTF-8 spectau-cli pca 'ğ İ/ä I.CSV' --components 2 --out local --plot local.svg && "
                      "cmp whole/scores.csv local/scores.csv && cmp plain.svg local.svg");
            QVERIFY2(exit.status == 0, exit.out + qPrintable(exit.errors));
        }
    }

    void filesPastALimitAreRefusedInLittleMemory()
    {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("The sanitizer needs more addresses than that");
#endif
        std::string deep = "<graphml><graph>";
        for (int i = 0; i < 100'000; ++i)
            deep += "<node id='" + std::to_string(i) + "'><graph>";
        for (int i = 0; i < 100'000; ++i)
            deep += "</graph></node>";
        m_scratch.write("deep.graphml", deep + "</graph></graphml>");
        m_scratch.write("entity.graphml",
                        "<!DOCTYPE g [<!ENTITY a 'b'>]>\n<graphml><graph><node id='&a;'/></graph></graphml>");
        m_scratch.write("claim.mtx", "%%MatrixMarket matrix coordinate pattern general\n190000000 190000000 1\n1 2\n");
        Hdf5Writer(m_scratch.path("claim.h5")).dataset("x", H5T_NATIVE_FLOAT, {9000, 9000, 9000}, nullptr);
        writeZip(m_scratch.path("deep.spectau"), {{"project.json", std::string(100'000, '[')}});
        QCOMPARE(shell("yes 0 | head -c 20M | gzip >part.gz; for i in {1..200}; do cat part.gz; done >bomb.gz; "
                       "head -c 70M /dev/zero | tr '\\0' 7 >line.txt")
                     .status,
                 0);
        for (const auto& [command, message] : std::map<QString, QString>{{"info deep.graphml", "nested over 200 deep"},
                                                                         {"info entity.graphml", "declares entities"},
                                                                         {"info claim.mtx", "at most 8,000,000 rows"},
                                                                         {"info claim.h5", "the limit is 250 to 1"},
                                                                         {"info bomb.gz", "the limit is 250 to 1"},
                                                                         {"info line.txt", "longer than 64 MB"},
                                                                         {"info /dev/zero", "not enough memory"},
                                                                         {"run deep.spectau", "nested too deeply"}}) {
            const Exit exit = shell("ulimit -v 2000000; spectau-cli " + command);
            VERIFY_CONTAINS(exit.errors, message);
            QCOMPARE(exit.status, 1);
        }
    }

    void namesCannotSteerTheTerminal()
    {
        m_scratch.write("sly.csv", "id,a,b,c\n\x1B[2Jsly,1,2,3\nplain,3,1,2\nplain again,2,2,9\n" +
                                       std::string(200, '\n') + "\x1B[2Jsly,4,4,1\n");
        const Exit exit = shell("spectau-cli info sly.csv");
        VERIFY_CONTAINS(exit.errors, "[2Jsly");
        QVERIFY(!exit.errors.contains('\x1B') && !exit.out.contains('\x1B'));
    }

private:
    [[nodiscard]] Exit shell(const QString& line) const
    {
        return runLine(m_scratch, line);
    }

    Scratch m_scratch;
};

SPECTAU_TEST(MishapsTest)

} // namespace spectau::test

#include "mishaps_test.moc"
