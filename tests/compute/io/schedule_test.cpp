#include "base/random.h"
#include "io/clock/schedule.h"
#include "support/registry.h"

#include <cmath>

namespace spectau::test {

class ScheduleTest : public QObject {
    Q_OBJECT

    using Stamping = std::function<double(double time, int index, Random&)>;

private slots:
    void onlyLostTimeIsAGap_data()
    {
        QTest::addColumn<double>("interval");
        QTest::addColumn<int>("stamping");
        for (const auto& [name, interval] : {std::pair("exact", 1.0 / 3),
                                             {"exact", 0.0268435456},
                                             {"jitter", 0.1},
                                             {"late", 1.0},
                                             {"stall", 0.5},
                                             {"seconds", 1.1},
                                             {"seconds", 2.5},
                                             {"seconds", 0.1},
                                             {"mjd", 1.0},
                                             {"mjd", 10.0},
                                             {"bursts", 0.005}})
            QTest::addRow("%s %g", name, interval)
                << interval << int(std::ranges::find(m_names, name) - m_names.begin());
    }

    void onlyLostTimeIsAGap()
    {
        QFETCH(double, interval);
        QFETCH(int, stamping);
        for (const int lost : {0, 40}) {
            for (std::uint64_t seed = 1; seed <= 5; ++seed) {
                Random random(seed);
                std::vector<double> stamps;
                for (int i = 0; i < 1000 + lost; ++i)
                    if (i < 600 || i >= 600 + lost)
                        stamps.push_back(std::max(stamps.empty() ? 0 : stamps.back(),
                                                  m_stampings[stamping](i * interval, i, random)));
                const io::Schedule schedule = io::Schedule::of(stamps, 0, m_names[stamping] == "mjd" ? 0.864 : 1);
                QVERIFY(schedule.isEven);
                QCOMPARE(schedule.interval, interval);
                QCOMPARE(schedule.gaps.size(), lost > 0 ? 1U : 0U);
                QVERIFY(lost == 0 || (schedule.gaps[0].before == 600 && schedule.gaps[0].length == lost));
                QVERIFY(!io::RateChange::in(stamps, {}));
            }
        }
    }

    void manyShortGapsAreEachFound_data()
    {
        QTest::addColumn<double>("share");
        for (const double share : {0.2, 0.5, 0.6})
            QTest::addRow("%g", share) << share;
    }

    void manyShortGapsAreEachFound()
    {
        QFETCH(double, share);
        Random random(7);
        std::vector<double> stamps{0};
        std::size_t lost = 0;
        for (int i = 1; i <= 3000; ++i) {
            const bool isLost = i < 3000 && random.uniform() < share;
            lost += isLost ? 1 : 0;
            if (!isLost)
                stamps.push_back(i);
        }
        const io::Schedule schedule = io::Schedule::of(stamps, 0, 1);
        double found = 0;
        for (const io::Schedule::Gap& gap : schedule.gaps)
            found += gap.length;
        QCOMPARE(std::pair(schedule.interval, found), std::pair(1.0, double(lost)));
    }

    void randomArrivalsFitNoGrid()
    {
        Random random(3);
        std::vector<double> stamps{0};
        for (int i = 0; i < 2000; ++i)
            stamps.push_back(stamps.back() - std::log(1 - random.uniform()));
        QVERIFY(!io::Schedule::of(stamps, 0, 1).isEven);
        QVERIFY(!io::RateChange::in(stamps, {}));
    }

    void aServoKeepsItsPowerOfTwo()
    {
        std::vector<double> stamps;
        for (int i = 0; i < 500; ++i)
            stamps.push_back(i * 1.001 / 128);
        QCOMPARE(io::Schedule::of(stamps, 2e-3, 0).interval, 1.0 / 128);
        COMPARE_NEAR(io::Schedule::of(stamps, 0, 1).interval, 1.001 / 128, 1e-12);
    }

    void aSpacingThatChangesGivesItsLongestStretch()
    {
        std::vector<double> stamps{0};
        for (const auto& [count, step] : {std::pair(30, 64), {20, 256}, {90, 1024}})
            for (int i = 0; i < count; ++i)
                stamps.push_back(stamps.back() + step);
        const auto stretchAt = [&](std::optional<double> wanted) {
            const Range range = io::RateChange::in(stamps, wanted).value_or(io::RateChange{}).stretch.value_or(Range{});
            return std::pair(int(range.begin), int(range.end));
        };
        QCOMPARE(stretchAt({}), std::pair(50, 141));
        QCOMPARE(stretchAt(256), std::pair(30, 51));
    }

private:
    std::vector<std::string_view> m_names{"exact", "jitter", "late", "stall", "seconds", "mjd", "bursts"};
    std::vector<Stamping> m_stampings{
        [](double time, int, Random&) { return time; },
        [](double time, int, Random& random) { return time + 0.04 * random.uniform(); },
        [](double time, int i, Random& random) {
            return time + (i > 0 && i < 990 && random.below(12) == 0 ? 0.9 * random.uniform() : 0);
        },
        [](double time, int i, Random&) { return i >= 200 && i < 260 ? 130 : time; },
        [](double time, int, Random&) { return std::floor(time + 1e-9); },
        [](double time, int, Random&) { return 0.864 * std::round(time / 0.864); },
        [](double, int i, Random& random) {
            return 0.005 * (i - i % 10) + 2e-5 * (i % 10) + (i % 10 == 0 ? 0.004 * random.uniform() : 0);
        }};
};

SPECTAU_TEST(ScheduleTest)

} // namespace spectau::test

#include "schedule_test.moc"
