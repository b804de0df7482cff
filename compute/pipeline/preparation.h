#pragma once

#include "analyses/common/run.h"
#include "pipeline/load.h"
#include "steps/step.h"

namespace spectau::pipeline {

/// A dataset after a list of steps.
struct Prepared {
    DatasetPtr data;
    steps::Effects effects = {};
    std::vector<std::string> changes = {}; ///< For each step of the list, what it did: "6,118 × 7 → 500 × 7".
    io::InputFiles files = {};             ///< Those that the steps have read.

    struct Failure {
        std::size_t step; ///< Its place in the list.
        Message message;
    };
    /// Set only by prepareUntilFailure(). The data are then those that went into that step.
    std::optional<Failure> failure = {};

    /// One spectrum before and after a step.
    struct Preview {
        struct Curve {
            std::vector<double> places; ///< Empty if the bands are only numbered.
            std::vector<double> values;
        };
        Curve before, after;
    };
    std::map<std::size_t, Preview> previews = {}; ///< By the place in the list of each step that changes spectra.

    /// An input's own files, and then these.
    [[nodiscard]] io::InputFiles filesWith(io::InputFiles input) const;
};

/// Throws UsageError for a step or a setting that is for another kind of data, and whatever a step throws.
[[nodiscard]] Prepared prepare(const Loaded& input, const Steps& steps, const JobControl& control = {});

/// The same, but a step that fails on its settings or its data ends the list, and is named in the result.
[[nodiscard]] Prepared prepareUntilFailure(const Loaded& input, const Steps& steps, const JobControl& control);

/// Applies further steps, such as a result's own, to data that have been prepared. It throws as prepare() does.
[[nodiscard]] Prepared prepareFurther(const Loaded& input, Prepared prepared, const Steps& steps,
                                      const JobControl& control);

/// Of a recipe's steps, those of its dataset, and those that are the result's own.
[[nodiscard]] Steps stepsOfDataset(Steps steps);
[[nodiscard]] Steps ownStepsIn(Steps steps);

/// A dataset's steps, followed by a result's own.
[[nodiscard]] Steps withOwnSteps(Steps steps, const Steps& own);

/// The steps that are on and change something, with their settings checked and without their defaults. Two lists do
/// the same if these are equal. Throws UsageError.
[[nodiscard]] Steps inEffect(const Steps& steps);

/// The steps that a set of flags stands for, in the catalog's order. Other settings are passed over.
[[nodiscard]] Steps stepsIn(const Settings& settings);

/// The settings of all the steps together; where two have the same, the later one's.
[[nodiscard]] Settings settingsOf(const Steps& steps);

/// A reader's warnings, without its advice to use a step that is in use.
[[nodiscard]] Messages withoutAdviceTaken(Messages notices, const Steps& steps);

} // namespace spectau::pipeline
