#include "stability/streaming.h"

#include <cmath>

namespace spectau::stability {
namespace {

using Task = TermWork::Task;

std::size_t lagsInTerm(const TermWork& work)
{
    return std::min<std::size_t>(work.kind, 3);
}

/// How many of a task's terms begin before that sample.
std::size_t termsBefore(const Task& task, std::size_t sample)
{
    return std::min<std::size_t>(task.count, divideUp(sample - std::min<std::size_t>(sample, task.first), task.stride));
}

template <typename T>
SharedSpan<const T> windowOf(const SharedSpan<const T>& all, std::size_t first, std::size_t size)
{
    return all.empty() ? all : all.slice(first, std::min(size, all.size() - first));
}

/// Some terms of one task, as the terms of a short record whose lag is their number. A term that spans a break is NaN.
TermWork packed(const TermWork& work, const Task& task, Range terms)
{
    const std::size_t count = terms.size();
    const std::size_t size = (lagsInTerm(work) + 1) * count;
    const auto spansOf = [&](const Phase::Samples& all) {
        const auto spans = SharedSpan<double>::allocate(all.empty() ? 0 : size);
        Pieces(all.empty() ? 0 : count, lagsInTerm(work)).forEach([&](std::size_t, Range range) {
            const std::size_t first = task.first + terms.begin * task.stride;
            for (std::size_t j = 0; j <= lagsInTerm(work); ++j)
                for (std::size_t t = range.begin; t < range.end; ++t)
                    spans[j * count + t] = all[first + t * task.stride + j * task.lag];
            for (std::size_t t = range.begin; t < range.end && !work.breaks.empty(); ++t)
                if (const std::size_t i = first + t * task.stride; work.breaks[i] != work.breaks[i + task.reach])
                    spans[t] = NAN;
        });
        return spans;
    };
    return {work.kind,
            spansOf(work.a),
            spansOf(work.b),
            SharedSpan<const std::uint32_t>(std::vector<std::uint32_t>(work.breaks.empty() ? 0 : count)),
            {{0, count, 1, count, 0}}};
}

} // namespace

Totals streamedTotals(const TermWork& work, std::size_t room,
                      const std::function<Totals(const TermWork&)>& totalsOfPart, const OnProgress& onProgress)
{
    Totals totals(work.tasks.size());
    double allTerms = 0;
    for (const Task& task : work.tasks)
        allTerms += double(task.count);
    double done = 0;
    const auto add = [&](const TermWork& part, const std::vector<std::size_t>& places) {
        const Totals found = totalsOfPart(part);
        for (std::size_t i = 0; i < places.size(); ++i) {
            totals[places[i]].value += found[i].value;
            totals[places[i]].count += found[i].count;
            done += double(part.tasks[i].count);
        }
        onProgress(done / allTerms);
    };

    const std::size_t step = room / 4;
    const auto fitsWindow = [&](const Task& task) {
        return std::max<std::size_t>(lagsInTerm(work) * task.lag, task.reach) <= room - step;
    };
    for (std::size_t first = 0; first < work.a.size(); first += step) {
        TermWork window{work.kind, windowOf(work.a, first, room), windowOf(work.b, first, room),
                        windowOf(work.breaks, first, room)};
        std::vector<std::size_t> places;
        for (std::size_t i = 0; i < work.tasks.size(); ++i) {
            const Task& task = work.tasks[i];
            const Range terms{termsBefore(task, first), termsBefore(task, first + step)};
            if (!fitsWindow(task) || terms.size() == 0)
                continue;
            window.tasks.push_back(
                {task.first + terms.begin * task.stride - first, terms.size(), task.stride, task.lag, task.reach});
            places.push_back(i);
        }
        add(window, places);
    }
    for (std::size_t i = 0; i < work.tasks.size(); ++i)
        for (std::size_t term = 0; !fitsWindow(work.tasks[i]) && term < work.tasks[i].count; term += step)
            add(packed(work, work.tasks[i], {term, std::min<std::size_t>(term + step, work.tasks[i].count)}), {i});
    return totals;
}

} // namespace spectau::stability
