// Puts the programs' large arrays on huge pages. Touching a fresh array costs a fault for every page, which for a quick
// analysis takes longer than the arithmetic.

#include "base/system.h"

#include <cstdlib>
#include <new>

#ifndef __SANITIZE_ADDRESS__ // The sanitizer pairs its own forms of new and delete.

void* operator new(std::size_t bytes)
{
    constexpr std::size_t large = 1 << 20; // Rounding up to whole pages at most doubles it.
    void* memory = bytes >= large ? spectau::system::hugePagesFor(bytes) : std::malloc(bytes > 0 ? bytes : 1);
    if (!memory)
        throw std::bad_alloc();
    return memory;
}

void operator delete(void* memory) noexcept
{
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept
{
    std::free(memory);
}

#endif
