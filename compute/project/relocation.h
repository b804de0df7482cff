#pragma once

#include "pipeline/source.h"

namespace spectau::project {

/// Knows where the files of a project were when it was saved and where they are now, and rewrites the settings that
/// name them. A setting may name a file, a folder of them, or a pattern.
class Relocation {
public:
    /// Of two entries for one file, the later holds.
    void add(const std::filesystem::path& was, const std::filesystem::path& is);

    /// A file that has no entry is sought at the same place relative to this folder.
    void setMovedFolder(const std::filesystem::path& was, const std::filesystem::path& is);

    /// Takes the steps and stages that have read the files with entries, of which the first is the main input. A file
    /// that they name and that has no entry was found under its name in another folder, and gets the entry of that.
    void matchByName(const pipeline::Steps& steps, const std::vector<pipeline::Stage>& stages);

    /// Where a file with an entry is now. Any other stays where it is.
    [[nodiscard]] std::filesystem::path placeOfFile(const std::filesystem::path& was) const;

    void apply(const std::string& analysis, Settings& parameters) const;
    void apply(pipeline::Steps& steps) const;
    void apply(std::vector<pipeline::Stage>& stages) const;

private:
    struct Move {
        std::filesystem::path was;
        std::filesystem::path is;
    };

    [[nodiscard]] std::optional<std::filesystem::path> byEntry(const std::filesystem::path& named) const;
    [[nodiscard]] std::filesystem::path placeOf(const std::filesystem::path& named) const;
    void apply(const std::vector<Parameter>& parameters, Settings& settings) const;

    std::vector<Move> m_moves;
    Move m_folder;
};

/// The files, folders and patterns that steps name, whether they are on or off.
[[nodiscard]] std::vector<std::filesystem::path> pathsNamedBy(const pipeline::Steps& steps);

} // namespace spectau::project
