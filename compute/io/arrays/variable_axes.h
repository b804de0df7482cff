#pragma once

#include "io/arrays/variables.h"

/// Which of a variable's axes are rows, columns and bands, and what their coordinates are.
namespace spectau::io {

/// The lower-case words of a name such as "numberOf_bands2". Digits and signs part them.
[[nodiscard]] std::vector<std::string> wordsInName(std::string_view name);

/// Whether the file calls one of its axes the bands, and that has more of them than a colour picture.
[[nodiscard]] bool hasNamedBands(const Variable& variable);

struct ArrangedTensor {
    Tensor tensor;                 ///< Its values are as stored.
    std::vector<double> good = {}; ///< 0 for a band that the file marks as bad; empty if it marks none.
};

/// Puts the bands last, and labels the axes. `array` has the variable's values on three or more axes, and no row maps.
/// The names of the axes decide, and failing those, the lengths of vectors such as "wavelength".
[[nodiscard]] ArrangedTensor arranged(const Array& array, const Variable& variable, const Variables& variables,
                                      Input& input);

} // namespace spectau::io
