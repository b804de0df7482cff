#include "analyses/clock/stability.h"

#include "analyses/clock/statistic.h"
#include "base/text.h"

#include <fmt/core.h>

namespace spectau::clock {
namespace {

void addIntervals(Methods& methods, const Settings& settings, const Summary& summary)
{
    std::string noise = "a mixture of power-law noises, fitted to OADEV and MDEV at octave averaging times";
    if (settings.contains("alpha"))
        noise = "a noise type fixed at α = " + settings.at("alpha");
    else if (settings.at("noise-test") != "mixture")
        noise = "the noise type that the lag-1 autocorrelation shows " +
                methods.cite("Riley WJ, Greenhall CA (2004). Power law noise identification using the lag 1 "
                             "autocorrelation. Proceedings of the 18th European Frequency and Time Forum, 576–580.");
    const std::string freedom =
        methods.cite("Greenhall CA, Riley WJ (2003). Uncertainty of stability variances based on finite differences. "
                     "Proceedings of the 35th Precise Time and Time Interval Meeting, 267–280.");
    methods.add(fmt::format("Where intervals are given, they are χ² intervals at {}% confidence, with the equivalent "
                            "degrees of freedom {} of {}",
                            readable(100 * numberOf(summary, "confidence")), freedom, noise));
}

void addMask(Methods& methods, const Summary& summary)
{
    const auto mask = std::ranges::find(summary, "mask", &SummaryField::key);
    if (mask == summary.end())
        return;
    const auto record = std::ranges::find(summary, "mask_record", &SummaryField::key);
    methods.add(fmt::format(
        "The mask {} was tested{}, with any limit of a statistic at 20 averaging times in a decade and at its corners",
        mask->shown(), record == summary.end() ? "" : " on " + record->shown()));
}

} // namespace

void writeMethods(Methods& methods, const Settings& settings, const Summary& summary)
{
    std::vector<std::string> names;
    for (const std::string_view name : split(settings.at("stat"), ","))
        names.emplace_back(Statistic::named(name).label);
    const std::string& taus = settings.at("taus");
    methods.add(fmt::format(
        "{} {} computed at {} from samples {} apart, following NIST SP 1065 {}", joined(names, ", "),
        names.size() > 1 ? "were" : "was",
        isOneOf(taus, {"octave", "decade", "all"}) ? taus + " averaging times" : "averaging times of " + taus + " s",
        withUnit(numberOf(summary, "tau0"), "s"),
        methods.cite("Riley WJ (2008). Handbook of Frequency Stability Analysis. NIST Special Publication 1065.")));
    addIntervals(methods, settings, summary);
    if (contains(settings.at("stat"), "totdev"))
        methods.add(settings.at("bias") == "on" ? "The total deviations were corrected for their bias under that noise"
                                                : "The total deviations were not corrected for bias");
    if (contains(settings.at("stat"), "pdev"))
        methods.add("PDEV is the parabolic deviation " +
                    methods.cite("Vernotte F, Lenczner M, Bourgeois PY, Rubiola E (2016). The parabolic variance "
                                 "(PVAR): a wavelet variance based on the least-square fit. IEEE Transactions on "
                                 "Ultrasonics, Ferroelectrics, and Frequency Control 63, 611–623."));
    if (settings.contains("fit") && settings.at("fit") == "true")
        methods.add("Power-law noise levels were fitted to OADEV and MDEV at octave averaging times, by weighted "
                    "non-negative least squares");
    if (std::ranges::count(summary, "max_te_l", &SummaryField::key) > 0)
        methods.add(
            "The time error was divided by first-order filters at 0.1 Hz, and cTE is its worst mean over 1,000 s");
    if (std::ranges::count(summary, "sensors", &SummaryField::key) > 0)
        methods.add("The random walk, bias instability and rate random walk of IEEE 952 are the levels of the white, "
                    "flicker and random-walk noise that were fitted to each sensor's Allan variances");
    addMask(methods, summary);
}

} // namespace spectau::clock
