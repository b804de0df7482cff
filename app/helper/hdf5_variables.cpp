// HDF5, and so NeXus, NetCDF-4 and MAT 7.3. The last is read here too, because matio finds nothing in those that other
// programs than MATLAB have written.

#include "helper/hdf5_file.h"

#include <algorithm>

namespace spectau::helper {
namespace {

using hdf5::Handle;

std::optional<double> attribute(hid_t dataset, const char* name)
{
    if (H5Aexists(dataset, name) <= 0)
        return std::nullopt;
    const Handle own(H5Aopen(dataset, name, H5P_DEFAULT));
    double value = 0;
    return H5Sget_simple_extent_npoints(Handle(H5Aget_space(own))) == 1 && H5Aread(own, H5T_NATIVE_DOUBLE, &value) >= 0
               ? std::optional(value)
               : std::nullopt;
}

/// An open dataset keeps its file open.
std::optional<io::StoredVariable> variableOf(File& file, const std::string& name,
                                             const std::shared_ptr<Handle>& dataset, bool isMat)
{
    // MATLAB stores text and logical arrays as integers, with a note on how to decode them.
    if (!hdf5::typeOf(Handle(H5Dget_type(*dataset))) || H5Aexists(*dataset, "MATLAB_empty") > 0 ||
        H5Aexists(*dataset, "MATLAB_int_decode") > 0)
        return std::nullopt;
    Shape shape = hdf5::shapeOf(*dataset);
    shape.resize(std::max<std::size_t>(shape.size(), isMat ? 2 : 1), 1);
    if (elementCount(shape) == 0)
        return std::nullopt;

    const auto read = [=, &file] { return hdf5::readArray(file, *dataset, shape, name); };
    io::StoredVariable variable{.name = name, .values = {shape}, .isColumnMajor = isMat};
    if (couldDescribeAxis(shape))
        variable.values = read();
    else
        variable.ticket = file.postpone(read);
    for (const char* key : {"missing_value", "Data_Ignore_Value", "_FillValue"})
        variable.noData = attribute(*dataset, key) ? attribute(*dataset, key) : variable.noData;
    // NEON's Scale_Factor is a divisor.
    variable.gain = attribute(*dataset, "scale_factor").value_or(1 / attribute(*dataset, "Scale_Factor").value_or(1));
    variable.offset = attribute(*dataset, "add_offset").value_or(0);
    return variable;
}

StoredVariables variablesIn(File& file, bool isMat)
{
    const Handle root = hdf5::open(file);
    std::vector<std::string> paths;
    const auto collect = [](hid_t, const char* name, const H5L_info_t* link, void* all) -> herr_t {
        if (link->type == H5L_TYPE_HARD && name[0] != '#') // Cells and objects keep their parts under #refs#.
            static_cast<std::vector<std::string>*>(all)->emplace_back(name);
        return 0;
    };
    hdf5::check(H5Lvisit(root, H5_INDEX_NAME, H5_ITER_INC, collect, &paths));

    StoredVariables found;
    std::string sparseGroup = "#";
    for (std::string& name : paths) {
        const auto object = std::make_shared<Handle>(H5Oopen(root, name.c_str(), H5P_DEFAULT));
        if (H5Aexists(*object, "MATLAB_sparse") > 0)
            sparseGroup = name + "/";
        if (H5Iget_type(*object) != H5I_DATASET || name.starts_with(sparseGroup))
            continue;
        std::ranges::replace(name, '/', isMat ? '.' : '/');
        if (const auto variable = variableOf(file, name, object, isMat))
            found.push_back(*variable);
    }
    return found;
}

} // namespace

StoredVariables hdf5Variables(File& file)
{
    return variablesIn(file, false);
}

StoredVariables mat73Variables(File& file)
{
    return variablesIn(file, true);
}

} // namespace spectau::helper
