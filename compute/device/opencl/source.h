#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace spectau::device {

/// How the kernels are laid out for one device.
///
/// The CPU shape has groups of one item, long runs and explicit vectors. The GPU shape has many items that read
/// adjacent values and share local memory, and it needs no float64 unless a Source asks for that.
struct KernelShape {
    static constexpr std::size_t gpuGroup = 128;

    bool isGpu = true;
    std::size_t width = 4;             ///< The floats in a `floatv`.
    std::size_t narrowestSubgroup = 0; ///< See Device.
    bool isOnPoclCpu = false;          ///< Clang's own built-ins can be used.
    bool isOnSimulator = false;        ///< It takes every unordered read for a race.

    [[nodiscard]] std::size_t groupSize() const { return isGpu ? gpuGroup : 1; }
};

/// What to build. kernels/common/prelude.cl and wide.cl always come first.
struct Source {
    /// Paths under kernels/. A * stands for the shape: "pca/pass_*.cl" is pass_cpu.cl or pass_gpu.cl.
    std::vector<std::string> files;
    std::map<std::string, std::size_t> constants = {};
    std::string inserted = {}; ///< Text that goes after the first file.
    bool usesDoubles = false;  ///< In the GPU shape too.

    [[nodiscard]] std::string text(const KernelShape& shape) const;
    /// For the compiler.
    [[nodiscard]] std::string options(const KernelShape& shape) const;
};

/// NVIDIA's compiler ignores #line, and names places as "<kernel>:204:41". This gives those the file and the line that
/// the directives in the `text` say.
[[nodiscard]] std::string withSourceLines(std::string log, std::string_view text);

} // namespace spectau::device
