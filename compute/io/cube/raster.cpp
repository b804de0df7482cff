#include "io/cube/raster.h"

#include "base/text.h"
#include "io/arrays/plain_array.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <regex>

namespace spectau::io {
namespace {

using BandIndices = std::vector<std::uint32_t>;

BandIndices allIndices(std::size_t count)
{
    BandIndices indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

/// A raster's items, for some of its bands.
class BandItems {
public:
    BandItems(const Raster& raster, BandIndices kept) : m_raster(raster), m_kept(std::move(kept)) {}

    /// The last value, whether it is that of the whole image or of a band.
    [[nodiscard]] std::string_view any(std::string_view name) const
    {
        std::string_view value;
        for (const RasterItem& item : m_raster.items)
            if (item.name == name)
                value = trimmed(item.value);
        return value;
    }

    /// For each band. The whole image may have a list, as ENVI writes them; or one value, if that `isShared`.
    [[nodiscard]] std::vector<std::string_view> texts(std::string_view name, bool isShared = false) const
    {
        std::vector<std::string_view> all(m_raster.values.columns());
        for (const RasterItem& item : m_raster.items) {
            if (item.name != name || item.band)
                continue;
            if (isShared)
                std::ranges::fill(all, trimmed(item.value));
            else if (split(item.value, "{},").size() == all.size() && isOneOf(name, {"wavelength", "fwhm", "bbl"}))
                all = split(item.value, "{},");
        }
        for (const RasterItem& item : m_raster.items)
            if (item.name == name && item.band && *item.band < all.size() && !item.value.empty())
                all[*item.band] = trimmed(item.value);
        std::vector<std::string_view> texts;
        for (const std::uint32_t k : m_kept)
            texts.push_back(all[k]);
        return texts;
    }

    /// With `usual` for the bands that have none; empty if one is then not finite.
    [[nodiscard]] std::vector<double> numbers(std::string_view name, double usual = missingValue) const
    {
        std::vector<double> values;
        for (const std::string_view text : texts(name))
            values.push_back(toNumber(text).value_or(usual));
        if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
            values.clear();
        return values;
    }

private:
    const Raster& m_raster;
    BandIndices m_kept;
};

/// Writers mark the fourth of four bands as alpha unless they are told otherwise, also where it is the near infrared.
/// A true one is nearly all clear or opaque.
bool looksLikeAlpha(const std::vector<double>& values)
{
    const double opaque = std::ranges::max(values);
    const auto extremes = std::ranges::count_if(values, [&](double value) { return value == 0 || value == opaque; });
    return double(extremes) >= 0.8 * double(values.size());
}

Array masked(const Array& values, const Array& mask)
{
    if (mask.rows() != values.rows() || (mask.columns() != 1 && mask.columns() != values.columns()))
        throw InputError("its mask does not fit its values").withRemedy("save it with a no-data value in its place");
    return Array::computed(values.shape(), [values, mask](Range rows, double* out) {
        values.readRows(rows, out);
        const std::size_t bands = values.columns();
        mask.forEachRow(rows, [&](std::size_t row, std::span<double> isValid) {
            for (std::size_t k = 0; k < bands; ++k)
                if (isValid[isValid.size() == 1 ? 0 : k] == 0)
                    out[(row - rows.begin) * bands + k] = missingValue;
        });
    });
}

struct AlphaBands {
    BandIndices others;
    std::optional<Array> mask = {}; ///< Nothing if no pixel is clear.
};

AlphaBands findAlpha(const Raster& raster, Input& input)
{
    const std::size_t bands = raster.values.columns();
    const std::vector<std::string_view> roles = BandItems(raster, allIndices(bands)).texts("colorinterp");
    AlphaBands found;
    std::string isOpaque;
    for (std::uint32_t k = 0; k < bands; ++k) {
        const bool isMarked = k > 0 && isOneOf(roles[k], {"alpha"});
        const std::vector<double> alpha = isMarked ? raster.values.column(k) : std::vector<double>();
        if (isMarked && looksLikeAlpha(alpha)) {
            isOpaque.resize(alpha.size(), 1);
            for (std::size_t i = 0; i < alpha.size(); ++i)
                isOpaque[i] = char(isOpaque[i] != 0 && alpha[i] != 0);
            continue;
        }
        if (isMarked)
            input.notice(Phrase::format("Band {} is marked as alpha, but varies as data do, and is kept.", k + 1), {},
                         "If it is no measurement, leave it out with --keep-bands.");
        found.others.push_back(k);
    }
    if (const auto clear = std::size_t(std::ranges::count(isOpaque, 0)); clear > 0) {
        input.tell(done(Phrase::format("The alpha band is no band of the cube; it marks {} as missing.",
                                       pluralise(clear, "pixel"))));
        found.mask = Array(system::ownedBytes(std::move(isOpaque)), {raster.values.rows(), 1}, ValueType::U8);
    } else if (found.others.size() < bands) {
        input.assumptions.push_back(done("The alpha band hides nothing, and is left out."));
    }
    return found;
}

Array withBands(const Array& values, const BandIndices& bands)
{
    if (bands.size() == values.columns())
        return values;
    std::vector<BandIndices> indices;
    for (const std::size_t size : values.shape())
        indices.push_back(allIndices(size));
    indices.back() = bands;
    return values.picked(indices);
}

Array withoutBandNoData(const Array& values, const std::vector<std::string_view>& texts, Input& input)
{
    if (std::ranges::equal(texts, std::vector(texts.size(), texts[0])))
        return texts[0].empty() ? withoutUndeclaredNoData(values, input) : withoutNoData(values, toNumber(texts[0]));
    std::vector<double> marks;
    for (const std::string_view text : texts) {
        const double mark = toNumber(text).value_or(missingValue);
        marks.push_back(values.type() == ValueType::F32 ? double(float(mark)) : mark);
    }
    return values.mapped([marks](std::span<double> row) {
        for (std::size_t k = 0; k < row.size(); ++k)
            row[k] = row[k] == marks[k] ? missingValue : row[k];
    });
}

void describeBands(TensorAxis& axis, const BandItems& items, Input& input)
{
    const std::vector<std::string_view> labels = items.texts("description");
    if (std::ranges::none_of(labels, &std::string_view::empty))
        axis.labels.assign(labels.begin(), labels.end());
    if (std::vector<double> places = items.numbers("wavelength"); !places.empty()) {
        axis.widths = items.numbers("fwhm");
        setCoordinates(axis, std::move(places), items.any("axis_quantity"), items.any("wavelength_units"), input);
    } else if (places = items.numbers("central_wavelength_um"); !places.empty()) {
        axis.widths = items.numbers("fwhm_um");
        setWavelengths(axis, std::move(places), "um", input);
    } else {
        setWavelengthsFromLabels(axis, input);
    }
}

std::vector<std::size_t> colourBandsOf(const BandItems& items, std::size_t bands)
{
    std::vector<std::size_t> found;
    for (const std::string_view word : split(items.any("default_bands"), "{},"))
        if (const auto band = toInteger(word); band && *band >= 1 && std::size_t(*band) <= bands)
            found.push_back(std::size_t(*band) - 1);
    if (!found.empty())
        return found;
    const std::vector<std::string_view> roles = items.texts("colorinterp");
    for (const std::string_view colour : {"red", "green", "blue"})
        if (const auto at = std::ranges::find(roles, colour, toLower); at != roles.end())
            found.push_back(std::size_t(at - roles.begin()));
    return found.size() == 3 ? found : std::vector<std::size_t>();
}

struct NamedWavelength {
    double value;
    std::string unit;
};

std::vector<NamedWavelength> wavelengthsIn(const std::string& label)
{
    static const std::regex pattern(R"((\d+(?:\.\d+)?)[ _]?(nm|nanometer|micrometer|cm-1))"
                                    R"(|(?:^|[^a-z])(?:ex|em|wl)[ _-]?(\d{3,4}(?:\.\d+)?)(?![\d.]|[ _]?cm))");
    const std::string name = toLower(label.substr(0, 200));
    std::vector<NamedWavelength> found;
    for (std::sregex_iterator match(name.begin(), name.end(), pattern); match != std::sregex_iterator(); ++match) {
        const bool hasUnit = (*match)[1].matched;
        found.push_back({toNumber(match->str(hasUnit ? 1 : 3)).value_or(0), hasUnit ? match->str(2) : "nm"});
    }
    return found;
}

} // namespace

void setCoordinates(TensorAxis& bands, std::vector<double> places, std::string_view quantity, std::string_view unit,
                    Input& input)
{
    if (quantity.empty())
        return setWavelengths(bands, std::move(places), unit, input);
    bands.quantity = quantity;
    bands.unit = isOneOf(unit, {"unknown"}) ? "" : unit;
    bands.coordinates = std::move(places);
}

void setWavelengthsFromLabels(TensorAxis& bands, Input& input)
{
    std::vector<double> numbers;
    for (const std::string& label : bands.labels)
        numbers.push_back(toNumber(label).value_or(0));
    // Bare whole numbers from 1,700 on may be years.
    if (numbers.size() > 2 && std::ranges::is_sorted(numbers) && numbers[0] >= 350 && numbers.back() <= 2600 &&
        (numbers[0] < 1700 || numbers[0] != std::round(numbers[0]))) {
        input.assumptions.push_back({"The bands' names are numbers, which are taken as wavelengths in nm."});
        return setWavelengths(bands, numbers, "nm", input);
    }
    std::vector<std::vector<double>> lists; // For the first wavelength of each label, the second, and so on.
    std::vector<std::string> units;
    for (const std::string& label : bands.labels) {
        const std::vector<NamedWavelength> found = wavelengthsIn(label);
        if (found.empty() || (!lists.empty() && found.size() != lists.size()))
            return;
        lists.resize(found.size());
        units.resize(found.size());
        for (std::size_t i = 0; i < found.size(); ++i) {
            lists[i].push_back(found[i].value);
            units[i] = found[i].unit;
        }
    }
    // One that is the same in all is that of a laser or a filter.
    std::vector<std::size_t> varying;
    for (std::size_t i = 0; i < lists.size(); ++i)
        if (std::ranges::min(lists[i]) < std::ranges::max(lists[i]))
            varying.push_back(i);
    if (varying.size() > 1)
        input.notice("The bands have no wavelengths, since several in their names vary.", {},
                     "Give them with --wavelength-file.");
    // Under 100 nm, it is a size, or the end of a number such as 450_5.
    if (varying.size() == 1 && (!units[varying[0]].starts_with('n') || std::ranges::min(lists[varying[0]]) >= 100))
        setWavelengths(bands, lists[varying[0]], units[varying[0]], input);
}

Array withoutUndeclaredNoData(const Array& values, Input& input)
{
    using enum ValueType;
    if (std::ranges::count(std::array{I16, I32, I64, F32, F64}, values.type()) == 0)
        return values;
    // Runs of pixels from the first to the last, so that little of a mapped file is touched.
    constexpr std::size_t runs = 16;
    const std::size_t length = std::min(values.rows(), 1 + 2048 / values.columns());
    std::vector<double> sample(runs * length * values.columns());
    for (std::size_t run = 0; run < runs; ++run) {
        const std::size_t first = (values.rows() - length) * run / (runs - 1);
        values.readRows({first, first + length}, sample.data() + run * length * values.columns());
    }
    constexpr double lowestFloat = std::numeric_limits<float>::lowest();
    for (const double mark : {-9999.0, -99999.0, -32768.0, -32767.0, lowestFloat}) {
        const auto isNear = [&](double value) { return value != mark && value < mark / 2; };
        if (std::ranges::count(sample, mark) == 0 || std::ranges::any_of(sample, isNear))
            continue;
        input.tell(assumed(
            Phrase::format("The value {:g} is taken to mean missing, though the file does not declare it.", mark), {},
            "If it is a measurement, declare another no-data value in the file."));
        return withoutNoData(values, mark);
    }
    return values;
}

Tensor tensorOf(const Raster& raster, Input& input)
{
    const AlphaBands alpha = findAlpha(raster, input);
    const BandItems items(raster, alpha.others);
    Array stored = withoutBandNoData(withBands(raster.values, alpha.others), items.texts("nodata", true), input);
    if (alpha.mask)
        stored = masked(stored, *alpha.mask);
    if (raster.mask)
        stored = masked(stored, raster.mask->columns() == 1 ? *raster.mask : withBands(*raster.mask, alpha.others));

    Tensor tensor = Tensor::of(stored);
    if (!raster.outerAxes.empty()) {
        tensor.axes = {{"Row"}, {"Column"}, {"Band"}};
        for (std::size_t i = raster.outerAxes.size(); i-- > 0;)
            tensor.axes.insert(tensor.axes.begin(), {raster.outerAxes[i]});
    } else {
        tensor.place = raster.place;
        tensor.defaultBands = colourBandsOf(items, stored.columns());
    }
    tensor.valueKind = valueKindNamed(items.any("value_kind"));
    calibrate(tensor, {items.numbers("scale", 1), items.numbers("offset", 0), items.numbers("bbl", 1)}, input);
    describeBands(tensor.axes.back(), items, input);
    return tensor;
}

} // namespace spectau::io
