// NumPy's NPZ: a zip archive of NPY files.

#include "base/text.h"
#include "io/archives.h"
#include "io/arrays/npy.h"
#include "io/arrays/variables.h"
#include "io/formats.h"

namespace spectau::io {
namespace {

Match matchNpz(const Input& input)
{
    const std::string_view bytes = input.bytes().view;
    if (!bytes.starts_with("PK\x03\x04") || bytes.size() < 30)
        return Match::No;
    const std::size_t length = std::uint8_t(bytes[26]) + 256U * std::uint8_t(bytes[27]);
    return bytes.substr(30, length).ends_with(".npy") ? Match::Certain : Match::No;
}

Dataset readNpz(Input& input)
{
    Variables variables;
    std::vector<std::string> faults;
    forEachMember(input.bytes().view, input.stopToken(), [&](const std::string& path, const auto& unpack) {
        const std::string name = std::filesystem::path(path).replace_extension().string();
        const system::Bytes bytes = unpack();
        try {
            variables.push_back({name, npyArray(bytes)});
        } catch (const InputError& error) {
            faults.push_back(fmt::format("{}: {}", name, error.what()));
        }
    });
    if (variables.empty() && !faults.empty())
        throw InputError("{}", faults[0]);
    for (const std::string& fault : faults)
        input.notice("An array is passed over. " + fault + ".");
    return datasetAmong(variables, input);
}

} // namespace

Reader npzReader()
{
    return {.format = "npz",
            .title = "NumPy archive",
            .kinds = {Kind::Cube, Kind::Table, Kind::Clock},
            .match = matchNpz,
            .read = readNpz,
            .endings = {".npz"},
            .options = {"variable"}};
}

} // namespace spectau::io
