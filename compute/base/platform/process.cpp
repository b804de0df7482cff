#include "base/error.h"
#include "base/platform/posix.h"
#include "base/platform/system.h"

#include <dlfcn.h>
#include <link.h>
#include <sched.h>
#include <semaphore.h>

#include <array>
#include <atomic>
#include <csignal>
#include <thread>

namespace spectau::system {
namespace {

namespace fs = std::filesystem;

std::size_t coreCountOf(pid_t process)
{
    cpu_set_t allowed;
    return sched_getaffinity(process, sizeof allowed, &allowed) == 0 ? std::size_t(CPU_COUNT(&allowed)) : 1;
}

sem_t interruptions;
std::atomic<int> interruptCount = 0;

void onInterrupt(int /*signal*/)
{
    if (++interruptCount > 1)
        _exit(int(ExitStatus::Interrupted));
    sem_post(&interruptions);
}

} // namespace

void* librarySymbol(const char* library, const char* name)
{
    void* handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    return handle ? dlsym(handle, name) : nullptr;
}

bool isLoaded(std::string_view name)
{
    const auto isIt = [](dl_phdr_info* library, std::size_t, void* wanted) {
        return int(std::string_view(library->dlpi_name).find(*static_cast<std::string_view*>(wanted)) !=
                   std::string_view::npos);
    };
    return dl_iterate_phdr(isIt, &name) != 0;
}

std::size_t coreCount()
{
    return coreCountOf(0);
}

std::size_t parentCoreCount()
{
    return coreCountOf(getppid());
}

std::size_t machineCoreCount()
{
    return std::size_t(std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L));
}

std::string environmentVariable(const char* name)
{
    const char* value = std::getenv(name);
    return value ? value : "";
}

fs::path cacheDirectory()
{
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache && *cache)
        return fs::path(cache) / "spectau";
    const char* home = std::getenv("HOME");
    return home && *home ? fs::path(home) / ".cache" / "spectau" : fs::path();
}

fs::path programDirectory()
{
    std::error_code ignored;
    return fs::read_symlink("/proc/self/exe", ignored).parent_path();
}

fs::path moduleDirectory()
{
    // The program itself has the name that it was called by.
    Dl_info module{};
    std::error_code ignored;
    const bool isLibrary = dladdr(&interruptions, &module) != 0 &&
                           fs::path(module.dli_fname).filename().string().find(".so") != std::string::npos;
    return isLibrary ? fs::canonical(module.dli_fname, ignored).parent_path() : programDirectory();
}

long processId()
{
    return getpid();
}

void guardProcess()
{
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    catchLostPages();
}

bool errorStreamIsTerminal()
{
    return isatty(STDERR_FILENO) != 0;
}

void keepingSignalHandlers(const std::function<void()>& action)
{
    std::array<struct sigaction, 32> saved{};
    for (int signal = 1; signal < int(saved.size()); ++signal)
        sigaction(signal, nullptr, &saved[signal]);
    action();
    for (int signal = 1; signal < int(saved.size()); ++signal)
        sigaction(signal, &saved[signal], nullptr);
}

std::stop_token stopOnInterrupt()
{
    // A handler may do next to nothing, so it wakes a thread that makes the request.
    static const std::stop_source source = [] {
        std::stop_source created;
        sem_init(&interruptions, 0, 0);
        std::thread([created]() mutable {
            while (sem_wait(&interruptions) != 0) {
            }
            created.request_stop();
            // A vertex program may loop for ever inside a kernel, where nothing looks at the request.
            std::this_thread::sleep_for(std::chrono::seconds(5));
            _exit(int(ExitStatus::Interrupted));
        }).detach();
        std::signal(SIGINT, onInterrupt);
        std::signal(SIGTERM, onInterrupt);
        return created;
    }();
    return source.get_token();
}

void replaceProcess(const fs::path& program, const std::vector<std::string>& arguments)
{
    std::vector<char*> pointers{const_cast<char*>(program.c_str())};
    for (const std::string& argument : arguments)
        pointers.push_back(const_cast<char*>(argument.c_str()));
    pointers.push_back(nullptr);
    execv(program.c_str(), pointers.data());
}

std::string_view version()
{
    return SPECTAU_VERSION;
}

} // namespace spectau::system
