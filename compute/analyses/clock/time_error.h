#pragma once

#include "analyses/common/result.h"

/// Time error as the ITU's standards for packet networks divide it: G.8260 and G.8273.2.
namespace spectau::clock {

/// Through a first-order Butterworth low-pass of 0.1 Hz. It starts from the mean of its first seconds, and again after
/// a long gap, so that the noise of one sample does not pass for wander.
[[nodiscard]] SharedSpan<const double> lowPassed(std::span<const double> values, double tau0);

struct TimeSpan {
    double from, to; ///< In seconds from the record's origin.
};

/// One clock's time error, less a known delay. That of frequencies starts at 0, and only its changes mean anything.
class TimeError {
public:
    /// The seconds that cTE is the mean of, and that a standard wants the time error observed for.
    static constexpr double observation = 1000;
    /// The longest sample interval, in seconds, that the filters take.
    static constexpr double slowestFiltered = 2;

    TimeError(const ClockRecord& record, double delay);

    /// NaN marks a gap. The filtered ones are empty if the record is too slow.
    SharedSpan<const double> raw, low, high;
    /// The mean over the observation that starts at each sample; empty if the record is shorter. It is NaN where over
    /// half of the samples are missing.
    SharedSpan<const double> constant;

    [[nodiscard]] bool isAbsolute() const { return m_isAbsolute; }
    [[nodiscard]] double duration() const { return double(raw.size()) * m_tau0; }
    [[nodiscard]] double timeOf(std::size_t index) const { return m_start + double(index) * m_tau0; }

    /// The value of the largest magnitude, with its sign; NaN if there is none.
    [[nodiscard]] static double extremeOf(std::span<const double> values);
    /// dTE_H: the largest range of the high-passed error within so many seconds; NaN if the record is too slow.
    [[nodiscard]] double highPeakToPeak(double seconds) const;
    /// Where the magnitude of some of the above exceeds a limit. Spans that a plot could not tell apart are joined.
    [[nodiscard]] std::vector<TimeSpan> spansBeyond(std::span<const double> values, double limit) const;

private:
    double m_start, m_tau0;
    bool m_isAbsolute;
};

/// The time error of one clock or several, for a result.
class TimeErrorReport {
public:
    explicit TimeErrorReport(std::size_t clocks) : m_mostRows(std::max<std::size_t>(4000 / clocks, 200)) {}

    /// Frequencies are passed over. `name` is empty for a clock that is alone.
    void add(const TimeError& error, const std::string& name);

    /// The fields max_te, max_te_l, cte and dte_h, each of the worst clock, and the table time_error. Nothing if no
    /// clock was added.
    void addTo(Result& result, bool isLessDelay) const;

private:
    std::size_t m_mostRows;
    double m_largest = missingValue, m_largestLow = missingValue, m_constant = missingValue, m_high = missingValue;
    std::vector<std::string> m_clocks;
    std::vector<double> m_times, m_constants;
    std::array<std::vector<double>, 6> m_extremes; ///< The least and the most of the raw, low and high error.
};

} // namespace spectau::clock
