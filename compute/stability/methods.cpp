#include "stability/stability.h"

#include "base/text.h"
#include "stability/statistic.h"

#include <fmt/core.h>

namespace spectau::stability {

void writeMethods(Methods& methods, const Settings& settings, const Facts& summary)
{
    std::vector<std::string> names;
    for (const std::string_view name : split(settings.at("stat"), ","))
        names.emplace_back(Statistic::named(name).label);
    const std::string& taus = settings.at("taus");
    methods.add(fmt::format(
        "{} {} computed at {} from samples {} apart, as NIST SP 1065 defines {} {}", joined(names, ", "),
        names.size() > 1 ? "were" : "was",
        isOneOf(taus, {"octave", "decade", "all"}) ? taus + " averaging times" : "averaging times of " + taus + " s",
        withUnit(numberOf(summary, "tau0"), "s"), names.size() > 1 ? "them" : "it",
        methods.cite("Riley WJ (2008). Handbook of Frequency Stability Analysis. NIST Special Publication 1065.")));
    const std::string noise =
        methods.cite("Riley WJ, Greenhall CA (2004). Power law noise identification using the lag 1 autocorrelation. "
                     "Proceedings of the 18th European Frequency and Time Forum, 576–580.");
    const std::string freedom =
        methods.cite("Greenhall CA, Riley WJ (2003). Uncertainty of stability variances based on finite differences. "
                     "Proceedings of the 35th Precise Time and Time Interval Meeting, 267–280.");
    methods.add(fmt::format("Where intervals are given, they are χ² intervals at {}% confidence, with the noise type "
                            "from the lag-1 autocorrelation {} and the equivalent degrees of freedom for it {}",
                            readable(100 * numberOf(summary, "confidence")), noise, freedom));
}

} // namespace spectau::stability
