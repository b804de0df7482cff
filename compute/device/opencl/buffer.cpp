#include "device/opencl/buffer.h"

#include "device/group/buffer_residency.h"

namespace spectau::device {

_cl_mem* Memory::handle() const
{
    return m_allocation ? m_allocation->memory.get() : nullptr;
}

Memory Memory::onlyRead() const
{
    Memory view = *this;
    view.m_isOnlyRead = true;
    return view;
}

void Memory::copyFrom(const Memory& source) const
{
    const Memory from = source.onlyRead();
    if (from.m_bytes > 0)
        m_allocation->residency->use(std::array{this, &from}, [&](cl_command_queue queue) {
            check(clEnqueueCopyBuffer(queue, from.handle(), handle(), 0, 0, from.m_bytes, 0, nullptr, nullptr),
                  "copying a buffer");
        });
}

void Memory::clear() const
{
    const cl_uint zero = 0;
    const std::size_t pattern = m_bytes % sizeof zero == 0 ? sizeof zero : 1;
    if (m_bytes > 0)
        m_allocation->residency->use(std::array{this}, [&](cl_command_queue queue) {
            check(clEnqueueFillBuffer(queue, handle(), &zero, pattern, 0, m_bytes, 0, nullptr, nullptr),
                  "clearing a buffer");
        });
}

void Memory::readBytes(std::span<std::byte> out, std::size_t offset) const
{
    if (!out.empty())
        m_allocation->residency->read(*this, out, offset);
}

void Memory::writeBytes(std::span<const std::byte> values, std::size_t offset) const
{
    if (!values.empty())
        m_allocation->residency->write(*this, values, offset);
}

} // namespace spectau::device
