#pragma once

/// A folder of this process alone, from which code can be loaded. It is in memory if that is allowed.
namespace spectau::system {

/// Sets an environment variable to its path, unless the user has set it. No other thread may be running.
void pointAtScratchFolder(const char* variable);

/// Makes it, to be removed when the process ends; and removes those of processes that were killed.
void makeScratchFolder();

} // namespace spectau::system
