#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

/// What a file says about one of its arrays, in terms that belong to no format. A reader fills in what it finds;
/// variable_axes.h and variable_values.h have the rules that make sense of it.
namespace spectau::io {

/// Numbers, or a text.
struct VariableAttribute {
    std::vector<double> numbers = {};
    std::string text = {};
    bool isFloat = false; ///< The numbers are stored as floating point.

    void serialize(auto& archive) { archive(numbers, text, isFloat); }
};

struct VariableAxis {
    enum class Role : std::uint8_t { Unknown, Row, Column, Band, Sample, Emission, Excitation };

    std::string name = {}; ///< As the file calls it: "y", "number_of_bands".
    /// The full name of its dimension, if variables can share one. A variable of that name holds its coordinates.
    std::string dimension = {};
    Role role = Role::Unknown; ///< Set only if the format says it outright. Otherwise it follows from the name.

    void serialize(auto& archive) { archive(name, dimension, role); }
};

struct VariableDescription {
    /// All of them, by the file's names: "_FillValue", "scale_factor", "units".
    std::map<std::string, VariableAttribute> attributes = {};
    std::vector<VariableAxis> axes = {}; ///< One for each axis, or none.
    bool isNetCdf = false;               ///< Cells that were never written hold NetCDF's default fill value.
    bool isSignal = false;               ///< The file names it as its data.
    bool isElsewhere = false;            ///< Its values are in another file, which is never opened. It has no shape.

    void serialize(auto& archive) { archive(attributes, axes, isNetCdf, isSignal, isElsewhere); }
};

} // namespace spectau::io
