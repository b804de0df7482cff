#include "device/workload.h"

#include "device/devices.h"

#include <algorithm>

namespace spectau::device {

bool Workload::isSmallFor(const Device& cpu) const
{
    constexpr double secondsToOpenGpu = 0.8;
    const auto cores = double(cpu.units);
    double seconds = 0;
    for (const Pass& pass : passes)
        seconds += pass.times * std::max(pass.bytes / (8e9 * std::min(cores, 6.0)),
                                         (pass.floatOperations + 2 * pass.doubleOperations) / (40e9 * cores));
    return seconds < secondsToOpenGpu;
}

} // namespace spectau::device
