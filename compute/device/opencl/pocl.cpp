#include "device/opencl/pocl.h"

#include "base/platform/environment.h"
#include "base/platform/scratch.h"
#include "base/platform/system.h"
#include "base/text.h"

#include <algorithm>
#include <mutex>

namespace spectau::device::pocl {
namespace {

constexpr std::size_t megabyte = 1 << 20;

// Address space, as measured for PoCL 3.1, with a margin.
constexpr std::size_t spaceForLibraries = 280 * megabyte;
constexpr std::size_t spaceForThread = 100 * megabyte; ///< A stack, an arena of the C library, and its own buffers.
constexpr std::size_t spaceForCompiler = 500 * megabyte;

/// Its compiler looks for a linker in COMPILER_PATH, and then in PATH.
bool findsLinker()
{
    const std::string folders =
        system::environmentVariable("COMPILER_PATH") + ":" + system::environmentVariable("PATH");
    return !system::folderWithProgram("ld", folders).empty();
}

std::size_t threadCount()
{
    const auto ranks = std::size_t(
        std::max<std::int64_t>(toInteger(system::environmentVariable("OMPI_COMM_WORLD_LOCAL_SIZE")).value_or(1), 1));
    // Under a limit on virtual memory, the threads may take half of what the driver leaves.
    const std::size_t left = system::addressSpaceLeft();
    const std::size_t fitting = (left - std::min(left, spaceForLibraries + spaceForCompiler)) / 2 / spaceForThread;
    return std::clamp<std::size_t>(std::min(system::machineCoreCount() / ranks, fitting), 1, system::coreCount());
}

/// It reads these whenever it builds or launches a kernel.
system::Variables workingSettings()
{
    // Else it compiles each kernel a second time, at its first launch, for no gain.
    system::Variables settings{{"POCL_WORK_GROUP_SPECIALIZATION", "0"}};
    if (const std::filesystem::path driver = carriedDriver(); !driver.empty())
        settings["COMPILER_PATH"] = driver.parent_path() / "linker";
    else if (!findsLinker())
        settings["COMPILER_PATH"] = "/usr/bin:/bin";
    return settings;
}

/// It reads these once, as it starts.
system::Variables startingSettings()
{
    system::Variables settings;
    // Unpinned, its threads often wake on the same core, which costs short kernels a fifth. It pins them from core 0
    // on, and counts every core, whatever the process may use.
    if (threadCount() == system::machineCoreCount())
        settings["POCL_AFFINITY"] = "1";
    else
        settings["POCL_MAX_PTHREAD_COUNT"] = std::to_string(threadCount());
    // It aborts on a damaged file in its own cache, and finds no device if it cannot write there. Ours has checksums.
    if (const std::filesystem::path folder = system::makeScratchFolder(); !folder.empty())
        settings["POCL_CACHE_DIR"] = folder;
    return settings;
}

void requireAddressSpace(std::size_t needed, std::string_view purpose)
{
    if (const std::size_t left = system::addressSpaceLeft(); left < needed)
        throw DeviceError("{} needs {} MB of address space, and the limit on virtual memory leaves {}", purpose,
                          needed / megabyte, left / megabyte)
            .withRemedy("raise it, as with ulimit -v");
}

std::mutex workersMutex;
std::size_t workerCount = 0;
/// It is not destroyed at exit, when a job may still be running.
const system::ScopedEnvironment* workersSettings = nullptr;

} // namespace

WorkingSettings::WorkingSettings()
{
    const std::scoped_lock lock(workersMutex);
    if (workerCount == 0)
        workersSettings = new system::ScopedEnvironment(workingSettings());
    ++workerCount;
}

WorkingSettings::~WorkingSettings()
{
    const std::scoped_lock lock(workersMutex);
    if (--workerCount == 0)
        delete std::exchange(workersSettings, nullptr);
}

std::filesystem::path carriedDriver()
{
    std::error_code ignored;
    const std::filesystem::path driver = system::moduleDirectory().parent_path() / "lib" / "spectau" / "libpocl.so.2";
    return exists(driver, ignored) ? driver : std::filesystem::path();
}

void startWith(const std::function<void()>& listDevices)
{
    requireAddressSpace(spaceForLibraries + spaceForThread, "starting OpenCL");
    const WorkingSettings working;
    const system::ScopedEnvironment settings(startingSettings());
    // Its compiler installs its own handlers for SIGINT, SIGSEGV and more while it starts.
    system::keepingSignalHandlers(listDevices);
}

void checkCanCompile(const Device& device)
{
    if (!contains(device.platform, "Portable Computing"))
        return;
    if (device.isCpu && !findsLinker())
        throw DeviceError("PoCL needs the linker ld to build kernels for {}, and there is none on the PATH",
                          device.name)
            .withRemedy("install the package binutils");
    requireAddressSpace(spaceForCompiler, "building kernels");
}

} // namespace spectau::device::pocl
