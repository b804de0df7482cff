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
    std::vector<Piece> pieces;     ///< The last may have no end.
    double slowestInterval = from; ///< A record that is sampled so slowly still tests all of it.

    /// Beyond its ends, the nearest piece goes on.
    [[nodiscard]] double at(double tau) const;
};

/// Limits in seconds, of those parts of the time error that a standard bounds.
struct TimeErrorLimits {
    std::optional<double> largest = {};    ///< max|TE|
    std::optional<double> largestLow = {}; ///< max|TE_L|, through the low-pass of 0.1 Hz.
    std::optional<double> constant = {};   ///< cTE
    std::optional<double> high = {};       ///< dTE_H, peak to peak within `highWindow` seconds.
    double highWindow = 1000;

    [[nodiscard]] bool boundsOffset() const { return largest || largestLow || constant; }
};

struct Mask {
    std::string title;
    std::vector<Limit> limits;
    /// A standard tests the record as it was measured, and its lock. Fast records are filtered at 10 Hz, and TDEV needs
    /// a record of 12 taus.
    bool followsItu = false;
    TimeErrorLimits timeError = {};
    /// A standard for packet networks limits the wander that the low-pass of 0.1 Hz leaves, and passes nothing that
    /// was observed for under 1,000 s.
    bool isForPackets = false;

    /// One of choices(), or a file. The lines of a file that name no statistic are for `usual`.
    /// Throws UsageError if there is no such mask, and InputError, with the line, for a fault in its file.
    [[nodiscard]] static Mask named(const std::string& name, const Statistic& usual);

    [[nodiscard]] static std::vector<Choice> choices();
};

} // namespace spectau::clock
