#pragma once

#include "base/parameters.h"
#include "device/cost_model/timed_jobs.h"
#include "device/group/partition.h"

namespace spectau::device {

struct DeviceOptions {
    std::string device = "auto";
    std::int64_t split = 1;
    Kernels kernels = Kernels::Auto;
    std::optional<double> megabytes = {};
    std::string shares = {};

    void describe(Describer& describer);
    /// As flags and files have them, without the defaults.
    [[nodiscard]] Settings settings() const;

    bool operator==(const DeviceOptions&) const = default;
};

/// The bytes that a solver needs on a device at once, for one block.
struct MemoryFootprint {
    std::size_t all;
    std::size_t largestBuffer;
};
using FootprintOf = std::function<MemoryFootprint(const DeviceSession&, Range)>;

/// The devices that work on one job: under MPI, those of every rank.
class DeviceGroup {
public:
    using CostBefore = std::function<double(std::size_t)>;

    /// The `workload` lets --device auto choose, and unlike devices get shares that follow their measured speed.
    /// Without it they follow the compute units. Throws DeviceError, UsageError.
    explicit DeviceGroup(const DeviceOptions& options, const std::optional<Workload>& workload = {});
    DeviceGroup(const DeviceGroup&) = delete;
    DeviceGroup& operator=(const DeviceGroup&) = delete;

    /// See DeviceSession::beforeCompiling.
    void beforeCompiling(const std::function<void()>& notice);

    /// Cuts [0, count) into blocks of equal cost for their shares. `costBefore(i)` is the cost of [0, i), and
    /// defaults to i. A session whose share comes to nothing gets no block.
    [[nodiscard]] Partition cut(std::size_t count, const CostBefore& costBefore = {}) const;

    /// The same, but a share that does not fit its device becomes several blocks, which take turns there.
    /// Throws DeviceError, with the least memory that would do.
    [[nodiscard]] Partition cutToFit(std::size_t count, const FootprintOf& footprint,
                                     const CostBefore& costBefore = {}) const;

    /// What falls to this rank when `count` things of equal cost are cut.
    [[nodiscard]] Range ownPart(std::size_t count) const;
    [[nodiscard]] const Ranks& ranks() const { return m_ranks; }

    /// The least that any of its devices holds.
    [[nodiscard]] MemoryFootprint room() const;

    /// A multiple of every session's vector width.
    [[nodiscard]] std::size_t vectorWidth() const;
    /// Whether all its sessions use the CPU shape.
    [[nodiscard]] bool hasCpuShape() const;
    /// Whether all use the GPU shape.
    [[nodiscard]] bool hasGpuShape() const;
    /// Of those that have been given work. The host's processor is among them if it has done all or the main part.
    [[nodiscard]] std::vector<std::string> names() const;
    /// Says that it does the main part.
    void creditHost() { m_creditsHost = true; }

    [[nodiscard]] const std::vector<double>& shares() const { return m_shares; }
    /// Whether those came from timings, and so must be saved for a rerun to give the same bits.
    [[nodiscard]] bool hasMeasuredShares() const { return m_hasMeasuredShares; }
    /// What the model says of the work on this device group, in seconds.
    [[nodiscard]] std::optional<double> secondsPredicted() const { return m_secondsPredicted; }
    /// Tells the model what the whole of that work has taken.
    void noteSeconds(double measured) const;
    /// Of a device that was asked for and cannot do the work, and of cores that the launcher has left idle.
    [[nodiscard]] Messages advice() const;

    /// The most that DeviceSession::parts() gives on any of them.
    [[nodiscard]] std::size_t mostParts() const;
    /// Roughly how many processor cores its devices are worth in double precision, for estimates of time.
    [[nodiscard]] double strength() const;

    /// Spent so far on opening the devices and on building or fetching programs.
    [[nodiscard]] double secondsPreparing() const;

private:
    void plan(const Workload& work, bool choosesShares);

    Ranks m_ranks = Ranks::world();
    std::vector<std::unique_ptr<DeviceSession>> m_sessions;
    bool m_creditsHost = false;
    std::vector<double> m_shares;
    Messages m_substitutions;
    bool m_hasMeasuredShares = false;
    JobClass m_job;
    double m_secondsModelled = 0;
    std::optional<double> m_secondsPredicted;
    double m_secondsOpening = 0;
};

} // namespace spectau::device
