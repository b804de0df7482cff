#pragma once

#include <cstddef>

namespace spectau::device {

class DeviceSession;
struct Device;
struct Source;

/// The best that a device was seen to do, by kernels that do nothing else.
struct DeviceThroughput {
    // In a second.
    double bytes; ///< Read from its memory.
    double floatOperations;
    double doubleOperations;
    double uploadedBytes;
    // In seconds.
    double launch; ///< Of a kernel that does nothing, among others.
    double wait;   ///< For a few bytes to be read back.

    /// The kernels that measure it.
    [[nodiscard]] static Source source(bool usesDoubles);

    /// Reads a buffer of so many bytes, which should be well above the caches. Each figure is the best of `rounds`.
    [[nodiscard]] static DeviceThroughput of(DeviceSession& session, std::size_t bytes, int rounds);

    /// What an earlier run has measured, or else what is usual for a device of its kind and size. It opens no device.
    [[nodiscard]] static DeviceThroughput expected(const Device& device);
    /// Those, after measuring again if that is due. The bandwidth is measured only if the session may hold 512 MB.
    [[nodiscard]] static DeviceThroughput calibrated(DeviceSession& session);
};

} // namespace spectau::device
