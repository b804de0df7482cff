#include "device/opencl/queue.h"

#include "base/parallel.h"

#include <cstring>

namespace spectau::device {
namespace {

void copyOnAllCores(std::span<const std::byte> from, std::byte* to)
{
    Pieces(from.size(), 1).forEach([&](std::size_t, Range range) {
        std::memcpy(to + range.begin, &from[range.begin], range.size());
    });
}

} // namespace

Queue::Queue(cl_context context, cl_device_id device, std::size_t slotBytes)
    : m_context(context), m_slotBytes(slotBytes)
{
    cl_int status = CL_SUCCESS;
    m_queue = own(clCreateCommandQueue(context, device, 0, &status), clReleaseCommandQueue);
    check(status, "opening a queue");
}

Queue::~Queue()
{
    for (const Slot& slot : m_slots)
        if (slot.mapped)
            clEnqueueUnmapMemObject(handle(), slot.memory.get(), slot.mapped, 0, nullptr, nullptr);
    clFinish(handle());
}

Queue::Slot& Queue::freeSlot()
{
    Slot& slot = m_slots[m_turn++ % m_slots.size()];
    if (!slot.mapped) {
        cl_int status = CL_SUCCESS;
        slot.memory =
            own(clCreateBuffer(m_context, CL_MEM_ALLOC_HOST_PTR, m_slotBytes, nullptr, &status), clReleaseMemObject);
        check(status, "pinning memory");
        slot.mapped =
            static_cast<std::byte*>(clEnqueueMapBuffer(handle(), slot.memory.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                                       0, m_slotBytes, 0, nullptr, nullptr, &status));
        check(status, "pinning memory");
    }
    if (cl_event sent = slot.sent.get())
        check(clWaitForEvents(1, &sent), "taking data");
    return slot;
}

void Queue::write(cl_mem target, std::size_t offset, std::span<const std::byte> values)
{
    if (isDirect(values.size())) {
        check(
            clEnqueueWriteBuffer(handle(), target, CL_TRUE, offset, values.size(), values.data(), 0, nullptr, nullptr),
            "taking data");
        return;
    }
    for (std::size_t done = 0; done < values.size(); done += m_slotBytes) {
        const auto chunk = values.subspan(done, std::min(m_slotBytes, values.size() - done));
        Slot& slot = freeSlot();
        copyOnAllCores(chunk, slot.mapped);
        cl_event sent = nullptr;
        check(clEnqueueWriteBuffer(handle(), target, CL_FALSE, offset + done, chunk.size(), slot.mapped, 0, nullptr,
                                   &sent),
              "taking data");
        slot.sent = own(sent, clReleaseEvent);
        check(clFlush(handle()), "taking data");
    }
}

void Queue::read(cl_mem source, std::size_t offset, std::span<std::byte> out)
{
    if (isDirect(out.size())) {
        check(clEnqueueReadBuffer(handle(), source, CL_TRUE, offset, out.size(), out.data(), 0, nullptr, nullptr),
              "computing");
        return;
    }
    const auto sizeAt = [&](std::size_t done) { return std::min(m_slotBytes, out.size() - done); };
    const auto ask = [&](std::size_t done) {
        Slot& slot = freeSlot();
        cl_event sent = nullptr;
        check(clEnqueueReadBuffer(handle(), source, CL_FALSE, offset + done, sizeAt(done), slot.mapped, 0, nullptr,
                                  &sent),
              "giving back data");
        slot.sent = own(sent, clReleaseEvent);
        check(clFlush(handle()), "giving back data");
        return &slot;
    };
    const Slot* next = ask(0);
    for (std::size_t done = 0; done < out.size(); done += m_slotBytes) {
        const Slot& arriving = *next;
        if (done + m_slotBytes < out.size())
            next = ask(done + m_slotBytes);
        cl_event sent = arriving.sent.get();
        check(clWaitForEvents(1, &sent), "computing");
        copyOnAllCores({arriving.mapped, sizeAt(done)}, &out[done]);
    }
}

} // namespace spectau::device
