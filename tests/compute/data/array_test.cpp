#include "data/array.h"
#include "support/devices.h"
#include "support/registry.h"

#include <rapidcheck.h>

#include <numeric>

namespace spectau::test {

class ArrayTest : public QObject {
    Q_OBJECT

private slots:
    void anyPermutationReadsAsItsIndicesSay()
    {
        QVERIFY(rc::check([] {
            const auto shape = *rc::gen::container<Shape>(3, rc::gen::inRange<std::size_t>(1, 40));
            std::vector<std::size_t> order{0, 1, 2};
            for (int turns = *rc::gen::inRange(0, 6); turns > 0; --turns)
                std::ranges::next_permutation(order);
            std::vector<double> values(elementCount(shape));
            std::iota(values.begin(), values.end(), 0);

            const Shape strides{shape[1] * shape[2], shape[2], 1};
            std::vector<double> expected;
            for (std::size_t i = 0; i < shape[order[0]]; ++i)
                for (std::size_t j = 0; j < shape[order[1]]; ++j)
                    for (std::size_t k = 0; k < shape[order[2]]; ++k)
                        expected.push_back(
                            double(i * strides[order[0]] + j * strides[order[1]] + k * strides[order[2]]));
            RC_ASSERT(Array(values, shape).permuted(order).toVector() == expected);
        }));
    }

    void convertsTypeAndByteOrderAtAnyOffset()
    {
        system::Bytes bytes = system::ownedBytes(std::string("?\xFF\xFE\x01\x00", 5));
        bytes.view.remove_prefix(1);
        QCOMPARE(Array(bytes, {2}, ValueType::I16, true).toVector(), (std::vector<double>{-2, 256}));
        QCOMPARE(Array(bytes, {2}, ValueType::U16, false).toVector(), (std::vector<double>{65279, 1}));
        QVERIFY(!Array(bytes, {1}, ValueType::F32).packedFloats());
    }

    void rowMapsFollowTheirRowsThroughATranspose()
    {
        const Array array =
            Array(std::vector<double>{1, 2, 3, 4}, {2, 2}).mapped([](std::span<double> row) { row[0] *= 10; });
        QCOMPARE(array.column(0), (std::vector<double>{10, 30}));
        QCOMPARE(array.reversedAxes().toVector(), (std::vector<double>{10, 30, 2, 4}));
    }

    void absurdSizesAreAnInputError()
    {
        VERIFY_CONTAINS(failureOf([] {
                            (void)elementCount({std::size_t{1} << 40, std::size_t{1} << 40});
                        }),
                        "1: it declares sizes");
    }
};

SPECTAU_TEST(ArrayTest)

} // namespace spectau::test

#include "array_test.moc"
