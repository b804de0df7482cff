#pragma once

#include "pipeline/recipe.h"

namespace spectau::pipeline {

/// What `spectau-cli info` reports, as a record with no tables.
[[nodiscard]] AnalysisRecord describeFile(const Loaded& loaded);

/// The text of result.json.
[[nodiscard]] std::string jsonOf(const AnalysisRecord& record);

/// The names of the files that writeResult() writes for it.
[[nodiscard]] std::vector<std::string> fileNamesOf(const Result& result);

/// Writes each table as CSV, each array as NPY, and result.json last: where that is, the rest is whole. The files of an
/// earlier result in the folder go, unless they are inputs or among `kept`. Other files stay. Throws OutputError.
void writeResult(const AnalysisRecord& record, const std::filesystem::path& folder, const io::InputFiles& kept = {});

/// Removes the files of the result in a folder, if there is one, but for those among `kept`. Throws OutputError.
void removeResult(const std::filesystem::path& folder, const io::InputFiles& kept);

} // namespace spectau::pipeline
