#pragma once

// Private to this folder, as opencl.h is.

#include "device/opencl/opencl.h"
#include "device/opencl/pocl.h"

#include <array>
#include <span>

namespace spectau::device {

/// One job's in-order queue on a device.
///
/// A driver moves ordinary memory several times more slowly than pinned memory. So a large transfer to or from a device
/// with memory of its own passes through two pinned slots: while one is on its way, the host copies the other.
class Queue {
public:
    /// With `slotBytes` of 0 every transfer is direct.
    Queue(cl_context context, cl_device_id device, std::size_t slotBytes);
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    ~Queue();

    [[nodiscard]] cl_command_queue handle() const { return m_queue.get(); }

    /// The values may be changed or freed as soon as this returns.
    void write(cl_mem target, std::size_t offset, std::span<const std::byte> values);
    /// Waits for everything queued before it.
    void read(cl_mem source, std::size_t offset, std::span<std::byte> out);

private:
    struct Slot {
        std::shared_ptr<_cl_mem> memory;
        std::byte* mapped = nullptr;
        std::shared_ptr<_cl_event> sent;
    };

    [[nodiscard]] bool isDirect(std::size_t bytes) const { return m_slotBytes == 0 || bytes < m_slotBytes / 2; }
    [[nodiscard]] Slot& freeSlot();

    pocl::WorkingSettings m_settings; ///< First, so that they outlast all that is queued.
    cl_context m_context;
    std::shared_ptr<_cl_command_queue> m_queue;
    std::size_t m_slotBytes;
    std::array<Slot, 2> m_slots;
    std::size_t m_turn = 0;
};

} // namespace spectau::device
