// Welch's one-sided spectral density of phase: Hann windows that overlap by half, each less its own line.

#include "analyses/clock/checks.h"
#include "analyses/clock/curves.h"
#include "analyses/clock/timing.h"
#include "base/error.h"
#include "base/text.h"
#include "numerics/fourier.h"
#include "numerics/trend.h"

#include <bit>
#include <cmath>
#include <numbers>

namespace spectau::clock {
namespace {
using std::numbers::pi;

constexpr std::size_t shortestSegment = 16;

struct SpectrumParameters {
    std::optional<double> carrier;
    std::optional<std::int64_t> segment;
    std::int64_t bins = 50;

    void describe(Describer& describer)
    {
        describer.add(carrier, {"carrier", "Carrier", "The frequency to which L(f) refers"})
            .between(0, 1e18)
            .in("Hz")
            .unset("nominal, or 10 MHz");
        describer
            .add(segment, {"segment", "Segment", "The samples in each transform: more reach lower, fewer scatter less"})
            .range(shortestSegment, 1e9)
            .unset("up to a quarter");
        describer
            .add(bins, {"bins", "Bins in a decade", "Neighbouring frequencies are averaged into so many; 0 keeps all"})
            .range(0, 1e6);
    }
};

/// The largest power of two, up to a quarter of the record, for which gaps leave half of the samples in use.
std::size_t segmentFor(const std::vector<Range>& runs)
{
    const auto covered = [&](std::size_t length) {
        std::size_t samples = 0;
        for (const Range run : runs)
            samples += run.size() >= length ? run.size() : 0;
        return samples;
    };
    std::size_t length = std::max(shortestSegment, std::bit_floor(covered(0) / 4));
    while (length > shortestSegment && 2 * covered(length) < covered(0))
        length /= 2;
    return length;
}

std::vector<double> densityOf(const Phase& phase, const std::vector<std::size_t>& starts, std::size_t length,
                              double tau0, Run& run)
{
    std::vector<double> window(length);
    for (std::size_t i = 0; i < length; ++i)
        window[i] = std::pow(std::sin(pi * double(i) / double(length)), 2);
    const double scale = 2 * tau0 / (0.375 * double(length)) / double(starts.size());

    numerics::Fourier fourier(length);
    std::vector<double> density(length / 2 + 1);
    for (const std::size_t& start : starts) {
        run.checkpoint({double(&start - starts.data()) / double(starts.size()), "segments"});
        const std::span<double> values = fourier.values();
        std::ranges::copy(phase.values().subspan(start, length), values.begin());
        numerics::subtractTrend(values, 1);
        std::ranges::transform(values, window, values.begin(), std::multiplies());
        fourier.forward();
        std::ranges::transform(density, fourier.spectrum(), density.begin(),
                               [&](double sum, std::complex<double> term) { return sum + scale * std::norm(term); });
    }
    return density;
}

struct Bin {
    double frequency = 0, ofPhase = 0, ofFrequency = 0, level = 0, lines = 0;
};

Result estimate(const Dataset& data, const SpectrumParameters& parameters, Run& run)
{
    const ClockRecord& record = firstClock(data, run);
    const Phase phase(record);
    const std::vector<Range> runs = phase.unbrokenRuns();
    const std::size_t length = parameters.segment ? std::size_t(*parameters.segment) : segmentFor(runs);
    std::vector<std::size_t> starts;
    for (const Range each : runs)
        for (std::size_t start = each.begin; start + length <= each.end; start += length / 2)
            starts.push_back(start);
    if (starts.empty())
        throw InputError("it has no {} samples in a row, which a segment needs; its longest run has {}",
                         grouped(length), grouped(runs.empty() ? 0 : std::ranges::max(runs, {}, &Range::size).size()));
    if (runs.size() > 1)
        run.tell(done("The record has gaps. Only segments that lie between them are used."));
    const double carrier = parameters.carrier.value_or(record.nominal > 0 ? record.nominal : 1e7);
    const std::vector<double> density = densityOf(phase, starts, length, record.tau0, run);

    // The lowest line has lost power to the removal of each segment's trend, and the highest is only half a line.
    std::vector<Bin> bins;
    const double ratio = parameters.bins > 0 ? std::pow(10, 1 / double(parameters.bins)) : 1;
    for (std::size_t k = 2, end = (length + 1) / 2; k < end;) {
        Bin& bin = bins.emplace_back();
        for (const double limit = double(k) * ratio; k < end && (bin.lines == 0 || double(k + 1) <= limit); ++k) {
            const double frequency = double(k) / (double(length) * record.tau0);
            bin.frequency += frequency;
            bin.ofPhase += density[k];
            bin.ofFrequency += std::pow(2 * pi * frequency, 2) * density[k];
            ++bin.lines;
        }
        for (double* mean : {&bin.frequency, &bin.ofPhase, &bin.ofFrequency})
            *mean /= bin.lines;
        bin.level = bin.ofPhase > 0 ? 10 * std::log10(std::pow(2 * pi * carrier, 2) * bin.ofPhase / 2) : missingValue;
    }
    return {{{"samples", "Samples", std::int64_t(record.samples.size())},
             {"tau0", "Sample interval", record.tau0, "s"},
             {"carrier", "Carrier", carrier, "Hz"},
             {"segment", "Segment", std::int64_t(length)},
             {"segments", "Segments", std::int64_t(starts.size())}},
            {TableBuilder("spectrum", "Spectrum")
                 .ids("bin", "Bin", Labels::numbered(bins.size()))
                 .column("frequency", "Frequency (Hz)", columnOf(bins, &Bin::frequency))
                 .column("sx", "Sx (s²/Hz)", columnOf(bins, &Bin::ofPhase))
                 .column("sy", "Sy (1/Hz)", columnOf(bins, &Bin::ofFrequency))
                 .column("l", "L(f) (dBc/Hz)", columnOf(bins, &Bin::level))
                 .column("lines", "Lines averaged", columnOf(bins, &Bin::lines))
                 .build()}};
}

void writeSpectrumMethods(Methods& methods, const Settings& /*settings*/, const Summary& summary)
{
    methods.add(fmt::format(
        "The one-sided spectral density of phase was estimated by Welch's method {}, from {} detrended segments of {} "
        "samples with a Hann window and half overlap; L(f) refers to a carrier of {}",
        methods.cite("Welch PD (1967). The use of fast Fourier transform for the estimation of power spectra. IEEE "
                     "Transactions on Audio and Electroacoustics 15, 70–73."),
        numberOf(summary, "segments"), numberOf(summary, "segment"), withUnit(numberOf(summary, "carrier"), "Hz")));
}

} // namespace

Analysis spectrum()
{
    return Analysis{
        .name = "spectrum",
        .title = "Noise spectrum",
        .method = "The one-sided spectral densities of phase and of fractional frequency by Welch's method, and the "
                  "phase noise L(f) of IEEE 1139.",
        .kinds = {Kind::Clock},
        .gives = "The table spectrum has the densities at each frequency.",
        .writeMethods = writeSpectrumMethods,
        .check = checkSpectrum,
        .goals = {{"Measure the phase noise"}}}
        .with(estimate);
}

} // namespace spectau::clock
