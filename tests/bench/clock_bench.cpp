// How the clock statistics and jobs scale: their time from 10⁶ to 10⁷ samples, and the memory of spectau-cli on 10⁸.

#include "analyses/clock/statistic.h"
#include "base/random.h"
#include "base/text.h"
#include "bench/processes.h"
#include "io/growing_file.h"
#include "io/writers.h"
#include "pipeline/catalog.h"
#include "pipeline/recipe.h"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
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

/// The least of three timings.
double secondsOf(const std::function<void()>& work)
{
    double seconds = HUGE_VAL;
    for (int round = 0; round < 3 && (round == 0 || seconds < 2); ++round) {
        const Stopwatch watch;
        work();
        seconds = std::min(seconds, watch.seconds());
    }
    return seconds;
}

/// The record of a job, made from one of white FM.
ClockRecord recordFor(std::string_view job, ClockRecord record)
{
    std::vector<double> values(record.samples.begin(), record.samples.end());
    if (job.starts_with("Fill")) {
        for (std::size_t i = 50; i + 1 < values.size(); i += 100)
            values[i] = NAN;
        return record.with(values);
    }
    if (job.starts_with("A gyro")) {
        record.sensor = Sensor{Sensor::Kind::Gyro, "rad/s", 1};
        return asFrequency(record);
    }
    if (!contains(job, "20 clocks"))
        return record;
    std::vector<ClockRecord> clocks;
    for (std::size_t c = 0, length = values.size() / 20; c < 20; ++c)
        clocks.push_back({.samples = record.samples.slice(c * length, length), .name = fmt::format("G{:02}", c)});
    return ClockRecord::of(clocks);
}

void showJobs(const Settings& options)
{
    struct Job {
        const char* title;
        const char* analysis; ///< Empty for steps.
        Settings settings;
    };
    const std::vector<Job> jobs{{"Drift as a parabola", "", {{"remove", "drift"}}},
                                {"Logarithmic ageing", "", {{"remove", "drift"}, {"drift-model", "log"}}},
                                {"Filling gaps", "", {{"fill-gaps", "all"}}},
                                {"A data sheet", "datasheet", {}},
                                {"G.8273.2 class A", "stability", {{"mask", "g8273.2-a"}}},
                                {"A gyro's coefficients", "stability", {}},
                                {"Spurs and jitter", "spectrum", {{"jitter", "0.01-0.5"}}},
                                {"Ranking of 20 clocks", "stability", {}},
                                {"Hat of 20 clocks", "hat", {{"clocks", "all"}}}};
    device::DeviceGroup devices(parsed<device::DeviceOptions>(options));
    const SharedSpan<const double> phase = wanderingPhase(10'000'000);
    std::cout << fmt::format("\n{:22} {:>10} {:>10} {:>7}\n", "Samples in all", "10⁶", "10⁷", "ratio");
    for (const Job& job : jobs) {
        const auto secondsAt = [&](std::size_t count) {
            const pipeline::Loaded input{
                .data = std::make_shared<const Dataset>(recordFor(job.title, {phase.slice(0, count)}))};
            return secondsOf([&] {
                if (*job.analysis == 0)
                    (void)pipeline::prepare(input, pipeline::stepsIn(job.settings));
                else
                    (void)Run(devices, {}).execute([&](Run& run) {
                        return catalog::analysis(job.analysis).run(*input.data, job.settings, run);
                    });
            });
        };
        const double few = secondsAt(1'000'000);
        const double many = secondsAt(10'000'000);
        std::cout << fmt::format("{:22} {:8.3f} s {:8.3f} s {:7.1f}\n", job.title, few, many, many / few) << std::flush;
    }
}

/// The reading of a followed log: at first, and when it has gained ten lines.
void showUpdates()
{
    const pipeline::Source source{std::filesystem::temp_directory_path() /
                                  fmt::format("spectau-bench-{}.log", getpid())};
    for (const auto& [title, line] : {std::pair("two columns", "{}.0 {}e-12\n"),
                                      {"ptp4l", "ptp4l[{}.000]: master offset {} s2 freq +2 path delay 70\n"}}) {
        std::filesystem::remove(source.path);
        io::GrowingFile file(source.path);
        std::size_t lines = 0;
        const auto secondsAfter = [&, form = line](std::size_t more) {
            std::string text;
            for (const std::size_t end = lines + more; lines < end; ++lines)
                text += fmt::format(fmt::runtime(form), lines, lines * lines % 1009);
            std::ofstream(source.path, std::ios::app) << text;
            const Stopwatch watch;
            (void)pipeline::loadGrowing(source, file, {});
            return watch.seconds();
        };
        const double first = secondsAfter(2'000'000);
        const std::uint64_t before = file.bytesRead();
        const double update = secondsAfter(10);
        std::cout << fmt::format("A followed log of {}, 2,000,000 lines: {:.2f} s at first; an update {:.2f} s, and {} "
                                 "bytes from the disk\n",
                                 title, first, update, grouped(file.bytesRead() - before))
                  << std::flush;
    }
    std::filesystem::remove(source.path);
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
        showJobs(options);
        showUpdates();
        showMemory(options);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "spectau-clock-bench: " << error.what() << '\n';
        return 1;
    }
}
