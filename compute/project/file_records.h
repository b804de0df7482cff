#pragma once

#include "project/encoding.h"
#include "project/relocation.h"

#include <set>

/// Input files as a project records them: by path and checksum, and perhaps with a copy. For this layer's own use.
namespace spectau::project {

class FileRecorder {
public:
    FileRecorder(ZipWriter& zip, const std::filesystem::path& project);

    /// Its path from the project, and its whole path.
    [[nodiscard]] Json placeOf(const std::filesystem::path& path) const;

    /// The files of a dataset. With `embeds` they go into the zip; a transient one always does. Throws OutputError if
    /// one that is to be embedded no longer holds what was read.
    [[nodiscard]] Json ofDataset(const io::InputFiles& files, bool embeds);

    /// The same for files that only a result or a step that is off names. One whose content had gone before the project
    /// could hold it is recorded without a copy.
    [[nodiscard]] Json ofOthers(const io::InputFiles& files, bool embeds);

private:
    [[nodiscard]] Json recordOf(const io::InputFile& file, bool isEmbedded) const;
    /// Returns false if its content is neither in memory nor at its path.
    bool embed(const io::InputFile& file);

    ZipWriter& m_zip;
    std::filesystem::path m_folder;
    std::set<std::string> m_embedded;
};

/// It throws InputError if a copy is damaged.
class FileFinder {
public:
    FileFinder(std::string_view zip, const std::filesystem::path& project, std::stop_token stop);

    /// By its path from the project if something is there, else by the path that it had.
    [[nodiscard]] std::filesystem::path placeOf(const Json& record) const;

    /// The files where they are now, which is added to `moves`. The files of one folder stay together: if any that is
    /// embedded has gone or changed, all are unpacked. `areEmbedded` holds for records that do not say.
    [[nodiscard]] io::InputFiles find(const Json& records, bool areEmbedded, Relocation& moves) const;

    /// The same for files that nothing reads when the project opens. Those that are embedded get their bytes, so that
    /// the next save has them whatever happens to the originals. The others are checked for changes.
    [[nodiscard]] io::InputFiles findOthers(const Json& records, Relocation& moves) const;

private:
    void unpack(io::InputFiles& files) const;
    void seekMissing(io::InputFiles& files) const;

    std::string_view m_zip;
    std::filesystem::path m_folder;
    std::stop_token m_stop;
};

/// Whether a member of the zip is the copy of an input.
[[nodiscard]] bool isCopyOfInput(std::string_view member);

} // namespace spectau::project
