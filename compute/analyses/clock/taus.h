#pragma once

#include "analyses/clock/statistic.h"
#include "analyses/common/run.h"
#include "base/parameters.h"

namespace spectau::clock {

using Factors = std::vector<std::size_t>;

/// A statistic, and rising factors m at which it has a term.
struct Stretch {
    const Statistic& statistic;
    Factors factors;
};

/// The averaging factors that a --taus value asks for.
class TauList {
public:
    /// Throws UsageError if the text is neither a known word nor a list of positive times. `run` gets the warnings,
    /// unless it is null.
    TauList(const std::string& text, Run* run);

    static void describe(std::string& text, Describer& describer);

    /// One stretch, or two for TheoH. Listed taus are rounded to the nearest factor that the statistic has.
    /// It warns of those that move, and of those that have no term.
    [[nodiscard]] std::vector<Stretch> stretches(const Statistic& statistic, std::size_t phases, double tau0) const;

private:
    [[nodiscard]] Factors spaced(const Statistic& statistic, std::size_t first, std::size_t phases) const;
    [[nodiscard]] Factors rounded(const Statistic& statistic, std::span<const double> taus, std::size_t phases,
                                  double tau0) const;

    std::string m_spacing;
    std::vector<double> m_listed;
    Run* m_run;
};

/// Factors from `first` to `last`, both included, spaced evenly in their logarithm.
[[nodiscard]] Factors logSpaced(std::size_t first, std::size_t last, double inDecade);

/// m × tau0 without the product's last-place error, so that 3 × 0.1 s is written as 0.3.
[[nodiscard]] double tauOf(double m, double tau0);

} // namespace spectau::clock
