#include "io/grid/units.h"

#include "base/text.h"

#include <array>
#include <numbers>
#include <unordered_map>

namespace spectau::io {
namespace {

using Of = Measure::Of;

struct UnitRow {
    std::string_view spellings; ///< In lower case, with blanks between them.
    Measure measure;
};

constexpr double cyclesInRadian = 0.5 * std::numbers::inv_pi;

constexpr auto unitRows = std::to_array<UnitRow>({
    {"s sec secs second seconds sek sekunden", {Of::Time, 1}},
    {"ms msec msecs millis millisecond milliseconds", {Of::Time, 1e-3}},
    {"us µs μs usec usecs micros microsecond microseconds", {Of::Time, 1e-6}},
    {"ns nsec nsecs nanos nanosec nanosecond nanoseconds", {Of::Time, 1e-9}},
    {"ps psec picosecond picoseconds", {Of::Time, 1e-12}},
    {"fs femtoseconds", {Of::Time, 1e-15}},
    {"min mins minute minutes minuten", {Of::Time, 60}},
    {"h hr hrs hour hours stunden", {Of::Time, 3600}},
    {"d day days tag tage", {Of::Time, 86400}},
    {"uhz µhz μhz", {Of::Frequency, 1e-6}},
    {"hz hertz", {Of::Frequency, 1}},
    {"khz", {Of::Frequency, 1e3}},
    {"mhz", {Of::Frequency, 1e6}},
    {"ghz", {Of::Frequency, 1e9}},
    {"thz", {Of::Frequency, 1e12}},
    {"ppm", {Of::Ratio, 1e-6}},
    {"ppb", {Of::Ratio, 1e-9}},
    {"ppt", {Of::Ratio, 1e-12}},
    {"cyc cycle cycles ui", {Of::Angle, 1}},
    {"rad radian radians", {Of::Angle, cyclesInRadian}},
    {"mrad", {Of::Angle, 1e-3 * cyclesInRadian}},
    {"urad µrad μrad", {Of::Angle, 1e-6 * cyclesInRadian}},
    {"deg degree degrees °", {Of::Angle, 1.0 / 360}},
    {"m meter meters metre metres", {Of::Length, 1}},
    {"km", {Of::Length, 1e3}},
    {"cm", {Of::Length, 1e-2}},
    {"mm", {Of::Length, 1e-3}},
    {"um µm μm micron microns micrometers micrometres", {Of::Length, 1e-6}},
    {"nm nanometers nanometres", {Of::Length, 1e-9}},
    {"cm-1 cm^-1 cm⁻¹ 1/cm", {Of::Wavenumber}},
    {"dps mdps mg µg μg ut µt μt nt gauss mv uv µv volts", {Of::Signal}},
    {"g v", {Of::Signal, 1, false}},
    {"bp kb kbp", {Of::Other}},
    {"k c °c degc % pa hpa mbar db dbm a.u. au counts mjd -", {Of::Other, 1, false}},
});

std::optional<Measure> simpleUnit(std::string_view text)
{
    static const auto measures = [] {
        std::unordered_map<std::string_view, Measure> all;
        for (const UnitRow& row : unitRows)
            for (const std::string_view spelling : split(row.spellings, " "))
                all.emplace(spelling, row.measure);
        return all;
    }();
    if (text == "mHz") // Here alone the case matters.
        return Measure{Of::Frequency, 1e-3};
    const auto found = measures.find(toLower(text));
    return found == measures.end() ? std::nullopt : std::optional(found->second);
}

std::string_view withoutSquare(std::string_view text)
{
    for (const std::string_view square : {"^2", "²", "**2", "2", "/s"})
        if (text.ends_with(square))
            return text.substr(0, text.size() - square.size());
    return text;
}

} // namespace

std::optional<Measure> Measure::parse(std::string_view text)
{
    text = trimmed(text);
    if (text.size() > 2 && contains("([", text.substr(0, 1)) && contains(")]", text.substr(text.size() - 1)))
        text = trimmed(text.substr(1, text.size() - 2));
    if (text.size() > 24)
        return std::nullopt;
    if (const auto simple = simpleUnit(text))
        return simple;
    for (const std::string_view squared : {" s^-1", " s-1", " s^-2", " s-2"})
        if (text.ends_with(squared) && simpleUnit(text.substr(0, text.size() - squared.size())))
            return Measure{Of::Signal};

    const std::size_t slash = text.find('/');
    if (slash == std::string_view::npos)
        return std::nullopt;
    const std::string_view below = trimmed(text.substr(slash + 1));
    const auto top = simpleUnit(trimmed(text.substr(0, slash)));
    const auto bottom = simpleUnit(withoutSquare(below));
    if (!top || !bottom)
        return std::nullopt;
    if (top->quantity == bottom->quantity && withoutSquare(below) == below)
        return Measure{Of::Ratio, top->factor / bottom->factor};
    return bottom->quantity == Of::Time ? std::optional(Measure{Of::Signal}) : std::nullopt;
}

} // namespace spectau::io
