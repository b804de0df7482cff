#include "analyses/clock/checks.h"

#include "analyses/common/plausibility.h"

namespace spectau::clock {

using namespace plausibility;

void checkDeviations(const Dataset& /*data*/, const Settings& /*settings*/, const Result& result)
{
    const Table& table = result.table("deviations");
    requireAll("a deviation", table.column("deviation"), 0);
    requireAll("the lower end of an interval", table.column("lower"), 0);
    requireAll("a number of terms", table.column("n"), 0);
}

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

} // namespace spectau::clock
