#pragma once

#include "base/shared_span.h"
#include "device/handles.h"

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace spectau::device {

/// Memory on a device, with the queue that uses it. Copies refer to the same memory. Sizes here are in bytes.
class Memory {
public:
    Memory() = default;
    Memory(std::shared_ptr<_cl_mem> memory, std::shared_ptr<Queue> queue, std::size_t bytes)
        : m_memory(std::move(memory)), m_queue(std::move(queue)), m_bytes(bytes)
    {
    }

    [[nodiscard]] _cl_mem* handle() const { return m_memory.get(); }

    /// Queues a copy of the whole of `source`, which is on the same device.
    void copyFrom(const Memory& source) const;
    void clear() const;
    /// The values may be changed or freed as soon as this returns.
    void writeBytes(std::span<const std::byte> values, std::size_t offset) const;

protected:
    [[nodiscard]] std::size_t bytes() const { return m_bytes; }
    void readBytes(std::span<std::byte> out, std::size_t offset) const;

private:
    std::shared_ptr<_cl_mem> m_memory;
    std::shared_ptr<Queue> m_queue;
    std::size_t m_bytes = 0;
};

template <typename T>
class Buffer : public Memory {
public:
    Buffer() = default;
    explicit Buffer(Memory memory) : Memory(std::move(memory)) {}

    [[nodiscard]] std::size_t size() const { return bytes() / sizeof(T); }

    /// Waits for everything queued before it.
    void read(std::span<T> out, std::size_t first = 0) const
    {
        readBytes(std::as_writable_bytes(out), first * sizeof(T));
    }

    [[nodiscard]] std::vector<T> read() const
    {
        std::vector<T> values(size());
        read(values);
        return values;
    }

    void write(std::span<const T> values, std::size_t first = 0) const
    {
        writeBytes(std::as_bytes(values), first * sizeof(T));
    }
};

} // namespace spectau::device
