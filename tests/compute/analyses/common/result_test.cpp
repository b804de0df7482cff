#include "analyses/common/result.h"
#include "io/writers.h"
#include "pipeline/catalog.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {

class ResultTest : public QObject {
    Q_OBJECT

private slots:
    void aTableWithNoIdsIsNumbered()
    {
        QCOMPARE(io::csvOf(TableBuilder("t", "T").column("a", "A", {5, 7}).build().table), "id,a\n1,5\n2,7\n");
    }

    void columnsOfUnequalLengthAreAFault()
    {
        QVERIFY_THROWS_EXCEPTION(std::logic_error,
                                 (void)TableBuilder("t", "T").column("a", "A", {5, 7}).column("b", "B", {1}).build());
    }

    void aGraphIsExportedBesideAResultOfNoVertices()
    {
        const Scratch scratch;
        const pipeline::Loaded loaded = scratch.load("g.csv", "source,target\na,b\nb,c\n");
        pipeline::ExportSource source{.data = loaded.data};
        source.records.push_back({.recipe = {.analysis = "edges"}, .input = loaded, .prepared = loaded.data});
        const auto& exports = catalog::exports();
        (void)std::ranges::find(exports, "graph", &pipeline::Export::name)->write(source, {scratch.path("g.graphml")});
        QCOMPARE(std::get<Graph>(*pipeline::load({scratch.path("g.graphml")}).data).edgeCount(), 2U);
    }
};

SPECTAU_TEST(ResultTest)

} // namespace spectau::test

#include "result_test.moc"
