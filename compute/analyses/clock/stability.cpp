// The Allan family of statistics, as NIST SP 1065 and IEEE 1139 define them.

#include "analyses/clock/stability.h"

#include "analyses/clock/checks.h"
#include "analyses/clock/ranking.h"
#include "analyses/clock/record_summary.h"
#include "analyses/clock/sensors.h"
#include "analyses/clock/totals.h"
#include "analyses/clock/verdict.h"
#include "base/error.h"
#include "base/text.h"

#include <cmath>

namespace spectau::clock {
namespace {

/// From alpha = 2 down; each as identified, and as carried from a shorter tau.
Labels noiseNames()
{
    std::vector<std::string> names;
    for (int alpha = 2; alpha >= -4; --alpha)
        names.insert(names.end(), {std::string(noiseName(alpha)), fmt::format("{} (carried)", noiseName(alpha))});
    return names;
}

/// The Allan deviation of a mixture whose time is counted in samples.
double allanDeviation(const NoiseMixture& noise, std::size_t m, double tau0)
{
    return std::sqrt(PhaseDifference{2, m}.meanSquare(noise) / 2) / (double(m) * tau0);
}

/// One statistic of one clock.
struct Job {
    std::uint32_t statistic;
    std::vector<Stretch> stretches;
    double cost = 1e-6;
};

class Solver {
public:
    Solver(const ClockRecord& record, const Parameters& parameters, Run& run)
        : m_record(record), m_clocks(record.clocks()), m_parameters(parameters), m_run(run),
          m_timeError(m_clocks.size())
    {
        for (const ClockRecord& clock : m_clocks)
            m_names.push_back(m_clocks.size() > 1 ? clock.name : "");
        if (!parameters.mask.empty())
            m_verdict.emplace(Mask::named(parameters.mask, Statistic::named(parameters.statistics[0])),
                              parameters.timeError);
        if (m_clocks.size() > 1 && !record.sensor)
            m_ranking.emplace(parameters.rankingTaus, m_clocks, Statistic::named(parameters.statistics[0]));
        else if (!parameters.rankingTaus.empty())
            run.passOver("rank-at", "there are no clocks to compare");
        const bool hasPhase = std::ranges::count(m_clocks, ClockType::Phase, &ClockRecord::type) > 0;
        for (const auto& [name, isGiven] :
             {std::pair("delay", parameters.timeError.delay.has_value()), {"time-error", parameters.showsTimeError}})
            if (isGiven && !hasPhase)
                run.passOver(name, "the readings are frequencies, which show no time error");
    }

    Result solve()
    {
        plan();
        for (std::uint32_t clock = 0; clock < m_clocks.size(); ++clock)
            solve(clock);
        if (m_points.empty())
            throw InputError("its {} give no term of {} at any of these taus",
                             pluralise(m_clocks[0].samples.size(), "sample"), joined(labels(), " or "))
                .withRemedy("ask for shorter ones, or use a longer record");
        Result made = result();
        if (m_verdict)
            m_verdict->addTo(made);
        if (m_ranking)
            m_ranking->addTo(made, m_run);
        if (!m_sensors.empty())
            addSensors(m_sensors, made);
        m_timeError.addTo(made, m_parameters.timeError.delay.has_value());
        std::ranges::move(statisticsOf(m_record), std::back_inserter(made.summary));
        addFits(made);
        if (m_record.removedDrift && m_clocks.size() == 1)
            addTrendTables(*m_record.removedDrift, made);
        // These only serve to draw curves.
        std::stable_partition(made.tables.begin(), made.tables.end(), [](const ResultTable& table) {
            return !isOneOf(table.name, {"mask_limits", "time_error", "fit", "drift_frequency", "drift_phase"});
        });
        return made;
    }

private:
    void plan()
    {
        const TauList taus(m_parameters.taus, &m_run);
        for (std::uint32_t clock = 0; clock < m_clocks.size(); ++clock) {
            const ClockRecord& record = m_clocks[clock];
            const bool hasGaps = record.hasGaps();
            m_jobs.emplace_back();
            for (std::uint32_t i = 0; i < m_parameters.statistics.size(); ++i) {
                Job job{i, taus.stretches(Statistic::named(m_parameters.statistics[i]), Phase::countOf(record),
                                          record.tau0)};
                for (const Stretch& stretch : job.stretches)
                    job.cost += Curves::costOf(stretch, record, hasGaps);
                m_cost += job.cost;
                m_jobs.back().push_back(std::move(job));
            }
        }
        m_run.expect(m_cost / m_run.devices().strength(),
                     "Octave taus, --average or a shorter span would be quicker; Theo grows with the square of the "
                     "record.");
    }

    OnProgress progress(std::uint32_t clock, std::string_view what, double cost)
    {
        const double before = std::exchange(m_done, m_done + cost);
        const std::string text =
            m_names[clock].empty() ? std::string(what) : fmt::format("{} of {}", what, m_names[clock]);
        return partOf(reporting(
                          m_run, text, m_points.empty() ? Run::Snapshot() : [this] { return result(); }),
                      before / m_cost, m_done / m_cost);
    }

    void solve(std::uint32_t clock)
    {
        const ClockRecord& record = m_clocks[clock];
        if (m_verdict)
            m_verdict->test(record, m_names[clock], m_timeError, m_parameters.estimation, m_run,
                            progress(clock, "the mask", 0));
        if (m_parameters.showsTimeError && !(m_verdict && m_verdict->isOfStandard()))
            m_timeError.add(TimeError(record, m_parameters.timeError.delay.value_or(0)), m_names[clock]);
        Curves curves(record, m_parameters.estimation, m_run);
        for (const Job& job : m_jobs[clock]) {
            const std::string label = labels()[job.statistic];
            const OnProgress onProgress = progress(clock, label, job.cost);
            const std::size_t before = m_points.size();
            for (const Stretch& stretch : job.stretches) {
                const Curve curve =
                    curves.at(stretch, &stretch == &job.stretches.back() ? onProgress : partOf(onProgress, 0, 0));
                m_points.insert(m_points.end(), curve.begin(), curve.end());
                m_statisticOfPoint.resize(m_points.size(), job.statistic);
                m_clockOfPoint.resize(m_points.size(), clock);
                if (stretch.statistic.terms == Terms::TheoScaled && !stretch.factors.empty() && !curves.theoFactor())
                    m_run.warn(Phrase::format("{} too short to match TheoBR to OADEV, or has no noise.",
                                              subject(clock, "is")));
            }
            if (m_points.size() == before)
                m_run.warn(Phrase::format("{} too short for {}{}.", subject(clock, "is"), label,
                                          curves.phase().hasGaps() ? ", or its gaps leave no term" : ""));
        }
        if (m_clocks.size() == 1 && !(m_verdict && m_verdict->isOfStandard()))
            quote(curves);
        if (m_ranking) {
            std::map<double, double> deviations;
            const Stretch stretch = m_ranking->stretchFor(record);
            const OnProgress onProgress = progress(clock, "the rank", 0);
            for (const Point& point :
                 stretch.statistic.isTotalOrTheo() ? curves.at(stretch, onProgress) : curves.rawAt(stretch, onProgress))
                deviations[point.tau] = point.deviation;
            m_ranking->add(m_names[clock], deviations);
        }
        if (curves.phase().hasGaps())
            m_gaps.emplace_back(clock, curves.phase().breaks().back());
        if (clock + 1 == m_clocks.size())
            warnOfGaps();
        if (clock == 0)
            m_theoFactor = curves.theoFactor();
        fitNoise(clock, curves);
    }

    void fitNoise(std::uint32_t clock, Curves& curves)
    {
        const ClockRecord& record = m_clocks[clock];
        std::optional<NoiseMixture> noise;
        if (record.sensor) {
            const SensorFit fit = fitSensor(record, curves, m_run, progress(clock, "the coefficients", 0));
            m_sensors.push_back(fit.axis);
            noise = fit.noise;
        } else if (const NoiseFit* fit = m_parameters.fits ? curves.noiseFit() : nullptr) {
            noise = fit->overall();
        }
        if (m_parameters.fits && noise)
            m_fits.emplace_back(clock, *noise);
        else if (m_parameters.fits)
            m_run.warn(Phrase::format("{} too short to fit noise levels, or has no noise.", subject(clock, "is")));
    }

    /// Octaves do not fall on decades, so the first statistic is computed there too. Listed taus are quoted as they
    /// are.
    void quote(Curves& curves)
    {
        const Statistic& statistic = Statistic::named(m_parameters.statistics[0]);
        const Curve own(m_points.begin(), m_points.begin() + std::ranges::count(m_statisticOfPoint, 0U));
        if (own.empty())
            return;
        if (statistic.isTheo() || !isOneOf(m_parameters.taus, {"octave", "decade", "all"})) {
            for (std::size_t i = 0; i < own.size(); i += divideUp(own.size(), 4))
                m_quoted.push_back(own[i]);
            return;
        }
        Stretch lacking{statistic, {}};
        for (const std::size_t m : quotedFactors(curves.tau0(), std::size_t(own.back().m))) {
            if (const auto known = std::ranges::find(own, double(m), &Point::m); known != own.end())
                m_quoted.push_back(*known);
            else if (double(m) > own.front().m)
                lacking.factors.push_back(m);
        }
        if (!lacking.factors.empty())
            std::ranges::copy(curves.at(lacking, progress(0, statistic.label, 0)), std::back_inserter(m_quoted));
        std::ranges::sort(m_quoted, {}, &Point::m);
    }

    [[nodiscard]] std::string subject(std::uint32_t clock, std::string_view verb) const
    {
        return fmt::format("The record{} {}", m_names[clock].empty() ? "" : " of " + m_names[clock], verb);
    }

    void warnOfGaps() const
    {
        std::vector<std::string> counts;
        counts.reserve(m_gaps.size());
        for (const auto& [clock, missing] : m_gaps)
            counts.push_back(pluralise(missing, "sample") + " missing" +
                             (m_names[clock].empty() ? "" : " in " + m_names[clock]));
        if (!counts.empty())
            m_run.tell(
                done(Phrase::format("The record has gaps ({}). Terms that touch one are left out.", listed(counts))));
    }

    [[nodiscard]] std::vector<std::string> labels() const
    {
        std::vector<std::string> all = m_parameters.statistics;
        for (std::string& name : all)
            name = Statistic::named(name).label;
        return all;
    }

    [[nodiscard]] ResultTable finished(TableBuilder& table, const std::vector<std::uint32_t>& clocks) const
    {
        if (m_clocks.size() > 1)
            table.text("clock", "Clock", Labels(m_names).picked(clocks));
        return table.build();
    }

    void addFits(Result& made) const
    {
        std::vector<std::string> names;
        std::vector<std::uint32_t> clocks;
        std::array<std::vector<double>, 3> columns;
        std::vector<std::uint32_t> curveClocks;
        std::array<std::vector<double>, 2> curve;
        for (const auto& [clock, noise] : m_fits) {
            const ClockRecord& record = m_clocks[clock];
            for (std::size_t j = 0; j < noiseTypes; ++j) {
                NoiseMixture alone;
                alone.levels[j] = noise.levels[j];
                names.emplace_back(noiseName(2 - int(j)));
                clocks.push_back(clock);
                columns[0].push_back(2 - double(j));
                columns[1].push_back(noise.levels[j] * std::pow(record.tau0, 1 - int(j)));
                columns[2].push_back(allanDeviation(alone, 1, record.tau0));
            }
            for (const std::size_t m : logSpaced(1, Phase::countOf(record) / 2, 8)) {
                curveClocks.push_back(clock);
                curve[0].push_back(tauOf(double(m), record.tau0));
                curve[1].push_back(allanDeviation(noise, m, record.tau0));
            }
        }
        if (m_fits.empty())
            return;
        made.tables.push_back(finished(TableBuilder("noise", "Noise levels")
                                           .ids("noise", "Noise type", names)
                                           .column("alpha", "α", columns[0])
                                           .column("h", "Level h", columns[1])
                                           .column("deviation", "ADEV at the sample interval", columns[2]),
                                       clocks));
        made.tables.push_back(finished(TableBuilder("fit", "Fitted curve")
                                           .ids("stat", "Statistic", std::vector<std::string>(curve[0].size(), "oadev"))
                                           .column("tau", "Tau (s)", curve[0])
                                           .column("deviation", "Deviation", curve[1]),
                                       curveClocks));
    }

    [[nodiscard]] Result result() const
    {
        std::vector<std::uint32_t> noises(m_points.size());
        std::ranges::transform(m_points, noises.begin(), [](const Point& point) {
            return std::isnan(point.alpha) ? Labels::none
                                           : std::uint32_t(4 - 2 * point.alpha) + (point.isCarried ? 1 : 0);
        });
        const bool hasIntervals =
            std::ranges::any_of(noises, [](std::uint32_t noise) { return noise != Labels::none; });
        Result made{{{"samples", "Samples", std::int64_t(m_clocks[0].samples.size())},
                     {"tau0", "Sample interval", m_clocks[0].tau0, "s"},
                     {"confidence", hasIntervals ? "Confidence" : "", m_parameters.estimation.confidence, "%"}},
                    {finished(TableBuilder("deviations", "Deviations")
                                  .ids("stat", "Statistic", Labels(m_parameters.statistics).picked(m_statisticOfPoint))
                                  .column("tau", "Tau (s)", columnOf(m_points, &Point::tau))
                                  .column("m", "Factor m", columnOf(m_points, &Point::m))
                                  .column("n", "Terms", columnOf(m_points, &Point::n))
                                  .column("deviation", "Deviation", columnOf(m_points, &Point::deviation))
                                  .column("lower", "Lower", columnOf(m_points, &Point::lower))
                                  .column("upper", "Upper", columnOf(m_points, &Point::upper))
                                  .column("alpha", "α", columnOf(m_points, &Point::alpha))
                                  .column("edf", "EDF", columnOf(m_points, &Point::edf))
                                  .text("noise", "Noise type", noiseNames().picked(noises)),
                              m_clockOfPoint)}};
        made.tables[0].shownIds = Labels(labels()).picked(m_statisticOfPoint);
        const Statistic& first = Statistic::named(m_parameters.statistics[0]);
        for (const Point& point : m_quoted)
            made.summary.push_back({fmt::format("{}{}", quotedKeyStart, point.tau),
                                    fmt::format("{} at {}", first.label, tauText(point.tau)), point.deviation,
                                    first.inSeconds ? "s" : m_record.sensor.value_or(Sensor()).unit});
        if (m_clocks.size() > 1)
            made.summary.push_back({"clocks", m_record.sensor ? "" : "Clocks", std::int64_t(m_clocks.size())});
        else if (m_theoFactor)
            made.summary.push_back({"theo_factor", "TheoBR variance over Theo1's", *m_theoFactor});
        return made;
    }

    const ClockRecord& m_record;
    std::vector<ClockRecord> m_clocks;
    std::vector<std::string> m_names; ///< Empty for a clock that is alone.
    const Parameters& m_parameters;
    Run& m_run;
    std::vector<std::vector<Job>> m_jobs; ///< Of each clock.
    double m_cost = 0;
    double m_done = 0;
    Curve m_points;
    Curve m_quoted;
    std::vector<std::uint32_t> m_statisticOfPoint;
    std::vector<std::uint32_t> m_clockOfPoint;
    std::vector<std::pair<std::uint32_t, std::size_t>> m_gaps;
    std::vector<std::pair<std::uint32_t, NoiseMixture>> m_fits;
    std::optional<double> m_theoFactor;
    std::optional<Verdict> m_verdict;
    std::optional<Ranking> m_ranking;
    std::vector<SensorAxis> m_sensors;
    TimeErrorReport m_timeError;
};

device::Workload workloadOf(const Dataset& dataset, const Parameters& parameters)
{
    const TauList taus(parameters.taus, nullptr);
    device::Workload workload{.needsDoubles = true};
    for (const ClockRecord& record : std::get<ClockRecord>(dataset).clocks()) {
        const std::size_t phases = Phase::countOf(record);
        const bool hasGaps = record.hasGaps();
        workload.dataBytes = std::max(workload.dataBytes, 8 * double(phases));
        for (const std::string& name : parameters.statistics)
            for (const Stretch& stretch : taus.stretches(Statistic::named(name), phases, record.tau0))
                addWorkOf(stretch, phases, hasGaps, workload);
    }
    return workload;
}

std::string resultTitleOf(const Settings& settings)
{
    const std::vector<Parameter> parameters = parametersOf<Parameters>();
    const bool isTest = settings.contains("mask") && !settings.at("mask").empty();
    if (!isTest && settings.contains("time-error") && settings.at("time-error") == "true")
        return "Time error";
    const Parameter& shown = *std::ranges::find(parameters, isTest ? "mask" : "stat", &Parameter::name);
    return shown.shown(settings.contains(shown.name) ? settings.at(shown.name) : shown.initial) +
           (isTest ? " test" : "");
}

void passOverIdleSettings(const Parameters& parameters, const Run& run)
{
    const Estimation& given = parameters.estimation;
    const Estimation usual;
    if (given.alpha && given.noiseTest != usual.noiseTest)
        run.passOver("noise-test", "--alpha fixes the noise type");
    const auto hasInterval = [](const std::string& name) { return Statistic::named(name).hasInterval(); };
    if (std::ranges::any_of(parameters.statistics, hasInterval) || !parameters.mask.empty() || parameters.fits)
        return;
    for (const auto& [name, isGiven] : {std::pair("confidence", given.confidence != usual.confidence),
                                        {"alpha", given.alpha.has_value()},
                                        {"noise-test", given.noiseTest != usual.noiseTest}})
        if (isGiven)
            run.passOver(name, "these statistics have no intervals");
}

} // namespace

void Parameters::describe(Describer& describer)
{
    std::vector<Choice> choices;
    choices.reserve(clock::statistics.size());
    for (const Statistic& statistic : clock::statistics)
        choices.push_back({std::string(statistic.name), std::string(statistic.label)});
    describer
        .add(mask, {"mask", "Standard or mask",
                    "Test against the ITU's g8273.2-a to g8273.2-d, g8271.1, prtc-a, prtc-b, eprtc, g811 or g8262, or "
                    "against a file of lines such as: mtie 100 25ns"})
        .proposing(Mask::choices())
        .file()
        .unset("none");
    timeError.describe(describer);
    describer.add(statistics, {"stat", "Statistics", "One or several, with commas between"}, std::move(choices));
    TauList::describe(taus, describer);
    describer.add(showsTimeError, {"time-error", "Time error", "Find max|TE|, cTE and dTE, as a standard does"});
    describer.add(fits, {"fit", "Fit noise levels", "Fit the levels of the five power-law noises to OADEV and MDEV"});
    Ranking::describe(rankingTaus, describer);
    estimation.describe(describer);
}

Result deviations(const Dataset& dataset, const Parameters& parameters, Run& run)
{
    passOverIdleSettings(parameters, run);
    return Solver(std::get<ClockRecord>(dataset), parameters, run).solve();
}

Analysis analysis()
{
    return Analysis{
        .name = "stability",
        .title = "Clock stability",
        .method = "Allan-family statistics as NIST SP 1065 defines them. Intervals are chi-squared, with the degrees "
                  "of freedom of the mixture of noises that fits the record.",
        .kinds = {Kind::Clock},
        .gives = "The table deviations has stat, tau, deviation, lower, upper and more. An array is phase in seconds "
                 "unless its type is given, and NaN is a gap.",
        .writeMethods = writeMethods,
        .check = checkDeviations,
        .goals = {{"Measure the stability", {""}}, {"Test against a standard", {"g8273.2-a"}}},
        .goalParameter = "mask",
        .resultTitle = resultTitleOf}
        .with(deviations, workloadOf);
}

} // namespace spectau::clock
