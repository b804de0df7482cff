#include "numerics/dimensions.h"

#include "numerics/pixel_pool.h"

namespace spectau::numerics {

Dimensions Dimensions::of(const Array& values, const Watch& watch)
{
    // Both are ratios of variances. The floor is judged by its first four axes.
    constexpr double leastCliff = 3;
    constexpr double mostSlope = 1.4;
    constexpr std::size_t mostAxes = 32;

    Random random(1);
    const auto most = Index(std::min({mostAxes, 2 * values.columns() / 3, values.rows() / 8}));
    const PixelPool pool = most > 0 ? PixelPool::of(values, most, {}, random, watch) : PixelPool();
    const VectorXd& variances = pool.variances;
    Dimensions found;
    for (Index count = 1; count + 3 < variances.size(); ++count) {
        const bool isExact = variances[count] < 1e-11 * variances[0];
        if (variances[count - 1] > leastCliff * variances[count] &&
            (isExact || variances[count] < mostSlope * variances[count + 3]))
            found.beforeCliff = std::size_t(count);
        if (found.aboveNoise == 0 && pool.excessOverWhiteNoise(count) < 1.2)
            found.aboveNoise = std::size_t(count);
        if (isExact)
            break;
    }
    return found;
}

} // namespace spectau::numerics
