#pragma once

#include "data/tensor.h"

namespace spectau::io {

/// A cube as the factors of its model. docs/formats.md describes the file, which is a NumPy archive.
struct CubeFactors {
    Tensor outline; ///< Its values are not used.
    /// For CP: one for each axis, indices × components, whose products are added up. Otherwise the spectra alone.
    std::vector<Array> profiles = {};
    std::optional<Array> maps = {}; ///< Components × rows × columns, not negative.
    bool mayRoundMaps = false;      ///< To 16 bits.
    /// In place of the maps, each as the product of two matrices: components × rank × rows, and the same × columns.
    std::optional<std::array<Array, 2>> sides = {};
};

[[nodiscard]] std::string factorsFileOf(const CubeFactors& factors);

} // namespace spectau::io
