#include "analyses/clock/time_error.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>

namespace spectau::clock {
namespace {

constexpr double cornerHertz = 0.1;

std::size_t samplesIn(double seconds, double tau0)
{
    return std::size_t(std::clamp(std::round(seconds / tau0), 1.0, 1e18));
}

double meanOfPresent(std::span<const double> values)
{
    double sum = 0;
    double count = 0;
    for (const double value : values) {
        sum += std::isnan(value) ? 0 : value;
        count += std::isnan(value) ? 0 : 1;
    }
    return sum / count;
}

std::vector<double> runningMeans(std::span<const double> values, std::size_t window)
{
    std::vector<double> means;
    long double sum = 0;
    std::size_t present = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!std::isnan(values[i])) {
            sum += values[i];
            ++present;
        }
        if (i >= window && !std::isnan(values[i - window])) {
            sum -= values[i - window];
            --present;
        }
        if (i + 1 >= window)
            means.push_back(2 * present >= window ? double(sum / present) : missingValue);
    }
    return means;
}

/// The value of the larger magnitude; NaN is the smallest.
double largerOf(double a, double b)
{
    return std::isnan(a) || std::abs(b) > std::abs(a) ? b : a;
}

} // namespace

SharedSpan<const double> lowPassed(std::span<const double> values, double tau0)
{
    const double warped = std::tan(std::numbers::pi * cornerHertz * tau0);
    const double share = warped / (1 + warped);
    const std::size_t memory = samplesIn(1 / (std::numbers::pi * cornerHertz), tau0); // Two time constants.
    const auto low = SharedSpan<double>::allocate(values.size());
    double input = 0;
    double output = 0;
    for (std::size_t i = 0, missed = memory; i < values.size(); ++i) {
        if (std::isnan(low[i] = values[i])) {
            ++missed;
            continue;
        }
        if (std::exchange(missed, 0) >= memory)
            input = output = meanOfPresent(values.subspan(i, std::min(memory, values.size() - i)));
        low[i] = output += share * ((values[i] - output) + (std::exchange(input, values[i]) - output));
    }
    return low;
}

TimeError::TimeError(const ClockRecord& record, double delay)
    : raw(asPhase(record).samples), m_start(record.start), m_tau0(record.tau0),
      m_isAbsolute(record.type == ClockType::Phase)
{
    const auto mapped = [&](const auto& at) {
        const auto values = SharedSpan<double>::allocate(raw.size());
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = at(i);
        return values;
    };
    if (const auto shift = double(record.offset - delay); shift != 0)
        raw = mapped([&](std::size_t i) { return raw[i] + shift; });
    if (m_tau0 <= slowestFiltered) {
        low = lowPassed(raw, m_tau0);
        high = mapped([&](std::size_t i) { return raw[i] - low[i]; });
    }
    constant = SharedSpan<const double>(runningMeans(raw, samplesIn(observation, m_tau0)));
}

double TimeError::extremeOf(std::span<const double> values)
{
    double extreme = missingValue;
    for (const double value : values)
        extreme = largerOf(extreme, value);
    return extreme;
}

double TimeError::highPeakToPeak(double seconds) const
{
    // Each queue has the samples of the window that no later one exceeds, upwards or downwards.
    const std::size_t window = samplesIn(seconds, m_tau0);
    std::array<std::deque<std::size_t>, 2> queues;
    double most = missingValue;
    for (std::size_t i = 0; i < high.size(); ++i) {
        if (std::isnan(high[i]))
            continue;
        for (const std::size_t side : {0U, 1U}) {
            std::deque<std::size_t>& queue = queues[side];
            while (!queue.empty() && (side == 0 ? high[queue.back()] <= high[i] : high[queue.back()] >= high[i]))
                queue.pop_back();
            queue.push_back(i);
            while (queue.front() + window < i)
                queue.pop_front();
        }
        most = largerOf(most, high[queues[0].front()] - high[queues[1].front()]);
    }
    return most;
}

std::vector<TimeSpan> TimeError::spansBeyond(std::span<const double> values, double limit) const
{
    // A running mean stands for all the samples of its window.
    const std::size_t reach = raw.size() - values.size();
    std::vector<TimeSpan> spans;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!(std::abs(values[i]) > limit))
            continue;
        if (spans.empty() || timeOf(i) - spans.back().to > std::max(1.5 * m_tau0, duration() / 500))
            spans.push_back({timeOf(i), 0});
        spans.back().to = timeOf(i + reach);
    }
    return spans;
}

void TimeErrorReport::add(const TimeError& error, const std::string& name)
{
    if (!error.isAbsolute())
        return;
    m_largest = largerOf(m_largest, TimeError::extremeOf(error.raw));
    m_largestLow = largerOf(m_largestLow, TimeError::extremeOf(error.low));
    m_constant = largerOf(m_constant, TimeError::extremeOf(error.constant));
    m_high = largerOf(m_high, error.highPeakToPeak(TimeError::observation));

    const std::size_t stride = divideUp(error.raw.size(), m_mostRows);
    const std::size_t toMiddle = (error.raw.size() - error.constant.size()) / 2;
    for (std::size_t i = 0; i < error.raw.size(); i += stride) {
        m_clocks.push_back(name);
        m_times.push_back(error.timeOf(i));
        m_constants.push_back(i >= toMiddle && i - toMiddle < error.constant.size() ? error.constant[i - toMiddle]
                                                                                    : missingValue);
        for (std::size_t column = 0; const SharedSpan<const double>* values : {&error.raw, &error.low, &error.high}) {
            double least = missingValue;
            double most = missingValue;
            for (std::size_t j = i; j < std::min(i + stride, values->size()); ++j) {
                least = std::fmin(least, (*values)[j]);
                most = std::fmax(most, (*values)[j]);
            }
            m_extremes[column++].push_back(least);
            m_extremes[column++].push_back(most);
        }
    }
}

void TimeErrorReport::addTo(Result& result, bool isLessDelay) const
{
    if (m_times.empty())
        return;
    const std::string suffix = isLessDelay ? ", less the delay" : "";
    for (const SummaryField& field : Summary{{"max_te", "max|TE|" + suffix, std::abs(m_largest), "s"},
                                             {"cte", "cTE" + suffix, m_constant, "s"},
                                             {"max_te_l", "max|TE_L|" + suffix, std::abs(m_largestLow), "s"},
                                             {"dte_h", "dTE_H, peak to peak", m_high, "s"}})
        if (!std::isnan(std::get<double>(field.value)))
            result.summary.push_back(field);
    TableBuilder table("time_error", "Time error");
    table.ids("bin", "Bin", Labels::numbered(m_times.size())).column("time", "Time (s)", m_times);
    for (std::size_t column = 0;
         const auto& [name, label] : {std::pair("te", "TE"), {"te_l", "TE_L"}, {"te_h", "TE_H"}})
        for (const char* end : {"min", "max"})
            table.column(fmt::format("{}_{}", name, end), fmt::format("{}, {} (s)", label, end), m_extremes[column++]);
    table.column("cte", "cTE (s)", m_constants);
    if (!m_clocks[0].empty())
        table.text("clock", "Clock", m_clocks);
    result.tables.push_back(table.build());
}

} // namespace spectau::clock
