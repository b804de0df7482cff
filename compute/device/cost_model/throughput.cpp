#include "device/cost_model/throughput.h"

#include "base/stopwatch.h"
#include "base/text.h"
#include "device/group/device_session.h"

#include <algorithm>
#include <cmath>

namespace spectau::device {
namespace {

constexpr std::size_t calibrationBytes = 256 << 20;
constexpr std::size_t smallBytes = 4 << 20;
constexpr double unknownBandwidth = 1;
constexpr std::size_t chains = 12;

/// Empty if there is no cache.
std::filesystem::path fileOf(const Device& device)
{
    const std::filesystem::path cache = system::cacheDirectory();
    const std::size_t key =
        std::hash<std::string>()(fmt::format("{}\n{}\n{}", device.name, device.driver, device.units));
    return cache.empty() ? cache : cache / "limits" / fmt::format("{:016x}.txt", key);
}

DeviceThroughput betterOf(const DeviceThroughput& a, const DeviceThroughput& b)
{
    return {std::max(a.bytes, b.bytes),
            std::max(a.floatOperations, b.floatOperations),
            std::max(a.doubleOperations, b.doubleOperations),
            std::max(a.uploadedBytes, b.uploadedBytes),
            std::min(a.launch, b.launch),
            std::min(a.wait, b.wait)};
}

constexpr DeviceThroughput unmeasured{0, 0, 0, 0, HUGE_VAL, HUGE_VAL};

/// What the cache holds, and the best of how many calibrations that is.
std::pair<DeviceThroughput, int> rememberedOf(const Device& device)
{
    std::vector<double> figures;
    try {
        const system::Bytes text = system::readFile(fileOf(device));
        for (const std::string_view word : split(trimmed(text.view), " "))
            figures.push_back(toNumber(word).value_or(0));
    } catch (const InputError&) {
        return {unmeasured, 0};
    }
    if (figures.size() != 7 ||
        !std::ranges::all_of(figures, [](double figure) { return figure > 0 && std::isfinite(figure); }))
        return {unmeasured, 0};
    return {{figures[0], figures[1], figures[2], figures[3], figures[4], figures[5]}, int(std::min(figures[6], 1e3))};
}

} // namespace

Source DeviceThroughput::source(bool usesDoubles)
{
    return {.files = {"common/limits.cl"}, .constants = {{"CHAINS", chains}}, .usesDoubles = usesDoubles};
}

DeviceThroughput DeviceThroughput::of(DeviceSession& session, std::size_t bytes, int rounds)
{
    const bool hasDoubles = session.device().hasDoubles;
    const Program program = session.build(source(hasDoubles));
    const Grid grid = session.groups(session.parts(SIZE_MAX, 1));
    const std::size_t items = grid.groups[0] * grid.groupSize;
    const Buffer<float> out = session.allocate<float>(items);
    const std::size_t vectors = std::min(bytes, session.device().largestBuffer) / sizeof(float) / session.vectorWidth();
    const Buffer<float> values = session.allocate<float>(vectors * session.vectorWidth());
    values.clear();
    const std::size_t steps = session.hasGpuShape()
                                  ? std::min<std::size_t>(2000, 2000 * session.device().cores() * 8 / grid.groups[0])
                                  : 200'000;
    const auto operations = double(2 * items * steps * chains * session.vectorWidth());
    const std::vector<float> uploaded(std::min<std::size_t>(values.size(), session.device().isCpu ? 1 << 20 : 1 << 24));
    const auto secondsFor = [&](const auto& action, int times) {
        const Stopwatch watch;
        for (int i = 0; i < times; ++i)
            action();
        session.finish();
        return watch.seconds() / times;
    };
    const auto secondsOf = [&](std::string_view kernel, const auto&... arguments) {
        return secondsFor([&] { program.launch(kernel, grid, arguments..., out); }, 1);
    };
    const auto nothing = [&] { program.launch("readAll", session.groups(1), values, std::size_t{0}, out); };
    const auto readBack = [&] {
        std::array<float, 1> value{};
        nothing();
        out.read(value);
    };

    DeviceThroughput best = unmeasured;
    for (int round = 0; round < rounds; ++round) // In turn, so that a busy moment spoils no figure.
        best = betterOf(best, {double(values.size() * sizeof(float)) / secondsOf("readAll", values, vectors),
                               operations / secondsOf("multiplyFloats", steps, 0.5F),
                               hasDoubles ? operations / 2 / secondsOf("multiplyDoubles", steps, 0.5F) : 1,
                               double(uploaded.size() * sizeof(float)) / secondsFor([&] { values.write(uploaded); }, 1),
                               secondsFor(nothing, 100), secondsFor(readBack, 20)});
    return best;
}

DeviceThroughput DeviceThroughput::expected(const Device& device)
{
    const auto cores = double(device.cores());
    const DeviceThroughput usual =
        device.isCpu ? DeviceThroughput{12e9 * std::min(cores, 6.0), 90e9 * cores, 45e9 * cores, 5e9, 5e-6, 3e-5}
                     : DeviceThroughput{
                           device.isIntegrated ? 50e9 : 10e9 * cores, 250e9 * cores, 10e9 * cores, 10e9, 6e-6, 2e-5};
    const auto [remembered, count] = rememberedOf(device);
    DeviceThroughput known = count > 0 ? remembered : usual;
    known.bytes = known.bytes == unknownBandwidth ? usual.bytes : known.bytes;
    return known;
}

DeviceThroughput DeviceThroughput::calibrated(DeviceSession& session)
{
    // The machine may be busy just now, so later jobs measure again, each after a longer time.
    using Clock = std::filesystem::file_time_type::clock;
    const Device& device = session.device();
    const auto [before, count] = rememberedOf(device);
    std::error_code ignored;
    const std::chrono::duration<double> age =
        Clock::now() - (count > 0 ? last_write_time(fileOf(device), ignored) : Clock::now());
    const bool isRoomy = session.capacity() >= 2 * calibrationBytes;
    const bool isDue =
        count == 0 || age.count() > 10 * std::pow(4, count) || (isRoomy && before.bytes == unknownBandwidth);
    if (!isDue || session.capacity() < 4 * smallBytes)
        return expected(device);
    DeviceThroughput measured = of(session, isRoomy ? calibrationBytes : smallBytes, 6);
    measured.bytes = isRoomy ? measured.bytes : unknownBandwidth; // A small buffer stays in the caches.
    const DeviceThroughput found = betterOf(before, measured);
    try {
        if (const std::filesystem::path file = fileOf(device); !file.empty())
            system::writeFile(file, fmt::format("{} {} {} {} {} {} {}\n", found.bytes, found.floatOperations,
                                                found.doubleOperations, found.uploadedBytes, found.launch, found.wait,
                                                count + 1));
    } catch (const OutputError&) {
        return isRoomy ? found : expected(device); // A cache that cannot be written only costs time.
    }
    return isRoomy ? found : expected(device);
}

} // namespace spectau::device
