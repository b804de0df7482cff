#pragma once

#include "device/cost_model/throughput.h"
#include "device/group/ranks.h"

#include <span>
#include <string>
#include <vector>

namespace spectau::device {

/// A device as the cost model sees it.
struct Worker {
    DeviceThroughput throughput;
    bool isCpu;
    double capacity; ///< Bytes.
    double share = 1;
};

/// What a job will ask of its devices, reckoned from its sizes alone, and the model of how long that takes.
/// docs/devices.md gives the formula.
struct Workload {
    /// One pass over the data, and how often it is made.
    struct Pass {
        double times;
        // Of all devices together.
        double bytes;
        double floatOperations = 0;
        double doubleOperations = 0;
        // Of each device.
        double launches = 2;
        double waits = 1;
        double exchangedBytes = 0; ///< Sent to the others, if there are any.
    };

    std::vector<Pass> passes;
    double dataBytes = 0;   ///< What the devices are given at the start.
    double hostSeconds = 0; ///< What the host does itself, on one core. Its cores and ranks share that.
    bool needsDoubles = false;
    std::string name = {}; ///< Of the analysis and its method. With one, the model learns from the jobs that have run.

    /// Of the passes and the upload.
    [[nodiscard]] double secondsOn(std::span<const Worker> workers, const Ranks::Link& link = {}) const;

    /// Shares in proportion to speed, in thousandths. A worker that would not save a tenth of the time gets none.
    [[nodiscard]] std::vector<double> sharesFor(std::vector<Worker> workers, const Ranks::Link& link = {}) const;
};

} // namespace spectau::device
