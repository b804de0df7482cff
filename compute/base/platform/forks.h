#pragma once

namespace spectau::system {

/// Spectau never forks, but a program that loads the library may, and its child must not find a lock held by a thread
/// that it lacks. So `lock` is called before each fork, and `unlock` after it in both processes.
void holdAcrossForks(void (*lock)(), void (*unlock)());

} // namespace spectau::system
