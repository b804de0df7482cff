#pragma once

#include "base/shared_span.h"
#include "data/labels.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace spectau {

enum class ClockType : std::uint8_t { Phase, Frequency };

/// What a record is of, if it is a sensor's signal. Its samples are then in the sensor's own unit.
struct Sensor {
    enum class Kind : std::uint8_t { Gyro, Accelerometer, Other };

    Kind kind = Kind::Other;
    std::string unit = {}; ///< Empty if it is not known.
    double inSi = 0;       ///< That unit in rad/s or m/s²; 0 if it is not known, or of another kind of sensor.
};

/// A record and what a fitted trend leaves of it, as much of both as a plot needs. The fit is their difference.
struct TrendPicture {
    struct Curve {
        SharedSpan<const double> times, values, residuals;
    };

    Curve phase;
    Curve frequency; ///< Means of neighbouring samples, whose noise would otherwise hide the trend.
};

/// Evenly spaced readings of one clock. NaN marks a gap; the first and last samples are never gaps.
struct ClockRecord {
    /// What the file says about when its samples were taken.
    enum class Stamps : std::uint8_t { None, Seconds, Dates };

    SharedSpan<const double> samples; ///< Phase in seconds, or fractional frequency.
    ClockType type = ClockType::Phase;
    double tau0 = 1;      ///< Seconds between samples.
    Labels channels = {}; ///< The clocks or data columns of the file, of which this is one.
    double start = 0;     ///< Seconds from the origin to the first of these samples.
    Stamps stamps = Stamps::None;
    double origin = 0;          ///< The file's first stamp, in seconds; for dates, since the start of 2000.
    std::string timescale = {}; ///< Of dates, if the file says that they are not UTC.
    std::string name = {};
    double nominal = 0;       ///< The signal's frequency in hertz, if it is known.
    bool isDetrended = false; ///< A step has taken out its frequency offset.
    long double offset = 0;   ///< Seconds that were taken from each phase when it was read, to keep its digits.
    /// Its phase was summed from frequencies, so how far that moved in a gap is unknown.
    bool gapsBreakPhase = false;
    /// For the log of a servo that has locked: when it was out of lock, as origin + timeOf(index).
    std::optional<SharedSpan<const double>> unlockedTimes = {};
    /// A step has taken something out of it that a standard would count: a trend, outliers, steps or samples.
    bool isCleaned = false;
    /// What a cleaned record would be without those steps. Null if the other steps do not work without them.
    std::shared_ptr<const ClockRecord> measured = {};
    /// Further clocks that go through the same steps and analyses. They have no partners of their own.
    std::shared_ptr<const std::vector<ClockRecord>> partners = {};
    std::optional<Sensor> sensor = {};
    /// What a servo has logged beside it, such as the path delay. Steps leave those as they are.
    std::shared_ptr<const std::vector<ClockRecord>> companions = {};
    std::shared_ptr<const TrendPicture> removedDrift = {}; ///< Set if a step has taken a drift out.

    [[nodiscard]] bool hasGaps() const;

    /// In seconds from the origin.
    [[nodiscard]] double timeOf(std::size_t index) const { return start + double(index) * tau0; }

    /// This clock with other samples, of which the first is at index `first` of the present ones. Gaps at their ends
    /// are cut off. Throws InputError if fewer than two are left.
    [[nodiscard]] ClockRecord with(const SharedSpan<const double>& values, std::ptrdiff_t first = 0) const;
    [[nodiscard]] ClockRecord with(std::vector<double> values, std::ptrdiff_t first = 0) const;

    /// This clock and its partners, each alone.
    [[nodiscard]] std::vector<ClockRecord> clocks() const;

    /// The first with the others as its partners. Those with stamps of one kind get one origin.
    [[nodiscard]] static ClockRecord of(std::vector<ClockRecord> clocks);
};

/// The mean frequency over each interval: one sample fewer. A frequency record is returned as it is.
[[nodiscard]] ClockRecord asFrequency(const ClockRecord& record);

/// The same as bare values, so that value i lies between the phases i and i + 1 even if it is a gap.
[[nodiscard]] SharedSpan<const double> frequenciesOf(const ClockRecord& record);

/// The phase from 0 on: one sample more. A missing frequency makes a gap of the phase after it, and from there the
/// phase goes on as if at the mean frequency: see `gapsBreakPhase`. A phase record is returned as it is.
[[nodiscard]] ClockRecord asPhase(const ClockRecord& record);

/// With each gap filled by a straight line. The first and last values are no gaps.
[[nodiscard]] std::vector<double> interpolated(std::span<const double> values);

/// Whether any is NaN.
[[nodiscard]] bool hasMissing(std::span<const double> values);

} // namespace spectau
