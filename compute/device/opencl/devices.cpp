#include "device/opencl/devices.h"

#include "base/error.h"
#include "base/platform/system.h"
#include "base/text.h"
#include "device/opencl/opencl.h"
#include "device/opencl/pocl.h"
#include "device/opencl/source.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <mutex>

namespace spectau::device {
namespace {

template <typename T>
T valueOf(cl_device_id id, cl_device_info what)
{
    T value{};
    check(clGetDeviceInfo(id, what, sizeof value, &value, nullptr), "describing itself");
    return value;
}

template <typename Query, typename Handle>
std::string textOf(Query query, Handle handle, cl_uint what)
{
    std::size_t size = 0;
    check(query(handle, what, 0, nullptr, &size), "describing itself");
    std::string text(size, '\0');
    check(query(handle, what, size, text.data(), nullptr), "describing itself");
    return std::string(trimmed(text.substr(0, text.find('\0'))));
}

std::size_t lanesOf(std::string_view vendor)
{
    if (contains(vendor, "Intel"))
        return 8;
    return contains(vendor, "Advanced Micro") || contains(vendor, "AMD") ? 64 : 128;
}

/// 0 unless the driver has cl_intel_required_subgroup_size.
std::size_t narrowestSubgroupOf(cl_device_id id)
{
    constexpr cl_device_info subgroupSizes = 0x4108;
    std::array<std::size_t, 16> sizes{};
    std::size_t bytes = 0;
    if (!contains(textOf(clGetDeviceInfo, id, CL_DEVICE_EXTENSIONS), "cl_intel_required_subgroup_size") ||
        clGetDeviceInfo(id, subgroupSizes, sizeof sizes, sizes.data(), &bytes) != CL_SUCCESS || bytes == 0)
        return 0;
    return std::ranges::min(std::span(sizes).first(bytes / sizeof sizes[0]));
}

Device describe(cl_platform_id platform, cl_device_id id)
{
    // A simulator claims every type; it counts as a GPU.
    const auto type = valueOf<cl_device_type>(id, CL_DEVICE_TYPE);
    const bool isCpu = (type & CL_DEVICE_TYPE_CPU) != 0 && (type & CL_DEVICE_TYPE_GPU) == 0;
    return {.id = id,
            .name = textOf(clGetDeviceInfo, id, CL_DEVICE_NAME),
            .platform = textOf(clGetPlatformInfo, platform, CL_PLATFORM_NAME),
            .driver = textOf(clGetPlatformInfo, platform, CL_PLATFORM_VERSION) + " " +
                      textOf(clGetDeviceInfo, id, CL_DRIVER_VERSION),
            .isCpu = isCpu,
            .isIntegrated = !isCpu && valueOf<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE,
            .hasDoubles = contains(textOf(clGetDeviceInfo, id, CL_DEVICE_EXTENSIONS), "cl_khr_fp64"),
            .units = valueOf<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS),
            .lanes = lanesOf(textOf(clGetDeviceInfo, id, CL_DEVICE_VENDOR)),
            .narrowestSubgroup = isCpu ? 0 : narrowestSubgroupOf(id),
            .memory = valueOf<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE),
            .largestBuffer = valueOf<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            .floatsInVector = valueOf<cl_uint>(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)};
}

/// What OpenCL leaves optional, and all kernels rely on. Empty if it has all that.
std::string_view whatItLacks(cl_device_id id)
{
    const auto holds = [&](cl_device_info what) { return valueOf<cl_bool>(id, what) == CL_TRUE; };
    const std::string language = textOf(clGetDeviceInfo, id, CL_DEVICE_OPENCL_C_VERSION);
    if (!holds(CL_DEVICE_AVAILABLE))
        return "is not available";
    if (!holds(CL_DEVICE_COMPILER_AVAILABLE) || language.starts_with("OpenCL C 1.0") ||
        language.starts_with("OpenCL C 1.1"))
        return "has no compiler for OpenCL 1.2";
    if (valueOf<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE) < KernelShape::gpuGroup)
        return "allows no group of 128 work items";
    return holds(CL_DEVICE_ENDIAN_LITTLE) == (std::endian::native == std::endian::little)
               ? ""
               : "stores numbers in another byte order than the host";
}

/// The system's platforms; and the PoCL of the package, unless the system has one, since two in a process crash.
/// The loader calls a driver through its objects, so it need not have listed that one.
std::vector<cl_platform_id> allPlatforms()
{
    std::vector<cl_platform_id> platforms(32);
    cl_uint count = 0;
    const bool hasSome = clGetPlatformIDs(cl_uint(platforms.size()), platforms.data(), &count) == CL_SUCCESS;
    platforms.resize(hasSome ? std::min<std::size_t>(count, platforms.size()) : 0);

    const std::filesystem::path driver = pocl::carriedDriver();
    if (driver.empty() || system::isLoaded("libpocl"))
        return platforms;
    const auto find = reinterpret_cast<void* (*)(const char*)>(
        system::librarySymbol(driver.c_str(), "clGetExtensionFunctionAddress"));
    const auto list = reinterpret_cast<decltype(clGetPlatformIDs)*>(find ? find("clIcdGetPlatformIDsKHR") : nullptr);
    if (cl_platform_id carried = nullptr; list && list(1, &carried, nullptr) == CL_SUCCESS)
        platforms.push_back(carried);
    return platforms;
}

void addDevices(cl_platform_id platform, Inventory& found)
{
    try {
        std::array<cl_device_id, 64> ids{};
        cl_uint count = 0;
        const cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, ids.size(), ids.data(), &count);
        if (status == CL_DEVICE_NOT_FOUND)
            return;
        check(status, "listing its devices");
        for (std::size_t i = 0; i < std::min<std::size_t>(count, ids.size()); ++i) {
            const Device device = describe(platform, ids[i]);
            if (const std::string_view lack = whatItLacks(ids[i]); lack.empty())
                found.devices.push_back(device);
            else
                found.advice.push_back(fmt::format("{} was passed over: it {}.", device.name, lack));
        }
    } catch (const DeviceError& error) {
        found.advice.push_back(fmt::format("An OpenCL driver was passed over: {}.", error.what()));
    }
}

void noticeUnregisteredDriver(Inventory& found)
{
    if (std::ranges::any_of(found.devices, [](const Device& device) { return contains(device.platform, "NVIDIA"); }))
        return;
    for (const char* folder : {"/usr/lib", "/usr/lib64", "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu"}) {
        const auto library = std::filesystem::path(folder) / "libnvidia-opencl.so.1";
        if (std::error_code ignored; std::filesystem::exists(library, ignored)) {
            found.advice.push_back(fmt::format("NVIDIA's OpenCL driver is installed but shows no device. If it is not "
                                               "registered, write the line {} to /etc/OpenCL/vendors/nvidia.icd.",
                                               library.string()));
            return;
        }
    }
}

bool repaysNoGpu(const Workload& work, const Device& cpu, const Device& gpu)
{
    constexpr double secondsToOpenGpu = 0.8;
    const auto secondsOn = [&](const Device& device) {
        return work.secondsOn(
            std::array{Worker{DeviceThroughput::expected(device), device.isCpu, double(device.capacity())}});
    };
    return secondsOn(cpu) < secondsToOpenGpu + secondsOn(gpu);
}

std::vector<Device> byNumbers(const std::vector<Device>& devices, const std::string& choice)
{
    std::vector<Device> chosen;
    for (const std::string_view piece : split(choice, ",")) {
        const auto number = toInteger(piece);
        if (!number || *number < 0)
            throw UsageError("--device cannot be {}", inQuotes(choice))
                .withRemedy("give auto, cpu, gpu, all, or numbers such as 0,1");
        if (std::size_t(*number) >= devices.size())
            throw DeviceError("there is no device {}; 'spectau-cli devices' lists those there are", *number);
        chosen.push_back(devices[std::size_t(*number)]);
    }
    return chosen;
}

/// A CPU without float64 is a software renderer, which serves only where there is no other.
std::vector<Device> bestFirst(std::vector<Device> devices)
{
    if (std::ranges::any_of(devices, [](const Device& device) { return device.isCpu && device.hasDoubles; }))
        std::erase_if(devices, [](const Device& device) { return device.isCpu && !device.hasDoubles; });
    std::ranges::stable_sort(devices, {}, [](const Device& device) {
        return std::tuple(device.isCpu, device.isIntegrated, -double(device.cores()), -double(device.memory));
    });
    return devices;
}

std::vector<Device> byWord(const std::vector<Device>& devices, const std::string& word,
                           const std::optional<Workload>& work)
{
    std::vector<Device> chosen = bestFirst(devices);
    std::erase_if(chosen, [&](const Device& device) {
        return word == (device.isCpu ? "gpu" : "cpu") || (work && work->needsDoubles && !device.hasDoubles);
    });
    const auto cpu = std::ranges::find_if(chosen, &Device::isCpu);
    if (word == "auto" && work && cpu != chosen.begin() && cpu != chosen.end() && repaysNoGpu(*work, *cpu, chosen[0]))
        return {*cpu};
    if (word != "all" && !chosen.empty())
        chosen.resize(1);
    return chosen;
}

} // namespace

const char* Device::kind() const
{
    if (isCpu)
        return "CPU";
    return isIntegrated ? "Integrated GPU" : "GPU";
}

DeviceError tooLittleMemory(const Device& device, std::size_t needed, std::size_t capacity)
{
    const double megabytes = std::ceil(100.0 * double(needed) / (1 << 20)) / 100;
    if (needed > device.capacity())
        return DeviceError("this analysis needs {:.2f} MB at once, and {} has {} MB for it", megabytes, device.name,
                           grouped(device.capacity() >> 20))
            .withRemedy("choose another with --device, or use less data");
    return DeviceError(
        "this analysis needs {0:.2f} MB on {1} at once, and may use {2:.2f}; give it --device-memory {0:.2f} or more",
        megabytes, device.name, double(capacity) / (1 << 20));
}

const Inventory& inventory()
{
    static const Inventory all = [] {
        Inventory found;
        pocl::startWith([&] {
            for (cl_platform_id platform : allPlatforms())
                addDevices(platform, found);
        });
        for (std::size_t i = 0; i < found.devices.size(); ++i)
            found.devices[i].number = i;
        noticeUnregisteredDriver(found);
        return found;
    }();
    return all;
}

std::vector<Device> chooseDevices(const Inventory& available, const std::string& choice,
                                  const std::optional<Workload>& work)
{
    const bool isWord = isOneOf(choice, {"auto", "cpu", "gpu", "all"});
    const auto chosenFor = [&](const std::optional<Workload>& given) {
        std::vector<Device> chosen =
            isWord ? byWord(available.devices, toLower(choice), given) : byNumbers(available.devices, choice);
        std::erase_if(chosen, [&](const Device& device) { return given && given->needsDoubles && !device.hasDoubles; });
        return chosen;
    };
    if (std::vector<Device> chosen = chosenFor(work); !chosen.empty())
        return chosen;
    if (!chosenFor({}).empty()) {
        if (std::vector<Device> other = byWord(available.devices, "auto", work); !other.empty())
            return other;
        throw DeviceError("this analysis needs float64, which no device here has")
            .withRemedy("install PoCL for the CPU (the package pocl-opencl-icd)");
    }

    const std::string advice = available.advice.empty() ? "" : ". " + joined(available.advice, " ");
    if (available.devices.empty())
        throw DeviceError("no OpenCL device was found")
            .withRemedy("install your GPU's OpenCL driver, or PoCL for the CPU (the package pocl-opencl-icd){}",
                        advice);
    throw DeviceError("no OpenCL device fits --device {}; 'spectau-cli devices' lists those there are{}", choice,
                      advice);
}

std::string hostName(const Inventory& available)
{
    const std::vector<Device> cpus = byWord(available.devices, "cpu", {});
    return cpus.empty() ? "the host's processor" : cpus[0].name;
}

std::vector<Device> splitDevice(const Device& whole, std::size_t parts)
{
    // Sub-devices are made once and kept, as root devices are, so that their contexts and programs can be shared.
    static std::mutex mutex;
    static std::map<std::pair<cl_device_id, std::size_t>, std::vector<cl_device_id>> made;
    const std::scoped_lock lock(mutex);

    const std::size_t units = whole.units / parts;
    std::vector<cl_device_id>& ids = made[{whole.id, units}];
    if (ids.empty() && units > 0) {
        const std::array<cl_device_partition_property, 3> equally{CL_DEVICE_PARTITION_EQUALLY,
                                                                  cl_device_partition_property(units), 0};
        ids.resize(whole.units / units);
        if (clCreateSubDevices(whole.id, equally.data(), cl_uint(ids.size()), ids.data(), nullptr) != CL_SUCCESS)
            ids.clear();
    }

    std::vector<Device> result(parts, whole);
    for (std::size_t i = 0; i < parts; ++i) {
        result[i].id = ids.empty() ? whole.id : ids[i];
        result[i].units = std::max<std::size_t>(units, 1);
    }
    return result;
}

} // namespace spectau::device
