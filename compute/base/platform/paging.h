#pragma once

#include <cstddef>
#include <span>

/// What the keepers of large arrays need from the system.
namespace spectau::system {

/// Asks for huge pages wherever whole ones fit into this memory, and brings in the pages at its ends at once.
void bringPages(std::span<std::byte> memory);

/// Spectau never forks, but a program that loads the library may, and its child must not find a lock held by a thread
/// that it lacks. So `lock` is called before each fork, and `unlock` after it in both processes.
void holdAcrossForks(void (*lock)(), void (*unlock)());

} // namespace spectau::system
