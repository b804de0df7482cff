#include "io/arrays/variable_axes.h"

#include "base/text.h"
#include "io/arrays/variable_values.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spectau::io {
namespace {

using AxisRole = VariableAxis::Role;

bool hasWord(std::string_view name, std::initializer_list<std::string_view> words)
{
    return std::ranges::any_of(wordsInName(name), [&](const std::string& word) { return isOneOf(word, words); });
}

/// What a vector of this name measures along the bands. Empty if the name does not say.
std::string_view quantityNamed(std::string_view name)
{
    if (hasWord(name, {"good", "bad", "fwhm", "width", "widths", "error", "errors", "uncertainty", "flag", "flags",
                       "mask", "index", "indices", "resolution", "units"}))
        return "";
    if (hasWord(name, {"wavenumber", "wavenumbers", "wn", "raman", "ramanshift"}))
        return "Wavenumber";
    if (hasWord(name, {"wavelength", "wavelengths", "wl", "wls", "wvl", "wavel", "lambda"}) ||
        isOneOf(name, {"wave", "waves", "band_centers", "band_centres", "bandcenters"}))
        return "Wavelength";
    return toLower(name).ends_with("energy") || hasWord(name, {"energies", "loss"}) ? "Energy" : "";
}

/// The first word that tells decides, so "pixels_per_line" are columns.
AxisRole roleNamed(std::string_view name)
{
    for (const std::string& word : wordsInName(name)) {
        if (isOneOf(word, {"em", "emission", "emax"}))
            return AxisRole::Emission;
        if (isOneOf(word, {"ex", "excitation", "exax"}))
            return AxisRole::Excitation;
        if (isOneOf(word, {"band", "bands", "nbands", "channel", "channels", "spectral", "frequency", "mz"}))
            return AxisRole::Band;
        if (isOneOf(word, {"y", "ydim", "ny", "lat", "latitude", "rlat", "row", "rows", "nrows", "line", "lines",
                           "scans", "nscan", "scanline", "downtrack", "along", "alongtrack", "northing", "south"}))
            return AxisRole::Row;
        if (isOneOf(word, {"x", "xdim", "nx", "lon", "longitude", "rlon", "col", "cols", "ncols", "column", "columns",
                           "pixel", "pixels", "crosstrack", "cross", "across", "easting", "west"}))
            return AxisRole::Column;
    }
    if (isOneOf(name, {"sample", "samples"}))
        return AxisRole::Column;
    return isOneOf(name, {"c"}) || !quantityNamed(name).empty() ? AxisRole::Band : AxisRole::Unknown;
}

/// A vector that may describe an axis: another variable, or an attribute of the data.
struct AxisVector {
    std::string name; ///< Without its path.
    std::string path;
    std::string dimension;
    std::string unit;
    std::vector<double> values;
};

std::string unitIn(const VariableAttribute* attribute)
{
    const std::string_view unit = attribute ? trimmed(attribute->text) : "";
    return isOneOf(unit, {"1", "none", "<undefined>", "unknown"}) ? "" : std::string(unit);
}

AxisVector vectorOf(const Variable& variable)
{
    const std::vector<VariableAxis>& axes = variable.description.axes;
    return {std::string(variable.ownName()), variable.name, axes.size() == 1 ? axes[0].dimension : "",
            unitIn(variable.attribute({"units", "unit"})),
            (scaleCount(variable) == 1 ? scaled(variable.values, variable) : variable.values).toVector()};
}

/// Those of the data's own struct or group come first.
std::vector<AxisVector> vectorsBeside(const Variable& data, const Variables& variables)
{
    std::vector<AxisVector> vectors;
    for (const auto& [name, attribute] : data.description.attributes)
        if (attribute.numbers.size() > 1)
            vectors.push_back({name, data.name, "",
                               unitIn(data.attribute({toLower(name) + "_units", "wavelength_units"})),
                               attribute.numbers});
    for (const Variable& variable : variables)
        if (const Shape& shape = variable.values.shape(); !variable.read && !shape.empty() &&
                                                          variable.size() == std::ranges::max(shape) &&
                                                          variable.size() <= std::ranges::max(data.values.shape()) + 1)
            vectors.push_back(vectorOf(variable));
    std::erase_if(vectors, [](const AxisVector& vector) {
        return vector.values.empty() ||
               !std::ranges::all_of(vector.values, [](double value) { return std::isfinite(value); });
    });
    std::ranges::stable_sort(vectors, std::greater(), [&](const AxisVector& vector) {
        const std::string_view shared(data.name.begin(), std::ranges::mismatch(data.name, vector.path).in1);
        return shared.find_last_of("./") + 1;
    });
    return vectors;
}

struct DescribedAxis : VariableAxis {
    std::size_t size;
};

std::vector<DescribedAxis> axesOf(const Variable& variable, const Shape& shape)
{
    std::vector<DescribedAxis> axes;
    for (std::size_t k = 0; k < shape.size(); ++k) {
        VariableAxis axis;
        if (variable.description.axes.size() == shape.size())
            axis = variable.description.axes[k];
        if (axis.role == AxisRole::Unknown)
            axis.role = roleNamed(axis.name);
        axes.push_back({axis, shape[k]});
    }
    return axes;
}

/// Without a unit, a band's coordinate is more often its number than its wavelength.
bool areBandNumbers(const std::vector<double>& values)
{
    return std::ranges::min(values) < 100 || (values.size() > 1 && std::abs(values[1] - values[0]) == 1);
}

class AxisArranger {
public:
    AxisArranger(Array array, const Variable& variable, const Variables& variables, Input& input)
        : m_array(std::move(array)), m_variable(variable), m_vectors(vectorsBeside(variable, variables)),
          m_axes(axesOf(variable, m_array.shape())), m_input(input)
    {
    }

    ArrangedTensor arrange()
    {
        dropSingleAxes();
        findFluorescenceAxes();
        if (only(AxisRole::Sample) || (only(AxisRole::Emission) && only(AxisRole::Excitation)))
            return {samplesAndModes()};
        const std::optional<std::size_t> bands = findBands();
        if (!bands)
            return {Tensor::of(m_array)};
        m_axes[*bands].role = AxisRole::Band;
        ArrangedTensor made{Tensor::of(withBandsLast(*bands))};
        labelBands(made, m_axes[*bands]);
        return made;
    }

private:
    using AxisTest = std::function<bool(const DescribedAxis&)>;

    /// The axis that passes, if just one does.
    [[nodiscard]] std::optional<std::size_t> only(const AxisTest& test) const
    {
        if (std::ranges::count_if(m_axes, test) != 1)
            return std::nullopt;
        return std::size_t(std::ranges::find_if(m_axes, test) - m_axes.begin());
    }

    [[nodiscard]] std::optional<std::size_t> only(AxisRole role) const
    {
        return only([role](const DescribedAxis& axis) { return axis.role == role; });
    }

    [[nodiscard]] static bool isSpatial(const DescribedAxis& axis)
    {
        return axis.role == AxisRole::Row || axis.role == AxisRole::Column;
    }

    /// Microscopes and climate models write every axis that they know of, such as one time and one depth.
    void dropSingleAxes()
    {
        if (std::ranges::none_of(m_axes, isSpatial))
            return;
        for (const AxisRole role : {AxisRole::Unknown, AxisRole::Band})
            for (std::size_t k = m_axes.size(); k-- > 0 && m_axes.size() > 3;)
                if (m_axes[k].size == 1 && m_axes[k].role == role)
                    m_axes.erase(m_axes.begin() + std::ptrdiff_t(k));
        Shape shape(m_axes.size());
        std::ranges::transform(m_axes, shape.begin(), &DescribedAxis::size);
        if (shape != m_array.shape())
            m_array = m_array.reshaped(shape);
    }

    /// The coordinates that the file ties to an axis. The edges of bins give their centres.
    [[nodiscard]] std::optional<AxisVector> scaleOf(const DescribedAxis& axis) const
    {
        const auto found = std::ranges::find(m_vectors, axis.dimension, &AxisVector::path);
        if (found == m_vectors.end())
            return std::nullopt;
        AxisVector scale = *found;
        if (scale.values.size() == axis.size + 1) {
            for (std::size_t k = 0; k < axis.size; ++k)
                scale.values[k] = std::midpoint(scale.values[k], scale.values[k + 1]);
            scale.values.pop_back();
        }
        scale.name = axis.name;
        return scale.values.size() == axis.size ? std::optional(scale) : std::nullopt;
    }

    /// A vector for this axis whose name passes. One on the axis's own dimension goes before one that is just as long.
    [[nodiscard]] const AxisVector* vectorFor(const DescribedAxis& axis,
                                              const std::function<bool(std::string_view)>& isWanted) const
    {
        const AxisVector* found = nullptr;
        for (const AxisVector& vector : m_vectors) {
            if (vector.values.size() != axis.size || isSpatial(axis) || !isWanted(vector.name))
                continue;
            if (!axis.dimension.empty() && vector.dimension == axis.dimension)
                return &vector;
            if (!found && (axis.role == AxisRole::Band || axis.dimension.empty() || vector.dimension.empty()))
                found = &vector;
        }
        return found;
    }

    [[nodiscard]] std::optional<AxisVector> spectralVectorFor(const DescribedAxis& axis) const
    {
        const std::optional<AxisVector> scale = scaleOf(axis);
        // The depths of a stack are lengths too.
        const bool isNamedBands = roleNamed(axis.name) != AxisRole::Unknown ||
                                  (axis.role == AxisRole::Band && isOneOf(axis.name, {"", "<undefined>"}));
        const std::optional<SpectralUnit> unit = scale ? spectralUnitOf(scale->unit) : std::nullopt;
        if (scale && (!quantityNamed(axis.name).empty() || (unit && (isNamedBands || unit->unit != "nm"))))
            return scale;
        for (const std::string_view quantity : {"Wavelength", "Wavenumber", "Energy"})
            if (const AxisVector* vector =
                    vectorFor(axis, [&](std::string_view name) { return quantityNamed(name) == quantity; }))
                return *vector;
        const bool isUnlabelled = scale && isNamedBands && scale->unit.empty();
        return isUnlabelled && !areBandNumbers(scale->values) ? scale : std::nullopt;
    }

    [[nodiscard]] const AxisVector* fluorescenceVectorFor(const DescribedAxis& axis, AxisRole role) const
    {
        return vectorFor(axis, [role](std::string_view name) { return roleNamed(name) == role; });
    }

    /// Toolboxes keep the wavelengths beside the array, as Em and Ex. Its usual order is tried first.
    void findFluorescenceAxes()
    {
        if (m_axes.size() < 3 || (only(AxisRole::Emission) && only(AxisRole::Excitation)))
            return;
        for (const auto& [emission, excitation] : {std::pair(1U, 2U), {2, 1}, {0, 1}, {1, 0}, {0, 2}, {2, 0}}) {
            if (fluorescenceVectorFor(m_axes[emission], AxisRole::Emission) &&
                fluorescenceVectorFor(m_axes[excitation], AxisRole::Excitation)) {
                m_axes[emission].role = AxisRole::Emission;
                m_axes[excitation].role = AxisRole::Excitation;
                return;
            }
        }
    }

    [[nodiscard]] Tensor samplesAndModes() const
    {
        Tensor tensor = Tensor::of(m_array);
        tensor.isImage = false;
        bool hasSamples = false;
        for (std::size_t k = 0; k < m_axes.size(); ++k) {
            const DescribedAxis& axis = m_axes[k];
            TensorAxis& made = tensor.axes[k];
            const std::optional<AxisVector> scale = scaleOf(axis);
            if (axis.role == AxisRole::Emission || axis.role == AxisRole::Excitation) {
                const std::string name = axis.role == AxisRole::Emission ? "Emission" : "Excitation";
                made = {name, name + " wavelength", "nm"};
                if (const AxisVector* vector = scale ? &*scale : fluorescenceVectorFor(axis, axis.role))
                    made.coordinates = vector->values;
            } else if (!std::exchange(hasSamples, true)) {
                made = {"Sample"};
            } else {
                made = {fmt::format("Mode {} index", k + 1)};
                if (scale)
                    made = {made.name, axis.name.empty() ? fmt::format("Mode {}", k + 1) : axis.name, scale->unit,
                            scale->values};
            }
        }
        return tensor;
    }

    [[nodiscard]] std::optional<std::size_t> findBands() const
    {
        if (const auto named = only(AxisRole::Band))
            return named;
        if (m_axes.size() != 3)
            return std::nullopt;
        if (const auto other = only(std::not_fn(isSpatial)))
            return other;
        const AxisTest hasSpectralVector = [&](const DescribedAxis& axis) {
            return !isSpatial(axis) && spectralVectorFor(axis);
        };
        const AxisTest hasOwnScales = [&](const DescribedAxis& axis) {
            return axis.size > 1 && axis.size == scaleCount(m_variable);
        };
        for (const AxisTest& test : {hasSpectralVector, hasOwnScales})
            if (const auto found = test(m_axes[2]) ? std::optional<std::size_t>(2) : only(test))
                return found;

        const bool isInDoubt = isSpatial(m_axes[2]) || std::ranges::any_of(m_axes, hasSpectralVector);
        (isInDoubt ? m_input.notices : m_input.assumptions)
            .push_back({.cause = "The file does not settle which axis has the bands, so the last is taken.",
                        .remedy = "If that is wrong, set --axes."});
        return 2;
    }

    [[nodiscard]] Array withBandsLast(std::size_t bands) const
    {
        std::vector<std::size_t> order(m_axes.size());
        std::iota(order.begin(), order.end(), 0);
        std::erase(order, bands);
        if (order.size() == 2 && m_axes[order[0]].role == AxisRole::Column && m_axes[order[1]].role == AxisRole::Row)
            std::swap(order[0], order[1]);
        order.push_back(bands);
        if (std::ranges::is_sorted(order))
            return m_array;
        std::vector<std::string> names;
        names.reserve(order.size());
        for (const std::size_t k : order)
            names.push_back(m_axes[k].name.empty() ? std::to_string(k + 1) : m_axes[k].name);
        m_input.assumptions.push_back(
            {Phrase::format("Going by the file's description, its axes are put in the order {}, with the bands last.",
                            joined(names, ", "))});
        return m_array.permuted(order);
    }

    void labelBands(ArrangedTensor& made, const DescribedAxis& axis) const
    {
        const auto isQuality = [](std::string_view name) {
            return isOneOf(name, {"good_wavelengths", "good_bands", "bbl"});
        };
        if (const AxisVector* good = vectorFor(axis, isQuality))
            made.good = good->values;
        const std::optional<AxisVector> vector = spectralVectorFor(axis);
        if (!vector)
            return;
        TensorAxis& bands = made.tensor.axes.back();
        bands.name = "Band";
        if (const AxisVector* widths = vectorFor(axis, [](std::string_view name) { return hasWord(name, {"fwhm"}); });
            widths && (widths->unit.empty() || widths->unit == vector->unit))
            bands.widths = widths->values;
        const std::string_view quantity = quantityNamed(vector->name);
        if (quantity == "Energy")
            bands = {"Band", "Energy", vector->unit, vector->values, bands.widths};
        else
            setWavelengths(bands, vector->values,
                           quantity == "Wavenumber" && vector->unit.empty() ? "cm-1" : vector->unit, m_input);
    }

    Array m_array;
    const Variable& m_variable;
    std::vector<AxisVector> m_vectors;
    std::vector<DescribedAxis> m_axes;
    Input& m_input;
};

} // namespace

std::vector<std::string> wordsInName(std::string_view name)
{
    const auto isLower = [](char c) { return c >= 'a' && c <= 'z'; };
    const auto isUpper = [](char c) { return c >= 'A' && c <= 'Z'; };
    std::string spaced;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (i > 0 && isUpper(name[i]) && isLower(name[i - 1]))
            spaced += ' ';
        spaced += isLower(name[i]) || isUpper(name[i]) ? name[i] : ' ';
    }
    spaced = toLower(spaced);
    const std::vector<std::string_view> words = split(spaced, " ");
    return {words.begin(), words.end()};
}

bool hasNamedBands(const Variable& variable)
{
    return std::ranges::any_of(axesOf(variable, variable.values.shape()),
                               [](const DescribedAxis& axis) { return axis.role == AxisRole::Band && axis.size > 4; });
}

ArrangedTensor arranged(const Array& array, const Variable& variable, const Variables& variables, Input& input)
{
    return AxisArranger(array, variable, variables, input).arrange();
}

} // namespace spectau::io
