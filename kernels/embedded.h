#pragma once

#include <string_view>

namespace spectau {

/// The text of a .cl file, by its path in the source tree, such as "kernels/pca/pass_cpu.cl".
/// Throws std::out_of_range if the build holds no such file.
[[nodiscard]] std::string_view embeddedSource(std::string_view path);

} // namespace spectau
