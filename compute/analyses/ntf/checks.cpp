#include "analyses/ntf/checks.h"

#include "analyses/common/plausibility.h"

namespace spectau::ntf {

using namespace plausibility;

void checkAmounts(const Dataset& /*data*/, const Settings& settings, const Result& result)
{
    // A model of nothing has an error of 1. Only amounts that must sum to one, or known spectra, can do worse.
    const bool isFree = settings.at("sum-to-one") != "true" && !settings.contains("known");
    require("the relative error", numberOf(result.summary, "relative_error"), 0, isFree ? 1.01 : HUGE_VAL);
    for (const double weight : result.table("weights").column("weight"))
        require("a weight", weight, 0);
    for (const ResultArray& array : result.arrays) {
        if (array.name == "maps")
            requireSample("an amount", array.values, 0);
        else if (array.name == "fractions")
            requireSample("a fraction", array.values, 0, 1 + slack);
    }
}

void checkFactors(const Dataset& data, const Settings& settings, const Result& result)
{
    checkAmounts(data, settings, result);
    // The sweeps reckon their error from their own products. The result's is that of the residual itself.
    const std::vector<double> errors = result.table("convergence").column("relative_error");
    const double error = numberOf(result.summary, "relative_error");
    if (!errors.empty() && settings.at("sum-to-one") != "true" && error > 0.05 + 2 * errors.back())
        refuse(fmt::format("the model's error is {:.3g}, and its last sweep gave {:.3g}", error, errors.back()));
}

void checkRanks(const Dataset& /*data*/, const Settings& /*settings*/, const Result& result)
{
    const Table& ranks = result.table("ranks");
    requireAll("a relative error", ranks.column("relative_error"), 0, 1.01);
    requireAll("a stability", ranks.column("stability"), -1 - slack, 1 + slack);
}

} // namespace spectau::ntf
