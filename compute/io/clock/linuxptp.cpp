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

/// A line of linuxptp that gives an offset.
struct PtpOffset {
    std::string_view clock;
    double stamp = missingValue;
    std::string_view value;
    bool isLocked;
};

std::string_view nameOfProgram(std::string_view word)
{
    return word.substr(0, word.find_first_of("[:"));
}

std::optional<PtpOffset> offsetIn(const Fields& words)
{
    const auto program = programIn(words);
    const auto offset = std::find(program, words.end(), "offset");
    if (words.end() - offset < 3 || offset[2].size() != 2 || offset[2][0] != 's' || !isDigit(offset[2][1]))
        return std::nullopt;
    PtpOffset found{.clock = nameOfProgram(*program), .value = offset[1], .isLocked = isOneOf(offset[2], {"s2", "s3"})};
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

/// In a journal, "box ptp4l[801]:" tells apart programs that log under one name at the same time. One that was started
/// anew goes on with the same clock.
class Sources {
public:
    Sources(const ChannelLog& log, std::string_view text)
    {
        std::map<std::string_view, std::map<std::string, std::pair<std::size_t, std::size_t>>> spans;
        std::size_t count = 0;
        log.forEachLine(text, [&](std::string_view, const Fields& words) {
            if (const std::optional<PtpOffset> offset = offsetIn(words); offset && !processIn(words).empty())
                spans[offset->clock].try_emplace(processIn(words), count, count).first->second.second = count;
            ++count;
        });
        for (const auto& [clock, processes] : spans) {
            std::map<std::size_t, std::size_t> ends;
            for (const auto& [process, span] : processes)
                ends.insert(span);
            const auto overlap = [](const auto& one, const auto& next) { return next.first < one.second; };
            if (std::ranges::adjacent_find(ends, overlap) != ends.end())
                m_shared.insert(clock);
        }
    }

    [[nodiscard]] std::string nameOf(std::string_view clock, const Fields& words) const
    {
        if (!m_shared.contains(clock))
            return std::string(clock);
        return clock == nameOfProgram(*programIn(words)) ? processIn(words)
                                                         : fmt::format("{} {}", processIn(words), clock);
    }

private:
    /// The host and the process; empty if the line is not a journal's.
    static std::string processIn(const Fields& words)
    {
        const auto program = programIn(words);
        if (program == words.begin() || program == words.end() || contains(*program, "."))
            return {};
        return fmt::format("{} {}", program[-1], program->substr(0, program->find(':')));
    }

    std::set<std::string_view> m_shared;
};

/// Adds the offsets of each clock from its first lock on, and returns the number of those before it.
/// For a monitor, which never locks, it adds them all.
std::size_t addOffsets(ChannelLog& log, std::string_view text, bool isMonitor)
{
    const Sources sources(log, text);
    std::set<std::string> starting;
    std::map<std::string, std::pair<double, std::string_view>> latest;
    std::size_t leftOut = 0;
    log.forEachLine(text, [&](std::string_view line, const Fields& words) {
        const std::optional<PtpOffset> offset = offsetIn(words);
        if (!offset) {
            if (const auto clock = clockThatLostItsMaster(words))
                log.markLossOfLock(sources.nameOf(*clock, words));
            return;
        }
        // A journal has each line twice if the program both prints and logs it.
        const std::string clock = sources.nameOf(offset->clock, words);
        if (std::exchange(latest[clock], {offset->stamp, offset->value}) == std::pair(offset->stamp, offset->value))
            return;
        if (!isMonitor && !offset->isLocked && !log.find(clock)) {
            starting.insert(clock);
            ++leftOut;
            return;
        }
        ClockReadings& readings = log.at(clock, line, offset->stamp);
        readings.values.push_back(log.number(offset->value, "an offset"));
        readings.startsUnlocked = starting.contains(clock);
        if (!isMonitor)
            readings.unlocked.push_back(offset->isLocked ? 0 : 1);
    });
    return leftOut;
}

Dataset readPtp(Input& input)
{
    ChannelLog log(input, {.stampsAre = ClockReadings::Stamps::Seconds,
                           .stampSlack = ChannelLog::servoSlack,
                           .type = ClockType::Phase,
                           .unit = ReadOptions::Unit::Nanoseconds});
    const std::size_t leftOut = addOffsets(log, input.text()->view(), false);
    if (log.isEmpty() && leftOut == 0)
        throw InputError("it is a linuxptp log with no single offsets.")
            .withRemedy("Set summary_interval no longer than the sync interval, so that each is logged");
    if (log.isEmpty()) {
        addOffsets(log, input.text()->view(), true);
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
            .endings = {".log"}};
}

} // namespace spectau::io
