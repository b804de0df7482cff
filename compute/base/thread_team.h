#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <thread>
#include <vector>

namespace spectau {

/// Threads for many short rounds of work, where parallelFor would spend the time on starting them.
class ThreadTeam {
public:
    /// `worker` is less than size(), and no two calls at one time have the same. A task must not throw.
    using Task = std::function<void(std::size_t index, std::size_t worker)>;

    /// The calling thread is one of them.
    explicit ThreadTeam(std::size_t threads);
    ThreadTeam(const ThreadTeam&) = delete;
    ThreadTeam& operator=(const ThreadTeam&) = delete;
    ~ThreadTeam();

    [[nodiscard]] std::size_t size() const { return m_helpers.size() + 1; }

    /// Calls the task for each index below `count`, and returns when all are done.
    void run(std::size_t count, const Task& task);

private:
    void help(std::size_t worker);
    void takeTasks(std::size_t worker);

    const Task* m_task = nullptr;
    std::size_t m_count = 0;
    std::atomic<std::ptrdiff_t> m_untaken = 0; ///< The round's task and count may be read only after one is taken.
    std::atomic<std::size_t> m_unfinished = 0;
    std::atomic<std::uint32_t> m_round = 0;
    std::atomic<bool> m_isEnding = false;
    std::vector<std::jthread> m_helpers;
};

} // namespace spectau
