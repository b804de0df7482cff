#include "support/containers.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <functional>

namespace spectau::test {
namespace {

void withStrings(const std::vector<std::string>& values,
                 const std::function<void(hid_t type, const void* pointers)>& write)
{
    std::vector<const char*> pointers(values.size());
    std::ranges::transform(values, pointers.begin(), &std::string::c_str);
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    write(type, pointers.data());
    H5Tclose(type);
}

void writeArchive(const std::filesystem::path& path, const std::map<std::string, std::string>& members, bool isZip)
{
    archive* zip = archive_write_new();
    if (isZip)
        archive_write_set_format_zip(zip);
    else
        archive_write_set_format_filter_by_ext(zip, path.c_str());
    archive_write_open_filename(zip, path.c_str());
    for (const auto& [name, bytes] : members) {
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, name.c_str());
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, la_int64_t(bytes.size()));
        archive_write_header(zip, entry);
        archive_write_data(zip, bytes.data(), bytes.size());
        archive_entry_free(entry);
    }
    archive_write_free(zip);
}

hid_t createHdf5(const std::filesystem::path& path, std::size_t userBlock)
{
    const hid_t creation = H5Pcreate(H5P_FILE_CREATE);
    H5Pset_userblock(creation, userBlock);
    const hid_t file = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, H5P_DEFAULT);
    H5Pclose(creation);
    return file;
}

void writeAttribute(hid_t file, const std::string& path, const char* name, hid_t stored, hid_t given, hsize_t count,
                    const void* values)
{
    const hid_t space = H5Screate_simple(1, &count, nullptr);
    const hid_t object = H5Oopen(file, path.c_str(), H5P_DEFAULT);
    const hid_t own = H5Acreate2(object, name, stored, space, H5P_DEFAULT, H5P_DEFAULT);
    if (count > 0)
        H5Awrite(own, given, values);
    for (const hid_t open : {own, object, space})
        H5Idec_ref(open);
}

} // namespace

void writeZip(const std::filesystem::path& path, const std::map<std::string, std::string>& members)
{
    writeArchive(path, members, true);
}

void writeTar(const std::filesystem::path& path, const std::map<std::string, std::string>& members)
{
    writeArchive(path, members, false);
}

Hdf5Writer::Hdf5Writer(const std::filesystem::path& path, std::size_t userBlock) : m_file(createHdf5(path, userBlock))
{
}

void Hdf5Writer::dataset(const std::string& path, hid_t type, const std::vector<hsize_t>& shape,
                         const void* values) const
{
    const hid_t links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    const hid_t space = H5Screate_simple(int(shape.size()), shape.data(), nullptr);
    const hid_t data = H5Dcreate2(m_file, path.c_str(), type, space, links, H5P_DEFAULT, H5P_DEFAULT);
    if (values)
        H5Dwrite(data, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    for (const hid_t open : {data, space, links})
        H5Idec_ref(open);
}

void Hdf5Writer::numbers(const std::string& path, const std::vector<double>& values) const
{
    dataset(path, H5T_NATIVE_DOUBLE, {values.size()}, values.data());
}

void Hdf5Writer::texts(const std::string& path, const std::vector<std::string>& values) const
{
    withStrings(values, [&](hid_t type, const void* pointers) { dataset(path, type, {values.size()}, pointers); });
}

void Hdf5Writer::attribute(const std::string& path, const char* name, const std::vector<std::string>& values) const
{
    withStrings(values, [&](hid_t type, const void* pointers) {
        writeAttribute(m_file, path, name, type, type, values.size(), pointers);
    });
}

void Hdf5Writer::numberAttribute(const std::string& path, const char* name, const std::vector<double>& values,
                                 hid_t type) const
{
    writeAttribute(m_file, path, name, type, H5T_NATIVE_DOUBLE, values.size(), values.data());
}

void Hdf5Writer::dimensions(const std::string& path, const std::vector<std::string>& scales) const
{
    std::vector<hobj_ref_t> references(scales.size());
    std::vector<hvl_t> lists;
    for (std::size_t k = 0; k < scales.size(); ++k) {
        if (H5Aexists_by_name(m_file, scales[k].c_str(), "CLASS", H5P_DEFAULT) <= 0)
            attribute(scales[k], "CLASS", {"DIMENSION_SCALE"});
        H5Rcreate(&references[k], m_file, scales[k].c_str(), H5R_OBJECT, -1);
        lists.push_back({1, &references[k]});
    }
    const hid_t type = H5Tvlen_create(H5T_STD_REF_OBJ);
    writeAttribute(m_file, path, "DIMENSION_LIST", type, type, lists.size(), lists.data());
    H5Tclose(type);
}

void Hdf5Writer::packedChunk(const std::string& path, const std::vector<hsize_t>& shape, H5Z_filter_t filter,
                             const std::string& chunk) const
{
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(creation, int(shape.size()), shape.data());
    H5Pset_filter(creation, filter, H5Z_FLAG_OPTIONAL, 0, nullptr);
    const hid_t space = H5Screate_simple(int(shape.size()), shape.data(), nullptr);
    const hid_t data = H5Dcreate2(m_file, path.c_str(), H5T_NATIVE_UINT8, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    H5Dwrite_chunk(data, H5P_DEFAULT, 0, std::vector<hsize_t>(shape.size()).data(), chunk.size(), chunk.data());
    for (const hid_t open : {data, space, creation})
        H5Idec_ref(open);
}

} // namespace spectau::test
