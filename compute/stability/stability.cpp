// The Allan family of statistics, as NIST SP 1065 and IEEE 1139 define them.
//
// The devices total the terms at each averaging factor. The host then finds the noise type, from which follow the
// degrees of freedom, the chi-squared interval, and TOTDEV's bias.

#include "stability/stability.h"

#include "base/error.h"
#include "base/text.h"
#include "stability/confidence.h"
#include "stability/noise.h"
#include "stability/taus.h"
#include "stability/totals.h"

#include <charconv>
#include <cmath>

namespace spectau::stability {
namespace {

struct Row {
    double tau, m, n, deviation;
    double lower = missingValue, upper = missingValue, alpha = missingValue, edf = missingValue;
    std::uint32_t noise = Labels::none; ///< Into noiseNames().
};

/// m × tau0 without the product's last-place error, so that 3 × 0.1 s is written as 0.3.
double tauOf(std::size_t m, double tau0)
{
    const double tau = double(m) * tau0;
    if (tau == std::floor(tau))
        return tau;
    std::array<char, 32> digits{};
    const char* end = std::to_chars(digits.begin(), digits.end(), tau, std::chars_format::scientific, 14).ptr;
    return toNumber({digits.data(), end}).value_or(tau);
}

/// From alpha = 2 down; each as identified, and as carried from a shorter tau.
Labels noiseNames()
{
    std::vector<std::string> names;
    for (const std::string name :
         {"white PM", "flicker PM", "white FM", "flicker FM", "random-walk FM", "flicker-walk FM", "random-run FM"})
        names.insert(names.end(), {name, name + " (carried)"});
    return names;
}

class Solver {
public:
    Solver(const ClockRecord& record, const Parameters& parameters, Run& run)
        : m_record(record), m_parameters(parameters), m_run(run), m_taus(parameters.taus, record.tau0, run),
          m_phase(record)
    {
    }

    Result solve()
    {
        for (std::size_t i = 0; i < m_parameters.statistics.size(); ++i)
            add(Statistic::named(m_parameters.statistics[i]), i);
        if (m_rows.empty())
            throw InputError("its {} give no term at any of these taus; ask for shorter ones, or use a longer record",
                             counted(m_record.samples.size(), "sample"));
        if (largestIdentifiedFactor(m_phase.size()) == 0 && !m_exponents.empty())
            m_run.warn(fmt::format(
                "With fewer than {} samples the noise type cannot be identified; the intervals assume white FM.",
                fewestForNoiseType));
        if (m_phase.hasGaps())
            m_run.warn(fmt::format(
                "The record has gaps ({} missing). Terms that touch one are left out{}.",
                counted(m_phase.breaks().back(), "sample"),
                std::ranges::count(m_parameters.statistics, "totdev") > 0 ? "; TOTDEV fills them linearly" : ""));
        return result();
    }

private:
    void add(const Statistic& statistic, std::size_t index)
    {
        const std::vector<std::size_t> factors = m_taus.factors(statistic, m_phase.size());
        const std::vector<Total> totals = totalsOf(statistic, m_phase, factors, m_run.team(), [&](double done) {
            m_run.checkpoint(
                {(double(index) + done) / double(m_parameters.statistics.size()), std::string(statistic.label)},
                m_rows.empty() ? Run::Snapshot() : [this] { return result(); });
        });
        const std::size_t first = m_rows.size();
        for (std::size_t i = 0; i < factors.size(); ++i)
            if (totals[i].count > 0)
                m_rows.push_back({tauOf(factors[i], m_record.tau0), double(factors[i]), totals[i].count,
                                  statistic.deviation(totals[i].value, totals[i].count, factors[i], m_record.tau0)});
        m_statisticOfRow.resize(m_rows.size(), std::uint32_t(index));
        if (statistic.hasInterval())
            addIntervals(statistic, std::span(m_rows).subspan(first));
    }

    /// Finds the noise types that these rows need and that no earlier statistic of the same order has found.
    const std::map<std::size_t, int>& exponents(int order, std::span<const Row> rows)
    {
        std::map<std::size_t, int>& known = m_exponents[order];
        std::vector<std::pair<const std::size_t, int>*> wanted;
        for (const Row& row : rows) {
            const auto [entry, isNew] =
                known.try_emplace(std::min(std::size_t(row.m), largestIdentifiedFactor(m_phase.size())), 0);
            if (isNew && entry->first > 0)
                wanted.push_back(&*entry);
        }
        parallelFor(wanted.size(), [&](std::size_t i) {
            m_run.throwIfCancelled();
            wanted[i]->second = noiseExponent(m_phase.values(), wanted[i]->first, order);
        });
        return known;
    }

    void addIntervals(const Statistic& statistic, std::span<Row> rows)
    {
        const std::size_t identified = largestIdentifiedFactor(m_phase.size());
        const std::map<std::size_t, int>& alphas = exponents(statistic.order, rows);
        std::vector<Estimate> estimates;
        for (const Row& row : rows)
            estimates.push_back(
                {std::size_t(row.m), std::size_t(row.n), alphas.at(std::min(std::size_t(row.m), identified))});
        const std::vector<double> edfs = degreesOfFreedom(statistic, m_phase.size(), estimates);

        Intervals intervals(m_parameters.confidence, rows.size() > 2000);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            Row& row = rows[i];
            if (m_parameters.bias == Parameters::Bias::On)
                row.deviation /= std::sqrt(varianceBias(statistic, m_phase.size(), estimates[i]));
            const Intervals::Factors factors = intervals.at(edfs[i]);
            row.lower = row.deviation * factors.lower;
            row.upper = row.deviation * factors.upper;
            row.alpha = estimates[i].alpha;
            row.edf = edfs[i];
            row.noise = std::uint32_t(2 * (2 - estimates[i].alpha) + (estimates[i].m > identified ? 1 : 0));
        }
    }

    [[nodiscard]] Result result() const
    {
        const auto column = [&](double Row::*member) {
            std::vector<double> values(m_rows.size());
            std::ranges::transform(m_rows, values.begin(), member);
            return values;
        };
        std::vector<std::uint32_t> noises(m_rows.size());
        std::ranges::transform(m_rows, noises.begin(), &Row::noise);
        Result made{{{"samples", "Samples", std::int64_t(m_record.samples.size())},
                     {"tau0", "Sample interval", m_record.tau0, "s"},
                     {"confidence", m_exponents.empty() ? "" : "Confidence", m_parameters.confidence, "%"}},
                    {TableBuilder("deviations", "Deviations")
                         .ids("stat", "Statistic", Labels(m_parameters.statistics).picked(m_statisticOfRow))
                         .column("tau", "Tau (s)", column(&Row::tau))
                         .column("m", "Factor m", column(&Row::m))
                         .column("n", "Terms", column(&Row::n))
                         .column("deviation", "Deviation", column(&Row::deviation))
                         .column("lower", "Lower", column(&Row::lower))
                         .column("upper", "Upper", column(&Row::upper))
                         .column("alpha", "α", column(&Row::alpha))
                         .column("edf", "EDF", column(&Row::edf))
                         .text("noise", "Noise type", noiseNames().picked(noises))
                         .build()}};
        std::vector<std::string> labels = m_parameters.statistics;
        for (std::string& name : labels)
            name = Statistic::named(name).label;
        made.tables[0].shownIds = Labels(labels).picked(m_statisticOfRow);
        return made;
    }

    const ClockRecord& m_record;
    const Parameters& m_parameters;
    Run& m_run;
    TauList m_taus;
    Phase m_phase;
    std::vector<Row> m_rows;
    std::vector<std::uint32_t> m_statisticOfRow;
    std::map<int, std::map<std::size_t, int>> m_exponents; ///< By order and factor.
};

} // namespace

void Parameters::describe(Describer& describer)
{
    std::vector<Choice> choices;
    choices.reserve(stability::statistics.size());
    for (const Statistic& statistic : stability::statistics)
        choices.push_back({std::string(statistic.name), std::string(statistic.label)});
    describer.add(statistics, {"stat", "Statistics", "One or several, with commas between"}, std::move(choices));
    describer.add(taus, {"taus", "Averaging times", "octave, decade, all, or times in seconds such as 1,10,100"})
        .proposing({{"octave", "Octave"}, {"decade", "Decade"}, {"all", "All"}});
    describer.add(confidence, {"confidence", "Confidence", "The probability within the error bars; 0.683 is one sigma"})
        .between(0, 1);
    describer
        .add(bias,
             {"bias", "Bias correction",
              "Corrects TOTDEV for its bias under flicker and random-walk FM; off gives raw values"},
             {{"on", "On"}, {"off", "Off"}})
        .advanced();
}

Result deviations(const Dataset& dataset, const Parameters& parameters, Run& run)
{
    return Solver(std::get<ClockRecord>(dataset), parameters, run).solve();
}

Analysis analysis()
{
    return Analysis{"stability",
                    "Clock stability",
                    "Allan-family statistics as NIST SP 1065 defines them. Noise types come from the lag-1 "
                    "autocorrelation, and intervals from chi-squared with Greenhall's degrees of freedom.",
                    {Kind::Clock},
                    writeMethods}
        .with(deviations);
}

} // namespace spectau::stability
