#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

namespace spectau {

enum class ExitStatus : std::uint8_t { Done = 0, BadData = 1, Usage = 2, NoDevice = 3, Interrupted = 130 };

/// A failure with a message for the user: the place, the cause and the way out.
class Error : public std::runtime_error {
public:
    Error(ExitStatus status, const std::string& message) : std::runtime_error(message), m_status(status) {}
    [[nodiscard]] ExitStatus status() const { return m_status; }

private:
    ExitStatus m_status;
};

/// Takes its message as fmt::format does. Origin only tells apart the types that share a status.
template <ExitStatus Status, typename Origin>
class FormattedError : public Error {
public:
    template <typename... Args>
    explicit FormattedError(fmt::format_string<Args...> format, Args&&... args)
        : Error(Status, fmt::format(format, std::forward<Args>(args)...))
    {
    }
};

using InputError = FormattedError<ExitStatus::BadData, struct InputOrigin>;
using OutputError = FormattedError<ExitStatus::BadData, struct OutputOrigin>;
using UsageError = FormattedError<ExitStatus::Usage, struct UsageOrigin>;
using DeviceError = FormattedError<ExitStatus::NoDevice, struct DeviceOrigin>;

class Cancelled : public Error {
public:
    Cancelled() : Error(ExitStatus::Interrupted, "interrupted") {}
};

/// The exception being handled, whatever its type, as a message and an exit status. Call it inside a catch block.
[[nodiscard]] Error currentError();

} // namespace spectau
