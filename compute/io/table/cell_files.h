#pragma once

#include "io/reader.h"

namespace spectau::io {

/// A 10x matrix may count antibodies, guides or peaks beside genes, as its rows' annotation "type" says. Keeps the rows
/// of the type `wanted`, which may be "all"; if that is empty, the genes. Throws InputError for an unknown type.
[[nodiscard]] Table withFeatureType(const Table& table, const std::string& wanted, Input& input);

} // namespace spectau::io
