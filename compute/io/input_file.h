#pragma once

#include "base/system.h"

namespace spectau::io {

/// A file that went into a dataset: the one that was opened, or a partner of it, such as an ENVI header's data.
struct InputFile {
    std::filesystem::path path;
    std::uint64_t size = 0;
    std::string sha256 = {};  ///< In hexadecimal, as sha256sum prints it; empty until someone needs it.
    system::Bytes bytes = {}; ///< As they were read, still packed. Empty for a file that is known from a project only.
    bool isOfStep = false;    ///< A step has read it.
};

using InputFiles = std::vector<InputFile>;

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

} // namespace spectau::io
