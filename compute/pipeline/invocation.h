#pragma once

#include "pipeline/recipe.h"

/// Analyses as a user types them, on the command line or in a call to the library.
///
/// A typed flag that would do nothing is a mistake, and is refused. There is one rule: each condition of its parameter
/// must hold for the other settings and for the data, and the step or analysis must not pass it over.
namespace spectau::pipeline {

struct Invocation {
    std::string analysis;
    Settings parameters = {};
    std::vector<Settings> stepFlags = {}; ///< Each group applies in the catalog's order, and --then starts the next.
    bool takesProposal = false;           ///< What is usual in the field applies where no flag says otherwise.
    std::string fedTable = {};            ///< The table that the next analysis of a chain takes.
    bool keepsData = false;               ///< The data that its steps give are also drawn or saved.
};

/// The flag that sets `takesProposal`.
[[nodiscard]] const Parameter& suggestedFlag();

/// Throws UsageError for all that is wrong whatever the file holds. It reads nothing.
void checkChain(const Source& source, const std::vector<Invocation>& chain);

/// Throws UsageError for an option that the reading of this input has had no use for.
void checkReadingOptions(const Settings& typed, const Loaded& input);

/// Runs each analysis of a chain that has passed checkChain() on the table of the one before, and returns the last
/// record. A caller that has read the source gives it as `loaded`. Throws the errors of base/error.h.
[[nodiscard]] AnalysisRecord runChain(Source source, const std::vector<Invocation>& chain,
                                      const device::DeviceOptions& deviceOptions, JobControl control,
                                      const Loaded* loaded = nullptr);

} // namespace spectau::pipeline
