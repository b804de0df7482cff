#pragma once

#include "base/platform/system.h"

#include <map>

struct archive;

/// Zip files, through libarchive.
namespace spectau::project {

class ZipWriter {
public:
    /// Nothing reaches the path before commit(). All of it throws OutputError, or Cancelled on request.
    /// `onWritten` is told the file's size so far, after each MiB and at the end.
    ZipWriter(const std::filesystem::path& path, std::stop_token stop,
              std::function<void(std::size_t bytes)> onWritten = {});
    ZipWriter(const ZipWriter&) = delete;
    ZipWriter& operator=(const ZipWriter&) = delete;
    ~ZipWriter();

    /// Numbers hardly shrink, and are not worth `compresses`.
    void add(const std::string& name, std::string_view content, bool compresses);
    /// Ends the zip. Returns the draft, which is yet to be committed.
    system::FileDraft& finish();

private:
    void write(std::string_view bytes);
    void check(bool succeeded) const;

    std::filesystem::path m_path;
    std::stop_token m_stop;
    std::function<void(std::size_t)> m_onWritten;
    system::FileDraft m_draft;
    std::size_t m_written = 0;
    std::exception_ptr m_failure;
    bool m_discards = false;
    archive* m_archive;
};

/// The members whose names `wants` accepts, each checked against its CRC. Throws InputError with the cause alone.
[[nodiscard]] std::map<std::string, system::Bytes>
unzipped(std::string_view zip, const std::function<bool(std::string_view name)>& wants, const std::stop_token& stop);

} // namespace spectau::project
