#pragma once

#include "analyses/clock/statistic.h"
#include "base/parameters.h"

namespace spectau::clock {

/// The limit of one statistic against tau.
struct Limit {
    /// offset + scale × tau^exponent, up to and including `to`.
    struct Piece {
        double to, offset, scale = 0, exponent = 1;
    };

    const Statistic* statistic;
    double from;
    std::vector<Piece> pieces; ///< The last may have no end.

    /// Beyond its ends, the nearest piece goes on.
    [[nodiscard]] double at(double tau) const;
};

struct Mask {
    std::string title;
    std::vector<Limit> limits;
    /// A standard tests the record as it was measured, and its lock. Fast records are filtered at 10 Hz, and TDEV needs
    /// a record of 12 taus.
    bool followsItu = false;
    std::optional<double> maxTimeError = {}; ///< The limit of max|TE|, if it has one.

    /// One of choices(), or a file. The lines of a file that name no statistic are for `usual`.
    /// Throws UsageError if there is no such mask, and InputError, with the line, for a fault in its file.
    [[nodiscard]] static Mask named(const std::string& name, const Statistic& usual);

    [[nodiscard]] static std::vector<Choice> choices();
};

} // namespace spectau::clock
