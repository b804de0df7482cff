#include "io/clock/channel_log.h"

#include "base/text.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {

void ChannelLog::forEachLine(std::string_view text,
                             const std::function<void(std::string_view, const Fields&)>& visit) const
{
    Fields words;
    for (std::size_t count = 0; !text.empty(); ++count) {
        if (count % 65536 == 0)
            m_input.throwIfCancelled();
        const std::string_view line = takeLine(text);
        if (trimmed(line).empty() || isComment(line, "#"))
            continue;
        Dialect().split(line, words);
        visit(line, words);
    }
}

double ChannelLog::number(std::string_view word, std::string_view what) const
{
    const Cell cell = readingOf(word, {});
    if (cell.isText())
        throw m_input.text()
            ->errorAt(word, "{} cannot be {}", inQuotes(word), what)
            .withRemedy("correct or remove the line");
    return cell.value;
}

ClockReadings& ChannelLog::at(std::string_view name, std::string_view line, double stamp)
{
    if (!std::isfinite(stamp))
        throw m_input.text()
            ->errorAt(line, "{} has no valid time", inQuotes(line))
            .withRemedy("correct or remove the line");
    auto place = m_places.find(name);
    if (place == m_places.end()) {
        place = m_places.emplace(name, m_clocks.size()).first;
        m_clocks.push_back(m_model);
        m_clocks.back().name = name;
        m_lines.emplace_back();
    }
    m_lines[place->second].push_back(line.data());
    m_clocks[place->second].stamps.push_back(stamp);
    return m_clocks[place->second];
}

ClockReadings* ChannelLog::find(std::string_view name)
{
    const auto place = m_places.find(name);
    return place == m_places.end() ? nullptr : &m_clocks[place->second];
}

void ChannelLog::markLossOfLock(std::string_view name)
{
    if (ClockReadings* readings = find(name); readings && !readings->unlocked.empty())
        readings->unlocked.back() = 1;
}

void ChannelLog::warnOfServo() const
{
    m_input.tell(done("This is a servo's own log of its error, not an independent measurement of the clock."));
}

ClockRecord ChannelLog::record(const std::function<void(ClockReadings&)>& finish)
{
    if (m_clocks.empty())
        throw InputError("it holds no readings");
    std::vector<std::string> names;
    names.reserve(m_clocks.size());
    for (const ClockReadings& clock : m_clocks)
        names.push_back(clock.name);
    const Labels channels = names;
    // The clock that the others are measured against has no noise of its own.
    const auto merit = [&](std::size_t index) {
        const std::vector<double>& values = m_clocks[index].values;
        const bool isConstant = std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
        return isConstant || m_references.contains(names[index]) ? 0 : 1;
    };
    const auto readingsOf = [&](std::size_t index) {
        ClockReadings readings = std::move(m_clocks[index]);
        readings.channels = channels;
        readings.lineOf = [this, index](std::size_t i) { return m_input.text()->lineOf({m_lines[index][i], 0}); };
        if (finish)
            finish(readings);
        return readings;
    };
    return clockRecordOf(chooseColumns(names, names, m_input, merit), readingsOf, m_input);
}

bool mostLinesPass(const Input& input, const std::function<bool(const Fields&)>& test)
{
    std::size_t lines = 0;
    std::size_t passed = 0;
    for (const std::string_view line : input.head()) {
        if (const Fields words = split(line.substr(0, 400), " \t"); !words.empty() && !isComment(line, "#")) {
            ++lines;
            passed += test(words) ? 1 : 0;
        }
    }
    return 2 * passed > lines;
}

} // namespace spectau::io
