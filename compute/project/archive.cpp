#include "project/archive.h"

#include "base/cancellation.h"
#include "base/error.h"
#include "io/limits.h"

#include <archive.h>
#include <archive_entry.h>

#include <ctime>

namespace spectau::project {
namespace {

constexpr std::size_t pieceSize = 1 << 20;

std::string causeIn(archive* source)
{
    const char* cause = archive_error_string(source);
    return cause ? cause : "no cause is given";
}

} // namespace

ZipWriter::ZipWriter(const std::filesystem::path& path, std::stop_token stop,
                     std::function<void(std::size_t)> onWritten)
    : m_path(path), m_stop(std::move(stop)), m_onWritten(std::move(onWritten)), m_draft(path),
      m_archive(archive_write_new())
{
    // An exception must not pass through the library, so it is kept until that returns. The library is told of no
    // failure, since it would then never free its compressor.
    const auto write = [](archive*, void* self, const void* bytes, std::size_t size) -> la_ssize_t {
        auto& writer = *static_cast<ZipWriter*>(self);
        try {
            writer.write({static_cast<const char*>(bytes), size});
        } catch (const std::exception&) {
            writer.m_failure = std::current_exception();
            writer.m_discards = true;
        }
        return la_ssize_t(size);
    };
    archive_write_set_format_zip(m_archive);
    archive_write_set_options(m_archive, "zip:compression-level=3");
    archive_write_set_bytes_per_block(m_archive, pieceSize);
    archive_write_set_bytes_in_last_block(m_archive, 1);
    archive_write_open(m_archive, this, nullptr, write, nullptr);
}

ZipWriter::~ZipWriter()
{
    // The library frees its buffers and its compressor only on the way through a successful close.
    m_discards = true;
    archive_write_close(m_archive);
    archive_write_free(m_archive);
}

void ZipWriter::write(std::string_view bytes)
{
    if (m_discards)
        return;
    m_draft.write(bytes);
    m_written += bytes.size();
    if (m_onWritten)
        m_onWritten(m_written);
}

void ZipWriter::check(bool succeeded) const
{
    if (m_failure)
        std::rethrow_exception(m_failure);
    if (!succeeded)
        throw OutputError("it cannot be written: {}", causeIn(m_archive)).within(m_path.string());
    throwIfStopped(m_stop);
}

void ZipWriter::add(const std::string& name, std::string_view content, bool compresses)
{
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_size(entry.get(), la_int64_t(content.size()));
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
    check((compresses ? archive_write_zip_set_compression_deflate
                      : archive_write_zip_set_compression_store)(m_archive) == ARCHIVE_OK);
    check(archive_write_header(m_archive, entry.get()) == ARCHIVE_OK);
    for (std::size_t at = 0; at < content.size(); at += pieceSize) {
        const std::string_view piece = content.substr(at, pieceSize);
        check(archive_write_data(m_archive, piece.data(), piece.size()) == la_ssize_t(piece.size()));
    }
    check(archive_write_finish_entry(m_archive) == ARCHIVE_OK);
}

system::FileDraft& ZipWriter::finish()
{
    check(archive_write_close(m_archive) == ARCHIVE_OK);
    return m_draft;
}

std::map<std::string, system::Bytes> unzipped(std::string_view zip, const std::function<bool(std::string_view)>& wants,
                                              const std::stop_token& stop)
{
    // The seekable reader needs the directory at the end, so it refuses a file that is cut short.
    const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(), archive_read_free);
    archive_read_support_format_zip_seekable(reader.get());
    if (archive_read_open_memory(reader.get(), zip.data(), zip.size()) != ARCHIVE_OK)
        throw InputError("its end is missing or spoilt");

    std::map<std::string, system::Bytes> members;
    std::string piece(std::min(pieceSize, 16 * zip.size()), '\0');
    std::size_t unpackedSoFar = 0;
    archive_entry* entry = nullptr;
    for (int status = 0; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
        if (status != ARCHIVE_OK || !archive_entry_pathname(entry))
            throw InputError("{}", causeIn(reader.get()));
        const std::string name = archive_entry_pathname(entry);
        if (!wants(name))
            continue;
        std::string content;
        for (la_ssize_t got = 0; (got = archive_read_data(reader.get(), piece.data(), piece.size())) != 0;) {
            if (got < 0)
                throw InputError("{} fails its check", name);
            throwIfStopped(stop);
            io::checkExpansion(unpackedSoFar += std::size_t(got), zip.size()); // Our own level packs 230 to 1 at most.
            content.append(piece.data(), std::size_t(got));
        }
        members[name] = system::ownedBytes(std::move(content));
    }
    return members;
}

} // namespace spectau::project
