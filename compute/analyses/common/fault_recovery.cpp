#include "analyses/common/fault_recovery.h"

#include "base/text.h"
#include "device/opencl/blas.h"
#include "device/opencl/context.h"

#include <fmt/ranges.h>

#include <set>

namespace spectau {
namespace {

/// What is still to be tried after faults.
class FaultRecovery {
public:
    FaultRecovery(device::DeviceOptions& deviceOptions, const device::Workload& workload)
        : m_deviceOptions(deviceOptions), m_workload(workload)
    {
    }

    std::vector<double> shares; ///< Of the latest device group.
    Messages warnings;

    /// Returns whether the device's context was lost. It is then dropped, so that the next try opens it anew.
    static bool dropLostContext(const device::Fault& fault)
    {
        if (!device::Context::dropIfLost(device::inventory().devices.at(fault.device)))
            return false;
        device::blas::forgetPrograms();
        return true;
    }

    /// Each of these prepares another try, and returns false if it cannot.
    bool reopen(const device::Fault& fault)
    {
        if (!m_reopened.insert(fault.device).second)
            return false;
        warnings.push_back(
            {Phrase::format("The driver of {} was reset, so the job started again there.", nameOf(fault))});
        return true;
    }

    bool shrink(const device::Fault& fault)
    {
        constexpr int mostHalvings = 4;
        if (!fault.isOutOfMemory || fault.heldBytes == 0 || ++m_halvings > mostHalvings)
            return false;
        m_deviceOptions.megabytes = toNumber(fmt::format("{:.4g}", double(fault.heldBytes) / 2 / (1 << 20)));
        warnings.push_back(
            {Phrase::format("{} ran out of memory, so the job started again with blocks that fit into {} MB.",
                            nameOf(fault), *m_deviceOptions.megabytes),
             "device-memory"});
        return true;
    }

    bool leave(const device::Fault& fault)
    {
        m_failed.insert(fault.device);
        if (std::exchange(m_halvings, 0) > 0)
            m_deviceOptions.megabytes = m_givenMegabytes;
        if (fault.session < shares.size())
            shares[fault.session] = 0;
        if (std::ranges::any_of(shares, [](double share) { return share > 0; })) {
            m_deviceOptions.shares = fmt::format("{}", fmt::join(shares, ","));
        } else {
            const std::vector<device::Device> all = device::chooseDevices(device::inventory(), "all", m_workload);
            const auto other =
                std::ranges::find_if(all, [&](const device::Device& each) { return !m_failed.contains(each.number); });
            if (other == all.end())
                return false;
            m_deviceOptions.device = std::to_string(other->number);
            m_deviceOptions.split = 1;
            m_deviceOptions.shares.clear();
        }
        warnings.push_back(
            {Phrase::format("The job started again without {}, because {}.", nameOf(fault), fault.message().cause),
             "device"});
        return true;
    }

private:
    static std::string nameOf(const device::Fault& fault) { return device::inventory().devices.at(fault.device).name; }

    device::DeviceOptions& m_deviceOptions;
    const device::Workload& m_workload;
    std::optional<double> m_givenMegabytes = m_deviceOptions.megabytes;
    std::set<std::size_t> m_failed, m_reopened;
    int m_halvings = 0;
};

} // namespace

Result runOnDevices(device::DeviceOptions& deviceOptions, const device::Workload& workload, const JobControl& control,
                    const std::function<Result(Run&)>& analysis)
{
    FaultRecovery recovery(deviceOptions, workload);
    std::optional<device::Fault> shrunkFor;
    for (;;) {
        try {
            recovery.shares.clear();
            device::DeviceGroup devices(deviceOptions, workload);
            recovery.shares = devices.shares();
            Result result = Run(devices, control).execute(analysis);
            if (devices.hasMeasuredShares())
                deviceOptions.shares = fmt::format("{}", fmt::join(devices.shares(), ","));
            result.warnings.insert(result.warnings.begin(), recovery.warnings.begin(), recovery.warnings.end());
            return result;
        } catch (const device::Fault& fault) {
            // The other ranks cannot be told to start again.
            if (device::Ranks::world().count() > 1)
                throw;
            shrunkFor.reset();
            if (FaultRecovery::dropLostContext(fault)) {
                device::Fault lost(
                    {.cause = "the device's driver was reset twice", .remedy = "choose another with --device"}, false);
                lost.device = fault.device;
                lost.session = fault.session;
                if (!recovery.reopen(fault) && !recovery.leave(lost))
                    throw device::Fault(lost);
            } else if (recovery.shrink(fault)) {
                shrunkFor = fault;
            } else if (!recovery.leave(fault)) {
                throw;
            }
        } catch (const DeviceError&) {
            // Not every analysis can do with smaller blocks.
            if (!shrunkFor)
                throw;
            if (!recovery.leave(*shrunkFor))
                throw device::Fault(*shrunkFor);
            shrunkFor.reset();
        }
    }
}

} // namespace spectau
