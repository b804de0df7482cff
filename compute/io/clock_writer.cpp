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

std::string columnsOf(std::vector<ClockRecord> clocks, char separator, const std::vector<std::string>& remarks)
{
    Notices ignored;
    if (clocks.size() > 1)
        clocks = onSharedEpochs(std::move(clocks), ignored);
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

} // namespace

std::string recordEndingOf(const std::filesystem::path& path)
{
    if (!isOneOf(path.extension().string(), {".txt", ".csv", ".dat", ".phd", ".frd", ".npy"}))
        throw UsageError("{} must end in .txt or .csv for columns, in .dat, .phd or .frd for Stable32, or in .npy",
                         inQuotes(path.filename().string()));
    return lowered(path.extension().string());
}

std::string recordFile(const ClockRecord& record, const std::string& ending, const std::vector<std::string>& remarks)
{
    if (ending == ".txt" || ending == ".csv")
        return columnsOf(record.clocks(), ending == ".csv" ? ',' : '\t', remarks);
    if (record.partners)
        throw UsageError("a {} file holds one clock, and this record has more; save it as .txt or .csv", ending);
    if (ending == (record.type == ClockType::Phase ? ".frd" : ".phd"))
        throw UsageError("a {} file does not hold this type of reading; save it as .dat, or convert it first", ending);
    return ending == ".npy" ? npyOf(Array(record.samples, {record.samples.size()})) : stable32Of(record, remarks);
}

} // namespace spectau::io
