#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

/// Every call to the operating system is made in this folder, so that a port is small.
namespace spectau::system {

struct Bytes {
    std::string_view view;
    std::shared_ptr<const void> owner;
    bool isMapped = false; ///< They change with their file: see hasChanged().

    [[nodiscard]] Bytes from(std::size_t offset) const { return {view.substr(offset), owner, isMapped}; }
};

[[nodiscard]] Bytes ownedBytes(std::string text);

/// Maps a file, or reads it where it cannot be mapped, as with a pipe. Throws InputError, without the file's name.
/// A file that `mayShrink` is always read.
[[nodiscard]] Bytes readFile(const std::filesystem::path& path, bool mayShrink = false);

/// Whether the file of mapped bytes has been cut short or rewritten in place, so that they are no longer what was read.
[[nodiscard]] bool hasChanged(const Bytes& bytes);

/// Lets the system take back the memory of mapped bytes. They stay readable.
void releasePages(const Bytes& bytes);

/// The file itself if there is one, else the files that its * and ? stand for, in order of their names.
[[nodiscard]] std::vector<std::filesystem::path> filesMatching(const std::filesystem::path& pattern);

/// Whether a name fits a pattern with *, ? and [...], in any case.
[[nodiscard]] bool fitsPattern(const std::string& name, const std::string& pattern);

/// A file's next content. Until commit() the file is untouched, whatever happens to the process or the disk.
/// It makes missing folders. All of it throws OutputError.
class FileDraft {
public:
    explicit FileDraft(std::filesystem::path path);
    FileDraft(const FileDraft&) = delete;
    FileDraft& operator=(const FileDraft&) = delete;
    ~FileDraft();

    void write(std::string_view content);
    /// Waits until the content is on the disk, so that it also outlasts a power cut after commit().
    void synchronise();
    void commit();

private:
    [[noreturn]] void fail() const;

    std::filesystem::path m_path;
    std::filesystem::path m_target;
    std::filesystem::path m_draft; ///< Empty for a pipe or a device, which is written through.
    bool m_isNamed = false;
    int m_descriptor = -1;
};

/// Replaces a file in one step, through a draft.
void writeFile(const std::filesystem::path& path, std::string_view content);

/// Waits until no other process holds the folder, and holds it while the result lives.
[[nodiscard]] std::shared_ptr<void> lockFolder(const std::filesystem::path& folder);

/// It makes the folder if that is missing.
[[nodiscard]] bool canWriteIn(const std::filesystem::path& folder);

inline constexpr std::size_t hugePage = 2 << 20;

/// Fresh memory. `bytes` is a multiple of hugePage. Throws std::bad_alloc.
[[nodiscard]] std::span<std::byte> mapHugePages(std::size_t bytes);
void unmapPages(std::span<std::byte> pages);

/// Memory that is a mapped temporary file, in TMPDIR or else /var/tmp. Throws OutputError if there is no room.
[[nodiscard]] std::shared_ptr<void> allocateOnDisk(std::size_t bytes);

/// Page-aligned when large, and 128-byte aligned always. What the memory cannot hold is on disk. Throws std::bad_alloc.
[[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes);

/// Loads a shared library for good, and finds a symbol in it. Null if either is missing.
[[nodiscard]] void* librarySymbol(const char* library, const char* name);

/// Whether a shared library with this in its name is.
[[nodiscard]] bool isLoaded(std::string_view name);

/// The cores that this process may run on.
[[nodiscard]] std::size_t coreCount();

/// The same of the process that started this one.
[[nodiscard]] std::size_t parentCoreCount();
[[nodiscard]] std::size_t machineCoreCount();

/// Empty if it is not set.
[[nodiscard]] std::string environmentVariable(const char* name);

/// The bytes that can be allocated without swapping, and within any limit of the process's control group.
[[nodiscard]] std::size_t availableMemory();

/// Empty if the user has no home.
[[nodiscard]] std::filesystem::path cacheDirectory();
[[nodiscard]] std::filesystem::path programDirectory();
/// That of the program, or of the shared library, that holds this code.
[[nodiscard]] std::filesystem::path moduleDirectory();
[[nodiscard]] long processId();
[[nodiscard]] bool errorStreamIsTerminal();

/// For programs, not for libraries. A closed pipe and a limit on file sizes become errors of writing, and what a mapped
/// file has lost reads as zeros.
void guardProcess();

/// Runs `action`, and puts back every signal handler that it replaced.
void keepingSignalHandlers(const std::function<void()>& action);

/// A token that SIGINT and SIGTERM stop. A second signal ends the process at once, and so do five seconds.
[[nodiscard]] std::stop_token stopOnInterrupt();

/// Replaces this process with another program. Returns only if that cannot be started.
void replaceProcess(const std::filesystem::path& program, const std::vector<std::string>& arguments);

[[nodiscard]] std::string_view version();

} // namespace spectau::system
