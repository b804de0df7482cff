// Stable32's data files: columns under `Key: value` lines, or named .phd for phase and .frd for frequency.
// In these alone an exact 0 is a gap, and 1e-99 stands for a true zero.

#include "base/text.h"
#include "io/clock/clock_columns.h"
#include "io/formats.h"
#include "io/grid/grid.h"

#include <map>

namespace spectau::io {
namespace {

using Header = std::map<std::string, std::string_view>;

Header headerOf(const std::vector<std::string_view>& lines)
{
    Header header;
    for (const std::string_view line : lines)
        if (const auto parts = split(line.substr(0, 200), "#:"); parts.size() == 2)
            header[toLower(parts[0])] = parts[1];
    return header;
}

std::optional<ClockType> typeOf(const Header& header, const Input& input)
{
    const std::string stated =
        header.contains("type") ? toLower(header.at("type")) : toLower(input.plainPath().extension().string());
    if (stated == "phase" || stated == ".phd")
        return ClockType::Phase;
    return stated.starts_with("freq") || stated == ".frd" ? std::optional(ClockType::Frequency) : std::nullopt;
}

std::optional<double> numberIn(const Header& header, const std::string& key, const Input& input)
{
    if (!header.contains(key))
        return std::nullopt;
    const std::string_view text = header.at(key);
    const Cell cell = Dialect{' ', contains(text, ",")}.cell(text);
    if (!cell.isNumber() || (key == "tau" && cell.value <= 0))
        throw input.text()
            ->errorAt(text, "{} cannot be the header's {}", inQuotes(text), capitalised(key))
            .withRemedy("correct it");
    return cell.value;
}

void markGaps(ClockReadings& readings, Input& input)
{
    std::vector<double>& values = readings.values;
    const bool isPhase = input.options().type.value_or(readings.type.value_or(ClockType::Phase)) == ClockType::Phase;
    std::size_t gaps = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] + (readings.fractions.empty() ? 0 : readings.fractions[i]) == 0 &&
            !(isPhase && (i == 0 || i + 1 == values.size()))) {
            values[i] = missingValue;
            ++gaps;
        } else if (values[i] == 1e-99) {
            values[i] = 0;
        }
    }
    if (gaps > 0)
        input.tell(done(Phrase::format("{} exactly 0, which in a Stable32 file marks a gap.",
                                       pluralise(gaps, "reading is", "readings are"))));
}

Dataset readStable32(Input& input)
{
    const Header header = headerOf(input.grid().preamble());
    if (numberIn(header, "addend", input).value_or(0) != 0 || numberIn(header, "multiplier", input).value_or(1) != 1)
        input.notice(
            "The header has an Addend or a Multiplier. Neither is applied: the readings are used as they stand.");
    return readGridAsClock(input, typeOf(header, input), [&](ClockReadings& readings) {
        readings.tau0 = numberIn(header, "tau", input);
        const auto points = numberIn(header, "points", input);
        if (points > double(readings.values.size()) && !input.options().isGrowing && !input.isExcerpt())
            throw InputError("its header declares {} points, and it has {}; it is cut short.", *points,
                             grouped(readings.values.size()))
                .withRemedy("Fetch it again, or correct the header");
        markGaps(readings, input);
    });
}

Match matchStable32(const Input& input)
{
    const Header header = headerOf(input.head());
    const bool byName = !header.contains("type");
    return input.text() && typeOf(header, input) && (byName || header.contains("tau") || header.contains("points"))
               ? Match::Certain
               : Match::No;
}

} // namespace

Reader stable32Reader()
{
    return {.format = "stable32",
            .title = "Stable32 file",
            .kinds = {Kind::Clock},
            .match = matchStable32,
            .read = readStable32,
            .endings = {".dat", ".phd", ".frd"},
            .options = gridOptions({"separator", "dates"})};
}

} // namespace spectau::io
