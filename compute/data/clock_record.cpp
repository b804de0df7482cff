#include "data/clock_record.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <cmath>

namespace spectau {
namespace {

bool isPresent(double value)
{
    return !std::isnan(value);
}

double medianOf(std::vector<double>& values)
{
    const auto middle = values.begin() + std::ptrdiff_t(values.size() / 2);
    std::ranges::nth_element(values, middle);
    return values.size() % 2 == 1 ? *middle : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

} // namespace

bool ClockRecord::hasGaps() const
{
    return !std::ranges::all_of(samples, isPresent);
}

ClockRecord ClockRecord::with(const SharedSpan<const double>& values, std::ptrdiff_t first) const
{
    const auto begin = std::ranges::find_if(values, isPresent);
    const auto end = std::max(begin, std::find_if(values.rbegin(), values.rend(), isPresent).base());
    if (end - begin < 2)
        throw InputError("it has {}; a clock record needs at least two", counted(std::size_t(end - begin), "reading"));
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
    for (ClockRecord& clock : clocks)
        if (clock.stamps == kind)
            clock.start += std::exchange(clock.origin, earliest) - earliest;
    ClockRecord first = std::move(clocks[0]);
    clocks.erase(clocks.begin());
    if (!clocks.empty())
        first.partners = std::make_shared<const std::vector<ClockRecord>>(std::move(clocks));
    return first;
}

ClockRecord asFrequency(const ClockRecord& record)
{
    if (record.type == ClockType::Frequency)
        return record;
    const auto values = SharedSpan<double>::allocate(record.samples.size() - 1);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = (record.samples[i + 1] - record.samples[i]) / record.tau0;
    ClockRecord made = record.with(values);
    made.type = ClockType::Frequency;
    made.offset = 0;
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
        values[i + 1] = isPresent(y[i]) || isPresent(y[i + 1]) ? double(phase * record.tau0) : y[i];
    }
    ClockRecord made = record.with(values);
    made.type = ClockType::Phase;
    return made;
}

Outliers::Outliers(std::span<const double> frequencies, double limit)
{
    // Of a long record, some millions of values give the median and the spread well enough.
    std::vector<double> values;
    for (std::size_t i = 0; i < frequencies.size(); i += (frequencies.size() >> 22) | 1)
        if (isPresent(frequencies[i]))
            values.push_back(frequencies[i]);
    if (values.empty())
        return;
    median = medianOf(values);
    for (double& value : values)
        value = std::abs(value - median);
    double spread = medianOf(values) / 0.6745;

    // In a coarsely quantised log most readings are equal, but for rounding. One count then stands for the spread,
    // unless hardly any reading differs: then those are the outliers.
    const auto high = values.begin() + std::ptrdiff_t(values.size() - 1 - values.size() / 50);
    std::ranges::nth_element(values, high);
    if (spread <= 1e-6 * *high) {
        spread = *high;
        for (const double value : values)
            spread = value > 1e-6 * *high ? std::min(spread, value) : spread;
    }
    bound = std::max(limit * spread, 1e-9 * std::abs(median));
}

} // namespace spectau
