#include "analyses/cluster/cluster.h"

#include "base/text.h"

#include <fmt/core.h>

namespace spectau::cluster {

namespace {

std::string searchOf(Methods& methods, const Settings& settings)
{
    const std::string& method = settings.at("method");
    const std::string source = method == "kmeans"
                                   ? methods.cite("Lloyd SP (1982). Least squares quantization in PCM. IEEE "
                                                  "Transactions on Information Theory 28, 129–137.")
                                   : methods.cite("Du Z, Wang Y, Ji Z (2008). PK-means: a new algorithm for gene "
                                                  "clustering. Computational Biology and Chemistry 32, 243–247.");
    if (method == "pkmeans-plain")
        return fmt::format("PK-means {}, from random points (seed {})", source, settings.at("seed"));
    const std::string seeding =
        methods.cite("Arthur D, Vassilvitskii S (2007). k-means++: the advantages of careful seeding. Proceedings of "
                     "the 18th ACM-SIAM Symposium on Discrete Algorithms, 1027–1035.");
    return fmt::format("{} {}, from greedy k-means++ starts {} (seed {})",
                       method == "kmeans" ? "k-means" : "a variant of PK-means", source, seeding, settings.at("seed"));
}

std::string treeOf(Methods& methods, const Settings& settings, const Summary& summary)
{
    const std::string& linkage = settings.at("linkage");
    std::string text = fmt::format("cutting a tree of {} linkage", linkage == "ward" ? "Ward's" : linkage);
    if (const auto order = std::ranges::find(summary, "leaf_order", &SummaryField::key);
        order != summary.end() && order->shown() == "optimal")
        text += ", whose leaves were in optimal order " +
                methods.cite("Bar-Joseph Z, Gifford DK, Jaakkola TS (2001). Fast optimal leaf ordering for "
                             "hierarchical clustering. Bioinformatics 17, S22–S29.");
    return text;
}

} // namespace

void writeMethods(Methods& methods, const Settings& settings, const Summary& summary)
{
    const bool byColumns = settings.at("observations") == "columns";
    methods.add(fmt::format("With {} distance, the {} were divided into {} by {}", capitalised(settings.at("distance")),
                            pluralise(std::uint64_t(numberOf(summary, "points")), byColumns ? "column" : "point"),
                            pluralise(std::uint64_t(numberOf(summary, "clusters")), "cluster"),
                            settings.at("method") == "hierarchical" ? treeOf(methods, settings, summary)
                                                                    : searchOf(methods, settings)));
    methods.add("The sum of squared distances to the centroids was " + readable(numberOf(summary, "sse")));
}

} // namespace spectau::cluster
