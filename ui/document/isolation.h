#pragma once

#include "analyses/common/run.h"

namespace spectau::ui {

/// Runs a vertex program in a child spectau-cli, which a request to stop kills. On a CPU device a program's stray write
/// or endless loop would otherwise end or hang the window. Throws what the child reports, and InputError for a crash.
[[nodiscard]] Result runInChild(const Dataset& data, const Settings& parameters, const Settings& deviceOptions,
                                const std::stop_token& cancel);

} // namespace spectau::ui
