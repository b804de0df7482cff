#pragma once

#include <vector>

namespace spectau::device {

struct Device;

/// What a job will ask of its devices, reckoned from its sizes alone.
struct Workload {
    /// One pass over the data, and how often it is made. All figures are of one pass, on all devices together.
    struct Pass {
        double times;
        double bytes;
        double floatOperations = 0;
        double doubleOperations = 0;
    };

    std::vector<Pass> passes;

    /// Whether a CPU would be done by the time that a GPU had been opened and given the data. It goes by the rates that
    /// any processor reaches, so it opens no device, and gives the same answer every time.
    [[nodiscard]] bool isSmallFor(const Device& cpu) const;
};

} // namespace spectau::device
