#include "device/opencl/opencl.h"

#include "device/opencl/fault.h"

namespace spectau::device {

void check(cl_int status, std::string_view doing)
{
    switch (status) {
    case CL_SUCCESS:
        return;
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_RESOURCES:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE:
        throw Fault({.cause = fmt::format("the device ran out of memory or resources while {} (OpenCL error {})", doing,
                                          status),
                     .remedy = "choose another with --device"},
                    true);
    default:
        throw Fault({.cause = fmt::format("the device failed while {} (OpenCL error {})", doing, status),
                     .remedy = "choose another with --device"},
                    false);
    }
}

} // namespace spectau::device
