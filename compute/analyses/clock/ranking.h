#pragma once

#include "analyses/clock/taus.h"

#include <set>

namespace spectau::clock {

/// Up to four factors a decade apart, at which a data sheet would quote a curve that ends at `last`. Their taus are
/// powers of ten if the sample interval allows, and start at 1 s if the record is long enough.
[[nodiscard]] Factors quotedFactors(double tau0, std::size_t last);

/// Clocks in the order of their deviations at a few taus.
class Ranking {
public:
    static void describe(std::string& taus, Describer& describer);

    /// `taus` is what the user has listed. With none, they are those that a data sheet would quote of these clocks.
    /// Throws UsageError.
    Ranking(const std::string& taus, const std::vector<ClockRecord>& clocks, const Statistic& statistic);

    /// The factors of a clock that are within 5% of the taus, and have a term.
    [[nodiscard]] Stretch stretchFor(const ClockRecord& clock) const;
    /// Takes a clock's deviations by their taus, which are those of its stretch. At the taus in `limits` they are only
    /// upper limits.
    void add(std::string name, const std::map<double, double>& deviations, const std::set<double>& limits = {});

    /// The table `ranking`, in the order of the first tau, and for each tau a field whose key starts with best_at_.
    void addTo(Result& result, Run& run) const;

private:
    const Statistic& m_statistic;
    std::vector<double> m_taus;
    bool m_areListed;
    std::vector<std::string> m_names;
    std::vector<std::vector<double>> m_deviations;          ///< For each tau, and each clock.
    std::set<std::pair<std::size_t, std::size_t>> m_limits; ///< The taus and the clocks of those that are limits.
};

} // namespace spectau::clock
