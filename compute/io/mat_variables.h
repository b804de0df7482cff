#pragma once

#include "io/reader.h"

namespace spectau::io {

struct MatVariable {
    std::string name; ///< With its path through structs: "scene.data".
    Array values;     ///< With MATLAB's own order of axes.
};

/// Every real, full, numeric array in a MAT file of version 5 or 7.3. Throws InputError if the file is damaged.
[[nodiscard]] std::vector<MatVariable> matVariables(const Input& input);

/// The part of that for version 7.3.
[[nodiscard]] std::vector<MatVariable> matVariablesInHdf5(const Input& input);

} // namespace spectau::io
