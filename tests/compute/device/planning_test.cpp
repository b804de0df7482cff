#include "device/group/device_group.h"
#include "device/group/device_selection.h"
#include "support/registry.h"

#include <QTemporaryDir>

namespace spectau::test {
namespace {

using device::Worker;
using device::Workload;

constexpr double ample = 1e12;
constexpr Worker card{{1e12, 2e13, 1e13, 2e10, 5e-6, 2e-5}, false, ample};
constexpr Worker halfCard{{5e11, 1e13, 5e12, 2e10, 5e-6, 2e-5}, false, ample};
constexpr Worker laptop{{2e10, 2e11, 1e11, 5e9, 5e-6, 5e-5}, true, ample};

Workload reading(double bytes)
{
    return {{{.times = 1000, .bytes = bytes, .exchangedBytes = 8000}}, bytes};
}

} // namespace

class PlanningTest : public QObject {
    Q_OBJECT

private slots:
    void sharesFollowSpeedAndWhatWouldNotHelpGetsNone()
    {
        QCOMPARE(reading(8e9).sharesFor({laptop, halfCard, card}), (std::vector<double>{0, 333, 667}));
        QCOMPARE(reading(1e6).sharesFor({halfCard, card}), (std::vector<double>{0, 1000}));
        QCOMPARE(std::ranges::count(reading(8e11).sharesFor(std::vector(16, card)), 0.0), 0);
    }

    void theModelAddsUploadStreamingAndExchange()
    {
        const Workload work = reading(8e9);
        const double alone = work.secondsOn(std::array{card});
        COMPARE_NEAR(alone, 8e9 / 2e10 + 1000 * (8e9 / 1e12 / 0.9 + 2 * 5e-6 + 2e-5), 1e-12);
        Worker small = card;
        small.capacity = 2e9;
        COMPARE_NEAR(work.secondsOn(std::array{small}), 1000 * 6e9 / 2e10, 0.01);
        const double together = work.secondsOn(std::array{card, card});
        QVERIFY(together > alone / 2 && together < alone / 1.9);
        COMPARE_NEAR(work.secondsOn(std::array{card, card}, {.seconds = 1e-3}) - together, 2.0, 1e-9);
    }

    void estimatesLearnFromLikeJobs()
    {
        const QTemporaryDir cache;
        const auto restore = qScopeGuard([before = qgetenv("XDG_CACHE_HOME")] { qputenv("XDG_CACHE_HOME", before); });
        qputenv("XDG_CACHE_HOME", cache.path().toLocal8Bit());
        const device::JobClass job{"ntf", "a card"};
        device::noteTime(job, 0.001, 0.01);
        QCOMPARE(device::corrected(job, 1), 1.0);
        device::noteTime(job, 1, 4);
        COMPARE_NEAR(device::corrected(job, 100), 400.0, 1e-9);
        device::noteTime(job, 100, 50);
        device::noteTime(job, 1, 1);
        COMPARE_NEAR(device::corrected(job, 1.2), 2.4, 1e-9);
        COMPARE_NEAR(device::corrected(job, 1000), 500.0, 1e-9);
        device::noteTime(job, 0.001, 0.16); // As on a busy machine.
        device::noteTime(job, 0.001, 0.01);
        COMPARE_NEAR(device::corrected(job, 0.001), 0.04, 1e-9);
        QCOMPARE(device::corrected({"pca", "a card"}, 1), 1.0);
        QCOMPARE(device::corrected({"ntf", "another"}, 1), 1.0);
    }

    void theRanksOfANodeShareOutItsCards()
    {
        const auto dealt = [](std::size_t rank, std::size_t ranks, std::string_view devices) {
            std::vector<device::Device> all;
            for (const char letter : devices)
                all.push_back({.name = {letter}, .isCpu = letter == 'c'});
            std::string names;
            for (const device::Device& device : device::dealtTo(rank, ranks, all))
                names += device.name;
            return names;
        };
        QCOMPARE(dealt(1, 2, "WXYZ"), "XZ");
        QCOMPARE(dealt(2, 3, "XY"), "X");
        QCOMPARE(dealt(0, 2, "Xc"), "Xc");
        QCOMPARE(dealt(1, 2, "Xc"), "c");
        QCOMPARE(dealt(0, 1, "XYc"), "XYc");
    }

    void blocksFitTheMemoryAndARefusalNamesTheLeast()
    {
        constexpr std::size_t megabyte = 1 << 20;
        const auto footprint = [](const device::DeviceSession&, Range rows) {
            const std::size_t heavy = rows.begin <= 40 && rows.end > 40 ? 2 * megabyte : 0;
            return device::MemoryFootprint{megabyte + heavy + rows.size() * megabyte / 4, 0};
        };
        const device::DeviceGroup devices({.megabytes = 3.25});
        std::size_t end = 0;
        for (const device::Block& block : devices.cutToFit(100, footprint)) {
            QCOMPARE(std::exchange(end, block.end), block.begin);
            QCOMPARE_LE(footprint(block.session, {block.begin, block.end}).all, 13 * megabyte / 4);
        }
        QCOMPARE(end, 100U);
        QCOMPARE(devices.cutToFit(9, footprint).size(), 1U);
        VERIFY_CONTAINS(failureOf([&] { (void)device::DeviceGroup({.megabytes = 1.1}).cutToFit(100, footprint); }),
                        "--device-memory 3.25 or more");
    }

    void sharesMustMatchTheDevices()
    {
        for (const char* shares : {"1", "1,-1", "0,0", "1,x"})
            VERIFY_CONTAINS(failureOf([&] { const device::DeviceGroup devices({.split = 2, .shares = shares}); }),
                            "2: --shares cannot be");
    }
};

SPECTAU_TEST(PlanningTest)

} // namespace spectau::test

#include "planning_test.moc"
