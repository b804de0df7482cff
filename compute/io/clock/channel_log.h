#pragma once

#include "io/clock/clock_readings.h"

#include <map>
#include <set>

namespace spectau::io {

/// Gathers a text log in which each line has a stamped reading of one of several named clocks.
class ChannelLog {
public:
    /// A servo stamps its messages by another clock than the one that paces them.
    static constexpr double servoSlack = 2e-3;

    /// `model` says what is common to all the clocks.
    ChannelLog(Input& input, ClockReadings model) : m_input(input), m_model(std::move(model)) {}

    /// Shows `visit` each line from `text` on that is not blank, and its words.
    void forEachLine(std::string_view text, const std::function<void(std::string_view, const Fields&)>& visit) const;

    /// The same for all of the input's text, and for a `visit` that keeps nothing but what it adds to this log. Of a
    /// file that is being followed, it then sees the new lines only.
    void readLines(const std::function<void(std::string_view, const Fields&)>& visit);

    /// The word as a number; NaN if it is a usual spelling of a missing one. Throws InputError for any other text.
    [[nodiscard]] double number(std::string_view word, std::string_view what) const;

    /// The readings of a clock, with this stamp added. The caller adds the value.
    ClockReadings& at(std::string_view name, std::string_view line, double stamp);

    /// The readings of a clock so far; null if it has none.
    [[nodiscard]] ClockReadings* find(std::string_view name);

    /// Marks a clock's last reading, where the log says that the lock was lost after it.
    void markLossOfLock(std::string_view name);

    void warnOfServo() const;

    /// That clock is read only if it is asked for.
    void addReference(std::string_view name) { m_references.emplace(name); }

    [[nodiscard]] bool isEmpty() const { return m_read.clocks.empty(); }

    /// Of the clocks that --column chooses, which may also name their companions. `finish` may change their readings
    /// first. Call it once.
    [[nodiscard]] ClockRecord record(const std::function<void(ClockReadings&)>& finish = {});

private:
    Input& m_input;
    ClockReadings m_model;
    std::set<std::string> m_references;
    struct Read {
        std::map<std::string, std::size_t, std::less<>> places;
        std::vector<ClockReadings> clocks;
        std::vector<std::vector<const char*>> lines;
    } m_read;
};

/// Whether more than half of a file's first lines, but for comments, have words that pass the test.
[[nodiscard]] bool mostLinesPass(const Input& input, const std::function<bool(const Fields&)>& test);

} // namespace spectau::io
