#include "analyses/clock/taus.h"

#include "base/error.h"
#include "base/text.h"

#include <charconv>
#include <cmath>

namespace spectau::clock {

TauList::TauList(const std::string& text, Run* run) : m_spacing(toLower(trimmed(text))), m_run(run)
{
    if (isOneOf(m_spacing, {"octave", "decade", "all"}))
        return;
    for (const std::string_view piece : split(text, ","))
        m_listed.push_back(toQuantity(piece, "s").value_or(0));
    if (m_listed.empty() || !std::ranges::all_of(m_listed, [](double tau) { return std::isfinite(tau) && tau > 0; }))
        throw UsageError("--taus cannot be {}", inQuotes(text))
            .withRemedy("give octave, decade, all, or positive times such as 1,10,100");
    std::ranges::sort(m_listed);
}

void TauList::describe(std::string& text, Describer& describer)
{
    describer.add(text, {"taus", "Averaging times", "octave, decade, all, or times in seconds such as 1,10,100"})
        .proposing({{"octave", "Octave"}, {"decade", "Decade"}, {"all", "All"}});
}

Factors TauList::spaced(const Statistic& statistic, std::size_t first, std::size_t phases) const
{
    Factors factors;
    for (std::size_t m = first, step = 1; m < phases; ++step) {
        if (statistic.termCount(phases, m) > 0)
            factors.push_back(m);
        m = m_spacing == "all" ? m + 1 : m_spacing == "decade" && step % 3 == 0 ? m / 4 * 10 : 2 * m;
    }
    return factors;
}

Factors TauList::rounded(const Statistic& statistic, std::span<const double> taus, std::size_t phases,
                         double tau0) const
{
    const double stride = statistic.isTheo() ? 2 : 1;
    const double unit = statistic.tauRatio() * tau0;
    Factors factors;
    std::vector<std::string> moved;
    std::vector<std::string> dropped;
    for (const double tau : taus) {
        const double m = std::clamp(stride * std::round(tau / unit / stride),
                                    statistic.isTheo() ? double(smallestTheoFactor) : 1, 1e15);
        if (statistic.termCount(phases, std::size_t(m)) == 0) {
            dropped.push_back(fmt::format("{:g} s", tau));
            continue;
        }
        if (std::abs(m * unit / tau - 1) > 1e-6)
            moved.push_back(fmt::format("{:g} s to {:g} s", tau, m * unit));
        if (factors.empty() || factors.back() < std::size_t(m))
            factors.push_back(std::size_t(m));
    }
    if (m_run && !moved.empty())
        m_run->tell(
            done(statistic.isTheo()
                     ? fmt::format("A tau of Theo must be a multiple of {:g} s, from {:g} s on, so these moved: {}.",
                                   2 * unit, smallestTheoFactor * unit, listed(moved))
                     : fmt::format("A tau must be a multiple of {:g} s, so these moved: {}.", tau0, listed(moved)),
                 "taus"));
    if (m_run && !dropped.empty())
        m_run->warn(Phrase::format("The record is too short for {} at these taus, which are dropped: {}.",
                                   statistic.label, listed(dropped)),
                    "taus");
    return factors;
}

std::vector<Stretch> TauList::stretches(const Statistic& statistic, std::size_t phases, double tau0) const
{
    const auto stretch = [&](const Statistic& of, std::span<const double> taus) {
        return Stretch{of, m_listed.empty() ? spaced(of, statistic.isTheo() ? smallestTheoFactor : 1, phases)
                                            : rounded(of, taus, phases, tau0)};
    };
    if (statistic.terms != Terms::Hybrid)
        return {stretch(statistic, m_listed)};

    // The change comes at a fifth of the record. Both parts take their factors from OADEV's list, as in Stable32.
    const auto isShort = [&](double m) { return 5 * m <= double(phases - 1); };
    const auto shorter = std::size_t(std::ranges::count_if(m_listed, [&](double tau) { return isShort(tau / tau0); }));
    std::vector<Stretch> both{stretch(Statistic::named("oadev"), std::span(m_listed).first(shorter)),
                              stretch(Statistic::named("theobr"), std::span(m_listed).subspan(shorter))};
    if (m_listed.empty()) {
        std::erase_if(both[0].factors, [&](std::size_t m) { return !isShort(double(m)); });
        std::erase_if(both[1].factors, [&](std::size_t m) { return isShort(0.75 * double(m)); });
    }
    return both;
}

Factors logSpaced(std::size_t first, std::size_t last, double inDecade)
{
    Factors factors;
    for (int step = 0; first <= last && (factors.empty() || factors.back() < last); ++step) {
        const std::size_t m = std::clamp(std::size_t(std::round(std::pow(10, step / inDecade))), first, last);
        if (factors.empty() || m > factors.back())
            factors.push_back(m);
    }
    return factors;
}

double tauOf(double m, double tau0)
{
    const double tau = m * tau0;
    if (tau == std::floor(tau))
        return tau;
    std::array<char, 32> digits{};
    const char* end = std::to_chars(digits.begin(), digits.end(), tau, std::chars_format::scientific, 14).ptr;
    return toNumber({digits.data(), end}).value_or(tau);
}

} // namespace spectau::clock
