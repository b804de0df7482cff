#include "device/group/buffer_residency.h"

#include "base/text.h"
#include "device/opencl/context.h"

#include <algorithm>
#include <cstring>

namespace spectau::device {
namespace {

std::size_t pinnedSlotBytes(const Device& device)
{
    return device.isCpu || device.isIntegrated ? 0 : 32 << 20;
}

using Owner = std::shared_ptr<const void>;

/// A buffer made on host memory holds that memory until the driver has let go of it, queued kernels included.
void CL_CALLBACK releaseOwner(cl_mem /*buffer*/, void* owner)
{
    delete static_cast<Owner*>(owner);
}

void giveHostMemory(Allocation& allocation)
{
    const std::shared_ptr<void> memory = system::allocate(allocation.bytes);
    allocation.host = static_cast<std::byte*>(memory.get());
    allocation.owner = memory;
}

} // namespace

BufferResidency::BufferResidency(Device device, bool hasGpuShape, std::size_t capacity, RankPlacement placement)
    : m_device(std::move(device)), m_hasGpuShape(hasGpuShape), m_capacity(capacity), m_placement(std::move(placement))
{
    if (m_placement.isHere())
        answeringFor([&] {
            m_context = Context::of(m_device);
            m_queue.emplace(m_context->handle(), m_device.id, pinnedSlotBytes(m_device));
        });
}

bool BufferResidency::canUseInPlace(const void* values, bool isWritable) const
{
    // The GPU shape loads aligned vectors, and a mapped file may start at any offset.
    if (m_hasGpuShape && reinterpret_cast<std::uintptr_t>(values) % 16 != 0)
        return false;
    // An integrated GPU's driver may still keep a copy, and then the host would not see what kernels write.
    return m_device.isCpu || (m_device.isIntegrated && values && !isWritable);
}

Memory BufferResidency::create(std::size_t bytes, const void* values, Owner owner, bool isWritable)
{
    if (bytes > m_device.largestBuffer)
        throw DeviceError("the data need a buffer of {} MB, and {} allows {} MB", grouped(bytes >> 20), m_device.name,
                          grouped(m_device.largestBuffer >> 20))
            .withRemedy("choose another with --device");
    Allocation made{shared_from_this(),
                    bytes,
                    isWritable,
                    canUseInPlace(values, isWritable),
                    static_cast<std::byte*>(const_cast<void*>(values)),
                    std::move(owner)};
    if (made.isInPlace && !values && m_placement.isHere())
        giveHostMemory(made);
    m_allocated += bytes;
    return Memory({new Allocation(std::move(made)),
                   [](Allocation* allocation) {
                       allocation->residency->drop(*allocation);
                       allocation->residency->m_allocated -= allocation->bytes;
                       delete allocation;
                   }},
                  bytes);
}

void BufferResidency::drop(Allocation& allocation)
{
    if (std::exchange(allocation.memory, nullptr)) {
        std::erase(m_present, &allocation);
        m_held -= allocation.bytes;
    }
}

/// A solver goes round its blocks, so what was used last is needed again latest. But the very last may still be in use.
void BufferResidency::evictOne(std::uint64_t now)
{
    std::vector<Allocation*> idle;
    std::ranges::copy_if(m_present, std::back_inserter(idle),
                         [&](const Allocation* each) { return each->lastUse < now; });
    const std::size_t largest = std::ranges::max(idle, {}, &Allocation::bytes)->bytes;
    std::erase_if(idle, [&](const Allocation* each) { return 2 * each->bytes < largest; });
    std::ranges::sort(idle, std::greater(), &Allocation::lastUse);
    Allocation& leaving = *idle[std::min<std::size_t>(1, idle.size() - 1)];

    if (cl_event ended = leaving.lastUseEnded.get())
        check(clWaitForEvents(1, &ended), "computing");
    else
        check(clFinish(m_queue->handle()), "computing");
    if (std::exchange(leaving.isAhead, false) && !leaving.isInPlace && leaving.bytes > 0) {
        if (!leaving.host)
            giveHostMemory(leaving);
        m_queue->read(leaving.memory.get(), 0, {leaving.host, leaving.bytes});
    }
    drop(leaving);
}

void BufferResidency::bring(Allocation& allocation, std::uint64_t now)
{
    while (m_held + allocation.bytes > m_capacity)
        evictOne(now);
    m_held += allocation.bytes;
    void* inPlace = allocation.isInPlace && allocation.bytes > 0 ? allocation.host : nullptr;
    const cl_mem_flags flags =
        (allocation.isWritable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY) | (inPlace ? CL_MEM_USE_HOST_PTR : 0);
    cl_int status = CL_SUCCESS;
    // OpenCL has no empty buffer.
    auto memory =
        own(clCreateBuffer(m_context->handle(), flags, allocation.bytes > 0 ? allocation.bytes : 8, inPlace, &status),
            clReleaseMemObject);
    check(status, "making a buffer");
    if (inPlace) {
        check(clSetMemObjectDestructorCallback(memory.get(), releaseOwner, new Owner(allocation.owner)),
              "making a buffer");
    } else if (allocation.host && allocation.bytes > 0) {
        if (!m_transfers)
            m_transfers.emplace(m_context->handle(), m_device.id, pinnedSlotBytes(m_device));
        check(clFlush(m_queue->handle()), "starting its work");
        m_transfers->write(memory.get(), 0, {allocation.host, allocation.bytes});
        check(clFinish(m_transfers->handle()), "taking data");
        if (allocation.isWritable && m_allocated <= m_capacity) { // It will stay, so the host's copy can go.
            allocation.host = nullptr;
            allocation.owner = nullptr;
            allocation.isAhead = true;
        }
    }
    allocation.memory = std::move(memory);
    m_present.push_back(&allocation);
}

void BufferResidency::use(std::span<const Memory* const> buffers, const Enqueue& enqueue)
{
    const std::uint64_t now = ++m_uses;
    if (!m_placement.isHere())
        return;
    std::size_t needed = 0;
    for (const Memory* buffer : buffers)
        needed += std::exchange(buffer->m_allocation->lastUse, now) < now ? buffer->m_bytes : 0;
    if (needed > m_capacity)
        throw tooLittleMemory(m_device, needed, m_capacity);

    answeringFor([&] {
        for (const Memory* buffer : buffers) {
            Allocation& allocation = *buffer->m_allocation;
            if (!allocation.memory)
                bring(allocation, now);
            allocation.isAhead |= allocation.isWritable && !buffer->m_isOnlyRead;
        }
        enqueue(m_queue->handle());
        std::shared_ptr<_cl_event> ended;
        if (m_allocated > m_capacity) {
            cl_event marker = nullptr;
            check(clEnqueueMarkerWithWaitList(m_queue->handle(), 0, nullptr, &marker), "computing");
            ended = own(marker, clReleaseEvent);
        }
        for (const Memory* buffer : buffers)
            buffer->m_allocation->lastUseEnded = ended;
    });
}

void BufferResidency::read(const Memory& buffer, std::span<std::byte> out, std::size_t offset)
{
    const Allocation& allocation = *buffer.m_allocation;
    const Memory viewed = buffer.onlyRead();
    if (m_placement.isHere() && !allocation.memory && allocation.host)
        std::memmove(out.data(), allocation.host + offset, out.size());
    else
        use(std::array{&viewed}, [&](cl_command_queue) { m_queue->read(buffer.handle(), offset, out); });
    if (m_placement.ranks.count() > 1) {
        m_placement.finishOwn();
        m_placement.ranks.broadcast(out, m_placement.rank);
    }
}

void BufferResidency::write(const Memory& buffer, std::span<const std::byte> values, std::size_t offset)
{
    const Allocation& allocation = *buffer.m_allocation;
    if (m_placement.isHere() && !allocation.memory && allocation.host)
        std::memcpy(allocation.host + offset, values.data(), values.size());
    else
        use(std::array{&buffer}, [&](cl_command_queue) { m_queue->write(buffer.handle(), offset, values); });
}

void BufferResidency::flush() const
{
    if (m_queue)
        answeringFor([&] { check(clFlush(m_queue->handle()), "starting its work"); });
}

void BufferResidency::finish() const
{
    if (m_queue)
        answeringFor([&] { check(clFinish(m_queue->handle()), "computing"); });
}

} // namespace spectau::device
