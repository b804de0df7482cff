#include "base/large_arrays.h"

#include "base/pages.h"
#include "base/platform/paging.h"

#include <new>

namespace spectau {

void* takeBytes(std::size_t bytes)
{
    return PagePool::suits(bytes) ? PagePool::shared().take(bytes) : ::operator new(bytes);
}

void giveBackBytes(void* memory, std::size_t bytes) noexcept
{
    if (PagePool::suits(bytes))
        PagePool::shared().giveBack(memory);
    else
        ::operator delete(memory);
}

void expectFilling(void* memory, std::size_t bytes)
{
    if (PagePool::suits(bytes))
        system::bringPages({static_cast<std::byte*>(memory), bytes});
}

} // namespace spectau
