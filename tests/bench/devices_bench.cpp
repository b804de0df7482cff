// What a second core, a second rank and streaming do to whole commands, and how well the cost model predicts them.
//
//     spectau-devices-bench [ANALYSIS]

#include "base/random.h"
#include "bench/processes.h"
#include "io/writers.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <iostream>
#include <thread>

namespace {

using namespace spectau;
using Words = std::vector<std::string>;

struct Job {
    std::string title;
    Shape shape;
    Words command; ///< Without the file.
};

struct Timing {
    double seconds = HUGE_VAL;
    double predicted = 0;
    double peak = 0;
};

/// All are float64, so that the analyses of tables and cubes make a copy, as they do of most files.
void write(const Job& job, const std::filesystem::path& file)
{
    Random random(1);
    if (job.shape.size() == 1) {
        std::vector<double> phase(job.shape[0]);
        std::ranges::generate(phase, [&, sum = 0.0]() mutable { return sum += 1e-11 * random.uniform(-1, 1); });
        return system::writeFile(file, io::npyOf(Array(std::move(phase), job.shape)));
    }
    std::vector<double> values(elementCount(job.shape));
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = random.uniform() + 0.01 * double(i / job.shape.back() % 7 * (i % 5));
    system::writeFile(file, io::npyOf(Array(std::move(values), job.shape)));
}

/// Runs a command, and returns the most memory of its own, in kB, that any spectau-cli was seen to hold meanwhile.
double anonymousPeakOf(const Words& command)
{
    double peak = 0;
    std::jthread watcher([&](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(200))) {
            std::error_code ignored;
            for (const auto& process : std::filesystem::directory_iterator("/proc", ignored)) {
                if (read_symlink(process.path() / "exe", ignored) != SPECTAU_CLI)
                    continue;
                std::ifstream status(process.path() / "status");
                double held = 0;
                for (std::string word; status >> word;)
                    if (word == "RssAnon:" && status >> held)
                        peak = std::max(peak, held);
            }
        }
    });
    (void)test::peakMemoryOf(command);
    watcher = {};
    return peak;
}

/// The lesser of two runs of each way, which take turns. A way is what goes before the command, and what after it.
std::vector<Timing> timingsOf(const Job& job, const std::filesystem::path& folder,
                              const std::vector<std::pair<Words, Words>>& ways)
{
    std::vector<Timing> timings(ways.size());
    for (std::size_t turn = 0; turn < 2 * ways.size(); ++turn) {
        const auto& [before, after] = ways[turn % ways.size()];
        // This program has set PoCL up for all the cores.
        Words words{"/bin/sh",       "-c", R"(exec "$@" 2>"$0")",   folder / "errors.txt", "env", "-u",
                    "POCL_AFFINITY", "-u", "POCL_MAX_PTHREAD_COUNT"};
        for (const Words& some : {before, Words{SPECTAU_CLI}, job.command,
                                  Words{folder / "input.npy", "--device", "cpu", "--out", folder / "out"}, after})
            words.insert(words.end(), some.begin(), some.end());
        const double peak = anonymousPeakOf(words);
        const nlohmann::json seconds =
            nlohmann::json::parse(std::ifstream(folder / "out" / "result.json")).at("seconds");
        Timing& timing = timings[turn % ways.size()];
        timing = {std::min<double>(timing.seconds, seconds.at("compute")), seconds.at("predicted"), peak};
    }
    return timings;
}

void measure(const Job& job, const std::filesystem::path& folder)
{
    test::inOwnProcess([&] { write(job, folder / "input.npy"); });
    const std::string quarter =
        fmt::format("{:.2f}", double(elementCount(job.shape)) * (job.shape.size() == 1 ? 8 : 4) / 4 / (1 << 20));
    const std::vector<Timing> found =
        timingsOf(job, folder,
                  {{{"taskset", "-c", "0"}, {}},
                   {{"taskset", "-c", "0,1"}, {"--split", "2"}},
                   {{"mpirun", "--allow-run-as-root", "--bind-to", "core", "-n", "2"}, {}},
                   {{}, {}},
                   {{}, {"--device-memory", quarter}}});
    const Timing &one = found[0], &split = found[1], &ranks = found[2], &all = found[3], &streamed = found[4];
    std::cout << fmt::format(
        "{}\n  one core {:.2f} s; two sub-devices are {:.2f} times as fast, and two ranks {:.2f}, at {:.0f}% of the "
        "memory each\n"
        "  all cores {:.2f} s; through {} MB it takes {:.2f} times as long\n  predicted over measured:",
        job.title, one.seconds, one.seconds / split.seconds, one.seconds / ranks.seconds, 100 * ranks.peak / one.peak,
        all.seconds, quarter, streamed.seconds / all.seconds);
    for (const Timing& timing : found)
        std::cout << fmt::format(" {:.2f}", timing.predicted / timing.seconds);
    std::cout << '\n' << std::flush;
}

} // namespace

int main(int argc, char** argv)
{
    return test::benchInFolder([&](const std::filesystem::path& folder) {
        for (const Job& job : std::vector<Job>{
                 {"CP of 512 × 512 × 200, rank 16, 30 sweeps",
                  {512, 512, 200},
                  {"ntf", "--rank", "16", "--iterations", "30", "--tolerance", "0"}},
                 {"NIPALS of 60,000 × 1,000, 90 iterations",
                  {60'000, 1000},
                  {"pca", "--components", "3", "--iterations", "30", "--tolerance", "0"}},
                 {"k-means of 600,000 × 64, k = 64, 20 steps",
                  {600'000, 64},
                  {"cluster", "--clusters", "64", "--method", "kmeans", "--iterations", "20", "--restarts", "1"}},
                 {"OADEV, MDEV and OHDEV of 20,000,000 samples",
                  {20'000'000},
                  {"stability", "--stat", "oadev,mdev,ohdev", "--tau0", "1"}}})
            if (argc < 2 || job.command[0] == argv[1])
                measure(job, folder);
    });
}
