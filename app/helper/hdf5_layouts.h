#pragma once

#include "helper/hdf5_file.h"

namespace spectau::helper::hdf5 {

/// Those that hold numbers or text. Several texts are joined by commas.
[[nodiscard]] std::map<std::string, io::VariableAttribute> attributesOf(hid_t object);

/// Adds what the conventions of NeXus, HyperSpy, HDF-EOS and PRISMA say about these variables of the file. Coordinates
/// that a convention keeps in attributes become variables.
void applyLayouts(hid_t root, StoredVariables& variables);

} // namespace spectau::helper::hdf5
