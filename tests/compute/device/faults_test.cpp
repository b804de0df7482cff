#include "analyses/common/fault_recovery.h"
#include "pipeline/catalog.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <CL/cl.h>
#include <dlfcn.h>

namespace {

/// Is asked before each launch, and returns the error that it meets, or 0.
std::function<int()> sabotage;

} // namespace

/// The test program's own definition stands in front of the driver's.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                         const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                                         const cl_event* events, cl_event* event)
{
    static auto* const real =
        reinterpret_cast<decltype(clEnqueueNDRangeKernel)*>(dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel"));
    const int error = sabotage ? sabotage() : 0;
    return error != 0 ? error : real(queue, kernel, dimensions, offset, global, local, count, events, event);
}

namespace spectau::test {

class FaultsTest : public QObject {
    Q_OBJECT

    static constexpr int outOfMemory = -4;
    static constexpr int invalidQueue = -36;

private slots:
    void cleanup() { sabotage = {}; }

    void aDeviceThatRunsOutOfMemoryGetsSmallerBlocks()
    {
        device::DeviceOptions deviceOptions{.device = "cpu"};
        const Result unharmed = analysed(deviceOptions);
        failOnce(outOfMemory);
        const Result result = analysed(deviceOptions);
        VERIFY_CONTAINS(textOf(result.warnings), "ran out of memory, so the job started again with blocks that fit");
        QVERIFY(deviceOptions.megabytes);
        QCOMPARE_LT(relativeDistance(scoresOf(result), scoresOf(unharmed)), 1e-4);
        QCOMPARE(scoresOf(analysed(deviceOptions)), scoresOf(result));
    }

    void theOthersTakeOverFromADeviceThatFails()
    {
        device::DeviceOptions deviceOptions{.device = "cpu", .split = 2};
        const Result unharmed = analysed(deviceOptions);
        failOnce(invalidQueue);
        const Result result = analysed(deviceOptions);
        VERIFY_CONTAINS(textOf(result.warnings), "because the device failed while starting the kernel");
        QCOMPARE(unharmed.devices.size(), 2U);
        QCOMPARE(result.devices.size(), 1U);
        QCOMPARE_LT(relativeDistance(scoresOf(result), scoresOf(unharmed)), 1e-4);
        QCOMPARE(scoresOf(analysed(deviceOptions)), scoresOf(result));
    }

    void aDeviceOutsideTheGroupTakesOver()
    {
        if (device::chooseDevices(device::inventory(), "all").size() < 2)
            QSKIP("There is one device");
        device::DeviceOptions deviceOptions{.device = "0"};
        const Result unharmed = analysed(deviceOptions);
        failOnce(invalidQueue);
        const Result result = analysed(deviceOptions);
        QCOMPARE(deviceOptions.device, "1");
        QCOMPARE(result.devices, std::vector{device::inventory().devices[1].name});
        QCOMPARE_LT(relativeDistance(scoresOf(result), scoresOf(unharmed)), 1e-4);
    }

    void theJobEndsWhenNoDeviceIsLeft()
    {
        for (const int error : {outOfMemory, invalidQueue}) {
            device::DeviceOptions deviceOptions{.device = "cpu", .split = 2};
            sabotage = [error] { return error; };
            VERIFY_CONTAINS(failureOf([&] { (void)analysed(deviceOptions); }), QString("(OpenCL error %1)").arg(error));
        }
    }

private:
    static void failOnce(int error)
    {
        sabotage = [error, launches = 0]() mutable { return ++launches == 9 ? error : 0; };
    }

    static std::vector<double> scoresOf(const Result& result) { return result.table("scores").values.toVector(); }

    static Result analysed(device::DeviceOptions& deviceOptions)
    {
        const Dataset table = Table::numbered(Array(randomValues(std::size_t{2001} * 33, 1), {2001, 33}));
        const Settings settings{{"components", "2"}, {"iterations", "5"}, {"tolerance", "0"}};
        const Analysis& pca = catalog::analysis("pca");
        return runOnDevices(deviceOptions, pca.workload(table, settings), {},
                            [&](Run& run) { return pca.run(table, settings, run); });
    }
};

SPECTAU_TEST(FaultsTest)

} // namespace spectau::test

#include "faults_test.moc"
