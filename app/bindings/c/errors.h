#pragma once

#include "base/message.h"
#include "spectau.h"

namespace spectau::capi {

/// How a job's caller names options: see spectau_job_set_wording().
struct Wording {
    spectau_wording spell = nullptr;
    void* user = nullptr;

    [[nodiscard]] std::string textOf(const Message& message) const;
};

/// Keeps the message of the exception being handled as this thread's last error.
spectau_status failure(const Wording& wording) noexcept;

/// Throws UsageError if a pointer is null.
void require(const void* pointer, const char* name);

/// No exception may leave a C function.
template <typename Action>
spectau_status statusOf(Action action, const Wording& wording = {}) noexcept
{
    try {
        action();
        return SPECTAU_OK;
    } catch (...) {
        return failure(wording);
    }
}

} // namespace spectau::capi
