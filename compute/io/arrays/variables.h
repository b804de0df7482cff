#pragma once

#include "io/reader.h"

/// Files that hold several named arrays: MAT, NPZ and HDF5.
namespace spectau::io {

struct Variable {
    std::string name;                 ///< With its path through structs or groups: "scene.data", "entry/data".
    Array values;                     ///< Blank if it is large, and read only on demand.
    std::function<Array()> read = {}; ///< Set in that case.
    std::optional<double> noData = {};
    double gain = 1;
    double offset = 0;
};

using Variables = std::vector<Variable>;

/// Picks the variable that is the data, and lets the others describe its axes.
[[nodiscard]] Dataset datasetAmong(const Variables& variables, Input& input);

} // namespace spectau::io
