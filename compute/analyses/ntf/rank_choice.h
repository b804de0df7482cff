#pragma once

#include "base/message.h"

#include "numerics/dimensions.h"

#include <string>

namespace spectau::ntf {

/// What the fits of one rank showed.
struct RankEvidence {
    std::size_t rank;
    double error;
    /// Whether its components are distinct and can be trusted. If not, only a steep fall of the error speaks for it.
    bool isSound = true;
    /// For the materials of an image, as numerics::Materials defines them.
    double separation = missingValue, contrast = missingValue;
};

struct RankChoice {
    std::size_t rank = 0; ///< 0 if the evidence does not tell.
    Phrase reason = {};   ///< Why it does not.
};

/// The last rank at which the error falls by much more than it does at the ranks beyond. The ranks rise.
/// A fall of less than the share `leastGain` never counts. For an image, a cliff in its `dimensions` overrules the
/// curve.
[[nodiscard]] RankChoice chooseRank(const std::vector<RankEvidence>& curve, double leastGain,
                                    const numerics::Dimensions& dimensions = {});

/// The same for the materials of an image, where the error is the misfit. It counts the materials that are certain and
/// those that are possible, and gives the second count only if it exceeds the first by one at most.
[[nodiscard]] RankChoice countMaterials(const std::vector<RankEvidence>& curve, const numerics::Dimensions& dimensions);

} // namespace spectau::ntf
