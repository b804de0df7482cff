#pragma once

#include "base/summary.h"

#include <filesystem>
#include <stop_token>

namespace spectau::io {

/// A format that can be written, as a user chooses it: by the ending of a name.
struct FileType {
    std::string title;
    std::vector<std::string> endings; ///< In lower case. A dialog proposes the first.
    /// The files that writing to a path makes, if those are more than that one.
    std::vector<std::filesystem::path> (*filesFor)(const std::filesystem::path&) = nullptr;
    bool takesAnyEnding = false; ///< It is the only type for its purpose, and its reader goes by the content.
};

using FileTypes = std::vector<FileType>;

struct Output {
    std::filesystem::path path;
    std::vector<std::string> remarks = {}; ///< They head the file, if its format has comments.
    std::stop_token stop = {};
};

template <typename Data>
struct Writer {
    FileType type;
    /// Returns what the format could not keep. Throws UsageError if it cannot hold the data at all, and OutputError.
    Messages (*write)(const Data&, const Output&);
};

template <typename Data>
using Writers = std::vector<Writer<Data>>;

/// Which of the types a path's ending chooses. Throws UsageError, which lists the endings, if none.
[[nodiscard]] std::size_t indexOfType(const FileTypes& types, const std::filesystem::path& path);

/// The files that writing to this path replaces. Throws as indexOfType() does.
[[nodiscard]] std::vector<std::filesystem::path> filesWrittenFor(const FileTypes& types,
                                                                 const std::filesystem::path& path);

/// ".hdr or .img (ENVI), .tif (GeoTIFF)".
[[nodiscard]] std::string endingsInWords(const FileTypes& types);

template <typename Data>
[[nodiscard]] FileTypes typesOf(const Writers<Data>& writers)
{
    FileTypes types;
    for (const Writer<Data>& writer : writers)
        types.push_back(writer.type);
    return types;
}

/// Writes with the writer that the path's ending chooses.
template <typename Data>
Messages write(const Writers<Data>& writers, const std::type_identity_t<Data>& data, const Output& output)
{
    return writers[indexOfType(typesOf(writers), output.path)].write(data, output);
}

} // namespace spectau::io
