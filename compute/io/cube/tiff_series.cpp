// Which axes of a series are the bands, and which of a file's cubes is read.

#include "io/cube/tiff_series.h"

#include "base/text.h"

#include <algorithm>
#include <numeric>

namespace spectau::io {
namespace {

/// The places of a series' axes, by what they are to a cube. Those of one index are among the bands.
struct AxisRoles {
    std::vector<std::size_t> outer; ///< Each of their indices is another cube.
    std::vector<std::size_t> bands;
};

AxisRoles rolesOf(const TiffSeries& series)
{
    const auto lastOf = [&](std::string_view letters) {
        std::optional<std::size_t> found;
        for (const char letter : letters)
            for (std::size_t axis = series.axes.size(); !found && axis-- > 0;)
                if (series.axes[axis] == letter && series.shape[axis] > 1)
                    found = axis;
        return found;
    };
    // Samples are always bands. Slices or times are only where there are no others.
    std::optional<std::size_t> main = lastOf("ECI");
    if (!main && !lastOf("S"))
        main = lastOf("ZQABDFGHJKLMNOPRUVWT");
    AxisRoles roles;
    for (std::size_t axis = 0; axis < series.axes.size(); ++axis) {
        const char letter = series.axes[axis];
        if (letter != 'Y' && letter != 'X')
            (axis == main || letter == 'S' || series.shape[axis] == 1 ? roles.bands : roles.outer).push_back(axis);
    }
    return roles;
}

std::size_t countAlong(const TiffSeries& series, const std::vector<std::size_t>& axes)
{
    Shape sizes{1};
    for (const std::size_t axis : axes)
        sizes.push_back(series.shape[axis]);
    return elementCount(sizes);
}

/// With no axes of one index, but for rows, columns and bands. Most series then become a cube without a copy.
TiffSeries withFewestAxes(TiffSeries series)
{
    for (std::size_t axis = series.axes.size(); axis-- > 0;) {
        if (series.shape[axis] == 1 && series.axes[axis] != 'Y' && series.axes[axis] != 'X') {
            series.axes.erase(axis, 1);
            series.shape.erase(series.shape.begin() + std::ptrdiff_t(axis));
        }
    }
    if (rolesOf(series).bands.empty()) {
        series.axes += 'S';
        series.shape.push_back(1);
    }
    return series;
}

/// The values on other axes. Those of float32 stay so, because a no-data value is compared as it is stored.
Array copiedAs(const Array& values, const Shape& shape)
{
    if (values.type() != ValueType::F32)
        return values.reshaped(shape);
    const std::vector<double> wide = values.toVector();
    return {std::vector<float>(wide.begin(), wide.end()), shape};
}

std::string nameOfAxis(char letter)
{
    static const std::map<char, std::string> names{{'T', "Time"}, {'Z', "Slice"}, {'C', "Channel"}};
    return names.contains(letter) ? names.at(letter) : "Position";
}

/// The index on each outer axis.
Shape indicesAt(const TiffSeries& series, const AxisRoles& roles, std::size_t position)
{
    Shape indices(roles.outer.size());
    for (std::size_t i = indices.size(); i-- > 0; position /= series.shape[roles.outer[i]])
        indices[i] = position % series.shape[roles.outer[i]];
    return indices;
}

/// "image 2 'Well B', time 3 of 10".
std::string labelOf(const std::vector<TiffSeries>& all, const TiffSeries& series, std::size_t position)
{
    std::vector<std::string> parts;
    if (all.size() > 1)
        parts.push_back(fmt::format("image {} of {}{}", &series - all.data() + 1, all.size(),
                                    series.name.empty() ? "" : ", " + inQuotes(series.name)));
    const AxisRoles roles = rolesOf(series);
    const Shape indices = indicesAt(series, roles, position);
    for (std::size_t i = 0; i < indices.size(); ++i)
        parts.push_back(fmt::format("{} {} of {}", toLower(nameOfAxis(series.axes[roles.outer[i]])), indices[i] + 1,
                                    series.shape[roles.outer[i]]));
    return joined(parts, ", ");
}

} // namespace

TiffChoice chooseCube(const std::vector<TiffSeries>& series, Input& input)
{
    const TiffSeries& largest = *std::ranges::max_element(series, {}, [](const TiffSeries& each) {
        return std::pair(countAlong(each, rolesOf(each).bands), elementCount(each.shape));
    });
    const std::string& name = input.options().variable;
    const auto wanted = std::size_t(toInteger(name).value_or(0));
    std::optional<TiffChoice> named;
    std::vector<Choice> offers;
    std::size_t total = 0;
    for (const TiffSeries& each : series) {
        constexpr std::size_t mostOffers = 1000;
        const std::size_t count = countAlong(each, rolesOf(each).outer);
        if (wanted > total && wanted <= total + count)
            named = {&each, wanted - total - 1};
        for (std::size_t i = 0; i < count && offers.size() < mostOffers; ++i)
            offers.push_back({std::to_string(total + i + 1), capitalised(labelOf(series, each, i))});
        total += count;
    }
    const bool hasOuterAxes = !rolesOf(largest).outer.empty();
    if (hasOuterAxes)
        offers.push_back({"all", "All, as one tensor"});
    if (total > 1)
        input.offers["variable"] = offers;

    if (named)
        return *named;
    if (name == "all" && hasOuterAxes)
        return {&largest, std::nullopt};
    const std::string choices = fmt::format("1 to {}{}", total, hasOuterAxes ? ", or all" : "");
    if (!name.empty())
        throw InputError("it has no cube {}; --variable can be {}", inQuotes(name), total > 1 ? choices : "only 1");
    if (total > 1)
        input.tell(assumed(Phrase::format("It holds {} cubes. Read {}.", grouped(total), labelOf(series, largest, 0)),
                           "variable", Phrase::format("For another, give --variable {}.", choices))
                       .inBrief("Largest cube"));
    return {&largest, 0};
}

Raster arranged(const Array& stored, const TiffChoice& choice)
{
    const TiffSeries series = withFewestAxes(*choice.series);
    const AxisRoles roles = rolesOf(series);
    std::vector<std::size_t> order = roles.outer;
    order.insert(order.end(), {series.axes.find('Y'), series.axes.find('X')});
    Shape shape;
    for (const std::size_t axis : order)
        shape.push_back(series.shape[axis]);
    shape.push_back(countAlong(series, roles.bands));
    order.insert(order.end(), roles.bands.begin(), roles.bands.end());

    Raster raster{stored.reshaped(series.shape).permuted(order), series.items};
    if (choice.position && !roles.outer.empty()) {
        const Shape at = indicesAt(series, roles, *choice.position);
        std::vector<std::vector<std::uint32_t>> indices;
        for (const std::size_t size : raster.values.shape()) {
            const std::size_t axis = indices.size();
            std::vector<std::uint32_t>& own = indices.emplace_back(axis < at.size() ? 1 : size);
            std::iota(own.begin(), own.end(), axis < at.size() ? at[axis] : 0);
        }
        raster.values = raster.values.picked(indices);
        shape.erase(shape.begin(), shape.end() - 3);
    }
    if (raster.values.shape() != shape)
        raster.values = copiedAs(raster.values, shape);
    for (std::size_t i = 0; i + 3 < shape.size(); ++i)
        raster.outerAxes.push_back(nameOfAxis(series.axes[roles.outer[i]]));
    return raster;
}

} // namespace spectau::io
