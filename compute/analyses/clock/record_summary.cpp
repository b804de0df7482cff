#include "analyses/clock/record_summary.h"

#include "numerics/clock_trend.h"

#include <cmath>

namespace spectau::clock {
namespace {

/// Of values less a level near them, which keeps the digits of their spread.
struct SampleSums {
    double count = 0, sum = 0, squares = 0, least = HUGE_VAL, most = -HUGE_VAL;

    void add(const SampleSums& other)
    {
        *this = {count + other.count, sum + other.sum, squares + other.squares, std::min(least, other.least),
                 std::max(most, other.most)};
    }
};

/// In eight lanes, so that the loop is one of vectors.
SPECTAU_VECTORISED SampleSums sumsOfPiece(double level, std::span<const double> values)
{
    constexpr std::size_t lanes = 8;
    std::array<double, lanes> counts{}, sums{}, squares{}, least{}, most{};
    least.fill(HUGE_VAL);
    most.fill(-HUGE_VAL);
    const auto add = [&](double value, std::size_t lane) {
        const double apart = value - level;
        const double present = std::isnan(apart) ? 0 : apart;
        counts[lane] += std::isnan(apart) ? 0 : 1;
        sums[lane] += present;
        squares[lane] += present * present;
        least[lane] = apart < least[lane] ? apart : least[lane];
        most[lane] = apart > most[lane] ? apart : most[lane];
    };
    for (; values.size() >= lanes; values = values.subspan(lanes))
#pragma GCC unroll 1
        for (std::size_t lane = 0; lane < lanes; ++lane)
            add(values[lane], lane);
    for (const double value : values)
        add(value, 0);
    SampleSums all;
    for (std::size_t lane = 0; lane < lanes; ++lane)
        all.add({counts[lane], sums[lane], squares[lane], least[lane], most[lane]});
    return all;
}

SampleSums sumsAbout(double level, std::span<const double> values)
{
    const Pieces pieces(values.size(), 1);
    std::vector<SampleSums> parts(pieces.size());
    pieces.forEach([&](std::size_t piece, Range range) {
        parts[piece] = sumsOfPiece(level, values.subspan(range.begin, range.size()));
    });
    SampleSums all;
    for (const SampleSums& part : parts)
        all.add(part);
    return all;
}

double meanFrequencyOfPhase(const ClockRecord& record)
{
    if (!record.gapsBreakPhase)
        return (record.samples.back() - record.samples.front()) / (double(record.samples.size() - 1) * record.tau0);
    const SampleSums sums = sumsAbout(0, frequenciesOf(record));
    return sums.sum / sums.count;
}

} // namespace

Summary statisticsOf(const ClockRecord& record)
{
    const bool isPhase = record.type == ClockType::Phase;
    const SampleSums sums = sumsAbout(record.samples[0], record.samples);
    const double mean = double(record.offset + record.samples[0]) + sums.sum / sums.count;
    const double variance = std::max(0.0, sums.squares - sums.sum * sums.sum / sums.count) / sums.count;
    const double frequency = isPhase ? meanFrequencyOfPhase(record) : mean;

    const std::string unit = record.sensor ? record.sensor->unit : std::string(isPhase ? "s" : "");
    const bool isAlone = !record.partners;
    const bool hasLevel = isAlone && !record.isDetrended;
    const auto labelIf = [](bool isShown, const char* label) { return isShown ? label : ""; };
    Summary fields{
        {"mean", labelIf(hasLevel && (isPhase || record.sensor), isPhase ? "Mean phase" : "Mean"), mean, unit},
        {"rms", labelIf(hasLevel && isPhase, "RMS"), std::sqrt(mean * mean + variance), unit},
        {"standard_deviation", labelIf(isAlone, "Standard deviation"),
         std::sqrt(variance * sums.count / (sums.count - 1)), unit},
        {"peak_to_peak", labelIf(isAlone, "Peak to peak"), sums.most - sums.least, unit}};
    if (record.sensor)
        return fields;
    fields.push_back({"mean_frequency", labelIf(hasLevel, "Mean frequency offset"), frequency});
    if (hasLevel)
        numerics::addFrequencyInHertz(record, frequency, fields);
    return fields;
}

void addTrendTables(const TrendPicture& picture, Result& result)
{
    for (const auto& [name, curve] :
         {std::pair<std::string, TrendPicture::Curve>("frequency", picture.frequency), {"phase", picture.phase}})
        result.tables.push_back(
            TableBuilder("drift_" + name, "Drift in " + name)
                .ids("bin", "Bin", Labels::numbered(curve.times.size()))
                .column("time", "Time (s)", {curve.times.begin(), curve.times.end()})
                .column(name, name == "phase" ? "Phase (s)" : "Frequency", {curve.values.begin(), curve.values.end()})
                .column("residual", "Residual", {curve.residuals.begin(), curve.residuals.end()})
                .build());
}

std::optional<TrendPicture> trendPictureOf(const Result& result)
{
    if (!result.has("drift_phase"))
        return std::nullopt;
    const auto curveIn = [&](const std::string& name) {
        const auto column = [&](std::string_view heading) {
            return SharedSpan<const double>(result.table("drift_" + name).column(heading));
        };
        return TrendPicture::Curve{column("time"), column(name), column("residual")};
    };
    return TrendPicture{curveIn("phase"), curveIn("frequency")};
}

} // namespace spectau::clock
