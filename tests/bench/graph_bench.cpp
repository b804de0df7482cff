// How graphs scale: the memory for ranking a long edge list, the time on a path and on a star, and that of a layout.

#include "base/random.h"
#include "base/stopwatch.h"
#include "bench/processes.h"
#include "pipeline/recipe.h"

#include <fmt/core.h>

#include <fstream>
#include <iostream>

namespace {

using namespace spectau;
namespace fs = std::filesystem;
using EdgeAt = std::function<std::pair<std::size_t, std::size_t>(std::size_t)>;

fs::path writeEdges(const fs::path& path, std::size_t count, bool isWeighted, const EdgeAt& edgeAt)
{
    std::ofstream file(path, std::ios::binary);
    for (std::size_t e = 0; e < count; ++e) {
        const auto [from, to] = edgeAt(e);
        file << (isWeighted ? fmt::format("{} {} {}\n", from, to, 1 + e % 7) : fmt::format("{} {}\n", from, to));
    }
    return path;
}

} // namespace

int main(int argc, char** argv)
{
    return test::benchInFolder([&](const fs::path& folder) {
        const std::string device = argc > 1 ? argv[1] : "auto";
        const std::string kernels = argc > 2 ? argv[2] : "auto";
        constexpr std::size_t edges = 30'000'000;
        Random random(1);
        const auto skewed = [&] { return std::size_t(2e6 * std::pow(random.uniform(), 2)); };
        const fs::path large =
            writeEdges(folder / "large.txt", edges, false, [&](std::size_t) { return std::pair(skewed(), skewed()); });
        const Stopwatch watch;
        const double peak = test::peakMemoryOf({SPECTAU_CLI, "graph", large, "--algorithm", "pagerank", "--json",
                                                "--device", device, "--kernels", kernels});
        std::cout << fmt::format("Reading and ranking 30 million edges: {:.1f} s, and a peak of {:.1f} bytes an edge\n",
                                 watch.seconds(), peak / edges)
                  << std::flush;

        const auto secondsOf = [&](const fs::path& file, const Settings& parameters, int runs) {
            double least = HUGE_VAL;
            for (int run = 0; run < runs; ++run)
                least = std::min(
                    least, pipeline::run({{file, {{"undirected", "true"}}}, {}, "graph", parameters},
                                         parsed<device::DeviceOptions>({{"device", device}, {"kernels", kernels}}))
                               .result.seconds.compute);
            return least;
        };
        for (const bool isPath : {true, false}) {
            const EdgeAt edgeAt = [isPath](std::size_t e) { return std::pair(isPath ? e : 0, e + 1); };
            const std::array files{writeEdges(folder / "small.txt", 99'999, true, edgeAt),
                                   writeEdges(folder / "big.txt", 999'999, true, edgeAt)};
            for (const char* algorithm : {"bfs", "sssp", "components"}) {
                const Settings parameters{{"algorithm", algorithm}, {"source", "0"}};
                const std::array times{secondsOf(files[0], parameters, 3), secondsOf(files[1], parameters, 3)};
                std::cout << fmt::format(
                                 "{:10} on a {}: {:.3f} s for 10⁵ vertices, {:.3f} s for 10⁶, a ratio of {:.1f}\n",
                                 algorithm, isPath ? "path" : "star", times[0], times[1], times[1] / times[0])
                          << std::flush;
            }
        }
        for (const std::size_t side : {100, 316}) {
            const fs::path mesh = writeEdges(folder / "mesh.txt", 2 * side * (side - 1), false, [side](std::size_t e) {
                const std::size_t line = e / 2 / (side - 1);
                const std::size_t place = e / 2 % (side - 1);
                return e % 2 == 0 ? std::pair(line * side + place, line * side + place + 1)
                                  : std::pair(place * side + line, (place + 1) * side + line);
            });
            std::cout << fmt::format("The layout of a mesh of {0} × {0}: {1:.1f} s\n", side,
                                     secondsOf(mesh, {{"algorithm", "layout"}}, 1))
                      << std::flush;
        }
    });
}
