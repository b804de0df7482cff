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

/// Every real, full, numeric array in a MAT file of version 5 or 7.3, with MATLAB's own order of axes.
/// Throws InputError if the file is damaged.
[[nodiscard]] Variables matVariables(const Input& input);

/// The same of an HDF5 file, which for version 7.3 of MAT has its dimensions reversed.
[[nodiscard]] Variables hdf5Variables(const Input& input, bool isMat);

/// Picks the variable that is the data, and lets the others describe its axes.
[[nodiscard]] Dataset datasetAmong(const Variables& variables, Input& input);

} // namespace spectau::io
