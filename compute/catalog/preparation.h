#pragma once

#include "catalog/load.h"
#include "steps/step.h"

#include <stop_token>

namespace spectau::catalog {

/// A dataset after a list of steps.
struct Prepared {
    DatasetPtr data;
    steps::Effects effects = {};
    std::vector<std::string> changes = {}; ///< For each step of the list, what it did: "6,118 × 7 → 500 × 7".
    io::InputFiles files = {};             ///< Those that the steps have read.

    /// An input's own files, and then these.
    [[nodiscard]] io::InputFiles filesWith(io::InputFiles input) const;
};

/// Throws UsageError for a step or a setting that is for another kind of data, and whatever a step throws.
[[nodiscard]] Prepared prepare(const Loaded& input, const Steps& steps, const std::stop_token& stop = {});

/// The steps that are on and change something, with their settings checked and without their defaults. Two lists do
/// the same if these are equal. Throws UsageError.
[[nodiscard]] Steps inEffect(const Steps& steps);

/// The steps that a set of flags stands for, in the catalog's order. Other settings are passed over.
[[nodiscard]] Steps stepsIn(const Settings& settings);

/// The settings of all the steps together; where two have the same, the later one's.
[[nodiscard]] Settings settingsOf(const Steps& steps);

/// A reader's warnings, without its advice to use a step that is in use.
[[nodiscard]] Notices withoutAdviceTaken(Notices notices, const Steps& steps);

} // namespace spectau::catalog
