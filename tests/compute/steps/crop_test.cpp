#include "base/index_list.h"
#include "base/random.h"
#include "pipeline/preparation.h"
#include "support/registry.h"

#include <numeric>

namespace spectau::test {
namespace {

template <typename Data>
Data cropped(Data data, const Settings& settings)
{
    return std::get<Data>(
        *pipeline::prepare({.data = std::make_shared<const Dataset>(std::move(data))}, {{"crop", settings}}).data);
}

/// The value at (i, j, k) is 100 i + 10 j + k. It is stored with the bands first, as BSQ is.
Array countingCube()
{
    std::vector<float> values;
    for (int k = 0; k < 5; ++k)
        for (int i = 0; i < 3; ++i)
            for (int j = 0; j < 4; ++j)
                values.push_back(float(100 * i + 10 * j + k));
    return Array(std::move(values), {5, 3, 4}).permuted({1, 2, 0});
}

} // namespace

class CropTest : public QObject {
    Q_OBJECT

private slots:
    void listsAreReadAndWritten()
    {
        QCOMPARE(textOf(rangesIn("9-, 2,3-4 ,4", 12, "x")), "2-4,9-12");
        for (const char* wrong : {"0", "3-2", "a", "-3", "1.5", "1-2-3"})
            VERIFY_CONTAINS(failureOf([&] { (void)rangesIn(wrong, 12, "x"); }), "2: --x must list positions");
        QCOMPARE(failureOf([] { (void)rangesIn("13-", 12, "x"); }), "1: --x names 13, but the last is 12");
    }

    void anyPartOfACubeHasItsOwnValues()
    {
        Random random(1);
        for (int round = 0; round < 200; ++round) {
            // A row map that knows its band by its place must still see whole rows.
            const bool isMapped = round % 2 == 1;
            const Array cube =
                isMapped ? countingCube().mapped([](std::span<double> row) { row[3] += 0.5; }) : countingCube();
            std::vector<std::vector<std::uint32_t>> kept;
            for (const std::size_t size : cube.shape()) {
                std::vector<std::uint8_t> marks(size);
                for (int i = 0; i < 4; ++i)
                    marks[random.below(size)] = 1;
                kept.push_back(indicesOf(rangesOf(marks)));
            }
            std::vector<double> expected;
            for (const std::uint32_t i : kept[0])
                for (const std::uint32_t j : kept[1])
                    for (const std::uint32_t k : kept[2])
                        expected.push_back(100 * i + 10 * j + k + (isMapped && k == 3 ? 0.5 : 0));
            QCOMPARE(cube.picked(kept).toVector(), expected);
        }
    }

    void pixelsKeepTheirBoxAndTheirWavelengths()
    {
        Tensor tensor = Tensor::of(countingCube());
        tensor.axes[2].coordinates = {400, 500, 600, 700, 800};
        const Tensor part = cropped(tensor, {{"keep-pixels", "6,11"}, {"keep-bands", "2,5"}});
        QCOMPARE(part.values.shape(), (Shape{2, 2, 2}));
        QCOMPARE(relativeDistance(part.values.toVector(), {111, 114, NAN, NAN, NAN, NAN, 221, 224}), 0.0);
        QCOMPARE(part.axes[2].coordinates, (std::vector<double>{500, 800}));
    }

    void aTableKeepsItsAnnotations()
    {
        Table table = Table::numbered(Array(std::vector<double>{1, 2, 3, 4, 5, 6}, {3, 2}));
        table.rowAnnotations = {{"kind", std::vector<std::string>{"a", "b", "c"}}};
        const Table part = cropped(table, {{"keep-rows", "1,3"}, {"keep-columns", "2"}});
        QCOMPARE(part.values.toVector(), (std::vector<double>{2, 6}));
        QCOMPARE(part.ids[1] + part.names[0] + part.rowAnnotations[0].values[1], "32c");
    }

    void aGraphKeepsTheEdgesAmongItsVertices()
    {
        const Graph graph(Labels::numbered(4), {{0, 1, 3, 3}, {1, 3, 2, 1}, {5, 6, 7, 8}}, true);
        const Graph part = cropped(graph, {{"keep-vertices", "2,4"}});
        QCOMPARE(part.edges().weights, (std::vector<double>{6, 8}));
        QCOMPARE(part.ids()[part.edges().from[1]], "4");
        QCOMPARE(cropped(graph.subgraph({1, 2, 3}), {{"keep-vertices", "1,2,4"}}).ids().toVector(),
                 part.ids().toVector());
        VERIFY_CONTAINS(failureOf([&] { cropped(graph, {{"keep-vertices", "1,3"}}); }), "no edge joins");
    }

    void aRecordIsNeverClosedUp()
    {
        const ClockRecord record{SharedSpan<const double>(std::vector<double>{1, NAN, 3, 4, 5, 6, 7}), ClockType::Phase,
                                 10};
        const ClockRecord part = cropped(record, {{"keep-samples", "2-3,6"}});
        QCOMPARE(relativeDistance({part.samples.begin(), part.samples.end()}, {3, NAN, NAN, 6}), 0.0);
        QCOMPARE(part.start, 20.0);
        VERIFY_CONTAINS(failureOf([&] { cropped(record, {{"keep-samples", "1-2"}}); }), "fewer than two");
    }
};

SPECTAU_TEST(CropTest)

} // namespace spectau::test

#include "crop_test.moc"
