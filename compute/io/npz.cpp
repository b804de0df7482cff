// NumPy's NPZ: a zip archive of NPY files.

#include "base/text.h"
#include "io/formats.h"
#include "io/variables.h"

#include <archive.h>
#include <archive_entry.h>

namespace spectau::io {
namespace {

Match match(const Input& input)
{
    const std::string_view bytes = input.bytes().view;
    if (!bytes.starts_with("PK\x03\x04") || bytes.size() < 30)
        return Match::No;
    const std::size_t length = std::uint8_t(bytes[26]) + 256U * std::uint8_t(bytes[27]);
    return bytes.substr(30, length).ends_with(".npy") ? Match::Certain : Match::No;
}

Dataset read(Input& input)
{
    const std::unique_ptr<archive, int (*)(archive*)> zip(archive_read_new(), archive_read_free);
    const auto check = [](auto status) {
        if (status < 0)
            throw InputError("it is an NPZ archive that is cut short or damaged; fetch or save it again");
        return status;
    };
    archive_read_support_format_zip_seekable(zip.get());
    check(archive_read_open_memory(zip.get(), input.bytes().view.data(), input.bytes().view.size()));

    Variables variables;
    std::vector<std::string> faults;
    for (archive_entry* entry = nullptr; check(archive_read_next_header(zip.get(), &entry)) != ARCHIVE_EOF;) {
        const char* path = archive_entry_pathname(entry);
        const std::string name = std::filesystem::path(path ? path : "").replace_extension().string();
        const auto bytes = SharedSpan<char>::allocate(std::size_t(archive_entry_size(entry)));
        for (std::size_t done = 0; done < bytes.size();) {
            input.throwIfCancelled();
            const auto got =
                archive_read_data(zip.get(), bytes.data() + done, std::min<std::size_t>(bytes.size() - done, 1 << 24));
            done += std::size_t(check(got - 1)) + 1;
        }
        try {
            variables.push_back({name, npyArray({{bytes.data(), bytes.size()}, bytes.owner()})});
        } catch (const InputError& error) {
            faults.push_back(fmt::format("{}: {}", name, error.what()));
        }
    }
    if (variables.empty() && !faults.empty())
        throw InputError("{}", faults[0]);
    for (const std::string& fault : faults)
        input.notice("An array is passed over. " + fault + ".");
    return datasetAmong(variables, input);
}

} // namespace

Reader npzReader()
{
    return {"npz", "NumPy archive", {Kind::Cube, Kind::Table, Kind::Clock}, match, read};
}

} // namespace spectau::io
