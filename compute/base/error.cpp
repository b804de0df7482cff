#include "base/error.h"

#include <new>

namespace spectau {

Error currentError()
{
    try {
        throw;
    } catch (const Error& error) {
        return error;
    } catch (const std::bad_alloc&) {
        return {ExitStatus::BadData, "there is not enough memory for these data; use a part of them"};
    } catch (const std::exception& error) {
        return {ExitStatus::BadData, fmt::format("internal error: {}", error.what())};
    }
}

} // namespace spectau
