#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

/// Changing the environment of a process whose other threads may be reading it.
namespace spectau::system {

using Variables = std::map<std::string, std::string>;

/// Sets those variables that are not set, and returns their names.
std::vector<std::string> setEnvironmentDefaults(const Variables& defaults);

/// Sets such defaults while it lives, so that no child process that is started later inherits them.
class ScopedEnvironment {
public:
    explicit ScopedEnvironment(const Variables& defaults) : m_added(setEnvironmentDefaults(defaults)) {}
    ScopedEnvironment(const ScopedEnvironment&) = delete;
    ScopedEnvironment& operator=(const ScopedEnvironment&) = delete;
    ~ScopedEnvironment();

private:
    std::vector<std::string> m_added;
};

/// Runs `action`, and then gives the variable the value that it had, or none.
void keepingVariable(const std::string& name, const std::function<void()>& action);

/// The first of the folders, which have : between them, that holds a program of this name. Empty if none does.
[[nodiscard]] std::filesystem::path folderWithProgram(const std::string& name, const std::string& folders);

/// The bytes that can still be mapped under `ulimit -v`. SIZE_MAX if there is no such limit.
[[nodiscard]] std::size_t addressSpaceLeft();

} // namespace spectau::system
