#include "analyses/graph/checks.h"

#include "analyses/common/plausibility.h"
#include "base/text.h"

#include <numeric>

namespace spectau::graph {

using namespace plausibility;

void checkValues(const Dataset& data, const Settings& settings, const Result& result)
{
    const std::string& algorithm = settings.at("algorithm");
    const Table& vertices = result.table("vertices");
    if (algorithm == "layout")
        return requireSample("a position", vertices.values);
    // A user's program may give anything, and negative weights give negative degrees and distances.
    if (algorithm == "program" || algorithm == "degree" || std::get<Graph>(data).leastWeight() < 0)
        return;

    std::vector<double> values = vertices.column("value");
    const auto count = double(values.size());
    if (isOneOf(algorithm, {"bfs", "sssp"}))
        std::erase(values, HUGE_VAL); // Those are not reached.
    if (algorithm == "pagerank")
        require("the sum of the ranks", std::reduce(values.begin(), values.end()), 1 - slack, 1 + slack);
    else if (isOneOf(algorithm, {"eigenvector", "clustering"}))
        requireAll("a vertex's value", values, -slack, 1 + slack);
    else if (isOneOf(algorithm, {"bfs", "components", "scc", "louvain", "labelprop"}))
        requireAll("a vertex's value", values, 0, count);
    else
        requireAll("a vertex's value", values, 0);
}

} // namespace spectau::graph
