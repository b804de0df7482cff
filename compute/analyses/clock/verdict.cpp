#include "analyses/clock/verdict.h"

#include "base/error.h"
#include "base/text.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

namespace spectau::clock {
namespace {

constexpr double slack = 1 + 1e-9;
constexpr const char* tooShortForPackets = "all that has not failed, since the standard observes for 1,000 s";
constexpr const char* tooSlowForFilter = "all that is filtered at 0.1 Hz, which needs a sample every 2 s or less";

/// Through the first-order 10 Hz low-pass of the ITU's measurements. It starts afresh after a gap.
ClockRecord filtered(const ClockRecord& record)
{
    const double share = -std::expm1(-2 * std::numbers::pi * 10 * record.tau0);
    std::vector<double> values(record.samples.begin(), record.samples.end());
    for (std::size_t i = 1; i < values.size(); ++i)
        if (!std::isnan(values[i - 1]))
            values[i] = values[i - 1] + share * (values[i] - values[i - 1]);
    return record.with(std::move(values));
}

/// Twenty in a decade, those on either side of each corner, and `others`.
Factors factorsFor(const Limit& limit, double tau0, std::size_t most, Factors others)
{
    const auto below = [&](double tau) { return std::size_t(std::min(tau / tau0 * slack, double(most))); };
    const auto first = std::size_t(std::clamp(std::ceil(limit.from / tau0 / slack), 1.0, 1e18));
    const std::size_t last = below(limit.pieces.back().to);
    Factors factors = logSpaced(first, last, 20);
    for (const Limit::Piece& piece : limit.pieces)
        others.insert(others.end(), {below(piece.to), below(piece.to) + 1});
    std::ranges::copy_if(others, std::back_inserter(factors), [&](std::size_t m) { return m >= first && m <= last; });
    std::ranges::sort(factors);
    factors.erase(std::unique(factors.begin(), factors.end()), factors.end());
    return factors;
}

/// Where gaps break the phase, MTIE at a longer tau sees only the longer runs. So each run is tested at its own length.
Factors lengthsOfRuns(const Phase& phase)
{
    Factors lengths;
    for (const Range run : phase.isFromFrequency() ? phase.unbrokenRuns() : std::vector<Range>())
        lengths.push_back(run.size() - 1);
    return lengths;
}

/// MTIE never falls, so two taus that pass leave room for a failure between them only if the later value is above the
/// earlier limit. Such spans are halved until none is left.
void refine(Curve& curve, const Limit& limit, Curves& curves, const OnProgress& onProgress)
{
    const auto passes = [&](const Point& point) { return point.deviation <= limit.at(point.tau); };
    while (std::ranges::all_of(curve, passes)) {
        Factors between;
        for (std::size_t i = 1; i < curve.size(); ++i)
            if (curve[i].m > curve[i - 1].m + 1 && curve[i].deviation > limit.at(curve[i - 1].tau))
                between.push_back(std::size_t((curve[i - 1].m + curve[i].m) / 2));
        const Curve added = curves.rawAt({*limit.statistic, between}, onProgress);
        if (added.empty())
            return;
        curve.insert(curve.end(), added.begin(), added.end());
        std::ranges::sort(curve, {}, &Point::m);
    }
}

/// The end of the limit, or its last corner if it has none.
double lastCornerOf(const Limit& limit)
{
    return (std::isinf(limit.pieces.back().to) ? limit.pieces.end()[-2] : limit.pieces.back()).to;
}

/// The taus of a limit that lie beyond the record's rate or length: "below 1 s", "above 833 s".
std::vector<std::string> spansBeyond(const Limit& limit, const Factors& factors, double tau0)
{
    std::vector<std::string> spans;
    if (tau0 > limit.slowestInterval * slack)
        spans.push_back("below " + tauText(tauOf(double(factors.front()), tau0)));
    if (double(factors.back() + 1) * tau0 <= lastCornerOf(limit) * slack)
        spans.push_back("above " + tauText(tauOf(double(factors.back()), tau0)));
    return spans;
}

/// The taus at which gaps have left no term: "from 600 s to 2,000 s".
std::vector<std::string> spansLost(const Factors& factors, const Curve& curve, double tau0)
{
    const auto isLost = [&](std::size_t m) { return !std::ranges::binary_search(curve, double(m), {}, &Point::m); };
    const auto at = [&](std::size_t m) { return tauText(tauOf(double(m), tau0)); };
    std::vector<std::string> spans;
    for (auto first = std::ranges::find_if(factors, isLost); first != factors.end();) {
        const auto end = std::find_if_not(first, factors.end(), isLost);
        const std::size_t from = first == factors.begin() ? *first : first[-1] + 1;
        spans.push_back(from == end[-1] ? "at " + at(from) : fmt::format("from {} to {}", at(from), at(end[-1])));
        first = std::find_if(end, factors.end(), isLost);
    }
    return spans;
}

} // namespace

std::string marginText(double margin)
{
    return margin < -1
               ? fmt::format("{} times the limit", margin < -99 ? grouped(std::uint64_t(std::min(1 - margin, 1e18)))
                                                                : readable(1 - margin, 3))
               : fmt::format("{:.1f}% {} the limit", 100 * std::abs(margin), margin >= 0 ? "below" : "above");
}

std::string ofClock(const std::string& name)
{
    return name.empty() ? "" : " of " + name;
}

std::string tauText(double tau)
{
    return (tau >= 1000 ? grouped(std::uint64_t(std::round(tau))) : readable(tau, 4)) + " s";
}

void TimeErrorOptions::describe(Describer& describer)
{
    std::vector<std::string> standards;
    for (const Choice& choice : Mask::choices())
        standards.push_back(choice.name);
    describer
        .add(delay, {"delay", "Fixed delay",
                     "A known delay, as of a cable, that is taken from the phase before its time error is found"})
        .in("s")
        .unset("none")
        .onlyWith("mask", {}, {{"time-error", "true"}})
        .onlyWith("mask", standards, {{"time-error", "true"}});
    describer
        .add(isWanderOnly,
             {"wander-only", "Wander only",
              "Leave out the standard's limits of max|TE| and cTE, as when the phase has an unknown offset"})
        .onlyWith("mask")
        .onlyWith("mask", {"prtc-a", "prtc-b", "eprtc", "g8273.2-a", "g8273.2-b", "g8273.2-c", "g8271.1"});
}

void Verdict::test(const ClockRecord& prepared, const std::string& name, TimeErrorReport& report,
                   const Estimation& estimation, Run& run, const OnProgress& onProgress)
{
    const bool passesOverSteps = m_mask.followsItu && prepared.isCleaned;
    if (passesOverSteps && !prepared.measured)
        throw UsageError("--mask tests a standard on the record as it was measured, and a later step here works only "
                         "after --average, --convert, --fill-gaps, --outliers, --phase-steps or --remove")
            .withRemedy("leave those out");
    const ClockRecord& record = passesOverSteps ? *prepared.measured : prepared;
    m_passesOverSteps |= passesOverSteps;
    m_isDetrended |= record.isDetrended;
    // A few packets may be lost, but a gap is no observation.
    const auto samples = double(asPhase(record).samples.size());
    const auto missing = double(std::ranges::count_if(record.samples, [](double value) { return std::isnan(value); }));
    m_isTooShort = m_mask.isForPackets &&
                   std::min(samples, 1.05 * (samples - missing)) * record.tau0 * slack < TimeError::observation;
    if (m_mask.followsItu) {
        const TimeError error(record, m_options.delay.value_or(0));
        report.add(error, name);
        testTimeError(error, name);
        testLock(record, name);
    }
    ClockRecord wander = record;
    if (m_mask.isForPackets && record.tau0 <= TimeError::slowestFiltered) {
        wander = record.with(lowPassed(record.samples, record.tau0));
    } else if (m_mask.followsItu && record.tau0 < 1.0 / 30 / slack) {
        run.tell(done("For the mask the record is filtered at 10 Hz, as the ITU measures it. The deviations are not."));
        wander = filtered(record);
    }
    Curves curves(wander, estimation, run);
    if (m_mask.followsItu && curves.phase().hasGaps())
        m_gaps.push_back(pluralise(curves.phase().breaks().back(), "missing sample") + ofClock(name));
    const auto share = [&](std::size_t i) { return double(i) / double(m_mask.limits.size()); };
    for (std::size_t i = 0; i < m_mask.limits.size(); ++i)
        testLimit(m_mask.limits[i], curves, name, partOf(onProgress, share(i), share(i + 1)));
}

void Verdict::testTimeError(const TimeError& error, const std::string& name)
{
    const auto testOffset = [&](const char* key, const char* label, std::optional<double> limit,
                                std::span<const double> values) {
        if (!limit)
            return;
        Requirement made{key, label, name, error.isAbsolute() ? std::abs(TimeError::extremeOf(values)) : missingValue,
                         *limit};
        made.isWaived = m_options.isWanderOnly;
        if (!made.isWaived && error.isAbsolute())
            return judge(std::move(made), error, values, *limit);
        if (!made.isWaived) {
            made.outcome = Outcome::Inconclusive;
            made.untested = made.label + ", which frequencies do not show (a test of wander only leaves it out)";
        }
        m_requirements.push_back(std::move(made));
    };
    const TimeErrorLimits& limits = m_mask.timeError;
    testOffset("max_te", "max|TE|", limits.largest, error.raw);
    testOffset("max_te_l", "max|TE_L|", limits.largestLow, error.low);
    testOffset("cte", "|cTE|", limits.constant, error.constant);
    if (!limits.high)
        return;
    judge({"dte_h", "dTE_H, peak to peak", name, error.highPeakToPeak(limits.highWindow), *limits.high}, error,
          error.high, *limits.high / 2);
    if (Requirement& made = m_requirements.back();
        made.outcome == Outcome::Pass && error.duration() * slack < limits.highWindow) {
        made.outcome = Outcome::PassWhereTested;
        made.untested = "dTE_H over " + tauText(limits.highWindow);
    }
}

void Verdict::judge(Requirement made, const TimeError& error, std::span<const double> values, double bound)
{
    if (made.value > made.limit * slack) {
        made.outcome = Outcome::Fail;
        made.finding = fmt::format("{}{} is {}", made.label.substr(0, made.label.find(',')), ofClock(made.clock),
                                   withUnit(made.value, "s", 4));
        made.failures = error.spansBeyond(values, bound);
    } else if (m_isTooShort) {
        made.untested = tooShortForPackets;
    } else if (values.empty()) {
        made.untested = tooSlowForFilter;
    } else if (std::isnan(made.value)) {
        made.outcome = Outcome::Inconclusive;
        made.untested = made.label + ", for the gaps" + ofClock(made.clock);
    } else {
        made.outcome = Outcome::Pass;
    }
    m_requirements.push_back(std::move(made));
}

void Verdict::testLock(const ClockRecord& record, const std::string& name)
{
    if (!record.unlockedTimes)
        return;
    const auto timeOf = [&](double index) { return record.origin + record.start + index * record.tau0; };
    const auto first = std::ranges::lower_bound(*record.unlockedTimes, timeOf(-0.5));
    const auto end = std::ranges::lower_bound(*record.unlockedTimes, timeOf(double(record.samples.size()) - 0.5));
    Requirement made{"lock", "Readings out of lock", name, double(end - first), 0, Outcome::Pass};
    if (first != end) {
        made.outcome = Outcome::Fail;
        made.finding = fmt::format("the lock{} is lost at {}", ofClock(name), tauText(*first - record.origin));
        const double near = record.tau0 * std::max(1.5, double(record.samples.size()) / 500);
        for (const double time : std::span(first, end)) {
            if (made.failures.empty() || time - record.origin - made.failures.back().to > near)
                made.failures.push_back({time - record.origin, 0});
            made.failures.back().to = time - record.origin;
        }
    }
    m_requirements.push_back(made);
}

void Verdict::testLimit(const Limit& limit, Curves& curves, const std::string& name, const OnProgress& onProgress)
{
    const Statistic& statistic = *limit.statistic;
    const bool isRange = statistic.terms == Terms::Range;
    const std::size_t phases = curves.phase().size();
    std::size_t tausInRecord = statistic.terms == Terms::Averaged ? 3 : 2;
    if (isRange)
        tausInRecord = 1;
    else if (m_mask.followsItu)
        tausInRecord = 12;
    Factors factors = factorsFor(limit, curves.tau0(), (phases - 1) / tausInRecord,
                                 isRange ? lengthsOfRuns(curves.phase()) : Factors());
    std::erase_if(factors, [&](std::size_t m) { return statistic.termCount(phases, m) == 0; });
    Requirement& made = m_requirements.emplace_back(Requirement{
        std::string(statistic.name), (m_mask.isForPackets ? "dTE_L " : "") + std::string(statistic.label), name});
    if (m_mask.isForPackets && curves.tau0() > TimeError::slowestFiltered) {
        made.untested = tooSlowForFilter;
        return;
    }
    if (factors.empty()) {
        made.untested = "all of " + made.label;
        return;
    }
    Curve curve = statistic.isTotalOrTheo() ? curves.at({statistic, factors}, onProgress)
                                            : curves.rawAt({statistic, factors}, onProgress);
    const std::vector<std::string> lost = spansLost(factors, curve, curves.tau0());
    if (isRange)
        refine(curve, limit, curves, partOf(onProgress, 1, 1));

    for (const Point& point : curve) {
        const double most = limit.at(point.tau);
        m_rows.push_back({point.tau, point.deviation, most, 1 - point.deviation / most, &statistic, name});
        if (!(point.deviation / most <= made.value / made.limit))
            std::tie(made.tau, made.value, made.limit) = std::tuple(point.tau, point.deviation, most);
    }
    std::vector<std::string> spans = spansBeyond(limit, factors, curves.tau0());
    made.outcome = spans.empty() ? Outcome::Pass : Outcome::PassWhereTested;
    if (!lost.empty()) {
        made.outcome = Outcome::Inconclusive;
        spans.push_back(fmt::format("{}, for the gaps{}", listed(lost), ofClock(name)));
    }
    if (!spans.empty())
        made.untested = made.label + " " + joined(spans, " and ");
    if (m_isTooShort) {
        made.outcome = Outcome::NotTested;
        made.untested = tooShortForPackets;
    }
    if (made.value > made.limit) {
        made.outcome = Outcome::Fail;
        made.finding = fmt::format("{}{} at {}", made.label, ofClock(name), tauText(made.tau));
    }
}

} // namespace spectau::clock
