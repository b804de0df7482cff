#include "pipeline/catalog.h"
#include "support/devices.h"
#include "support/graphs.h"
#include "support/registry.h"

#include <QRegularExpression>

namespace spectau::test {
namespace {

Dataset tableOf(std::size_t rows, std::size_t columns, double gaps)
{
    std::vector<double> values = randomValues(rows * columns, 1);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] += double(i / columns % 3 * (i % columns % 4)) + double(i / columns % 2 * (i % columns % 3)) / 2;
    return Table::numbered(Array(withGaps(values, gaps), {rows, columns}));
}

Dataset recordOf(std::size_t samples, ClockType type, double gaps)
{
    return ClockRecord{SharedSpan<const double>(withGaps(randomValues(samples, 2), gaps)), type};
}

} // namespace

/// With the least memory that an analysis accepts, its blocks take turns on the device, and its answer is the same.
class StreamingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void tensors()
    {
        compare("ntf", Tensor::of(Array(withGaps(randomValues(std::size_t{9} * 31 * 29, 5), 0.02), {9, 31, 29})),
                {{"rank", "2"}, {"iterations", "2"}, {"tolerance", "0"}, {"restarts", "1"}}, "factor_3", 1e-4);
    }

    void nipals()
    {
        compare("pca", tableOf(131, 9, 0.05), {{"components", "2"}, {"iterations", "3"}, {"tolerance", "0"}}, "scores",
                1e-4);
    }

    void theGramMatrix() { compare("pca", tableOf(131, 7, 0), {{"components", "2"}}, "scores", 1e-4); }

    void kMeans()
    {
        compare("cluster", tableOf(97, 6, 0), {{"clusters", "6"}, {"method", "kmeans"}, {"restarts", "2"}}, "centroids",
                1e-6, 1.1);
    }

    void vertexPrograms()
    {
        const Arcs arcs = randomEdges(61, 500, 3);
        for (const bool directed : {true, false})
            for (const std::string algorithm : {"sssp", "components", "pagerank"})
                compare("graph", graphOf(61, arcs, directed),
                        {{"algorithm", algorithm},
                         {"source", "2"},
                         {"iterations", algorithm == "pagerank" ? "2" : "2000000000"}},
                        "vertices", 1e-12);
        compare("graph", graphOf(61, arcs, true),
                {{"algorithm", "program"}, {"program", "cascade"}, {"source", "2"}, {"param", "share=0.1"}}, "edges",
                0);
    }

    void clockRecords()
    {
        const Settings settings{{"stat", "adev,oadev,mdev,ohdev,totdev"}, {"taus", "1,7,90,93,250"}};
        compare("stability", recordOf(1301, ClockType::Phase, 0), settings, "deviations", 1e-11);
        compare("stability", recordOf(1301, ClockType::Frequency, 0.001), settings, "deviations", 1e-11);
    }

    void windowsOfClockRecords()
    {
        for (const ClockType type : {ClockType::Phase, ClockType::Frequency}) {
            compare("stability", recordOf(2001, type, 0.002), {{"stat", "mtie"}, {"taus", "1,90,300,1900"}},
                    "deviations", 1e-11);
            compare("stability", recordOf(2001, type, 0.002), {{"stat", "pdev,mtotdev,htotdev"}, {"taus", "2,19"}},
                    "deviations", 1e-9);
        }
    }

    void whatTheMemoryCannotHoldLiesOnDisk()
    {
        const std::shared_ptr<void> memory = system::allocateOnDisk(1 << 20);
        const SharedSpan<double> values({static_cast<double*>(memory.get()), (1 << 20) / sizeof(double)}, memory);
        std::ranges::fill(values, 0.25);
        const device::DeviceGroup devices = currentDevices();
        device::DeviceSession& session = devices.cut(1).front().session;
        const auto sums = session.allocate<double>(1024);
        session.sumParts(session.share(values), values.size() / 1024, 1024, sums);
        QCOMPARE(sums.read(), std::vector(1024, 32.0));
        VERIFY_CONTAINS(failureOf([] { (void)system::allocateOnDisk(std::size_t{1} << 60); }), "set TMPDIR");
    }

private:
    /// It follows the refusals from no memory upwards; then takes `slack` times what they have led to.
    static void compare(const std::string& analysis, const Dataset& data, const Settings& settings,
                        const std::string& table, double tolerance, double slack = 1)
    {
        std::vector<double> streamed;
        double megabytes = 0.0005;
        const auto attempt = [&] {
            device::DeviceGroup devices = currentDevices(megabytes);
            const Result result = Run(devices, {}).execute([&](Run& run) {
                return catalog::analysis(analysis).run(data, settings, run);
            });
            streamed = result.table(table).values.toVector();
        };
        int refusals = 0;
        for (QString refusal; !(refusal = failureOf(attempt)).isEmpty() && refusals < 4; ++refusals) {
            const QRegularExpressionMatch advice =
                QRegularExpression("^3: .* --device-memory ([0-9.]+) or more").match(refusal);
            QVERIFY2(advice.hasMatch(), qPrintable(refusal));
            megabytes = slack * advice.captured(1).toDouble();
        }
        QCOMPARE_GT(refusals, 0);
        QCOMPARE_LE(relativeDistance(streamed, analyse(analysis, data, settings).table(table).values.toVector()),
                    tolerance);
    }
};

SPECTAU_TEST(StreamingTest)

} // namespace spectau::test

#include "streaming_test.moc"
