#pragma once

#include "analysis/run.h"
#include "catalog/load.h"

namespace spectau::catalog {

/// All that is needed to repeat a result.
struct Recipe {
    Source input;
    Settings steps = {}; ///< The parameters of the steps that suit the input. Each step's defaults change nothing.
    std::string analysis = {};
    Settings parameters = {};
};

/// A result, with what it was made from.
struct Outcome {
    Recipe recipe; ///< Checked, and with its defaults filled in.
    Loaded input;
    DatasetPtr prepared; ///< The input after the steps.
    Result result;       ///< Its warnings begin with the reader's and the steps'.
};

/// Checks the recipe, reads its input, applies its steps and runs its analysis. Every front end calls this.
/// `loaded` is the input if the caller has it already. Throws the errors of base/error.h.
[[nodiscard]] Outcome run(Recipe recipe, const Settings& team, const Supervisor& supervisor = {},
                          const Loaded* loaded = nullptr);

/// The spectau-cli command that repeats a recipe, quoted for a shell. Defaults are left out.
[[nodiscard]] std::string commandLineOf(const Recipe& recipe);

} // namespace spectau::catalog
