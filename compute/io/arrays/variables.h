#pragma once

#include "io/arrays/variable_description.h"
#include "io/reader.h"

/// Files that hold several named arrays: MAT, NPZ, NetCDF and HDF5.
namespace spectau::io {

struct Variable {
    std::string name;                 ///< With its path through structs or groups: "scene.data", "entry/data".
    Array values;                     ///< Blank if it is large, and read only on demand.
    std::function<Array()> read = {}; ///< Set in that case.
    VariableDescription description = {};

    [[nodiscard]] std::size_t size() const { return elementCount(values.shape()); }
    /// Its name without that path.
    [[nodiscard]] std::string_view ownName() const
    {
        return std::string_view(name).substr(name.find_last_of("./") + 1);
    }
    /// The first attribute that has one of these lower-case names, in any case. Null if there is none.
    [[nodiscard]] const VariableAttribute* attribute(std::initializer_list<std::string_view> names) const;
};

using Variables = std::vector<Variable>;

/// Picks the variable that is the data, and lets the others describe its axes.
[[nodiscard]] Dataset datasetAmong(const Variables& variables, Input& input);

} // namespace spectau::io
