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
    std::string name; ///< Steps for different kinds of data may share one.
    std::string title;
    Kind kind;
    Settings suggestion = {};  ///< What it starts with when it is added in the window.
    bool changesItems = false; ///< A row, pixel, vertex or sample may have another position after it.
    std::vector<Parameter> parameters = {};
    /// Returns nothing if these settings leave the dataset as it is.
    std::function<std::optional<Dataset>(const Dataset&, const Settings&, Effects&)> apply = {};
    /// What it does, for a methods paragraph, with no full stop. Empty if it does nothing.
    std::function<std::string(const Settings&)> sentence = {};

    /// Completes a step from its function, and its parameter struct, which has `sentence()` besides `describe()`.
    template <typename Data, typename Parameters>
    [[nodiscard]] Step with(std::optional<Data> (*function)(const Data&, const Parameters&, Effects&)) &&
    {
        parameters = parametersOf<Parameters>();
        apply = [function](const Dataset& data, const Settings& settings, Effects& effects) -> std::optional<Dataset> {
            return function(std::get<Data>(data), parsed<Parameters>(settings), effects);
        };
        sentence = [](const Settings& settings) { return parsed<Parameters>(settings).sentence(); };
        return std::move(*this);
    }
};

[[nodiscard]] Step cubeCrop();
[[nodiscard]] Step tableCrop();
[[nodiscard]] Step graphCrop();
[[nodiscard]] Step clockCrop();
[[nodiscard]] Step logarithm();
[[nodiscard]] Step trendRemoval();
[[nodiscard]] Step reweighting();
[[nodiscard]] Step simplification();

} // namespace spectau::steps
