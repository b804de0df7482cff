#include "io/zip.h"

#include <archive.h>
#include <archive_entry.h>

namespace spectau::io {

void forEachMember(const Input& input,
                   const std::function<void(const std::string&, const std::function<system::Bytes()>&)>& visit)
{
    const std::unique_ptr<archive, int (*)(archive*)> zip(archive_read_new(), archive_read_free);
    const auto check = [](auto status) {
        if (status < 0)
            throw InputError("it is a zip archive that is cut short or damaged; fetch or save it again");
        return status;
    };
    archive_read_support_format_zip_seekable(zip.get());
    check(archive_read_open_memory(zip.get(), input.bytes().view.data(), input.bytes().view.size()));

    archive_entry* entry = nullptr;
    const auto unpack = [&]() -> system::Bytes {
        // Deflate packs at most 1,032 to 1.
        check(1100 * std::int64_t(input.bytes().view.size()) - check(archive_entry_size(entry)));
        const auto bytes = SharedSpan<char>::allocate(std::size_t(archive_entry_size(entry)));
        for (std::size_t done = 0; done < bytes.size();) {
            input.throwIfCancelled();
            const auto got =
                archive_read_data(zip.get(), bytes.data() + done, std::min<std::size_t>(bytes.size() - done, 1 << 24));
            done += std::size_t(check(got - 1)) + 1;
        }
        return {{bytes.data(), bytes.size()}, bytes.owner()};
    };
    while (check(archive_read_next_header(zip.get(), &entry)) != ARCHIVE_EOF) {
        const char* path = archive_entry_pathname(entry);
        visit(path ? path : "", unpack);
    }
}

} // namespace spectau::io
