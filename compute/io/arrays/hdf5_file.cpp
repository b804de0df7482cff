#include "io/arrays/hdf5_file.h"

#include "io/limits.h"

#include <bit>

namespace spectau::io::hdf5 {

Handle::Handle(hid_t id) : m_id(id)
{
    check(id);
}

void check(hid_t status)
{
    if (status < 0)
        throw InputError("it is an HDF5 or MAT file that is cut short or damaged; fetch or save it again");
}

bool isHdf5(const Input& input)
{
    return input.bytes().view.starts_with("\x89HDF");
}

Handle open(const Input& input)
{
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0) || H5_VERSION_GE(1, 12, 1)
    H5Pset_file_locking(access, true, true); // Some network file systems have no locks.
#endif
    if (!input.isPlainFile()) {
        // The library copies the image, and wants a name for it that no file has.
        H5Pset_fapl_core(access, 1 << 20, false);
        H5Pset_file_image(access, const_cast<char*>(input.bytes().view.data()), input.bytes().view.size());
    }
    return Handle(
        H5Fopen((input.isPlainFile() ? input.path() : input.path() / "unpacked").c_str(), H5F_ACC_RDONLY, access));
}

std::optional<ValueType> typeOf(hid_t type)
{
    const std::size_t size = H5Tget_size(type);
    if (H5Tget_class(type) == H5T_FLOAT && (size == 4 || size == 8))
        return size == 4 ? ValueType::F32 : ValueType::F64;
    if (H5Tget_class(type) == H5T_INTEGER && std::has_single_bit(size) && size <= 8)
        return ValueType(2 * std::countr_zero(size) + (H5Tget_sign(type) == H5T_SGN_NONE ? 0 : 1));
    return std::nullopt;
}

Shape shapeOf(hid_t dataset)
{
    const Handle space(H5Dget_space(dataset));
    std::vector<hsize_t> sizes(std::size_t(std::max(0, H5Sget_simple_extent_ndims(space))));
    H5Sget_simple_extent_dims(space, sizes.data(), nullptr);
    return {sizes.begin(), sizes.end()};
}

std::size_t countToRead(hid_t dataset)
{
    // Values in other files could be anything that this user may read.
    const Handle creation(H5Dget_create_plist(dataset));
    if (H5Pget_external_count(creation) > 0)
        throw InputError("it keeps values in other files; join them into one with h5repack");
    const std::size_t count = elementCount(shapeOf(dataset));
    const std::size_t bytes =
        elementCount({count, std::max<std::size_t>(H5Tget_size(Handle(H5Dget_type(dataset))), 4)});
    if (H5Pget_layout(creation) != H5D_VIRTUAL || bytes > system::availableMemory())
        checkExpansion(bytes, H5Dget_storage_size(dataset)); // That walks the index of its chunks.
    if (bytes > 32 << 20)
        system::endAnyRehearsal();
    return count;
}

void read(hid_t dataset, hid_t type, void* out, const std::string& name)
{
    if (H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, out) < 0)
        throw InputError(
            "its variable {} is damaged, or packed with a filter that HDF5 lacks; save it again, with gzip", name);
}

Array readArray(hid_t dataset, const Shape& shape, const std::string& name)
{
    const Handle stored(H5Dget_type(dataset));
    const std::optional<ValueType> type = typeOf(stored);
    if (!type)
        throw InputError("its variable {} does not hold plain numbers", name);
    const auto bytes = SharedSpan<char>::allocate(std::max(countToRead(dataset), elementCount(shape)) * sizeOf(*type));
    read(dataset, stored, bytes.data(), name);
    return {{{bytes.data(), bytes.size()}, bytes.owner()}, shape, *type, H5Tget_order(stored) == H5T_ORDER_BE};
}

} // namespace spectau::io::hdf5
