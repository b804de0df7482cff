#include "cluster/cluster.h"

#include "base/text.h"

#include <fmt/core.h>

namespace spectau::cluster {

void writeMethods(Methods& methods, const Settings& settings, const Facts& summary)
{
    const std::string method =
        settings.at("method") == "kmeans"
            ? "k-means " + methods.cite("Lloyd SP (1982). Least squares quantization in PCM. IEEE Transactions on "
                                        "Information Theory 28, 129–137.")
            : "a variant of PK-means " +
                  methods.cite("Du Z, Wang Y, Ji Z (2008). PK-means: a new algorithm for gene clustering. "
                               "Computational Biology and Chemistry 32, 243–247.");
    const std::string seeding =
        methods.cite("Arthur D, Vassilvitskii S (2007). k-means++: the advantages of careful seeding. Proceedings of "
                     "the 18th ACM-SIAM Symposium on Discrete Algorithms, 1027–1035.");
    const bool byColumns = settings.at("observations") == "columns";
    methods.add(
        fmt::format("The {} were divided into {} by {}, with {} distance and greedy k-means++ starts {} (seed {})",
                    counted(std::uint64_t(numberOf(summary, "points")), byColumns ? "column" : "point"),
                    counted(std::uint64_t(numberOf(summary, "clusters")), "cluster"), method,
                    capitalised(settings.at("distance")), seeding, settings.at("seed")));
    methods.add("The sum of squared distances to the centroids was " + readable(numberOf(summary, "sse")));
}

} // namespace spectau::cluster
