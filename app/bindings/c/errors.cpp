#include "errors.h"

#include "base/error.h"
#include "pipeline/wording.h"

#include <array>

namespace spectau::capi {
namespace {

thread_local std::array<char, 4096> lastError{};

} // namespace

std::string Wording::textOf(const Message& message) const
{
    if (!spell)
        return message.text();
    return pipeline::worded(message, [this](const Parameter& parameter, const Choice* choice) -> std::string {
        const char* text = spell(user, parameter.name.c_str(), choice ? choice->name.c_str() : nullptr);
        return text ? text : parameter.name;
    });
}

spectau_status failure(const Wording& wording) noexcept
{
    const auto keep = [](std::string_view text) { lastError[text.copy(lastError.data(), lastError.size() - 1)] = 0; };
    try {
        const Error error = currentError();
        keep(wording.textOf(error.message()));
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
    return spectau::capi::lastError.data();
}
