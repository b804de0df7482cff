#include "base/system.h"

#include "base/error.h"
#include "base/pages.h"
#include "base/parallel.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <iconv.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <new>
#include <sys/prctl.h>
#include <system_error>
#include <thread>

namespace spectau::system {
namespace {

namespace fs = std::filesystem;

class Descriptor {
public:
    explicit Descriptor(int value) : m_value(value) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor()
    {
        if (m_value >= 0)
            close(m_value);
    }

    [[nodiscard]] int get() const { return m_value; }

private:
    int m_value;
};

std::string lastError()
{
    return std::generic_category().message(errno);
}

bool writeAll(int descriptor, std::string_view content)
{
    while (descriptor >= 0 && !content.empty()) {
        const ssize_t written = write(descriptor, content.data(), content.size());
        if (written < 0 && errno != EINTR)
            return false;
        content.remove_prefix(std::size_t(std::max<ssize_t>(written, 0)));
    }
    return descriptor >= 0;
}

std::string readAll(int descriptor)
{
    std::string content;
    std::array<char, 65536> block{};
    for (ssize_t got = 0; (got = read(descriptor, block.data(), block.size())) != 0;) {
        if (got < 0)
            throw InputError("it cannot be read: {}", lastError());
        content.append(block.data(), std::size_t(got));
    }
    return content;
}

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

Bytes ownedBytes(std::string text)
{
    const auto owner = std::make_shared<const std::string>(std::move(text));
    return {*owner, owner};
}

void releasePages(const Bytes& bytes)
{
    const std::size_t before = reinterpret_cast<std::uintptr_t>(bytes.view.data()) % std::size_t(getpagesize());
    if (bytes.isMapped)
        madvise(const_cast<char*>(bytes.view.data()) - before, before + bytes.view.size(), MADV_DONTNEED);
}

std::vector<fs::path> filesMatching(const fs::path& pattern)
{
    std::error_code ignored;
    if (fs::exists(pattern, ignored))
        return {pattern};
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(pattern).parent_path(), ignored))
        if (entry.is_regular_file(ignored) &&
            fnmatch(pattern.filename().c_str(), entry.path().filename().c_str(), FNM_PERIOD) == 0)
            files.push_back(entry.path());
    std::ranges::sort(files);
    return files;
}

Bytes readFile(const fs::path& path, bool mayShrink)
{
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (file.get() < 0 && errno == ENOENT)
        throw InputError("there is no such file; check its name and folder");
    struct stat status {};
    if (file.get() < 0 || fstat(file.get(), &status) != 0)
        throw InputError("it cannot be opened: {}", lastError());
    if (S_ISDIR(status.st_mode))
        throw InputError("it is a folder; give a file inside it");

    // A small file is copied, so that rewriting it later cannot disturb the open dataset.
    constexpr std::size_t worthMapping = 16 << 20;
    const auto size = std::size_t(status.st_size);
    void* address =
        size < worthMapping || mayShrink ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
    if (address == MAP_FAILED)
        return ownedBytes(readAll(file.get()));
    return {{static_cast<const char*>(address), size},
            std::shared_ptr<void>(address, [size](void* mapping) { munmap(mapping, size); }),
            true};
}

FileDraft::FileDraft(fs::path path) : m_path(std::move(path))
{
    std::error_code error;
    if (m_path.has_parent_path() && !fs::create_directories(m_path.parent_path(), error) && error)
        throw OutputError("{}: the folder cannot be made: {}", m_path.parent_path().string(), error.message());
    if (fs::is_other(m_path, error)) {
        m_descriptor = open(m_path.c_str(), O_WRONLY | O_CLOEXEC);
    } else {
        // A link keeps pointing at the file that it names.
        m_target = fs::exists(m_path, error) ? fs::canonical(m_path, error) : fs::absolute(m_path, error);
        static std::atomic<unsigned> serial = 0;
        m_draft = m_target.parent_path() / fmt::format(".spectau-{}-{}", getpid(), serial++);
        // Where the file system allows it the draft has no name yet, so that a kill leaves nothing behind.
        if (access("/proc/self/fd", F_OK) == 0)
            m_descriptor = open(m_target.parent_path().c_str(), O_WRONLY | O_CLOEXEC | O_TMPFILE, 0666);
        if (m_descriptor < 0) {
            m_descriptor = open(m_draft.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
            m_isNamed = true;
        }
    }
    if (m_descriptor < 0)
        fail();
    if (struct stat old{}; !m_draft.empty() && stat(m_target.c_str(), &old) == 0)
        fchmod(m_descriptor, old.st_mode & 0777);
}

FileDraft::~FileDraft()
{
    close(m_descriptor);
    if (m_isNamed)
        unlink(m_draft.c_str());
}

void FileDraft::fail() const
{
    const std::string cause = lastError();
    throw OutputError("{}: it cannot be written: {}; choose another place", m_path.string(), cause);
}

void FileDraft::write(std::string_view content)
{
    if (!writeAll(m_descriptor, content))
        fail();
}

void FileDraft::synchronise()
{
    if (fsync(m_descriptor) != 0 && errno != EINVAL)
        fail();
}

void FileDraft::commit()
{
    if (m_draft.empty())
        return;
    const std::string self = fmt::format("/proc/self/fd/{}", m_descriptor);
    if (!m_isNamed && linkat(AT_FDCWD, self.c_str(), AT_FDCWD, m_draft.c_str(), AT_SYMLINK_FOLLOW) != 0)
        fail();
    m_isNamed = true;
    if (rename(m_draft.c_str(), m_target.c_str()) != 0)
        fail();
    m_isNamed = false;
}

void writeFile(const fs::path& path, std::string_view content)
{
    FileDraft draft(path);
    draft.write(content);
    draft.commit();
}

void withTemporaryFile(std::string_view content, const std::function<void(const std::string&)>& use)
{
    const Descriptor file(memfd_create("spectau", MFD_CLOEXEC));
    if (!writeAll(file.get(), content))
        throw InputError("there is no room to unpack it: {}", lastError());
    use(fmt::format("/proc/self/fd/{}", file.get()));
}

std::optional<std::string> toUtf8(std::string_view text, const char* encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        return std::nullopt;
    std::string result(text.size() * 3, '\0');
    char* in = const_cast<char*>(text.data());
    char* out = result.data();
    std::size_t inLeft = text.size();
    std::size_t outLeft = result.size();
    iconv(converter, &in, &inLeft, &out, &outLeft);
    iconv_close(converter);
    result.resize(result.size() - outLeft);
    return inLeft == 0 ? std::optional(std::move(result)) : std::nullopt;
}

std::span<std::byte> mapHugePages(std::size_t bytes)
{
    void* mapped = mmap(nullptr, bytes + hugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        throw std::bad_alloc();
    const std::span all(static_cast<std::byte*>(mapped), bytes + hugePage);
    const auto address = reinterpret_cast<std::uintptr_t>(mapped);
    const std::size_t head = roundUp(address, hugePage) - address;
    unmapPages(all.first(head));
    unmapPages(all.subspan(head + bytes));
    madvise(&all[head], bytes, MADV_HUGEPAGE);
    return all.subspan(head, bytes);
}

void unmapPages(std::span<std::byte> pages)
{
    if (!pages.empty())
        munmap(pages.data(), pages.size());
}

std::shared_ptr<void> allocateOnDisk(std::size_t bytes)
{
    // /tmp is often in memory itself.
    const std::string chosen = environmentVariable("TMPDIR");
    const std::string folder = chosen.empty() ? "/var/tmp" : chosen;
    std::string name = folder + "/spectau-XXXXXX";
    const int descriptor = mkostemp(name.data(), O_CLOEXEC);
    void* memory = MAP_FAILED;
    if (descriptor >= 0 && unlink(name.c_str()) == 0 && (errno = posix_fallocate(descriptor, 0, off_t(bytes))) == 0)
        memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    const std::string cause = lastError();
    if (descriptor >= 0)
        close(descriptor);
    if (memory == MAP_FAILED)
        throw OutputError("{} MB of working data fit neither the memory nor {} ({}); set TMPDIR to a folder with room, "
                          "or use a part of the data",
                          bytes >> 20, folder, cause);
    return {memory, [bytes](void* pages) { munmap(pages, bytes); }};
}

std::shared_ptr<void> allocate(std::size_t bytes)
{
    if (bytes >= 256 << 20 && bytes > availableMemory() / 10 * 9)
        return allocateOnDisk(bytes);
#ifndef __SANITIZE_ADDRESS__ // The sanitizer sees only the bounds of what malloc gives.
    if (bytes >= PagePool::leastBytes)
        return {PagePool::shared().take(bytes), [](void* memory) { PagePool::shared().giveBack(memory); }};
#endif
    void* memory = std::aligned_alloc(128, roundUp(bytes + 1, 128));
    if (!memory)
        throw std::bad_alloc();
    return {memory, std::free};
}

void* librarySymbol(const char* library, const char* name)
{
    void* handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    return handle ? dlsym(handle, name) : nullptr;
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

void setEnvironmentDefault(const char* name, const std::string& value)
{
    setenv(name, value.c_str(), 0);
}

std::size_t availableMemory()
{
    std::size_t available = std::size_t(sysconf(_SC_PHYS_PAGES)) * std::size_t(sysconf(_SC_PAGESIZE));
    std::ifstream info("/proc/meminfo");
    std::size_t amount = 0;
    for (std::string word; info >> word;)
        if (word == "MemAvailable:" && info >> amount)
            available = amount * 1024;
    return std::ifstream("/sys/fs/cgroup/memory.max") >> amount ? std::min(available, amount) : available;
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

void endWithParent()
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

std::string_view version()
{
    return SPECTAU_VERSION;
}

} // namespace spectau::system
