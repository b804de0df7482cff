#pragma once

#include "base/parameters.h"
#include "data/dataset.h"

namespace spectau::steps {

/// What a step did, besides the dataset that it gives.
struct Effects {
    Facts facts;
    Notices warnings;
};

/// A pure preparation of a dataset. It is described as an analysis is, and its defaults change nothing.
struct Step {
    std::string name;
    Kind kind;
    std::vector<Parameter> parameters;

    /// Returns nothing if these settings leave the dataset as it is.
    std::function<std::optional<Dataset>(const Dataset&, const Settings&, Effects&)> apply;

    template <typename Data, typename Parameters>
    [[nodiscard]] static Step of(std::string name, Kind kind,
                                 std::optional<Data> (*function)(const Data&, const Parameters&, Effects&))
    {
        return {std::move(name), kind, parametersOf<Parameters>(),
                [function](const Dataset& data, const Settings& settings, Effects& effects) -> std::optional<Dataset> {
                    return function(std::get<Data>(data), parsed<Parameters>(settings), effects);
                }};
    }
};

[[nodiscard]] Step logarithm();
[[nodiscard]] Step trendRemoval();
[[nodiscard]] Step reweighting();
[[nodiscard]] Step simplification();

} // namespace spectau::steps
