#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {

class FieldFilesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (!std::filesystem::is_directory(SPECTAU_FIELD_DATA)) {
            markSkipped();
            QSKIP("The published data files are not there; SPECTAU_FIELD_DATA names their folder.");
        }
    }

    void publishedFilesAreRecognised_data()
    {
        QTest::addColumn<QString>("extent");
        QTest::newRow("spectral/corn-kernel-hyperspectral.raw") << "31 × 43 × 580";
        QTest::newRow("spectral/library_berlin.sli") << "75 × 1 × 177";
        QTest::newRow("spectral/claus.mat") << "5 × 201 × 61";
        QTest::newRow("spectral/landsat5") << "310 × 287 × 7";
        QTest::newRow("spectral/samson_v73.mat") << "95 × 95 × 156";
        QTest::newRow("genes/nki.csv") << "56 × 337";
        QTest::newRow("genes/spellman.cdt") << "97 × 60";
        QTest::newRow("genes/featurecounts.txt") << "1,000 × 9";
        QTest::newRow("genes/GSE13494.pcl") << "1,000 × 4";
        QTest::newRow("genes/khan.csv") << "10 × 300";
        QTest::newRow("genes/test_p100.gct") << "96 × 96";
        QTest::newRow("genes/GSE42872_series_matrix.txt.gz") << "3,000 × 6";
        QTest::newRow("genes/GDS100.soft.txt.gz") << "5,764 × 8";
        QTest::newRow("genes/GSE3434_family.soft.gz") << "532 × 4";
        QTest::newRow("genes/pbmc-10x") << "507 × 1,107";
        QTest::newRow("genes/pbmc-10x.h5") << "507 × 1,107";
        QTest::newRow("genes/pbmc3k-nan.h5ad") << "100 × 100";
        QTest::newRow("genes/striatum.h5ad") << "200 × 1,000";
        QTest::newRow("genes/glioma-states.xlsx") << "300 × 1";
        QTest::newRow("graphs/ca-GrQc.txt") << "5,242 vertices, 28,980 edges";
        QTest::newRow("graphs/soc-sign-bitcoinalpha.csv.gz") << "3,783 vertices, 24,186 edges";
        QTest::newRow("graphs/polblogs.gml.zip") << "1,490 vertices, 19,090 edges";
        QTest::newRow("graphs/test.mgraph") << "766 vertices, 1,314 edges";
        QTest::newRow("graphs/out.moreno_crime_crime") << "1,380 vertices, 1,476 edges";
        QTest::newRow("graphs/air-routes-small-edition-1.graphml") << "47 vertices, 1,326 edges";
        QTest::newRow("graphs/LesMiserables.gexf") << "77 vertices, 254 edges";
        QTest::newRow("graphs/ERDOS971.NET") << "472 vertices, 1,314 edges";
        QTest::newRow("timing/sr87_freq.txt") << "1,252 samples";
        QTest::newRow("timing/inrim_link.dat") << "8,763 samples";
        QTest::newRow("timing/gps_1pps.txt.gz") << "241,218 samples";
        QTest::newRow("timing/ticc_debug.txt") << "1,004 samples";
        QTest::newRow("timing/timelab.tim") << "64 samples";
        QTest::newRow("timing/ptp4l.log") << "286 samples";
        QTest::newRow("timing/ts2phc.log.gz") << "5,281 samples";
        QTest::newRow("timing/grg_2020_177.clk.gz") << "2,880 samples";
        QTest::newRow("timing/GZGTR560.258") << "90 samples";
        QTest::newRow("timing/loopstats") << "2,700 samples";
    }

    void publishedFilesAreRecognised()
    {
        QFETCH(QString, extent);
        const auto path = std::filesystem::path(SPECTAU_FIELD_DATA) / QTest::currentDataTag();
        QCOMPARE(QString::fromStdString(extentOf(*pipeline::load({path}).data)), extent);
    }
};

SPECTAU_TEST(FieldFilesTest)

} // namespace spectau::test

#include "field_files_test.moc"
