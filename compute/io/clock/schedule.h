#pragma once

#include "base/parallel.h"

#include <optional>
#include <span>
#include <vector>

/// The grid of times on which readings were taken, from stamps that may be late, coarse or bunched. Stamps are in
/// seconds, and do not fall.
namespace spectau::io {

struct Schedule {
    struct Gap {
        std::size_t before; ///< The reading that follows it.
        double length;      ///< In intervals. A wrong stamp can make it huge.
    };

    double interval = 0; ///< 0 if the stamps imply none.
    std::vector<Gap> gaps = {};
    bool isEven = true;     ///< If not, the stamps fit no grid, and the interval is only their mean step.
    bool isBunched = false; ///< Several readings at a time were stamped as they arrived.
    bool isCoarse = false;  ///< The stamps skip their last digit at even distances, which is taken for no loss.

    /// `slack` is how far, relatively, the clock that made the stamps may be from the one that paced the readings.
    /// `resolution` is what their last digit is worth, or 0 if that is not known.
    [[nodiscard]] static Schedule of(std::span<const double> stamps, double slack, double resolution);
    /// The same for an interval that is known.
    [[nodiscard]] static Schedule at(double interval, std::span<const double> stamps);
};

/// The spacing of a log changes for good, as when a time daemon polls less often.
struct RateChange {
    double shortest, longest;
    /// The longest run of readings at one spacing. None if the wider spacings are gaps in a grid of the usual one.
    std::optional<Range> stretch;

    /// `wanted` is the spacing of the stretch; by default the commonest.
    [[nodiscard]] static std::optional<RateChange> in(std::span<const double> stamps, std::optional<double> wanted);
};

} // namespace spectau::io
