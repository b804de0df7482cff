#include "io/plain_array.h"

#include "base/text.h"
#include "io/time_grid.h"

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
        input.notice(fmt::format("The wavelengths have no unit, and are taken as {}.",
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
    axis.coordinates = std::move(values);
}

} // namespace spectau::io
