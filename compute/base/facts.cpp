#include "base/facts.h"

#include "base/text.h"

#include <fmt/core.h>

#include <stdexcept>

namespace spectau {

std::string Fact::shown() const
{
    if (const auto* flag = std::get_if<bool>(&value))
        return *flag ? "yes" : "no";
    if (const auto* count = std::get_if<std::int64_t>(&value))
        return *count >= 0 ? grouped(std::uint64_t(*count)) : std::to_string(*count);
    const auto* number = std::get_if<double>(&value);
    if (!number)
        return std::get<std::string>(value);
    if (unit == "%")
        return fmt::format("{:.4g}%", 100 * *number);
    if (unit == "s" || unit == "Hz")
        return withUnit(*number, unit);
    return fmt::format("{:.{}g}{}{}", *number, isOneOf(unit, {"db", "rad", "to 1"}) && *number < 1000 ? 3 : 6,
                       unit.empty() ? "" : " ", unit);
}

double numberOf(const Facts& facts, std::string_view key)
{
    for (const Fact& fact : facts) {
        if (fact.key != key)
            continue;
        const auto* count = std::get_if<std::int64_t>(&fact.value);
        return count ? double(*count) : std::get<double>(fact.value);
    }
    throw std::out_of_range(fmt::format("no fact named {}", key));
}

} // namespace spectau
