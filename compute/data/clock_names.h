#pragma once

#include "base/platform/system.h"

#include <algorithm>

namespace spectau {

/// The pattern that a user means among these names. Where there are satellites such as G01, G* is those, and not also
/// a ground station such as GUAM.
[[nodiscard]] inline std::string patternOfClocks(std::string_view typed, const std::vector<std::string>& names)
{
    const std::string satellites = std::string(typed.substr(0, 1)) + "[0-9][0-9]";
    const auto isSatellite = [&](const std::string& name) { return system::fitsPattern(name, satellites); };
    return typed.size() == 2 && typed[1] == '*' && std::ranges::any_of(names, isSatellite) ? satellites
                                                                                           : std::string(typed);
}

} // namespace spectau
