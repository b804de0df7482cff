#include "base/thread_team.h"

#include <system_error>

namespace spectau {

ThreadTeam::ThreadTeam(std::size_t threads)
{
    try {
        for (std::size_t worker = 1; worker < threads; ++worker)
            m_helpers.emplace_back([this, worker] { help(worker); });
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): fewer threads do the same work.
    }
}

ThreadTeam::~ThreadTeam()
{
    m_isEnding = true;
    ++m_round;
    m_round.notify_all();
}

void ThreadTeam::run(std::size_t count, const Task& task)
{
    if (count == 1)
        return task(0, 0);
    m_task = &task;
    m_count = count;
    m_unfinished = count;
    m_untaken = std::ptrdiff_t(count);
    ++m_round;
    m_round.notify_all();
    takeTasks(0);
    while (m_unfinished > 0)
        std::this_thread::yield();
}

void ThreadTeam::help(std::size_t worker)
{
    // Waking takes longer than the pause between two rounds, so a helper looks for a while before it sleeps.
    constexpr int looks = 2000;
    for (std::uint32_t seen = 0;; takeTasks(worker)) {
        for (int look = 0; look < looks && m_round == seen; ++look)
            std::this_thread::yield();
        m_round.wait(seen);
        seen = m_round;
        if (m_isEnding)
            return;
    }
}

void ThreadTeam::takeTasks(std::size_t worker)
{
    for (std::ptrdiff_t left = m_untaken--; left > 0; left = m_untaken--) {
        (*m_task)(m_count - std::size_t(left), worker);
        --m_unfinished;
    }
}

} // namespace spectau
