#include "io/clock/channel_log.h"

#include "base/text.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

void turnToCompanion(ClockReadings& readings, std::size_t index, const std::string& name)
{
    ClockReadings::Companion chosen = std::move(readings.companions[index]);
    readings.companions.clear();
    readings.values = std::move(chosen.values);
    readings.type = chosen.type;
    readings.isFractional = chosen.type == ClockType::Frequency;
    readings.unit = readings.isFractional ? std::nullopt : std::optional(ReadOptions::Unit::Seconds);
    readings.name = name;
    readings.isTitled = true;
}

} // namespace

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

void ChannelLog::readLines(const std::function<void(std::string_view, const Fields&)>& visit)
{
    // While a log is short, the next lines may still show that it is of another format.
    m_input.parseOnward(m_input.text()->view(), std::to_string(m_input.head().size()), m_read,
                        [&](std::string_view lines) { forEachLine(lines, visit); });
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
    auto place = m_read.places.find(name);
    if (place == m_read.places.end()) {
        place = m_read.places.emplace(name, m_read.clocks.size()).first;
        m_read.clocks.push_back(m_model);
        m_read.clocks.back().name = name;
        m_read.lines.emplace_back();
    }
    m_read.lines[place->second].push_back(line.data());
    m_read.clocks[place->second].stamps.push_back(stamp);
    return m_read.clocks[place->second];
}

ClockReadings* ChannelLog::find(std::string_view name)
{
    const auto place = m_read.places.find(name);
    return place == m_read.places.end() ? nullptr : &m_read.clocks[place->second];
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
    if (m_read.clocks.empty())
        throw InputError("it holds no readings");
    std::vector<std::string> names;
    names.reserve(m_read.clocks.size());
    for (const ClockReadings& clock : m_read.clocks)
        names.push_back(clock.name);
    const Labels channels = names;
    // The clock that the others are measured against has no noise of its own.
    const auto merit = [&](std::size_t index) {
        const std::vector<double>& values = m_read.clocks[index].values;
        const bool isConstant = std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
        return isConstant || m_references.contains(names[index]) ? 0 : 1;
    };
    // After the clocks, the names go on with their companions.
    std::vector<std::pair<std::size_t, std::size_t>> companions;
    for (std::size_t c = 0; c < m_read.clocks.size(); ++c) {
        const std::vector<ClockReadings::Companion>& own = m_read.clocks[c].companions;
        for (std::size_t k = 0; k < own.size(); ++k) {
            if (std::ranges::all_of(own[k].values, [](double value) { return std::isnan(value); }))
                continue;
            companions.emplace_back(c, k);
            names.push_back((channels.size() > 1 ? names[c] + " " : "") + own[k].name);
        }
    }
    const auto readingsOf = [&](std::size_t index) {
        const bool isClock = index < channels.size();
        const std::size_t clock = isClock ? index : companions[index - channels.size()].first;
        ClockReadings readings = companions.empty() ? std::move(m_read.clocks[clock]) : m_read.clocks[clock];
        if (!isClock)
            turnToCompanion(readings, companions[index - channels.size()].second, names[index]);
        readings.channels = channels;
        readings.lineOf = [this, clock](std::size_t i) { return m_input.text()->lineOf({m_read.lines[clock][i], 0}); };
        if (finish)
            finish(readings);
        return readings;
    };
    const std::vector<std::size_t> chosen = chooseColumns(names, channels.toVector(), m_input, merit);
    for (const std::string& name : std::span(names).subspan(channels.size()))
        m_input.offers["column"].push_back({name, name});
    return clockRecordOf(chosen, readingsOf, m_input);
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
