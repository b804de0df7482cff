// setenv() may free the list that another thread's getenv() is walking. So each change here makes a new list, and the
// earlier ones stay for good. They are few, since a list that is needed a second time is used again.

#include "base/platform/environment.h"
#include "base/text.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <list>
#include <mutex>
#include <set>

namespace spectau::system {
namespace {

void changeEnvironment(const Variables& added, const std::vector<std::string>& removed)
{
    static std::mutex mutex;
    static auto* const texts = new std::set<std::string>;
    static auto* const lists = new std::list<std::vector<char*>>;
    const std::scoped_lock lock(mutex);
    std::vector<char*> list;
    for (char** entry = environ; entry && *entry; ++entry) {
        const std::string_view text = *entry;
        if (std::ranges::count(removed, text.substr(0, text.find('='))) == 0)
            list.push_back(*entry);
    }
    for (const auto& [name, value] : added)
        list.push_back(const_cast<char*>(texts->insert(name + "=" + value).first->c_str()));
    list.push_back(nullptr);
    const auto earlier = std::ranges::find(*lists, list);
    environ = earlier != lists->end() ? earlier->data() : lists->emplace_back(std::move(list)).data();
}

} // namespace

std::vector<std::string> setEnvironmentDefaults(const Variables& defaults)
{
    Variables added;
    std::vector<std::string> names;
    for (const auto& [name, value] : defaults) {
        if (!std::getenv(name.c_str())) {
            added[name] = value;
            names.push_back(name);
        }
    }
    if (!added.empty())
        changeEnvironment(added, {});
    return names;
}

ScopedEnvironment::~ScopedEnvironment()
{
    if (!m_added.empty())
        changeEnvironment({}, m_added);
}

std::filesystem::path folderWithProgram(const std::string& name, const std::string& folders)
{
    for (const std::filesystem::path folder : split(folders, ":"))
        if (access((folder / name).c_str(), X_OK) == 0)
            return folder;
    return {};
}

std::size_t addressSpaceLeft()
{
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return SIZE_MAX;
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const std::size_t used = pages * std::size_t(sysconf(_SC_PAGESIZE));
    return limit.rlim_cur - std::min<std::size_t>(limit.rlim_cur, used);
}

} // namespace spectau::system
