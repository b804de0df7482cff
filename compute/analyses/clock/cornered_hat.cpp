// The three-cornered hat of Gray and Allan, and the Groslambert covariance.
//
// Both start from the differences AB, BC and CA of three clocks. Every variance here is a quadratic form, so the
// covariance of two records is a quarter of the variance of their sum less that of their difference.

#include "analyses/clock/checks.h"
#include "analyses/clock/curves.h"
#include "analyses/clock/hat_intervals.h"
#include "analyses/clock/many_cornered_hat.h"
#include "analyses/clock/ranking.h"
#include "analyses/clock/timing.h"
#include "base/error.h"
#include "base/platform/system.h"
#include "base/text.h"
#include "data/clock_epochs.h"
#include "data/clock_names.h"
#include "numerics/trend.h"

#include <cmath>

namespace spectau::clock {
namespace {

struct HatParameters {
    enum class Method : std::uint8_t { Hat, Groslambert };
    enum class Records : std::uint8_t { Pairs, Clocks };
    enum class Variance : std::uint8_t { Oadev, Adev, Mdev, Tdev, Ohdev, Hdev };
    static constexpr std::array variances{"oadev", "adev", "mdev", "tdev", "ohdev", "hdev"};

    Method method = Method::Hat;
    Variance variance = Variance::Oadev;
    std::string taus = "octave";
    std::optional<Records> records;
    std::string names;
    std::string clocks;
    double confidence = 0.683;
    std::string rankingTaus;

    void describe(Describer& describer)
    {
        describer.add(method,
                      {"method", "Method",
                       "The covariance rejects the noise of the counters, if three pairs were measured apart"},
                      {{"hat", "Three-cornered hat"}, {"groslambert", "Groslambert covariance"}});
        std::vector<Choice> choices;
        choices.reserve(variances.size());
        for (const char* name : variances)
            choices.push_back({name, std::string(Statistic::named(name).label)});
        describer.add(variance, {"stat", "Statistic", "The variance that is shared out among the clocks"}, choices);
        TauList::describe(taus, describer);
        describer
            .add(clocks,
                 {"clocks", "Clocks",
                  "Which of the clocks that were read: names or patterns such as G*, with commas between, or all"})
            .proposing({{"all", "All"}})
            .unset("the first three");
        describer
            .add(records,
                 {"records", "Three records are",
                  "The pairs AB, BC and CA, in either sense; or A, B and C, each against one reference. Two records "
                  "are always A and B against C"},
                 {{"pairs", "Pairs AB, BC, CA"}, {"clocks", "Clocks A, B, C"}})
            .unset("automatic");
        describer.add(names, {"names", "Names of A, B, C", "Three names, with commas between"}).unset("automatic");
        describer.add(confidence, {"confidence", "Confidence", "The probability within the error bars"})
            .between(0, 1)
            .advanced();
        Ranking::describe(rankingTaus, describer);
    }

    [[nodiscard]] const Statistic& statistic() const { return Statistic::named(variances.at(std::size_t(variance))); }
};

/// The mean square of what is left after the offsets of phase and frequency.
double wanderOf(const ClockRecord& record)
{
    const ClockRecord phase = asPhase(record);
    std::vector<double> values(phase.samples.begin(), phase.samples.end());
    numerics::subtractTrend(values, 1);
    double sum = 0;
    for (const double value : values)
        sum += std::isnan(value) ? 0 : value * value;
    return sum / double(values.size());
}

struct Triangle {
    std::array<ClockRecord, 3> sides; ///< A - B, B - C and C - A.
    std::vector<std::string> names;
    bool isMeasured; ///< Each side is a record of its own.
};

ClockRecord negated(const ClockRecord& record)
{
    return combined(record, -2, record);
}

/// Three pairs add up to nothing but the counters' noise, once each has the right sign.
Triangle triangleOf(const std::vector<ClockRecord>& records, const HatParameters& parameters, Run& run)
{
    const ClockRecord& a = records[0];
    const ClockRecord& b = records[1];
    if (records.size() == 2 && parameters.records)
        run.passOver("records", "two records are always A and B against C");
    if (records.size() == 2)
        return {{combined(a, -1, b), b, negated(a)}, {a.name, b.name, "Reference"}, false};
    const ClockRecord& c = records[2];
    double closure = HUGE_VAL;
    std::pair signs(1, 1);
    for (const std::pair<int, int>& tried : {std::pair(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
        if (const double left = wanderOf(combined(combined(a, tried.first, b), tried.second, c)); left < closure) {
            closure = left;
            signs = tried;
        }
    }
    const bool closes = closure < 0.1 * std::min({wanderOf(a), wanderOf(b), wanderOf(c)});
    const bool arePairs = parameters.records ? parameters.records == HatParameters::Records::Pairs : closes;
    if (!parameters.records)
        run.tell(assumed(
            arePairs ? "The three records add up to nearly nothing, so they are taken as the pairs AB, BC and CA."
                     : "The three records do not add up to nothing, so they are taken as three clocks against one "
                       "reference. If they are pairs, give --records pairs.",
            "records"));
    if (!arePairs)
        return {{combined(a, -1, b), combined(b, -1, c), combined(c, -1, a)}, {a.name, b.name, c.name}, false};
    return {{a, signs.first > 0 ? b : negated(b), signs.second > 0 ? c : negated(c)}, {"A", "B", "C"}, true};
}

using Row = HatRow;

double square(const Point& point)
{
    return point.deviation * point.deviation;
}

/// For each clock, a row at each tau.
std::vector<Row> rowsOf(const Triangle& triangle, const HatParameters& parameters, Run& run)
{
    const Statistic& statistic = parameters.statistic();
    const ClockRecord& first = triangle.sides[0];
    const Stretch stretch = TauList(parameters.taus, &run).stretches(statistic, Phase::countOf(first), first.tau0)[0];
    const bool covaries = parameters.method == HatParameters::Method::Groslambert && triangle.isMeasured;
    const double curves = covaries ? 9 : 3;
    run.expect(curves * Curves::costOf(stretch, first, first.hasGaps()) / run.devices().strength(),
               "Octave taus would be quicker.");
    double done = 0;
    const auto rawCurveOf = [&](Curves& of) {
        ++done;
        return of.rawAt(stretch,
                        partOf(reporting(run, std::string(statistic.label)), (done - 1) / curves, done / curves));
    };
    const auto curveOf = [&](const ClockRecord& record) {
        Curves of(record, {}, run);
        return rawCurveOf(of);
    };
    std::array sides{Curves(triangle.sides[0], {}, run), Curves(triangle.sides[1], {}, run),
                     Curves(triangle.sides[2], {}, run)};
    const std::array pairs{rawCurveOf(sides[0]), rawCurveOf(sides[1]), rawCurveOf(sides[2])};
    const std::size_t taus = pairs[0].size();

    // Clock c is in the sides c and c + 2, with opposite signs.
    std::vector<Row> rows;
    for (std::size_t c = 0; c < 3; ++c) {
        const std::size_t other = (c + 2) % 3;
        const Curve apart = covaries ? curveOf(combined(triangle.sides[c], -1, triangle.sides[other])) : Curve();
        const Curve along = covaries ? curveOf(combined(triangle.sides[c], 1, triangle.sides[other])) : Curve();
        for (std::size_t i = 0; i < taus; ++i)
            rows.push_back({pairs[c][i].tau, pairs[c][i].m, pairs[c][i].n,
                            covaries
                                ? (square(apart[i]) - square(along[i])) / 4
                                : (square(pairs[c][i]) + square(pairs[other][i]) - square(pairs[(c + 1) % 3][i])) / 2});
    }
    const std::array<std::vector<double>, 3> freedoms = freedomOfPairs(statistic, sides, pairs);
    CovarianceIntervals intervals(parameters.confidence, taus > 500);
    for (std::size_t r = 0; r < rows.size(); ++r) {
        const std::size_t c = r / taus;
        const std::size_t i = r % taus;
        Row& row = rows[r];
        const double scale = pairs[c][i].deviation * pairs[(c + 2) % 3][i].deviation;
        const CovarianceIntervals::Bounds bounds =
            intervals.of(row.variance, scale, square(pairs[(c + 1) % 3][i]), freedoms[c][i]);
        row.lower = std::sqrt(bounds.lower);
        row.upper = std::sqrt(bounds.upper);
        if (row.variance > 0) {
            row.deviation = std::sqrt(row.variance);
            row.edf = std::max(1.0, freedoms[c][i] * 2 / (1 + std::pow(scale / row.variance, 2)));
        }
    }
    return rows;
}

/// One clock with few readings would leave all the others few epochs to share.
void leaveOutSparse(std::vector<ClockRecord>& records, Run& run)
{
    const auto secondsOf = [](const ClockRecord& record) {
        return record.tau0 *
               double(std::ranges::count_if(record.samples, [](double value) { return !std::isnan(value); }));
    };
    std::vector<double> covered(records.size());
    std::ranges::transform(records, covered.begin(), secondsOf);
    std::ranges::sort(covered);
    std::vector<std::string> names;
    std::erase_if(records, [&](const ClockRecord& record) {
        const bool isSparse = secondsOf(record) < 0.95 * covered[covered.size() / 2];
        if (isSparse)
            names.push_back(record.name);
        return isSparse;
    });
    if (!names.empty())
        run.tell(
            assumed(Phrase::format(
                        "These lack over 5% of the usual readings, and are left out unless --clocks names them: {}.",
                        listed(names, 20)),
                    "clocks")
                .inBrief(pluralise(names.size(), "clock") + " left out"));
}

std::vector<ClockRecord> chosenClocks(const ClockRecord& record, const std::string& list, Run& run)
{
    std::vector<ClockRecord> all = record.clocks();
    std::vector<std::string> names(all.size());
    std::ranges::transform(all, names.begin(), &ClockRecord::name);
    if (list.empty() && all.size() > 3) {
        run.tell(assumed(Phrase::format("These are the first three of {}. --clocks chooses others, or all.",
                                        listed(names, 20)),
                         "clocks")
                     .inBrief("First three clocks", "all"));
        all.resize(3);
    }
    if (list.empty())
        return all;

    std::vector<ClockRecord> chosen;
    std::vector<bool> isTaken(all.size());
    for (const std::string_view entry : split(list, ",")) {
        const bool isName = std::ranges::count(names, toLower(entry), toLower) > 0;
        const std::string pattern = isOneOf(entry, {"all"}) ? "*" : patternOfClocks(entry, names);
        std::vector<ClockRecord> found;
        bool fitsAny = false;
        for (std::size_t c = 0; c < all.size(); ++c) {
            const bool fits = isName ? toLower(names[c]) == toLower(entry) : system::fitsPattern(names[c], pattern);
            fitsAny |= fits;
            if (fits && !isTaken[c])
                found.push_back(all[c]);
            isTaken[c] = isTaken[c] || fits;
        }
        if (!fitsAny)
            throw UsageError("--clocks names {}, and the clocks are {}", inQuotes(entry), listed(names, 20));
        if (found.size() > 3)
            leaveOutSparse(found, run);
        std::ranges::move(found, std::back_inserter(chosen));
    }
    return chosen;
}

/// `rows` has the same taus for each of the named clocks in turn.
Result resultOfHat(const std::vector<Row>& rows, const std::vector<std::string>& names, const ClockRecord& first,
                   double confidence, Run& run)
{
    if (rows.empty())
        throw InputError("the {} that the records share give no term at any of these taus",
                         pluralise(first.samples.size(), "epoch"));
    std::vector<std::uint32_t> clocks;
    std::vector<std::uint32_t> marks;
    for (const Row& row : rows) {
        clocks.push_back(std::uint32_t(clocks.size() / (rows.size() / names.size())));
        marks.push_back(row.variance < 0 ? 0 : Labels::none);
    }
    const std::int64_t negatives = std::ranges::count(marks, 0U);
    if (negatives > 0)
        run.tell(
            done(Phrase::format("{} negative: there a clock is much quieter than the others, or they are correlated.",
                                pluralise(std::size_t(negatives), "variance is", "variances are"))));
    return {{{"samples", "Shared epochs", std::int64_t(first.samples.size())},
             {"tau0", "Sample interval", first.tau0, "s"},
             {"confidence", "Confidence", confidence, "%"},
             {"clocks", "Clocks", std::int64_t(names.size())},
             {"negative_variances", "", negatives}},
            {TableBuilder("clocks", "Clocks")
                 .ids("clock", "Clock", Labels(names).picked(clocks))
                 .column("tau", "Tau (s)", columnOf(rows, &Row::tau))
                 .column("m", "Factor m", columnOf(rows, &Row::m))
                 .column("n", "Terms", columnOf(rows, &Row::n))
                 .column("variance", "Variance", columnOf(rows, &Row::variance))
                 .column("deviation", "Deviation", columnOf(rows, &Row::deviation))
                 .column("lower", "Lower", columnOf(rows, &Row::lower))
                 .column("upper", "Upper", columnOf(rows, &Row::upper))
                 .column("edf", "EDF", columnOf(rows, &Row::edf))
                 .text("remark", "Remark", Labels({"negative"}).picked(marks))
                 .build()}};
}

Result separateThree(const std::vector<ClockRecord>& records, const HatParameters& parameters, Run& run)
{
    Triangle triangle = triangleOf(records, parameters, run);
    if (const auto given = split(parameters.names, ","); !given.empty()) {
        if (given.size() != 3)
            throw UsageError("--names needs three names, with commas between");
        triangle.names.assign(given.begin(), given.end());
    }
    if (parameters.method == HatParameters::Method::Groslambert && !triangle.isMeasured) {
        run.passOver("method", "these records were not measured as three pairs, so their covariance equals the hat");
        run.tell(done("These records were not measured as three pairs, so their covariance equals the hat."));
    }
    if (!parameters.rankingTaus.empty())
        run.passOver("rank-at", "it is for more than three clocks");
    Result result =
        resultOfHat(rowsOf(triangle, parameters, run), triangle.names, records[0], parameters.confidence, run);
    for (std::size_t c = 0; c < 3 && triangle.isMeasured; ++c)
        result.summary.push_back(
            {fmt::format("pair_{}", c + 1), triangle.names[c] + " − " + triangle.names[(c + 1) % 3], records[c].name});
    return result;
}

Result separateMany(const std::vector<ClockRecord>& records, const HatParameters& parameters, Run& run)
{
    for (const auto& [name, isGiven] : {std::pair("method", parameters.method != HatParameters::Method::Hat),
                                        {"records", parameters.records == HatParameters::Records::Pairs},
                                        {"names", !parameters.names.empty()}})
        if (isGiven)
            run.passOver(name, "more than three records are clocks against one reference, under their own names");
    const ClockRecord& first = records[0];
    Ranking ranking(parameters.rankingTaus, records, parameters.statistic());
    const Factors listed =
        TauList(parameters.taus, &run).stretches(parameters.statistic(), Phase::countOf(first), first.tau0)[0].factors;
    Stretch both{parameters.statistic(), {}};
    std::ranges::set_union(listed, ranking.stretchFor(first).factors, std::back_inserter(both.factors));

    std::vector<Row> rows;
    std::vector<std::string> names;
    for (const std::vector<Row>& own : hatOfMany(records, both, parameters.confidence, run)) {
        // A clock that cannot be told from none is ranked by its upper limit.
        std::map<double, double> deviations;
        std::set<double> limits;
        for (const Row& row : own) {
            deviations[row.tau] = row.lower > 0 ? row.deviation : row.upper;
            if (!(row.lower > 0))
                limits.insert(row.tau);
        }
        ranking.add(names.emplace_back(records[names.size()].name), deviations, limits);
        std::ranges::copy_if(own, std::back_inserter(rows),
                             [&](const Row& row) { return std::ranges::binary_search(listed, std::size_t(row.m)); });
    }
    Result result = resultOfHat(rows, names, first, parameters.confidence, run);
    ranking.addTo(result, run);
    return result;
}

Result separate(const Dataset& data, const HatParameters& parameters, Run& run)
{
    std::vector<ClockRecord> records = chosenClocks(std::get<ClockRecord>(data), parameters.clocks, run);
    if (records.size() < 2)
        throw InputError("a cornered hat takes two records or more, and this is {}.", records.size())
            .withRemedy("Choose them with --column a,b,c or --column all, or add files with --with");
    Messages warnings;
    records = onSharedEpochs(std::move(records), warnings);
    for (const Message& warning : warnings)
        run.tell({.cause = warning.cause, .remedy = warning.remedy, .kind = warning.kind});
    return records.size() > 3 ? separateMany(records, parameters, run) : separateThree(records, parameters, run);
}

std::string titleOfHat(const Settings& settings)
{
    const std::string clocks = settings.contains("clocks") ? settings.at("clocks") : "";
    if (isOneOf(clocks, {"all"}) || clocks.find_first_of("*?") != std::string::npos || split(clocks, ",").size() > 3)
        return "N-cornered hat";
    return settings.contains("method") && settings.at("method") == "groslambert" ? "Groslambert covariance"
                                                                                 : "Three-cornered hat";
}

void writeHatMethods(Methods& methods, const Settings& settings, const Summary& summary)
{
    const bool isOfMany =
        std::ranges::count(summary, "clocks", &SummaryField::key) > 0 && numberOf(summary, "clocks") > 3;
    const bool isHat = isOfMany || settings.at("method") == "hat";
    methods.add(fmt::format(
        "The {} of each of {} clocks was separated on their shared epochs by the {} {}; negative variances are "
        "reported as such",
        Statistic::named(settings.at("stat")).label, isOfMany ? readable(numberOf(summary, "clocks")) : "three",
        isHat ? (isOfMany ? "N" : "three") + std::string("-cornered hat") : "Groslambert covariance",
        methods.cite(isHat
                         ? "Gray JE, Allan DW (1974). A method for estimating the frequency stability of an individual "
                           "oscillator. Proceedings of the 28th Annual Symposium on Frequency Control, 243–246."
                         : "Fest D, Groslambert J, Gagnepain JJ (1983). Individual characterization of an oscillator "
                           "by means of cross-correlation or cross-variance method. IEEE Transactions on "
                           "Instrumentation and Measurement 32, 447–450.")));
    methods.add(fmt::format(
        "The intervals are those of a difference of two χ² variances {}, with the degrees of freedom of the mixture of "
        "power-law noises that fits each pair; a variance that cannot be told from zero has an upper limit",
        methods.cite("Ting N, Burdick RK, Graybill FA, Jeyaratnam S, Lu TFC (1990). Confidence intervals on linear "
                     "combinations of variance components that are unrestricted in sign. Journal of Statistical "
                     "Computation and Simulation 35, 135–143.")));
}

} // namespace

Analysis corneredHat()
{
    return Analysis{.name = "hat",
                    .title = "Three-cornered hat",
                    .method = "The stability of each of three or more independent clocks, from two or more records "
                              "against one reference, "
                              "or from three pairs. A negative variance is marked, and has only an upper limit.",
                    .kinds = {Kind::Clock},
                    .gives = "The table clocks has each clock's own deviation. An array has a column for each record.",
                    .writeMethods = writeHatMethods,
                    .check = checkHat,
                    .goals = {{"Separate the clocks (hat)"}},
                    .resultTitle = titleOfHat,
                    .arrayOptions = {{"column", "all"}},
                    .choosesAmongAll = "clocks"}
        .with(separate);
}

} // namespace spectau::clock
