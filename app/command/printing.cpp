#include "command/printing.h"

#include "base/text.h"

#include <fmt/core.h>

#include <cmath>
#include <ostream>

namespace spectau::command {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::string_view eraseLine = "\r\x1b[K";

std::size_t widthOf(std::string_view text)
{
    return std::size_t(std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

void printAligned(const Rows& rows, bool numbersRight, std::ostream& out)
{
    std::vector<std::size_t> widths(rows.front().size());
    for (const auto& row : rows)
        for (std::size_t j = 0; j < row.size(); ++j)
            widths[j] = std::max(widths[j], widthOf(row[j]));
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t j = 0; j < row.size(); ++j) {
            const std::string padding(widths[j] - widthOf(row[j]), ' ');
            line += (numbersRight && j > 0 ? padding + row[j] : row[j] + padding) + "  ";
        }
        std::ranges::replace(line, '\n', ' ');
        out << printable(line.substr(0, line.find_last_not_of(' ') + 1)) << '\n';
    }
}

} // namespace

std::string printable(std::string text)
{
    std::ranges::replace_if(
        text, [](char c) { return static_cast<unsigned char>(c) < ' ' && c != '\n'; }, ' ');
    return text;
}

void printTable(const ResultTable& shown, std::ostream& out)
{
    const std::size_t most = shown.table.rows() <= 80 ? 80 : 10;
    Rows rows{shown.headings};
    for (std::size_t i = 0; i < std::min(most, shown.table.rows()); ++i)
        rows.push_back(shown.cells(i));
    out << '\n';
    printAligned(rows, true, out);
    if (shown.table.rows() > most)
        out << "... and " << pluralise(shown.table.rows() - most, "more row") << "; --out DIR writes them all.\n";
}

void printRecord(const pipeline::AnalysisRecord& record, std::ostream& out, std::ostream& errors)
{
    const Result& result = record.result;
    for (const Message& assumption : record.input.assumptions)
        errors << "Note: " << printable(assumption.text()) << '\n';
    for (const Message& warning : result.warnings)
        errors << (warning.kind == Message::Kind::Problem ? "Warning: " : "Note: ") << printable(warning.text())
               << '\n';
    Rows rows;
    for (const SummaryField& field : result.summary)
        if (!field.label.empty())
            rows.push_back({field.label, field.shown()});
    if (!result.devices.empty())
        rows.push_back({"Computed", fmt::format("in {} on {}", withUnit(result.seconds.compute, "s", 2),
                                                joined(result.devices, ", "))});
    printAligned(rows, false, out);
    for (const ResultTable& table : result.tables)
        if (table.isPrinted || &table == &result.tables.front())
            printTable(table, out);
}

void printDevices(std::ostream& out)
{
    const device::Inventory& inventory = device::inventory();
    if (inventory.devices.empty())
        (void)device::chooseDevices(inventory, "auto"); // Throws, with the advice.
    Rows rows{{"Number", "Type", "Name", "Units", "Memory", "Platform"}};
    for (const device::Device& device : inventory.devices)
        rows.push_back({std::to_string(rows.size() - 1), device.kind(),
                        device.name + (device.hasDoubles ? "" : " (no float64)"), std::to_string(device.units),
                        grouped(device.memory >> 20) + " MB", device.platform});
    printAligned(rows, false, out);
    for (const std::string& advice : inventory.advice)
        out << '\n' << advice << '\n';
}

void ProgressLine::erase()
{
    if (std::exchange(m_isShown, false))
        m_stream << eraseLine << std::flush;
    m_timeLeft = {};
}

void ProgressLine::show(const Progress& progress)
{
    constexpr std::size_t barWidth = 12;
    std::string line = progress.text;
    if (progress.fraction) {
        const auto filled = std::min(std::size_t(std::lround(*progress.fraction * barWidth)), barWidth);
        line = fmt::format("[{:-<{}}] {:3.0f}% {}", std::string(filled, '#'), barWidth, 100 * *progress.fraction, line);
    }
    if (const std::string left = m_timeLeft.after(progress); !left.empty())
        line += ", " + left;
    m_stream << eraseLine << printable(line.substr(0, 79)) << std::flush; // A line that wraps could not be erased.
    m_isShown = true;
}

JobControl controlOf(const Environment& environment, ProgressLine& line, bool allowsPrograms)
{
    JobControl control{.cancel = environment.cancel, .onLongJob = [&](const Message& message) {
                           environment.errors << "spectau-cli: " << message.text() << '\n' << std::flush;
                       }};
    control.allowsProgram = [allowsPrograms](const std::string&) { return allowsPrograms; };
    if (!isFirstRank())
        control.onLongJob = {};
    // A report of progress may read from the devices, which all ranks would have to do at the same moment.
    if (environment.showsProgress && device::Ranks::world().count() == 1)
        control.onProgress = [&](const Progress& progress) { line.show(progress); };
    return control;
}

} // namespace spectau::command
