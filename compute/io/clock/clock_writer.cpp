#include "base/calendar.h"
#include "base/error.h"
#include "base/text.h"
#include "data/clock_epochs.h"
#include "io/writers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

using Stamps = ClockRecord::Stamps;

/// Writes each sample's time: MJD where a double resolves that finely enough, else seconds.
class Times {
public:
    explicit Times(const ClockRecord& record)
        : m_record(record), m_areDates(record.stamps == Stamps::Dates && record.tau0 >= 1e-3),
          m_decimals(std::clamp(int(std::ceil(std::log10((m_areDates ? 86400 : 1) * 1e4 / record.tau0))), 3, 15))
    {
    }

    [[nodiscard]] bool areDates() const { return m_areDates; }

    void write(std::string& text, std::size_t index) const
    {
        const double time =
            (m_record.stamps == Stamps::Seconds || m_areDates ? m_record.origin : 0) + m_record.timeOf(index);
        fmt::format_to(std::back_inserter(text), "{:.{}f}", m_areDates ? calendar::toMjd(time) : time, m_decimals);
    }

private:
    const ClockRecord& m_record;
    bool m_areDates;
    int m_decimals;
};

std::string remarksOn(const ClockRecord& record, const std::vector<std::string>& remarks)
{
    std::string text;
    for (std::string remark : remarks) {
        std::ranges::replace_if(remark, isBlank, ' ');
        text += "# " + remark + "\n";
    }
    if (record.offset != 0)
        text += fmt::format("# {} s has been taken from each phase\n", record.offset);
    return text;
}

/// Seconds from the first sample of one clock to that of another, in intervals.
double leadOf(const ClockRecord& clock, const ClockRecord& first)
{
    return (clock.origin - first.origin + clock.start - first.start) / first.tau0;
}

/// Whether one column of times serves all the clocks as they are.
bool shareAGrid(const std::vector<ClockRecord>& clocks)
{
    const ClockRecord& first = clocks[0];
    return std::ranges::all_of(clocks, [&](const ClockRecord& clock) {
        const double lead = leadOf(clock, first);
        return clock.tau0 == first.tau0 && clock.stamps == first.stamps && std::abs(lead - std::round(lead)) < 0.1 &&
               std::abs(lead) <= 10 * double(clock.samples.size() + first.samples.size());
    });
}

/// Clocks that share a grid, each with gaps added at its ends so that all cover the same time.
std::vector<ClockRecord> padded(std::vector<ClockRecord> clocks)
{
    const ClockRecord first = clocks[0];
    double begin = 0;
    double end = 0;
    for (const ClockRecord& clock : clocks) {
        begin = std::min(begin, std::round(leadOf(clock, first)));
        end = std::max(end, std::round(leadOf(clock, first)) + double(clock.samples.size()));
    }
    for (ClockRecord& clock : clocks) {
        const double before = std::round(leadOf(clock, first)) - begin;
        std::vector<double> values(std::size_t(end - begin), missingValue);
        std::ranges::copy(clock.samples, values.begin() + std::ptrdiff_t(before));
        clock.samples = SharedSpan<const double>(std::move(values));
        clock.start -= before * clock.tau0;
    }
    return clocks;
}

std::string columnsOf(std::vector<ClockRecord> clocks, char separator, const std::vector<std::string>& remarks)
{
    Messages ignored;
    if (clocks.size() > 1)
        clocks = shareAGrid(clocks) ? padded(std::move(clocks)) : onSharedEpochs(std::move(clocks), ignored);
    const Times times(clocks[0]);
    std::string text =
        (separator == ',' ? "" : remarksOn(clocks[0], remarks) + "# ") + (times.areDates() ? "MJD" : "time (s)");
    for (const ClockRecord& clock : clocks) {
        std::string name = clocks.size() > 1 ? " " + clock.name : "";
        std::erase_if(name, [&](char c) { return c == separator || c == '"' || c == ':' || c == '\n'; });
        text += separator + (clock.type == ClockType::Phase ? "phase" + name + " (s)" : "frequency" + name);
    }
    for (std::size_t i = 0; i < clocks[0].samples.size(); ++i) {
        text += '\n';
        times.write(text, i);
        for (const ClockRecord& clock : clocks)
            fmt::format_to(std::back_inserter(text), "{}{}", separator, clock.samples[i]);
    }
    return text + '\n';
}

/// How much a format holds besides the readings.
enum class Holds : std::uint8_t { Nothing, Dates, AnyTimes };

Messages lossesOf(const ClockRecord& record, Holds holds, const Output& output)
{
    std::vector<std::string> lost;
    Phrase flags;
    const auto lose = [&](bool isLost, std::string what, const Phrase& flag = {}) {
        if (!isLost)
            return;
        lost.push_back(std::move(what));
        if (!flag.empty())
            flags += Phrase::format(" {}", flag);
    };
    const std::vector<ClockRecord> clocks = record.clocks();
    const auto any = [&](const auto& test) { return std::ranges::any_of(clocks, test); };
    const bool isArray = holds == Holds::Nothing;
    const bool keepsSeconds = record.stamps == Stamps::Seconds && holds == Holds::AnyTimes;
    const bool keepsDates = !isArray && Times(record).areDates();

    lose(isArray && record.type == ClockType::Frequency, "that these are frequencies", "--type frequency");
    lose(isArray && record.tau0 != 1, "the sample interval", Phrase::format("--tau0 {}", record.tau0));
    lose(record.stamps != Stamps::None && !keepsSeconds && !keepsDates, "the time of the first reading");
    lose(keepsDates && !record.timescale.empty(), "that the dates are in " + record.timescale + " time");
    lose(!shareAGrid(clocks), "the readings at epochs that not all the clocks have");
    lose(any([](const ClockRecord& clock) { return clock.offset != 0; }), "the whole seconds common to all phases");
    lose(any(&ClockRecord::gapsBreakPhase), "that the phase across each gap is unknown");
    lose(any([](const ClockRecord& clock) {
             return clock.unlockedTimes && !clock.unlockedTimes->empty() &&
                    clock.unlockedTimes->back() >= clock.origin + clock.start;
         }),
         "when the servo lost its lock");
    if (lost.empty())
        return {};
    return {{.cause = fmt::format("A {} file does not keep {}.", toLower(output.path.extension().string()),
                                  joined(lost, ", nor ")),
             .remedy = flags.empty() ? Phrase() : Phrase::format("Read it with{}.", flags)}};
}

void refuseSeveralClocks(const ClockRecord& record, const Output& output)
{
    if (record.partners)
        throw UsageError("a {} file holds one clock, and this record has more", output.path.extension().string())
            .withRemedy("save it as .txt or .csv");
}

template <char separator>
Messages writeColumns(const ClockRecord& record, const Output& output)
{
    system::writeFile(output.path, columnsOf(record.clocks(), separator, output.remarks));
    return lossesOf(record, Holds::AnyTimes, output);
}

Messages writeStable32(const ClockRecord& record, const Output& output)
{
    refuseSeveralClocks(record, output);
    const std::string ending = toLower(output.path.extension().string());
    if (ending == (record.type == ClockType::Phase ? ".frd" : ".phd"))
        throw UsageError("a {} file does not hold this type of reading", ending)
            .withRemedy("save it as .dat, or convert it first");
    system::writeFile(output.path, stable32Of(record, output.remarks));
    return lossesOf(record, Holds::Dates, output);
}

Messages writeClockNpy(const ClockRecord& record, const Output& output)
{
    refuseSeveralClocks(record, output);
    system::writeFile(output.path, npyOf(Array(record.samples, {record.samples.size()})));
    return lossesOf(record, Holds::Nothing, output);
}

} // namespace

std::string stable32Of(const ClockRecord& record, const std::vector<std::string>& remarks)
{
    const Times times(record);
    std::string text = remarksOn(record, remarks) + fmt::format("# Type: {}\n# Tau: {}\n# Points: {}\n# Header End\n",
                                                                record.type == ClockType::Phase ? "Phase" : "Freq",
                                                                record.tau0, record.samples.size());
    for (std::size_t i = 0; i < record.samples.size(); ++i) {
        if (times.areDates()) {
            times.write(text, i);
            text += ' ';
        }
        const double value = record.samples[i];
        fmt::format_to(std::back_inserter(text), "{}\n", std::isnan(value) ? 0 : value == 0 ? 1e-99 : value);
    }
    return text;
}

Writer<ClockRecord> clockColumnsWriter()
{
    return {{"Columns", {".txt"}}, writeColumns<'\t'>};
}

Writer<ClockRecord> stable32Writer()
{
    return {{"Stable32", {".dat", ".phd", ".frd"}}, writeStable32};
}

Writer<ClockRecord> clockCsvWriter()
{
    return {{"CSV table", {".csv"}}, writeColumns<','>};
}

Writer<ClockRecord> clockNpyWriter()
{
    return {{"NumPy array", {".npy"}}, writeClockNpy};
}

} // namespace spectau::io
