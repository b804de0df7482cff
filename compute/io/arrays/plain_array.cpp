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

} // namespace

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

void setWavelengths(TensorAxis& axis, std::vector<double> values, std::string_view unit, Input& input)
{
    axis.quantity = "Wavelength";
    axis.unit = "nm";
    double factor = 1;
    if (isOneOf(unit, {"", "unknown"})) {
        factor = std::ranges::max(values) < 100 ? 1000 : 1;
        input.notice(Phrase::format("The wavelengths have no unit, and are taken as {}.",
                                    factor == 1 ? "nanometres" : "micrometres"));
    } else if (isOneOf(unit, {"micrometers", "micrometres", "micrometer", "microns", "um", "µm"})) {
        factor = 1000;
    } else if (isOneOf(unit, {"wavenumber", "cm-1", "1/cm"})) {
        axis.quantity = "Wavenumber";
        axis.unit = "cm⁻¹";
    } else if (!isOneOf(unit, {"nanometers", "nanometres", "nanometer", "nm"})) {
        axis.unit = unit;
    }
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
    const std::size_t bands = tensor.stored.columns();
    calibration.gains.resize(bands, 1);
    calibration.offsets.resize(bands, 0);
    for (std::size_t k = 0; k < calibration.good.size(); ++k)
        calibration.gains[k] = calibration.good[k] == 0 ? missingValue : calibration.gains[k];
    if (const auto bad = std::ranges::count(calibration.good, 0.0); bad > 0)
        input.notice(Phrase::format("The header marks {} as bad; analyses leave them out.",
                                    pluralise(std::size_t(bad), "band")));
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
    std::vector<double> numbers;
    const std::vector<std::string_view> lines = firstLines(text->view(), SIZE_MAX);
    for (const std::string_view line : lines) {
        // A list may also stand in one line.
        const std::vector<std::string_view> words = split(line, lines.size() == 1 ? " \t,;" : " \t;");
        for (const std::string_view word :
             std::span(words).first(std::min<std::size_t>(words.size(), lines.size() == 1 ? SIZE_MAX : 1))) {
            const Cell cell =
                Dialect{' ', !contains(word, ".")}.cell(contains(word, ".") ? word.substr(0, word.find(',')) : word);
            if (cell.isNumber())
                numbers.push_back(cell.value);
        }
    }
    return numbers;
}

} // namespace spectau::io
