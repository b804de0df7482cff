#pragma once

#include "device/opencl/devices.h"

#include <filesystem>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace spectau::device {

/// A device's OpenCL context and the programs built for it. Jobs on any thread share it.
///
/// Binaries are also kept on disk, under a checksum of the source, the options, the device and its driver.
/// One that is damaged, or that the driver refuses, is built again.
class Context {
public:
    /// How many programs stay in memory, unless more are in use. Each rank, cluster count or edit of a vertex program
    /// may make another, and PoCL keeps about 2 MB for one that it has compiled.
    static constexpr std::size_t programsKept = 32;

    /// An empty `cacheFolder` keeps nothing on disk.
    Context(Device device, std::filesystem::path cacheFolder);

    /// The context that all jobs use for this device.
    [[nodiscard]] static std::shared_ptr<Context> of(const Device& device);

    /// After a reset of the device, every command in its context fails, often as if memory had run out. This tries one,
    /// and if that fails, lets the next job open the device anew. It returns whether it did.
    static bool dropIfLost(const Device& device);

    [[nodiscard]] _cl_context* handle() const { return m_context.get(); }

    /// Throws DeviceError, with the compiler's log, if the source does not build.
    [[nodiscard]] std::shared_ptr<_cl_program> program(const std::string& source, const std::string& options,
                                                       const std::function<void()>& beforeCompiling = {});

private:
    struct Built {
        std::string key;
        std::shared_ptr<_cl_program> program;
    };

    [[nodiscard]] bool answers() const;
    void dropOldPrograms();
    [[nodiscard]] std::shared_ptr<_cl_program> load(const std::filesystem::path& file,
                                                    const std::string& options) const;
    [[nodiscard]] std::shared_ptr<_cl_program> compile(const std::string& source, const std::string& options) const;

    Device m_device;
    std::filesystem::path m_cacheFolder;
    std::shared_ptr<_cl_context> m_context;
    std::mutex m_mutex;
    std::list<Built> m_programs; ///< The one that was asked for last is the last.
};

} // namespace spectau::device
