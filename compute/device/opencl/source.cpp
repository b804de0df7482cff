#include "device/opencl/source.h"

#include "base/text.h"
#include "kernels/embedded.h"

#include <fmt/core.h>

#include <algorithm>

namespace spectau::device {
namespace {

constexpr std::string_view lineDirective = "\n#line 1 \"";

std::string included(const std::string& path)
{
    return fmt::format("{}{}\"\n{}", lineDirective, path, embeddedSource("kernels/" + path));
}

/// As "file:line", for a line of the whole text that counts from 1.
std::string placeOf(std::string_view text, std::size_t line)
{
    std::size_t start = 0;
    for (std::size_t passed = 1; passed < line && text.find('\n', start) != text.npos; ++passed)
        start = text.find('\n', start) + 1;
    const std::size_t directive = text.substr(0, start).rfind(lineDirective);
    if (directive == text.npos)
        return fmt::format("constants:{}", line);
    const std::string_view rest = text.substr(0, start).substr(directive + lineDirective.size());
    return fmt::format("{}:{}", rest.substr(0, rest.find('"')), std::ranges::count(rest, '\n'));
}

} // namespace

std::string Source::text(const KernelShape& shape) const
{
    std::map<std::string, std::size_t> all = constants;
    all.insert({{"GPU_SHAPE", shape.isGpu},
                {"WIDTH", shape.width},
                {"HALF_WIDTH", shape.width / 2},
                {"GROUP", shape.groupSize()},
                {"USES_DOUBLES", usesDoubles || !shape.isGpu},
                {"ON_POCL_CPU", shape.isOnPoclCpu},
                {"ON_SIMULATOR", shape.isOnSimulator}});
    std::string whole;
    for (const auto& [name, value] : all)
        whole += fmt::format("#define {} {}\n", name, value);
    whole += included("common/prelude.cl") + included("common/wide.cl");
    for (std::size_t i = 0; i < files.size(); ++i) {
        std::string path = files[i];
        if (const std::size_t star = path.find('*'); star != std::string::npos)
            path.replace(star, 1, shape.isGpu ? "gpu" : "cpu");
        whole += included(path) + (i == 0 ? inserted : "");
    }
    return whole;
}

std::string Source::options(const KernelShape& shape) const
{
    // Never -cl-fast-relaxed-math: it may remove the tests for NaN, which marks missing values, and the paired sums.
    return std::string("-cl-std=CL1.2 -cl-denorms-are-zero -w") +
           (shape.isGpu && !usesDoubles ? " -cl-single-precision-constant" : "") +
           (shape.isGpu && shape.narrowestSubgroup > 0
                ? fmt::format(" -DNARROWEST_SUBGROUP={}", shape.narrowestSubgroup)
                : "");
}

std::string withSourceLines(std::string log, std::string_view text)
{
    constexpr std::string_view mark = "<kernel>:";
    for (std::size_t at = log.find(mark); at != std::string::npos; at = log.find(mark, at + 1)) {
        const std::size_t digits = at + mark.size();
        const std::size_t end = std::min(log.find_first_not_of("0123456789", digits), log.size());
        if (const auto line = toInteger(std::string_view(log).substr(digits, end - digits)))
            log.replace(at, end - at, placeOf(text, std::size_t(*line)));
    }
    return log;
}

} // namespace spectau::device
