#pragma once

#include "base/parameters.h"
#include "base/summary.h"
#include "data/clock_record.h"

namespace spectau::numerics {

enum class DriftModel : std::uint8_t { Linear, Quadratic, ThreePoint, Logarithmic };

/// In the order of DriftModel.
[[nodiscard]] std::vector<Choice> driftModelChoices();

/// A trend that is fitted to one clock, and what it leaves. The functions throw InputError if the record has too few
/// samples, or if a model of phase meets gaps across which the phase is unknown.
struct ClockTrend {
    /// The frequency a ln(b t + 1) + c of MIL-PRF-55310, with t in days from the first sample.
    struct Ageing {
        double a, b, c;
    };

    ClockRecord residuals; ///< Of the record's own type.
    double offset = 0;     ///< The trend's mean frequency.
    std::optional<DriftModel> model = {};
    double drift = 0; ///< In a day. For ageing, it is that at the record's end.
    /// The drift's standard error under the noise of the residuals. The usual formula of least squares assumes white
    /// residuals, and is far too small for a clock. There is none if the noise cannot be told.
    std::optional<double> uncertainty = {};
    std::optional<Ageing> ageing = {};

    /// By least squares: a line in phase, or the mean of frequencies.
    [[nodiscard]] static ClockTrend ofOffset(const ClockRecord& record);
    /// With no model, a parabola in phase or a line in frequency, whichever the record holds.
    [[nodiscard]] static ClockTrend ofDrift(const ClockRecord& record, std::optional<DriftModel> model);

    /// "(1.40 ± 0.52)e-10 per day".
    [[nodiscard]] std::string driftText() const;
    /// The drift, its model and any ageing. `label` is what the drift is called.
    [[nodiscard]] Summary driftFields(const std::string& label) const;

    /// It has at most so many of the phases.
    [[nodiscard]] TrendPicture pictureOn(const ClockRecord& record, std::size_t mostPhases = 1000) const;
};

/// The field mean_frequency_hz, with all its digits, if the record's nominal frequency is known.
void addFrequencyInHertz(const ClockRecord& record, double fractional, Summary& fields);

} // namespace spectau::numerics
