#include "bench/processes.h"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>

namespace spectau::test {

double peakMemoryOf(std::vector<std::string> arguments)
{
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(), [](std::string& argument) { return argument.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", 1, 0);
    pid_t child = 0;
    int status = posix_spawn(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    rusage usage{};
    if (status != 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
        throw std::runtime_error(arguments[0] + " failed");
    return 1024 * double(usage.ru_maxrss);
}

void inOwnProcess(const std::function<void()>& work)
{
    const pid_t child = fork();
    if (child == 0) {
        work();
        _exit(0);
    }
    if (int status = 0; child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        throw std::runtime_error("its input could not be written");
}

int benchInFolder(const std::function<void(const std::filesystem::path&)>& bench)
{
    const auto folder = std::filesystem::temp_directory_path() / ("spectau-bench-" + std::to_string(getpid()));
    int status = 0;
    try {
        create_directories(folder);
        bench(folder);
    } catch (const std::exception& error) {
        std::cerr << "The benchmark failed: " << error.what() << '\n';
        status = 1;
    }
    std::error_code ignored;
    remove_all(folder, ignored);
    return status;
}

} // namespace spectau::test
