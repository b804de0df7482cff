#pragma once

#include "base/error.h"
#include "command/command.h"

namespace spectau::command {

/// `spectau-cli run`. A result or a file that fails does not stop the others; the status is then that of bad data.
[[nodiscard]] ExitStatus runProject(const Request& request, const Environment& environment);

} // namespace spectau::command
