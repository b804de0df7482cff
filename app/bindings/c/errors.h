#pragma once

#include "spectau.h"

namespace spectau::capi {

/// Keeps the message of the exception being handled as this thread's last error.
spectau_status failure() noexcept;

/// Throws UsageError if a pointer is null.
void require(const void* pointer, const char* name);

/// No exception may leave a C function.
template <typename Action>
spectau_status statusOf(Action action) noexcept
{
    try {
        action();
        return SPECTAU_OK;
    } catch (...) {
        return failure();
    }
}

} // namespace spectau::capi
