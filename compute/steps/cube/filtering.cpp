// The steps that work along the neighbouring bands of each spectrum. None of them runs across a gap between bands.

#include "base/text.h"
#include "numerics/preprocessing.h"
#include "steps/cube/cube_steps.h"
#include "steps/cube/each_spectrum.h"
#include "steps/steps.h"

#include <numeric>

namespace spectau::steps {
namespace {

/// `change` gets the place of each run among the runs, and its values.
template <typename Change>
Tensor withEachRun(const Tensor& tensor, const Ranges& runs, Effects& effects, Change change)
{
    if (runs.size() > 1)
        effects.remark = fmt::format("In {} runs of bands, apart at the gaps", runs.size());
    return withEachSpectrum(tensor, runs, [=](std::span<double> spectrum) {
        for (std::size_t r = 0; r < runs.size(); ++r)
            change(r, spectrum.subspan(runs[r].begin, runs[r].size()));
    });
}

struct Smoothing {
    struct Polynomial {
        std::size_t window, order, derivative;
    };

    std::string text;

    void describe(Describer& describer)
    {
        describer
            .add(text, {"savgol", "Window, order, derivative",
                        "Savitzky-Golay: an odd number of bands, the order of the polynomial, and any derivative, such "
                        "as 11,2 or 15,2,1. A derivative is per band"})
            .unset("none");
    }

    /// Throws UsageError.
    [[nodiscard]] Polynomial polynomial() const
    {
        std::vector<std::int64_t> numbers;
        for (const std::string_view part : split(text, ",; "))
            numbers.push_back(toInteger(part).value_or(-1));
        if (numbers.size() < 2 || numbers.size() > 3 || std::ranges::min(numbers) < 0)
            throw UsageError("--savgol needs a window, an order and any derivative, such as 11,2 or 15,2,1, not {}",
                             inQuotes(text));
        numbers.resize(3);
        const Polynomial given{std::size_t(numbers[0]), std::size_t(numbers[1]), std::size_t(numbers[2])};
        if (given.window % 2 == 0 || given.window <= given.order)
            throw UsageError("the window of --savgol must be odd, and longer than the order; it is {}", given.window);
        if (given.order > 10)
            throw UsageError("the order of --savgol can be at most 10; it is {}", given.order);
        if (given.derivative > given.order)
            throw UsageError("derivative {0} of --savgol needs an order of at least {0}; it is {1}", given.derivative,
                             given.order);
        return given;
    }

    [[nodiscard]] std::string sentence() const
    {
        if (text.empty())
            return {};
        const auto [window, order, derivative] = polynomial();
        const std::string filter = fmt::format("a Savitzky-Golay filter of {} bands and order {}", window, order);
        return derivative == 0 ? "Each spectrum was smoothed by " + filter
                               : fmt::format("Derivative {} of each spectrum was taken by {}", derivative, filter);
    }
};

std::optional<Tensor> smooth(const Tensor& tensor, const Smoothing& parameters, Effects& effects)
{
    if (parameters.text.empty())
        return std::nullopt;
    const auto [window, order, derivative] = parameters.polynomial();
    const Ranges runs = runsOfBands(tensor);
    if (const std::size_t longest = std::ranges::max(runs, {}, &Range::size).size(); window > longest)
        throw InputError("the window of --savgol is {} bands, and {} only {}", window,
                         longest == tensor.values.columns() ? "a spectrum has" : "the longest run with no gap has",
                         longest)
            .withRemedy("choose a shorter window");
    // A run that is shorter than the window gets the longest that fits, or no value if that has no such derivative.
    std::vector<std::optional<numerics::SavitzkyGolay>> filters;
    for (const Range run : runs) {
        const std::size_t fitting = std::min(window, (run.size() - 1) | 1);
        filters.emplace_back();
        if (derivative < fitting)
            filters.back().emplace(fitting, std::min(order, fitting - 1), derivative);
    }
    Tensor made = withEachRun(tensor, runs, effects, [filters](std::size_t run, std::span<double> values) {
        if (filters[run])
            filters[run]->apply(values);
        else
            std::ranges::fill(values, missingValue);
    });
    made.valueKind = derivative > 0 ? ValueKind::Derivative : tensor.valueKind;
    return made;
}

struct Baseline {
    bool enabled = false;
    std::optional<double> smoothness;
    double asymmetry = 0.01;

    void describe(Describer& describer)
    {
        describer.add(enabled, {"baseline", "Subtract the baseline",
                                "Subtract the smooth curve under each spectrum's peaks, by asymmetric least squares"});
        describer
            .add(smoothness,
                 {"baseline-smoothness", "Smoothness λ",
                  "A larger one is stiffer. By default it is (bands / 30)⁴, which is about 10⁶ for 1,000 bands"})
            .range(1e-3, 1e12)
            .unset("automatic")
            .onlyWith("baseline", {"true"});
        describer.add(asymmetry, {"baseline-asymmetry", "Asymmetry p", "The weight of the values above the baseline"})
            .between(0, 1)
            .onlyWith("baseline", {"true"});
    }

    [[nodiscard]] std::string sentence() const
    {
        return enabled ? fmt::format("A baseline was subtracted by asymmetric least squares (λ = {}, p = {:g})",
                                     smoothness ? fmt::format("{:g}", *smoothness) : "(bands / 30)⁴", asymmetry)
                       : "";
    }
};

std::optional<Tensor> removeBaseline(const Tensor& tensor, const Baseline& parameters, Effects& effects)
{
    if (!parameters.enabled)
        return std::nullopt;
    const double smoothness =
        parameters.smoothness.value_or(std::pow(std::max(double(tensor.values.columns()) / 30, 1.0), 4));
    effects.fields.push_back({"baseline_lambda", parameters.smoothness ? "" : "Smoothness", smoothness});
    Tensor made = withEachRun(tensor, runsOfBands(tensor), effects, [=](std::size_t, std::span<double> values) {
        numerics::subtractBaseline(values, smoothness, parameters.asymmetry);
    });
    made.valueKind = tensor.valueKind == ValueKind::Reflectance ? ValueKind::Unknown : tensor.valueKind;
    return made;
}

struct Continuum {
    bool enabled = false;

    void describe(Describer& describer)
    {
        describer.add(enabled, {"continuum", "Remove the continuum",
                                "Divide each spectrum by its upper convex hull, which leaves its absorption features"});
    }

    [[nodiscard]] std::string sentence() const
    {
        return enabled ? "Each spectrum was divided by its continuum, the upper convex hull" : "";
    }
};

std::optional<Tensor> removeContinuum(const Tensor& tensor, const Continuum& parameters, Effects& effects)
{
    if (!parameters.enabled)
        return std::nullopt;
    const std::vector<double> spectrum = tensor.values.row(tensor.values.rows() / 2);
    if (std::size_t(std::ranges::count_if(spectrum, [](double value) { return value < 0; })) > spectrum.size() / 10)
        effects.warnings.push_back(
            {"Many values are negative, and where the continuum is too, a band is left with no value.", "continuum",
             "Remove it from reflectances, before any other step."});
    std::vector<double> places = tensor.axes.back().coordinates;
    if (places.empty()) {
        places.resize(tensor.values.columns());
        std::iota(places.begin(), places.end(), 0);
    }
    const Ranges runs = runsOfBands(tensor);
    Tensor made = withEachRun(tensor, runs, effects, [places, runs](std::size_t run, std::span<double> values) {
        numerics::divideByHull(values, std::span(places).subspan(runs[run].begin, values.size()));
    });
    made.valueKind = ValueKind::Normalised;
    return made;
}

struct Spikes {
    bool enabled = false;
    double threshold = 8;

    void describe(Describer& describer)
    {
        describer.add(enabled,
                      {"despike", "Remove spikes",
                       "Replace spikes of one or two bands, such as cosmic rays, by a line between their neighbours"});
        describer
            .add(threshold,
                 {"spike-threshold", "Times the noise", "How far a spike stands out from the median of five bands"})
            .range(1, 1000)
            .onlyWith("despike", {"true"});
    }

    [[nodiscard]] std::string sentence() const
    {
        return enabled
                   ? fmt::format("Spikes of over {:g} times the noise were replaced by linear interpolation", threshold)
                   : "";
    }
};

std::optional<Tensor> despike(const Tensor& tensor, const Spikes& parameters, Effects& effects)
{
    if (!parameters.enabled)
        return std::nullopt;
    return withEachRun(tensor, runsOfBands(tensor), effects, [=](std::size_t, std::span<double> values) {
        numerics::removeSpikes(values, parameters.threshold);
    });
}

struct Resampling {
    std::string grid;

    void describe(Describer& describer)
    {
        describer
            .add(grid, {"resample", "First, step, last",
                        "Interpolate each spectrum linearly on to these wavelengths, such as 400,5,1000; or give the "
                        "step alone, or four or more wavelengths"})
            .unset("as they are");
    }

    [[nodiscard]] std::string sentence() const
    {
        if (const std::size_t count = split(grid, ",;: ").size(); count > 3)
            return fmt::format("The spectra were interpolated linearly on to {} given wavelengths", count);
        return grid.empty() ? "" : fmt::format("The spectra were interpolated linearly on to the grid {}", grid);
    }
};

/// A step alone gives its multiples within the axis, in the axis's direction.
std::vector<double> gridFor(const std::string& text, const TensorAxis& axis)
{
    std::vector<double> numbers;
    for (const std::string_view part : split(text, ",;: "))
        numbers.push_back(toNumber(part).value_or(missingValue));
    if (numbers.size() > 3 && std::ranges::all_of(numbers, [](double place) { return std::isfinite(place); }))
        return numbers;
    if (numbers.size() == 1 && numbers[0] > 0) {
        const auto [low, high] = std::ranges::minmax(axis.coordinates);
        const double step = numbers[0];
        numbers = {std::ceil(low / step - 1e-9) * step, step, std::floor(high / step + 1e-9) * step};
        if (axis.coordinates.back() < axis.coordinates.front())
            std::swap(numbers[0], numbers[2]);
    }
    const double steps = numbers.size() == 3 ? std::abs((numbers[2] - numbers[0]) / numbers[1]) : missingValue;
    if (!(steps >= 1 && steps < 1e6))
        throw UsageError("--resample needs the first wavelength, the step and the last, such as 400,5,1000, not {}",
                         inQuotes(text));
    std::vector<double> places(std::size_t(steps + 1e-9) + 1);
    for (std::size_t k = 0; k < places.size(); ++k)
        places[k] = numbers[0] + std::copysign(double(k) * numbers[1], numbers[2] - numbers[0]);
    return places;
}

/// A place between two neighbouring bands.
struct Between {
    std::size_t first = 0, second = 0;
    double share = missingValue; ///< Of the way to the second. Missing in a gap, and beyond the ends.

    static Between of(double place, const std::vector<double>& places, const Ranges& runs)
    {
        for (const Range run : runs) {
            for (std::size_t k = run.begin; k < run.end; ++k) {
                if (std::abs(places[k] - place) <= 1e-9 * std::abs(place))
                    return {k, k, 0};
                if (k > run.begin && (places[k] - place) * (places[k - 1] - place) < 0 &&
                    std::abs(places[k - 1] - place) > 1e-9 * std::abs(place))
                    return {k - 1, k, (place - places[k - 1]) / (places[k] - places[k - 1])};
            }
        }
        return {};
    }
};

std::optional<Tensor> resample(const Tensor& tensor, const Resampling& parameters, Effects& effects)
{
    if (parameters.grid.empty())
        return std::nullopt;
    const TensorAxis& axis = tensor.axes.back();
    if (axis.coordinates.empty())
        throw InputError("--resample needs wavelengths, and the bands have none")
            .withRemedy("give them with --wavelengths");
    const std::vector<double> places = gridFor(parameters.grid, axis);
    const Ranges runs = runsOfBands(tensor);
    std::vector<Between> sources(places.size());
    std::ranges::transform(places, sources.begin(),
                           [&](double place) { return Between::of(place, axis.coordinates, runs); });
    const auto lacking =
        std::size_t(std::ranges::count_if(sources, [](Between each) { return std::isnan(each.share); }));
    if (lacking == places.size())
        throw InputError("no wavelength of --resample lies among the bands, which run from {:g} to {:g} {}",
                         axis.coordinates.front(), axis.coordinates.back(), axis.unit);
    if (lacking > 0)
        effects.warnings.push_back(
            done(Phrase::format("After resampling, {} in a gap or beyond the ends, with no value.",
                                pluralise(lacking, "band lies", "bands lie"))));
    Shape shape = tensor.values.shape();
    shape.back() = places.size();
    Tensor made = withValues(tensor, Array::computed(shape, [values = tensor.values, sources](Range rows, double* out) {
                                 values.forEachRow(rows, [&](std::size_t, std::span<double> row) {
                                     for (const auto& [first, second, share] : sources)
                                         *out++ = row[first] + share * (row[second] - row[first]);
                                 });
                             }));
    made.axes.back() = {axis.name, axis.quantity, axis.unit, places};
    made.defaultBands.clear();
    return made;
}

} // namespace

Step savitzkyGolay()
{
    return ofSpectra(
        Step{"savgol", "Smooth or derive (Savitzky-Golay)", Kind::Cube, {{"savgol", "11,2,0"}}}.with(smooth));
}

Step baselineRemoval()
{
    return ofSpectra(
        Step{"baseline", "Subtract the baseline", Kind::Cube, {{"baseline", "true"}}}.with(removeBaseline));
}

Step continuumRemoval()
{
    return ofSpectra(
        Step{"continuum", "Remove the continuum", Kind::Cube, {{"continuum", "true"}}}.with(removeContinuum));
}

Step despiking()
{
    return ofSpectra(Step{"despike", "Remove spikes", Kind::Cube, {{"despike", "true"}}}.with(despike));
}

Step resampling()
{
    return ofSpectra(Step{"resample", "Resample", Kind::Cube, {}, true}.with(resample));
}

} // namespace spectau::steps
