#pragma once

#include "base/parallel.h"
#include "data/clock_record.h"

namespace spectau::clock {

/// A record as phase, in the forms that the statistics read. N - 1 frequencies give N phases.
class Phase {
public:
    using Samples = SharedSpan<const double>;

    explicit Phase(const ClockRecord& record);

    [[nodiscard]] static std::size_t countOf(const ClockRecord& record)
    {
        return record.samples.size() + (record.type == ClockType::Frequency ? 1 : 0);
    }

    [[nodiscard]] std::size_t size() const { return m_values.size(); }
    [[nodiscard]] bool hasGaps() const { return !m_breaks.empty(); }
    /// Whether its readings are frequencies, so that how far the phase moved in a gap is unknown.
    [[nodiscard]] bool isFromFrequency() const { return m_fromFrequency; }

    /// In seconds; NaN marks a missing phase. Frequencies are integrated about their mean, which keeps their digits.
    [[nodiscard]] const Samples& values() const { return m_values; }

    /// What that mean adds to the phase in each sample.
    [[nodiscard]] double slope() const { return m_slope; }

    /// The same with that mean put back, for the statistics of time error.
    [[nodiscard]] Samples timeError() const;

    /// Has size() + 1 entries if there are gaps. Entry i counts the missing readings before reading i.
    [[nodiscard]] const SharedSpan<const std::uint32_t>& breaks() const { return m_breaks; }

    /// The size() + 1 prefix sums of the phase less a straight line, as high and low parts. Gaps add nothing.
    [[nodiscard]] std::pair<Samples, Samples> prefixSums() const;

    /// With `margin` samples before and after, reflected about the ends. The gaps are reflected too.
    [[nodiscard]] Phase reflected(std::size_t margin) const;

    /// The stretches of phases that no gap breaks.
    [[nodiscard]] std::vector<Range> unbrokenRuns() const;

    /// With gaps filled linearly, for sums that run through them. No term may rest on what was filled.
    [[nodiscard]] Samples filled() const;
    /// The same, and its breaks still say where they were.
    [[nodiscard]] Phase withGapsFilled() const;

    /// These samples. Nothing is copied.
    [[nodiscard]] Phase part(Range range) const;

    /// A short record whose windows of `starts.size()` + 3 samples have the extremes and the gaps of those of m + 1
    /// that begin at `starts`: two samples stand for the middle that all have in common. There are fewer starts than m.
    [[nodiscard]] Phase extremesOfWindows(Range starts, std::size_t m) const;

private:
    /// Counts the gaps among `readings`, which are one fewer than the phases if they are frequencies.
    void findBreaks(std::span<const double> readings);

    Samples m_values;

    SharedSpan<const std::uint32_t> m_breaks;
    bool m_fromFrequency;
    bool m_isFilled = false;
    double m_slope = 0;
};

} // namespace spectau::clock
