// Sets each hot kernel beside the limits of the device, and beside the baseline that its method was published with.
//
//     spectau-bench [DEVICE [KERNELS [PART]]]      the values of --device and --kernels; one of the parts below
//
// The data are on the device already, and every answer is compared with its baseline's.

#include "bench.h"

#include "base/random.h"
#include "base/stopwatch.h"

#include <iostream>

namespace spectau::bench {

Bench::Bench(const device::DeviceOptions& options)
    : m_devices(options), m_session(m_devices.cut(1).front().session),
      m_limits(device::DeviceThroughput::of(m_session, 1 << 30, 30))
{
    if (m_devices.names().size() > 1)
        throw UsageError("name one device");
    std::cout << fmt::format("{} ({}): reads {:.1f} GB/s; {:.0f} GFLOP/s in float32, {}\n", m_session.device().name,
                             m_session.device().driver, m_limits.bytes / 1e9, m_limits.floatOperations / 1e9,
                             m_session.device().hasDoubles
                                 ? fmt::format("{:.0f} in float64", m_limits.doubleOperations / 1e9)
                                 : "no float64");
    if (!isOnCpu()) {
        std::vector<float> values(std::size_t{1} << 27);
        const auto buffer = m_session.allocate<float>(values.size());
        const double taking = secondsOf([&] { buffer.write(values); });
        const double giving = secondsOf([&] { buffer.read(values); });
        std::cout << fmt::format("It takes data at {:.1f} GB/s, and gives them back at {:.1f}\n",
                                 4e-9 * double(values.size()) / taking, 4e-9 * double(values.size()) / giving);
    }
}

double Bench::secondsOf(const std::function<void()>& work) const
{
    return secondsInTurn({work})[0];
}

std::vector<double> Bench::secondsInTurn(const std::vector<std::function<void()>>& works) const
{
    std::vector least(works.size(), HUGE_VAL);
    const Stopwatch all;
    for (int round = 0; round < (std::ranges::max(least) > 1 ? 2 : 5) || (round < 200 && all.seconds() < 1.5);
         ++round) {
        for (std::size_t i = 0; i < works.size(); ++i) {
            const Stopwatch watch;
            works[i]();
            m_session.finish();
            least[i] = std::min(least[i], watch.seconds());
        }
    }
    return least;
}

void Bench::title(const std::string& text)
{
    std::cout << '\n' << text << '\n' << std::flush;
}

void Bench::share(const std::string& kernel, double seconds, const Work& work) const
{
    const double reading = work.bytes / m_limits.bytes;
    const double computing = work.floatOperations / m_limits.floatOperations +
                             (work.doubleOperations > 0 ? work.doubleOperations / m_limits.doubleOperations : 0);
    std::cout << fmt::format("  {:44} {:9.3f} ms {:6.0f}% of {}\n", kernel, 1e3 * seconds,
                             100 * std::max(reading, computing) / seconds,
                             reading > computing ? "the bandwidth" : "the arithmetic peak")
              << std::flush;
}

void Bench::ratio(const std::string& baseline, double theirs, double ours)
{
    std::cout << fmt::format("  {:44} {:9.3f} ms {:7.2f} times ours\n", baseline, 1e3 * theirs, theirs / ours)
              << std::flush;
}

void requireSame(const std::string& what, std::span<const double> ours, std::span<const double> theirs,
                 double tolerance)
{
    double apart = ours.size() == theirs.size() ? 0 : HUGE_VAL;
    double length = 0;
    for (std::size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
        apart += ours[i] == theirs[i] ? 0 : std::pow(ours[i] - theirs[i], 2);
        length += std::isfinite(theirs[i]) ? theirs[i] * theirs[i] : 0;
    }
    if (!(apart <= tolerance * tolerance * length))
        throw std::runtime_error(
            fmt::format("{} differ from the baseline's by {:.2g}", what, std::sqrt(apart / length)));
}

std::vector<float> lowRank(std::size_t rows, std::size_t columns)
{
    constexpr std::size_t rank = 20;
    std::vector<float> patterns(rank * columns);
    std::ranges::generate(patterns, [random = Random(1)]() mutable { return float(random.uniform()); });
    std::vector<float> values(rows * columns);
    Pieces(rows, columns).forEach([&](std::size_t piece, Range range) {
        Random random(2 + piece);
        for (std::size_t i = range.begin; i < range.end; ++i) {
            const std::span row = std::span(values).subspan(i * columns, columns);
            std::ranges::generate(row, [&] { return float(0.1 * random.uniform()); });
            for (std::size_t r = 0; r < rank; ++r) {
                const auto amount = float(random.uniform() / double(r + 1));
                for (std::size_t j = 0; j < columns; ++j)
                    row[j] += amount * patterns[r * columns + j];
            }
        }
    });
    return values;
}

} // namespace spectau::bench

int main(int argc, char** argv)
{
    using namespace spectau;
    using Part = std::pair<std::string_view, void (*)(bench::Bench&)>;
    try {
        bench::Bench bench(parsed<device::DeviceOptions>(
            {{"device", argc > 1 ? argv[1] : "auto"}, {"kernels", argc > 2 ? argv[2] : "auto"}}));
        for (const auto& [name, run] :
             {Part{"ntf", bench::sweeps}, Part{"high-rank", bench::highRank}, Part{"coexpression", bench::coexpression},
              Part{"nipals", bench::nipals}, Part{"gram", bench::gram}, Part{"pkmeans", bench::generations},
              Part{"graph", bench::vertexPrograms}, Part{"graph-algorithms", bench::graphAlgorithms},
              Part{"stability", bench::sigmaTau}})
            if (argc <= 3 || name == argv[3])
                run(bench);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "spectau-bench: " << error.what() << '\n';
        return 1;
    }
}
