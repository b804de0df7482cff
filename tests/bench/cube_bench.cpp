// How cubes scale: a sweep at ten times the pixels; and for a cube of 4 GB, the first picture and the memory of CP.

#include "base/random.h"
#include "bench/processes.h"
#include "pipeline/catalog.h"
#include "ui/figures/presentation.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <iostream>

namespace {

using namespace spectau;
namespace fs = std::filesystem;

constexpr std::size_t bands = 224;

std::vector<float> randomFloats(std::size_t count, std::uint64_t seed)
{
    Random random(seed);
    std::vector<float> values(count);
    std::ranges::generate(values, [&] { return float(random.uniform()); });
    return values;
}

double secondsOfSweep(device::DeviceGroup& devices, std::size_t rows)
{
    const Dataset cube = Tensor::of(Array(randomFloats(rows * 1000 * bands, 1), {rows, 1000, bands}));
    const auto secondsOf = [&](const char* sweeps) {
        double least = HUGE_VAL;
        for (int round = 0; round < 2; ++round)
            least = std::min(
                least,
                Run(devices, {})
                    .execute([&](Run& run) {
                        return catalog::analysis("ntf").run(
                            cube, {{"rank", "16"}, {"iterations", sweeps}, {"tolerance", "0"}, {"restarts", "1"}}, run);
                    })
                    .seconds.compute);
        return least;
    };
    return (secondsOf("22") - secondsOf("2")) / 20;
}

double residentBytes()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return 1024 * double(usage.ru_maxrss);
}

/// Band after band, which must be copied for a factorisation.
void showLargeCube(const fs::path& header, const Settings& options)
{
    constexpr std::size_t side = 2190;
    constexpr double size = 4.0 * side * side * bands;
    system::FileDraft data(fs::path(header).replace_extension(".img"));
    for (std::size_t band = 0; band < bands; ++band) {
        const std::vector<float> values = randomFloats(side * side, band);
        data.write({reinterpret_cast<const char*>(values.data()), sizeof(float) * values.size()});
    }
    data.commit();
    system::writeFile(
        header,
        fmt::format("ENVI\nlines = {0}\nsamples = {0}\nbands = {1}\ndata type = 4\ninterleave = bsq\n", side, bands));

    const double peak = test::peakMemoryOf({SPECTAU_CLI, "ntf", header, "--rank", "16", "--iterations", "3", "--json",
                                            "--device", options.at("device"), "--kernels", options.at("kernels")});
    std::cout << fmt::format("CP at rank 16 of {:.1f} GB: a peak of {:.2f} times the cube\n", size / 1e9, peak / size);
    const double before = residentBytes();
    const Stopwatch watch;
    if (ui::firstLookAt(*pipeline::load({header}).data))
        std::cout << fmt::format("Its first picture: {:.0f} ms, and {:.1f}% of the file in memory\n",
                                 1000 * watch.seconds(), 100 * (residentBytes() - before) / size)
                  << std::flush;
}

} // namespace

int main(int argc, char** argv)
{
    return test::benchInFolder([&](const fs::path& folder) {
        const Settings options{{"device", argc > 1 ? argv[1] : "auto"}, {"kernels", argc > 2 ? argv[2] : "auto"}};
        showLargeCube(folder / "large.hdr", options);
        device::DeviceGroup devices(parsed<device::DeviceOptions>(options));
        const double few = secondsOfSweep(devices, 200);
        const double many = secondsOfSweep(devices, 2000);
        std::cout << fmt::format(
            "A sweep at rank 16 of 200,000 pixels: {:.3f} s; of ten times as many: {:.3f} s, {:.1f} times as long\n",
            few, many, many / few);
    });
}
