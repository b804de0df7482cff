#pragma once

#include "device/opencl/buffer.h"
#include "device/opencl/fault.h"
#include "device/opencl/pace.h"
#include "device/opencl/source.h"

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace spectau::device {

/// A program that does not compile.
class BuildError : public Fault {
public:
    BuildError(const std::string& name, const std::string& log)
        : Fault({.cause = name + " could not build a program",
                 .remedy = Phrase::format("choose another with --device. Its compiler said:\n{}", log)},
                false),
          m_log(std::make_shared<const std::string>(log))
    {
    }

    [[nodiscard]] const std::string& log() const { return *m_log; }

private:
    std::shared_ptr<const std::string> m_log;
};

/// A launch of `groups` work-groups, each a row of `groupSize` items.
struct Grid {
    std::array<std::size_t, 3> groups;
    std::size_t groupSize;
    double work = 0; ///< Roughly its operations. A GPU gets a launch with many in slices, as Pace decides.

    [[nodiscard]] Grid doing(double operations) const { return {groups, groupSize, operations}; }
};

/// A built program with one job's kernels and queue. It belongs to one thread.
class Program {
public:
    Program() = default;
    Program(std::shared_ptr<_cl_program> program, std::shared_ptr<BufferResidency> residency);

    /// Queues a kernel. Arguments are buffers, or values of exactly the kernel's types: size_t is ulong.
    template <typename... Arguments>
    void launch(std::string_view name, const Grid& grid, const Arguments&... arguments) const
    {
        enqueue(name, grid, std::array{argumentOf(arguments)...});
    }

private:
    struct Argument {
        const Memory* buffer;
        const void* value;
        std::size_t size;
    };

    template <typename T>
    static Argument argumentOf(const T& argument)
    {
        if constexpr (std::is_base_of_v<Memory, T>) {
            return {&argument, nullptr, 0};
        } else {
            static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_same_v<T, bool>);
            return {nullptr, &argument, sizeof argument};
        }
    }

    struct Kernel {
        std::shared_ptr<_cl_kernel> handle;
        Pace pace;
    };

    [[nodiscard]] Kernel& find(std::string_view name) const;
    void enqueue(std::string_view name, const Grid& grid, std::span<const Argument> arguments) const;

    std::shared_ptr<_cl_program> m_program;
    std::shared_ptr<BufferResidency> m_residency;
    mutable std::map<std::string, Kernel, std::less<>> m_kernels;
};

} // namespace spectau::device
