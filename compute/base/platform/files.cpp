#include "base/error.h"
#include "base/large_arrays.h"
#include "base/platform/posix.h"
#include "base/platform/system.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <atomic>

namespace spectau::system {
namespace {

namespace fs = std::filesystem;

/// A pipe or a device may never end.
std::string readAll(int descriptor, std::size_t expected)
{
    std::string content;
    reserveLarge(content, expected);
    std::array<char, 65536> block{};
    for (ssize_t got = 0; (got = read(descriptor, block.data(), block.size())) != 0;) {
        if (got < 0 && errno != EINTR)
            throw InputError("it cannot be read: {}", lastError());
        if (content.size() > 256 << 20 && content.size() + block.size() > content.capacity() &&
            content.size() > availableMemory() / 2)
            throw std::bad_alloc();
        content.append(block.data(), std::size_t(std::max<ssize_t>(got, 0)));
    }
    return content;
}

} // namespace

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

Bytes ownedBytes(std::string text)
{
    const auto owner = std::make_shared<const std::string>(std::move(text));
    return {*owner, owner};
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

bool fitsPattern(const std::string& name, const std::string& pattern)
{
    return fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

Bytes readFile(const fs::path& path, bool mayShrink)
{
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
    if (file.get() < 0 && errno == ENOENT)
        throw InputError("there is no such file").withRemedy("check its name and folder");
    struct stat status {};
    if (file.get() < 0 || fstat(file.get(), &status) != 0)
        throw InputError("it cannot be opened: {}", lastError());
    if (S_ISDIR(status.st_mode))
        throw InputError("it is a folder").withRemedy("give a file inside it");
    if (isSerialPort(file.get()))
        throw InputError("it is a serial port, which never ends").withRemedy("record it with --follow");

    // A small file is copied, so that rewriting it later cannot disturb the open dataset.
    constexpr std::size_t worthMapping = 16 << 20;
    const auto size = std::size_t(status.st_size);
    const auto mapping = size < worthMapping || mayShrink ? nullptr : mapWatched(file.get(), size);
    return mapping ? Bytes{{static_cast<const char*>(mapping.get()), size}, mapping, true}
                   : ownedBytes(readAll(file.get(), size));
}

FileDraft::FileDraft(fs::path path) : m_path(std::move(path))
{
    std::error_code error;
    if (m_path.has_parent_path() && !fs::create_directories(m_path.parent_path(), error) && error)
        throw OutputError("the folder cannot be made: {}", error.message()).within(m_path.parent_path().string());
    // Renaming would replace a file that is marked as not to be written.
    if (fs::exists(m_path, error) && access(m_path.c_str(), W_OK) != 0)
        fail();
    if (fs::is_directory(m_path, error))
        throw OutputError("it is a folder").withRemedy("choose another name").within(m_path.string());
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
    throw OutputError("it cannot be written: {}", cause).withRemedy("choose another place").within(m_path.string());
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
    // Over a network, a full disk shows only when a descriptor is closed.
    if (close(dup(m_descriptor)) != 0 && errno != EBADF)
        fail();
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

std::shared_ptr<void> lockFolder(const fs::path& folder)
{
    const auto descriptor = std::make_shared<Descriptor>(open(folder.c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY));
    flock(descriptor->get(), LOCK_EX);
    return descriptor;
}

} // namespace spectau::system
