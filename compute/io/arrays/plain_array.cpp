#include "io/arrays/plain_array.h"

#include "base/text.h"
#include "io/clock/time_grid.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

ClockRecord clockOf(const Array& columns, Input& input)
{
    const bool hasStamps = columns.columns() > 1 && looksLikeTime(columns.column(0));
    const std::vector<std::string> names = Labels::numbered(columns.columns()).toVector();
    const std::vector<std::string> channels(names.begin() + (hasStamps ? 1 : 0), names.end());
    const auto readingsOf = [&](std::size_t column) -> ClockReadings {
        return {.values = columns.column(column),
                .stamps = hasStamps && column > 0 ? columns.column(0) : std::vector<double>(),
                .name = names[column],
                .channels = channels};
    };
    return clockRecordOf(chooseColumns(names, channels, input), readingsOf, input);
}

/// The numbers among its first `most` words. Unless all words are wanted, they end at the first that is no number.
std::vector<double> numbersAtStart(std::string_view line, bool commasSeparate, std::size_t most)
{
    std::vector<double> numbers;
    const std::vector<std::string_view> words = split(line, commasSeparate ? " \t;," : " \t;");
    for (const std::string_view word : std::span(words).first(std::min(words.size(), most))) {
        const bool hasPoint = contains(word, ".");
        const Cell cell = Dialect{' ', !hasPoint}.cell(hasPoint ? word.substr(0, word.find(',')) : word);
        if (cell.isNumber())
            numbers.push_back(cell.value);
        else if (most != SIZE_MAX)
            break;
    }
    return numbers;
}

} // namespace

bool isCounter(std::span<const double> values)
{
    return values.size() > 1 && (values[0] == 0 || values[0] == 1) &&
           std::ranges::adjacent_find(values, [](double a, double b) { return b != a + 1; }) == values.end();
}

Dataset datasetOf(const Array& array, Input& input)
{
    const Shape& shape = array.shape();
    if (shape.empty() || elementCount(shape) == 0)
        throw InputError("its array {}", shape.empty() ? "is a single number" : "is empty");
    if (shape.size() > 2)
        return Tensor::of(array);

    const auto wants = [&](Kind kind) { return std::ranges::count(input.wantedKinds, kind) > 0; };
    const bool isVector = shape.size() == 1 || shape[0] == 1 || shape[1] == 1;
    if (shape.size() == 2 && (isVector ? wants(Kind::Table) : !wants(Kind::Clock)))
        return Table::numbered(array);
    if (!isVector)
        return clockOf(shape[0] >= shape[1] ? array : array.reversedAxes(), input);
    return clockRecordOf({.values = array.toVector()}, input);
}

std::optional<SpectralUnit> spectralUnitOf(std::string_view word)
{
    static const std::vector<std::pair<std::string_view, SpectralUnit>> units{
        {"nm nanometer nanometre", {"Wavelength", "nm", 1}},
        {"um \u00B5m \u03BCm micrometer micrometre micron", {"Wavelength", "nm", 1e3}},
        {"mm millimeter millimetre", {"Wavelength", "nm", 1e6}},
        {"m meter metre", {"Wavelength", "nm", 1e9}},
        {"\u00C5 \u212B angstrom", {"Wavelength", "nm", 0.1}},
        {"cm-1 1/cm cm^-1 cm**-1 cm^{-1} cm⁻¹ wavenumber", {"Wavenumber", "cm⁻¹", 1}},
        {"ev", {"Energy", "eV", 1}},
        {"kev", {"Energy", "keV", 1}}};
    std::string name = toLower(word);
    std::erase(name, ' ');
    if (name.size() > 5 && name.ends_with('s'))
        name.pop_back();
    for (const auto& [spellings, unit] : units)
        if (std::ranges::count(split(spellings, " "), name) > 0)
            return unit;
    return std::nullopt;
}

void setWavelengths(TensorAxis& axis, std::vector<double> values, std::string_view unit, Input& input)
{
    if (isOneOf(unit, {"", "unknown"})) {
        const double highest = std::ranges::max(values);
        unit = "nanometres";
        if (highest < 100)
            unit = highest > 0 && highest < 1e-4 ? "metres" : "micrometres";
        input.tell(assumed(Phrase::format("The wavelengths have no unit, and are taken as {}.", unit)));
    }
    const auto [quantity, ownUnit, factor] = spectralUnitOf(unit).value_or(SpectralUnit{"Wavelength", unit, 1});
    axis.quantity = quantity;
    axis.unit = ownUnit;
    for (double& value : values)
        value = factor == 1 ? value : std::round(value * factor * 1e6) / 1e6;
    for (double& width : axis.widths)
        width *= factor;
    axis.coordinates = std::move(values);
}

Array withoutNoData(const Array& array, std::optional<double> noData)
{
    if (!noData || std::isnan(*noData))
        return array;
    // Headers round float32's extremes, sometimes to just outside its range.
    constexpr double largest = std::numeric_limits<float>::max();
    double stored = *noData;
    if (array.type() == ValueType::F32 && std::isfinite(stored))
        stored = std::abs(stored) > 0.99999 * largest ? std::copysign(largest, stored) : double(float(stored));
    return array.mapped([stored](std::span<double> row) { std::ranges::replace(row, stored, missingValue); });
}

void calibrate(Tensor& tensor, Calibration calibration, Input& input)
{
    if (calibration.gains.empty() && calibration.offsets.empty() && calibration.good.empty())
        return;
    const std::size_t bands = tensor.stored.columns();
    calibration.gains.resize(bands, 1);
    calibration.offsets.resize(bands, 0);
    for (std::size_t k = 0; k < calibration.good.size(); ++k)
        calibration.gains[k] = calibration.good[k] == 0 ? missingValue : calibration.gains[k];
    if (const auto bad = std::ranges::count(calibration.good, 0.0); bad > 0)
        input.tell(done(
            Phrase::format("The file marks {} as bad; analyses leave them out.", pluralise(std::size_t(bad), "band"))));
    if (calibration.gains != std::vector(bands, 1.0) || calibration.offsets != std::vector(bands, 0.0))
        tensor.values = tensor.stored.mapped([calibration = std::move(calibration)](std::span<double> row) {
            for (std::size_t k = 0; k < row.size(); ++k)
                row[k] = row[k] * calibration.gains[k] + calibration.offsets[k];
        });
}

std::vector<double> leadingNumbers(const system::Bytes& bytes)
{
    const std::optional<TextFile> text = TextFile::decode(bytes);
    if (!text)
        throw InputError("the list of wavelengths is not text");
    const std::vector<std::string_view> lines = firstLines(text->view(), SIZE_MAX);
    if (lines.size() == 1)
        return numbersAtStart(lines[0], true, SIZE_MAX); // A list may also stand in one line.

    // "1,450" is a counter and a wavelength only if every line is such.
    for (const bool commasSeparate : {false, true}) {
        std::vector<double> counter;
        std::vector<double> next;
        for (const std::string_view line : lines) {
            const std::vector<double> numbers = numbersAtStart(line, commasSeparate, 2);
            if (!numbers.empty())
                counter.push_back(numbers[0]);
            if (numbers.size() == 2)
                next.push_back(numbers[1]);
        }
        if (next.size() == counter.size() && isCounter(counter))
            return next;
    }
    std::vector<double> first;
    for (const std::string_view line : lines)
        std::ranges::copy(numbersAtStart(line, false, 1), std::back_inserter(first));
    return first;
}

} // namespace spectau::io
