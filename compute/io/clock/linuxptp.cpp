// The logs of linuxptp: ptp4l, phc2sys and ts2phc, as they print them or as a journal keeps them.

#include "base/text.h"
#include "io/clock/channel_log.h"
#include "io/formats.h"

#include <algorithm>
#include <set>

namespace spectau::io {
namespace {

/// The word that names a linuxptp program, as in ptp4l[141663.023]:
Fields::const_iterator programIn(const Fields& words)
{
    return std::ranges::find_if(words, [](std::string_view word) {
        const std::string_view name = word.substr(0, word.find_first_of("[:"));
        return name.size() < word.size() && (name == "ptp4l" || name == "phc2sys" || name == "ts2phc");
    });
}

Match matchPtp(const Input& input)
{
    const bool hasProgram = std::ranges::any_of(input.head(), [](std::string_view line) {
        const Fields words = split(line.substr(0, 200), " \t");
        return !isComment(line, "#") && programIn(words) != words.end() && contains(line, "[");
    });
    return hasProgram ? Match::Certain : Match::No;
}

/// A line of linuxptp that gives an offset, or says that a port has lost its master.
struct PtpEvent {
    std::string_view clock;
    std::string_view line = {};
    std::string_view program = {};
    std::string_view process =
        {}; ///< The host and the process, "box ptp4l[801]"; empty if the line is not a journal's.
    double stamp = missingValue;
    double offset = missingValue, frequency = missingValue, delay = missingValue; ///< In ns, ppb and ns.
    bool isLocked = false;
    bool losesMaster = false;
    bool isSummary = false; ///< Of many offsets, as "rms 9 max 40".
};

std::string_view nameOfProgram(std::string_view word)
{
    return word.substr(0, word.find_first_of("[:"));
}

std::optional<PtpEvent> offsetIn(const Fields& words, const ChannelLog& log)
{
    const auto program = programIn(words);
    const auto offset = std::find(program, words.end(), "offset");
    if (words.end() - offset < 3 || offset[2].size() != 2 || offset[2][0] != 's' || !isDigit(offset[2][1]))
        return std::nullopt;
    const auto numberAfter = [&](std::string_view label) {
        const auto found = std::find(offset, words.end() - 1, label);
        return found == words.end() - 1 ? missingValue : toNumber(found[1]).value_or(missingValue);
    };
    PtpEvent found{.clock = nameOfProgram(*program),
                   .offset = log.number(offset[1], "an offset"),
                   .frequency = numberAfter("freq"),
                   .delay = numberAfter("delay"),
                   .isLocked = isOneOf(offset[2], {"s2", "s3"})};
    // Brackets hold the time, or the journal's process number, or a tag. Other words name the steered clock.
    for (const std::string_view word : std::span(program, offset)) {
        const std::string_view inner = word.substr(word.find('[') + 1, word.find(']') - word.find('[') - 1);
        if (const auto time = contains(word, "[") ? toNumber(inner) : std::nullopt)
            found.stamp = contains(inner, ".") ? *time : found.stamp;
        else if (word != *program && !isOneOf(word, {"master", "phc", "sys"}))
            found.clock = inner;
    }
    return found;
}

/// The clock whose port has lost its master, as in "port 1: SLAVE to LISTENING": its tag, or else the program.
/// Its offsets then stop, with none logged out of lock.
std::optional<std::string_view> clockThatLostItsMaster(const Fields& words)
{
    const auto program = programIn(words);
    const auto state = std::adjacent_find(program, words.end(), [](std::string_view word, std::string_view next) {
        return next == "to" && isOneOf(word, {"slave", "client", "time_receiver"});
    });
    if (state == words.end())
        return std::nullopt;
    for (const std::string_view word : std::span(program + 1, std::find(program, state, "port")))
        if (word.starts_with('[') && word.ends_with(']') && !toNumber(word.substr(1, word.size() - 2)))
            return word.substr(1, word.size() - 2);
    return nameOfProgram(*program);
}

std::vector<PtpEvent> eventsIn(const Input& input, const ChannelLog& log)
{
    std::vector<PtpEvent> events;
    const auto visit = [&](std::string_view line, const Fields& words) {
        std::optional<PtpEvent> event = offsetIn(words, log);
        if (const auto clock = event ? std::nullopt : clockThatLostItsMaster(words))
            event = PtpEvent{.clock = *clock, .losesMaster = true};
        const auto program = programIn(words);
        if (const auto rms = std::find(program, words.end(), "rms"); !event && words.end() - rms > 3 && rms[2] == "max")
            event = PtpEvent{.isSummary = true};
        if (!event)
            return;
        event->line = line;
        event->program = nameOfProgram(*program);
        if (program != words.begin() && !contains(*program, "."))
            event->process = {program[-1].data(), program->data() + std::min(program->find(':'), program->size())};
        events.push_back(*event);
    };
    input.parseOnward(input.text()->view(), {}, events, [&](std::string_view lines) { log.forEachLine(lines, visit); });
    return events;
}

/// The names under which several processes log at the same time. One that was started anew goes on with its clock.
std::set<std::string_view> sharedNamesIn(const std::vector<PtpEvent>& events)
{
    std::map<std::string_view, std::map<std::string_view, std::pair<std::size_t, std::size_t>>> spans;
    for (std::size_t i = 0; i < events.size(); ++i)
        if (!events[i].losesMaster && !events[i].process.empty())
            spans[events[i].clock].try_emplace(events[i].process, i, i).first->second.second = i;
    std::set<std::string_view> shared;
    for (const auto& [clock, processes] : spans) {
        std::map<std::size_t, std::size_t> ends;
        for (const auto& [process, span] : processes)
            ends.insert(span);
        const auto overlap = [](const auto& one, const auto& next) { return next.first < one.second; };
        if (std::ranges::adjacent_find(ends, overlap) != ends.end())
            shared.insert(clock);
    }
    return shared;
}

/// Adds the offsets of each clock from its first lock on, and returns the number of those before it.
/// For a monitor, which never locks, it adds them all.
std::size_t addOffsets(ChannelLog& log, const std::vector<PtpEvent>& events, bool isMonitor)
{
    const std::set<std::string_view> shared = sharedNamesIn(events);
    std::set<std::string> starting;
    std::map<std::string, std::pair<double, double>> latest;
    std::size_t leftOut = 0;
    for (const PtpEvent& event : events) {
        std::string clock(event.clock);
        if (shared.contains(event.clock))
            clock =
                event.clock == event.program ? std::string(event.process) : fmt::format("{} {}", event.process, clock);
        if (event.losesMaster) {
            log.markLossOfLock(clock);
            continue;
        }
        // A journal has each line twice if the program both prints and logs it.
        const std::pair reading(event.stamp, event.offset);
        if (const auto [last, isFirst] = latest.try_emplace(clock, reading);
            !isFirst && std::exchange(last->second, reading) == reading)
            continue;
        if (!isMonitor && !event.isLocked && !log.find(clock)) {
            starting.insert(clock);
            ++leftOut;
            continue;
        }
        ClockReadings& readings = log.at(clock, event.line, event.stamp);
        readings.values.push_back(event.offset);
        readings.companions[0].values.push_back(event.delay / 1e9);
        readings.companions[1].values.push_back(event.frequency / 1e9);
        readings.startsUnlocked = starting.contains(clock);
        if (!isMonitor)
            readings.unlocked.push_back(event.isLocked ? 0 : 1);
    }
    return leftOut;
}

/// Takes the summaries out. They stand for offsets that are not in the log, and that a verdict would then miss.
void dropSummaries(std::vector<PtpEvent>& events, Input& input)
{
    const auto summary = std::ranges::find_if(events, &PtpEvent::isSummary);
    if (summary == events.end())
        return;
    const PtpEvent first = *summary;
    const std::size_t count = std::erase_if(events, std::mem_fn(&PtpEvent::isSummary));
    const auto isOfSame = [&](const PtpEvent& event) { return !event.losesMaster && event.program == first.program; };
    if (std::ranges::any_of(events, isOfSame))
        throw input.text()
            ->errorAt(first.line, "{} logs both single offsets and summaries, which hide theirs", first.program)
            .withRemedy("keep only the part of the log that has single offsets");
    input.notice(Phrase::format("{} has only {}, which cannot be analysed.", first.program,
                                pluralise(count, "line of rms and max", "lines of rms and max")));
}

Dataset readPtp(Input& input)
{
    ChannelLog log(input,
                   {.stampsAre = ClockReadings::Stamps::Seconds,
                    .stampSlack = ChannelLog::servoSlack,
                    .type = ClockType::Phase,
                    .unit = ReadOptions::Unit::Nanoseconds,
                    .companions = {{"path delay", ClockType::Phase}, {"servo frequency", ClockType::Frequency}}});
    std::vector<PtpEvent> events = eventsIn(input, log);
    dropSummaries(events, input);
    const std::size_t leftOut = addOffsets(log, events, false);
    if (log.isEmpty() && leftOut == 0)
        throw InputError("it is a linuxptp log with no single offsets.")
            .withRemedy("Set summary_interval no longer than the sync interval, so that each is logged");
    if (log.isEmpty()) {
        addOffsets(log, events, true);
        input.tell(assumed("The servo never locks, so the log is taken as a monitor's, and all its offsets are read."));
        return log.record();
    }
    if (leftOut > 0)
        input.tell(done(Phrase::format("{} left out as the start-up, since the servo was not locked yet.",
                                       pluralise(leftOut, "offset is", "offsets are"))));
    log.warnOfServo();
    return log.record([&](const ClockReadings& readings) {
        if (const auto unlocked = std::ranges::count(readings.unlocked, 1.0); unlocked > 0)
            input.notice(
                Phrase::format("The servo of {} was out of lock for {} after its start-up. Those stay in the record.",
                               readings.name, pluralise(std::size_t(unlocked), "reading")));
    });
}

} // namespace

Reader linuxptpReader()
{
    return {.format = "linuxptp",
            .title = "linuxptp log",
            .kinds = {Kind::Clock},
            .match = matchPtp,
            .read = readPtp,
            .endings = {".log"},
            .holdsTimeError = true};
}

} // namespace spectau::io
