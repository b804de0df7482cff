#include "device/limits.h"

#include "base/stopwatch.h"

#include <cmath>

namespace spectau::device {

Limits Limits::of(Member& member, std::size_t bytes, int rounds)
{
    constexpr std::size_t chains = 12;
    const Program program = member.build({{"common/limits.cl"}, {{"CHAINS", chains}}});
    const Grid grid = member.groups(member.parts(SIZE_MAX, 1));
    const std::size_t items = grid.groups[0] * grid.groupSize;
    const Buffer<double> out = member.allocate<double>(items);
    const auto secondsOf = [&](std::string_view kernel, const auto&... arguments) {
        double least = HUGE_VAL;
        for (int round = 0; round <= rounds; ++round) { // The first may compile.
            const Stopwatch watch;
            program.launch(kernel, grid, arguments..., out);
            member.finish();
            least = std::min(least, watch.seconds());
        }
        return least;
    };

    const std::size_t vectors = std::min(bytes, member.device().largestBuffer) / sizeof(float) / member.vectorWidth();
    const Buffer<float> values = member.allocate<float>(vectors * member.vectorWidth());
    values.clear();
    const std::size_t steps = member.hasGpuShape() ? 2000 : 200'000;
    const auto operations = double(2 * items * steps * chains * member.vectorWidth());
    return {double(values.size() * sizeof(float)) / secondsOf("readAll", values, vectors),
            operations / secondsOf("multiplyFloats", steps, 0.5), operations / 2 / secondsOf("multiplyDoubles", steps, 0.5)};
}

} // namespace spectau::device
