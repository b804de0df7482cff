// The rules are those of the CF conventions, sections 2.5.1 and 8.1, and of NetCDF's attribute conventions.

#include "io/arrays/variable_values.h"

#include "base/text.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

/// Some products write their numbers as text.
std::vector<double> numbersIn(const VariableAttribute* attribute)
{
    if (!attribute)
        return {};
    std::vector<double> numbers = attribute->numbers;
    for (const std::string_view word : split(attribute->text, " ,[]")) {
        if (!toNumber(word))
            return {};
        numbers.push_back(*toNumber(word));
    }
    return numbers;
}

std::vector<double> gainsOf(const Variable& variable)
{
    // NEON's Scale_Factor of 10,000 is a divisor, as ENVI's is. Other products spell a multiplier so.
    const bool mayDivide = !variable.description.attributes.contains("scale_factor");
    std::vector<double> gains = numbersIn(variable.attribute({"scale_factor", "reflectance_scale_factor"}));
    for (double& gain : gains)
        gain = mayDivide && gain > 1 ? 1 / gain : gain;
    return gains;
}

std::vector<double> offsetsOf(const Variable& variable)
{
    return numbersIn(variable.attribute({"add_offset"}));
}

double firstOr(const std::vector<double>& numbers, double otherwise)
{
    return numbers.empty() ? otherwise : numbers[0];
}

/// Bytes have none, since all their values are likely to be used.
std::optional<double> defaultFillOf(ValueType type)
{
    using enum ValueType;
    static const std::map<ValueType, double> fills{
        {I16, -32'767}, {U16, 65'535}, {I32, -2'147'483'647},       {U32, 4'294'967'295},
        {I64, -0x1p63}, {U64, 0x1p64}, {F32, 9.969209968386869e36}, {F64, 9.969209968386869e36}};
    return fills.contains(type) ? std::optional(fills.at(type)) : std::nullopt;
}

/// An attribute's number as the variable's values give it.
double comparable(double number, const Variable& variable, ValueType type)
{
    if (number < 0 && type < ValueType::F32 && isMarkedUnsigned(variable.description))
        return number + std::ldexp(1, 8 * int(sizeOf(type)));
    return type == ValueType::F32 && std::abs(number) <= std::numeric_limits<float>::max() ? float(number) : number;
}

std::vector<double> fillsOf(const Variable& variable, ValueType type)
{
    std::vector<double> fills;
    for (const auto& [name, attribute] : variable.description.attributes)
        if (isOneOf(name, {"_fillvalue", "fillvalue", "fill_value", "missing_value", "data_ignore_value",
                           "data ignore value", "nodata", "no_data", "no_data_value", "nodatavals"}))
            for (const double fill : numbersIn(&attribute))
                fills.push_back(comparable(fill, variable, type));
    const VariableDescription& description = variable.description;
    if (description.isNetCdf && !variable.attribute({"_fillvalue"}) && !isMarkedUnsigned(description))
        if (const std::optional<double> fill = defaultFillOf(type))
            fills.push_back(*fill);
    std::ranges::sort(fills, [](double a, double b) { return std::strong_order(a, b) < 0; });
    fills.erase(std::unique(fills.begin(), fills.end()), fills.end());
    if (fills.size() > 16)
        throw InputError("its variable {} has {} values that mean no data", variable.name, grouped(fills.size()));
    return fills;
}

struct ValidRange {
    double least = -HUGE_VAL;
    double most = HUGE_VAL;
};

/// In the units of the stored values.
ValidRange validRangeOf(const Variable& variable, ValueType type)
{
    const double gain = firstOr(gainsOf(variable), 1);
    const double offset = firstOr(offsetsOf(variable), 0);
    ValidRange range;
    const auto take = [&](std::string_view name, std::size_t count, bool isLeast) {
        const VariableAttribute* attribute = variable.attribute({name});
        const std::vector<double> numbers = numbersIn(attribute);
        if (numbers.size() != count)
            return;
        const double limit = isLeast ? numbers.front() : numbers.back();
        // Limits in floating point for packed integers are of the unpacked values, whatever the conventions ask.
        const bool isUnpacked = attribute->isFloat && type < ValueType::F32 && (gain != 1 || offset != 0);
        if (!isUnpacked)
            (isLeast ? range.least : range.most) = comparable(limit, variable, type);
        else if (scaleCount(variable) == 1 && gain > 0)
            (isLeast ? range.least : range.most) = std::round((limit - offset) / gain);
    };
    take("valid_min", 1, true);
    take("valid_max", 1, false);
    take("valid_range", 2, true);
    take("valid_range", 2, false);
    return range.least < range.most ? range : ValidRange();
}

} // namespace

bool isMarkedUnsigned(const VariableDescription& description)
{
    const auto mark = description.attributes.find("_Unsigned");
    return mark != description.attributes.end() && isOneOf(mark->second.text, {"true"});
}

ValueType unsignedType(ValueType type)
{
    return type < ValueType::F32 ? ValueType(int(type) / 2 * 2) : type;
}

Array withoutInvalid(const Array& stored, const Variable& variable, Input& input)
{
    Array array = stored;
    for (const double fill : fillsOf(variable, stored.type()))
        array = withoutNoData(array, fill);
    const ValidRange range = validRangeOf(variable, stored.type());
    if (std::isinf(range.least) && std::isinf(range.most))
        return array;
    input.assumptions.push_back({Phrase::format(
        "Stored values outside the file's valid range, {:g} to {:g}, count as missing.", range.least, range.most)});
    return array.mapped([range](std::span<double> row) {
        std::ranges::replace_if(
            row, [&](double value) { return value < range.least || value > range.most; }, missingValue);
    });
}

std::size_t scaleCount(const Variable& variable)
{
    return std::max<std::size_t>({1, gainsOf(variable).size(), offsetsOf(variable).size()});
}

Array scaled(const Array& stored, const Variable& variable)
{
    const double gain = firstOr(gainsOf(variable), 1);
    const double offset = firstOr(offsetsOf(variable), 0);
    if (gain == 1 && offset == 0)
        return stored;
    return stored.mapped([gain, offset](std::span<double> row) {
        for (double& value : row)
            value = value * gain + offset;
    });
}

Calibration calibrationOf(const Variable& variable, std::size_t bands)
{
    const auto forEachBand = [&](std::vector<double> numbers, std::string_view name) {
        if (numbers.size() == 1)
            return std::vector(bands, numbers[0]);
        if (!numbers.empty() && numbers.size() != bands)
            throw InputError("the {} of its variable {} has {} for {}", name, variable.name,
                             pluralise(numbers.size(), "value"), pluralise(bands, "band"))
                .withRemedy("save it with the values unpacked");
        return numbers;
    };
    return {forEachBand(gainsOf(variable), "scale_factor"), forEachBand(offsetsOf(variable), "add_offset")};
}

} // namespace spectau::io
