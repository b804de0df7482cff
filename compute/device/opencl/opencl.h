#pragma once

// Private to this folder: no other layer sees the OpenCL headers.

#include <CL/cl.h>

#include <memory>
#include <string_view>
#include <type_traits>

namespace spectau::device {

/// Throws Fault unless the status is CL_SUCCESS. `doing` completes "while ...".
void check(cl_int status, std::string_view doing);

/// Takes over one reference to an OpenCL object.
template <typename Handle>
[[nodiscard]] std::shared_ptr<std::remove_pointer_t<Handle>> own(Handle handle, cl_int(CL_API_CALL* release)(Handle))
{
    return {handle, [release](Handle object) {
                if (object)
                    release(object);
            }};
}

} // namespace spectau::device
