#include "analyses/genes/significance.h"

#include "data/moments.h"

#include <algorithm>

namespace spectau::genes {

std::vector<std::uint32_t> risingOrderOf(std::span<const double> values)
{
    std::vector<std::uint32_t> order = evenlySpaced(values.size());
    std::erase_if(order, [&](std::uint32_t i) { return std::isnan(values[i]); });
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return values[i]; });
    return order;
}

std::vector<double> discoveryRatesOf(std::span<const double> pValues)
{
    const std::vector<std::uint32_t> order = risingOrderOf(pValues);
    std::vector<double> rates(pValues.size(), missingValue);
    double least = 1;
    for (std::size_t rank = order.size(); rank > 0; --rank)
        rates[order[rank - 1]] = least =
            std::min(least, pValues[order[rank - 1]] * double(order.size()) / double(rank));
    return rates;
}

} // namespace spectau::genes
