#include "io/cube/tensor_outline.h"

#include "base/error.h"

#include <nlohmann/json.hpp>

namespace spectau::io {
namespace {

/// JSON has null for NaN.
std::vector<double> numbersOrNulls(const nlohmann::json& json)
{
    std::vector<double> numbers;
    for (const nlohmann::json& value : json)
        numbers.push_back(value.is_null() ? missingValue : value.get<double>());
    return numbers;
}

nlohmann::json outlineJsonOf(const Georeference& place)
{
    return {{"grid", {place.x, place.y, place.width, place.height, place.rotation}},
            {"envi_projection", place.enviProjection},
            {"envi_parameters", place.enviParameters},
            {"well_known_text", place.wellKnownText},
            {"geo_keys", place.geoKeys},
            {"geo_numbers", place.geoNumbers},
            {"geo_text", place.geoText}};
}

Georeference placeInOutline(const nlohmann::json& json)
{
    const std::vector<double> grid = numbersOrNulls(json.at("grid"));
    if (grid.size() != 5)
        throw InputError("a georeference is incomplete");
    return {.x = grid[0],
            .y = grid[1],
            .width = grid[2],
            .height = grid[3],
            .rotation = grid[4],
            .enviProjection = json.at("envi_projection").get<std::vector<std::string>>(),
            .enviParameters = json.at("envi_parameters"),
            .wellKnownText = json.at("well_known_text"),
            .geoKeys = json.at("geo_keys").get<std::vector<std::uint16_t>>(),
            .geoNumbers = numbersOrNulls(json.at("geo_numbers")),
            .geoText = json.at("geo_text")};
}

} // namespace

nlohmann::json outlineJsonOf(const TensorAxis& axis)
{
    return {{"name", axis.name},     {"quantity", axis.quantity},
            {"unit", axis.unit},     {"coordinates", axis.coordinates},
            {"widths", axis.widths}, {"labels", axis.labels}};
}

TensorAxis axisInOutline(const nlohmann::json& json, std::size_t size)
{
    TensorAxis axis{json.at("name"),
                    json.at("quantity"),
                    json.at("unit"),
                    numbersOrNulls(json.at("coordinates")),
                    numbersOrNulls(json.value("widths", nlohmann::json::array())),
                    json.value("labels", std::vector<std::string>())};
    for (const std::size_t length : {axis.coordinates.size(), axis.widths.size(), axis.labels.size()})
        if (length != 0 && length != size)
            throw InputError("an axis has the wrong length");
    return axis;
}

nlohmann::json outlineJsonOf(const Tensor& tensor)
{
    nlohmann::json json{
        {"shape", tensor.values.shape()}, {"is_image", tensor.isImage}, {"value_name", nameOf(tensor.valueKind)}};
    for (const TensorAxis& axis : tensor.axes)
        json["axes"].push_back(outlineJsonOf(axis));
    if (tensor.place)
        json["place"] = outlineJsonOf(*tensor.place);
    return json;
}

Tensor tensorInOutline(const nlohmann::json& json)
{
    const Array blank = Array::blank(json.at("shape").get<Shape>());
    const std::size_t order = blank.shape().size();
    if (elementCount(blank.shape()) == 0)
        throw InputError("a cube is empty");
    Tensor tensor{blank, blank, {}, json.at("is_image"), valueKindNamed(json.at("value_name").get<std::string>())};
    if (order < 3 || json.at("axes").size() != order || (tensor.isImage && order != 3))
        throw InputError("a cube lacks an axis");
    for (const nlohmann::json& each : json.at("axes"))
        tensor.axes.push_back(axisInOutline(each, blank.shape()[tensor.axes.size()]));
    if (json.contains("place"))
        tensor.place = placeInOutline(json.at("place"));
    return tensor;
}

} // namespace spectau::io
