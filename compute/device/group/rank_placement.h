#pragma once

#include "device/group/ranks.h"

#include <functional>

namespace spectau::device {

/// Where a session sits in its device group.
///
/// Every rank runs the same solver on all the sessions. One that belongs to another rank is a stand-in: it holds and
/// computes nothing, and a read from it receives what its own rank sends on coming to the same read.
struct RankPlacement {
    std::size_t session = 0;
    std::size_t rank = 0;
    Ranks ranks = {};
    /// Waits for this rank's own devices. MPI waits by spinning, and would take a core from them.
    std::function<void()> finishOwn = {};

    [[nodiscard]] bool isHere() const { return rank == ranks.index(); }
};

} // namespace spectau::device
