#pragma once

#include "data/array.h"
#include "numerics/passes.h"

namespace spectau::numerics {

/// What the principal axes of an image say of the number of its materials. Each count is 0 if they do not show it.
/// Up to 32 axes are looked at.
struct Dimensions {
    std::size_t beforeCliff = 0; ///< After so many axes their strength drops steeply, to a level floor.
    std::size_t aboveNoise = 0;  ///< What so many axes leave is white noise.

    [[nodiscard]] static Dimensions of(const Array& values, const Watch& watch);
};

} // namespace spectau::numerics
