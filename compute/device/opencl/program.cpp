#include "device/opencl/program.h"

#include "device/group/buffer_residency.h"

#include <fmt/core.h>

namespace spectau::device {

Program::Program(std::shared_ptr<_cl_program> program, std::shared_ptr<BufferResidency> residency)
    : m_program(std::move(program)), m_residency(std::move(residency))
{
}

_cl_kernel* Program::find(std::string_view name) const
{
    if (const auto known = m_kernels.find(name); known != m_kernels.end())
        return known->second.get();
    const std::string text(name);
    cl_int status = CL_SUCCESS;
    auto kernel = own(clCreateKernel(m_program.get(), text.c_str(), &status), clReleaseKernel);
    check(status, "looking for the kernel " + text);
    return m_kernels.emplace(text, std::move(kernel)).first->second.get();
}

void Program::enqueue(std::string_view name, const Grid& grid, std::span<const Argument> arguments) const
{
    const std::array<std::size_t, 3> global{grid.groups[0] * grid.groupSize, grid.groups[1], grid.groups[2]};
    const std::array<std::size_t, 3> local{grid.groupSize, 1, 1};
    if (global[0] * global[1] * global[2] == 0)
        return;
    std::vector<const Memory*> buffers;
    for (const Argument& argument : arguments)
        if (argument.buffer)
            buffers.push_back(argument.buffer);
    m_residency->use(buffers, [&](cl_command_queue queue) {
        cl_kernel kernel = find(name);
        for (cl_uint index = 0; index < arguments.size(); ++index) {
            const Argument& argument = arguments[index];
            const std::array handle{argument.buffer ? argument.buffer->handle() : nullptr};
            if (const cl_int status = argument.buffer ? clSetKernelArg(kernel, index, sizeof handle, &handle)
                                                      : clSetKernelArg(kernel, index, argument.size, argument.value))
                check(status, fmt::format("taking argument {} of the kernel {}", index, name));
        }
        if (const cl_int status =
                clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, global.data(), local.data(), 0, nullptr, nullptr))
            check(status, fmt::format("starting the kernel {}", name));
    });
}

} // namespace spectau::device
