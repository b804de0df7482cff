#include "data/embeddings.h"
#include "pipeline/catalog.h"
#include "pipeline/examples/examples.h"
#include "pipeline/export/exports.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {

/// In the example each type has forty genes of its own, and every fortieth cell is dying.
class CellsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_file = m_scratch.write("cells.csv", examples::singleCells("cells.csv")[0].content);
        m_record = pipeline::run({{m_file}, {}, "cells", {}}, {}, {});
    }

    void theTypesAreFoundAndLieApart()
    {
        const Result& result = m_record.result;
        QCOMPARE(numberOf(result.summary, "clusters"), 6.0);
        QCOMPARE(numberOf(result.summary, "left_out"), 20.0);
        const Table& cells = result.table("cells");
        const std::vector<double> clusters = cells.column("cluster"), x = cells.column("x"), y = cells.column("y");
        for (std::size_t i = 0; i < cells.rows(); ++i) {
            QCOMPARE(std::isnan(clusters[i]), i % 40 == 0);
            for (std::size_t j = 0; j < i; ++j)
                QVERIFY(clusters[i] == clusters[j] || !(std::hypot(x[i] - x[j], y[i] - y[j]) < 0.5));
        }
        const Table& markers = result.table("markers");
        const std::vector<double> positions = markers.column("position");
        for (std::size_t m = 0; m < 10; ++m)
            QCOMPARE_LE(positions[m], 40);
    }

    void aSeedRepeatsItsMap()
    {
        const auto placesIn = [](const Result& result) { return result.table("cells").column("x"); };
        QCOMPARE(relativeDistance(placesIn(pipeline::run({{m_file}, {}, "cells", {}}, {}, {}).result),
                                  placesIn(m_record.result)),
                 0.0);
    }

    void aMarkerHasWilcoxonsZ()
    {
        const Table& table = std::get<Table>(*m_record.prepared);
        const std::vector<double> clusters = m_record.result.table("cells").column("cluster");
        const std::vector<double> totals = m_record.result.table("cells").column("counts");
        const Table& markers = m_record.result.table("markers");
        const std::vector<double> counts = table.values.row(std::size_t(markers.column("position")[0]) - 1);
        double wins = 0, within = 0, all = 0, ties = 0;
        for (std::size_t i = 0; i < counts.size(); ++i) {
            if (std::isnan(clusters[i]))
                continue;
            double equals = 0;
            for (std::size_t j = 0; j < counts.size(); ++j) {
                const double lead = counts[i] * totals[j] - counts[j] * totals[i];
                equals += !std::isnan(clusters[j]) && lead == 0 ? 1 : 0;
                if (clusters[i] == 1 && clusters[j] > 1)
                    wins += lead > 0 ? 1 : lead == 0 ? 0.5 : 0;
            }
            ties += equals * equals - 1;
            within += clusters[i] == 1 ? 1 : 0;
            ++all;
        }
        const double pairs = within * (all - within);
        COMPARE_NEAR(markers.column("z")[0],
                     (wins - pairs / 2) / std::sqrt(pairs / 12 * (all + 1 - ties / (all * (all - 1)))), 1e-9);
    }

    void anH5adComesBackWithItsMapAndItsNames()
    {
        pipeline::AnalysisRecord named = m_record;
        named.result.names = {"T cells"};
        (void)pipeline::save(pipeline::cellsExport(), {.data = named.prepared, .records = {named}},
                             m_scratch.path("cells.h5ad"));
        const Table read = std::get<Table>(*pipeline::load({m_scratch.path("cells.h5ad")}).data);
        QCOMPARE(read.transposed().values.toVector(), std::get<Table>(*m_record.prepared).values.toVector());
        const Table& cells = m_record.result.table("cells");
        QCOMPARE_LT(relativeDistance(Embedding::among(read.rowAnnotations).at(0).y, cells.column("y")), 1e-6);
        const Result markers =
            pipeline::run({{m_scratch.path("cells.h5ad")}, {}, "markers", {{"groups", "cell_type"}}}, {}, {}).result;
        QCOMPARE(numberOf(markers.summary, "markers"), numberOf(m_record.result.summary, "markers"));
        QVERIFY(markers.table("markers").ids.find("T cells"));
    }

    void scaledValuesAreRefused()
    {
        const auto file = m_scratch.write("scaled.csv", "gene,a,b,c\nx,-1.5,0.5,1\ny,1,0.2,-1.2\n");
        VERIFY_CONTAINS(failureOf([&] {
                            (void)pipeline::run({{file}, {}, "cells", {}}, {}, {});
                        }),
                        "have been scaled, and are no counts");
    }

private:
    Scratch m_scratch;
    std::filesystem::path m_file;
    pipeline::AnalysisRecord m_record;
};

SPECTAU_TEST(CellsTest)

} // namespace spectau::test

#include "cells_test.moc"
