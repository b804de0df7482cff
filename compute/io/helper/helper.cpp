#include "io/helper/helper.h"

#include "base/cancellation.h"

namespace spectau::io {
namespace {

[[noreturn]] void refuseHelper(const std::filesystem::path& program, std::string_view fault)
{
    throw Error(
        ExitStatus::BadData,
        Message{.cause = fmt::format("{} {}. HDF5 and MAT files and vertex programs need it", program.string(), fault),
                .remedy = "install Spectau again"});
}

std::filesystem::path helperProgram()
{
    constexpr std::string_view name = "spectau-helper";
    const std::filesystem::path home = system::moduleDirectory();
    // A wheel, an installation, a build folder, and an installation with its libraries in lib/ARCHITECTURE.
    for (const char* folder : {".", "../libexec", "../bin", "../../libexec"})
        if (std::error_code ignored; exists(home / folder / name, ignored))
            return (home / folder / name).lexically_normal();
    refuseHelper(name, fmt::format("is missing: it is neither in {} nor in a folder libexec near it", home.string()));
}

} // namespace

std::unique_ptr<system::ChildProcess> startHelper(std::string_view role, const std::stop_token& stop,
                                                  std::chrono::milliseconds grace)
{
    const std::filesystem::path program = helperProgram();
    std::unique_ptr<system::ChildProcess> helper;
    try {
        helper = std::make_unique<system::ChildProcess>(program, std::string(role), grace);
    } catch (const std::system_error& error) {
        refuseHelper(program, fmt::format("cannot be started ({})", error.code().message()));
    }
    const std::optional<system::Packet> greeting = helper->channel().receive([&] { throwIfStopped(stop); });
    if (!greeting)
        refuseHelper(program, "ended as it started");
    if (greeting->text != system::version())
        refuseHelper(program, fmt::format("is of version {}, not {}", greeting->text, system::version()));
    return helper;
}

} // namespace spectau::io
