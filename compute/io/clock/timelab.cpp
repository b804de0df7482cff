// TimeLab's .tim files: typed settings, then blocks of numbers, of which TIC holds the phases.

#include "base/calendar.h"
#include "base/text.h"
#include "io/clock/channel_log.h"
#include "io/formats.h"

#include <algorithm>

namespace spectau::io {
namespace {

bool isSetting(std::string_view line)
{
    const Fields words = split(line.substr(0, 40), " \t");
    return words.size() > 2 && isOneOf(words[0], {"str", "dbl", "s32", "s64", "bln"}) && words[1].starts_with("0x") &&
           words[2].starts_with('"');
}

Match matchTimeLab(const Input& input)
{
    return std::ranges::count_if(input.head(), isSetting) >= 2 ? Match::Certain : Match::No;
}

class Parser {
public:
    explicit Parser(Input& input) : m_input(input), m_log(input, {}) {}

    ClockRecord read()
    {
        m_log.forEachLine(m_input.text()->view(),
                          [this](std::string_view line, const Fields& words) { take(line, words); });
        if (!m_declared)
            throw InputError("it is a TimeLab file with no TIC block, so it holds no phase record");
        if (double(m_phases[0].size()) < *m_declared && !m_input.options().isGrowing && !m_input.isExcerpt())
            throw InputError("it declares {} phases, and has {}; it is cut short.", *m_declared,
                             grouped(m_phases[0].size()))
                .withRemedy("Save it again");
        const double scale = positive("Scale Factor").value_or(1);
        if (scale != 1)
            m_input.tell(done(Phrase::format("The phases are multiplied by the file's Scale Factor, {}.", scale)));
        const std::string trace(m_settings["Trace"]);
        const std::vector<std::string> names =
            m_phases.size() == 1 && !trace.empty() ? std::vector{trace} : Labels::numbered(m_phases.size()).toVector();
        const auto mjd = positive("MJD");
        const auto readingsOf = [&](std::size_t channel) {
            for (double& value : m_phases[channel])
                value *= scale;
            return ClockReadings{.values = std::move(m_phases[channel]),
                                 .date = mjd ? std::optional(calendar::fromMjd(*mjd)) : std::nullopt,
                                 .name = names[channel],
                                 .isTitled = !trace.empty(),
                                 .channels = names,
                                 .type = ClockType::Phase,
                                 .tau0 = positive("Sample Interval"),
                                 .unit = ReadOptions::Unit::Seconds,
                                 .nominal = positive("Input Freq")};
        };
        return clockRecordOf(chooseColumns(names, names, m_input), readingsOf, m_input);
    }

private:
    void take(std::string_view line, const Fields& words)
    {
        if (isComment(line, ";"))
            return;
        if (m_isInPhases && double(m_phases[0].size()) < m_declared) {
            if (m_phases[0].empty())
                m_phases.resize(words.size());
            if (words.size() != m_phases.size())
                throw m_input.text()->errorAt(line, "it has {} where the first line has {}",
                                              pluralise(words.size(), "phase"), m_phases.size());
            for (std::size_t channel = 0; channel < words.size(); ++channel)
                m_phases[channel].push_back(m_log.number(words[channel], "a phase"));
        } else if (isSetting(line)) {
            const std::size_t open = line.find('"') + 1;
            const std::size_t close = std::min(line.find('"', open), line.size() - 1);
            m_settings.emplace(line.substr(open, close - open), trimmed(line.substr(close + 1)));
        } else if (words[0] == "TIC" && words.size() > 1 && !m_declared) {
            m_declared = m_log.number(words[1], "the number of phases");
            m_isInPhases = true;
        } else if (words[0] == "TIC") {
            m_input.notice("The file has more than one TIC block. Only the first is read.");
            m_isInPhases = false;
        } else if (std::exchange(m_isInPhases, false) && readingOf(words[0], {}).isNumber()) {
            throw m_input.text()
                ->errorAt(line, "there are more phases than the {} declared", m_phases[0].size())
                .withRemedy("correct the TIC line");
        }
    }

    /// TimeLab writes 0 for what it does not know.
    std::optional<double> positive(std::string_view key)
    {
        const std::string_view text = m_settings[key];
        const double value = text.empty() ? 0 : m_log.number(text, fmt::format("the {}", key));
        return value > 0 ? std::optional(value) : std::nullopt;
    }

    Input& m_input;
    ChannelLog m_log;
    std::vector<std::vector<double>> m_phases{1}; ///< Of each channel.
    std::map<std::string_view, std::string_view> m_settings;
    std::optional<double> m_declared;
    bool m_isInPhases = false;
};

} // namespace

Reader timeLabReader()
{
    return {.format = "timelab",
            .title = "TimeLab file",
            .kinds = {Kind::Clock},
            .match = matchTimeLab,
            .read = [](Input& input) -> Dataset { return Parser(input).read(); },
            .endings = {".tim"}};
}

} // namespace spectau::io
