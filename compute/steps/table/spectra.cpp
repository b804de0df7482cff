#include "data/spectral_table.h"
#include "steps/steps.h"

namespace spectau::steps {

Step onTables(Step step)
{
    step.kind = Kind::Table;
    std::erase_if(step.parameters, [](const Parameter& parameter) {
        return std::ranges::count(parameter.conditions, "kind", &Parameter::Condition::other) > 0;
    });
    step.apply = [apply = std::move(step.apply)](const Dataset& data, const Settings& settings, Effects& effects,
                                                 const StepContext& context) -> std::optional<Dataset> {
        const auto& table = std::get<Table>(data);
        const std::optional<Dataset> cube = apply(cubeOf(table), settings, effects, context);
        return cube ? std::optional(withSpectraOf(table, std::get<Tensor>(*cube))) : std::nullopt;
    };
    // The step that gives the wavelengths is how any other table becomes one of spectra.
    if (!step.modelFlags.empty())
        step.suits = [](const Dataset& data) { return bandsOf(data) != nullptr; };
    return step;
}

} // namespace spectau::steps
