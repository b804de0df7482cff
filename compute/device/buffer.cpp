#include "device/buffer.h"

#include "device/queue.h"

namespace spectau::device {

void Memory::copyFrom(const Memory& source) const
{
    if (source.m_bytes > 0)
        check(clEnqueueCopyBuffer(m_queue->handle(), source.handle(), handle(), 0, 0, source.m_bytes, 0, nullptr, nullptr),
              "copying a buffer");
}

void Memory::clear() const
{
    const cl_uint zero = 0;
    const std::size_t pattern = m_bytes % sizeof zero == 0 ? sizeof zero : 1;
    if (m_bytes > 0)
        check(clEnqueueFillBuffer(m_queue->handle(), handle(), &zero, pattern, 0, m_bytes, 0, nullptr, nullptr),
              "clearing a buffer");
}

void Memory::readBytes(std::span<std::byte> out, std::size_t offset) const
{
    if (!out.empty())
        check(
            clEnqueueReadBuffer(m_queue->handle(), handle(), CL_TRUE, offset, out.size(), out.data(), 0, nullptr, nullptr),
            "computing");
}

void Memory::writeBytes(std::span<const std::byte> values, std::size_t offset) const
{
    if (!values.empty())
        m_queue->write(handle(), offset, values);
}

} // namespace spectau::device
