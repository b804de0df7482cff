#include "analyses/ntf/tables.h"

#include "analyses/common/analysis.h"
#include "analyses/common/observations.h"
#include "analyses/cube/model.h"
#include "base/large_arrays.h"
#include "base/text.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau::ntf {
namespace {

struct Component {
    double weight;
    std::vector<std::vector<double>> profiles; ///< One of length 1 for each mode, at the original indices.
    std::string name = {};
    double length = 1; ///< What the last profile is shown with, and the map divided by.
};

double lengthOf(const std::vector<double>& profile)
{
    double squares = 0;
    for (const double value : profile)
        squares += std::isnan(value) ? 0 : value * value;
    return std::sqrt(squares);
}

std::vector<Component> componentsOf(const Problem& problem, const Factors& factors, const Presenting& presenting)
{
    const std::size_t rank = factors[0].size() / problem.shape[0];
    std::vector<Component> components(rank, {problem.rms, {}});
    for (std::size_t r = 0; r < rank; ++r) {
        for (std::size_t mode = 0; mode < factors.size(); ++mode) {
            std::vector<double> profile(problem.shape[mode]);
            for (std::size_t i = 0; i < profile.size(); ++i)
                profile[i] = factors[mode][i * rank + r];
            const double norm = lengthOf(profile);
            // The solver keeps entries above a tiny floor, so that they can grow again. At the end that floor is zero.
            for (double& value : profile)
                value = norm > 0 ? (std::abs(value) < 1e-10 * std::max(norm, 0.1) ? 0 : value / norm)
                                 : value + 1 / std::sqrt(double(profile.size()));
            components[r].weight *= norm;
            components[r].profiles.push_back(expanded(profile, problem.kept[mode], problem.fullShape[mode]));
            components[r].length = presenting.keepsSpectra && norm > 0 ? norm * problem.rms : 1;
        }
        components[r].name = r < presenting.names.size() ? presenting.names[r] : "";
    }
    std::ranges::stable_sort(std::span(components).subspan(presenting.names.size()), std::greater(),
                             &Component::weight);
    return components;
}

std::vector<std::vector<double>> profilesOf(const std::vector<Component>& components, std::size_t mode)
{
    std::vector<std::vector<double>> profiles;
    profiles.reserve(components.size());
    for (const Component& component : components) {
        const bool isLast = mode + 1 == component.profiles.size();
        for (double& value : profiles.emplace_back(component.profiles[mode]))
            value *= isLast ? component.length : 1;
    }
    return profiles;
}

/// The maps carry the weights, so that the model is the sum of map × spectrum.
Array mapsOf(const std::vector<Component>& components, const Shape& shape)
{
    std::vector<float> maps = largeVector<float>(components.size() * shape[0] * shape[1]);
    const std::vector<double> one{1};
    auto next = maps.begin();
    for (const Component& component : components) {
        const std::vector<double>& acrosses = component.profiles.size() == 3 ? component.profiles[1] : one;
        for (const double down : component.profiles[0])
            next = std::ranges::transform(acrosses, next,
                                          [scale = component.weight / component.length * down](double across) {
                                              return float(scale * across);
                                          })
                       .out;
    }
    return {std::move(maps), {components.size(), shape[0], shape[1]}};
}

ResultTable spectraOf(const std::vector<Component>& components, const TensorAxis& axis, std::size_t bands)
{
    return TableBuilder("spectra", "Spectra")
        .ids("band", "Band", Labels::numbered(bands))
        .column("wavelength", axis.unit.empty() ? "Wavelength" : fmt::format("{} ({})", axis.quantity, axis.unit),
                axis.coordinates.empty() ? std::vector(bands, missingValue) : axis.coordinates)
        .numberedColumns("c", "Component ", profilesOf(components, components[0].profiles.size() - 1))
        .build();
}

ResultTable factorOf(const Dataset& dataset, const std::vector<Component>& components, std::size_t mode)
{
    const auto* table = std::get_if<Table>(&dataset);
    const std::string axis = table ? (mode == 0 ? "Row" : "Column") : std::get<Tensor>(dataset).axes[mode].name;
    const Labels ids =
        table ? (mode == 0 ? table->ids : table->names) : Labels::numbered(components[0].profiles[mode].size());
    return TableBuilder(fmt::format("factor_{}", mode + 1), fmt::format("Factor {}: {}", mode + 1, toLower(axis)))
        .ids("index", axis, ids)
        .numberedColumns("c", "Component ", profilesOf(components, mode))
        .build(ValueType::F32);
}

/// Each component's intensity in each sample at its own peak, in the data's unit; and where that peak lies.
void addPeaks(Result& result, const Tensor& tensor, const std::vector<Component>& components)
{
    std::vector<std::vector<double>> intensities;
    std::vector<std::vector<double>> places(tensor.axes.size());
    for (const Component& component : components) {
        double height = component.weight;
        for (std::size_t mode = 1; mode < places.size(); ++mode) {
            const std::vector<double>& profile = component.profiles[mode];
            const auto peak =
                std::ranges::max_element(profile, {}, [](double value) { return std::isnan(value) ? 0 : value; });
            const auto index = std::size_t(peak - profile.begin());
            const std::vector<double>& coordinates = tensor.axes[mode].coordinates;
            height *= *peak;
            places[mode].push_back(coordinates.empty() ? double(index + 1) : coordinates[index]);
        }
        for (double& score : intensities.emplace_back(component.profiles[0]))
            score *= height;
    }
    const std::vector<std::string>& names = tensor.axes[0].labels;
    result.tables.push_back(
        TableBuilder("fmax", "Fmax")
            .ids("sample", "Sample", names.empty() ? Labels::numbered(intensities[0].size()) : Labels(names))
            .numberedColumns("c", "Component ", intensities)
            .build());
    TableBuilder peaks("peaks", "Peaks");
    peaks.ids("component", "Component", Labels::numbered(components.size()));
    for (std::size_t mode = 1; mode < places.size(); ++mode) {
        const TensorAxis& axis = tensor.axes[mode];
        peaks.column(fmt::format("mode_{}", mode + 1),
                     axis.unit.empty() ? axis.name : fmt::format("{} ({})", axis.name, axis.unit), places[mode]);
    }
    result.tables.push_back(peaks.build());
}

} // namespace

Result tabulate(const Dataset& dataset, const Problem& problem, const Solution& solution, const Presenting& presenting)
{
    const auto* tensor = std::get_if<Tensor>(&dataset);
    const Shape& shape = cellsOf(dataset).shape();
    const std::vector<Component> components = componentsOf(problem, solution.factors, presenting);
    std::vector<double> weights(components.size());
    std::ranges::transform(components, weights.begin(), &Component::weight);

    Result result{{{"rank", "Components", std::int64_t(components.size())},
                   {"relative_error", "Relative error", solution.error}}};
    TableBuilder builder("weights", "Weights");
    builder.ids("component", "Component", Labels::numbered(weights.size())).column("weight", "Weight", weights);
    if (!presenting.names.empty()) {
        std::ranges::transform(components, std::back_inserter(result.names), &Component::name);
        builder.text("name", "In the library", result.names);
    }
    result.tables.push_back(builder.build());
    if (shape.size() == 3) {
        result.tables.push_back(spectraOf(components, tensor->axes[2], shape[2]));
        result.arrays.push_back({"maps", mapsOf(components, shape)});
        if (problem.shape.size() == 2)
            result.arrays.push_back({"fractions", cube::fractionsOf(result.array("maps"))});
    }
    for (std::size_t mode = 0; mode < shape.size() && problem.shape.size() == shape.size(); ++mode)
        result.tables.push_back(factorOf(dataset, components, mode));
    if (tensor && !tensor->isImage && problem.shape.size() == shape.size())
        addPeaks(result, *tensor, components);

    const double least = 1e-7 * std::ranges::max(weights);
    const auto dead = std::size_t(std::ranges::count_if(std::span(weights).subspan(presenting.names.size()),
                                                        [&](double weight) { return weight < least; }));
    if (dead > 0)
        result.warnings.push_back(
            {Phrase::format("{} came out empty; a lower --rank fits as well.", pluralise(dead, "component")), "rank"});
    if (const std::size_t missing = elementCount(shape) - problem.observed; missing > 0)
        result.warnings.push_back(
            done(Phrase::format("The fit and its error leave out {}.", pluralise(missing, "missing value"))));
    return result;
}

void addHistory(Result& result, const Solution& solution, const std::vector<double>& errorsOfStarts)
{
    result.summary.push_back(
        {"iterations", solution.errors.size() > 1 ? "Iterations" : "", std::int64_t(solution.errors.size())});
    result.summary.push_back(
        {"restarts", errorsOfStarts.size() > 1 ? "Starts" : "", std::int64_t(errorsOfStarts.size())});
    result.tables.push_back(TableBuilder("convergence", "Error after each sweep")
                                .ids("sweep", "Iteration", Labels::numbered(solution.errors.size()))
                                .column("relative_error", "Relative error", solution.errors)
                                .build());
    result.tables.push_back(TableBuilder("restarts", "Error of each start")
                                .ids("restart", "Start", Labels::numbered(errorsOfStarts.size()))
                                .column("relative_error", "Relative error", errorsOfStarts)
                                .build());
}

} // namespace spectau::ntf
