#pragma once

#include "base/parameters.h"

namespace spectau::capi {

/// All that a command can be given. Throws UsageError if there is no such command.
[[nodiscard]] std::vector<Parameter> optionsOf(const std::string& command);

/// Throws DeviceError in a forked child of a process that has called it: a driver would hang there.
void noteUseOfDevices();

} // namespace spectau::capi
