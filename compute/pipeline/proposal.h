#pragma once

#include "pipeline/recipe.h"

namespace spectau::pipeline {

/// What is usual in a field for data like these. The window starts with it, and --suggested asks for it.
struct Proposal {
    std::string analysis;                            ///< The one to run first.
    Settings steps = {};                             ///< The flags of steps that prepare the dataset for everything.
    std::map<std::string, Settings> parameters = {}; ///< For each analysis.
    std::map<std::string, Settings> ownSteps = {};   ///< For each analysis, the flags of its results' own steps.
    Messages notices = {};                           ///< Each states why the setting that it names is proposed.

    /// The notices on what a recipe has taken over.
    [[nodiscard]] Messages noticesOn(const Recipe& recipe) const;
};

/// `format` is the reader's. `chosen` has the flags of steps that the user has asked for, which it works around.
/// With the `file` that the data were read from, it also looks at what lies beside that.
[[nodiscard]] Proposal proposalFor(const Dataset& data, const std::string& format, const Settings& chosen = {},
                                   const std::filesystem::path& file = {});

/// The usual analysis of a result's table, such as scores. Empty where it is the same as for a file.
[[nodiscard]] std::string analysisAfterFeed(Kind kind);

/// Whether the first analysis of these data is run unasked, as it is only if it is quick.
[[nodiscard]] bool isQuickToAnalyse(const Dataset& data);

} // namespace spectau::pipeline
