#pragma once

#include "base/message.h"

#include <cstdint>
#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

namespace spectau {

enum class ExitStatus : std::uint8_t { Done = 0, BadData = 1, Usage = 2, NoDevice = 3, NoPass = 4, Interrupted = 130 };

/// A failure with a message for the user: see base/message.h.
class Error : public std::runtime_error {
public:
    Error(ExitStatus status, const Message& message);
    Error(ExitStatus status, const Phrase& cause);

    [[nodiscard]] ExitStatus status() const { return m_status; }
    /// what() has it as the command line says it.
    [[nodiscard]] const Message& message() const { return *m_message; }

protected:
    /// The same message with one part added.
    [[nodiscard]] Message messageWithRemedy(Phrase remedy) const;
    [[nodiscard]] Message messageAtLine(std::size_t line) const;

private:
    ExitStatus m_status;
    std::shared_ptr<const Message> m_message; ///< Copying an exception must not throw.
};

/// Takes its cause as Phrase::format does. Origin only tells apart the types that share a status.
///
///     throw InputError("{} is no date", word).withRemedy("give --dates day-first").atLine(7);
template <ExitStatus Status, typename Origin>
class FormattedError : public Error {
public:
    explicit FormattedError(const Message& message) : Error(Status, message) {}

    template <typename... Args>
    explicit FormattedError(fmt::format_string<Args...> cause, Args&&... args)
        : Error(Status, Phrase::format(cause, std::forward<Args>(args)...))
    {
    }

    template <typename... Args>
    [[nodiscard]] FormattedError withRemedy(fmt::format_string<Args...> remedy, Args&&... args) const
    {
        return FormattedError(messageWithRemedy(Phrase::format(remedy, std::forward<Args>(args)...)));
    }

    [[nodiscard]] FormattedError atLine(std::size_t line) const { return FormattedError(messageAtLine(line)); }
    [[nodiscard]] FormattedError within(std::string place) const
    {
        return FormattedError(message().within(std::move(place)));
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
