#pragma once

#include "analyses/clock/phase.h"
#include "device/group/device_group.h"

namespace spectau::clock {

struct Total {
    double value = 0; ///< The sum of squared terms; for MTIE, the largest range.
    double count = 0; ///< The terms that touch no gap.
};

using Totals = std::vector<Total>;

/// Is given the share done, between launches of about 0.1 s. It may throw to end the work.
using OnProgress = std::function<void(double)>;

/// The part of `whole` between two shares.
[[nodiscard]] inline OnProgress partOf(const OnProgress& whole, double from, double to)
{
    return [=](double done) { whole(from + done * (to - from)); };
}

/// Drives a worker on each block until all are done. A worker has isDone(), launch(), and collect(), which adds to the
/// totals and returns how much of `work` that launch took.
template <typename MakeWorker>
[[nodiscard]] Totals totalsBy(const device::Partition& blocks, MakeWorker makeWorker, double work,
                              const OnProgress& onProgress)
{
    auto workers = blocks.make(makeWorker);
    Totals totals(std::prev(blocks.end())->end);
    for (std::size_t done = 0; !std::ranges::all_of(workers, [](const auto& worker) { return worker.isDone(); });) {
        blocks.forEach([&](const device::Block& block) { workers[block].launch(); });
        for (auto& worker : workers)
            done += worker.collect(totals);
        onProgress(double(done) / work);
    }
    return totals;
}

/// Terms that each come from a few samples, as kernels/clock/terms.cl defines them.
struct TermWork {
    enum Kind : std::uint8_t { First = 1, Second, Third, ThirdOfPairs, Ends };

    struct Task {
        std::uint64_t first, count, stride, lag, reach;
    };

    Kind kind;
    Phase::Samples a;
    Phase::Samples b = {};
    SharedSpan<const std::uint32_t> breaks = {}; ///< Empty if no term is to be left out.
    std::vector<Task> tasks = {};
};

[[nodiscard]] device::Source termsSource(TermWork::Kind kind, bool hasGpuShape);

/// A total for each task. The tasks are shared out among the device group by their number of terms. A record that
/// does not fit the devices is streamed, but for Ends.
[[nodiscard]] Totals totalsOf(const TermWork& work, device::DeviceGroup& devices, const OnProgress& onProgress);

} // namespace spectau::clock
