#include "support/devices.h"

#include "base/random.h"
#include "base/text.h"
#include "pipeline/catalog.h"

#include <QTest>

namespace spectau::test {

bool isSimulated()
{
    return contains(device::inventory().devices.at(0).name, "Oclgrind");
}

bool hasDoubles()
{
    return device::chooseDevices(device::inventory(), "auto").at(0).hasDoubles;
}

void addDeviceRows()
{
    QTest::addColumn<QString>("shape");
    QTest::addColumn<bool>("uneven");
    QTest::newRow("GPU shape") << "gpu" << false;
    if (isSimulated() || !hasDoubles())
        return;
    QTest::newRow("CPU shape") << "cpu" << false;
    if (std::ranges::any_of(device::inventory().devices, &device::Device::isCpu))
        QTest::newRow("three uneven blocks") << "cpu" << true;
}

device::DeviceOptions currentDeviceOptions()
{
    QFETCH_GLOBAL(QString, shape);
    QFETCH_GLOBAL(bool, uneven);
    return parsed<device::DeviceOptions>(
        {{"kernels", shape.toStdString()}, {"split", uneven ? "3" : "1"}, {"shares", uneven ? "27,0,73" : "1"}});
}

device::DeviceGroup currentDevices(std::optional<double> megabytes)
{
    device::DeviceOptions options = currentDeviceOptions();
    options.megabytes = megabytes;
    return device::DeviceGroup(options);
}

Result analyse(const std::string& analysis, const Dataset& data, const Settings& settings, const JobControl& control)
{
    device::DeviceGroup devices = currentDevices();
    return Run(devices, control).execute([&](Run& run) {
        return catalog::analysis(analysis).run(data, settings, run);
    });
}

std::vector<double> randomValues(std::size_t count, std::uint64_t seed, double low, double high)
{
    Random random(seed);
    std::vector<double> values(count);
    std::ranges::generate(values, [&] { return random.uniform(low, high); });
    return values;
}

std::vector<double> withGaps(std::vector<double> values, double share)
{
    Random random(99);
    for (std::size_t i = 1; i + 1 < values.size(); ++i)
        values[i] = random.uniform() < share ? missingValue : values[i];
    return values;
}

} // namespace spectau::test
