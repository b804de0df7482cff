#pragma once

#include "base/large_arrays.h"
#include "base/shared_span.h"
#include "device/opencl/handles.h"

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace spectau::device {

/// Memory for a device's kernels. Copies refer to the same memory. Sizes here are in bytes.
class Memory {
public:
    Memory() = default;

    /// It holds only while the BufferResidency has the buffer in use.
    [[nodiscard]] _cl_mem* handle() const;

    /// As an argument of a kernel that does not write it: a streamed buffer then need not be fetched back.
    [[nodiscard]] Memory onlyRead() const;

    /// Queues a copy of the whole of `source`, which is on the same device.
    void copyFrom(const Memory& source) const;
    void clear() const;

    [[nodiscard]] std::size_t bytes() const { return m_bytes; }
    /// Whether any other Memory refers to it.
    [[nodiscard]] bool isShared() const { return m_allocation.use_count() > 1; }

protected:
    void readBytes(std::span<std::byte> out, std::size_t offset) const;
    void writeBytes(std::span<const std::byte> values, std::size_t offset) const;

private:
    friend class BufferResidency;
    Memory(std::shared_ptr<Allocation> allocation, std::size_t bytes)
        : m_allocation(std::move(allocation)), m_bytes(bytes)
    {
    }

    std::shared_ptr<Allocation> m_allocation;
    std::size_t m_bytes = 0;
    bool m_isOnlyRead = false;
};

template <typename T>
class Buffer : public Memory {
public:
    Buffer() = default;
    explicit Buffer(Memory memory) : Memory(std::move(memory)) {}

    [[nodiscard]] std::size_t size() const { return bytes() / sizeof(T); }

    /// Waits for everything queued before it. Under MPI every rank must make the same reads.
    void read(std::span<T> out, std::size_t first = 0) const
    {
        readBytes(std::as_writable_bytes(out), first * sizeof(T));
    }

    [[nodiscard]] std::vector<T> read() const
    {
        std::vector<T> values = largeVector<T>(size());
        read(values);
        return values;
    }

    /// The values may be changed or freed as soon as this returns.
    void write(std::span<const T> values, std::size_t first = 0) const
    {
        writeBytes(std::as_bytes(values), first * sizeof(T));
    }
};

} // namespace spectau::device
