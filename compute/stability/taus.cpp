#include "stability/taus.h"

#include "base/error.h"
#include "base/text.h"

#include <cmath>

namespace spectau::stability {

TauList::TauList(const std::string& text, double tau0, Run& run)
    : m_spacing(lowered(trimmed(text))), m_tau0(tau0), m_run(run)
{
    if (isOneOf(m_spacing, {"octave", "decade", "all"}))
        return;
    std::vector<std::string> moved;
    for (const std::string_view piece : split(text, ",")) {
        const auto tau = toQuantity(piece, "s");
        if (!tau || !std::isfinite(*tau) || *tau <= 0) {
            m_listed.clear();
            break;
        }
        const double m = std::clamp(std::round(*tau / tau0), 1.0, 1e15);
        m_listed.push_back(std::size_t(m));
        if (std::abs(m * tau0 / *tau - 1) > 1e-6)
            moved.push_back(fmt::format("{:g} s to {:g} s", *tau, m * tau0));
    }
    if (m_listed.empty())
        throw UsageError("--taus cannot be {}; give octave, decade, all, or positive times such as 1,10,100",
                         inQuotes(text));
    std::ranges::sort(m_listed);
    m_listed.erase(std::unique(m_listed.begin(), m_listed.end()), m_listed.end());
    if (!moved.empty())
        run.warn(fmt::format("A tau must be a multiple of {:g} s, so these moved: {}.", tau0, listed(moved)), "taus");
}

std::vector<std::size_t> TauList::factors(const Statistic& statistic, std::size_t phases) const
{
    std::vector<std::size_t> result;
    std::vector<std::string> dropped;
    for (const std::size_t m : m_listed) {
        if (statistic.termCount(phases, m) > 0)
            result.push_back(m);
        else
            dropped.push_back(fmt::format("{:g} s", double(m) * m_tau0));
    }
    if (!dropped.empty())
        m_run.warn(fmt::format("The record is too short for {} at these taus, which are dropped: {}.", statistic.label,
                               listed(dropped)),
                   "taus");

    const bool all = m_spacing == "all";
    const bool decade = m_spacing == "decade";
    for (std::size_t m = 1; m_listed.empty() && statistic.termCount(phases, m) > 0;) {
        result.push_back(m);
        m = all ? m + 1 : decade && result.size() % 3 == 0 ? m / 4 * 10 : 2 * m;
    }
    return result;
}

} // namespace spectau::stability
