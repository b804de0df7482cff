#pragma once

#include "base/error.h"
#include "pipeline/recipe.h"

/// A project: datasets with their steps and results, and how the user has set them out. docs/projects.md describes its
/// file.
namespace spectau::project {

inline constexpr std::string_view ending = ".spectau";

/// The edits of figures: for each figure, panel or series that has any, its settings. The window gives them meaning.
using FigureOverrides = std::map<std::string, Settings, std::less<>>;

/// What the user has added to a result.
struct ResultMetadata {
    std::string title = {}; ///< Empty for the usual one.
    std::string notes = {};
    FigureOverrides overrides = {};
    bool isLive = false; ///< A change of its parameters replaces it.

    bool operator==(const ResultMetadata&) const = default;
};

/// How a dataset is made, and what is set for its next analysis.
struct DatasetSpec {
    std::string name;
    pipeline::Source source;
    io::InputFiles files = {}; ///< With their checksums, as they were last read.
    bool isEmbedded = false;   ///< The project holds a copy of the files.
    /// If the source has stages, the table that they gave, so that it is there without computing.
    std::shared_ptr<const Table> table = {};
    pipeline::Steps steps = {};
    std::string analysis = {};
    std::map<std::string, Settings> parameters = {}; ///< For each analysis that has been set up.
    FigureOverrides overrides = {};
    /// A graph's settings as the program editor last had them. `parameters` give way to the next algorithm.
    Settings typedProgram = {};
    std::map<std::string, pipeline::Steps> ownSteps = {}; ///< For each analysis, the own steps of its next result.
    /// Files that were read for steps which are now off, or fail. The project goes on holding them.
    io::InputFiles spareFiles = {};

    /// Takes the files of a new reading, after `steps` have been set. Those that it no longer has become spare, as long
    /// as a step names them.
    void setFiles(io::InputFiles read);
};

struct SavedResult {
    pipeline::AnalysisRecord record; ///< The file does not hold the input's values.
    ResultMetadata metadata = {};
};

struct SavedDataset {
    DatasetSpec spec;
    std::vector<SavedResult> results = {};
};

struct Project {
    std::vector<SavedDataset> datasets = {};
    std::string notes = {};
    FigureOverrides overrides = {}; ///< Of comparisons.
    Settings layout = {};           ///< The window's own.
};

/// By its ending, which may be that of a backup.
[[nodiscard]] bool isProject(const std::filesystem::path& path);

/// A project that holds one result. The record needs its input's checksums.
[[nodiscard]] Project projectOf(pipeline::AnalysisRecord record);

/// Tells one state of a file from another. It is empty if there is no such file.
[[nodiscard]] std::string stampOf(const std::filesystem::path& path);

/// Another program has written a project's file since it was read.
using ChangedOnDisk = FormattedError<ExitStatus::BadData, struct ChangedOnDiskOrigin>;

struct SaveOptions {
    bool keepsBackup = true; ///< Of what the file held, as NAME.spectau.bak.
    /// If set, a file that is there with another stamp is left as it is, and ChangedOnDisk is thrown.
    std::optional<std::string> expectedStamp = {};
    std::stop_token stop = {};
    std::function<void(std::size_t bytes)> onWritten = {};
};

/// Replaces the file in one step, and returns its new stamp. After a failure, a request to stop or a kill, the old file
/// is whole. Throws OutputError or Cancelled.
std::string save(const Project& project, const std::filesystem::path& path, const SaveOptions& options = {});

/// Reads a project, computes nothing, and changes nothing in it. Each path in it, also in a setting, is where that
/// input is now, if it can be found. Throws InputError, with the file's name, if it is damaged or from a newer version.
[[nodiscard]] Project open(const std::filesystem::path& path, const std::stop_token& stop = {});

} // namespace spectau::project
