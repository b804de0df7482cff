#pragma once

#include "numerics/dimensions.h"

#include <string>

namespace spectau::ntf {

/// What the fits of one rank showed.
struct RankEvidence {
    std::size_t rank;
    double error;
    /// Whether its components are distinct and can be trusted. If not, only a steep fall of the error speaks for it.
    bool isSound = true;
};

struct RankChoice {
    std::size_t rank = 0;    ///< 0 if the evidence does not tell.
    std::string reason = {}; ///< Why it does not.
};

/// The last rank at which the error falls by much more than it does at the ranks beyond. The ranks rise.
/// A fall of less than the share `leastGain` never counts. For an image, a cliff in its `dimensions` overrules the
/// curve.
[[nodiscard]] RankChoice chooseRank(const std::vector<RankEvidence>& curve, double leastGain,
                                    const numerics::Dimensions& dimensions = {});

} // namespace spectau::ntf
