#include "analyses/graph/checks.h"

#include "analyses/common/plausibility.h"
#include "analyses/graph/traits.h"

#include <numeric>

namespace spectau::graph {

using namespace plausibility;

void checkValues(const Dataset& data, const Settings& settings, const Result& result)
{
    using enum AlgorithmTraits::Bounds;
    const AlgorithmTraits& algorithm = algorithmOf(settings);
    const Table& vertices = result.table("vertices");
    if (algorithm.value == AlgorithmTraits::Value::Position)
        return requireSample("a position", vertices.values);
    if (algorithm.bounds == None || std::get<Graph>(data).leastWeight() < 0)
        return;

    std::vector<double> values = vertices.column("value");
    const auto count = double(values.size());
    if (algorithm.givesPaths())
        std::erase(values, HUGE_VAL); // Those are not reached.
    if (algorithm.bounds == SumOfOne)
        require("the sum of the ranks", std::reduce(values.begin(), values.end()), 1 - slack, 1 + slack);
    else if (algorithm.bounds == UpToOne)
        requireAll("a vertex's value", values, -slack, 1 + slack);
    else if (algorithm.bounds == UpToCount)
        requireAll("a vertex's value", values, 0, count);
    else
        requireAll("a vertex's value", values, 0);
}

} // namespace spectau::graph
