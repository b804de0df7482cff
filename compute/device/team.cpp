#include "device/team.h"

#include "base/error.h"
#include "base/stopwatch.h"

#include <numeric>

namespace spectau::device {

void TeamOptions::describe(Describer& describer)
{
    describer.add(device,
                  {"device", "Device", "auto, cpu, gpu, all, or numbers from 'spectau-cli devices', as in 0,1"});
    describer.add(split, {"split", "Split", "Divide a CPU device into this many, and use them as separate devices"})
        .range(1, 64);
    describer.add(
        kernels, {"kernels", "Kernels", "Force one shape of the kernels, on any device"},
        {{"auto", "Automatic"}, {"cpu", "CPU shape"}, {"gpu", "GPU shape"}, {"blas", "GPU shape with CLBlast"}});
    describer
        .add(megabytes, {"device-memory", "Device memory",
                         "Use at most so many MB of each device. A factorisation streams a cube that is larger"})
        .between(0, 1e9);
}

void Partition::forEach(const std::function<void(const Block&)>& queue) const
{
    for (const Block& block : m_blocks) {
        queue(block);
        if (size() > 1)
            block.member.flush();
    }
}

PerBlock<Program> Partition::build(const Source& source) const
{
    return make([&](const Block& block) { return block.member.build(source); });
}

Team::Team(const TeamOptions& options, std::vector<double> shares, const std::function<Workload()>& work)
    : m_shares(std::move(shares))
{
    const Stopwatch watch;
    const bool splits = options.split > 1;
    const std::vector<Device> chosen =
        chooseDevices(inventory(), splits && options.device == "auto" ? "cpu" : options.device, work);
    if (splits && std::ranges::none_of(chosen, &Device::isCpu))
        throw UsageError("--split divides a CPU device, and --device {} names none", options.device);

    for (const Device& whole : chosen) {
        for (const Device& device :
             splits&& whole.isCpu ? splitDevice(whole, std::size_t(options.split)) : std::vector{whole})
            m_members.push_back(std::make_unique<Member>(
                device, options.kernels, options.megabytes ? std::size_t(*options.megabytes * (1 << 20)) : SIZE_MAX));
    }
    for (std::size_t i = m_shares.size(); i < m_members.size(); ++i)
        m_shares.push_back(double(m_members[i]->device().units));
    m_secondsOpening = watch.seconds();
}

void Team::beforeCompiling(const std::function<void()>& notice)
{
    for (const auto& member : m_members)
        member->beforeCompiling(notice);
}

Partition Team::cut(std::size_t count, const std::function<double(std::size_t)>& costBefore) const
{
    const auto cost = [&](std::size_t index) { return costBefore ? costBefore(index) : double(index); };
    const double allShares = std::accumulate(m_shares.begin(), m_shares.end(), 0.0);
    std::vector<Block> blocks;
    std::size_t begin = 0;
    double sharesSoFar = 0;
    for (std::size_t i = 0; i < m_members.size(); ++i) {
        sharesSoFar += m_shares[i];
        std::size_t end = count;
        if (sharesSoFar < allShares) {
            const double wanted = cost(count) * sharesSoFar / allShares;
            for (std::size_t low = begin; low < end;) {
                const std::size_t middle = std::midpoint(low, end);
                if (cost(middle) < wanted)
                    low = middle + 1;
                else
                    end = middle;
            }
        }
        if (end > begin)
            blocks.push_back({{begin, end}, blocks.size(), *m_members[i]});
        begin = end;
    }
    return Partition(std::move(blocks));
}

std::size_t Team::vectorWidth() const
{
    std::size_t width = 8;
    for (const auto& member : m_members)
        width = std::max(width, member->vectorWidth());
    return width;
}

bool Team::hasCpuShape() const
{
    return std::ranges::none_of(m_members, &Member::hasGpuShape);
}

std::vector<std::string> Team::names() const
{
    std::vector<std::string> result;
    result.reserve(m_members.size());
    for (const auto& member : m_members)
        result.push_back(member->device().name);
    return result;
}

double Team::strength() const
{
    double cores = 0;
    for (const auto& member : m_members)
        cores += double(member->device().units);
    return cores;
}

double Team::secondsPreparing() const
{
    double seconds = m_secondsOpening;
    for (const auto& member : m_members)
        seconds += member->secondsBuilding();
    return seconds;
}

} // namespace spectau::device
