#pragma once

#include "base/error.h"
#include "device/cost_model/workload.h"
#include "device/opencl/handles.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace spectau::device {

struct Device {
    _cl_device_id* id = nullptr;
    std::string name;
    std::string platform;
    std::string driver;        ///< The versions of the platform and the driver: a binary is valid for these alone.
    bool isCpu = false;        ///< It computes in the host's memory.
    bool isIntegrated = false; ///< A GPU that shares the host's memory.
    bool hasDoubles = false;
    std::size_t units = 1;
    std::size_t lanes = 128;           ///< Of a GPU: the floats that one compute unit multiplies at once.
    std::size_t narrowestSubgroup = 0; ///< Of an Intel GPU: the fewest items that can share a thread's registers.
    std::size_t memory = 0;
    std::size_t largestBuffer = 0;
    std::size_t floatsInVector = 1;
    std::size_t number = 0; ///< As --device names it.

    /// "CPU", "GPU" or "Integrated GPU".
    [[nodiscard]] const char* kind() const;
    /// What buffers may take: it leaves the driver a tenth.
    [[nodiscard]] std::size_t capacity() const { return memory / 10 * 9; }
    /// The cores of a CPU. For a GPU, its lanes in 128s, since the makers' compute units differ sixteenfold.
    [[nodiscard]] std::size_t cores() const { return isCpu ? units : std::max<std::size_t>(units * lanes / 128, 1); }
};

/// The refusal of work that needs so many bytes at once, on a device that may hold only `capacity`.
[[nodiscard]] DeviceError tooLittleMemory(const Device& device, std::size_t needed, std::size_t capacity);

struct Inventory {
    std::vector<Device> devices;     ///< Numbered from 0, as --device names them.
    std::vector<std::string> advice; ///< Drivers that failed, or that are installed but not registered.
};

/// Asks the drivers on the first call, which can take a second. A broken driver never hides the others.
[[nodiscard]] const Inventory& inventory();

/// The devices that a --device value names, the best first: discrete GPUs, integrated ones, and then CPUs. For auto
/// that is the best GPU, unless the `work` is too small to repay opening it. Work that needs float64 leaves out the
/// devices that lack it, and if that is all of them, takes the best other. Throws UsageError for a malformed value, and
/// DeviceError if none fits.
[[nodiscard]] std::vector<Device> chooseDevices(const Inventory& available, const std::string& choice,
                                                const std::optional<Workload>& work = {});

/// The name of the host's processor, as its OpenCL driver has it.
[[nodiscard]] std::string hostName(const Inventory& available);

/// `parts` devices that share a CPU: sub-devices where it has the cores and can be divided, else itself many times.
[[nodiscard]] std::vector<Device> splitDevice(const Device& whole, std::size_t parts);

} // namespace spectau::device
