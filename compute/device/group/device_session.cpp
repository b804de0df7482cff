#include "device/group/device_session.h"

#include "base/parallel.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "device/group/buffer_residency.h"
#include "device/opencl/context.h"

#include <algorithm>
#include <bit>

namespace spectau::device {
namespace {

KernelShape shapeFor(const Device& device, Kernels kernels)
{
    if (kernels == Kernels::Cpu && !device.hasDoubles)
        throw DeviceError("{} has no float64, which the CPU shape needs", device.name)
            .withRemedy("leave out --kernels");
    KernelShape shape{.isGpu = kernels == Kernels::Auto ? !device.isCpu || !device.hasDoubles : kernels != Kernels::Cpu,
                      .narrowestSubgroup = device.narrowestSubgroup,
                      .isOnPoclCpu = device.isCpu && contains(device.platform, "Portable Computing"),
                      .isOnSimulator = contains(device.platform, "Oclgrind")};
    if (!shape.isGpu)
        shape.width = device.floatsInVector >= 16 ? 16 : 8;
    return shape;
}

} // namespace

Source sumsSource(bool usesDoubles)
{
    return {.files = {"common/sums.cl"}, .usesDoubles = usesDoubles};
}

DeviceSession::DeviceSession(Device device, Kernels kernels, std::size_t mostBytes, RankPlacement placement)
    : m_device(std::move(device)), m_kernels(kernels), m_shape(shapeFor(m_device, kernels)),
      m_residency(std::make_shared<BufferResidency>(m_device, m_shape.isGpu, std::min(mostBytes, m_device.capacity()),
                                                    std::move(placement)))
{
}

DeviceSession::~DeviceSession() = default;

bool DeviceSession::isHere() const
{
    return m_residency->placement().isHere();
}

bool DeviceSession::hasWorked() const
{
    return m_residency->hasWorked();
}

std::size_t DeviceSession::parts(std::size_t count, std::size_t least) const
{
    // A small GPU gets more groups than fill it, so that a long launch can be cut into short slices.
    constexpr std::size_t leastOnGpu = 256;
    const std::size_t filling = m_device.units * (hasGpuShape() ? 8 : 4);
    return std::clamp<std::size_t>(count / std::max<std::size_t>(least, 1), 1,
                                   m_device.isCpu ? filling : std::max(filling, leastOnGpu));
}

Grid DeviceSession::groups(std::size_t x, std::size_t y, std::size_t z) const
{
    return {{x, y, z}, groupSize()};
}

Grid DeviceSession::over(std::size_t count, std::size_t cost) const
{
    constexpr std::size_t worthAThread = 8192;
    const std::size_t least = hasGpuShape() ? groupSize() : divideUp(worthAThread, std::max<std::size_t>(cost, 1));
    return groups(parts(count, least)).doing(double(count) * double(cost));
}

Grid DeviceSession::overSums(std::size_t count, std::size_t terms) const
{
    if (!hasGpuShape())
        return over(count, terms);
    const std::size_t slices = std::min<std::size_t>(std::bit_ceil(divideUp(terms, 16)), 32); // As slicesFor().
    return groups(parts(divideUp(count * slices, groupSize()), 1)).doing(4 * double(count) * double(terms));
}

Program DeviceSession::build(const Source& source)
{
    if (!isHere())
        return {nullptr, m_residency};
    const Stopwatch watch;
    Program program;
    m_residency->answeringFor([&] {
        if (source.usesDoubles && !m_device.hasDoubles)
            throw Fault(
                {.cause = "this job needs float64, which the device lacks", .remedy = "choose another with --device"},
                false);
        program = {m_residency->context().program(source.text(m_shape), source.options(m_shape), m_beforeCompiling),
                   m_residency};
    });
    m_secondsBuilding += watch.seconds();
    return program;
}

const Program& DeviceSession::sums()
{
    if (!m_sums)
        m_sums = std::make_unique<Program>(build(sumsSource(m_device.hasDoubles)));
    return *m_sums;
}

void DeviceSession::finish() const
{
    m_residency->finish();
}

void DeviceSession::flush() const
{
    m_residency->flush();
}

std::size_t DeviceSession::capacity() const
{
    return m_residency->capacity();
}

std::size_t DeviceSession::memoryLeft() const
{
    std::size_t taken = m_residency->allocatedBytes();
    for (const Kept& kept : m_kept)
        taken -= kept.buffer.isShared() ? 0 : kept.buffer.bytes();
    return capacity() - std::min(capacity(), taken);
}

Buffer<float> DeviceSession::shareAndKeep(const SharedSpan<const float>& values)
{
    Buffer<float> buffer = share(values);
    if (!buffer.isShared())
        m_kept.push_back({values.data(), buffer});
    return buffer;
}

Memory DeviceSession::create(std::size_t bytes, const void* values, std::shared_ptr<const void> owner,
                             bool writable) const
{
    for (const Kept& kept : m_kept)
        if (kept.values == values && kept.buffer.bytes() == bytes && !writable)
            return kept.buffer;
    if (m_residency->allocatedBytes() + bytes > capacity())
        m_kept.clear();
    return m_residency->create(bytes, values, std::move(owner), writable);
}

} // namespace spectau::device
