#pragma once

#include "device/group/rank_placement.h"
#include "device/opencl/devices.h"
#include "device/opencl/program.h"

#include <cstdint>
#include <functional>

namespace spectau::device {

/// The KernelShape to use. Blas is the GPU shape, with CLBlast for every product that can go to it. Auto takes the
/// device's own shape, and on a GPU leaves the large products to CLBlast.
enum class Kernels : std::uint8_t { Auto, Cpu, Gpu, Blas };

/// What DeviceSession::sumParts does with a sum.
struct Summing {
    double scale = 1;
    bool adds = false; ///< To what is there.
};

/// The program of DeviceSession::sumParts.
[[nodiscard]] Source sumsSource(bool usesDoubles);

/// One device of a DeviceGroup, with the queue of the job that the DeviceGroup serves.
class DeviceSession {
public:
    /// It holds `mostBytes` at once, and streams whatever buffers are beyond that. Throws DeviceError.
    DeviceSession(Device device, Kernels kernels, std::size_t mostBytes = SIZE_MAX, RankPlacement placement = {});
    DeviceSession(const DeviceSession&) = delete;
    DeviceSession& operator=(const DeviceSession&) = delete;
    ~DeviceSession();

    [[nodiscard]] const Device& device() const { return m_device; }
    [[nodiscard]] BufferResidency& residency() const { return *m_residency; }
    /// Else it is the stand-in for a device of another rank.
    [[nodiscard]] bool isHere() const;
    /// Whether it has been given any command.
    [[nodiscard]] bool hasWorked() const;
    [[nodiscard]] Kernels kernels() const { return m_kernels; }
    [[nodiscard]] bool hasGpuShape() const { return m_shape.isGpu; }

    /// WIDTH in the kernels: the floats in a `floatv`. It divides 16.
    [[nodiscard]] std::size_t vectorWidth() const { return m_shape.width; }

    /// GROUP in the kernels: 1 in the CPU shape, else 128.
    [[nodiscard]] std::size_t groupSize() const { return m_shape.groupSize(); }

    /// Into how many parts to cut `count` things: enough to fill the device, but none smaller than `least`.
    [[nodiscard]] std::size_t parts(std::size_t count, std::size_t least) const;

    /// Exactly this many groups.
    [[nodiscard]] Grid groups(std::size_t x, std::size_t y = 1, std::size_t z = 1) const;

    /// A grid for a kernel that loops with FOR_EACH over `count` things, each costing about `cost` operations.
    [[nodiscard]] Grid over(std::size_t count, std::size_t cost = 1) const;

    /// The same for FOR_EACH_SUM, over `count` sums of so many `terms`.
    [[nodiscard]] Grid overSums(std::size_t count, std::size_t terms) const;

    /// Throws BuildError, and Fault if the source uses doubles and the device has none.
    [[nodiscard]] Program build(const Source& source);
    /// `notice` is called whenever a program is in no cache, before it is compiled.
    void beforeCompiling(std::function<void()> notice) { m_beforeCompiling = std::move(notice); }
    [[nodiscard]] double secondsBuilding() const { return m_secondsBuilding; }

    /// The bytes that it holds at once.
    [[nodiscard]] std::size_t capacity() const;
    /// What further buffers may take, without any being streamed.
    [[nodiscard]] std::size_t memoryLeft() const;

    /// Not initialised. Throws DeviceError if the device allows no buffer so large.
    template <typename T>
    [[nodiscard]] Buffer<T> allocate(std::size_t count) const
    {
        return Buffer<T>(create(count * sizeof(T), nullptr, nullptr, true));
    }

    /// The values on the device, in place if it can work on the host's memory. Kernels may write them unless T is
    /// const. The host must not touch writable values afterwards.
    template <typename T>
    [[nodiscard]] Buffer<std::remove_const_t<T>> share(const SharedSpan<T>& values) const
    {
        return Buffer<std::remove_const_t<T>>(
            create(values.size_bytes(), values.data(), values.owner(), !std::is_const_v<T>));
    }

    /// The same, and they stay on the device while it has room, so that sharing them again costs no second upload.
    [[nodiscard]] Buffer<float> shareAndKeep(const SharedSpan<const float>& values);

    /// What `queue` has a kernel write to a buffer of `count` values. On a CPU nothing is copied.
    template <typename T, typename Enqueue>
    [[nodiscard]] std::vector<T> computed(std::size_t count, Enqueue queue) const
    {
        const auto values = std::make_shared<std::vector<T>>(largeVector<T>(count));
        const Buffer<T> buffer = m_device.isCpu ? share(SharedSpan<T>(*values, values)) : allocate<T>(count);
        queue(buffer);
        buffer.read(*values);
        return std::move(*values);
    }

    /// Queues out[j] = the sum over `count` parts, in a fixed order, of parts[part * length + j].
    template <typename T>
    void sumParts(const Buffer<T>& partial, std::size_t count, std::size_t length, const Buffer<double>& out,
                  Summing summing = {})
    {
        sums().launch(std::is_same_v<T, float> ? "sumFloatParts" : "sumParts", overSums(length, count), partial, count,
                      length, summing.scale, int(summing.adds), out);
    }

    /// Starts what is queued, without waiting.
    void flush() const;
    void finish() const;

private:
    struct Kept {
        const void* values;
        Memory buffer;
    };

    [[nodiscard]] const Program& sums();
    [[nodiscard]] Memory create(std::size_t bytes, const void* values, std::shared_ptr<const void> owner,
                                bool writable) const;

    Device m_device;
    Kernels m_kernels;
    KernelShape m_shape;
    std::shared_ptr<BufferResidency> m_residency;
    mutable std::vector<Kept> m_kept;
    std::unique_ptr<Program> m_sums;
    std::function<void()> m_beforeCompiling;
    double m_secondsBuilding = 0;
};

} // namespace spectau::device
