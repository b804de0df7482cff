#pragma once

#include "device/group/ranks.h"
#include "device/opencl/devices.h"

namespace spectau::device {

struct DeviceOptions;

/// A device of the job, and the rank that has it. That of another rank has no handle.
struct RankedDevice {
    Device device;
    std::size_t rank;
};

/// The devices that the options name, of every rank in turn. The ranks of a node share out its GPUs.
/// Throws UsageError, DeviceError.
[[nodiscard]] std::vector<RankedDevice> selectDevices(const DeviceOptions& options, const Ranks& ranks,
                                                      const std::optional<Workload>& work);

/// What the model says of the work in this process alone, from what is known of its devices without opening them.
[[nodiscard]] double secondsExpected(const DeviceOptions& options, const Workload& work);

/// Its part of JobClass::devices.
[[nodiscard]] std::string keyOf(const Device& device, Kernels kernels);

/// Of the devices that all the ranks of a node have chosen alike, those that fall to one of them.
[[nodiscard]] std::vector<Device> dealtTo(std::size_t rank, std::size_t ranks, const std::vector<Device>& devices);

} // namespace spectau::device
