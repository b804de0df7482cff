#include "device/cost_model/throughput.h"
#include "device/opencl/context.h"
#include "pipeline/catalog.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <numeric>

namespace spectau::test {

class DeviceGroupTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void blocksCoverTheRangeAndNoneIsEmpty()
    {
        const device::DeviceGroup devices = currentDevices();
        for (const std::size_t count : {0, 1, 2, 7, 1000}) {
            std::size_t end = 0;
            for (const device::Block& block : devices.cut(count)) {
                QCOMPARE(block.begin, end);
                QVERIFY(block.size() > 0);
                end = block.end;
            }
            QCOMPARE(end, count);
        }
    }

    void blocksFollowSharesAndCosts()
    {
        const device::DeviceGroup devices({.split = 3, .shares = "1,0,3"});
        QCOMPARE(devices.cut(100).size(), 2U);
        QCOMPARE(devices.cut(100).front().end, 25U);
        QCOMPARE(devices.cut(100, [](std::size_t i) { return double(i * i); }).front().end, 50U);
    }

    void exchangesAgreeOnEveryBlock()
    {
        const device::DeviceGroup devices = currentDevices();
        const device::Partition blocks = devices.cut(93);
        const std::vector<double> values = randomValues(std::size_t{93} * 131, 1);
        const auto rows = blocks.shareRows(SharedSpan<const double>(values), 131);
        QCOMPARE(blocks.gather(rows), values);

        const auto sums = blocks.allocate<double>(131);
        blocks.forEach(
            [&](const device::Block& block) { block.session.sumParts(rows[block], block.size(), 131, sums[block]); });
        blocks.reduce(sums, 131);
        std::vector<double> expected(131);
        for (std::size_t i = 0; i < values.size(); ++i)
            expected[i % 131] += values[i];
        for (const auto& buffer : sums)
            QCOMPARE_LT(relativeDistance(buffer.read(), expected), hasDoubles() ? 1e-14 : 1e-12);
    }

    void aLargeTransferArrivesWholeThroughPinnedMemory()
    {
        // Taken for a card, the device gets copies of its own. Three slots' worth makes one slot serve twice.
        device::Device card = device::inventory().devices.at(0);
        card.isCpu = false;
        const device::DeviceSession session(card, device::Kernels::Auto);
        std::vector<std::uint32_t> values((std::size_t{17} << 20) + 13);
        std::iota(values.begin(), values.end(), 0);
        const auto buffer = session.share(SharedSpan<std::uint32_t>(values));
        QVERIFY(buffer.read() == values);
        std::ranges::reverse(values.begin() + 7, values.end());
        buffer.write(std::span(values).subspan(7), 7);
        QVERIFY(buffer.read() == values);
    }

    void theLimitsThatAreMeasuredCouldBeReal()
    {
        const device::DeviceGroup devices = currentDevices();
        const auto throughput = device::DeviceThroughput::of(devices.cut(1).front().session, 1 << 22, 1);
        // Had the compiler dropped a loop, its rate would be absurd.
        for (const double rate :
             {throughput.bytes, throughput.floatOperations, hasDoubles() ? throughput.doubleOperations : 1})
            QVERIFY(rate > 0 && rate < 1e12 * devices.strength());
    }

    void choosesAmongDevices()
    {
        const device::Inventory machine{
            {{.name = "cpu", .isCpu = true, .hasDoubles = true},
             {.name = "integrated", .isIntegrated = true, .units = 96, .memory = std::size_t{1} << 36},
             {.name = "gpu", .hasDoubles = true, .units = 60, .memory = std::size_t{1} << 34}},
            {}};
        QCOMPARE(device::chooseDevices(machine, "auto").at(0).name, "gpu");
        const auto chosenFor = [&](const std::string& choice, const Shape& shape) {
            const Dataset cube = Tensor::of(Array::blank(shape));
            const device::Workload work = catalog::analysis("ntf").workload(cube, {{"rank", "8"}});
            return device::chooseDevices(machine, choice, work).at(0).name;
        };
        QCOMPARE(chosenFor("auto", {5, 201, 61}), "cpu");
        QCOMPARE(chosenFor("gpu", {5, 201, 61}), "gpu");
        QCOMPARE(chosenFor("auto", {512, 217, 204}), "gpu");
        QCOMPARE(device::chooseDevices(machine, "cpu").at(0).name, "cpu");
        QCOMPARE(device::chooseDevices(machine, "all").size(), 3U);
        QCOMPARE(device::chooseDevices(machine, "1").at(0).name, "integrated");
        const device::Workload ofClock{.needsDoubles = true};
        QCOMPARE(device::chooseDevices(machine, "all", ofClock).size(), 2U);
        QCOMPARE(device::chooseDevices(machine, "1", ofClock).at(0).name, "cpu");
        VERIFY_CONTAINS(failureOf([&] { (void)device::chooseDevices(machine, "0,3"); }), "3: there is no device 3");
        VERIFY_CONTAINS(failureOf([&] { (void)device::chooseDevices(machine, "fastest"); }), "2: --device cannot be");
    }

    void aSliceGrowsOnlyAsFastAsItsTimesVouchFor()
    {
        device::Pace pace;
        const auto first = double(pace.groups(1000, 1));
        pace.record(1000 * first, 1e-6);
        QCOMPARE(double(pace.groups(1000, 1)), 4 * first);
        QVERIFY(pace.needsTiming());
        pace.record(4000 * first, 4 * device::Pace::targetSeconds);
        COMPARE_NEAR(double(pace.groups(1000, 1)), first, 1e-3);
        QCOMPARE(pace.groups(1e15, 7), 7U);
    }

    void aLogThatIgnoresLineDirectivesGetsItsFilesBack()
    {
        const std::string text = "#define A 1\n#line 1 \"a.cl\"\none\n#line 1 \"mine.cl\"\none\ntwo\n";
        QCOMPARE(device::withSourceLines("<kernel>:6:41: error: x\n<kernel>:3:2: note", text),
                 "mine.cl:2:41: error: x\na.cl:1:2: note");
    }

    void binariesAreCachedAndADamagedOneIsRebuilt()
    {
        const Scratch cache;
        const auto compilations = [&](const std::string& source) {
            device::Context context(device::inventory().devices.at(0), cache.path());
            std::size_t count = 0;
            (void)context.program(source, "", [&] { ++count; });
            return count;
        };
        const std::string source = "kernel void set(global int* x) { *x = 1; }";
        QCOMPARE(compilations(source), 1U);
        QCOMPARE(compilations(source), 0U);
        const std::filesystem::path binary = std::filesystem::directory_iterator(cache.path())->path();
        std::filesystem::resize_file(binary, std::filesystem::file_size(binary) / 2);
        QCOMPARE(compilations(source), 1U);
        QCOMPARE(compilations(source + " "), 1U);
        VERIFY_CONTAINS(failureOf([&] { compilations("kernel void f() { nonsense; }"); }), "nonsense");
    }

    void onlyTheProgramsUsedLatelyStayInMemory()
    {
        device::Context context(device::inventory().devices.at(0), {});
        const auto program = [&](std::size_t number) {
            return context.program(fmt::format("kernel void set(global int* x) {{ *x = {}; }}", number), "");
        };
        const auto inUse = program(0);
        const std::weak_ptr askedAgain = program(1);
        const std::weak_ptr oldest = program(2);
        const std::weak_ptr next = program(3);
        for (std::size_t number = 4; number < device::Context::programsKept; ++number)
            (void)program(number);
        QCOMPARE(program(1), askedAgain.lock());
        QVERIFY(!oldest.expired());
        (void)program(device::Context::programsKept);
        QVERIFY(oldest.expired());
        QVERIFY(!next.expired());
        QVERIFY(!askedAgain.expired());
        QCOMPARE(program(0), inUse);
    }
};

SPECTAU_TEST(DeviceGroupTest)

} // namespace spectau::test

#include "device_group_test.moc"
