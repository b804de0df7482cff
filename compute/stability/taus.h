#pragma once

#include "analysis/run.h"
#include "stability/statistic.h"

namespace spectau::stability {

/// The averaging factors that a --taus value asks for.
class TauList {
public:
    /// Rounds listed taus to the nearest multiple of tau0, and warns of those that move.
    /// Throws UsageError if the text is neither a known word nor a list of positive times.
    TauList(const std::string& text, double tau0, Run& run);

    /// Those at which the statistic has a term, rising. Warns of listed taus that have none.
    [[nodiscard]] std::vector<std::size_t> factors(const Statistic& statistic, std::size_t phases) const;

private:
    std::string m_spacing;
    std::vector<std::size_t> m_listed;
    double m_tau0;
    Run& m_run;
};

} // namespace spectau::stability
