#include "base/pages.h"
#include "base/random.h"
#include "support/registry.h"

#include <algorithm>
#include <span>

namespace spectau::test {

class PagesTest : public QObject {
    Q_OBJECT

private slots:
    void freedMemoryServesTheNextArray()
    {
        PagePool pool(8 << 20);
        void* first = pool.take(3 << 20);
        QVERIFY(pool.giveBack(first));
        QVERIFY(!pool.giveBack(first));
        QCOMPARE(pool.take(1 << 20), first);
        int other = 0;
        QVERIFY(!pool.giveBack(&other));
        QVERIFY(pool.giveBack(first));
        QVERIFY_THROWS_EXCEPTION(std::bad_alloc, (void)pool.take(SIZE_MAX - 5));
    }

    void arraysNeverOverlapAndLittleIsKept()
    {
        constexpr std::size_t mostKept = 6 << 20;
        PagePool pool(mostKept);
        Random random(1);
        std::vector<std::span<char>> held(12);
        const auto release = [&](std::size_t slot) {
            const std::span<char> array = std::exchange(held[slot], {});
            return array.empty() ||
                   (std::size_t(std::ranges::count(array, char(slot))) == array.size() && pool.giveBack(array.data()));
        };
        for (int round = 0; round < 300; ++round) {
            const std::size_t slot = random.below(held.size());
            QVERIFY(release(slot));
            const std::size_t size = 1 + random.below(std::size_t{1} << (12 + random.below(11)));
            held[slot] = {static_cast<char*>(pool.take(size)), size};
            std::ranges::fill(held[slot], char(slot));
        }
        for (std::size_t slot = 0; slot < held.size(); ++slot)
            QVERIFY(release(slot));
        QCOMPARE_LE(pool.keptBytes(), mostKept);
    }
};

SPECTAU_TEST(PagesTest)

} // namespace spectau::test

#include "pages_test.moc"
