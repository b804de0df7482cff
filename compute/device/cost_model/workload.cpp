#include "device/cost_model/workload.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spectau::device {
namespace {

// What our kernels reach of the limits, on the whole.
constexpr double ofBandwidth = 0.9;
constexpr double ofPeak = 0.65;

double secondsOfPass(const Workload::Pass& pass, const Worker& worker, double share, double dataBytes)
{
    const DeviceThroughput& throughput = worker.throughput;
    const double computing = share * std::max(pass.bytes / throughput.bytes / ofBandwidth,
                                              (pass.floatOperations / throughput.floatOperations +
                                               pass.doubleOperations / throughput.doubleOperations) /
                                                  ofPeak);
    const double streaming = worker.isCpu ? 0 : (share * dataBytes - worker.capacity) / throughput.uploadedBytes;
    return std::max(computing, streaming) + pass.launches * throughput.launch + pass.waits * throughput.wait;
}

} // namespace

double Workload::secondsOn(std::span<const Worker> workers, const Ranks::Link& link) const
{
    double allShares = 0;
    for (const Worker& worker : workers)
        allShares += worker.share;
    const auto working = double(std::ranges::count_if(workers, [](const Worker& worker) { return worker.share > 0; }));

    double seconds = 0;
    for (const Worker& worker : workers)
        if (!worker.isCpu)
            seconds = std::max(seconds, worker.share / allShares * dataBytes / worker.throughput.uploadedBytes);
    for (const Pass& pass : passes) {
        double slowest = 0;
        double exchange = 0;
        for (const Worker& worker : workers) {
            if (worker.share == 0)
                continue;
            slowest = std::max(slowest, secondsOfPass(pass, worker, worker.share / allShares, dataBytes));
            // Each block's sums are read and sent in turn, and their total is written back.
            exchange += 2 * (worker.throughput.wait + pass.exchangedBytes / worker.throughput.uploadedBytes) +
                        link.seconds + pass.exchangedBytes / link.bytesInSecond;
        }
        seconds += pass.times * (slowest + (working > 1 && pass.exchangedBytes > 0 ? exchange : 0));
    }
    return seconds;
}

std::vector<double> Workload::sharesFor(std::vector<Worker> workers, const Ranks::Link& link) const
{
    std::vector<double> speeds;
    for (Worker& worker : workers) {
        double seconds = 1e-9;
        for (Pass pass : passes) {
            pass.launches = pass.waits = 0;
            seconds += pass.times * secondsOfPass(pass, worker, 1, 0);
        }
        speeds.push_back(1 / seconds);
        worker.share = 0;
    }
    std::vector<std::size_t> order(workers.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return speeds[i]; });

    // One that is about as fast as the best is judged by what it can add to so many.
    double best = HUGE_VAL;
    double taken = 0;
    for (const std::size_t i : order) {
        workers[i].share = speeds[i];
        const double seconds = secondsOn(workers, link);
        if (seconds < best * (1 - 0.1 * speeds[order[0]] / std::max(taken, speeds[order[0]]))) {
            best = seconds;
            taken += speeds[i];
        } else {
            workers[i].share = 0;
        }
    }
    std::vector<double> shares(workers.size());
    std::ranges::transform(workers, shares.begin(),
                           [&](const Worker& worker) { return std::round(1000 * worker.share / taken); });
    return shares;
}

} // namespace spectau::device
