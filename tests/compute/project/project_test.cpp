#include "io/writers.h"
#include "pipeline/examples/examples.h"
#include "project/archive.h"
#include "project/project.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <sys/resource.h>

#include <csignal>

namespace spectau::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view genes = "id,a,b,c,kind\nw,1,2,4,x\n=x,2,1,3,x\ny,5,,1,y\nz,0,7,7,y\nq,3,3,9,y\n";

project::Project projectOf(const pipeline::Recipe& recipe)
{
    pipeline::AnalysisRecord record = pipeline::run(recipe, {});
    io::addChecksums(record.input.files);
    return project::projectOf(record);
}

/// Everything in a result that a user can see or export.
QString textOf(const pipeline::AnalysisRecord& record)
{
    const Result& result = record.result;
    std::string text = pipeline::methodsOf(record).text + extentOf(outlineOf(*record.prepared));
    for (const SummaryField& field : result.summary)
        text += field.key + field.label + field.shown() + std::to_string(field.value.index());
    for (const ResultTable& table : result.tables) {
        text += table.name + table.title + io::csvOf(table.table);
        for (const std::vector<std::string>& cells : {table.headings, table.cells(0)})
            for (const std::string& cell : cells)
                text += cell;
    }
    for (const ResultArray& array : result.arrays)
        text += array.name + io::sha256Of(io::npyOf(array.values));
    return QString::fromStdString(text) + test::textOf(result.warnings);
}

} // namespace

class ProjectTest : public QObject {
    Q_OBJECT

private slots:

    void aKindThatOnlyTheAnalysisGaveIsKept()
    {
        const Scratch scratch;
        std::string text = "time (s),A,B,C,D,E,F,G,H,I,J,K,L";
        for (int i = 1; i <= 40; ++i)
            for (int column = 0; column <= 12; ++column)
                text += column == 0 ? fmt::format("\n{}", 30 * i) : fmt::format(",{}.5", i * i % (column + 6));
        const fs::path file = scratch.write("three.csv", text);
        QCOMPARE(kindOf(*pipeline::load({file}).data), Kind::Table);
        project::save(projectOf({{file}, {}, "stability", {}}), scratch.path("p.spectau"));
        const project::Project read = project::open(scratch.path("p.spectau"));
        QCOMPARE(kindOf(*pipeline::load(read.datasets.at(0).spec.source).data), Kind::Clock);
        QVERIFY(read.datasets[0].results.at(0).record.recipe.input == read.datasets[0].spec.source);
    }

    void everyAnalysisComesBackWhole()
    {
        const Scratch scratch;
        for (const examples::Example& example : examples::all()) {
            Settings parameters = example.parameters;
            parameters["iterations"] = "5";
            const project::Project saved =
                projectOf({{examples::write(example, scratch.path())}, {}, example.analysis, parameters});
            project::save(saved, scratch.path("p.spectau"));
            const project::Project read = project::open(scratch.path("p.spectau"));
            const pipeline::AnalysisRecord& record = read.datasets.at(0).results.at(0).record;
            QCOMPARE(textOf(record), textOf(saved.datasets[0].results[0].record));
            QVERIFY(record.recipe == saved.datasets[0].results[0].record.recipe);
            QCOMPARE(read.datasets[0].spec.files.size(),
                     saved.datasets[0].spec.source.path.extension() == ".hdr" ? 2U : 1U);
        }
    }

    void aChecksumIsThatOfSha256sum()
    {
        QCOMPARE(io::sha256Of("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }

    void inputsAreFoundAgain()
    {
        const Scratch scratch;
        project::save(ofGenes(scratch.write("old/data/genes.csv", genes)), scratch.path("old/p.spectau"));
        const auto pathFrom = [&](const char* file) {
            return project::open(scratch.path(file)).datasets[0].spec.source.path;
        };

        fs::create_directory(scratch.path("elsewhere"));
        fs::copy_file(scratch.path("old/p.spectau"), scratch.path("elsewhere/p.spectau"));
        QCOMPARE(pathFrom("elsewhere/p.spectau"), scratch.path("old/data/genes.csv"));

        fs::rename(scratch.path("old"), scratch.path("new"));
        QCOMPARE(pathFrom("new/p.spectau"), scratch.path("new/data/genes.csv"));

        // Under another name, and beside a file of the same name and size that holds something else.
        fs::remove_all(scratch.path("new/data"));
        scratch.write("new/a/genes.csv", std::string(genes).replace(16, 1, "9"));
        scratch.write("new/b/c/renamed.csv", genes);
        QCOMPARE(pathFrom("new/p.spectau"), scratch.path("new/b/c/renamed.csv"));
    }

    void anEmbeddedHeaderComesWithItsData()
    {
        const Scratch scratch;
        const fs::path header = examples::write(examples::all()[0], scratch.path("data"));
        project::Project saved = projectOf({{header}, {}, "ntf", {{"rank", "1"}, {"iterations", "2"}}});
        saved.datasets[0].spec.isEmbedded = true;
        project::save(saved, scratch.path("p.spectau"));
        fs::remove_all(scratch.path("data"));

        pipeline::Loaded loaded = pipeline::load(project::open(scratch.path("p.spectau")).datasets[0].spec.source);
        io::addChecksums(loaded.files);
        QVERIFY(io::haveSameContent(loaded.files, saved.datasets[0].spec.files));
    }

    void aFullDiskOrAStopLeavesTheOldFileWhole()
    {
        const Scratch scratch;
        project::Project saved = ofGenes(scratch.write("genes.csv", genes));
        const fs::path path = scratch.path("p.spectau");
        project::save(saved, path);
        const QByteArray before = contentOf(path);
        saved.notes = "newer";

        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit small{1000, usual.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &small);
        const QString failure = failureOf([&] { project::save(saved, path); });
        setrlimit(RLIMIT_FSIZE, &usual);
        VERIFY_CONTAINS(failure, "p.spectau: it cannot be written");

        std::stop_source stop;
        stop.request_stop();
        QCOMPARE(failureOf([&] { project::save(saved, path, {.stop = stop.get_token()}); }), "130: interrupted");
        QCOMPARE(contentOf(path), before);
        QCOMPARE(std::distance(fs::directory_iterator(scratch.path()), {}), 2);

        project::save(saved, path);
        QCOMPARE(project::open(path).notes, "newer");
        QCOMPARE(contentOf(scratch.path("p.spectau.bak")), before);
    }

    void damageIsRefusedOrHarmless()
    {
        const Scratch scratch;
        const project::Project saved = ofGenes(scratch.write("genes.csv", genes));
        project::save(saved, scratch.path("p.spectau"));
        const std::string zip = contentOf(scratch.path("p.spectau")).toStdString();
        const QString expected = textOf(saved.datasets[0].results[0].record);
        for (std::size_t at = 0; at < zip.size(); at += 7) {
            VERIFY_CONTAINS(failureOf([&] { (void)project::open(scratch.write("cut.spectau", zip.substr(0, at))); }),
                            "cut.spectau: the project is damaged");
            std::string flipped = zip;
            flipped[at] ^= 0x10;
            QString read = expected;
            const QString failure = failureOf([&] {
                read = textOf(project::open(scratch.write("bit.spectau", flipped)).datasets.at(0).results.at(0).record);
            });
            QCOMPARE(read, expected);
            QVERIFY2(failure.isEmpty() || failure.contains("is damaged"), qPrintable(failure));
        }
    }

    void aResultOfSchemaOneKeepsTheDefaultsThatComputedIt()
    {
        const project::Project first = project::open(SPECTAU_TESTS "/compute/project/schemas/1.spectau");
        QCOMPARE(first.datasets.at(0).results.at(0).record.recipe.parameters.at("noise-test"), "stable32");

        const Scratch scratch;
        project::Project saved =
            projectOf({{scratch.write("cube.npy", io::npyOf(Array(randomValues(60, 1, 1, 2), {3, 4, 5})))},
                       {},
                       "ntf",
                       {{"model", "nmf"}, {"rank", "2"}}});
        saved.datasets[0].results[0].record.recipe.parameters.erase("least-squares");
        project::save(saved, scratch.path("p.spectau"));
        rewrite(scratch.path("p.spectau"), scratch.path("old.spectau"), "\"schema\": 2", "\"schema\": 1");
        const project::Project old = project::open(scratch.path("old.spectau"));
        QCOMPARE(old.datasets.at(0).results.at(0).record.recipe.parameters.at("least-squares"), "true");
    }

    void whatALaterVersionWroteIsRefused_data()
    {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("cause");
        QTest::newRow("schema") << "\"schema\": 2"
                                << "\"schema\": 3"
                                << "format 3";
        QTest::newRow("analysis") << "\"pca\""
                                  << "\"umap\""
                                  << "the analysis 'umap'";
        QTest::newRow("step") << "\"name\": \"log2\""
                              << "\"name\": \"cpm\""
                              << "the step 'cpm'";
        QTest::newRow("setting") << "\"scale\""
                                 << "\"whiten\""
                                 << "the setting 'whiten'";
        QTest::newRow("choice") << "\"rows\""
                                << "\"both\""
                                << "'both' for the setting 'observations'";
    }

    void whatALaterVersionWroteIsRefused()
    {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, cause);
        const Scratch scratch;
        project::save(ofGenes(scratch.write("genes.csv", genes)), scratch.path("p.spectau"));
        rewrite(scratch.path("p.spectau"), scratch.path("later.spectau"), from, to);
        const QString failure = failureOf([&] { (void)project::open(scratch.path("later.spectau")); });
        VERIFY_CONTAINS(failure, "needs a newer Spectau");
        VERIFY_CONTAINS(failure, cause);
    }

private:
    /// Copies a project, with a text of its index replaced.
    static void rewrite(const fs::path& original, const fs::path& copy, const QString& from, const QString& to)
    {
        project::ZipWriter zip(copy, {});
        const system::Bytes old = system::readFile(original);
        for (const auto& [name, bytes] : project::unzipped(old.view, [](std::string_view) { return true; }, {})) {
            const std::string content(bytes.view);
            zip.add(name,
                    name == "project.json" ? QString::fromStdString(content).replace(from, to).toStdString() : content,
                    true);
        }
        zip.finish().commit();
    }

    static project::Project ofGenes(const fs::path& path)
    {
        return projectOf({{path}, {{"log2", {{"log2", "true"}}}}, "pca", {{"components", "2"}}});
    }
};

SPECTAU_TEST(ProjectTest)

} // namespace spectau::test

#include "project_test.moc"
