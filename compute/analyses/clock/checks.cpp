#include "analyses/clock/checks.h"

#include "analyses/common/plausibility.h"

namespace spectau::stability {

using namespace plausibility;

void checkDeviations(const Dataset& /*data*/, const Settings& /*settings*/, const Result& result)
{
    const Table& table = result.table("deviations");
    requireAll("a deviation", table.column("deviation"), 0);
    requireAll("the lower end of an interval", table.column("lower"), 0);
    requireAll("a number of terms", table.column("n"), 0);
}

} // namespace spectau::stability
