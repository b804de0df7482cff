#include "analyses/clock/phase.h"

#include "base/parallel.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace spectau::clock {
namespace {

bool isGap(double value)
{
    return std::isnan(value);
}

/// A sum in two doubles, by Knuth's error-free addition.
struct WideSum {
    double high = 0;
    double low = 0;

    void add(double value)
    {
        const double sum = high + value;
        const double taken = sum - high;
        low += (high - (sum - taken)) + (value - taken);
        high = sum;
    }

    void add(const WideSum& more)
    {
        add(more.high);
        low += more.low;
    }
};

Phase::Samples integrated(const Phase::Samples& frequencies, double mean, double tau0)
{
    const auto phase = SharedSpan<double>::allocate(frequencies.size() + 1);
    WideSum sum;
    phase[0] = 0;
    for (std::size_t i = 0; i < frequencies.size(); ++i) {
        sum.add(frequencies[i] - mean);
        phase[i + 1] = (sum.high + sum.low) * tau0;
    }
    return phase;
}

} // namespace

Phase::Phase(const ClockRecord& record)
    : m_values(record.samples), m_fromFrequency(record.type == ClockType::Frequency || record.gapsBreakPhase)
{
    const Samples& samples = record.samples;
    findBreaks(record.gapsBreakPhase ? frequenciesOf(record) : samples);
    // The phase beyond a missing frequency is unknown. It is filled here, and the breaks keep terms from spanning it.
    if (record.gapsBreakPhase)
        m_values = Samples(interpolated(samples));
    if (record.type == ClockType::Frequency) {
        const Samples whole = hasGaps() ? Samples(interpolated(samples)) : samples;
        const double mean = std::reduce(whole.begin(), whole.end()) / double(whole.size());
        m_slope = mean * record.tau0;
        m_values = integrated(whole, mean, record.tau0);
    }
}

void Phase::findBreaks(std::span<const double> readings)
{
    if (!hasMissing(readings))
        return;
    std::vector<std::uint32_t> breaks(readings.size() + (m_fromFrequency ? 2 : 1));
    for (std::size_t i = 0; i + 1 < breaks.size(); ++i)
        breaks[i + 1] = breaks[i] + (i < readings.size() && isGap(readings[i]) ? 1 : 0);
    m_breaks = SharedSpan<const std::uint32_t>(std::move(breaks));
}

std::vector<Range> Phase::unbrokenRuns() const
{
    if (!hasGaps())
        return {{0, size()}};
    const std::size_t extra = m_fromFrequency ? 1 : 0;
    const std::size_t readings = size() - extra;
    std::vector<Range> runs;
    for (std::size_t begin = 0, end = 0; begin < readings; begin = ++end) {
        while (end < readings && m_breaks[end + 1] == m_breaks[end])
            ++end;
        if (end > begin)
            runs.push_back({begin, end + extra});
    }
    return runs;
}

Phase::Samples Phase::filled() const
{
    return hasGaps() && !m_fromFrequency && !m_isFilled ? Samples(interpolated(m_values)) : m_values;
}

Phase Phase::withGapsFilled() const
{
    Phase whole = *this;
    whole.m_values = filled();
    whole.m_isFilled = true;
    return whole;
}

Phase Phase::part(Range range) const
{
    Phase some = *this;
    some.m_values = m_values.slice(range.begin, range.size());
    if (hasGaps())
        some.m_breaks = m_breaks.slice(range.begin, range.size() + 1);
    return some;
}

Phase Phase::extremesOfWindows(Range starts, std::size_t m) const
{
    const auto errorAt = [&](std::size_t i) { return m_values[i] + m_slope * double(i); };
    double highest = -HUGE_VAL;
    double lowest = HUGE_VAL;
    for (std::size_t i = starts.end; i < starts.begin + m; ++i) {
        highest = std::max(highest, errorAt(i));
        lowest = std::min(lowest, errorAt(i));
    }

    std::vector<double> values;
    std::vector<std::uint32_t> breaks;
    std::uint32_t missing = 0;
    const auto add = [&](double value, std::size_t place) {
        breaks.push_back(hasGaps() && m_fromFrequency ? m_breaks[place] : missing);
        missing += isGap(value) ? 1 : 0;
        values.push_back(value);
    };
    for (std::size_t i = starts.begin; i < starts.end; ++i)
        add(errorAt(i), i);
    for (const double extreme : {highest, lowest})
        add(std::isfinite(extreme) ? extreme : std::nan(""), starts.end);
    for (std::size_t i = starts.begin + m; i < starts.end + m; ++i)
        add(errorAt(i), i);
    add(0, starts.end + m);
    values.pop_back();

    Phase shortened = *this;
    shortened.m_values = Samples(std::move(values));
    shortened.m_slope = 0;
    if (hasGaps())
        shortened.m_breaks = SharedSpan<const std::uint32_t>(std::move(breaks));
    return shortened;
}

Phase::Samples Phase::timeError() const
{
    if (m_slope == 0)
        return m_values;
    const auto values = SharedSpan<double>::allocate(size());
    for (std::size_t i = 0; i < size(); ++i)
        values[i] = m_values[i] + m_slope * double(i);
    return values;
}

std::pair<Phase::Samples, Phase::Samples> Phase::prefixSums() const
{
    // The slope is cut to 24 bits, so that its multiples are exact and taking them out adds no noise of its own.
    int exponent = 0;
    const double fraction = std::frexp((m_values.back() - m_values.front()) / double(size() - 1), &exponent);
    const double slope = std::ldexp(double(float(fraction)), exponent);

    const auto highs = SharedSpan<double>::allocate(size() + 1);
    const auto lows = SharedSpan<double>::allocate(size() + 1);
    const auto termAt = [slope, values = m_values.data()](std::size_t i) {
        return isGap(values[i]) ? 0 : (values[i] - values[0]) - slope * double(std::int64_t(i));
    };
    const Pieces pieces(size(), 1);
    std::vector<WideSum> before(pieces.size() + 1);
    pieces.forEach([&](std::size_t piece, Range range) {
        // In lanes, so that no addition waits for the last.
        std::array<WideSum, 4> lanes;
        std::size_t i = range.begin;
        for (; i + lanes.size() <= range.end; i += lanes.size())
            for (std::size_t lane = 0; lane < lanes.size(); ++lane)
                lanes[lane].add(termAt(i + lane));
        for (; i < range.end; ++i)
            lanes[0].add(termAt(i));
        for (const WideSum& lane : lanes)
            before[piece + 1].add(lane);
    });
    for (std::size_t piece = 1; piece < before.size(); ++piece)
        before[piece].add(before[piece - 1]);
    highs[0] = lows[0] = 0;
    pieces.forEach([&](std::size_t piece, Range range) {
        WideSum sum = before[piece];
        for (std::size_t i = range.begin; i < range.end; ++i) {
            sum.add(termAt(i));
            highs[i + 1] = sum.high;
            lows[i + 1] = sum.low;
        }
    });
    return {highs, lows};
}

Phase Phase::reflected(std::size_t margin) const
{
    const auto values = SharedSpan<double>::allocate(size() + 2 * margin);
    std::ranges::copy(m_values, values.begin() + std::ptrdiff_t(margin));
    const std::size_t last = size() - 1;
    for (std::size_t j = 1; j <= margin; ++j) {
        values[margin - j] = 2 * m_values[0] - m_values[j];
        values[margin + last + j] = 2 * m_values[last] - m_values[last - j];
    }
    Phase extended = *this;
    extended.m_values = values;
    if (hasGaps() && m_fromFrequency) {
        std::vector<double> readings(values.size() - 1);
        for (std::size_t i = 0; i < readings.size(); ++i) {
            const std::size_t unfolded = i < margin ? margin - 1 - i : i - margin;
            const std::size_t own = std::min(unfolded, 2 * last - 1 - unfolded);
            readings[i] = m_breaks[own + 1] == m_breaks[own] ? 0 : NAN;
        }
        extended.findBreaks(readings);
    } else if (hasGaps()) {
        extended.findBreaks(values);
    }
    return extended;
}

} // namespace spectau::clock
