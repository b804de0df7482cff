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

SampleSums sumsAbout(double level, std::span<const double> values)
{
    const Pieces pieces(values.size(), 1);
    std::vector<SampleSums> parts(pieces.size());
    pieces.forEach([&](std::size_t piece, Range range) {
        SampleSums sums;
        for (const double value : values.subspan(range.begin, range.size()))
            if (const double apart = value - level; !std::isnan(apart))
                sums.add({1, apart, apart * apart, apart, apart});
        parts[piece] = sums;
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
