#pragma once

#include <hdf5.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace spectau::test {

/// Each member's name with its content.
void writeZip(const std::filesystem::path& path, const std::map<std::string, std::string>& members);
/// It is packed as its ending says: .gz, .bz2, .xz, or not at all.
void writeTar(const std::filesystem::path& path, const std::map<std::string, std::string>& members);

/// Writes an HDF5 file, and makes the groups on the way to each path.
class Hdf5Writer {
public:
    /// It starts with so many bytes that are left to the user.
    explicit Hdf5Writer(const std::filesystem::path& path, std::size_t userBlock = 0);
    Hdf5Writer(const Hdf5Writer&) = delete;
    Hdf5Writer& operator=(const Hdf5Writer&) = delete;
    ~Hdf5Writer() { H5Fclose(m_file); }

    void dataset(const std::string& path, hid_t type, const std::vector<hsize_t>& shape, const void* values) const;
    void numbers(const std::string& path, const std::vector<double>& values) const;
    void texts(const std::string& path, const std::vector<std::string>& values) const;
    void attribute(const std::string& path, const char* name, const std::vector<std::string>& values) const;
    /// The values are stored as that type.
    void numberAttribute(const std::string& path, const char* name, const std::vector<double>& values,
                         hid_t type = H5T_NATIVE_DOUBLE) const;
    /// Makes these datasets the dimension scales of that one, as NetCDF does.
    void dimensions(const std::string& path, const std::vector<std::string>& scales) const;
    /// A dataset of bytes in one chunk, which that filter is said to have packed so.
    void packedChunk(const std::string& path, const std::vector<hsize_t>& shape, H5Z_filter_t filter,
                     const std::string& chunk) const;

    [[nodiscard]] hid_t id() const { return m_file; }

private:
    hid_t m_file;
};

} // namespace spectau::test
