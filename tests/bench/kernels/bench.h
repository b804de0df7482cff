#pragma once

#include "device/cost_model/throughput.h"
#include "device/group/device_group.h"

#include <functional>
#include <span>
#include <string>

namespace spectau::bench {

/// The device under test, and the lines that are printed about it.
class Bench {
public:
    explicit Bench(const device::DeviceOptions& options);

    [[nodiscard]] device::DeviceGroup& devices() { return m_devices; }
    [[nodiscard]] device::DeviceSession& session() const { return m_session; }
    [[nodiscard]] bool isOnCpu() const { return m_session.device().isCpu; }

    /// The least of 2 to 200 runs, each until the device is idle.
    [[nodiscard]] double secondsOf(const std::function<void()>& work) const;

    /// The same for several, which take turns, so that a busy moment favours none.
    [[nodiscard]] std::vector<double> secondsInTurn(const std::vector<std::function<void()>>& works) const;

    /// What a kernel cannot do without.
    struct Work {
        double bytes;
        double floatOperations = 0;
        double doubleOperations = 0;
    };

    static void title(const std::string& text);
    /// Prints the kernel's share of the limit that binds it.
    void share(const std::string& kernel, double seconds, const Work& work) const;
    static void ratio(const std::string& baseline, double theirs, double ours);

private:
    device::DeviceGroup m_devices;
    device::DeviceSession& m_session;
    device::DeviceThroughput m_limits;
};

/// Throws unless they agree within that share of their length.
void requireSame(const std::string& what, std::span<const double> ours, std::span<const double> theirs,
                 double tolerance);

/// A sum of 20 products of random columns and rows, and noise; all positive.
[[nodiscard]] std::vector<float> lowRank(std::size_t rows, std::size_t columns);

void sweeps(Bench& bench);
void highRank(Bench& bench);
void coexpression(Bench& bench);
void nipals(Bench& bench);
void gram(Bench& bench);
void generations(Bench& bench);
void vertexPrograms(Bench& bench);
void graphAlgorithms(Bench& bench);
void sigmaTau(Bench& bench);

} // namespace spectau::bench
