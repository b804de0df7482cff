#pragma once

#include "base/parameters.h"
#include "data/dataset.h"

#include <filesystem>
#include <stop_token>

namespace spectau::catalog {

/// A file, and how to read it.
struct Source {
    std::filesystem::path path;
    Settings options = {}; ///< Of io::ReadOptions.
};

struct Loaded {
    Source source;
    DatasetPtr data;
    std::string format;
    std::string formatTitle;
    Notices notices;     ///< The reader's guesses and warnings.
    Notices assumptions; ///< Defaults that applied because the file says nothing.
    Settings proposals;  ///< Options that the data suggest.
    double seconds = 0;
    Facts summary = {}; ///< Empty unless the caller fills it with summarise(), which reads all the data.
};

/// Picks the reader by the file's content, and reads it. `wanted` lists the kinds that will do; none means any.
/// Throws InputError with the file's name first, also if the file is plainly of another kind.
[[nodiscard]] Loaded load(const Source& source, std::vector<Kind> wanted = {}, const std::stop_token& stop = {});

} // namespace spectau::catalog
