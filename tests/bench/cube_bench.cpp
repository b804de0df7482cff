// How cubes scale: preprocessing and classes of 1 GB; the first picture and the memory of CP at 4 GB; and a sweep at
// ten times the pixels.

#include "base/random.h"
#include "bench/processes.h"
#include "pipeline/catalog.h"
#include "ui/figures/presentation.h"

#include <fmt/core.h>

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
    const Stopwatch watch;
    if (ui::firstLookAt(*pipeline::load({header}).data))
        std::cout << fmt::format("Its first picture: {:.0f} ms\n", 1000 * watch.seconds()) << std::flush;
}

/// The least of three runs of a program, in seconds.
double secondsOfCommand(const std::vector<std::string>& arguments, double& peak)
{
    double least = HUGE_VAL;
    for (int round = 0; round < 3; ++round) {
        const Stopwatch watch;
        peak = test::peakMemoryOf(arguments);
        least = std::min(least, watch.seconds());
    }
    return least;
}

constexpr const char* chainInScipy = R"(
import sys, numpy, scipy.signal
x = scipy.signal.savgol_filter(numpy.fromfile(sys.argv[1], "f4").reshape(-1, 224), 11, 2)
x -= x.mean(1, keepdims=True)
x /= x.std(1, ddof=1, keepdims=True)
x.tofile(sys.argv[2])
)";

void showSpectralJobs(const fs::path& folder, const Settings& options)
{
    constexpr std::size_t side = 1057;
    constexpr double size = 4.0 * side * side * bands;
    const fs::path header = folder / "capture.hdr";
    system::FileDraft data(folder / "capture.img");
    for (std::size_t line = 0; line < side; ++line) {
        const std::vector<float> values = randomFloats(side * bands, line);
        data.write({reinterpret_cast<const char*>(values.data()), sizeof(float) * values.size()});
    }
    data.commit();
    system::writeFile(
        header,
        fmt::format("ENVI\nlines = {0}\nsamples = {0}\nbands = {1}\ndata type = 4\ninterleave = bip\n", side, bands));
    const auto show = [&](const char* work, const std::vector<std::string>& arguments) {
        double peak = 0;
        const double seconds = secondsOfCommand(arguments, peak);
        std::cout << fmt::format("{}: {:.2f} s, with a peak of {:.2f} times the cube\n", work, seconds, peak / size)
                  << std::flush;
    };
    show("Savitzky-Golay and SNV of 1.0 GB, from file to file",
         {SPECTAU_CLI, "regions", header, "--regions", "a: 1-10", "--json", "--savgol", "11,2", "--snv", "--save-cube",
          folder / "prepared.img"});
    show("The same in SciPy and NumPy",
         {SPECTAU_PYTHON, "-c", chainInScipy, folder / "capture.img", folder / "prepared.img"});
    show("Four classes of it, by LDA", {SPECTAU_CLI, "classify", header, "--regions",
                                        "a: 1-2000; b: 100001-102000; c: 300001-302000; d: 700001-702000", "--json",
                                        "--device", options.at("device"), "--kernels", options.at("kernels")});
    show("One read of it, for its range and mean", {SPECTAU_CLI, "info", header, "--json"});
    for (const char* name : {"capture.img", "prepared.img"})
        fs::remove(folder / name);
}

} // namespace

int main(int argc, char** argv)
{
    return test::benchInFolder([&](const fs::path& folder) {
        const Settings options{{"device", argc > 1 ? argv[1] : "auto"}, {"kernels", argc > 2 ? argv[2] : "auto"}};
        showSpectralJobs(folder, options);
        showLargeCube(folder / "large.hdr", options);
        device::DeviceGroup devices(parsed<device::DeviceOptions>(options));
        const double few = secondsOfSweep(devices, 200);
        const double many = secondsOfSweep(devices, 2000);
        std::cout << fmt::format(
            "A sweep at rank 16 of 200,000 pixels: {:.3f} s; of ten times as many: {:.3f} s, {:.1f} times as long\n",
            few, many, many / few);
    });
}
