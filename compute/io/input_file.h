#pragma once

#include "base/platform/system.h"

namespace spectau::io {

/// A file that went into a dataset or a result: the one that was opened, a partner of it such as an ENVI header's data,
/// or one that a setting names.
struct InputFile {
    std::filesystem::path path;
    std::uint64_t size = 0;
    std::string sha256 = {};  ///< In hexadecimal, as sha256sum prints it; empty until someone needs it.
    system::Bytes bytes = {}; ///< As they were read, still packed. Empty for a file that is known from a project only.
    bool isOfStep = false;    ///< A step has read it.
    bool isStale = false;     ///< When its project was opened, its path held something else.
};

using InputFiles = std::vector<InputFile>;

/// Reads a file as system::readFile() does, and adds it to this thread's InputLog, if there is one. Whatever a result
/// depends on is read through this.
[[nodiscard]] InputFile readInput(const std::filesystem::path& path, bool mayShrink = false);

/// While it lives, it lists each file that its thread reads through readInput(), once. Of nested logs, the innermost
/// does. So a step or an analysis needs no code of its own for its files to be checked, found again and embedded.
class InputLog {
public:
    InputLog();
    InputLog(const InputLog&) = delete;
    InputLog& operator=(const InputLog&) = delete;
    ~InputLog();

    InputFiles files;

private:
    InputLog* m_outer;
};

/// Whether one of the files is the one at this path, by whichever name.
[[nodiscard]] bool holdsPath(const InputFiles& files, const std::filesystem::path& path);

/// Throws Cancelled on request.
[[nodiscard]] std::string sha256Of(std::string_view bytes, const std::stop_token& stop = {});

/// Fills in the checksums that are missing. They are those of the bytes that were read. Throws InputError.
void addChecksums(InputFiles& files, const std::stop_token& stop = {});

/// Throws InputError if a file whose bytes are mapped has changed since it was read.
void refuseIfChanged(const InputFiles& files);

/// Throws OutputError if writing to this path would replace one of the files.
void refuseToReplace(const InputFiles& files, const std::filesystem::path& path);

/// By their checksums.
[[nodiscard]] bool haveSameContent(const InputFiles& some, const InputFiles& others);

/// The names of the files that make the difference between two readings. Empty if their content is the same.
[[nodiscard]] std::vector<std::string> namesOfChanged(const InputFiles& before, const InputFiles& now);

} // namespace spectau::io
