#include "analyses/clock/timing_checks.h"

#include "analyses/common/plausibility.h"

namespace spectau::timing {

using namespace plausibility;

void checkHat(const Dataset& /*data*/, const Settings& /*settings*/, const Result& result)
{
    requireAll("a variance", result.table("clocks").column("variance"));
    requireAll("a deviation", result.table("clocks").column("deviation"), 0);
}

void checkDynamic(const Dataset& /*data*/, const Settings& /*settings*/, const Result& result)
{
    requireAll("a deviation", result.table("dynamic").column("deviation"), 0);
}

void checkSpectrum(const Dataset& /*data*/, const Settings& /*settings*/, const Result& result)
{
    for (const char* density : {"sx", "sy"})
        requireAll("a spectral density", result.table("spectrum").column(density), 0);
}

} // namespace spectau::timing
