#include "errors.h"

#include "base/error.h"

#include <array>

namespace spectau::capi {
namespace {

thread_local std::array<char, 4096> message{};

} // namespace

spectau_status failure() noexcept
{
    const auto keep = [](std::string_view text) { message[text.copy(message.data(), message.size() - 1)] = 0; };
    try {
        const Error error = currentError();
        keep(error.what());
        return spectau_status(error.status());
    } catch (...) {
        keep("there is not enough memory");
        return SPECTAU_BAD_DATA;
    }
}

void require(const void* pointer, const char* name)
{
    if (!pointer)
        throw UsageError("the {} is NULL", name);
}

} // namespace spectau::capi

const char* spectau_last_error(void)
{
    return spectau::capi::message.data();
}
