#include "numerics/passes.h"

#include <algorithm>

namespace spectau::numerics {

Watch partOf(const Watch& watch, double from, double to)
{
    return [=](double done) { watch(from + done * (to - from)); };
}

void forEachBatch(Range rows, std::size_t cost, const Watch& watch, const std::function<void(std::size_t, Range)>& task)
{
    constexpr std::size_t operationsInStage = 200'000'000;
    constexpr std::size_t mostRowsInBatch = 128;
    const std::size_t affordable = operationsInStage / std::max<std::size_t>(cost, 1);
    const std::size_t rowsInBatch = std::clamp<std::size_t>(affordable / 2, 1, mostRowsInBatch);
    const std::size_t rowsInStage = roundUp(std::max<std::size_t>(affordable, 1), laneCount * rowsInBatch);
    for (std::size_t top = rows.begin; top < rows.end; top += rowsInStage) {
        watch(double(top - rows.begin) / double(rows.size()));
        const std::size_t batches = divideUp(std::min(rowsInStage, rows.end - top), rowsInBatch);
        const std::size_t lanes = std::min(batches, laneCount);
        parallelFor(lanes, [&](std::size_t lane) {
            for (std::size_t b = batches * lane / lanes; b < batches * (lane + 1) / lanes; ++b)
                task(lane, {top + b * rowsInBatch, std::min(top + (b + 1) * rowsInBatch, rows.end)});
        });
    }
}

} // namespace spectau::numerics
