// Welch's one-sided spectral density of phase: Hann windows that overlap by half, each less its own line.

#include "analyses/clock/spectrum.h"

#include "analyses/clock/checks.h"
#include "analyses/clock/curves.h"
#include "analyses/clock/phase_noise.h"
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

/// The usual length, or the shortest that reaches down to a frequency, if the record allows that.
std::size_t segmentReaching(double frequency, const std::vector<Range>& runs, double tau0)
{
    const std::size_t usual = segmentFor(runs);
    const std::size_t longest = runs.empty() ? 0 : std::ranges::max(runs, {}, &Range::size).size();
    const double needed = std::min(double(PhaseSpectrum::firstLine) / (frequency * tau0), double(longest));
    return std::max(usual, std::size_t(needed) / 2 * 2);
}

/// In dBc for a mean square of phase, and in dBc/Hz for a density.
double levelOf(double power, double carrier)
{
    return power > 0 ? 10 * std::log10(std::pow(2 * pi * carrier, 2) * power / 2) : missingValue;
}

struct Bin {
    double frequency = 0, ofPhase = 0, ofFrequency = 0, level = 0, lines = 0, noiseLevel = 0;
};

/// The highest line is left out, since it is only half a line.
std::vector<Bin> binsOf(const PhaseSpectrum& spectrum, std::size_t length, std::int64_t inDecade, double carrier)
{
    std::vector<Bin> bins;
    const double ratio = inDecade > 0 ? std::pow(10, 1 / double(inDecade)) : 1;
    for (std::size_t k = PhaseSpectrum::firstLine, end = (length + 1) / 2; k < end;) {
        Bin& bin = bins.emplace_back();
        double noise = 0;
        for (const double limit = double(k) * ratio; k < end && (bin.lines == 0 || double(k + 1) <= limit); ++k) {
            const double frequency = double(k) * spectrum.spacing();
            bin.frequency += frequency;
            bin.ofPhase += spectrum.density()[k];
            bin.ofFrequency += std::pow(2 * pi * frequency, 2) * spectrum.density()[k];
            noise += spectrum.noise()[k];
            ++bin.lines;
        }
        for (double* mean : {&bin.frequency, &bin.ofPhase, &bin.ofFrequency, &noise})
            *mean /= bin.lines;
        bin.level = levelOf(bin.ofPhase, carrier);
        bin.noiseLevel = levelOf(noise, carrier);
    }
    return bins;
}

void addDecades(const PhaseSpectrum& spectrum, double carrier, Result& result)
{
    std::vector<std::string> names;
    std::vector<double> frequencies;
    std::vector<double> levels;
    const double lowest = double(PhaseSpectrum::firstLine) * spectrum.spacing();
    for (auto power = int(std::ceil(std::log10(lowest))); std::pow(10.0, power) <= spectrum.band().to * (1 + 1e-9);
         ++power) {
        names.push_back(withUnit(frequencies.emplace_back(std::pow(10.0, power)), "Hz"));
        levels.push_back(levelOf(spectrum.noiseAt(frequencies.back()), carrier));
    }
    result.tables
        .emplace_back(TableBuilder("decades", "Phase noise at each decade")
                          .ids("offset", "Offset", names)
                          .column("frequency", "Frequency (Hz)", frequencies)
                          .column("l", "L(f) (dBc/Hz)", levels)
                          .build())
        .isPrinted = !names.empty();
}

void addSpurs(const PhaseSpectrum& spectrum, double carrier, Result& result)
{
    const std::vector<PhaseSpectrum::Spur>& spurs = spectrum.spurs();
    std::vector<double> levels = columnOf(spurs, &PhaseSpectrum::Spur::power);
    for (double& level : levels)
        level = levelOf(level, carrier);
    result.summary.push_back({"spurs", "Spurs", std::int64_t(spurs.size())});
    if (const auto largest = std::ranges::max_element(levels); largest != levels.end())
        result.summary.push_back(
            {"largest_spur", "Largest spur",
             fmt::format("{:.1f} dBc at {}", *largest,
                         withUnit(spurs[std::size_t(largest - levels.begin())].frequency, "Hz", 4))});
    result.tables
        .emplace_back(TableBuilder("spurs", "Spurs")
                          .ids("spur", "Spur", Labels::numbered(spurs.size()))
                          .column("frequency", "Frequency (Hz)", columnOf(spurs, &PhaseSpectrum::Spur::frequency))
                          .column("dbc", "Level (dBc)", levels)
                          .build())
        .isPrinted = !spurs.empty();
}

void addJitter(const PhaseSpectrum& spectrum, Band band, double carrier, Result& result)
{
    const Band measured = spectrum.band();
    if (band.from < measured.from || band.to > measured.to * (1 + 1e-6))
        throw InputError("--jitter asks for {} to {}, and its spectrum covers only {} to {}", withUnit(band.from, "Hz"),
                         withUnit(band.to, "Hz"), withUnit(measured.from * 1.005, "Hz", 3), withUnit(measured.to, "Hz"))
            .withRemedy("give a band within that");
    const double ofNoise = spectrum.powerOfNoise(band);
    const double jitter = std::sqrt(ofNoise + spectrum.powerOfSpurs(band));
    result.summary.insert(
        result.summary.end(),
        {{"jitter", fmt::format("Jitter, {} to {}", withUnit(band.from, "Hz"), withUnit(band.to, "Hz")), jitter, "s"},
         {"jitter_without_spurs", spectrum.powerOfSpurs(band) > 0 ? "Without spurs" : "", std::sqrt(ofNoise), "s"},
         {"jitter_radians", "", 2 * pi * carrier * jitter, "rad"},
         {"jitter_from", "", band.from, "Hz"},
         {"jitter_to", "", band.to, "Hz"}});
}

Result estimate(const Dataset& data, const SpectrumParameters& parameters, Run& run)
{
    return spectrumOf(firstClock(data, run), parameters, run);
}

} // namespace

void SpectrumParameters::describe(Describer& describer)
{
    describer.add(carrier, {"carrier", "Carrier", "The frequency to which L(f) refers"})
        .between(0, 1e18)
        .in("Hz")
        .unset("nominal, or 10 MHz");
    describer
        .add(jitter,
             {"jitter", "Jitter over", "A band such as 0.01-10 or 12kHz-20MHz, over which the rms jitter is found"})
        .unset("no band");
    describer
        .add(limit,
             {"limit", "Limit line", "Test L(f) against corners of hertz and dBc/Hz, such as 1=-90,10=-120,100=-140"})
        .unset("none");
    describer
        .add(segment, {"segment", "Segment", "The samples in each transform: more reach lower, fewer scatter less"})
        .range(shortestSegment, 1e9)
        .unset("up to a quarter")
        .advanced();
    describer.add(bins, {"bins", "Bins in a decade", "Neighbouring frequencies are averaged into so many; 0 keeps all"})
        .range(0, 1e6)
        .advanced();
}

Result spectrumOf(const ClockRecord& record, const SpectrumParameters& parameters, Run& run)
{
    const std::optional<Band> band =
        parameters.jitter.empty() ? std::nullopt : std::optional(Band::parse(parameters.jitter));
    const std::optional<LimitLine> limit =
        parameters.limit.empty() ? std::nullopt : std::optional(LimitLine::parse(parameters.limit));
    const Phase phase(record);
    const std::vector<Range> runs = phase.unbrokenRuns();
    const double lowest = std::min(band ? band->from : HUGE_VAL, limit ? limit->frequencies[0] : HUGE_VAL);
    const std::size_t length =
        parameters.segment ? std::size_t(*parameters.segment) : segmentReaching(lowest, runs, record.tau0);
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
    if (!parameters.carrier && !(record.nominal > 0))
        run.tell(assumed("L(f) is that of a carrier of 10 MHz.", "carrier", "--carrier gives another.")
                     .inBrief("10 MHz carrier"));

    const PhaseSpectrum spectrum(densityOf(phase, starts, length, record.tau0, run), 1 / (double(length) * record.tau0),
                                 starts.size());
    const std::vector<Bin> bins = binsOf(spectrum, length, parameters.bins, carrier);
    Result result{{{"samples", "Samples", std::int64_t(record.samples.size())},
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
                       .column("l_noise", "Without spurs (dBc/Hz)", columnOf(bins, &Bin::noiseLevel))
                       .build()}};
    addDecades(spectrum, carrier, result);
    if (band)
        addJitter(spectrum, *band, carrier, result);
    addSpurs(spectrum, carrier, result);
    if (limit)
        addVerdict(*limit, columnOf(bins, &Bin::frequency), columnOf(bins, &Bin::noiseLevel), spectrum.band(), result);
    if (limit && !spectrum.spurs().empty())
        result.summary.push_back({"mask_record", "The verdict is of", std::string("the noise, without its spurs")});
    return result;
}

void writeSpectrumMethods(Methods& methods, const Settings& /*settings*/, const Summary& summary)
{
    methods.add(fmt::format(
        "The one-sided spectral density of phase was estimated by Welch's method {}, from {} detrended segments of {} "
        "samples with a Hann window and half overlap; L(f) refers to a carrier of {}",
        methods.cite("Welch PD (1967). The use of fast Fourier transform for the estimation of power spectra. IEEE "
                     "Transactions on Audio and Electroacoustics 15, 70–73."),
        numberOf(summary, "segments"), numberOf(summary, "segment"), withUnit(numberOf(summary, "carrier"), "Hz")));
    if (std::ranges::count(summary, "largest_spur", &SummaryField::key) > 0)
        methods.add("Narrow lines that stand well above the local median were taken out as spurs, with their power "
                    "summed over the window's lobe");
}

Analysis spectrum()
{
    return Analysis{
        .name = "spectrum",
        .title = "Noise spectrum",
        .method = "The one-sided spectral densities of phase and of fractional frequency by Welch's method, and the "
                  "phase noise L(f) of IEEE 1139.",
        .kinds = {Kind::Clock},
        .gives = "The table spectrum has the densities at each frequency, decades has L(f) at each power of ten, and "
                 "spurs their levels.",
        .writeMethods = writeSpectrumMethods,
        .check = checkSpectrum,
        .goals = {{"Measure the phase noise"}}}
        .with(estimate);
}

} // namespace spectau::clock
