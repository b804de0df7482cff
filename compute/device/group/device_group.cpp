#include "device/group/device_group.h"

#include "base/error.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "device/group/device_selection.h"

#include <numeric>

namespace spectau::device {
namespace {

constexpr std::size_t mostBlocksOfSession = 1024;

std::vector<double> sharesIn(const std::string& text, std::size_t sessions)
{
    std::vector<double> shares;
    if (text.empty())
        return shares;
    for (const std::string_view piece : split(text, ","))
        shares.push_back(toNumber(trimmed(piece)).value_or(-1));
    if (shares.size() != sessions ||
        !std::ranges::all_of(shares, [](double share) { return share >= 0 && share < 1e15; }) ||
        std::ranges::max(shares) == 0)
        throw UsageError("--shares cannot be {}", inQuotes(text))
            .withRemedy("give {}, one for each device, as in 3,1", pluralise(sessions, "number"));
    return shares;
}

/// Each part of a processor was measured alone, but together they read no faster than the whole.
void shareMemoryBus(const std::vector<std::unique_ptr<DeviceSession>>& sessions, std::size_t ranksOnNode,
                    std::vector<DeviceThroughput>& throughput)
{
    const auto isOwnCpu = [](const auto& session) { return session->isHere() && session->device().isCpu; };
    const auto parts = double(std::ranges::count_if(sessions, isOwnCpu)) * double(ranksOnNode);
    for (std::size_t i = 0; i < sessions.size() && parts > 1; ++i) {
        if (!isOwnCpu(sessions[i]))
            continue;
        Device whole = sessions[i]->device();
        whole.units = system::machineCoreCount();
        throughput[i].bytes = std::min(throughput[i].bytes, DeviceThroughput::expected(whole).bytes / parts);
    }
}

/// The first index in [low, high) at which `isPast` holds, or `high`.
template <typename IsPast>
std::size_t firstWhere(std::size_t low, std::size_t high, IsPast isPast)
{
    while (low < high) {
        const std::size_t middle = std::midpoint(low, high);
        if (isPast(middle))
            high = middle;
        else
            low = middle + 1;
    }
    return high;
}

/// Where the pieces of a share end, so that each fits.
std::vector<std::size_t> endsThatFit(const Block& share, const FootprintOf& footprint)
{
    const DeviceSession& session = share.session;
    const auto footprintOf = [&](std::size_t begin, std::size_t end) { return footprint(session, {begin, end}); };
    // Where it streams, three pieces fit at once: one is worked on, one arrives, and one may stay for the next pass.
    const std::size_t capacity = session.capacity();
    const std::size_t fixed = std::min(capacity, footprintOf(share.begin, share.begin).all);
    const std::size_t budget =
        footprintOf(share.begin, share.end).all <= capacity ? capacity : fixed + (capacity - fixed) / 3;
    const std::size_t least = divideUp(share.size(), mostBlocksOfSession);

    std::vector<std::size_t> ends;
    for (std::size_t begin = share.begin; begin < share.end; begin = ends.back()) {
        ends.push_back(firstWhere(std::min(begin + least, share.end), share.end, [&](std::size_t end) {
            const MemoryFootprint need = footprintOf(begin, end + 1);
            return need.all > budget || need.largestBuffer > session.device().largestBuffer;
        }));
        if (footprintOf(begin, ends.back()).all > capacity) {
            std::size_t most = 0;
            for (std::size_t first = share.begin; first < share.end; first += 1 + share.size() / 1'000'000)
                most = std::max(most, footprintOf(first, std::min(first + least, share.end)).all);
            throw tooLittleMemory(session.device(), std::max(most, footprintOf(begin, ends.back()).all), capacity);
        }
    }
    return ends;
}

} // namespace

void DeviceOptions::describe(Describer& describer)
{
    describer.add(device,
                  {"device", "Device", "auto, cpu, gpu, all, or numbers from 'spectau-cli devices', as in 0,1"});
    describer.add(split, {"split", "Split", "Divide a CPU device into this many, and use them as separate devices"})
        .range(1, 64);
    describer.add(
        kernels, {"kernels", "Kernels", "Force one shape of the kernels, on any device"},
        {{"auto", "Automatic"}, {"cpu", "CPU shape"}, {"gpu", "GPU shape"}, {"blas", "GPU shape with CLBlast"}});
    describer
        .add(megabytes,
             {"device-memory", "Device memory", "Use at most so many MB of each device. Larger data are streamed"})
        .between(0, 1e9);
    describer.add(shares, {"shares", "Shares", "How the work is divided among the devices, as in 3,1"})
        .unset("by their speed");
}

Settings DeviceOptions::settings() const
{
    // A description takes the values that its members have for their defaults.
    DeviceOptions copy = *this;
    Describer describer;
    copy.describe(describer);
    Settings all = completed(describer.parameters(), {});
    if (megabytes)
        all["device-memory"] = fmt::format("{}", *megabytes);
    return withoutDefaults(parametersOf<DeviceOptions>(), all);
}

DeviceGroup::DeviceGroup(const DeviceOptions& options, const std::optional<Workload>& workload)
{
    const Stopwatch watch;
    const auto finishOwn = [this] {
        for (const auto& session : m_sessions)
            session->finish();
    };
    for (const RankedDevice& ranked : selectDevices(options, m_ranks, workload))
        m_sessions.push_back(std::make_unique<DeviceSession>(
            ranked.device, options.kernels, options.megabytes ? std::size_t(*options.megabytes * (1 << 20)) : SIZE_MAX,
            RankPlacement{m_sessions.size(), ranked.rank, m_ranks, finishOwn}));
    if (workload && workload->needsDoubles && toLower(options.device) != "auto")
        for (const Device& named : chooseDevices(inventory(), options.device))
            if (!named.hasDoubles)
                m_substitutions.push_back(
                    {Phrase::format("{} has no float64, which this analysis needs, so it ran on {}.", named.name,
                                    m_sessions[0]->device().name),
                     "device"});
    m_shares = sharesIn(options.shares, m_sessions.size());
    const auto isUnlikeFirst = [&](const auto& session) {
        return session->device().name != m_sessions[0]->device().name;
    };
    const bool choosesShares = m_shares.empty() && std::ranges::any_of(m_sessions, isUnlikeFirst);
    for (std::size_t i = m_shares.size(); i < m_sessions.size(); ++i)
        m_shares.push_back(double(m_sessions[i]->device().cores()));
    if (workload)
        plan(*workload, choosesShares);
    m_secondsOpening = watch.seconds();
}

void DeviceGroup::plan(const Workload& work, bool choosesShares)
{
    // Each rank knows its own devices. It measures them in up to so many bytes, or with 0 not at all.
    const auto workersBy = [&](std::size_t bytes) {
        std::vector<DeviceThroughput> throughput(m_sessions.size());
        for (std::size_t i = 0; i < throughput.size(); ++i) {
            if (const DeviceSession& session = *m_sessions[i]; session.isHere() && bytes > 0 && m_shares[i] > 0) {
                DeviceSession alone(session.device(), Kernels::Auto, std::min(session.capacity(), bytes),
                                    {.session = i});
                throughput[i] = DeviceThroughput::calibrated(alone);
            } else if (session.isHere()) {
                throughput[i] = DeviceThroughput::expected(session.device());
            }
        }
        shareMemoryBus(m_sessions, m_ranks.countOnNode(), throughput);
        m_ranks.unite(std::as_writable_bytes(std::span(throughput)));
        std::vector<Worker> workers;
        workers.reserve(throughput.size());
        for (std::size_t i = 0; i < throughput.size(); ++i)
            workers.push_back(
                {throughput[i], m_sessions[i]->device().isCpu, double(m_sessions[i]->capacity()), m_shares[i]});
        return workers;
    };
    constexpr double secondsThatRepayMeasuring = 0.2;
    std::vector<Worker> all = workersBy(choosesShares ? SIZE_MAX : 0);
    if (!choosesShares && work.secondsOn(all) > secondsThatRepayMeasuring)
        all =
            workersBy(std::size_t(std::clamp(4 * work.dataBytes, 3e7, 1e12))); // Not much more than the job will take.
    if (choosesShares) {
        m_shares = work.sharesFor(all, m_ranks.link());
        m_hasMeasuredShares = true;
        for (std::size_t i = 0; i < all.size(); ++i)
            all[i].share = m_shares[i];
    }
    const std::size_t cores = std::min(system::coreCount() * m_ranks.countOnNode(), system::machineCoreCount());
    m_secondsModelled = work.secondsOn(all, m_ranks.link()) +
                        work.hostSeconds * double(m_ranks.countOnNode()) / double(cores * m_ranks.count());
    m_job = {work.name, {}};
    for (std::size_t i = 0; i < all.size(); ++i)
        if (m_shares[i] > 0)
            m_job.devices += keyOf(m_sessions[i]->device(), m_sessions[i]->kernels());
    if (m_ranks.count() > 1)
        m_job.devices += fmt::format("{} ranks\n", m_ranks.count());
    if (std::ranges::any_of(all, [&](const Worker& worker) { return worker.capacity < work.dataBytes; }))
        m_job.devices += "streamed\n";
    m_secondsPredicted = corrected(m_job, m_secondsModelled);
}

void DeviceGroup::noteSeconds(double measured) const
{
    if (m_ranks.index() == 0)
        noteTime(m_job, m_secondsModelled, measured);
}

void DeviceGroup::beforeCompiling(const std::function<void()>& notice)
{
    for (const auto& session : m_sessions)
        session->beforeCompiling(notice);
}

Partition DeviceGroup::cut(std::size_t count, const CostBefore& costBefore) const
{
    const auto cost = [&](std::size_t index) { return costBefore ? costBefore(index) : double(index); };
    const double allShares = std::accumulate(m_shares.begin(), m_shares.end(), 0.0);
    std::vector<Block> blocks;
    std::size_t begin = 0;
    double sharesSoFar = 0;
    for (std::size_t i = 0; i < m_sessions.size(); ++i) {
        sharesSoFar += m_shares[i];
        const double wanted = cost(count) * sharesSoFar / allShares;
        const std::size_t end = sharesSoFar < allShares
                                    ? firstWhere(begin, count, [&](std::size_t index) { return cost(index) >= wanted; })
                                    : count;
        if (end > begin)
            blocks.push_back({{begin, end}, blocks.size(), *m_sessions[i]});
        begin = end;
    }
    return Partition(std::move(blocks));
}

Partition DeviceGroup::cutToFit(std::size_t count, const FootprintOf& footprint, const CostBefore& costBefore) const
{
    std::vector<Block> blocks;
    for (const Block& share : cut(count, costBefore))
        for (const std::size_t end : endsThatFit(share, footprint))
            blocks.push_back({{blocks.empty() ? 0 : blocks.back().end, end}, blocks.size(), share.session});
    return Partition(std::move(blocks));
}

Range DeviceGroup::ownPart(std::size_t count) const
{
    Range own;
    for (const Block& block : cut(count))
        if (block.session.isHere())
            own = {own.size() == 0 ? block.begin : own.begin, block.end};
    return own;
}

MemoryFootprint DeviceGroup::room() const
{
    MemoryFootprint least{SIZE_MAX, SIZE_MAX};
    for (const auto& session : m_sessions)
        least = {std::min(least.all, session->capacity()),
                 std::min(least.largestBuffer, session->device().largestBuffer)};
    return least;
}

Messages DeviceGroup::advice() const
{
    const std::size_t used = system::coreCount() * m_ranks.countOnNode();
    const bool usesCpu = std::ranges::any_of(m_sessions, [](const auto& session) { return session->device().isCpu; });
    Messages advice = m_substitutions;
    if (Ranks::areLaunched() && usesCpu && used < system::parentCoreCount())
        advice.push_back({.cause = fmt::format("The launcher has bound the ranks of this node to {} of its {} cores.",
                                               used, system::parentCoreCount()),
                          .remedy = "Give mpirun --bind-to none, or more ranks."});
    return advice;
}

std::size_t DeviceGroup::vectorWidth() const
{
    std::size_t width = 8;
    for (const auto& session : m_sessions)
        width = std::max(width, session->vectorWidth());
    return width;
}

bool DeviceGroup::hasCpuShape() const
{
    return std::ranges::none_of(m_sessions, &DeviceSession::hasGpuShape);
}

bool DeviceGroup::hasGpuShape() const
{
    return std::ranges::all_of(m_sessions, &DeviceSession::hasGpuShape);
}

std::vector<std::string> DeviceGroup::names() const
{
    std::vector<std::string> result;
    for (const auto& session : m_sessions)
        if (session->hasWorked())
            result.push_back(session->device().name);
    const bool namesCpu = std::ranges::any_of(
        m_sessions, [](const auto& session) { return session->hasWorked() && session->device().isCpu; });
    if (const Device& first = m_sessions[0]->device(); result.empty() || (m_creditsHost && !namesCpu))
        result.push_back(first.isCpu ? first.name : hostName(inventory()));
    return result;
}

std::size_t DeviceGroup::mostParts() const
{
    std::size_t most = 1;
    for (const auto& session : m_sessions)
        most = std::max(most, session->parts(SIZE_MAX, 1));
    return most;
}

double DeviceGroup::strength() const
{
    double cores = 0;
    for (const auto& session : m_sessions)
        cores += double(session->device().cores());
    return cores;
}

double DeviceGroup::secondsPreparing() const
{
    double seconds = m_secondsOpening;
    for (const auto& session : m_sessions)
        seconds += session->secondsBuilding();
    return seconds;
}

} // namespace spectau::device
