#include "io/helper/helper.h"

#include "base/cancellation.h"

namespace spectau::io {
namespace {

struct HelperProgram {
    std::string_view name;
    std::string_view users; ///< What needs it.
};

HelperProgram helperFor(std::string_view role)
{
    if (role == gdalRole)
        return {"spectau-gdal", "Rasters that are read or written by GDAL"};
    return {"spectau-helper", "HDF5 and MAT files and vertex programs"};
}

[[noreturn]] void refuseHelper(std::string_view role, const std::filesystem::path& program, std::string_view fault)
{
    throw Error(ExitStatus::BadData,
                Message{.cause = fmt::format("{} {}. {} need it", program.string(), fault, helperFor(role).users),
                        .remedy = "install Spectau again"});
}

std::filesystem::path helperProgram(std::string_view role)
{
    const std::string_view name = helperFor(role).name;
    const std::filesystem::path home = system::moduleDirectory();
    // A wheel, an installation, a build folder, and an installation with its libraries in lib/ARCHITECTURE.
    for (const char* folder : {".", "../libexec", "../bin", "../../libexec"})
        if (std::error_code ignored; exists(home / folder / name, ignored))
            return (home / folder / name).lexically_normal();
    refuseHelper(role, name,
                 fmt::format("is missing: it is neither in {} nor in a folder libexec near it", home.string()));
}

} // namespace

std::unique_ptr<system::ChildProcess> startHelper(std::string_view role, const std::stop_token& stop,
                                                  std::chrono::milliseconds grace)
{
    const std::filesystem::path program = helperProgram(role);
    std::unique_ptr<system::ChildProcess> helper;
    try {
        helper = std::make_unique<system::ChildProcess>(program, std::string(role), grace);
    } catch (const std::system_error& error) {
        refuseHelper(role, program, fmt::format("cannot be started ({})", error.code().message()));
    }
    const std::optional<system::Packet> greeting = helper->channel().receive([&] { throwIfStopped(stop); });
    if (!greeting)
        refuseHelper(role, program, "ended as it started");
    if (greeting->text != system::version())
        refuseHelper(role, program, fmt::format("is of version {}, not {}", greeting->text, system::version()));
    return helper;
}

} // namespace spectau::io
