#include "analyses/cube/checks.h"

#include "analyses/common/plausibility.h"

namespace spectau::cube {

using namespace plausibility;

void checkScores(const Dataset& /*data*/, const Settings& /*settings*/, const Result& result)
{
    requireAll("a variance", result.table("variance").column("variance"), 0);
    requireSample("a score", result.table("scores").values);
    requireSample("a loading", result.table("loadings").values);
}

} // namespace spectau::cube
