#include "device/group/device_session.h"

#include "base/parallel.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "device/group/buffer_residency.h"
#include "device/opencl/context.h"
#include "kernels/embedded.h"

#include <algorithm>
#include <bit>

namespace spectau::device {
namespace {

std::string included(const std::string& path)
{
    return fmt::format("#line 1 \"{}\"\n{}\n", path, embeddedSource("kernels/" + path));
}

} // namespace

DeviceSession::DeviceSession(Device device, Kernels kernels, std::size_t mostBytes, RankPlacement placement)
    : m_device(std::move(device)), m_kernels(kernels),
      m_residency(
          std::make_shared<BufferResidency>(m_device, std::min(mostBytes, m_device.capacity()), std::move(placement)))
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

std::size_t DeviceSession::vectorWidth() const
{
    if (hasGpuShape())
        return 4;
    return m_device.floatsInVector >= 16 ? 16 : 8;
}

std::size_t DeviceSession::groupSize() const
{
    return hasGpuShape() ? std::bit_floor(std::min<std::size_t>(m_device.largestGroup, 128)) : 1;
}

std::size_t DeviceSession::parts(std::size_t count, std::size_t least) const
{
    return std::clamp<std::size_t>(count / std::max<std::size_t>(least, 1), 1,
                                   m_device.units * (hasGpuShape() ? 8 : 4));
}

Grid DeviceSession::groups(std::size_t x, std::size_t y, std::size_t z) const
{
    return {{x, y, z}, groupSize()};
}

Grid DeviceSession::over(std::size_t count, std::size_t cost) const
{
    constexpr std::size_t worthAThread = 8192;
    return groups(parts(count, hasGpuShape() ? groupSize() : divideUp(worthAThread, std::max<std::size_t>(cost, 1))));
}

Program DeviceSession::build(const Source& source)
{
    if (!isHere())
        return {nullptr, m_residency};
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
    Program program;
    m_residency->answeringFor([&] {
        program = {m_residency->context().program(text, "-cl-std=CL1.2 -cl-denorms-are-zero -w", m_beforeCompiling),
                   m_residency};
    });
    m_secondsBuilding += watch.seconds();
    return program;
}

const Program& DeviceSession::sums()
{
    if (!m_sums)
        m_sums = std::make_unique<Program>(build({{"common/sums.cl"}}));
    return *m_sums;
}

void DeviceSession::sumParts(const Buffer<double>& partial, std::size_t count, std::size_t length,
                             const Buffer<double>& out)
{
    sums().launch("sumParts", over(length, count), partial, count, length, out);
}

void DeviceSession::addParts(const Buffer<float>& partial, std::size_t count, std::size_t length, double scale,
                             const Buffer<double>& out)
{
    sums().launch("addFloatParts", over(length, count), partial, count, length, scale, out);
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
    return capacity() - std::min(capacity(), m_residency->allocatedBytes());
}

Memory DeviceSession::create(std::size_t bytes, const void* values, std::shared_ptr<const void> owner,
                             bool writable) const
{
    return m_residency->create(bytes, values, std::move(owner), writable);
}

} // namespace spectau::device
