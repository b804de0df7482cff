#include "helper/hdf5_file.h"

#include "base/error.h"
#include "base/text.h"
#include "io/helper/wire.h"
#include "io/limits.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace spectau::helper::hdf5 {
namespace {

/// The library wants a name for an image in memory, which no file may have.
std::string nameToOpen(const File& file)
{
    return file.path.empty() ? "/dev/null/unpacked" : file.path;
}

/// Values in other files could be anything that this user may read.
[[noreturn]] void refuseOtherFiles()
{
    throw InputError("it keeps values in other files, which are not opened")
        .withRemedy("open the file that has the values, or copy them into this one");
}

/// The name of a filter that the dataset needs and the library lacks; empty if there is none.
std::string missingFilterOf(hid_t dataset)
{
    const Handle creation(H5Dget_create_plist(dataset));
    for (int k = 0; k < H5Pget_nfilters(creation); ++k) {
        std::array<char, 41> name{};
        const H5Z_filter_t filter =
            H5Pget_filter2(creation, unsigned(k), nullptr, nullptr, nullptr, name.size() - 1, name.data(), nullptr);
        if (H5Zfilter_avail(filter) <= 0)
            return fmt::format("{} (number {})", inQuotes(name.data()), filter);
    }
    return "";
}

/// Where the file has the dataset's values in one piece.
std::optional<std::size_t> offsetOf(const File& file, hid_t dataset, std::size_t bytes, std::size_t alignment)
{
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
    registerLzf();
    if (H5Lis_registered(H5L_TYPE_EXTERNAL) > 0)
        check(H5Lunregister(H5L_TYPE_EXTERNAL)); // No call can follow a link to another file after this.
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

bool has(hid_t group, const std::string& path)
{
    return H5Lexists(group, path.c_str(), H5P_DEFAULT) > 0;
}

Handle child(hid_t group, const std::string& path)
{
    if (!has(group, path))
        throw InputError("it lacks its part {}", path).withRemedy("save it again");
    const hid_t object = H5Oopen(group, path.c_str(), H5P_DEFAULT);
    if (object < 0 && leadsElsewhere(group, path))
        refuseOtherFiles();
    return Handle(object);
}

bool isGroup(hid_t object)
{
    return H5Iget_type(object) == H5I_GROUP;
}

Texts childrenOf(hid_t group)
{
    Texts names;
    const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* all) -> herr_t {
        static_cast<Texts*>(all)->emplace_back(name);
        return 0;
    };
    check(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names));
    return names;
}

Texts textsOf(hid_t stored, std::size_t count, const std::function<void(hid_t, void*)>& fetch)
{
    Texts texts;
    if (count == 0)
        return texts;
    const H5T_class_t kind = H5Tget_class(stored);
    if (kind == H5T_STRING && H5Tis_variable_str(stored) > 0) {
        std::vector<char*> pointers(count);
        fetch(Handle(H5Tget_native_type(stored, H5T_DIR_DEFAULT)), pointers.data());
        for (char* pointer : pointers) {
            texts.emplace_back(pointer ? pointer : "");
            H5free_memory(pointer);
        }
    } else if (kind == H5T_STRING) {
        const std::size_t size = H5Tget_size(stored);
        std::vector<char> letters(elementCount({count, size}));
        fetch(stored, letters.data());
        for (std::size_t i = 0; i < count; ++i)
            texts.emplace_back(&letters[i * size], strnlen(&letters[i * size], size));
    } else if (kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM) {
        std::vector<double> numbers(count);
        fetch(H5T_NATIVE_DOUBLE, numbers.data());
        const bool isSingle = kind == H5T_FLOAT && H5Tget_size(stored) == 4;
        for (const double number : numbers)
            texts.push_back(kind == H5T_ENUM     ? (number != 0 ? "true" : "false")
                            : std::isnan(number) ? ""
                            : isSingle           ? fmt::format("{}", float(number))
                                                 : fmt::format("{}", number));
    }
    return texts;
}

Texts attributeOf(hid_t object, const char* name)
{
    if (H5Aexists(object, name) <= 0)
        return {};
    const Handle own(H5Aopen(object, name, H5P_DEFAULT));
    const auto count = std::size_t(std::max<hssize_t>(0, H5Sget_simple_extent_npoints(Handle(H5Aget_space(own)))));
    io::checkExpansion(elementCount({count, sizeof(std::string)}), H5Aget_storage_size(own));
    return textsOf(Handle(H5Aget_type(own)), count, [&](hid_t type, void* out) { check(H5Aread(own, type, out)); });
}

bool leadsElsewhere(hid_t group, std::string path)
{
    // A soft link may lead to an external one, or through one.
    for (std::size_t end = 0, hops = 0; end != std::string::npos && hops < 16;) {
        end = path.find('/', end + 1);
        const std::string part = path.substr(0, end);
        H5L_info_t link{};
        if (H5Lget_info(group, part.c_str(), &link, H5P_DEFAULT) < 0)
            return false;
        if (link.type != H5L_TYPE_HARD && link.type != H5L_TYPE_SOFT)
            return true;
        if (link.type == H5L_TYPE_SOFT) {
            std::vector<char> target(link.u.val_size + 1);
            check(H5Lget_val(group, part.c_str(), target.data(), link.u.val_size, H5P_DEFAULT));
            path.replace(0, end, (target[0] == '/' ? "" : part.substr(0, part.rfind('/') + 1)) + target.data());
            end = 0;
            ++hops;
        }
    }
    return false;
}

bool hasValuesElsewhere(hid_t dataset)
{
    const Handle creation(H5Dget_create_plist(dataset));
    return H5Pget_external_count(creation) > 0 || H5Pget_layout(creation) == H5D_VIRTUAL;
}

bool holdsNumbers(hid_t type)
{
    return H5Tget_class(type) == H5T_INTEGER || H5Tget_class(type) == H5T_FLOAT || H5Tget_class(type) == H5T_ENUM;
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
    if (hasValuesElsewhere(dataset))
        refuseOtherFiles(); // The library would open the sources of a virtual dataset to learn its size.
    const Handle space(H5Dget_space(dataset));
    std::vector<hsize_t> sizes(std::size_t(std::max(0, H5Sget_simple_extent_ndims(space))));
    H5Sget_simple_extent_dims(space, sizes.data(), nullptr);
    return {sizes.begin(), sizes.end()};
}

std::size_t countToRead(hid_t dataset)
{
    const Shape shape = shapeOf(dataset);
    const bool isNull = H5Sget_simple_extent_type(Handle(H5Dget_space(dataset))) == H5S_NULL;
    const std::size_t count = isNull ? 0 : elementCount(shape);
    const std::size_t bytes =
        elementCount({count, std::max<std::size_t>(H5Tget_size(Handle(H5Dget_type(dataset))), 4)});
    io::checkExpansion(bytes, H5Dget_storage_size(dataset)); // That walks the index of its chunks.
    allowTimeFor(bytes);
    return count;
}

void read(hid_t dataset, hid_t type, void* out, const std::string& name)
{
    if (H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, out) >= 0)
        return;
    if (const std::string filter = missingFilterOf(dataset); !filter.empty())
        throw InputError("its variable {} is packed with the filter {}, which HDF5 lacks here", name, filter)
            .withRemedy("save it again, with gzip");
    throw InputError("its variable {} is damaged", name).withRemedy("fetch or save the file again");
}

StoredArray readArray(const File& file, hid_t dataset, const Shape& shape, const std::string& name,
                      std::optional<hid_t> wanted)
{
    const Handle stored(H5Dget_type(dataset));
    if (!wanted && !typeOf(stored) && holdsNumbers(stored)) // Truth values, or floats of 16 or of 128 bits.
        wanted = H5Tget_size(stored) < 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
    const hid_t given = wanted.value_or(stored);
    const std::optional<ValueType> type = typeOf(given);
    if (!type)
        throw InputError("its variable {} does not hold plain numbers", name);
    StoredArray array{shape, *type, H5Tget_order(given) == H5T_ORDER_BE};
    const std::size_t size = std::max(countToRead(dataset), elementCount(shape)) * sizeOf(*type);
    if (size == 0)
        return array;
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
