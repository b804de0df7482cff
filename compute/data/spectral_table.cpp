#include "data/spectral_table.h"

#include "base/text.h"
#include "data/moments.h"

namespace spectau {
namespace {

constexpr std::size_t leastBandsOfTable = 20;

/// The spectral unit among the words of a text; empty if there is none.
std::string spectralUnitIn(std::string_view text)
{
    const std::string lower = toLower(text);
    if (std::ranges::any_of(std::array{"cm-1", "cm^-1", "cm⁻¹", "1/cm", "cm.1"},
                            [&](const char* spelling) { return contains(lower, spelling); }))
        return "cm⁻¹";
    for (const std::string_view word : split(lower, " _.,()[]/")) {
        if (isOneOf(word, {"nm", "nanometers", "nanometres"}))
            return "nm";
        if (isOneOf(word, {"um", "µm", "μm", "micron", "microns", "micrometers", "micrometres"}))
            return "µm";
    }
    return {};
}

/// They may turn back a few times, where detectors overlap.
bool riseOrFall(const std::vector<double>& places)
{
    std::size_t rises = 0;
    for (std::size_t k = 1; k < places.size(); ++k)
        rises += places[k] > places[k - 1] ? 1 : 0;
    return 20 * std::min(rises, places.size() - 1 - rises) < places.size();
}

bool areWhole(const std::vector<double>& places)
{
    return std::ranges::all_of(places, [](double place) { return place == std::round(place); });
}

/// Whole numbers that start at 0 or 1, or run on from a few more, count samples, minutes or bands.
bool areCounts(const std::vector<double>& places)
{
    const auto [low, high] = std::ranges::minmax(places);
    return areWhole(places) && (low <= 1 || (low <= 10 && high - low + 1 == double(places.size())));
}

bool areYears(const std::vector<double>& places)
{
    const auto [low, high] = std::ranges::minmax(places);
    return areWhole(places) && low >= 1700 && high <= 2100 && high - low + 1 == double(places.size());
}

/// How far apart the values of neighbouring columns lie, as a share of that for distant ones. It is about 1 if the
/// order of the columns means nothing.
double roughnessOf(const Array& values)
{
    double near = 0;
    double far = 0;
    for (const std::uint32_t i : evenlySpaced(values.rows(), 50)) {
        const std::vector<double> row = values.row(i);
        for (std::size_t k = 1; k < row.size(); ++k) {
            const double distant = row[(k + row.size() / 2) % row.size()];
            if (std::isfinite(row[k] + row[k - 1] + distant)) {
                near += std::abs(row[k] - row[k - 1]);
                far += std::abs(row[k] - distant);
            }
        }
    }
    return near / far;
}

bool lookLikeSpectra(const Table& table, const std::vector<double>& places, bool haveUnit)
{
    if (places.size() < leastBandsOfTable || !riseOrFall(places))
        return false;
    if (haveUnit || areYears(places))
        return haveUnit;
    if (areCounts(places))
        return places.size() >= 100 && roughnessOf(table.values) < 0.2;
    return roughnessOf(table.values) < (places.size() < 100 ? 0.5 : 0.9);
}

/// Infrared spectra are written with falling wavenumbers, and optical instruments end near 2,500 nm.
std::string likelyUnitOf(const std::vector<double>& places)
{
    const double highest = std::ranges::max(places);
    if (highest > 2600 || (highest > 1200 && places.back() < places.front()))
        return "cm⁻¹";
    return highest < 30 ? "µm" : "nm";
}

} // namespace

std::optional<BandHeading> BandHeading::of(std::string_view heading)
{
    const std::size_t start = heading.find_first_of("0123456789");
    if (const std::optional<double> number = toNumber(heading); number || start == std::string_view::npos)
        return number && std::isfinite(*number) ? std::optional(BandHeading{*number}) : std::nullopt;
    const std::size_t end = std::min(heading.find_first_not_of("0123456789.,", start), heading.size());
    std::string digits(heading.substr(start, end - start));
    std::ranges::replace(digits, ',', '.');
    if (digits.ends_with('.'))
        digits.pop_back();
    const std::vector<std::string_view> before = split(heading.substr(0, start), " _.");
    const std::string_view after = trimmed(heading.substr(end));
    const std::string unit = spectralUnitIn(after.empty() ? heading.substr(0, start) : after);
    const bool hasUsualPrefix =
        before.empty() || (before.size() == 1 && isOneOf(before[0], {"x", "w", "wl", "wn", "band", "nir", "spc", "wave",
                                                                     "wavelength", "wavenumber", "lambda", "λ"}));
    const std::optional<double> place = toNumber(digits);
    if (!place || (unit.empty() && !(after.empty() && hasUsualPrefix)))
        return std::nullopt;
    return BandHeading{*place, unit};
}

Messages recogniseSpectra(Table& table, std::string_view title)
{
    if (table.bands || table.geneAxis != Table::GeneAxis::Unstated || table.values.sparse())
        return {};
    TensorAxis axis{.name = "Band", .unit = spectralUnitIn(title.empty() ? table.idName : title)};
    for (std::size_t j = 0; j < table.columns(); ++j) {
        const std::optional<BandHeading> heading = BandHeading::of(table.names[j]);
        if (!heading)
            return {};
        axis.coordinates.push_back(heading->place);
        axis.unit = heading->unit.empty() ? axis.unit : heading->unit;
    }
    if (title.empty() && !lookLikeSpectra(table, axis.coordinates, !axis.unit.empty()))
        return {};

    const std::string words = toLower(title);
    const bool isShift = contains(words, "raman") || contains(words, "shift");
    if (axis.unit.empty() && (isShift || contains(words, "number")))
        axis.unit = "cm⁻¹";
    if (axis.unit.empty() && areCounts(axis.coordinates)) {
        axis.quantity = "Band";
        table.bands = std::move(axis);
        return {assumed("Each row is a spectrum, whose bands are only numbered.", "wavelengths",
                        "To place them, give --wavelengths.")
                    .inBrief("Numbered bands")};
    }
    Messages guesses;
    if (axis.unit.empty()) {
        axis.unit = likelyUnitOf(axis.coordinates);
        guesses.push_back(
            assumed(
                Phrase::format("Each row is a spectrum. Its bands have no unit, and are taken to be in {}.", axis.unit),
                "wavelength-unit", "If they are not, give --wavelength-unit.")
                .inBrief("Bands in " + axis.unit));
    }
    if (axis.unit == "µm") {
        axis.unit = "nm";
        for (double& place : axis.coordinates)
            place = std::round(place * 1e9) / 1e6;
    }
    axis.quantity = axis.unit == "nm" ? "Wavelength" : "Wavenumber";
    if (isShift)
        axis.quantity = "Raman shift";
    table.bands = std::move(axis);
    return guesses;
}

Tensor cubeOf(const Table& table)
{
    Tensor cube =
        Tensor::of(Array::computed({table.rows(), 1, table.columns()},
                                   [values = table.values](Range rows, double* out) { values.readRows(rows, out); }));
    cube.axes[2] = table.bands.value_or(cube.axes[2]);
    if (cube.axes[2].coordinates.empty())
        cube.axes[2].labels = table.names.toVector();
    cube.valueKind = table.valueKind;
    return cube;
}

Table withSpectraOf(Table table, const Tensor& cube)
{
    const TensorAxis& axis = cube.axes[2];
    const bool hasSameBands = axis.coordinates.empty() ? axis.labels == table.names.toVector()
                                                       : table.bands && axis.coordinates == table.bands->coordinates;
    if (!hasSameBands) {
        std::vector<std::string> names = axis.labels;
        for (std::size_t k = names.size(); k < axis.coordinates.size(); ++k)
            names.push_back(readable(axis.coordinates[k], 8));
        table.names = std::move(names);
        table.columnAnnotations.clear();
    }
    table.values = Array(cube.values.toVector(), {cube.values.rows(), cube.values.columns()});
    table.bands = axis.coordinates.empty() ? std::nullopt : std::optional(axis);
    table.valueKind = cube.valueKind;
    return table;
}

const TensorAxis* bandsOf(const Dataset& data)
{
    if (const auto* table = std::get_if<Table>(&data))
        return table->bands ? &*table->bands : nullptr;
    const auto* tensor = std::get_if<Tensor>(&data);
    return tensor ? &tensor->axes.back() : nullptr;
}

std::vector<bool> usableBandsOf(const Array& values)
{
    constexpr std::size_t enough = 100;
    std::vector<bool> usable(values.columns());
    // A mask may have left only a few pixels.
    for (std::size_t tried = 499, found = 0;; tried *= 31, found = 0) {
        for (const std::uint32_t i : evenlySpaced(values.rows(), tried)) {
            const std::vector<double> row = values.row(i);
            for (std::size_t k = 0; k < row.size(); ++k)
                usable[k] = usable[k] || std::isfinite(row[k]);
            found += std::ranges::any_of(row, [](double value) { return std::isfinite(value); }) ? 1 : 0;
        }
        if (found >= enough || tried >= values.rows())
            return usable;
    }
}

} // namespace spectau
