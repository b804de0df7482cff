#pragma once

#include "io/writer.h"
#include "pipeline/recipe.h"

namespace spectau::pipeline {

/// What an export is made of.
struct ExportSource {
    DatasetPtr data; ///< After the steps.
    Source input = {};
    Steps steps = {};
    std::vector<AnalysisRecord> records = {}; ///< As many as the export's `uses` says.
    io::InputFiles files = {};                ///< Those that were read. None of them is replaced.
    std::vector<Annotation> drawnPlaces = {}; ///< The x and y of a graph's vertices, if a drawing of it is shown.
};

/// A file that can be made of data or of a result. It has a flag in spectau-cli, and an entry in the window's menus.
struct Export {
    enum class Uses : std::uint8_t { Data, DataAndResult, DataAndAllResults, Result };

    std::string name;  ///< Its flag is --save-NAME.
    std::string title; ///< In the menus.
    std::string help;  ///< Of the flag, without the endings.
    Kind kind;
    Uses uses;
    io::FileTypes fileTypes;
    Messages (*write)(const ExportSource&, const io::Output&); ///< As that of an io::Writer.
    bool (*suits)(const Result&) = nullptr;                    ///< Whether a result has what it writes.
    Phrase needs = {};                                         ///< What that is, for a message.
    std::vector<std::string> analyses = {}; ///< The commands that have its flag. None means all that take its kind.
    /// Adds what a result's summary tells of this file, whether or not it is written. The record has its input's
    /// values.
    void (*addToSummary)(AnalysisRecord&) = nullptr;

    [[nodiscard]] std::string flag() const { return "--save-" + name; }
    [[nodiscard]] bool isOfOneResult() const { return uses == Uses::DataAndResult || uses == Uses::Result; }
};

/// Returns what the format could not keep. Throws UsageError if the source lacks what the export needs, and
/// OutputError, also if an input would be replaced.
Messages save(const Export& what, const ExportSource& source, const std::filesystem::path& path,
              const std::stop_token& stop = {});

/// Throws OutputError if writing to this path would replace one of the inputs.
void protectInputs(const io::InputFiles& inputs, const io::FileTypes& types, const std::filesystem::path& path);

} // namespace spectau::pipeline
