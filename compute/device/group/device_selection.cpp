#include "device/group/device_selection.h"

#include "base/error.h"
#include "base/text.h"
#include "device/cost_model/timed_jobs.h"
#include "device/group/device_group.h"

#include <iomanip>
#include <sstream>

namespace spectau::device {
namespace {

std::string textOf(const std::vector<Device>& devices)
{
    std::ostringstream out;
    out.imbue(std::locale::classic());
    for (const Device& device : devices)
        out << std::quoted(device.name) << ' ' << device.isCpu << ' ' << device.hasDoubles << ' ' << device.units << ' '
            << device.lanes << ' ' << device.memory << ' ' << device.largestBuffer << ' ' << device.floatsInVector
            << '\n';
    return out.str();
}

std::vector<Device> devicesIn(const std::string& text)
{
    std::vector<Device> devices;
    std::istringstream in(text);
    in.imbue(std::locale::classic());
    for (Device device; in >> std::quoted(device.name) >> device.isCpu >> device.hasDoubles >> device.units >>
                        device.lanes >> device.memory >> device.largestBuffer >> device.floatsInVector;)
        devices.push_back(device);
    return devices;
}

std::vector<Device> ownDevices(const DeviceOptions& options, const Ranks& ranks, const std::optional<Workload>& work)
{
    const bool splits = options.split > 1;
    const std::string choice = splits && options.device == "auto" ? "cpu" : options.device;
    std::vector<Device> chosen = chooseDevices(inventory(), choice, work);
    if (splits && std::ranges::none_of(chosen, &Device::isCpu))
        throw UsageError("--split divides a CPU device, and --device {} names none", options.device);

    const bool takesOneGpu = isOneOf(choice, {"auto", "gpu"}) && !chosen[0].isCpu;
    if (takesOneGpu)
        chosen = chooseDevices(inventory(), "all", work);
    std::erase_if(chosen, [&](const Device& device) { return takesOneGpu && device.isCpu; });
    chosen = dealtTo(ranks.indexOnNode(), ranks.countOnNode(), chosen);
    if (takesOneGpu)
        chosen.resize(1);

    std::vector<Device> own;
    for (const Device& whole : chosen)
        std::ranges::copy(splits && whole.isCpu ? splitDevice(whole, std::size_t(options.split)) : std::vector{whole},
                          std::back_inserter(own));
    return own;
}

} // namespace

std::vector<Device> dealtTo(std::size_t rank, std::size_t ranks, const std::vector<Device>& devices)
{
    // A CPU device is each rank's own cores.
    const auto cards = std::size_t(std::ranges::count(devices, false, &Device::isCpu));
    const bool hasCpu = cards < devices.size();
    std::vector<Device> dealt;
    std::size_t card = 0;
    for (const Device& device : devices) {
        if (device.isCpu || (cards >= ranks || hasCpu ? card % ranks == rank : card == rank % cards))
            dealt.push_back(device);
        card += device.isCpu ? 0 : 1;
    }
    return dealt;
}

double secondsExpected(const DeviceOptions& options, const Workload& work)
{
    std::vector<Worker> workers;
    const std::vector<Device> devices = ownDevices(options, {}, work);
    for (const Device& device : devices)
        workers.push_back({DeviceThroughput::expected(device), device.isCpu, double(device.capacity())});
    const std::vector<double> shares = work.sharesFor(workers);
    JobClass job{work.name, {}};
    for (std::size_t i = 0; i < workers.size(); ++i) {
        workers[i].share = shares[i];
        job.devices += shares[i] > 0 ? keyOf(devices[i], options.kernels) : "";
    }
    return corrected(job, work.secondsOn(workers) + work.hostSeconds / double(system::coreCount()));
}

std::string keyOf(const Device& device, Kernels kernels)
{
    return fmt::format("{} {} {}\n", device.name, device.units, int(kernels));
}

std::vector<RankedDevice> selectDevices(const DeviceOptions& options, const Ranks& ranks,
                                        const std::optional<Workload>& work)
{
    const std::vector<Device> own = ownDevices(options, ranks, work);
    const std::vector<std::string> texts = ranks.gather(ranks.count() > 1 ? textOf(own) : "");
    std::vector<RankedDevice> selected;
    for (std::size_t rank = 0; rank < texts.size(); ++rank)
        for (const Device& device : rank == ranks.index() ? own : devicesIn(texts[rank]))
            selected.push_back({device, rank});
    return selected;
}

} // namespace spectau::device
