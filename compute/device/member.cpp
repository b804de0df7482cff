#include "device/member.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "device/context.h"
#include "device/queue.h"
#include "kernels/embedded.h"

#include <algorithm>
#include <bit>

namespace spectau::device {
namespace {

constexpr std::size_t pinnedSlotBytes = 32 << 20;

using Owner = std::shared_ptr<const void>;

/// A buffer made on host memory holds that memory until the driver has let go of it, queued kernels included.
void CL_CALLBACK releaseOwner(cl_mem /*buffer*/, void* owner)
{
    delete static_cast<Owner*>(owner);
}

std::string included(const std::string& path)
{
    return fmt::format("#line 1 \"{}\"\n{}\n", path, embeddedSource("kernels/" + path));
}

} // namespace

Member::Member(Device device, Kernels kernels, std::size_t mostBytes)
    : m_device(std::move(device)), m_kernels(kernels), m_mostBytes(mostBytes), m_context(Context::of(m_device)),
      m_queue(std::make_shared<Queue>(m_context.handle(), m_device.id, m_device.isCpu ? 0 : pinnedSlotBytes))
{
}

Member::~Member()
{
    clFinish(m_queue->handle());
}

std::size_t Member::vectorWidth() const
{
    if (hasGpuShape())
        return 4;
    return m_device.floatsInVector >= 16 ? 16 : 8;
}

std::size_t Member::groupSize() const
{
    return hasGpuShape() ? std::bit_floor(std::min<std::size_t>(m_device.largestGroup, 128)) : 1;
}

std::size_t Member::parts(std::size_t count, std::size_t least) const
{
    return std::clamp<std::size_t>(count / std::max<std::size_t>(least, 1), 1,
                                   m_device.units * (hasGpuShape() ? 8 : 4));
}

Grid Member::groups(std::size_t x, std::size_t y, std::size_t z) const
{
    return {{x, y, z}, groupSize()};
}

Grid Member::over(std::size_t count, std::size_t cost) const
{
    constexpr std::size_t worthAThread = 8192;
    return groups(parts(count, hasGpuShape() ? groupSize() : divideUp(worthAThread, std::max<std::size_t>(cost, 1))));
}

Program Member::build(const Source& source)
{
    const Stopwatch watch;
    std::map<std::string, std::size_t> constants = source.constants;
    constants.insert({{"GPU_SHAPE", hasGpuShape()},
                      {"WIDTH", vectorWidth()},
{"HALF_WIDTH", vectorWidth() / 2},
                      {"GROUP", groupSize()},
                      {"ON_POCL_CPU", m_device.isCpu && contains(m_device.platform, "Portable Computing")}});
    std::string text;
    for (const auto& [name, value] : constants)
        text += fmt::format("#define {} {}\n", name, value);
    text += included("common/prelude.cl");
    for (std::size_t i = 0; i < source.files.size(); ++i) {
        std::string path = source.files[i];
        if (const std::size_t star = path.find('*'); star != std::string::npos)
            path.replace(star, 1, hasGpuShape() ? "gpu" : "cpu");
        text += included(path) + (i == 0 ? source.inserted : "");
    }
    // Never -cl-fast-relaxed-math: NaN marks missing values, and it may remove the tests for it.
    Program program(m_context.program(text, "-cl-std=CL1.2 -cl-denorms-are-zero -w", m_beforeCompiling), m_queue);
    m_secondsBuilding += watch.seconds();
    return program;
}

const Program& Member::sums()
{
    if (!m_sums)
        m_sums = std::make_unique<Program>(build({{"common/sums.cl"}}));
    return *m_sums;
}

void Member::sumParts(const Buffer<double>& partial, std::size_t count, std::size_t length, const Buffer<double>& out)
{
    sums().launch("sumParts", over(length, count), partial, count, length, out);
}

void Member::addParts(const Buffer<float>& partial, std::size_t count, std::size_t length, double scale,
                      const Buffer<double>& out)
{
    sums().launch("addFloatParts", over(length, count), partial, count, length, scale, out);
}

void Member::finish() const
{
    check(clFinish(m_queue->handle()), "computing");
}

void Member::flush() const
{
    check(clFlush(m_queue->handle()), "starting its work");
}

std::size_t Member::memoryLeft() const
{
    const std::size_t most = std::min(m_mostBytes, m_device.memory / 10 * 9);
    return most - std::min(most, *m_bytesInUse);
}

Memory Member::create(std::size_t bytes, const void* values, Owner owner, bool writable) const
{
    if (bytes > m_device.largestBuffer)
        throw DeviceError("the data need a buffer of {} MB, and {} allows {} MB; choose another with --device",
                          grouped(bytes >> 20), m_device.name, grouped(m_device.largestBuffer >> 20));
    if (*m_bytesInUse + bytes > m_mostBytes)
        throw DeviceError(
            "this analysis needs over {:.1f} MB on {}, and --device-memory allows {:.1f}; raise that, or use less data",
            double(*m_bytesInUse + bytes) / (1 << 20), m_device.name, double(m_mostBytes) / (1 << 20));
    if (m_device.isCpu && !values) {
        const std::shared_ptr<void> memory = system::allocate(bytes);
        values = memory.get();
        owner = memory;
    }
    void* host = bytes > 0 && m_device.isCpu ? const_cast<void*>(values) : nullptr;
    const cl_mem_flags flags = (writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY) | (host ? CL_MEM_USE_HOST_PTR : 0);

    // OpenCL has no empty buffer.
    cl_int status = CL_SUCCESS;
    auto buffer =
        own(clCreateBuffer(m_context.handle(), flags, bytes > 0 ? bytes : 8, host, &status), clReleaseMemObject);
    check(status, "making a buffer");
    if (host)
        check(clSetMemObjectDestructorCallback(buffer.get(), releaseOwner, new Owner(std::move(owner))),
              "making a buffer");
    *m_bytesInUse += bytes;
    const auto release = [buffer, inUse = m_bytesInUse, bytes](_cl_mem*) { *inUse -= bytes; };
    Memory memory(std::shared_ptr<_cl_mem>(buffer.get(), release), m_queue, bytes);
    if (values && !host)
        memory.writeBytes({static_cast<const std::byte*>(values), bytes}, 0);
    return memory;
}

} // namespace spectau::device
