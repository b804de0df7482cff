#include "io/archives.h"

#include "base/cancellation.h"
#include "base/error.h"
#include "base/shared_span.h"
#include "base/text.h"
#include "io/gzip.h"
#include "io/limits.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>

namespace spectau::io {
namespace {

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

constexpr std::size_t bytesAtOnce = 1 << 22;

[[noreturn]] void refuseArchive()
{
    throw InputError("it is an archive that is cut short or damaged").withRemedy("fetch or save it again");
}

/// libarchive returns a negative number for a failure.
template <typename Status>
Status checked(Status status)
{
    if (status < 0)
        refuseArchive();
    return status;
}

std::size_t readSome(const Archive& own, char* out, std::size_t most, const std::stop_token& stop)
{
    throwIfStopped(stop);
    return std::size_t(checked(archive_read_data(own.get(), out, std::min(most, bytesAtOnce))));
}

/// The member whose header was read last. It must have the size that the header declares.
system::Bytes readMember(const Archive& own, std::size_t size, const std::stop_token& stop)
{
    const auto member = SharedSpan<char>::allocate(size);
    for (std::size_t done = 0; done < size;) {
        const std::size_t got = readSome(own, member.data() + done, size - done, stop);
        if (got == 0)
            refuseArchive();
        done += got;
    }
    char beyond = 0; // The checksum is compared only by a read at the end.
    if (readSome(own, &beyond, 1, stop) > 0)
        refuseArchive();
    return {{member.data(), size}, member.owner()};
}

/// How strongly a member's name says that it holds the archive's data.
enum class Claim : std::uint8_t {
    None, ///< A note, or a part of a format that is an archive itself.
    Plain,
    Graph, ///< The archives of graph collections have further files, with the vertices' attributes.
};

Claim claimOf(const std::filesystem::path& path)
{
    const std::string name = toLower(path.filename().string());
    const std::string ending = path.extension().string();
    const bool isNote = std::ranges::any_of(std::array{".", "readme", "licen", "meta.", "ent."},
                                            [&](const char* start) { return name.starts_with(start); });
    if (isNote || isOneOf(ending, {".npy", ".json", ".rels"}))
        return Claim::None;
    const bool isGraph = name.starts_with("out.") || isOneOf(ending, {".gml", ".graphml", ".gexf", ".net", ".paj",
                                                                      ".mtx", ".graph", ".gr", ".sif", ".edges"});
    return isGraph ? Claim::Graph : Claim::Plain;
}

} // namespace

bool isTar(std::string_view bytes)
{
    return bytes.size() > 512 && bytes.substr(257, 5) == "ustar" && bytes[99] == 0;
}

void forEachMember(std::string_view bytes, const std::stop_token& stop,
                   const std::function<void(const std::string&, const std::function<system::Bytes()>&)>& visit)
{
    const Archive own(archive_read_new(), archive_read_free);
    if (isTar(bytes))
        archive_read_support_format_tar(own.get());
    else
        archive_read_support_format_zip_seekable(own.get());
    checked(archive_read_open_memory(own.get(), bytes.data(), bytes.size()));

    archive_entry* entry = nullptr;
    std::size_t unpackedSoFar = 0;
    const auto unpack = [&] {
        const auto size = std::size_t(checked(archive_entry_size(entry)));
        unpackedSoFar += size;
        checkExpansion(unpackedSoFar, bytes.size());
        return readMember(own, size, stop);
    };
    for (int status = 0; (status = archive_read_next_header(own.get(), &entry)) != ARCHIVE_EOF;) {
        if (status != ARCHIVE_WARN) // A name that the locale cannot hold gives a warning, and no name.
            checked(status);
        const char* path = archive_entry_pathname(entry);
        if (archive_entry_filetype(entry) == AE_IFREG)
            visit(path ? path : "", unpack);
    }
}

system::Bytes decompressed(const system::Bytes& bytes, const std::stop_token& stop, std::size_t fileSize)
{
    const bool isBzip2 = bytes.view.starts_with("BZh") && bytes.view.size() > 10 && bytes.view.substr(4, 6) == "1AY&SY";
    if (!isBzip2 && !bytes.view.starts_with("\xFD\x37zXZ"))
        return unpacked(bytes, fileSize, stop);
    const Archive own(archive_read_new(), archive_read_free);
    if (isBzip2)
        archive_read_support_filter_bzip2(own.get());
    else
        archive_read_support_filter_xz(own.get());
    archive_read_support_format_raw(own.get());
    archive_entry* entry = nullptr;
    checked(archive_read_open_memory(own.get(), bytes.view.data(), bytes.view.size()));
    checked(archive_read_next_header(own.get(), &entry));
    std::string out;
    while (true) {
        const std::size_t done = out.size();
        const auto packedSoFar = std::size_t(archive_filter_bytes(own.get(), -1));
        checkExpansion(done, std::min(packedSoFar, fileSize));
        out.resize(done + bytesAtOnce);
        out.resize(done + readSome(own, out.data() + done, bytesAtOnce, stop));
        if (out.size() == done)
            return system::ownedBytes(std::move(out));
    }
}

std::string zipOf(const std::vector<Member>& members)
{
    constexpr std::size_t mostOverhead = 1024;
    std::size_t room = mostOverhead;
    for (const Member& member : members)
        room += member.bytes.view.size() + mostOverhead;
    std::string zip(room, '\0');
    std::size_t used = 0;
    const auto require = [](auto status) {
        if (status < 0)
            throw OutputError("the archive cannot be made");
    };
    const Archive own(archive_write_new(), archive_write_free);
    require(archive_write_set_format_zip(own.get()));
    require(archive_write_zip_set_compression_store(own.get()));
    require(archive_write_open_memory(own.get(), zip.data(), room, &used));
    for (const auto& [name, bytes] : members) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
        archive_entry_set_size(entry.get(), std::int64_t(bytes.view.size()));
        require(archive_write_header(own.get(), entry.get()));
        for (std::size_t at = 0; at < bytes.view.size(); at += bytesAtOnce)
            require(archive_write_data(own.get(), &bytes.view[at], std::min(bytesAtOnce, bytes.view.size() - at)));
    }
    require(archive_write_close(own.get()));
    zip.resize(used);
    return zip;
}

std::optional<Member> dataMemberOf(std::string_view bytes, std::size_t fileSize, const std::stop_token& stop)
{
    if (!bytes.starts_with("PK\x03\x04") && !isTar(bytes))
        return std::nullopt;
    std::vector<std::string> names;
    forEachMember(bytes, stop, [&](const std::string& name, const auto&) { names.push_back(name); });
    Claim strongest = Claim::Plain;
    for (const std::string& name : names)
        strongest = std::max(strongest, claimOf(name));
    std::erase_if(names, [&](const std::string& name) { return claimOf(name) < strongest; });
    if (names.size() != 1)
        return std::nullopt;
    Member member{names[0]};
    forEachMember(bytes, stop, [&](const std::string& name, const auto& unpack) {
        if (name == names[0])
            member.bytes = decompressed(unpack(), stop, fileSize);
    });
    return member;
}

} // namespace spectau::io
