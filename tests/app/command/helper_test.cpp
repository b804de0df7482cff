#include "analyses/common/analysis.h"
#include "pipeline/recipe.h"
#include "support/containers.h"
#include "support/registry.h"
#include "support/shell.h"

#include <numeric>

namespace spectau::test {

/// What runs in spectau-helper: the readers of HDF5 and MAT, and vertex programs.
class HelperTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        // HDF5 seeks an unknown filter among its plugins, and waits for ever at one that is a pipe with no writer.
        QCOMPARE(runLine(m_scratch, "mkdir plugins && mkfifo plugins/libpipe.so").status, 0);
        Hdf5Writer(m_scratch.path("stuck.h5")).packedChunk("x", {2}, 300, "ab");
        m_scratch.write("pair.csv", "source,target\na,b\nb,a\n");
    }

    void onlyTheHelperLinksTheLibraries()
    {
        VERIFY_CONTAINS(runLine(m_scratch, "ldd $(command -v spectau-helper)").out, "libhdf5");
        const QByteArray linked = runLine(m_scratch, "ldd $(command -v spectau-cli)").out;
        QVERIFY(linked.contains("libc.so") && !linked.contains("hdf5") && !linked.contains("matio"));
        QVERIFY(!linked.contains("gdal") &&
                !runLine(m_scratch, "ldd $(command -v spectau-helper)").out.contains("gdal"));
    }

    void aMissingHelperIsNamed()
    {
        QCOMPARE(runLine(m_scratch, "mkdir -p lone/bin && cp $(command -v spectau-cli) lone/bin").status, 0);
        QCOMPARE(runLine(m_scratch, "lone/bin/spectau-cli info pair.csv").status, 0);
        const Exit exit = runLine(m_scratch, "lone/bin/spectau-cli info stuck.h5");
        QCOMPARE(exit.status, 1);
        VERIFY_CONTAINS(exit.errors, "spectau-helper is missing");
    }

    void aCrashIsARefusal()
    {
        // The categories of its index are that index itself, which exhausts the stack.
        const std::filesystem::path path = m_scratch.path("circle.h5ad");
        for (const Hdf5Writer file(path); const char* part : {"X", "obs/_index/codes", "var/_index"})
            file.numbers(part, {0});
        const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
        H5Lcreate_hard(file, "obs/_index", file, "obs/_index/categories", H5P_DEFAULT, H5P_DEFAULT);
        H5Fclose(file);
        const Exit exit = runLine(m_scratch, "ulimit -s 512; spectau-cli info circle.h5ad");
        QCOMPARE(exit.status, 1);
        VERIFY_CONTAINS(exit.errors, "circle.h5ad: it is damaged beyond reading");
    }

    void anEndlessLoopIsARefusal()
    {
        // HDF5 1.10 never gets past an object of no size in its heap of texts. Later versions may refuse it themselves.
        {
            const Hdf5Writer file(m_scratch.path("loop.h5ad"));
            file.dataset("X", H5T_NATIVE_DOUBLE, {1, 1}, std::array{1.0}.data());
            file.texts("obs/_index", {"cell"});
            file.texts("var/_index", {"gene"});
        }
        QCOMPARE(runLine(m_scratch, "spectau-cli info loop.h5ad").status, 0);
        std::string bytes = contentOf(m_scratch.path("loop.h5ad")).toStdString();
        m_scratch.write("loop.h5ad", bytes.replace(bytes.find("GCOL") + 16, 16, 16, '\0'));
        const Exit exit = runLine(m_scratch, "timeout 120 spectau-cli info loop.h5ad");
        QCOMPARE(exit.status, 1);
        VERIFY_CONTAINS(exit.errors, "damaged");
    }

    void aStuckHelperEndsWithItsParent_data()
    {
        QTest::addColumn<int>("status");
        QTest::newRow("TERM") << 130;
        QTest::newRow("KILL") << 137;
    }

    void aStuckHelperEndsWithItsParent()
    {
        QFETCH(int, status);
        // The helper discards its error stream once it has the file. One that has ended has no program any more.
        m_scratch.write("stop.sh", R"sh(HDF5_PLUGIN_PATH=$PWD/plugins spectau-cli info stuck.h5 &
until helper=$(grep -ls "^PPid:\s*$!$" /proc/[0-9]*/status | xargs -r dirname)
    [ "$(readlink "$helper/fd/2")" = /dev/null ]; do sleep 0.05; done
kill -s "$1" $!; wait $!; status=$?
while readlink "$helper/exe"; do sleep 0.05; done
exit $status)sh");
        QCOMPARE(runLine(m_scratch, QString("timeout 60 sh stop.sh ") + QTest::currentDataTag()).status, status);
    }

    void largeArraysArriveWhole()
    {
        std::vector<double> values(130 * 130 * 130);
        std::iota(values.begin(), values.end(), 0);
        Hdf5Writer(m_scratch.path("large.h5")).dataset("x", H5T_NATIVE_DOUBLE, {130, 130, 130}, values.data());
        QCOMPARE(runLine(m_scratch, "gzip -1k large.h5").status, 0);
        for (const char* name : {"large.h5", "large.h5.gz"})
            QVERIFY2(cellsOf(*pipeline::load({m_scratch.path(name)}).data).toVector() == values, name);
    }

    void aLargeSparseMatrixStaysSparse()
    {
        constexpr std::size_t genes = 100'000;
        std::vector<double> rows(genes);
        std::iota(rows.begin(), rows.end(), 0);
        {
            const Hdf5Writer file(m_scratch.path("counts.h5"));
            for (const char* part : {"g/indices", "g/data", "g/genes"})
                file.numbers(part, rows);
            file.numbers("g/indptr", {0, genes, genes});
            file.numbers("g/shape", {genes, 2});
            file.texts("g/barcodes", {"full", "empty"});
        }
        const DatasetPtr data = pipeline::load({m_scratch.path("counts.h5")}).data;
        QVERIFY(cellsOf(*data).sparse());
        QVERIFY(std::get<Table>(*data).column("full") == rows);
    }

    void aProgramThatCrashesHarmsNothing()
    {
        VERIFY_CONTAINS(failureOf([&] { (void)run("*(volatile global uint*)(size_t)(4 + 4 * id) = 1;", {}); }),
                        "the program crashed");
    }

    void aProgramReportsItsProgressAndStopsOnRequest()
    {
        std::stop_source keep;
        const auto stopAtAStep = [&](const Progress& progress) {
            if (progress.measure)
                keep.request_stop();
        };
        const Result result = run("*v += 1;", {.stopAndKeep = keep.get_token(), .onProgress = stopAtAStep});
        QVERIFY(result.isPartial);
        const double steps = numberOf(result.summary, "iterations");
        QCOMPARE(result.table("vertices").column("value"), (std::vector{steps, steps}));
    }

private:
    /// Runs a program that takes steps for ever, with this statement in each.
    [[nodiscard]] Result run(const std::string& statement, JobControl control) const
    {
        const std::string text = R"(#pragma spectau gather in
#pragma spectau reduce sum
typedef real Vertex;
typedef real Gather;
Gather identity(void) { return 0; }
int init(Ctx c, uint id, Vertex* v) { *v = 0; return STAY; }
Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e) { return 0; }
real value(const Vertex* v) { return *v; }
int apply(Ctx c, uint id, Vertex* v, Gather g) { )" +
                                 statement + " return STAY; }\n";
        control.allowsProgram = [](const std::string&) { return true; };
        return pipeline::run(
                   {{m_scratch.path("pair.csv")}, {}, "graph", {{"algorithm", "program"}, {"program-text", text}}},
                   {.device = "cpu"}, control)
            .result;
    }

    Scratch m_scratch;
};

SPECTAU_TEST(HelperTest)

} // namespace spectau::test

#include "helper_test.moc"
