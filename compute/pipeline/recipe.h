#pragma once

#include "analyses/common/analysis.h"
#include "pipeline/load.h"
#include "pipeline/preparation.h"

namespace spectau::pipeline {

/// All that is needed to repeat a result.
struct Recipe {
    Source input;
    Steps steps = {}; ///< Those of the dataset, and then any that are the result's own.
    std::string analysis = {};
    Settings parameters = {};

    bool operator==(const Recipe&) const = default;
};

/// A result, with what it was made from.
struct AnalysisRecord {
    Recipe recipe; ///< Checked, and with its defaults filled in.
    Loaded input;
    DatasetPtr prepared;                      ///< The input after the steps.
    Result result;                            ///< Its warnings begin with the reader's and the steps'.
    device::DeviceOptions deviceOptions = {}; ///< The device options that it was computed with.
    /// The files that its analysis and its own steps have read, such as a mask or a library, with their checksums.
    io::InputFiles ownFiles = {};

    /// Those of its input, and then its own.
    [[nodiscard]] io::InputFiles files() const;

    /// Lets go of the input's numbers, and keeps its outline. That is how a project holds a record, so figures and
    /// reports must need no more. The files that its settings name keep their bytes, so that they can be embedded.
    void forgetValues();
};

/// With its settings in plain form, its defaults filled in, and only the steps that are in effect. Throws UsageError.
[[nodiscard]] Recipe checked(Recipe recipe);

/// All its steps; but an analysis that scales counts itself passes over those that only serve plots, and over the
/// scaling of libraries with its logarithm, unless a later step needs those.
[[nodiscard]] Steps stepsAppliedFor(const Recipe& recipe);

/// With the text of the vertex program whose file the settings name, unless they have a text. Throws InputError.
[[nodiscard]] Settings withProgramRead(const Analysis& analysis, Settings parameters);

/// The same for what a user has typed: a program also chooses the algorithm. Throws UsageError too.
[[nodiscard]] Settings withProgramChosen(const Analysis& analysis, Settings parameters);

/// The files that no output may replace.
[[nodiscard]] io::InputFiles filesReadBy(const AnalysisRecord& record);

/// The program texts in a recipe and in its stages.
[[nodiscard]] std::vector<std::string> programsIn(const Recipe& recipe);

/// Throws UsageError if an analysis cannot take the table that a stage gives it.
void checkFeed(const Stage& stage, const std::string& analysis);

/// Checks the recipe, reads its input, applies its steps and runs its analysis. Every front end calls this.
/// A caller that has the input already gives it as `loaded`, and if it has applied the dataset's steps, `prepared`.
/// Throws the errors of base/error.h.
[[nodiscard]] AnalysisRecord run(Recipe recipe, const device::DeviceOptions& deviceOptions,
                                 const JobControl& control = {}, const Loaded* loaded = nullptr,
                                 const Prepared* prepared = nullptr);

/// The recipe's input as its analysis takes it: its file read, and its stages run.
[[nodiscard]] Loaded inputOf(const Recipe& recipe, const device::DeviceOptions& deviceOptions,
                             const JobControl& control);

/// One of a record's tables as the input of another analysis. Throws UsageError if it has none of that name.
[[nodiscard]] Loaded tableOf(const AnalysisRecord& record, const std::string& name);

/// The table that a source's last stage gave, as an input. A network's edges become its graph.
[[nodiscard]] Loaded derivedInput(Source source, Table table, io::InputFiles files);

/// The spectau-cli command that repeats a recipe, quoted for a shell. Defaults are left out.
[[nodiscard]] std::string commandLineOf(const Recipe& recipe, const device::DeviceOptions& deviceOptions = {});

/// Adds what the steps did to data of a kind.
void addSentences(Methods& methods, const Steps& uses, std::optional<Kind> kind);

/// "a.txt has changed", "a.txt, b.txt have changed".
[[nodiscard]] std::string changeOf(const std::vector<std::string>& fileNames);

/// What was done, in the words of a paper.
[[nodiscard]] Methods methodsOf(const AnalysisRecord& record);

} // namespace spectau::pipeline
