#include "analyses/common/progress.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau {

std::string TimeLeft::after(const Progress& progress, double now)
{
    if (!progress.fraction)
        return {};
    if (!m_firstFraction) {
        m_firstFraction = progress.fraction;
        m_firstTime = now;
    }
    const double done = *progress.fraction - *m_firstFraction;
    if (now - m_firstTime < 1 || done <= 0)
        return {};
    const double seconds = (now - m_firstTime) * (1 - *progress.fraction) / done;
    return fmt::format("{} {} left", progress.mayEndEarly ? "at most" : "about", roughly(seconds));
}

std::string roughly(double seconds)
{
    const auto [unit, length] = seconds < 100       ? std::pair("s", 1)
                                : seconds < 6000    ? std::pair("min", 60)
                                : seconds < 172'800 ? std::pair("h", 3600)
                                                    : std::pair("days", 86400);
    return fmt::format("{:.0f} {}", std::ceil(seconds / length), unit);
}

} // namespace spectau
