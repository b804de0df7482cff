#include "device/opencl/program.h"

#include "device/group/buffer_residency.h"

#include <fmt/core.h>

namespace spectau::device {
namespace {

std::size_t groupsOf(const Grid& grid)
{
    return grid.groups[0] * grid.groups[1] * grid.groups[2];
}

/// A kernel that has its arguments.
struct Launch {
    cl_command_queue queue;
    cl_kernel kernel;
    std::string_view name;
    Grid grid;

    void start(const std::size_t* offset, const std::array<std::size_t, 3>& items) const
    {
        const std::array<std::size_t, 3> local{grid.groupSize, 1, 1};
        if (const cl_int status =
                clEnqueueNDRangeKernel(queue, kernel, 3, offset, items.data(), local.data(), 0, nullptr, nullptr))
            check(status, fmt::format("starting the kernel {}", name));
    }

    /// The GPU shape's groups lie in one row. The offset tells gridIndex() in the prelude where a slice belongs.
    void startSlice(std::size_t first, std::size_t count) const
    {
        const std::array offset{first * grid.groupSize, grid.groups[0], grid.groups[1]};
        start(offset.data(), {count * grid.groupSize, 1, 1});
    }

    void startInSlices(Pace& pace, std::size_t leastGroups) const
    {
        const std::size_t all = groupsOf(grid);
        const double workOfGroup = grid.work / double(all);
        if (pace.groups(workOfGroup, leastGroups) >= all)
            return startSlice(0, all);
        for (std::size_t first = 0, count = 0; first < all; first += count) {
            const std::size_t most = pace.groups(workOfGroup, leastGroups);
            count = std::min(most, all - first);
            if (pace.needsTiming() && 2 * count > most) {
                check(clFinish(queue), "computing");
                const Stopwatch watch;
                startSlice(first, count);
                check(clFinish(queue), "computing");
                pace.record(workOfGroup * double(count), watch.seconds());
            } else {
                startSlice(first, count);
                check(clFlush(queue), "starting its work"); // Else a driver may join the slices again.
            }
        }
    }
};

} // namespace

Program::Program(std::shared_ptr<_cl_program> program, std::shared_ptr<BufferResidency> residency)
    : m_program(std::move(program)), m_residency(std::move(residency))
{
}

Program::Kernel& Program::find(std::string_view name) const
{
    if (const auto known = m_kernels.find(name); known != m_kernels.end())
        return known->second;
    const std::string text(name);
    cl_int status = CL_SUCCESS;
    auto handle = own(clCreateKernel(m_program.get(), text.c_str(), &status), clReleaseKernel);
    check(status, "looking for the kernel " + text);
    return m_kernels.emplace(text, Kernel{std::move(handle), {}}).first->second;
}

void Program::enqueue(std::string_view name, const Grid& grid, std::span<const Argument> arguments) const
{
    if (groupsOf(grid) == 0)
        return;
    std::vector<const Memory*> buffers;
    for (const Argument& argument : arguments)
        if (argument.buffer)
            buffers.push_back(argument.buffer);
    m_residency->use(buffers, [&](cl_command_queue queue) {
        Kernel& kernel = find(name);
        for (cl_uint index = 0; index < arguments.size(); ++index) {
            const Argument& argument = arguments[index];
            const std::array handle{argument.buffer ? argument.buffer->handle() : nullptr};
            if (const cl_int status = argument.buffer
                                          ? clSetKernelArg(kernel.handle.get(), index, sizeof handle, &handle)
                                          : clSetKernelArg(kernel.handle.get(), index, argument.size, argument.value))
                check(status, fmt::format("taking argument {} of the kernel {}", index, name));
        }
        const Launch launch{queue, kernel.handle.get(), name, grid};
        if (grid.groupSize == 1)
            launch.start(nullptr, grid.groups);
        else
            launch.startInSlices(kernel.pace, m_residency->device().cores());
    });
}

} // namespace spectau::device
