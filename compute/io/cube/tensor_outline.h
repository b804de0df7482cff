#pragma once

#include "data/tensor.h"

#include <nlohmann/json_fwd.hpp>

namespace spectau::io {

/// All of a tensor but its values, as JSON. Projects and files of factors hold it. Reading throws InputError, and the
/// JSON library's exceptions.

[[nodiscard]] nlohmann::json outlineJsonOf(const TensorAxis& axis);
[[nodiscard]] TensorAxis axisInOutline(const nlohmann::json& json, std::size_t size);

[[nodiscard]] nlohmann::json outlineJsonOf(const Tensor& tensor);
/// Its values are blank.
[[nodiscard]] Tensor tensorInOutline(const nlohmann::json& json);

} // namespace spectau::io
