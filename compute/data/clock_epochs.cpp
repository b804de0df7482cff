#include "data/clock_epochs.h"

#include "base/error.h"
#include "base/text.h"
#include "data/array.h"
#include "data/gaps.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spectau {
namespace {

using Stamps = ClockRecord::Stamps;

/// Seconds from the first sample of one record to that of another.
double delayOf(const ClockRecord& later, const ClockRecord& first)
{
    return (later.stamps == first.stamps ? later.origin - first.origin : 0) + (later.start - first.start);
}

bool areOfOneFile(const ClockRecord& a, const ClockRecord& b)
{
    return a.channels.size() > 1 && a.channels.toVector() == b.channels.toVector();
}

/// What two records that become one say about their locks and their gaps holds for that one.
void addTraits(ClockRecord& record, const ClockRecord& other)
{
    record.gapsBreakPhase |= other.gapsBreakPhase;
    if (!other.unlockedTimes)
        return;
    std::vector<double> times;
    std::ranges::set_union(record.unlockedTimes.value_or(SharedSpan<const double>()), *other.unlockedTimes,
                           std::back_inserter(times));
    record.unlockedTimes = SharedSpan<const double>(std::move(times));
}

void warnOfUnlikeTimes(const std::vector<ClockRecord>& clocks, Messages& warnings)
{
    const ClockRecord& first = clocks[0];
    const auto scaleOf = [](const ClockRecord& clock) { return clock.timescale.empty() ? "UTC" : clock.timescale; };
    for (const ClockRecord& clock : std::span(clocks).subspan(1)) {
        if (clock.stamps != first.stamps || (clock.stamps == Stamps::None && !areOfOneFile(clock, first))) {
            warnings.push_back(
                assumed("The records have no time stamps in common, so they are taken to start together."));
            return;
        }
        if (clock.timescale != first.timescale)
            warnings.push_back(
                {Phrase::format("The stamps of {} are in {} and those of {} in {}; they are matched as they "
                                "stand.",
                                first.name, scaleOf(first), clock.name, scaleOf(clock))});
    }
}

/// At the interval of `grid` and on its epochs, as near as the clock's own allow.
ClockRecord onGridOf(const ClockRecord& clock, const ClockRecord& grid, Messages& warnings)
{
    const double ratio = std::round(grid.tau0 / clock.tau0);
    if (std::abs(ratio * clock.tau0 / grid.tau0 - 1) > 1e-6)
        throw InputError("{} has a sample every {} and {} every {}; one interval must be a multiple of the other",
                         clock.name, withUnit(clock.tau0, "s"), grid.name, withUnit(grid.tau0, "s"));
    const double lead = -delayOf(clock, grid) / clock.tau0;
    if (const double miss = std::abs(lead - std::round(lead)); miss > 0.1)
        warnings.push_back(
            done(Phrase::format("The epochs of {} lie {} from those of {}; the nearest ones are matched.", clock.name,
                                withUnit(miss * clock.tau0, "s", 2), grid.name)));
    const double first = std::round(lead) - ratio * std::floor(std::round(lead) / ratio);
    return averagedDown(clock, std::size_t(ratio), std::size_t(first));
}

void checkAlike(const ClockRecord& piece, const std::string& name, const ClockRecord& first)
{
    if (piece.type != first.type)
        throw InputError("{} holds {}, unlike this record, so they cannot be joined", name,
                         piece.type == ClockType::Phase ? "phase" : "frequency");
    if (std::abs(piece.tau0 / first.tau0 - 1) > 1e-6)
        throw InputError("{} has a sample every {}, and this record every {}", name, withUnit(piece.tau0, "s"),
                         withUnit(first.tau0, "s"))
            .withRemedy("if they are alike, set --tau0");
    if (piece.stamps != first.stamps)
        throw InputError("{} has another kind of time stamp than this record, so its place in time is unknown", name);
}

} // namespace

ClockRecord averagedDown(const ClockRecord& record, std::size_t n, std::size_t first)
{
    if (n == 1 && first == 0)
        return record;
    const std::size_t reach = record.type == ClockType::Phase ? 1 : n;
    std::vector<double> values;
    for (std::size_t i = first; i + reach <= record.samples.size(); i += n) {
        const auto run = record.samples.subspan(i, reach);
        double sum = 0;
        for (const double value : run)
            sum += value - run[0];
        // A gap that breaks the phase must not be stepped over unseen.
        if (record.gapsBreakPhase && i > first)
            for (const double value : record.samples.subspan(i - n + 1, n))
                sum += zeroOrGap(value);
        values.push_back(run[0] + sum / double(reach));
    }
    ClockRecord coarse = record;
    coarse.start = record.timeOf(first);
    coarse.tau0 *= double(n);
    return coarse.with(std::move(values));
}

std::vector<ClockRecord> onSharedEpochs(std::vector<ClockRecord> clocks, Messages& warnings)
{
    warnOfUnlikeTimes(clocks, warnings);
    if (std::ranges::count(clocks, ClockType::Frequency, &ClockRecord::type) > 0)
        std::ranges::transform(clocks, clocks.begin(), asFrequency);
    const ClockRecord grid = std::ranges::max(clocks, {}, &ClockRecord::tau0);

    // Places count intervals from the first sample of the grid.
    std::vector<double> places;
    double begin = -HUGE_VAL;
    double end = HUGE_VAL;
    for (ClockRecord& clock : clocks) {
        clock = onGridOf(clock, grid, warnings);
        places.push_back(std::round(delayOf(clock, grid) / grid.tau0));
        begin = std::max(begin, places.back());
        end = std::min(end, places.back() + double(clock.samples.size()));
    }
    const auto count = std::size_t(std::max(0.0, end - begin));
    std::vector<std::vector<double>> shared(clocks.size(), std::vector(count, missingValue));
    std::size_t present = 0;
    for (std::size_t i = 0; i < count; ++i) {
        bool isWhole = true;
        for (std::size_t c = 0; c < clocks.size(); ++c)
            isWhole &= !std::isnan(clocks[c].samples[i + std::size_t(begin - places[c])]);
        for (std::size_t c = 0; c < clocks.size() && isWhole; ++c)
            shared[c][i] = clocks[c].samples[i + std::size_t(begin - places[c])];
        present += isWhole ? 1 : 0;
    }
    if (present < 2)
        throw InputError("the records have {} in common", pluralise(present, "epoch"))
            .withRemedy("check that they cover the same time");
    const bool gapsBreakPhase = std::ranges::any_of(clocks, &ClockRecord::gapsBreakPhase);
    for (std::size_t c = 0; c < clocks.size(); ++c) {
        clocks[c] = clocks[c].with(std::move(shared[c]), std::ptrdiff_t(begin - places[c]));
        clocks[c].gapsBreakPhase = gapsBreakPhase;
    }
    return clocks;
}

ClockRecord combined(const ClockRecord& a, double weight, const ClockRecord& b)
{
    std::vector<double> values(a.samples.size());
    std::ranges::transform(a.samples, b.samples, values.begin(), [&](double x, double y) { return x + weight * y; });
    ClockRecord made = a.with(std::move(values));
    made.offset += weight * b.offset;
    addTraits(made, b);
    return made;
}

ClockRecord joinedInTime(std::vector<ClockRecord> pieces, const std::vector<std::string>& names, Messages& warnings)
{
    const ClockRecord first = pieces[0];
    std::vector<double> places;
    double readings = 0;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        checkAlike(pieces[i], names[i], first);
        places.push_back(first.stamps == Stamps::None ? readings : std::round(delayOf(pieces[i], first) / first.tau0));
        readings += double(pieces[i].samples.size());
    }
    if (first.stamps == Stamps::None)
        warnings.push_back(
            assumed("The files have no time stamps, so each is taken to follow the one before without a gap."));

    const double begin = std::ranges::min(places);
    double end = begin;
    for (std::size_t i = 0; i < pieces.size(); ++i)
        end = std::max(end, places[i] + double(pieces[i].samples.size()));
    if (end - begin > 2e7 + 20 * readings)
        throw InputError("the files span {:.3g} intervals, but hold only {:.0f}", end - begin, readings)
            .withRemedy("leave out those that lie far off");
    std::vector<double> values(std::size_t(end - begin), missingValue);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const auto shift = double(pieces[i].offset - first.offset);
        double* place = values.data() + std::size_t(places[i] - begin);
        std::size_t clashes = 0;
        for (const double sample : pieces[i].samples) {
            *place = std::isnan(*place) ? sample + shift : *place;
            clashes += !std::isnan(sample) && *place != sample + shift ? 1 : 0;
            ++place;
        }
        if (2 * clashes > pieces[i].samples.size())
            throw InputError("{} has other readings at the same time stamps.", names[i])
                .withRemedy("If the stamps start anew in each file, give --stamps ignore and --tau0");
        if (clashes > 0)
            warnings.push_back({Phrase::format("{} has {} at epochs that an earlier file has too; those are left out.",
                                               names[i], pluralise(clashes, "other reading"))});
    }
    ClockRecord whole = first.with(std::move(values), std::ptrdiff_t(begin));
    for (const ClockRecord& piece : pieces)
        addTraits(whole, piece);
    if (whole.start < 0)
        whole.origin += std::exchange(whole.start, 0);
    return whole;
}

} // namespace spectau
