#include "stability/verdict.h"

#include "base/text.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

namespace spectau::stability {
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

/// Twenty in a decade, and those on either side of each corner.
Factors factorsFor(const Limit& limit, double tau0, std::size_t most)
{
    const auto below = [&](double tau) { return std::size_t(std::min(tau / tau0 * slack, double(most))); };
    const auto first = std::size_t(std::clamp(std::ceil(limit.from / tau0 / slack), 1.0, 1e18));
    const std::size_t last = below(limit.pieces.back().to);
    Factors factors = logSpaced(first, last, 20);
    for (const Limit::Piece& piece : limit.pieces)
        for (const std::size_t m : {below(piece.to), below(piece.to) + 1})
            if (m >= first && m <= last)
                factors.push_back(m);
    std::ranges::sort(factors);
    factors.erase(std::unique(factors.begin(), factors.end()), factors.end());
    return factors;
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

std::string seconds(double tau)
{
    return (tau >= 1000 ? grouped(std::uint64_t(std::round(tau))) : readable(tau, 4)) + " s";
}

/// "TDEV above 833 s", or nothing.
std::string untestedOf(const Limit& limit, const Curve& curve, double tau0)
{
    std::vector<std::string> spans;
    if (curve.empty())
        return fmt::format("all of {}", limit.statistic->label);
    if (tau0 > limit.from * slack)
        spans.push_back("below " + seconds(curve.front().tau));
    if (curve.back().tau + tau0 <= lastCornerOf(limit) * slack)
        spans.push_back("above " + seconds(curve.back().tau));
    return spans.empty() ? "" : fmt::format("{} {}", limit.statistic->label, joined(spans, " and "));
}

} // namespace

std::string marginText(double margin)
{
    return margin < -1
               ? fmt::format("{} times the limit", margin < -99 ? grouped(std::uint64_t(std::min(1 - margin, 1e18)))
                                                                : readable(1 - margin, 3))
               : fmt::format("{:.1f}% {} the limit", 100 * std::abs(margin), margin >= 0 ? "below" : "above");
}

void Verdict::test(const ClockRecord& record, const std::string& name, const Estimation& estimation, Run& run,
                   const OnProgress& onProgress)
{
    m_isDetrended |= record.isDetrended;
    const bool filters = m_mask.followsItu && record.tau0 < 1.0 / 30 / slack;
    if (filters)
        run.warn("For the mask the record is filtered at 10 Hz, as the ITU measures it. The deviations are not.");
    Curves curves(filters ? filtered(record) : record, estimation, run);
    const std::size_t phases = curves.phase().size();
    const auto share = [&](std::size_t i) { return double(i) / double(m_mask.limits.size()); };

    for (std::size_t i = 0; i < m_mask.limits.size(); ++i) {
        const Limit& limit = m_mask.limits[i];
        const Statistic& statistic = *limit.statistic;
        const bool isRange = statistic.terms == Terms::Range;
        const std::size_t fit = isRange ? 1 : m_mask.followsItu ? 12 : statistic.terms == Terms::Averaged ? 3 : 2;
        Factors factors = factorsFor(limit, record.tau0, (phases - 1) / fit);
        std::erase_if(factors, [&](std::size_t m) { return statistic.termCount(phases, m) == 0; });
        const OnProgress part = partOf(onProgress, share(i), share(i + 1));
        Curve curve =
            statistic.fillsGaps() ? curves.at({statistic, factors}, part) : curves.rawAt({statistic, factors}, part);
        if (isRange)
            refine(curve, limit, curves, partOf(part, 1, 1));

        for (const Point& point : curve) {
            const double most = limit.at(point.tau);
            m_rows.push_back({point.tau, point.deviation, most, 1 - point.deviation / most, &statistic, name});
        }
        if (const std::string spans = untestedOf(limit, curve, record.tau0);
            !spans.empty() && std::ranges::count(m_untested, spans) == 0)
            m_untested.push_back(spans);
    }
}

ResultTable Verdict::limitsTable() const
{
    std::vector<std::string> names;
    std::vector<std::string> labels;
    std::vector<double> taus;
    std::vector<double> values;
    double longest = 0;
    for (const Row& row : m_rows)
        longest = std::max(longest, row.tau);
    for (const Limit& limit : m_mask.limits) {
        double from = limit.from;
        for (const Limit::Piece& piece : limit.pieces) {
            // Only a piece with both an offset and a slope is curved on logarithmic axes.
            const double to = std::isinf(piece.to) ? std::max(10 * from, longest) : piece.to;
            const int steps = piece.offset * piece.scale > 0 ? int(std::ceil(8 * std::log10(to / from))) : 1;
            for (int step = 0; step <= steps; ++step) {
                taus.push_back(step == steps ? to : from * std::pow(to / from, double(step) / steps));
                values.push_back(piece.offset + piece.scale * std::pow(taus.back(), piece.exponent));
            }
            from = to;
        }
        names.resize(taus.size(), std::string(limit.statistic->name));
        labels.resize(taus.size(), std::string(limit.statistic->label));
    }
    ResultTable table = TableBuilder("mask_limits", "Mask limits")
                            .ids("stat", "Statistic", names)
                            .column("tau", "Tau (s)", taus)
                            .column("limit", "Limit", values)
                            .build();
    table.shownIds = labels;
    return table;
}

void Verdict::addTo(Result& result) const
{
    const auto worst = std::ranges::min_element(m_rows, {}, &Row::margin);
    const bool passes = worst != m_rows.end() && worst->margin >= 0;
    const char* verdict = m_rows.empty()       ? "Not tested"
                          : !passes            ? "Fail"
                          : m_untested.empty() ? "Pass"
                                               : "Pass where tested";
    Facts facts{{"mask", "Mask", m_mask.title},
                {"mask_verdict", "Verdict", std::string(verdict)},
                {"mask_pass", "", passes},
                {"mask_complete", "", m_untested.empty()},
                {"mask_detrended", "", m_isDetrended}};
    if (worst != m_rows.end()) {
        const std::string where = fmt::format("{}{} at {}", worst->statistic->label,
                                              worst->clock.empty() ? "" : " of " + worst->clock, seconds(worst->tau));
        facts.insert(facts.end(), {{"mask_worst", "Worst margin", marginText(worst->margin) + ", " + where},
                                   {"mask_margin", "", worst->margin},
                                   {"mask_worst_stat", "", std::string(worst->statistic->name)},
                                   {"mask_worst_tau", "", worst->tau}});
    }
    if (!m_untested.empty())
        facts.push_back({"mask_untested", "Untested", joined(m_untested, "; ")});
    result.summary.insert(result.summary.begin(), facts.begin(), facts.end());

    std::vector<std::string> names;
    std::vector<std::string> labels;
    std::vector<std::string> clocks;
    for (const Row& row : m_rows) {
        names.emplace_back(row.statistic->name);
        labels.emplace_back(row.statistic->label);
        clocks.push_back(row.clock);
    }
    TableBuilder table("mask", "Mask test");
    table.ids("stat", "Statistic", names)
        .column("tau", "Tau (s)", columnOf(m_rows, &Row::tau))
        .column("value", "Value", columnOf(m_rows, &Row::value))
        .column("limit", "Limit", columnOf(m_rows, &Row::limit))
        .column("margin", "Margin (share of the limit)", columnOf(m_rows, &Row::margin));
    if (!clocks.empty() && !clocks[0].empty())
        table.text("clock", "Clock", clocks);
    result.tables.push_back(table.build());
    result.tables.back().shownIds = labels;
    result.tables.push_back(limitsTable());
}

} // namespace spectau::stability
