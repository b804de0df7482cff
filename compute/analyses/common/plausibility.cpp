#include "analyses/common/plausibility.h"

#include "base/error.h"
#include "data/moments.h"

namespace spectau::plausibility {

void refuse(const std::string& finding)
{
    throw DeviceError("the result is impossible, and is withheld: {}. The device or its driver has computed wrongly",
                      finding)
        .withRemedy("try another --device, or other --kernels");
}

void require(std::string_view what, double value, double low, double high)
{
    if (!std::isfinite(value) || value < low || value > high)
        refuse(fmt::format("{} is {:.6g}", what, value));
}

void requireAll(std::string_view what, std::span<const double> values, double low, double high)
{
    for (const double value : values)
        if (!std::isnan(value))
            require(what, value, low, high);
}

void requireSample(std::string_view what, const Array& values, double low, double high)
{
    constexpr std::size_t mostValues = 50'000;
    const std::size_t rows = std::max<std::size_t>(mostValues / std::max<std::size_t>(values.columns(), 1), 1);
    for (const std::uint32_t i : evenlySpaced(values.rows(), rows))
        requireAll(what, values.row(i), low, high);
}

} // namespace spectau::plausibility
