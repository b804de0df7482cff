#pragma once

#include "data/dataset.h"
#include "data/direction.h"
#include "io/grid/roles.h"
#include "io/input_file.h"
#include "pipeline/source.h"

#include <stop_token>

namespace spectau::io {
class GrowingFile;
}

namespace spectau::pipeline {

struct Loaded {
    Source source;
    DatasetPtr data;
    std::string format;
    std::string formatTitle;
    Messages notices;     ///< The reader's guesses and warnings.
    Messages assumptions; ///< Defaults that applied because the file says nothing.
    double seconds = 0;
    Summary summary = {};      ///< Empty unless the caller fills it with summarise(), which reads all the data.
    io::InputFiles files = {}; ///< The one that was opened, then its partners.
    /// What the file has for an option, such as its arrays. With nothing, "takes-OPTION" is false for conditions.
    std::map<std::string, std::vector<Choice>> offers = {};
    io::Roles roles = {}; ///< Of the columns and rows of a grid.
    bool isExcerpt = false;
    std::shared_ptr<const Table> table = {}; ///< That of an earlier result, if the data were made from one.
    bool isText = false;
    bool isIntervalAssumed = false; ///< Neither a clock's file nor an option gives the time between its samples.
    std::optional<DirectionEvidence> directionEvidence = {}; ///< Of a graph whose direction is assumed.
    bool isKindImposed = false; ///< With no kind wanted, the file might be read as another.

    /// What the conditions of parameters may ask of it: its "kind", its "format", its "content", text or binary, and
    /// "format-takes-OPTION".
    [[nodiscard]] Settings traits() const;
};

/// Picks the reader by the file's content, and reads it. `wanted` lists the kinds that will do; none means any.
/// Throws InputError with the file's name first, also if the file is plainly of another kind.
/// Of a text that is longer than `mostText` only the first lines are read, for a preview. The source's stages are not
/// run.
[[nodiscard]] Loaded load(const Source& source, std::vector<Kind> wanted = {}, const std::stop_token& stop = {},
                          std::size_t mostText = SIZE_MAX);

/// Reads a clock log that is being written, as far as its lines are whole. `file` is that of the source's path, and
/// saves reading again what earlier calls have read.
[[nodiscard]] Loaded loadGrowing(Source source, io::GrowingFile& file, const std::stop_token& stop);

/// The files to open for what a user has named. A folder gives the files in it, unless a reader takes it as one
/// dataset. A file stands for its partners.
[[nodiscard]] std::vector<std::filesystem::path> filesAmong(const std::vector<std::filesystem::path>& paths);

} // namespace spectau::pipeline
