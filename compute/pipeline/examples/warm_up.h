#pragma once

#include "device/group/device_group.h"

#include <filesystem>
#include <stop_token>

namespace spectau::examples {

/// Fills the cache with the kernels of each field's first job, by running the featured examples in that folder. It does
/// so once for each version and set of devices, and else returns at once. Throws Cancelled on request.
void prepareKernels(const std::filesystem::path& folder, const device::DeviceOptions& devices,
                    const std::stop_token& stop);

} // namespace spectau::examples
