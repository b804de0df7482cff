#pragma once

#include "analyses/common/analysis.h"

#include <QVariant>

namespace spectau::test {

/// For initTestCase_data(): makes every test of a class run in the CPU shape, in the GPU shape, and on three members
/// with uneven shares, one of them nothing. Under Oclgrind, or without float64, it is the GPU shape alone.
void addDeviceRows();

/// Whether the device is Oclgrind's, on which only small sizes end in time.
[[nodiscard]] bool isSimulated();

/// Whether the device that the tests run on has float64.
[[nodiscard]] bool hasDoubles();

[[nodiscard]] device::DeviceOptions currentDeviceOptions();
/// The device group of the current row.
[[nodiscard]] device::DeviceGroup currentDevices(std::optional<double> megabytes = {});

/// Runs an analysis on the device group of the current row.
[[nodiscard]] Result analyse(const std::string& analysis, const Dataset& data, const Settings& settings,
                             const JobControl& control = {});

[[nodiscard]] std::vector<double> randomValues(std::size_t count, std::uint64_t seed, double low = 0, double high = 1);

/// The same values with about that share of them missing.
[[nodiscard]] std::vector<double> withGaps(std::vector<double> values, double share);

} // namespace spectau::test
