// HDF5, and so NeXus, NetCDF-4 and MAT 7.3. The last is read here too, because matio finds nothing in those that other
// programs than MATLAB have written.

#include "io/formats.h"
#include "io/variables.h"

#include <hdf5.h>

#include <algorithm>
#include <bit>

namespace spectau::io {
namespace {

class Handle {
public:
    explicit Handle(hid_t id) : m_id(id)
    {
        if (id < 0)
            throw InputError("it is an HDF5 or MAT file that is cut short or damaged; fetch or save it again");
    }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() { H5Idec_ref(m_id); }

    operator hid_t() const { return m_id; }

private:
    hid_t m_id;
};

/// Nothing for what is not a plain number.
std::optional<ValueType> typeOf(hid_t type)
{
    const std::size_t size = H5Tget_size(type);
    if (H5Tget_class(type) == H5T_FLOAT && (size == 4 || size == 8))
        return size == 4 ? ValueType::F32 : ValueType::F64;
    if (H5Tget_class(type) == H5T_INTEGER && std::has_single_bit(size) && size <= 8)
        return ValueType(2 * std::countr_zero(size) + (H5Tget_sign(type) == H5T_SGN_NONE ? 0 : 1));
    return std::nullopt;
}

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
std::optional<Variable> variableOf(const std::string& name, const std::shared_ptr<Handle>& dataset, bool isMat)
{
    const std::optional<ValueType> type = typeOf(Handle(H5Dget_type(*dataset)));
    const Handle space(H5Dget_space(*dataset));
    // MATLAB stores text and logical arrays as integers, with a note on how to decode them.
    if (!type || H5Aexists(*dataset, "MATLAB_empty") > 0 || H5Aexists(*dataset, "MATLAB_int_decode") > 0)
        return std::nullopt;
    std::vector<hsize_t> sizes(std::size_t(std::max(0, H5Sget_simple_extent_ndims(space))));
    H5Sget_simple_extent_dims(space, sizes.data(), nullptr);
    Shape shape(sizes.begin(), sizes.end());
    shape.resize(std::max<std::size_t>(shape.size(), isMat ? 2 : 1), 1);
    if (elementCount(shape) == 0)
        return std::nullopt;

    const auto turned = [isMat](const Array& array) { return isMat ? array.reversedAxes() : array; };
    const auto read = [=, type = *type] {
        const Handle stored(H5Dget_type(*dataset));
        const auto bytes = SharedSpan<char>::allocate(elementCount({elementCount(shape), sizeOf(type)}));
        if (H5Dread(*dataset, stored, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()) < 0)
            throw InputError(
                "its variable {} is damaged, or packed with a filter that HDF5 lacks; save it again, with gzip", name);
        return turned(
            Array({{bytes.data(), bytes.size()}, bytes.owner()}, shape, type, H5Tget_order(stored) == H5T_ORDER_BE));
    };
    // What could describe an axis is read at once.
    const bool isSmall = elementCount(shape) == std::ranges::max(shape) && elementCount(shape) < 100'000;
    Variable variable{name, isSmall ? read() : turned(Array::blank(shape)), isSmall ? nullptr : std::function(read)};
    for (const char* key : {"missing_value", "Data_Ignore_Value", "_FillValue"})
        variable.noData = attribute(*dataset, key) ? attribute(*dataset, key) : variable.noData;
    // NEON's Scale_Factor is a divisor.
    variable.gain = attribute(*dataset, "scale_factor").value_or(1 / attribute(*dataset, "Scale_Factor").value_or(1));
    variable.offset = attribute(*dataset, "add_offset").value_or(0);
    return variable;
}

} // namespace

Variables hdf5Variables(const Input& input, bool isMat)
{
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    if (!input.isPlainFile()) {
        // The library copies the image, and wants a name for it that no file has.
        H5Pset_fapl_core(access, 1 << 20, false);
        H5Pset_file_image(access, const_cast<char*>(input.bytes().view.data()), input.bytes().view.size());
    }
    const Handle file(
        H5Fopen((input.isPlainFile() ? input.path() : input.path() / "unpacked").c_str(), H5F_ACC_RDONLY, access));
    std::vector<std::string> paths;
    const auto collect = [](hid_t, const char* name, const H5L_info_t* link, void* all) -> herr_t {
        if (link->type == H5L_TYPE_HARD && name[0] != '#') // Cells and objects keep their parts under #refs#.
            static_cast<std::vector<std::string>*>(all)->emplace_back(name);
        return 0;
    };
    H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, collect, &paths);

    Variables found;
    std::string sparseGroup = "#";
    for (std::string& name : paths) {
        input.throwIfCancelled();
        const auto object = std::make_shared<Handle>(H5Oopen(file, name.c_str(), H5P_DEFAULT));
        if (H5Aexists(*object, "MATLAB_sparse") > 0)
            sparseGroup = name + "/";
        if (H5Iget_type(*object) != H5I_DATASET || name.starts_with(sparseGroup))
            continue;
        std::ranges::replace(name, '/', isMat ? '.' : '/');
        if (const std::optional<Variable> variable = variableOf(name, object, isMat))
            found.push_back(*variable);
    }
    return found;
}

Reader hdf5Reader()
{
    return {"hdf5",
            "HDF5 file",
            {Kind::Cube, Kind::Table, Kind::Clock},
            [](const Input& input) { return input.bytes().view.starts_with("\x89HDF") ? Match::Certain : Match::No; },
            [](Input& input) { return datasetAmong(hdf5Variables(input, false), input); }};
}

} // namespace spectau::io
