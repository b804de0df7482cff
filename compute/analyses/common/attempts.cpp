#include "analyses/common/attempts.h"

#include "base/text.h"

#include <fmt/ranges.h>

#include <set>

namespace spectau {
namespace {

/// What is still to be tried after faults.
class Retreat {
public:
    explicit Retreat(Settings& team) : m_team(team) {}

    std::vector<double> shares; ///< Of the latest team.
    Notices warnings;

    /// Each of these changes the options, and returns false if it cannot.
    bool shrink(const device::Fault& fault)
    {
        constexpr int mostHalvings = 4;
        if (!fault.isOutOfMemory || fault.heldBytes == 0 || ++m_halvings > mostHalvings)
            return false;
        m_team["device-memory"] = fmt::format("{:.4g}", double(fault.heldBytes) / 2 / (1 << 20));
        warnings.push_back(
            {fmt::format("{} ran out of memory, so the job started again with blocks that fit into {} MB.",
                         nameOf(fault), m_team["device-memory"]),
             "device-memory"});
        return true;
    }

    bool leave(const device::Fault& fault)
    {
        m_failed.insert(fault.device);
        if (std::exchange(m_halvings, 0) > 0) {
            m_team.erase("device-memory");
            if (m_given.contains("device-memory"))
                m_team["device-memory"] = m_given.at("device-memory");
        }
        if (fault.member < shares.size())
            shares[fault.member] = 0;
        if (std::ranges::any_of(shares, [](double share) { return share > 0; })) {
            m_team["shares"] = fmt::format("{}", fmt::join(shares, ","));
        } else {
            const std::vector<device::Device> all = device::chooseDevices(device::inventory(), "all");
            const auto other =
                std::ranges::find_if(all, [&](const device::Device& each) { return !m_failed.contains(each.number); });
            if (other == all.end())
                return false;
            m_team["device"] = std::to_string(other->number);
            m_team.erase("split");
            m_team.erase("shares");
        }
        const std::string_view message = fault.what();
        warnings.push_back({fmt::format("The job started again without {}, because {}.", nameOf(fault),
                                        message.substr(0, message.find(';'))),
                            "device"});
        return true;
    }

private:
    static std::string nameOf(const device::Fault& fault) { return device::inventory().devices.at(fault.device).name; }

    Settings& m_team;
    Settings m_given = m_team;
    std::set<std::size_t> m_failed;
    int m_halvings = 0;
};

} // namespace

Result runOnDevices(Settings& team, const device::Workload& workload, const Supervisor& supervisor,
                    const std::function<Result(Run&)>& analysis)
{
    Retreat retreat(team);
    std::optional<device::Fault> shrunkFor;
    for (;;) {
        try {
            retreat.shares.clear();
            device::Team members(parsed<device::TeamOptions>(team), workload);
            retreat.shares = members.shares();
            Result result = Run(members, supervisor).execute(analysis);
            if (members.hasMeasuredShares())
                team["shares"] = fmt::format("{}", fmt::join(members.shares(), ","));
            result.warnings.insert(result.warnings.begin(), retreat.warnings.begin(), retreat.warnings.end());
            return result;
        } catch (const device::Fault& fault) {
            // The other ranks cannot be told to start again.
            if (device::Ranks::world().count() > 1)
                throw;
            shrunkFor = retreat.shrink(fault) ? std::optional(fault) : std::nullopt;
            if (!shrunkFor && !retreat.leave(fault))
                throw;
        } catch (const DeviceError&) {
            // Not every analysis can do with smaller blocks.
            if (!shrunkFor)
                throw;
            if (!retreat.leave(*shrunkFor))
                throw device::Fault(*shrunkFor);
            shrunkFor.reset();
        }
    }
}

} // namespace spectau
