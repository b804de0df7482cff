#include "device/opencl/pace.h"

#include <algorithm>

namespace spectau::device {

std::size_t Pace::groups(double workOfGroup, std::size_t least) const
{
    return std::max(least, std::size_t(std::min(m_affordable / std::max(workOfGroup, 1.0), 1e12)));
}

void Pace::record(double work, double seconds)
{
    // A short slice may have held only the cheap groups, so it does not vouch for one that is far longer.
    constexpr double mostGrowth = 4;
    const double growth = targetSeconds / std::max(seconds, 1e-9);
    if (growth < mostGrowth) {
        m_affordable = work * growth;
        m_sinceSettled.emplace();
    } else {
        m_affordable = std::max(m_affordable, work * mostGrowth);
        m_sinceSettled.reset();
    }
}

} // namespace spectau::device
