// A mask's verdict in words, summary fields and tables.

#include "analyses/clock/verdict.h"
#include "base/text.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau::clock {
namespace {

/// Ends a table of rows that each have a clock, with a column of those if there are several.
template <typename Row>
ResultTable builtWithClocks(TableBuilder& table, const std::vector<Row>& rows, std::vector<std::string> labels)
{
    std::vector<std::string> clocks(rows.size());
    std::ranges::transform(rows, clocks.begin(), &Row::clock);
    if (!clocks.empty() && !clocks[0].empty())
        table.text("clock", "Clock", clocks);
    ResultTable built = table.build();
    built.shownIds = std::move(labels);
    return built;
}

} // namespace

std::vector<std::string> Verdict::untested() const
{
    std::vector<std::string> all;
    for (const Requirement& each : m_requirements)
        if (!each.untested.empty() && std::ranges::count(all, each.untested) == 0)
            all.push_back(each.untested);
    if (!m_gaps.empty())
        all.push_back(listed(m_gaps));
    return all;
}

Outcome Verdict::outcome() const
{
    Outcome worst = untested().empty() ? Outcome::Pass : Outcome::PassWhereTested;
    bool hasTested = false;
    for (const Requirement& each : m_requirements) {
        if (!each.isWaived)
            worst = std::max(worst, each.outcome);
        hasTested |= each.outcome < Outcome::NotTested && each.limit > 0;
    }
    // What has passed so far is no pass while a whole requirement is open.
    return worst == Outcome::NotTested && hasTested ? Outcome::Inconclusive : worst;
}

std::string Verdict::words() const
{
    std::string text = outcomeNames.at(std::size_t(outcome()));
    if (outcome() >= Outcome::NotTested || !m_mask.timeError.boundsOffset())
        return text;
    if (m_options.isWanderOnly)
        text += ", wander only";
    else if (m_options.delay)
        text += ", less a delay of " + withUnit(*m_options.delay, "s");
    return text;
}

Summary Verdict::fields() const
{
    Summary fields{{"mask", "Mask", m_mask.title},
                   {"mask_verdict", "Verdict", words()},
                   {"mask_pass", "", outcome() < Outcome::NotTested},
                   {"mask_complete", "", untested().empty()},
                   {"mask_detrended", "", m_isDetrended}};
    std::vector<std::string> findings;
    const Requirement* worst = nullptr;
    for (const Requirement& each : m_requirements) {
        if (!each.finding.empty())
            findings.push_back(each.finding);
        const bool hasMargin = each.limit > 0 && each.value >= 0 && each.outcome != Outcome::NotTested;
        if (hasMargin && (!worst || each.value / each.limit > worst->value / worst->limit))
            worst = &each;
    }
    if (!findings.empty())
        fields.push_back({"mask_failed", "Failed", listed(findings, 4)});
    if (worst) {
        const double margin = 1 - worst->value / worst->limit;
        const std::string where =
            worst->label + ofClock(worst->clock) + (worst->tau > 0 ? " at " + tauText(worst->tau) : "");
        fields.insert(fields.end(), {{"mask_worst", "Worst margin", marginText(margin) + ", " + where},
                                     {"mask_margin", "", margin},
                                     {"mask_worst_stat", "", worst->name},
                                     {"mask_worst_tau", "", worst->tau}});
    }
    if (m_passesOverSteps)
        fields.push_back({"mask_record", "The verdict is of",
                          std::string("the record before any step that removes, fills, averages or converts")});
    if (const std::vector<std::string> all = untested(); !all.empty())
        fields.push_back({"mask_untested", "Untested", joined(all, "; ")});
    return fields;
}

ResultTable Verdict::requirementsTable() const
{
    std::vector<std::string> names;
    std::vector<std::string> labels;
    std::vector<std::string> verdicts;
    for (const Requirement& each : m_requirements) {
        names.push_back(each.name);
        labels.push_back(each.label + (each.tau > 0 ? " at " + tauText(each.tau) : ""));
        verdicts.emplace_back(outcomeNames.at(std::size_t(each.outcome)));
    }
    return builtWithClocks(TableBuilder("requirements", "Requirements")
                               .ids("requirement", "Requirement", names)
                               .column("value", "Value", columnOf(m_requirements, &Requirement::value))
                               .column("limit", "Limit", columnOf(m_requirements, &Requirement::limit))
                               .text("verdict", "Verdict", verdicts),
                           m_requirements, labels);
}

ResultTable Verdict::failuresTable() const
{
    struct Failure {
        double from, to;
        std::string clock;
    };
    std::vector<Failure> failures;
    std::vector<std::string> names;
    std::vector<std::string> labels;
    for (const Requirement& each : m_requirements) {
        for (const TimeSpan span : each.failures)
            failures.push_back({span.from, span.to, each.clock});
        names.resize(failures.size(), each.name);
        labels.resize(failures.size(), each.label);
    }
    return builtWithClocks(TableBuilder("failures", "When it fails")
                               .ids("requirement", "Requirement", names)
                               .column("from", "From (s)", columnOf(failures, &Failure::from))
                               .column("to", "To (s)", columnOf(failures, &Failure::to)),
                           failures, labels);
}

ResultTable Verdict::testsTable() const
{
    std::vector<std::string> names;
    std::vector<std::string> labels;
    for (const Row& row : m_rows) {
        names.emplace_back(row.statistic->name);
        labels.emplace_back(row.statistic->label);
    }
    return builtWithClocks(TableBuilder("mask", "Mask test")
                               .ids("stat", "Statistic", names)
                               .column("tau", "Tau (s)", columnOf(m_rows, &Row::tau))
                               .column("value", "Value", columnOf(m_rows, &Row::value))
                               .column("limit", "Limit", columnOf(m_rows, &Row::limit))
                               .column("margin", "Margin (share of the limit)", columnOf(m_rows, &Row::margin)),
                           m_rows, labels);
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
    const Summary own = fields();
    result.summary.insert(result.summary.begin(), own.begin(), own.end());
    result.tables.emplace_back(requirementsTable()).isPrinted = true;
    if (std::ranges::any_of(m_requirements, [](const Requirement& each) { return !each.failures.empty(); }))
        result.tables.push_back(failuresTable());
    if (!m_mask.limits.empty())
        result.tables.insert(result.tables.end(), {testsTable(), limitsTable()});
}

std::optional<VerdictView> VerdictView::of(const Summary& summary)
{
    const auto valueOf = [&]<typename Value>(std::string_view key, Value otherwise) {
        const auto field = std::ranges::find(summary, key, &SummaryField::key);
        const Value* value = field == summary.end() ? nullptr : std::get_if<Value>(&field->value);
        return value ? *value : otherwise;
    };
    const std::string words = valueOf("mask_verdict", std::string());
    if (words.empty())
        return std::nullopt;
    return VerdictView{.mask = valueOf("mask", std::string()),
                       .words = words,
                       .passes = valueOf("mask_pass", false),
                       .fails = words == outcomeNames.back(),
                       .isDetrended = valueOf("mask_detrended", false)};
}

std::string outcomeOf(const Result& result, std::string_view requirement)
{
    if (!result.has("requirements"))
        return {};
    const Table& table = result.table("requirements");
    std::string worst;
    for (const char* name : outcomeNames)
        for (std::size_t row = 0; row < table.rows(); ++row)
            if (table.ids[row] == requirement && table.rowAnnotations.front().values[row] == name)
                worst = name;
    return worst;
}

} // namespace spectau::clock
