#include "data/clock_record.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"

#include <algorithm>
#include <atomic>
#include <cmath>

namespace spectau {
namespace {

bool isPresent(double value)
{
    return !std::isnan(value);
}

/// The same samples at the same times, which are then counted from another origin.
void moveOrigin(ClockRecord& clock, double origin)
{
    clock.start += std::exchange(clock.origin, origin) - origin;
}

SPECTAU_VECTORISED std::size_t countMissing(std::span<const double> values)
{
    std::size_t count = 0;
    for (const double value : values)
        count += std::isnan(value) ? 1 : 0;
    return count;
}

} // namespace

bool hasMissing(std::span<const double> values)
{
    std::atomic has = false;
    Pieces(values.size(), 1).forEach([&](std::size_t, Range range) {
        if (!has && countMissing(values.subspan(range.begin, range.size())) > 0)
            has = true;
    });
    return has;
}

bool ClockRecord::hasGaps() const
{
    return hasMissing(samples);
}

ClockRecord ClockRecord::with(const SharedSpan<const double>& values, std::ptrdiff_t first) const
{
    const auto begin = std::ranges::find_if(values, isPresent);
    const auto end = std::max(begin, std::find_if(values.rbegin(), values.rend(), isPresent).base());
    if (end - begin < 2)
        throw InputError("it has {}; a clock record needs at least two",
                         pluralise(std::size_t(end - begin), "reading"));
    ClockRecord made = *this;
    made.samples = values.slice(std::size_t(begin - values.begin()), std::size_t(end - begin));
    made.start += double(first + (begin - values.begin())) * tau0;
    return made;
}

ClockRecord ClockRecord::with(std::vector<double> values, std::ptrdiff_t first) const
{
    return with(SharedSpan<const double>(std::move(values)), first);
}

std::vector<ClockRecord> ClockRecord::clocks() const
{
    std::vector<ClockRecord> all{*this};
    all[0].partners.reset();
    if (partners)
        all.insert(all.end(), partners->begin(), partners->end());
    return all;
}

ClockRecord ClockRecord::of(std::vector<ClockRecord> clocks)
{
    const Stamps kind = clocks.at(0).stamps;
    double earliest = clocks[0].origin;
    for (const ClockRecord& clock : clocks)
        earliest = clock.stamps == kind ? std::min(earliest, clock.origin) : earliest;
    for (ClockRecord& clock : clocks) {
        if (clock.stamps != kind)
            continue;
        moveOrigin(clock, earliest);
        if (clock.measured) {
            ClockRecord measured = *clock.measured;
            moveOrigin(measured, earliest);
            clock.measured = std::make_shared<const ClockRecord>(std::move(measured));
        }
    }
    ClockRecord first = std::move(clocks[0]);
    clocks.erase(clocks.begin());
    if (!clocks.empty())
        first.partners = std::make_shared<const std::vector<ClockRecord>>(std::move(clocks));
    return first;
}

SharedSpan<const double> frequenciesOf(const ClockRecord& record)
{
    if (record.type == ClockType::Frequency)
        return record.samples;
    const auto values = SharedSpan<double>::allocate(record.samples.size() - 1);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = (record.samples[i + 1] - record.samples[i]) / record.tau0;
    return values;
}

ClockRecord asFrequency(const ClockRecord& record)
{
    if (record.type == ClockType::Frequency)
        return record;
    ClockRecord made = record.with(frequenciesOf(record));
    made.type = ClockType::Frequency;
    made.offset = 0;
    made.gapsBreakPhase = false;
    return made;
}

ClockRecord asPhase(const ClockRecord& record)
{
    if (record.type == ClockType::Phase)
        return record;
    const std::span<const double> y = record.samples;
    long double sum = 0;
    for (const double value : y)
        sum += isPresent(value) ? value : 0;
    const auto mean = double(sum / std::ranges::count_if(y, isPresent));

    const auto values = SharedSpan<double>::allocate(y.size() + 1);
    long double phase = values[0] = 0;
    for (std::size_t i = 0; i < y.size(); ++i) {
        phase += isPresent(y[i]) ? y[i] : mean;
        values[i + 1] = isPresent(y[i]) ? double(phase * record.tau0) : y[i];
    }
    ClockRecord made = record.with(values);
    made.type = ClockType::Phase;
    made.gapsBreakPhase = record.hasGaps();
    return made;
}

std::vector<double> interpolated(std::span<const double> values)
{
    std::vector<double> filled(values.begin(), values.end());
    for (std::size_t i = 1, known = 0; i < filled.size(); ++i) {
        if (!isPresent(filled[i]))
            continue;
        for (std::size_t j = known + 1; j < i; ++j)
            filled[j] = std::lerp(filled[known], filled[i], double(j - known) / double(i - known));
        known = i;
    }
    return filled;
}

} // namespace spectau
