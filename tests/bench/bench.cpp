// Times each analysis on generated data, and says how fast it goes through them.
//
//     spectau-bench [DEVICE [KERNELS]]      the values of --device and --kernels
//
// A time is `seconds.compute`, the least of three runs: it includes preparing the data, and excludes building programs.

#include "base/random.h"
#include "catalog/catalog.h"

#include <iostream>

namespace {

using namespace spectau;

struct Benchmark {
    std::string title;
    std::string analysis;
    Settings settings;
    Dataset (*make)();
    double work; ///< For one iteration, in units of 1e9.
    std::string unit;
};

/// A sum of 20 products of random columns and rows, and noise.
Array lowRank(const Shape& shape)
{
    constexpr std::size_t rank = 20;
    Random random(1);
    std::vector<float> patterns(rank * shape.back());
    std::ranges::generate(patterns, [&] { return float(random.uniform()); });
    std::vector<float> values(elementCount(shape));
    std::ranges::generate(values, [&] { return float(0.1 * random.uniform()); });
    for (std::size_t start = 0; start < values.size(); start += shape.back()) {
        for (std::size_t r = 0; r < rank; ++r) {
            const auto amount = float(random.uniform() / double(r + 1));
            for (std::size_t j = 0; j < shape.back(); ++j)
                values[start + j] += amount * patterns[r * shape.back() + j];
        }
    }
    return {std::move(values), shape};
}

/// 4 million edges whose ends favour low numbers, which gives hubs.
Dataset skewedGraph()
{
    constexpr std::size_t vertices = 250'000;
    Random random(2);
    Edges edges;
    for (int e = 0; e < 4'000'000; ++e)
        for (auto* ends : {&edges.from, &edges.to})
            ends->push_back(std::uint32_t(std::pow(random.uniform(), 3) * vertices));
    return Graph(Labels::numbered(vertices), std::move(edges), false);
}

std::vector<Benchmark> benchmarks()
{
    return {
        {"CP, 480 × 500 × 128, rank 16, 40 sweeps",
         "ntf",
         {{"rank", "16"}, {"iterations", "40"}, {"tolerance", "0"}, {"restarts", "1"}},
         []() -> Dataset {
             return Tensor::of(lowRank({480, 500, 128}));
         },
         4e-9 * 480 * 500 * 128 * 16,
         "GFLOP/s"},
        {"NIPALS, 50,000 × 1,000, 125 iterations",
         "pca",
         {{"components", "5"}, {"method", "nipals"}, {"iterations", "25"}, {"tolerance", "0"}},
         []() -> Dataset {
             return Table::numbered(lowRank({50'000, 1000}));
         },
         4e-9 * 50'000 * 1000,
         "GB/s"},
        {"k-means, 150,000 × 64, k = 128, 30 steps",
         "cluster",
         {{"clusters", "128"}, {"method", "kmeans"}, {"iterations", "30"}, {"restarts", "1"}},
         []() -> Dataset {
             return Table::numbered(lowRank({150'000, 64}));
         },
         2e-9 * 150'000 * 64 * 128,
         "GFLOP/s"},
        {"PageRank, 8 million arcs, 30 steps",
         "graph",
         {{"algorithm", "pagerank"}, {"iterations", "30"}, {"tolerance", "0"}},
         skewedGraph,
         8e-3,
         "G arcs/s"},
    };
}

void runAll(const Settings& options)
{
    device::Team team(parsed<device::TeamOptions>(options));
    for (const std::string& name : team.names())
        std::cout << name << '\n';
    for (const Benchmark& benchmark : benchmarks()) {
        const Dataset data = benchmark.make();
        double seconds = HUGE_VAL;
        double iterations = 1;
        for (int round = 0; round < 3; ++round) {
            const Result result = Run(team, {}).execute(
                [&](Run& run) { return catalog::analysis(benchmark.analysis).run(data, benchmark.settings, run); });
            seconds = std::min(seconds, result.seconds.compute);
            iterations = benchmark.settings.contains("iterations") ? numberOf(result.summary, "iterations") : 1;
        }
        std::cout << fmt::format("{:44} {:7.3f} s {:8.1f} {}\n", benchmark.title, seconds,
                                 benchmark.work * iterations / seconds, benchmark.unit)
                  << std::flush;
    }
}

} // namespace

int main(int argc, char** argv)
{
    try {
        runAll({{"device", argc > 1 ? argv[1] : "auto"}, {"kernels", argc > 2 ? argv[2] : "auto"}});
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "spectau-bench: " << error.what() << '\n';
        return 1;
    }
}
