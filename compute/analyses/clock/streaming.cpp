#include "analyses/clock/streaming.h"

namespace spectau::clock {
namespace {

using StreamedTask = TermWork::Task;

/// How many of a task's terms begin before that sample.
std::size_t termsBefore(const StreamedTask& task, std::size_t sample)
{
    return std::min<std::size_t>(task.count, divideUp(sample - std::min<std::size_t>(sample, task.first), task.stride));
}

template <typename T>
SharedSpan<const T> windowOf(const SharedSpan<const T>& all, std::size_t first, std::size_t size)
{
    return all.empty() ? all : all.slice(first, std::min(size, all.size() - first));
}

/// Side by side, `count` spans of `length` values that begin `lag` apart. Each has the value before it in front.
template <typename T>
SharedSpan<const T> spansOf(const SharedSpan<const T>& all, std::size_t first, std::size_t lag, std::size_t count,
                            std::size_t length)
{
    const auto spans = SharedSpan<T>::allocate(all.empty() ? 0 : count * (length + 1));
    Pieces(all.empty() ? 0 : count, length).forEach([&](std::size_t, Range some) {
        for (std::size_t j = some.begin; j < some.end; ++j) {
            const std::size_t begin = std::min(first + j * lag, all.size());
            T* out = &spans[j * (length + 1)];
            out[0] = all[std::max<std::size_t>(begin, 1) - 1];
            std::fill(std::copy_n(all.data() + begin, std::min(length, all.size() - begin), out + 1), out + length + 1,
                      T());
        }
    });
    return spans;
}

class Streamer {
public:
    Streamer(const TermWork& work, std::size_t room, const std::function<Totals(const TermWork&)>& totalsOfPart,
             const OnProgress& onProgress)
        : m_work(work), m_lags(std::min<std::size_t>(work.kind, 3)), m_room(room), m_totalsOfPart(totalsOfPart),
          m_onProgress(onProgress), m_totals(work.tasks.size())
    {
        for (const StreamedTask& task : work.tasks)
            m_terms += double(task.count);
    }

    Totals totals()
    {
        // A group's lags may spread over half of a span.
        const std::size_t length = m_room / (m_lags + 1) - 1;
        for (std::size_t begin = 0, end = 0; begin < m_totals.size(); begin = end) {
            const std::size_t lag = m_work.tasks[begin].lag;
            const bool isNear = m_lags * lag < m_room / 2;
            const std::size_t most = isNear ? m_room / 2 / m_lags : lag + length / 2 / m_lags;
            std::size_t longest = lag;
            for (; end < m_totals.size() && m_work.tasks[end].lag >= lag && m_work.tasks[end].lag <= most; ++end)
                longest = std::max<std::size_t>(longest, m_work.tasks[end].lag);
            if (isNear)
                addInWindows({begin, end}, m_room - m_lags * longest);
            else
                addInSpans({begin, end}, length, length - m_lags * (longest - lag));
        }
        return m_totals;
    }

private:
    /// Calls `use` with those terms of the tasks that begin in each `step` of samples, counted from its start.
    template <typename Use>
    void forEachStep(Range group, std::size_t step, Use use)
    {
        for (std::size_t first = 0; first < m_work.a.size(); first += step) {
            std::vector<StreamedTask> tasks;
            std::vector<std::size_t> places;
            for (std::size_t i = group.begin; i < group.end; ++i) {
                const StreamedTask& task = m_work.tasks[i];
                if (const Range terms{termsBefore(task, first), termsBefore(task, first + step)}; terms.size() > 0) {
                    tasks.push_back({task.first + terms.begin * task.stride - first, terms.size(), task.stride,
                                     task.lag, task.reach});
                    places.push_back(i);
                    m_done += double(terms.size());
                }
            }
            const Totals found = tasks.empty() ? Totals() : m_totalsOfPart(use(first, std::move(tasks)));
            for (std::size_t i = 0; i < places.size(); ++i) {
                m_totals[places[i]].value += found[i].value;
                m_totals[places[i]].count += found[i].count;
            }
            m_onProgress(m_done / m_terms);
        }
    }

    void addInWindows(Range group, std::size_t step)
    {
        forEachStep(group, step, [&](std::size_t first, std::vector<StreamedTask> tasks) {
            return TermWork{m_work.kind, windowOf(m_work.a, first, m_room), windowOf(m_work.b, first, m_room),
                            windowOf(m_work.breaks, first, m_room), std::move(tasks)};
        });
    }

    void addInSpans(Range group, std::size_t length, std::size_t step)
    {
        const std::size_t least = m_work.tasks[group.begin].lag;
        forEachStep(group, step, [&](std::size_t first, std::vector<StreamedTask> tasks) {
            for (StreamedTask& task : tasks) {
                // A reach is 0, or ends at the term's last sample or just before.
                const std::size_t lag = length + 1 + task.lag - least;
                task = {task.first + 1, task.count, task.stride, lag,
                        task.reach == 0 ? 0 : task.reach + m_lags * lag - m_lags * task.lag};
            }
            const auto packed = [&](const auto& all) { return spansOf(all, first, least, m_lags + 1, length); };
            return TermWork{m_work.kind, packed(m_work.a), packed(m_work.b), packed(m_work.breaks), std::move(tasks)};
        });
    }

    const TermWork& m_work;
    std::size_t m_lags; ///< In a term.
    std::size_t m_room;
    const std::function<Totals(const TermWork&)>& m_totalsOfPart;
    const OnProgress& m_onProgress;
    Totals m_totals;
    double m_terms = 0;
    double m_done = 0;
};

} // namespace

Totals streamedTotals(const TermWork& work, std::size_t room,
                      const std::function<Totals(const TermWork&)>& totalsOfPart, const OnProgress& onProgress)
{
    return Streamer(work, room, totalsOfPart, onProgress).totals();
}

} // namespace spectau::clock
