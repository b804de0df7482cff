#pragma once

#include "helper/reading.h"

#include <hdf5.h>

/// What the readers of HDF5 files share.
namespace spectau::helper::hdf5 {

/// Owns an open object of any type.
class Handle {
public:
    /// Throws InputError if the library gave none.
    explicit Handle(hid_t id);
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() { H5Idec_ref(m_id); }

    operator hid_t() const { return m_id; }

private:
    hid_t m_id;
};

/// Throws InputError if the library says that a call has failed.
void check(hid_t status);

/// Lets the library unpack what h5py has packed with LZF.
void registerLzf();

/// Nothing that is done with it opens another file.
[[nodiscard]] Handle open(const File& file);

[[nodiscard]] bool has(hid_t group, const std::string& path);
/// Throws InputError if there is none.
[[nodiscard]] Handle child(hid_t group, const std::string& path);
[[nodiscard]] bool isGroup(hid_t object);
[[nodiscard]] Texts childrenOf(hid_t group);

/// Whether the path goes through a link to another file.
[[nodiscard]] bool leadsElsewhere(hid_t group, std::string path);
/// Whether the dataset is virtual, or has external storage. Asking for its shape or its values throws InputError.
[[nodiscard]] bool hasValuesElsewhere(hid_t dataset);

/// `count` strings, numbers or truth values of that stored type. `fetch` reads them as the type that it is given.
[[nodiscard]] Texts textsOf(hid_t stored, std::size_t count, const std::function<void(hid_t, void*)>& fetch);
/// None if there is no such attribute.
[[nodiscard]] Texts attributeOf(hid_t object, const char* name);

/// Real numbers of any width, or truth values.
[[nodiscard]] bool holdsNumbers(hid_t type);
/// Nothing for what is not a plain number.
[[nodiscard]] std::optional<ValueType> typeOf(hid_t type);
[[nodiscard]] Shape shapeOf(hid_t dataset);

/// The number of its values. Throws InputError if the file is far too small for them.
[[nodiscard]] std::size_t countToRead(hid_t dataset);

/// Reads all of a dataset as that type. Throws InputError, which calls it `name`.
void read(hid_t dataset, hid_t type, void* out, const std::string& name);

/// A dataset of numbers: converted to the type `wanted`, or else as they are stored, if an Array has that type.
[[nodiscard]] StoredArray readArray(const File& file, hid_t dataset, const Shape& shape, const std::string& name,
                                    std::optional<hid_t> wanted = {});

} // namespace spectau::helper::hdf5
