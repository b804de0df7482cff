#pragma once

// Private to this folder, as opencl.h is.

#include "device/group/rank_placement.h"
#include "device/opencl/buffer.h"
#include "device/opencl/devices.h"
#include "device/opencl/fault.h"
#include "device/opencl/queue.h"

#include <optional>
#include <vector>

namespace spectau::device {

class Context;

/// What a Memory refers to. It comes to the device when it is first used, and leaves again if others need its room.
struct Allocation {
    std::shared_ptr<BufferResidency> residency;
    std::size_t bytes;
    bool isWritable;
    bool isInPlace;  ///< The device works on the host's memory, and gets no copy.
    std::byte* host; ///< Its values while it is not on the device, or is in place. Null if it has none yet.
    std::shared_ptr<const void> owner;
    std::shared_ptr<_cl_mem> memory = {};
    bool isAhead = false; ///< The device has changed its copy.
    std::uint64_t lastUse = 0;
    std::shared_ptr<_cl_event> lastUseEnded = {};
};

/// One session's buffers, and the queue of its work.
///
/// The buffers together may be larger than the device: only those of one command must fit at once. They are brought in
/// on a second queue, while the command before still runs.
class BufferResidency : public std::enable_shared_from_this<BufferResidency> {
public:
    using Enqueue = std::function<void(cl_command_queue)>;

    BufferResidency(Device device, bool hasGpuShape, std::size_t capacity, RankPlacement placement);

    [[nodiscard]] const Device& device() const { return m_device; }
    [[nodiscard]] Context& context() const { return *m_context; }
    [[nodiscard]] const RankPlacement& placement() const { return m_placement; }
    [[nodiscard]] std::size_t capacity() const { return m_capacity; }
    [[nodiscard]] std::size_t allocatedBytes() const { return m_allocated; }
    [[nodiscard]] bool hasWorked() const { return m_uses > 0; }

    /// `values` may be null. Throws DeviceError if the device allows no buffer so large.
    [[nodiscard]] Memory create(std::size_t bytes, const void* values, std::shared_ptr<const void> owner,
                                bool isWritable);

    /// Brings the buffers to the device, and lets `enqueue` queue a command on them. Throws DeviceError.
    void use(std::span<const Memory* const> buffers, const Enqueue& enqueue);
    void read(const Memory& buffer, std::span<std::byte> out, std::size_t offset);
    void write(const Memory& buffer, std::span<const std::byte> values, std::size_t offset);

    /// Runs `action`, and adds to any Fault that it is this device's.
    template <typename Action>
    void answeringFor(Action action) const
    {
        try {
            action();
        } catch (Fault& fault) {
            fault.device = m_device.number;
            fault.session = m_placement.session;
            fault.heldBytes = m_held;
            throw;
        }
    }

    void flush() const;
    void finish() const;

private:
    [[nodiscard]] bool canUseInPlace(const void* values, bool isWritable) const;
    void bring(Allocation& allocation, std::uint64_t now);
    void evictOne(std::uint64_t now);
    void drop(Allocation& allocation);

    Device m_device;
    bool m_hasGpuShape;
    std::size_t m_capacity;
    RankPlacement m_placement;
    std::shared_ptr<Context> m_context;
    std::optional<Queue> m_queue, m_transfers;
    std::vector<Allocation*> m_present;
    std::size_t m_allocated = 0;
    std::size_t m_held = 0;
    std::uint64_t m_uses = 0;
};

} // namespace spectau::device
