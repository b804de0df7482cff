#include "io/limits.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>

namespace spectau::io {

void checkExpansion(std::size_t unpacked, std::size_t packed)
{
    constexpr std::size_t alwaysAllowed = 512 << 20;
    constexpr std::size_t mostTimes = 250;
    if (unpacked > alwaysAllowed && unpacked / mostTimes > packed)
        throw InputError("{} of it would become {} MB, and beyond {} MB the limit is {} to 1.",
                         pluralise(packed, "byte"), grouped(unpacked >> 20), alwaysAllowed >> 20, mostTimes)
            .withRemedy("If it is not damaged, unpack it, or save it without compression");
}

std::size_t mostDeclared(std::size_t fileSize)
{
    return std::min<std::size_t>(1'000'000 + 16 * fileSize, INT32_MAX);
}

} // namespace spectau::io
