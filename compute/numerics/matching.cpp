// Shortest augmenting paths (Jonker and Volgenant 1987). Each new row finds, by Dijkstra's algorithm on costs reduced
// by the columns' prices, the cheapest chain of displacements that ends at a free column. O(n³) at worst.

#include "numerics/matching.h"

#include <cmath>
#include <cstdint>
#include <utility>

namespace spectau::numerics {

std::vector<std::size_t> cheapestMatching(const std::vector<double>& costs, std::size_t size,
                                          const std::function<void()>& betweenRows)
{
    constexpr std::size_t nobody = SIZE_MAX;
    std::vector<std::size_t> columnOf(size, nobody);
    std::vector<std::size_t> rowOf(size, nobody);
    std::vector<double> prices(size);
    const auto reduced = [&](std::size_t row, std::size_t column) {
        return costs[row * size + column] - prices[column];
    };

    for (std::size_t newRow = 0; newRow < size; ++newRow) {
        betweenRows();
        std::vector<double> distances(size, HUGE_VAL);
        std::vector<std::size_t> reachedFrom(size);
        std::vector<bool> closed(size);
        std::size_t column = nobody;
        for (std::size_t row = newRow; row != nobody; row = rowOf[column]) {
            const double base = column == nobody ? 0 : distances[column] - reduced(row, column);
            column = nobody;
            for (std::size_t other = 0; other < size; ++other) {
                if (closed[other])
                    continue;
                if (const double distance = base + reduced(row, other); distance < distances[other]) {
                    distances[other] = distance;
                    reachedFrom[other] = row;
                }
                if (column == nobody || distances[other] < distances[column])
                    column = other;
            }
            closed[column] = true;
        }
        for (std::size_t other = 0; other < size; ++other)
            prices[other] += closed[other] ? distances[other] - distances[column] : 0;
        while (column != nobody) {
            rowOf[column] = reachedFrom[column];
            column = std::exchange(columnOf[rowOf[column]], column);
        }
    }
    return columnOf;
}

} // namespace spectau::numerics
