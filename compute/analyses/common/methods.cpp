#include "analyses/common/methods.h"

#include <fmt/core.h>

#include <algorithm>

namespace spectau {

void Methods::add(std::string_view sentence)
{
    text += fmt::format("{}{}.", text.empty() ? "" : " ", sentence);
}

std::string Methods::cite(std::string_view reference)
{
    if (std::ranges::count(references, reference) == 0)
        references.emplace_back(reference);
    return fmt::format("[{}]", std::ranges::find(references, reference) - references.begin() + 1);
}

} // namespace spectau
