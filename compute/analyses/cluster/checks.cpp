#include "analyses/cluster/checks.h"

#include "analyses/common/plausibility.h"

#include <numeric>

namespace spectau::cluster {

using namespace plausibility;

void checkClusters(const Dataset& /*data*/, const Settings& /*settings*/, const Result& result)
{
    const std::vector<double> sizes = result.table("clusters").column("size");
    const double points = numberOf(result.summary, "points");
    require("the sum of squares", numberOf(result.summary, "sse"), 0);
    require("the number of points in clusters", std::reduce(sizes.begin(), sizes.end()), points, points);
    requireSample("a point's cluster", result.table("assignments").values, 1, double(sizes.size()));
    requireSample("a centroid's value", result.table("centroids").values);
    if (result.has("merges"))
        requireAll("the height of a merge", result.table("merges").column("height"), 0);
}

void checkSweep(const Dataset& /*data*/, const Settings& /*settings*/, const Result& result)
{
    const Table& sweep = result.table("sweep");
    requireAll("a sum of squares", sweep.column("sse"), 0);
    requireAll("a silhouette", sweep.column("silhouette"), -1 - slack, 1 + slack);
    requireAll("an agreement", sweep.column("agreement"), -1 - slack, 1 + slack);
}

void checkNetwork(const Dataset& /*data*/, const Settings& /*settings*/, const Result& result)
{
    for (const double r : result.table("edges").column("r"))
        require("a correlation", r, -1 - slack, 1 + slack);
}

} // namespace spectau::cluster
