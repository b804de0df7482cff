#include "io/arrays/library_table.h"

#include "base/text.h"
#include "io/arrays/plain_array.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

bool namesWavelengths(std::string_view heading)
{
    const std::string text = toLower(heading);
    const std::vector<std::string_view> words = split(text, " _.()[]");
    return !words.empty() && (words[0].starts_with("wave") || isOneOf(words[0], {"wl", "wvl", "lambda", "raman"}) ||
                              (words.size() == 1 && words[0].size() > 1 && spectralUnitOf(words[0])));
}

/// What stands in brackets, or else a word that is a unit. Empty if there is neither.
std::string unitInHeading(std::string_view heading)
{
    if (const std::size_t open = heading.find_first_of("(["); open != std::string_view::npos)
        return std::string(trimmed(heading.substr(open + 1, heading.find_first_of(")]", open) - open - 1)));
    std::vector<std::string_view> words = split(heading, " _.,");
    if (heading.find('/') != std::string_view::npos && !words.empty() && !spectralUnitOf(words.back()))
        words = split(heading, " /");
    const auto unit = std::find_if(words.rbegin(), words.rend(), spectralUnitOf);
    return unit == words.rend() ? "" : std::string(*unit);
}

/// Labels as places along an axis.
struct Places {
    std::vector<double> values; ///< NaN for a label that is none.
    std::string unit = {};

    /// A number may have a unit after it, or R's X or a word such as "band" before it.
    static Places of(const Labels& labels)
    {
        Places places;
        for (const std::string& label : labels.toVector()) {
            const std::string_view text = label;
            const std::size_t start = std::min(text.find_first_of("0123456789"), text.size());
            const std::size_t end = std::min(text.find_first_not_of("0123456789.", start), text.size());
            const std::string_view before = text.substr(0, text.substr(0, start).find_first_of(" _"));
            const std::string_view after = trimmed(text.substr(end));
            std::optional<double> number = toNumber(text);
            if (!number && isOneOf(before.substr(0, start), {"", "x", "b", "band", "wl", "w", "nm"}) &&
                (after.empty() || spectralUnitOf(after))) {
                number = toNumber(text.substr(start, end - start));
                places.unit = after;
            }
            places.values.push_back(number.value_or(missingValue));
        }
        return places;
    }

    [[nodiscard]] std::size_t count() const
    {
        return std::size_t(std::ranges::count_if(values, [](double value) { return std::isfinite(value); }));
    }
    [[nodiscard]] bool areComplete() const { return !values.empty() && count() == values.size(); }

    /// They rise or fall, but for where detectors overlap, and they are not just the numbers of the bands.
    [[nodiscard]] bool areWavelengths() const
    {
        std::vector<double> known = values;
        std::erase_if(known, [](double value) { return !std::isfinite(value); });
        std::size_t rises = 0;
        for (std::size_t k = 1; k < known.size(); ++k)
            rises += known[k] > known[k - 1] ? 1 : 0;
        return known.size() > 1 && 2 * known.size() > values.size() && !isCounter(known) &&
               10 * std::min(rises, known.size() - 1 - rises) < known.size();
    }
};

bool hasSpectraInRows(const Table& table, const Places& ids, const Places& names)
{
    if (std::ranges::any_of(table.names.toVector(), namesWavelengths) ||
        (ids.areComplete() && (namesWavelengths(table.idName) || isOneOf(table.idName, {"band"}))))
        return false;
    if (ids.areWavelengths() && names.areWavelengths())
        throw InputError("both its first column and its first row could hold the wavelengths")
            .withRemedy("head the column Wavelength, or give the spectra names that are no numbers");
    return names.areWavelengths() || (isCounter(names.values) && ids.count() == 0);
}

void labelLibrary(Spectra& spectra, const Places& places, std::string_view heading, Input& input)
{
    if (!places.areComplete())
        return;
    const std::string unit = places.unit.empty() && namesWavelengths(heading) ? unitInHeading(heading) : places.unit;
    if (!unit.empty() || toLower(heading).starts_with("raman"))
        return setWavelengths(spectra.axis, places.values, unit.empty() ? "cm-1" : unit, input);
    setWavelengths(spectra.axis, places.values, "", input);
    if (spectra.axis.coordinates == places.values)
        spectra.axis.unit.clear(); // They may be in whichever unit the cube has.
}

} // namespace

Spectra spectraInTable(const Table& table, Input& input)
{
    const Places ids = Places::of(table.ids);
    Places names = Places::of(table.names);
    Spectra spectra;
    if (hasSpectraInRows(table, ids, names)) {
        // Other columns, such as a class's number, describe the spectra.
        std::vector<std::uint32_t> bands;
        for (std::uint32_t j = 0; j < table.columns(); ++j)
            if (std::isfinite(names.values[j]))
                bands.push_back(j);
        std::erase_if(names.values, [](double value) { return !std::isfinite(value); });
        const Array values = table.values.columnsAt(bands);
        spectra.names = table.ids.toVector();
        for (std::size_t i = 0; i < table.rows(); ++i)
            spectra.values.push_back(values.row(i));
        if (!isCounter(names.values))
            labelLibrary(spectra, names, table.idName, input);
        return spectra;
    }
    if (!isOneOf(table.idName, {"band", "index"}) && (namesWavelengths(table.idName) || !isCounter(ids.values)) &&
        (table.idName != "id" || ids.areWavelengths()))
        labelLibrary(spectra, ids, table.idName, input);
    for (std::size_t j = 0; j < table.columns(); ++j) {
        if (namesWavelengths(table.names[j])) {
            labelLibrary(spectra, {table.values.column(j)}, table.names[j], input);
        } else if (!toLower(table.names[j]).starts_with("fwhm")) {
            spectra.names.push_back(table.names[j]);
            spectra.values.push_back(table.values.column(j));
        }
    }
    return spectra;
}

void markDeletedChannels(Spectra& spectra)
{
    for (std::vector<double>& spectrum : spectra.values)
        std::ranges::replace_if(
            spectrum, [](double value) { return value < -1e30; }, missingValue);
}

} // namespace spectau::io
