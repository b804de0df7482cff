// Dynamic ADEV. At each factor the record's terms are cut wherever a window begins or ends, and the devices total the
// pieces. A window is a sum of pieces, so the whole map costs one pass for each tau, and a spike spoils no other cell.

#include "analyses/clock/checks.h"
#include "analyses/clock/curves.h"
#include "analyses/clock/timing.h"
#include "analyses/clock/totals.h"
#include "base/error.h"
#include "base/text.h"

#include <cmath>

namespace spectau::clock {
namespace {

struct DynamicParameters {
    std::optional<double> window;
    std::int64_t places = 200;

    void describe(Describer& describer)
    {
        describer.add(window, {"window", "Window", "The length of the sliding window; its taus reach a quarter of it"})
            .between(0, 1e15)
            .in("s")
            .unset("a tenth of the record");
        describer.add(places, {"places", "Places", "At how many places along the record the window stands"})
            .range(2, 2000)
            .advanced();
    }
};

struct Cell {
    double time, tau, n, deviation;
};

Result slide(const Dataset& data, const DynamicParameters& parameters, Run& run)
{
    const ClockRecord& record = firstClock(data, run);
    const Phase phase(record);
    const std::size_t intervals = phase.size() - 1;
    const double wanted = parameters.window ? std::round(*parameters.window / record.tau0)
                                            : std::max(8.0, std::round(double(intervals) / 10));
    if (wanted < 8 || wanted >= double(intervals))
        throw InputError("the window must span 8 samples or more, and less than the record's {}; {}",
                         withUnit(double(intervals) * record.tau0, "s"),
                         intervals <= 8 ? "this record is too short" : "change --window");
    const auto window = std::size_t(wanted);
    const std::size_t places = std::min(std::size_t(parameters.places), intervals - window + 1);
    const auto startOf = [&](std::size_t place) { return (intervals - window) * place / (places - 1); };

    const Stretch stretch{Statistic::named("oadev"), logSpaced(1, window / 4, 10)};
    TermWork work = termWorkFor(stretch, phase);
    std::vector<Range> piecesOfCell;
    for (const TermWork::Task whole : std::exchange(work.tasks, {})) {
        const std::size_t terms = window + 1 - 2 * whole.lag;
        std::vector<std::size_t> cuts;
        for (std::size_t place = 0; place < places; ++place)
            cuts.insert(cuts.end(), {startOf(place), startOf(place) + terms});
        std::ranges::sort(cuts);
        cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
        const auto pieceAt = [&](std::size_t cut) {
            return work.tasks.size() + std::size_t(std::ranges::lower_bound(cuts, cut) - cuts.begin());
        };
        for (std::size_t place = 0; place < places; ++place)
            piecesOfCell.push_back({pieceAt(startOf(place)), pieceAt(startOf(place) + terms)});
        for (std::size_t i = 1; i < cuts.size(); ++i)
            work.tasks.push_back({cuts[i - 1], cuts[i] - cuts[i - 1], 1, whole.lag, whole.reach});
    }
    const Totals pieces = totalsOf(work, run.devices(), reporting(run, "OADEV"));

    const auto totalOf = [&](Range range) {
        Total total;
        for (const Total& piece : std::span(pieces).subspan(range.begin, range.size()))
            total = {total.value + piece.value, total.count + piece.count};
        return total;
    };
    Totals totals(piecesOfCell.size());
    std::ranges::transform(piecesOfCell, totals.begin(), totalOf);
    std::vector<double> mostTerms(stretch.factors.size());
    for (std::size_t i = 0; i < totals.size(); ++i)
        mostTerms[i / places] = std::max(mostTerms[i / places], totals[i].count);

    std::vector<Cell> cells;
    std::vector<std::uint32_t> ids;
    for (std::size_t place = 0; place < places; ++place) {
        for (std::size_t f = 0; f < stretch.factors.size(); ++f) {
            const std::size_t m = stretch.factors[f];
            const Total& total = totals[f * places + place];
            // A window with far fewer terms than the others would show scatter, not a change in the clock.
            const bool isSound = total.count > 0 && 4 * total.count >= mostTerms[f];
            cells.push_back(
                {record.timeOf(startOf(place)) + wanted * record.tau0 / 2, tauOf(double(m), record.tau0), total.count,
                 isSound ? stretch.statistic.deviation(total.value, total.count, m, record.tau0) : missingValue});
            ids.push_back(std::uint32_t(place));
        }
    }
    return {{{"samples", "Samples", std::int64_t(record.samples.size())},
             {"tau0", "Sample interval", record.tau0, "s"},
             {"window", "Window", wanted * record.tau0, "s"},
             {"places", "Places", std::int64_t(places)}},
            {TableBuilder("dynamic", "Deviations in time")
                 .ids("place", "Place", Labels::numbered(places).picked(ids))
                 .column("time", "Middle of the window (s)", columnOf(cells, &Cell::time))
                 .column("tau", "Tau (s)", columnOf(cells, &Cell::tau))
                 .column("n", "Terms", columnOf(cells, &Cell::n))
                 .column("deviation", "OADEV", columnOf(cells, &Cell::deviation))
                 .build()}};
}

void writeDynamicMethods(Methods& methods, const Settings& /*settings*/, const Summary& summary)
{
    methods.add(fmt::format("The dynamic Allan deviation {} was computed as OADEV in a window of {} s at {} places",
                            methods.cite("Galleani L, Tavella P (2009). The dynamic Allan variance. IEEE Transactions "
                                         "on Ultrasonics, Ferroelectrics, and Frequency Control 56, 450–464."),
                            readable(numberOf(summary, "window")), numberOf(summary, "places")));
}

} // namespace

Analysis dynamicStability()
{
    return Analysis{
        .name = "dynamic",
        .title = "Dynamic ADEV",
        .method = "The overlapping Allan deviation in a window that slides along the record. It shows when a clock's "
                  "noise changed, and at which taus.",
        .kinds = {Kind::Clock},
        .gives = "The table dynamic has a deviation for each time and tau.",
        .writeMethods = writeDynamicMethods,
        .check = checkDynamic,
        .goals = {{"See how the noise changes"}}}
        .with(slide);
}

} // namespace spectau::clock
