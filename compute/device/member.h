#pragma once

#include "device/devices.h"
#include "device/program.h"

#include <cstdint>

namespace spectau::device {

class Context;

/// The CPU shape of a kernel has groups of one item, long runs and explicit vectors.
/// The GPU shape has many items that read adjacent values and share local memory.
enum class KernelShape : std::uint8_t { Cpu, Gpu };

/// One device of a Team, with the queue of the job that the Team serves.
class Member {
public:
    /// Its buffers together may take `mostBytes`.
    Member(Device device, KernelShape shape, std::size_t mostBytes = SIZE_MAX);
    Member(const Member&) = delete;
    Member& operator=(const Member&) = delete;
    ~Member();

    [[nodiscard]] const Device& device() const { return m_device; }
    [[nodiscard]] bool hasGpuShape() const { return m_shape == KernelShape::Gpu; }

    /// WIDTH in the kernels: the floats in a `floatv`. It divides 16.
    [[nodiscard]] std::size_t vectorWidth() const;

    /// GROUP in the kernels: 1 in the CPU shape, else a power of two.
    [[nodiscard]] std::size_t groupSize() const;

    /// Into how many parts to cut `count` things: enough to fill the device, but none smaller than `least`.
    [[nodiscard]] std::size_t parts(std::size_t count, std::size_t least) const;

    /// Exactly this many groups.
    [[nodiscard]] Grid groups(std::size_t x, std::size_t y = 1, std::size_t z = 1) const;

    /// A grid for a kernel that loops with FOR_EACH over `count` things, each costing about `cost` operations.
    [[nodiscard]] Grid over(std::size_t count, std::size_t cost = 1) const;

    [[nodiscard]] Program build(const Source& source);
    [[nodiscard]] double secondsBuilding() const { return m_secondsBuilding; }

    [[nodiscard]] std::size_t memoryLimit() const { return m_mostBytes; }
    /// The bytes that further buffers may take: within its limit, and leaving the driver a tenth of the device.
    [[nodiscard]] std::size_t memoryLeft() const;

    /// Not initialised. Throws DeviceError if the device cannot hold it.
    template <typename T>
    [[nodiscard]] Buffer<T> allocate(std::size_t count) const
    {
        return Buffer<T>(create(count * sizeof(T), nullptr, nullptr, true));
    }

    /// The values on the device: in place on a CPU, copied otherwise. Kernels may write them unless T is const.
    /// The host must not touch writable values afterwards.
    template <typename T>
    [[nodiscard]] Buffer<std::remove_const_t<T>> share(const SharedSpan<T>& values) const
    {
        return Buffer<std::remove_const_t<T>>(
            create(values.size_bytes(), values.data(), values.owner(), !std::is_const_v<T>));
    }

    /// Queues out[j] = the sum over `count` parts, in order, of parts[part * length + j].
    void sumParts(const Buffer<double>& partial, std::size_t count, std::size_t length, const Buffer<double>& out);

    /// Starts what is queued, without waiting.
    void flush() const;

private:
    [[nodiscard]] Memory create(std::size_t bytes, const void* values, std::shared_ptr<const void> owner,
                                bool writable) const;

    Device m_device;
    KernelShape m_shape;
    std::size_t m_mostBytes;
    std::shared_ptr<std::size_t> m_bytesInUse = std::make_shared<std::size_t>();
    Context& m_context;
    std::shared_ptr<_cl_command_queue> m_queue;
    std::unique_ptr<Program> m_sums;
    double m_secondsBuilding = 0;
};

} // namespace spectau::device
