#pragma once

#include "analyses/common/run.h"

namespace spectau {

/// Runs an analysis on the devices that `deviceOptions` names. If one fails, it starts again in a new context, with
/// smaller blocks or on another device, and the result warns of that. Afterwards `deviceOptions` holds the options with
/// which a rerun gives the same bits. Throws DeviceError if no device is left, and under MPI for any fault.
[[nodiscard]] Result runOnDevices(device::DeviceOptions& deviceOptions, const device::Workload& workload,
                                  const JobControl& control, const std::function<Result(Run&)>& analysis);

} // namespace spectau
