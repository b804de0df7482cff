#pragma once

#include "analyses/clock/curves.h"
#include "analyses/clock/masks.h"
#include "analyses/clock/time_error.h"

namespace spectau::clock {

/// "12.0% below the limit", "3.4 times the limit".
[[nodiscard]] std::string marginText(double margin);

/// "0.25 s", "5,000 s".
[[nodiscard]] std::string tauText(double tau);

/// " of E01", or nothing for a clock that has no name.
[[nodiscard]] std::string ofClock(const std::string& name);

/// Inconclusive: the record is long and fast enough, but lacks what a requirement needs.
enum class Outcome : std::uint8_t { Pass, PassWhereTested, NotTested, Inconclusive, Fail };

/// Results store these words, so they are identifiers too. Each is worse than those before it.
inline constexpr std::array outcomeNames{"Pass", "Pass where tested", "Not tested", "Inconclusive", "Fail"};

/// What the user says about a standard's limit of time error.
struct TimeErrorOptions {
    std::optional<double> delay = {};
    bool isWanderOnly = false;

    void describe(Describer& describer);
};

/// A mask's test of one clock or several. The taus are its own, whatever the user lists for the deviations.
class Verdict {
public:
    Verdict(Mask mask, const TimeErrorOptions& options) : m_mask(std::move(mask)), m_options(options) {}

    [[nodiscard]] bool isOfStandard() const { return m_mask.followsItu; }

    /// `name` is empty for a clock that is alone. A standard adds the time error that it has tested to `report`.
    /// Throws UsageError if it needs the record as it was measured, and the steps have not kept that.
    void test(const ClockRecord& prepared, const std::string& name, TimeErrorReport& report,
              const Estimation& estimation, Run& run, const OnProgress& onProgress);

    /// The fields mask_*, and the tables `requirements`, `failures`, `mask` and `mask_limits`.
    void addTo(Result& result) const;

private:
    struct Row {
        double tau, value, limit, margin;
        const Statistic* statistic;
        std::string clock;
    };

    /// One thing that the mask asks of one clock. For a curve, the value and the limit are those of its worst tau.
    struct Requirement {
        std::string name, label, clock;
        double value = missingValue, limit = missingValue;
        Outcome outcome = Outcome::NotTested;
        std::string untested = {}; ///< In words, if any of it is.
        std::string finding = {};  ///< In words, if it fails.
        double tau = 0;
        std::vector<TimeSpan> failures = {}; ///< When it fails, if that is a matter of time and not of tau.
        bool isWaived = false;               ///< The user has left it out.
    };

    void testTimeError(const TimeError& error, const std::string& name);
    /// Judges a requirement on the time error by its value, which is NaN if the record cannot give it.
    void judge(Requirement made, const TimeError& error, std::span<const double> values, double bound);
    void testLock(const ClockRecord& record, const std::string& name);
    void testLimit(const Limit& limit, Curves& curves, const std::string& name, const OnProgress& onProgress);

    [[nodiscard]] std::vector<std::string> untested() const;
    [[nodiscard]] Outcome outcome() const;
    [[nodiscard]] std::string words() const;
    [[nodiscard]] Summary fields() const;
    [[nodiscard]] ResultTable requirementsTable() const;
    [[nodiscard]] ResultTable failuresTable() const;
    [[nodiscard]] ResultTable testsTable() const;
    [[nodiscard]] ResultTable limitsTable() const;

    Mask m_mask;
    TimeErrorOptions m_options;
    std::vector<Row> m_rows;
    std::vector<Requirement> m_requirements;
    std::vector<std::string> m_gaps; ///< In words, for each clock that has any.
    bool m_isDetrended = false;
    bool m_isTooShort = false; ///< The clock under test has too few readings for a standard of packet networks.
    bool m_passesOverSteps = false;
};

/// The verdict in a result's summary.
struct VerdictView {
    std::string mask;
    std::string words;
    bool passes;
    bool fails; ///< It does neither if the record cannot settle it.
    bool isDetrended;

    /// Nothing if no mask was tested.
    [[nodiscard]] static std::optional<VerdictView> of(const Summary& summary);
};

/// The worst outcome, over all clocks, of the requirement with this name; empty if the result has none.
[[nodiscard]] std::string outcomeOf(const Result& result, std::string_view requirement);

} // namespace spectau::clock
