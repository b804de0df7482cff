#include "device/limits.h"

#include "base/stopwatch.h"

#include <algorithm>

namespace spectau::device {

Limits Limits::of(Member& member, std::size_t bytes, int rounds)
{
    constexpr std::size_t chains = 12;
    const Program program = member.build({{"common/limits.cl"}, {{"CHAINS", chains}}});
    const Grid grid = member.groups(member.parts(SIZE_MAX, 1));
    const std::size_t items = grid.groups[0] * grid.groupSize;
    const Buffer<double> out = member.allocate<double>(items);
    const auto secondsOf = [&](std::string_view kernel, const auto&... arguments) {
        const Stopwatch watch;
        program.launch(kernel, grid, arguments..., out);
        member.finish();
        return watch.seconds();
    };

    const std::size_t vectors = std::min(bytes, member.device().largestBuffer) / sizeof(float) / member.vectorWidth();
    const Buffer<float> values = member.allocate<float>(vectors * member.vectorWidth());
    values.clear();
    const std::size_t steps = member.hasGpuShape() ? 2000 : 200'000;
    const auto operations = double(2 * items * steps * chains * member.vectorWidth());
    Limits best{};
    for (int round = 0; round < rounds; ++round) // In turn, so that a busy moment spoils no figure.
        best = {std::max(best.bytes, double(values.size() * sizeof(float)) / secondsOf("readAll", values, vectors)),
                std::max(best.floatOperations, operations / secondsOf("multiplyFloats", steps, 0.5)),
                std::max(best.doubleOperations, operations / 2 / secondsOf("multiplyDoubles", steps, 0.5))};
    return best;
}

} // namespace spectau::device
