#include "ntf/tables.h"

#include "analysis/observations.h"
#include "base/text.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace spectau::ntf {
namespace {

struct Component {
    double weight;
    std::vector<std::vector<double>> profiles; ///< One of length 1 for each mode, at the original indices.
};

std::vector<Component> componentsOf(const Problem& problem, const Shape& fullShape, const Factors& factors)
{
    const std::size_t rank = factors[0].size() / problem.shape[0];
    std::vector<Component> components(rank, {problem.rms, {}});
    for (std::size_t r = 0; r < rank; ++r) {
        for (std::size_t mode = 0; mode < factors.size(); ++mode) {
            std::vector<double> profile(problem.shape[mode]);
            for (std::size_t i = 0; i < profile.size(); ++i)
                profile[i] = factors[mode][i * rank + r];
            const double norm = std::sqrt(std::inner_product(profile.begin(), profile.end(), profile.begin(), 0.0));
            // The solver keeps entries above a tiny floor, so that they can grow again. At the end that floor is zero.
            for (double& value : profile)
                value = norm > 0 ? (value < 1e-10 * norm ? 0 : value / norm) : 1 / std::sqrt(double(profile.size()));
            components[r].weight *= norm;
            components[r].profiles.push_back(expanded(profile, problem.kept[mode], fullShape[mode]));
        }
    }
    std::ranges::stable_sort(components, std::greater(), &Component::weight);
    return components;
}

std::vector<std::vector<double>> profilesOf(const std::vector<Component>& components, std::size_t mode)
{
    std::vector<std::vector<double>> profiles;
    profiles.reserve(components.size());
    for (const Component& component : components)
        profiles.push_back(component.profiles[mode]);
    return profiles;
}

/// The maps carry the weights, so that the model is the sum of map × spectrum.
Array mapsOf(const std::vector<Component>& components, const Shape& shape)
{
    std::vector<float> maps;
    maps.reserve(components.size() * shape[0] * shape[1]);
    for (const Component& component : components)
        for (const double down : component.profiles[0])
            for (const double across : component.profiles[1])
                maps.push_back(float(component.weight * down * across));
    return {std::move(maps), {components.size(), shape[0], shape[1]}};
}

ResultTable spectraOf(const std::vector<Component>& components, const TensorAxis& axis, std::size_t bands)
{
    return TableBuilder("spectra", "Spectra")
        .ids("band", "Band", Labels::numbered(bands))
        .column("wavelength", axis.unit.empty() ? "Wavelength" : fmt::format("{} ({})", axis.quantity, axis.unit),
                axis.coordinates.empty() ? std::vector(bands, missingValue) : axis.coordinates)
        .numberedColumns("c", "Component ", profilesOf(components, 2))
        .build();
}

ResultTable factorOf(const Dataset& dataset, const std::vector<Component>& components, std::size_t mode)
{
    const auto* table = std::get_if<Table>(&dataset);
    const std::string axis = table ? (mode == 0 ? "Row" : "Column") : std::get<Tensor>(dataset).axes[mode].name;
    const Labels ids =
        table ? (mode == 0 ? table->ids : table->names) : Labels::numbered(components[0].profiles[mode].size());
    return TableBuilder(fmt::format("factor_{}", mode + 1), fmt::format("Factor {}: {}", mode + 1, lowered(axis)))
        .ids("index", axis, ids)
        .numberedColumns("c", "Component ", profilesOf(components, mode))
        .build(ValueType::F32);
}

} // namespace

Result tabulate(const Dataset& dataset, const Problem& problem, const Solution& solution,
                const std::vector<double>& errorsOfStarts)
{
    const auto* tensor = std::get_if<Tensor>(&dataset);
    const Shape& shape = (tensor ? tensor->values : std::get<Table>(dataset).values).shape();
    const std::vector<Component> components = componentsOf(problem, shape, solution.factors);
    std::vector<double> weights(components.size());
    std::ranges::transform(components, weights.begin(), &Component::weight);

    Result result{{{"rank", "Components", std::int64_t(components.size())},
                   {"relative_error", "Relative error", solution.error},
                   {"iterations", "Sweeps", std::int64_t(solution.errors.size())},
                   {"restarts", "Starts", std::int64_t(errorsOfStarts.size())}},
                  {TableBuilder("weights", "Weights")
                       .ids("component", "Component", Labels::numbered(weights.size()))
                       .column("weight", "Weight", weights)
                       .build()}};
    if (shape.size() == 3) {
        result.tables.push_back(spectraOf(components, tensor->axes[2], shape[2]));
        result.arrays.push_back({"maps", mapsOf(components, shape)});
    }
    for (std::size_t mode = 0; mode < shape.size(); ++mode)
        result.tables.push_back(factorOf(dataset, components, mode));
    result.tables.push_back(TableBuilder("convergence", "Error after each sweep")
                                .ids("sweep", "Sweep", Labels::numbered(solution.errors.size()))
                                .column("relative_error", "Relative error", solution.errors)
                                .build());
    result.tables.push_back(TableBuilder("restarts", "Error of each start")
                                .ids("restart", "Start", Labels::numbered(errorsOfStarts.size()))
                                .column("relative_error", "Relative error", errorsOfStarts)
                                .build());

    const auto dead = std::size_t(std::ranges::count_if(weights, [&](double w) { return w < 1e-7 * weights[0]; }));
    if (dead > 0)
        result.warnings.push_back(
            {fmt::format("{} came out empty; a lower --rank fits as well.", counted(dead, "component")), "rank"});
    if (const std::size_t missing = elementCount(shape) - problem.observed; missing > 0)
        result.warnings.push_back(
            {fmt::format("The fit and its error leave out {}.", counted(missing, "missing value"))});
    return result;
}

} // namespace spectau::ntf
