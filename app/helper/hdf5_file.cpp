#include "helper/hdf5_file.h"

#include "base/error.h"
#include "io/helper/wire.h"
#include "io/limits.h"

#include <bit>

namespace spectau::helper::hdf5 {
namespace {

/// The library wants a name for an image in memory, which no file may have.
std::string nameToOpen(const File& file)
{
    return file.path.empty() ? "/dev/null/unpacked" : file.path;
}

/// Where the file has the dataset's values in one piece. A link may have led to another file.
std::optional<std::size_t> offsetOf(const File& file, hid_t dataset, std::size_t bytes, std::size_t alignment)
{
    const std::string own = nameToOpen(file);
    std::string holder(own.size() + 1, '\0');
    if (H5Fget_name(dataset, holder.data(), holder.size()) != std::ssize(own) || !holder.starts_with(own))
        return std::nullopt;
    const haddr_t offset = H5Dget_offset(dataset);
    if (offset > file.size || bytes > file.size - offset || offset % alignment != 0 ||
        H5Dget_storage_size(dataset) != bytes)
        return std::nullopt;
    return offset;
}

} // namespace

Handle::Handle(hid_t id) : m_id(id)
{
    check(id);
}

void check(hid_t status)
{
    if (status < 0)
        throw InputError("it is an HDF5 or MAT file that is cut short or damaged").withRemedy("fetch or save it again");
}

Handle open(const File& file)
{
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0) || H5_VERSION_GE(1, 12, 1)
    H5Pset_file_locking(access, true, true); // Some network file systems have no locks.
#endif
    if (file.path.empty()) {
        H5Pset_fapl_core(access, 1 << 20, false);
        H5Pset_file_image(access, const_cast<char*>(file.content.view.data()), file.size);
    }
    return Handle(H5Fopen(nameToOpen(file).c_str(), H5F_ACC_RDONLY, access));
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
        throw InputError("it keeps values in other files").withRemedy("join them into one with h5repack");
    const std::size_t count = elementCount(shapeOf(dataset));
    const std::size_t bytes =
        elementCount({count, std::max<std::size_t>(H5Tget_size(Handle(H5Dget_type(dataset))), 4)});
    if (H5Pget_layout(creation) != H5D_VIRTUAL || bytes > system::availableMemory())
        io::checkExpansion(bytes, H5Dget_storage_size(dataset)); // That walks the index of its chunks.
    allowTimeFor(bytes);
    return count;
}

void read(hid_t dataset, hid_t type, void* out, const std::string& name)
{
    if (H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, out) < 0)
        throw InputError("its variable {} is damaged, or packed with a filter that HDF5 lacks", name)
            .withRemedy("save it again, with gzip");
}

StoredArray readArray(const File& file, hid_t dataset, const Shape& shape, const std::string& name,
                      std::optional<hid_t> wanted)
{
    const Handle stored(H5Dget_type(dataset));
    const hid_t given = wanted.value_or(stored);
    const std::optional<ValueType> type = typeOf(given);
    if (!type)
        throw InputError("its variable {} does not hold plain numbers", name);
    StoredArray array{shape, *type, H5Tget_order(given) == H5T_ORDER_BE};
    const std::size_t size = std::max(countToRead(dataset), elementCount(shape)) * sizeOf(*type);
    if (size >= io::wire::leastShared && H5Tequal(given, stored) > 0)
        array.offsetInFile = offsetOf(file, dataset, size, sizeOf(*type));
    if (array.offsetInFile)
        return array;
    const std::shared_ptr<void> memory =
        size >= io::wire::leastShared ? system::allocateShared(size) : system::allocate(size);
    read(dataset, given, memory.get(), name);
    array.bytes = {{static_cast<const char*>(memory.get()), size}, memory};
    return array;
}

} // namespace spectau::helper::hdf5
