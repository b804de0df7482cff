#include "analyses/clock/verdict.h"

#include "base/error.h"
#include "base/text.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

namespace spectau::clock {
namespace {

constexpr double slack = 1 + 1e-9;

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
    if (tau0 > limit.from * slack)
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
    describer
        .add(delay, {"delay", "Fixed delay",
                     "A known delay, as of a cable, that is taken from the phase before max|TE| is tested"})
        .in("s")
        .unset("none")
        .onlyWith("mask")
        .onlyWith("mask", {"g811", "prtc-a", "prtc-b", "eprtc", "g8262"});
    describer
        .add(isWanderOnly, {"wander-only", "Wander only",
                            "Leave out the standard's limit of max|TE|, as when the phase has an unknown offset"})
        .onlyWith("mask")
        .onlyWith("mask", {"prtc-a", "prtc-b", "eprtc"});
}

void Verdict::test(const ClockRecord& prepared, const std::string& name, const Estimation& estimation, Run& run,
                   const OnProgress& onProgress)
{
    const bool passesOverSteps = m_mask.followsItu && prepared.isCleaned;
    if (passesOverSteps && !prepared.measured)
        throw UsageError("--mask tests a standard on the record as it was measured, and a later step here works only "
                         "after --average, --convert, --outliers, --phase-steps or --remove")
            .withRemedy("leave those out");
    const ClockRecord& record = passesOverSteps ? *prepared.measured : prepared;
    m_passesOverSteps |= passesOverSteps;
    m_isDetrended |= record.isDetrended;
    if (m_options.delay && record.type != ClockType::Phase)
        run.passOver("delay", "the readings are frequencies, which show no time error");
    if (m_mask.followsItu) {
        testTimeError(record, name);
        testLock(record, name);
    }
    const bool filters = m_mask.followsItu && record.tau0 < 1.0 / 30 / slack;
    if (filters)
        run.tell(done("For the mask the record is filtered at 10 Hz, as the ITU measures it. The deviations are not."));
    Curves curves(filters ? filtered(record) : record, estimation, run);
    if (m_mask.followsItu && curves.phase().hasGaps())
        m_gaps.push_back(pluralise(curves.phase().breaks().back(), "missing sample") + ofClock(name));
    const auto share = [&](std::size_t i) { return double(i) / double(m_mask.limits.size()); };
    for (std::size_t i = 0; i < m_mask.limits.size(); ++i)
        testLimit(m_mask.limits[i], curves, name, partOf(onProgress, share(i), share(i + 1)));
}

void Verdict::testTimeError(const ClockRecord& record, const std::string& name)
{
    Requirement made{"max_te", "max|TE|", name};
    if (record.type == ClockType::Phase) {
        const auto shift = double(record.offset - m_options.delay.value_or(0));
        made.value = 0;
        for (const double phase : record.samples)
            made.value = std::fmax(made.value, std::abs(phase + shift));
        m_maxTimeError = std::max(m_maxTimeError.value_or(0), made.value);
    }
    if (!m_mask.maxTimeError)
        return;
    made.limit = *m_mask.maxTimeError;
    if (m_options.isWanderOnly) {
        made.outcome = Requirement::Outcome::NotTested;
    } else if (std::isnan(made.value)) {
        made.outcome = Requirement::Outcome::Inconclusive;
        made.untested = "max|TE|, which frequencies do not show (a test of wander only leaves it out)";
    } else if (made.value > made.limit * slack) {
        made.outcome = Requirement::Outcome::Fail;
        made.finding = fmt::format("max|TE|{} is {}", ofClock(name), withUnit(made.value, "s", 4));
    } else {
        made.outcome = Requirement::Outcome::Pass;
    }
    m_requirements.push_back(made);
}

void Verdict::testLock(const ClockRecord& record, const std::string& name)
{
    if (!record.unlockedTimes)
        return;
    const auto timeOf = [&](double index) { return record.origin + record.start + index * record.tau0; };
    const auto first = std::ranges::lower_bound(*record.unlockedTimes, timeOf(-0.5));
    const auto end = std::ranges::lower_bound(*record.unlockedTimes, timeOf(double(record.samples.size()) - 0.5));
    Requirement made{"lock", "Readings out of lock", name, double(end - first), 0, Requirement::Outcome::Pass};
    if (first != end) {
        made.outcome = Requirement::Outcome::Fail;
        made.finding = fmt::format("the lock{} is lost at {}", ofClock(name), tauText(*first - record.origin));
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
    Requirement& made =
        m_requirements.emplace_back(Requirement{std::string(statistic.name), std::string(statistic.label), name});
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
    made.outcome = spans.empty() ? Requirement::Outcome::Pass : Requirement::Outcome::PassWhereTested;
    if (!lost.empty()) {
        made.outcome = Requirement::Outcome::Inconclusive;
        spans.push_back(fmt::format("{}, for the gaps{}", listed(lost), ofClock(name)));
    }
    if (!spans.empty())
        made.untested = made.label + " " + joined(spans, " and ");
    if (made.value > made.limit) {
        made.outcome = Requirement::Outcome::Fail;
        made.finding = fmt::format("{}{} at {}", made.label, ofClock(name), tauText(made.tau));
    }
}

} // namespace spectau::clock
