// CGGTTS 01, 02 and 2E: a receiver's clock against GNSS time, from satellite tracks of 13 minutes.

#include "base/calendar.h"
#include "base/text.h"
#include "io/clock/channel_log.h"
#include "io/formats.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spectau::io {
namespace {

Match matchCggtts(const Input& input)
{
    return !input.head().empty() && contains(input.head()[0], "GGTTS") &&
                   contains(input.head()[0], "DATA FORMAT VERSION")
               ? Match::Certain
               : Match::No;
}

bool hasItsChecksum(std::string_view line, std::string_view checksum)
{
    const auto* bytes = reinterpret_cast<const unsigned char*>(line.data());
    return fmt::format("{:02x}", std::accumulate(bytes, bytes + (checksum.data() - line.data()), 0U) % 256) ==
           toLower(checksum);
}

/// A field that is full of nines, or of asterisks, has no value.
bool isBlanked(std::string_view field)
{
    return field.size() >= 10 && field.find_first_not_of("+-9*") == std::string_view::npos;
}

constexpr double trackInterval = 960;

/// The schedule follows the stars, and so steps by 720 s once a day. Each epoch is carried to its place on an even
/// grid by the clock's mean frequency, so that the step does not become one of phase.
void carryToGrid(ClockReadings& readings)
{
    std::vector<double>& stamps = readings.stamps;
    std::vector<double> slopes;
    const std::size_t lag = std::clamp<std::size_t>(stamps.size() / 2, 1, 89);
    for (std::size_t i = lag; i < stamps.size(); ++i)
        if (const double slope = (readings.values[i] - readings.values[i - lag]) / (stamps[i] - stamps[i - lag]);
            std::isfinite(slope))
            slopes.push_back(slope);
    if (slopes.empty())
        return;
    std::ranges::sort(slopes);
    const double frequency = (slopes[slopes.size() / 2] + slopes[(slopes.size() - 1) / 2]) / 2;
    for (std::size_t i = 1; i < stamps.size(); ++i) {
        const double place = stamps[0] + trackInterval * std::round((stamps[i] - stamps[0]) / trackInterval);
        readings.values[i] += frequency * (place - stamps[i]);
        stamps[i] = place;
    }
}

/// The tracks of one epoch become their mean.
void averageEpochs(ClockReadings& readings)
{
    std::map<double, std::pair<double, double>> epochs;
    for (std::size_t i = 0; i < readings.values.size(); ++i) {
        auto& [sum, count] = epochs[readings.stamps[i]];
        sum += readings.values[i];
        ++count;
    }
    readings.values.clear();
    readings.stamps.clear();
    for (const auto& [stamp, tracks] : epochs) {
        readings.stamps.push_back(stamp);
        readings.values.push_back(tracks.first / tracks.second / 10);
    }
    readings.lineOf = {};
    carryToGrid(readings);
}

Dataset readCggtts(Input& input)
{
    const TextFile& text = *input.text();
    ChannelLog log(input, {.stampsAre = ClockReadings::Stamps::Dates,
                           .type = ClockType::Phase,
                           .tau0 = trackInterval,
                           .unit = ReadOptions::Unit::Nanoseconds});
    Fields titles;
    const auto placeOf = [&](std::string_view title) {
        return std::size_t(std::ranges::find(titles, title) - titles.begin());
    };
    std::vector<std::string_view> damaged;
    log.forEachLine(text.view(), [&](std::string_view line, const Fields& words) {
        // Daily files may have been put end to end, each with its header.
        if (contains(line, "DATA FORMAT VERSION"))
            titles.clear();
        if (words.size() > 10 && words[2] == "MJD" && words[3] == "STTIME")
            titles = words;
        if (titles.empty() || words[0] == titles[0] || words[0] == "hhmmss")
            return;
        const std::size_t value = std::min(placeOf("REFSYS"), placeOf("REFGPS"));
        const std::size_t checksum = std::min(placeOf("CK"), titles.size() - 1);
        if (value == titles.size())
            throw text.errorAt(titles[0], "the titles have neither REFSYS nor REFGPS");
        const std::size_t signal = placeOf("FRC");
        const std::size_t last = std::max({checksum, value, signal < titles.size() ? signal : 0, std::size_t{3}});
        if (words.size() <= last)
            throw text.errorAt(line, "the track has {} of its {} fields", words.size(), last + 1)
                .withRemedy("if it is the last, the file is cut short");
        if (!hasItsChecksum(line, words[checksum]))
            damaged.push_back(line);
        if (isBlanked(words[value]))
            return;
        const double time = log.number(words[3], "a track's start");
        const double stamp = calendar::fromMjd(log.number(words[2], "an MJD")) + 3600 * std::floor(time / 10000) +
                             60 * std::fmod(std::floor(time / 100), 100) + std::fmod(time, 100);
        log.at(signal < titles.size() ? words[signal] : "L1C", line, stamp)
            .values.push_back(log.number(words[value], "a time difference"));
    });
    if (!damaged.empty())
        input.notice(Phrase::format("{} a wrong checksum, first on line {}. They are used as they stand.",
                                    pluralise(damaged.size(), "track has", "tracks have"), text.lineOf(damaged[0])));
    return log.record(averageEpochs);
}

} // namespace

Reader cggttsReader()
{
    return {
        .format = "cggtts", .title = "CGGTTS file", .kinds = {Kind::Clock}, .match = matchCggtts, .read = readCggtts};
}

} // namespace spectau::io
