#pragma once

#include "device/opencl/devices.h"

#include <filesystem>
#include <functional>

/// What PoCL, the driver for CPUs, needs from the process. It takes its settings from the environment, and it aborts
/// where another driver would return an error. For this layer's own use.
namespace spectau::device::pocl {

/// Where a package that carries its own libraries has PoCL. Empty if this is no such package.
[[nodiscard]] std::filesystem::path carriedDriver();

/// While one of these lives, the environment has the settings that PoCL reads whenever it builds or launches a kernel.
/// The last one to go takes them out again.
class WorkingSettings {
public:
    WorkingSettings();
    WorkingSettings(const WorkingSettings&) = delete;
    WorkingSettings& operator=(const WorkingSettings&) = delete;
    ~WorkingSettings();
};

/// Calls `listDevices`, which starts the drivers, with PoCL's settings in place only meanwhile. Throws DeviceError if
/// there is too little address space for the drivers.
void startWith(const std::function<void()>& listDevices);

/// Throws DeviceError if the device is PoCL's, and its compiler would abort: with no linker, or too little address
/// space.
void checkCanCompile(const Device& device);

} // namespace spectau::device::pocl
