// How gene tables scale: the time and the memory of PCA with gaps, of PCA and the types of single cells, and of Ward's
// linkage.

#include "base/random.h"
#include "base/stopwatch.h"
#include "bench/processes.h"
#include "io/writers.h"
#include "support/containers.h"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

namespace {

using namespace spectau;
namespace fs = std::filesystem;

/// Each row lies about one of 40 centres, which differ less and less along later directions.
void writeProfiles(const fs::path& path, std::size_t rows, std::size_t columns, double missing)
{
    Random random(1);
    std::vector<double> centres(40 * columns);
    std::ranges::generate(centres, [&] { return random.normal(); });
    std::vector<double> values;
    values.reserve(rows * columns);
    for (std::size_t i = 0; i < rows; ++i) {
        const std::size_t group = random.below(40);
        for (std::size_t j = 0; j < columns; ++j)
            values.push_back(random.uniform() < missing
                                 ? missingValue
                                 : 3 * std::pow(0.85, group) * centres[group * columns + j] + random.uniform(-1, 1));
    }
    system::writeFile(path, io::npyOf(Array(std::move(values), {rows, columns})));
}

/// Cells of 20 types, each with 1,000 of 20,000 genes.
void writeCells(const fs::path& path, std::size_t cells)
{
    constexpr std::size_t genes = 20'000;
    Random random(2);
    std::vector<std::int32_t> indices;
    std::vector<float> values;
    std::vector<double> starts{0};
    for (std::size_t cell = 0; cell < cells; ++cell) {
        const auto type = std::size_t(20 * std::pow(random.uniform(), 2));
        for (std::size_t first = 0; first < genes; first += 20) {
            indices.push_back(std::int32_t(first + random.below(20)));
            values.push_back(float(1 + random.below(first / 1000 == type ? 12 : 3)));
        }
        starts.push_back(double(values.size()));
    }
    const test::Hdf5Writer file(path);
    file.dataset("X/data", H5T_NATIVE_FLOAT, {values.size()}, values.data());
    file.dataset("X/indices", H5T_NATIVE_INT32, {indices.size()}, indices.data());
    file.numbers("X/indptr", starts);
    file.attribute("X", "encoding-type", {"csr_matrix"});
    file.attribute("X", "shape", {std::to_string(cells), std::to_string(genes)});
    file.texts("obs/_index", Labels::numbered(cells).toVector());
    file.texts("var/_index", Labels::numbered(genes).toVector());
}

} // namespace

int main(int argc, char** argv)
{
    return test::benchInFolder([&](const fs::path& folder) {
        const auto measure = [&](const char* title, const fs::path& file, std::vector<std::string> arguments) {
            arguments.insert(arguments.begin(), SPECTAU_CLI);
            arguments.insert(arguments.end(), {file, "--json", "--device", argc > 1 ? argv[1] : "auto", "--kernels",
                                               argc > 2 ? argv[2] : "auto"});
            const Stopwatch watch;
            const double peak = test::peakMemoryOf(arguments);
            std::cout << fmt::format("{}: {:.1f} s, and a peak of {:.2f} GB\n", title, watch.seconds(), peak / 1e9)
                      << std::flush;
        };
        test::inOwnProcess([&] {
            writeProfiles(folder / "gaps.npy", 700, 78'000, 0.05);
            writeProfiles(folder / "genes.npy", 70'000, 50, 0);
            writeCells(folder / "cells.h5ad", 100'000);
            writeCells(folder / "atlas.h5ad", 200'000);
        });
        measure("5 components of 700 × 78,000 with 5% missing", folder / "gaps.npy", {"pca", "--components", "5"});
        measure("10 components of 100,000 cells × 20,000 genes with 95% zeros", folder / "cells.h5ad",
                {"pca", "--components", "10"});
        measure("The types of 200,000 such cells", folder / "atlas.h5ad", {"cells"});
        measure("Ward's linkage of 70,000 × 50", folder / "genes.npy",
                {"cluster", "--clusters", "40", "--method", "hierarchical", "--linkage", "ward"});
    });
}
