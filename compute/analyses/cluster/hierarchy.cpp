#include "analyses/cluster/hierarchy.h"

#include "base/text.h"

#include <fmt/core.h>

namespace spectau::cluster {
namespace {

constexpr std::size_t mostOrderedUnasked = 2000;

} // namespace

bool ordersOptimally(const Parameters& parameters, std::size_t leaves)
{
    return parameters.leafOrder ? parameters.leafOrder == Parameters::LeafOrder::Optimal : leaves <= mostOrderedUnasked;
}

Tree treeOf(const ClusterInput& input, const Parameters& parameters, Run& run)
{
    const DistanceInput distanceInput =
        DistanceInput::of(input.observations.values, input.survey, parameters.distance, run);
    Tree tree = agglomerate(distanceInput, parameters.linkage, input.observations.noun, run);
    if (ordersOptimally(parameters, distanceInput.count))
        orderOptimally(tree, distanceInput, run);
    return tree;
}

void addTreeTables(Result& result, const Tree& tree, const ClusterInput& input, const std::string& prefix,
                   std::string_view remark)
{
    const std::vector<std::size_t>& rows = input.survey.rows;
    const auto numberOf = [&](std::uint32_t node) {
        return node < tree.leaves() ? -double(rows[node] + 1) : double(node - tree.leaves() + 1);
    };
    std::vector<double> lefts;
    std::vector<double> rights;
    std::vector<double> heights;
    for (const Merge& merge : tree.merges) {
        lefts.push_back(numberOf(merge.left));
        rights.push_back(numberOf(merge.right));
        heights.push_back(merge.height);
    }
    std::vector<std::uint32_t> order = tree.order();
    std::vector<double> numbers;
    for (std::uint32_t& leaf : order) {
        leaf = std::uint32_t(rows[leaf]);
        numbers.push_back(leaf + 1);
    }
    const std::string noun = input.observations.noun;
    result.tables.push_back(TableBuilder(prefix + "merges", fmt::format("Merges of {}s{}", noun, remark))
                                .ids("step", "Step", Labels::numbered(heights.size()))
                                .column("left", "Left", lefts)
                                .column("right", "Right", rights)
                                .column("height", "Height", heights)
                                .build());
    result.tables.push_back(TableBuilder(prefix + "order", fmt::format("Order of {}s{}", noun, remark))
                                .ids("id", capitalised(noun), input.observations.ids.picked(order))
                                .column("number", "Number in the input", numbers)
                                .build());
}

} // namespace spectau::cluster
