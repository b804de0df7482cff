#pragma once

#include "pipeline/recipe.h"

namespace spectau::pipeline {

/// What `spectau-cli info` reports, as a record with no tables.
[[nodiscard]] AnalysisRecord describeFile(const Loaded& loaded);

/// The text of result.json.
[[nodiscard]] std::string jsonOf(const AnalysisRecord& record);

/// The names of the files that writeResult() writes for it.
[[nodiscard]] std::vector<std::string> fileNamesOf(const Result& result);

/// What result.json records besides its result, so that a later run can tell what belongs to it.
struct ResultPlacement {
    std::optional<std::size_t> number = {}; ///< Among a project's results. Its folder is then named by that.
    std::vector<std::string> figures = {};  ///< The names of the plots and reports that the caller writes beside it.
};

/// Writes each table as CSV, each array as NPY, and result.json last: where that is, the rest is whole. The files of an
/// earlier result in the folder go, and so do a project's numbered results in it, unless they are inputs or among
/// `kept`. Other files stay. Throws OutputError.
void writeResult(const AnalysisRecord& record, const std::filesystem::path& folder, const io::InputFiles& kept = {},
                 const ResultPlacement& placement = {});

/// Removes the files of the result in a folder, if there is one, but for those among `kept`. Throws OutputError.
void removeResult(const std::filesystem::path& folder, const io::InputFiles& kept);

/// The same for a project's results in the folders below it, from this number on. A folder that is left empty goes too.
void removeNumberedResults(const std::filesystem::path& folder, std::size_t first, const io::InputFiles& kept);

} // namespace spectau::pipeline
