#include "device/program.h"

#include "device/queue.h"

#include <fmt/core.h>

namespace spectau::device {

Program::Program(std::shared_ptr<_cl_program> program, std::shared_ptr<Queue> queue)
    : m_program(std::move(program)), m_queue(std::move(queue))
{
}

void Program::setBytes(_cl_kernel* kernel, unsigned index, const void* value, std::size_t size)
{
    if (const cl_int status = clSetKernelArg(kernel, index, size, value); status != CL_SUCCESS)
        check(status, fmt::format("taking argument {} of a kernel", index));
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

void Program::enqueue(_cl_kernel* kernel, std::string_view name, const Grid& grid) const
{
    const std::array<std::size_t, 3> global{grid.groups[0] * grid.groupSize, grid.groups[1], grid.groups[2]};
    const std::array<std::size_t, 3> local{grid.groupSize, 1, 1};
    if (global[0] * global[1] * global[2] == 0)
        return;
    const cl_int status =
        clEnqueueNDRangeKernel(m_queue->handle(), kernel, 3, nullptr, global.data(), local.data(), 0, nullptr, nullptr);
    if (status != CL_SUCCESS)
        check(status, fmt::format("starting the kernel {}", name));
}

} // namespace spectau::device
