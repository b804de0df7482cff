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

[[nodiscard]] Handle open(const File& file);

/// Nothing for what is not a plain number.
[[nodiscard]] std::optional<ValueType> typeOf(hid_t type);
[[nodiscard]] Shape shapeOf(hid_t dataset);

/// The number of its values. Throws InputError if the file is far too small for them.
[[nodiscard]] std::size_t countToRead(hid_t dataset);

/// Reads all of a dataset as that type. Throws InputError, which calls it `name`.
void read(hid_t dataset, hid_t type, void* out, const std::string& name);

/// A dataset of plain numbers, as they are stored, or converted to the type `wanted`.
[[nodiscard]] StoredArray readArray(const File& file, hid_t dataset, const Shape& shape, const std::string& name,
                                    std::optional<hid_t> wanted = {});

} // namespace spectau::helper::hdf5
