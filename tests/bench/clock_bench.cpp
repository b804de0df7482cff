// How the clock statistics scale: their time from 10⁶ to 10⁷ samples, and the memory of spectau-cli on 10⁸.

#include "analyses/clock/statistic.h"
#include "base/random.h"
#include "base/text.h"
#include "bench/processes.h"
#include "io/writers.h"
#include "pipeline/catalog.h"

#include <fmt/core.h>
#include <unistd.h>

#include <iostream>

namespace {

using namespace spectau;

/// White FM, as phase.
SharedSpan<const double> wanderingPhase(std::size_t count)
{
    Random random(3);
    const auto phase = SharedSpan<double>::allocate(count);
    double sum = 0;
    std::ranges::generate(phase, [&] { return sum += 1e-11 * random.uniform(-1, 1); });
    return phase;
}

double secondsFor(device::DeviceGroup& devices, const Dataset& record, const Settings& settings)
{
    double seconds = HUGE_VAL;
    for (int round = 0; round < 3 && (round == 0 || seconds < 3); ++round)
        seconds = std::min(
            seconds, Run(devices, {})
                         .execute([&](Run& run) { return catalog::analysis("stability").run(record, settings, run); })
                         .seconds.compute);
    return seconds;
}

void showTimes(const Settings& options)
{
    device::DeviceGroup devices(parsed<device::DeviceOptions>(options));
    const ClockRecord longer{wanderingPhase(10'000'000)};
    const ClockRecord shorter{longer.samples.slice(0, 1'000'000)};
    std::cout << fmt::format("{:12} {:>10} {:>10} {:>7}\n", "Octave taus", "10⁶", "10⁷", "ratio");
    for (const clock::Statistic& statistic : clock::statistics) {
        if (statistic.name.starts_with("theo"))
            continue;
        const Settings settings{{"stat", std::string(statistic.name)}};
        const double few = secondsFor(devices, shorter, settings);
        const double many = secondsFor(devices, longer, settings);
        std::cout << fmt::format("{:12} {:8.3f} s {:8.3f} s {:7.1f}\n", statistic.label, few, many, many / few)
                  << std::flush;
    }
    for (const auto& [name, count] : {std::pair("oadev", 1'000'000U), {"mdev", 1'000'000U}, {"theo1", 30'000U}})
        std::cout << fmt::format("{} at all taus, {} samples: {:.3f} s\n", clock::Statistic::named(name).label,
                                 grouped(count),
                                 secondsFor(devices, ClockRecord{longer.samples.slice(0, count)},
                                            {{"stat", name}, {"taus", "all"}}))
                  << std::flush;
}

void showMemory(const Settings& options)
{
    constexpr std::size_t count = 100'000'000;
    const std::string path = std::filesystem::temp_directory_path() / fmt::format("spectau-bench-{}.npy", getpid());
    system::writeFile(path, io::npyOf(Array(wanderingPhase(count), {count})));
    for (const char* type : {"phase", "frequency"}) {
        const Stopwatch watch;
        const double peak =
            test::peakMemoryOf({SPECTAU_CLI, "stability", path, "--stat", "oadev,mdev,mtie", "--type", type, "--json",
                                "--device", options.at("device"), "--kernels", options.at("kernels")});
        std::cout << fmt::format("OADEV, MDEV and MTIE of 10⁸ samples of {}: {:.1f} s, and a peak of {:.2f} times "
                                 "the record\n",
                                 type, watch.seconds(), peak / (sizeof(double) * count))
                  << std::flush;
    }
    std::filesystem::remove(path);
}

} // namespace

int main(int argc, char** argv)
{
    try {
        const Settings options{{"device", argc > 1 ? argv[1] : "auto"}, {"kernels", argc > 2 ? argv[2] : "auto"}};
        showTimes(options);
        showMemory(options);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "spectau-clock-bench: " << error.what() << '\n';
        return 1;
    }
}
