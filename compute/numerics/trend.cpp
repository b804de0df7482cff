#include "numerics/trend.h"

#include "base/error.h"
#include "numerics/decompositions.h"

#include <cmath>

namespace spectau::numerics {

std::array<double, 3> subtractTrend(std::span<double> values, int degree)
{
    const double step = values.size() > 1 ? 2 / double(values.size() - 1) : 0;
    Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
    Eigen::Vector3d moments = Eigen::Vector3d::Zero();
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::isnan(values[i]))
            continue;
        const double t = double(i) * step - 1;
        const Eigen::Vector3d powers(1, degree >= 1 ? t : 0, degree >= 2 ? t * t : 0);
        normal += powers * powers.transpose();
        moments += values[i] * powers;
    }
    if (normal(0, 0) <= degree)
        throw InputError("it has too few samples to fit a trend");
    for (int unused = degree + 1; unused < 3; ++unused)
        normal(unused, unused) = 1;
    const VectorXd fit = solved(normal, moments);

    // The trend may dwarf the noise, so its own rounding must stay below that of the values.
    for (std::size_t i = 0; i < values.size(); ++i) {
        const long double t = static_cast<long double>(i) * step - 1;
        if (!std::isnan(values[i]))
            values[i] = double(values[i] - (fit[0] + t * (fit[1] + t * fit[2])));
    }
    return {fit[0], fit[1], fit[2]};
}

} // namespace spectau::numerics
