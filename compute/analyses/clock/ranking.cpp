#include "analyses/clock/ranking.h"

#include "analyses/clock/phase.h"
#include "analyses/clock/verdict.h"
#include "base/error.h"
#include "base/text.h"

#include <cmath>
#include <numeric>

namespace spectau::clock {
namespace {

bool areCloseTaus(double a, double b)
{
    return std::abs(a / b - 1) <= 0.05;
}

/// The clocks from the most stable on. Those with no deviation come last.
std::vector<std::uint32_t> orderOfStability(const std::vector<double>& deviations)
{
    std::vector<std::uint32_t> order(deviations.size());
    std::iota(order.begin(), order.end(), 0);
    // A deviation of 0 is that of the reference against itself.
    std::ranges::stable_sort(order, {}, [&](std::uint32_t c) { return deviations[c] > 0 ? deviations[c] : HUGE_VAL; });
    return order;
}

} // namespace

Factors quotedFactors(double tau0, std::size_t last)
{
    const auto isWhole = [](double value) { return std::abs(value - std::round(value)) < 1e-6; };
    double toPower = std::pow(10.0, std::ceil(std::log10(tau0) - 1e-9)) / tau0;
    while (!isWhole(toPower) && toPower < 100)
        toPower *= 10;
    Factors factors;
    for (auto m = std::size_t(isWhole(toPower) && toPower <= double(last) ? std::round(toPower) : 1); m <= last;
         m *= 10)
        factors.push_back(m);
    while (factors.size() > 4 && double(factors.front()) * tau0 < 0.99)
        factors.erase(factors.begin());
    factors.resize(std::min<std::size_t>(factors.size(), 4));
    return factors;
}

void Ranking::describe(std::string& taus, Describer& describer)
{
    describer
        .add(taus, {"rank-at", "Rank clocks at",
                    "The taus at which several clocks are compared, such as 300,30. The first sets their order"})
        .unset("each decade")
        .advanced();
}

Ranking::Ranking(const std::string& taus, const std::vector<ClockRecord>& clocks, const Statistic& statistic)
    : m_statistic(statistic.isTheo() || statistic.terms == Terms::Hybrid ? Statistic::named("oadev") : statistic),
      m_areListed(!taus.empty())
{
    for (const std::string_view piece : split(taus, ",")) {
        const double tau = toQuantity(piece, "s").value_or(0);
        if (!std::isfinite(tau) || tau <= 0)
            throw UsageError("--rank-at cannot be {}", inQuotes(taus)).withRemedy("give positive times such as 300,30");
        if (std::ranges::count(m_taus, tau) == 0)
            m_taus.push_back(tau);
    }
    const ClockRecord& slowest = *std::ranges::max_element(clocks, {}, &ClockRecord::tau0);
    double longest = 0;
    for (const ClockRecord& clock : clocks)
        longest = std::max(longest, double(clock.samples.size()) * clock.tau0);
    // Beyond an eighth of the record, chance would decide the order.
    for (const std::size_t m :
         m_areListed ? Factors()
                     : quotedFactors(slowest.tau0, std::max<std::size_t>(std::size_t(longest / slowest.tau0 / 8), 1)))
        m_taus.push_back(tauOf(double(m), slowest.tau0));
    if (m_taus.empty())
        m_taus = {slowest.tau0};
    m_deviations.resize(m_taus.size());
}

Stretch Ranking::stretchFor(const ClockRecord& clock) const
{
    Factors factors;
    for (const double tau : m_taus)
        if (const double m = std::min(std::round(tau / clock.tau0), 1e15);
            areCloseTaus(m * clock.tau0, tau) && m_statistic.termCount(Phase::countOf(clock), std::size_t(m)) > 0)
            factors.push_back(std::size_t(m));
    std::ranges::sort(factors);
    factors.erase(std::unique(factors.begin(), factors.end()), factors.end());
    return {m_statistic, factors};
}

void Ranking::add(std::string name, const std::map<double, double>& deviations, const std::set<double>& limits)
{
    m_names.push_back(std::move(name));
    for (std::size_t t = 0; t < m_taus.size(); ++t) {
        const auto nearest = std::ranges::min_element(
            deviations, {}, [&](const auto& each) { return std::abs(each.first - m_taus[t]); });
        m_deviations[t].push_back(
            nearest != deviations.end() && areCloseTaus(nearest->first, m_taus[t]) ? nearest->second : missingValue);
        if (!std::isnan(m_deviations[t].back()) && limits.contains(nearest->first))
            m_limits.emplace(t, m_names.size() - 1);
    }
}

void Ranking::addTo(Result& result, Run& run) const
{
    const std::vector<std::uint32_t> order = orderOfStability(m_deviations[0]);
    const auto inOrder = [&](const std::function<double(std::uint32_t)>& of) {
        std::vector<double> values(order.size());
        std::ranges::transform(order, values.begin(), of);
        return values;
    };
    TableBuilder table("ranking", "Ranking");
    double rank = 0;
    table.ids("clock", "Clock", Labels(m_names).picked(order)).column("rank", "Rank", inOrder([&](std::uint32_t c) {
                                                                          return m_deviations[0][c] > 0 ? ++rank
                                                                                                        : missingValue;
                                                                      }));
    for (std::size_t t = 0; t < m_taus.size(); ++t) {
        const std::vector<double>& deviations = m_deviations[t];
        const std::string where = tauText(m_taus[t]);
        table.column(fmt::format("deviation_at_{}", m_taus[t]), fmt::format("{} at {}", m_statistic.label, where),
                     inOrder([&](std::uint32_t c) { return deviations[c]; }));
        if (const std::uint32_t best = orderOfStability(deviations)[0]; deviations[best] > 0)
            result.summary.push_back({fmt::format("best_at_{}", m_taus[t]), "Best at " + where,
                                      fmt::format("{} ({}{})", m_names[best], m_limits.contains({t, best}) ? "< " : "",
                                                  m_statistic.inSeconds ? withUnit(deviations[best], "s", 3)
                                                                        : readable(deviations[best], 3))});
        else if (m_areListed)
            run.warn(Phrase::format("No clock can be ranked at {}: it must be near a multiple of the sample interval, "
                                    "and short enough for the record.",
                                    where),
                     "rank-at");
    }
    std::vector<std::string> remarks;
    for (const std::uint32_t c : order) {
        std::vector<std::string> taus;
        for (std::size_t t = 0; t < m_taus.size(); ++t)
            if (m_limits.contains({t, c}))
                taus.push_back(tauText(m_taus[t]));
        remarks.push_back(taus.empty() ? "" : "upper limit at " + joined(taus, ", "));
    }
    if (!m_limits.empty())
        table.text("remark", "Remark", remarks);
    result.tables.emplace_back(table.build()).isPrinted = true;
}

} // namespace spectau::clock
