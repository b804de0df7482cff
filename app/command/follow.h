#pragma once

#include "command/command.h"

namespace spectau::command {

/// Calls `update` whenever the request's log has grown. A pipe or a serial port is first copied to a file, which then
/// stands for it in the request. When such a stream closes, it returns what the last update did; otherwise it ends by
/// throwing Cancelled.
[[nodiscard]] ExitStatus follow(Request request, const Environment& environment,
                                const std::function<ExitStatus(const Request&, const pipeline::Loaded&)>& update);

} // namespace spectau::command
