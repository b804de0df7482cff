#include "base/error.h"

#include <new>

namespace spectau {

Error::Error(ExitStatus status, const Message& message)
    : std::runtime_error(message.text()), m_status(status), m_message(std::make_shared<const Message>(message))
{
}

Error::Error(ExitStatus status, const Phrase& cause) : Error(status, Message{cause}) {}

Message Error::messageWithRemedy(Phrase remedy) const
{
    Message fuller = message();
    fuller.remedy = std::move(remedy);
    return fuller;
}

Message Error::messageAtLine(std::size_t line) const
{
    Message placed = message();
    placed.line = line;
    return placed;
}

Error currentError()
{
    try {
        throw;
    } catch (const Error& error) {
        return error;
    } catch (const std::bad_alloc&) {
        return {ExitStatus::BadData,
                InputError("there is not enough memory for these data").withRemedy("use a part of them").message()};
    } catch (const std::exception& error) {
        return {ExitStatus::BadData, InputError("internal error: {}", std::string_view(error.what())).message()};
    }
}

} // namespace spectau
