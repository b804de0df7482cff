// HDF5, and so NeXus and NetCDF-4. The helper opens the file.

#include "io/arrays/hdf5.h"

#include "io/formats.h"
#include "io/helper/guarded_file.h"

namespace spectau::io {

bool isHdf5(const Input& input)
{
    return input.bytes().view.starts_with("\x89HDF");
}

Reader hdf5Reader()
{
    return {.format = "hdf5",
            .title = "HDF5 file",
            .kinds = {Kind::Cube, Kind::Table, Kind::Clock},
            .match = [](const Input& input) { return isHdf5(input) ? Match::Certain : Match::No; },
            .read = [](Input& input) { return datasetAmong(guardedVariables(input, "hdf5 variables"), input); },
            .endings = {".h5", ".hdf5", ".he5", ".nc"}};
}

} // namespace spectau::io
