// Takes the programs' large arrays from the page pool.

#include "base/pages.h"

#include <cstdlib>
#include <new>

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) // They pair their own forms of new and delete.

using spectau::PagePool;

void* operator new(std::size_t bytes)
{
    if (bytes >= PagePool::leastBytes)
        return PagePool::shared().take(bytes);
    void* memory = std::malloc(bytes > 0 ? bytes : 1);
    if (!memory)
        throw std::bad_alloc();
    return memory;
}

void operator delete(void* memory) noexcept
{
    if (!PagePool::shared().giveBack(memory))
        std::free(memory);
}

void operator delete(void* memory, std::size_t bytes) noexcept
{
    if (bytes >= PagePool::leastBytes)
        operator delete(memory);
    else
        std::free(memory);
}

#endif
