#include "base/summary.h"

#include "base/text.h"

#include <fmt/core.h>

#include <stdexcept>

namespace spectau {

std::string SummaryField::shown() const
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

std::string textOf(const Summary& fields, std::string_view key)
{
    const auto found = std::ranges::find(fields, key, &SummaryField::key);
    return found == fields.end() ? "" : found->shown();
}

double numberOf(const Summary& fields, std::string_view key)
{
    for (const SummaryField& field : fields) {
        if (field.key != key)
            continue;
        const auto* count = std::get_if<std::int64_t>(&field.value);
        return count ? double(*count) : std::get<double>(field.value);
    }
    throw std::out_of_range(fmt::format("no fact named {}", key));
}

} // namespace spectau
