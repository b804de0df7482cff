#include "analysis/analysis.h"

namespace spectau {

void Iteration::describe(Describer& describer, const std::string& limitHelp, const std::string& toleranceHelp)
{
    Parameter& most = describer.add(limit, {"iterations", "Iteration limit", limitHelp}).range(1, unlimited).advanced();
    if (limit == unlimited)
        most.unset("none").initial.clear();
    describer.add(tolerance, {"tolerance", "Tolerance", toleranceHelp + "; 0 runs to the limit"})
        .range(0, 1)
        .advanced();
    describer.add(seed, {"seed", "Seed", "The same seed on the same devices gives the same result"})
        .range(0, 9e18)
        .advanced();
}

} // namespace spectau
