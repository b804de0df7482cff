#include "device/limits.h"

#include "base/stopwatch.h"
#include "base/text.h"
#include "device/member.h"

#include <algorithm>
#include <cmath>

namespace spectau::device {
namespace {

constexpr std::size_t calibrationBytes = 256 << 20;

/// Empty if there is no cache.
std::filesystem::path fileOf(const Device& device)
{
    const std::filesystem::path cache = system::cacheDirectory();
    const std::size_t key =
        std::hash<std::string>()(fmt::format("{}\n{}\n{}", device.name, device.driver, device.units));
    return cache.empty() ? cache : cache / "limits" / fmt::format("{:016x}.txt", key);
}

} // namespace

Limits Limits::of(Member& member, std::size_t bytes, int rounds)
{
    constexpr std::size_t chains = 12;
    const Program program = member.build({{"common/limits.cl"}, {{"CHAINS", chains}}});
    const Grid grid = member.groups(member.parts(SIZE_MAX, 1));
    const std::size_t items = grid.groups[0] * grid.groupSize;
    const Buffer<double> out = member.allocate<double>(items);
    const std::size_t vectors = std::min(bytes, member.device().largestBuffer) / sizeof(float) / member.vectorWidth();
    const Buffer<float> values = member.allocate<float>(vectors * member.vectorWidth());
    values.clear();
    const std::size_t steps = member.hasGpuShape() ? 2000 : 200'000;
    const auto operations = double(2 * items * steps * chains * member.vectorWidth());
    const std::vector<float> uploaded(std::min<std::size_t>(values.size(), 1 << 24));
    const auto secondsFor = [&](const auto& action, int times) {
        const Stopwatch watch;
        for (int i = 0; i < times; ++i)
            action();
        member.finish();
        return watch.seconds() / times;
    };
    const auto secondsOf = [&](std::string_view kernel, const auto&... arguments) {
        return secondsFor([&] { program.launch(kernel, grid, arguments..., out); }, 1);
    };
    const auto nothing = [&] { program.launch("readAll", member.groups(1), values, std::size_t{0}, out); };
    const auto readBack = [&] {
        std::array<double, 1> value{};
        nothing();
        out.read(value);
    };

    Limits best{0, 0, 0, 0, HUGE_VAL, HUGE_VAL};
    for (int round = 0; round < rounds; ++round) // In turn, so that a busy moment spoils no figure.
        best = {std::max(best.bytes, double(values.size() * sizeof(float)) / secondsOf("readAll", values, vectors)),
                std::max(best.floatOperations, operations / secondsOf("multiplyFloats", steps, 0.5)),
                std::max(best.doubleOperations, operations / 2 / secondsOf("multiplyDoubles", steps, 0.5)),
                std::max(best.uploadedBytes,
                         double(uploaded.size() * sizeof(float)) / secondsFor([&] { values.write(uploaded); }, 1)),
                std::min(best.launch, secondsFor(nothing, 100)),
                std::min(best.wait, secondsFor(readBack, 20))};
    return best;
}

std::optional<Limits> Limits::remembered(const Device& device)
{
    std::vector<double> figures;
    try {
        const system::Bytes text = system::readFile(fileOf(device));
        for (const std::string_view word : split(trimmed(text.view), " "))
            figures.push_back(toNumber(word).value_or(0));
    } catch (const InputError&) {
        return std::nullopt;
    }
    if (figures.size() != 6 ||
        !std::ranges::all_of(figures, [](double figure) { return figure > 0 && std::isfinite(figure); }))
        return std::nullopt;
    return Limits{figures[0], figures[1], figures[2], figures[3], figures[4], figures[5]};
}

Limits Limits::expected(const Device& device)
{
    const auto units = double(device.units);
    return remembered(device).value_or(
        device.isCpu ? Limits{10e9 * std::min(units, 6.0), 70e9 * units, 35e9 * units, 5e9, 5e-6, 5e-5}
                     : Limits{10e9 * units, 250e9 * units, 10e9 * units, 10e9, 6e-6, 2e-5});
}

Limits Limits::calibrated(Member& member)
{
    const Device& device = member.device();
    if (remembered(device) || member.capacity() < 2 * calibrationBytes)
        return expected(device);
    const Limits found = of(member, calibrationBytes, 6);
    try {
        if (const std::filesystem::path file = fileOf(device); !file.empty())
            system::writeFile(file, fmt::format("{} {} {} {} {} {}\n", found.bytes, found.floatOperations,
                                                found.doubleOperations, found.uploadedBytes, found.launch, found.wait));
    } catch (const OutputError&) {
        return found; // A cache that cannot be written only costs time.
    }
    return found;
}

} // namespace spectau::device
