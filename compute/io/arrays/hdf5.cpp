// HDF5, and so NeXus and NetCDF-4. The helper opens the file.

#include "io/arrays/hdf5.h"

#include "io/formats.h"
#include "io/helper/guarded_file.h"

#include <array>

namespace spectau::io {
namespace {

/// A format whose largest array is only a part of its data, such as the indices of a sparse matrix.
struct UnreadLayout {
    std::string_view mark; ///< The start of a variable's name.
    std::string_view format;
    std::string_view wayOut;
};

constexpr auto unreadLayouts = std::to_array<UnreadLayout>({
    {"assays/RNA/", "an h5Seurat file", "convert it to h5ad"},
    {"observation/matrix/indptr", "a BIOM table", "convert it with biom convert --to-tsv"},
    {"barcode_idx", "10x Genomics' list of molecules", "give the feature-barcode matrix"},
    {"aux/eff_lengths", "kallisto's abundance.h5", "give abundance.tsv"},
    {"pixels/bin1_id", "a cooler contact matrix", "write it out with cooler dump"},
});

Dataset readHdf5(Input& input)
{
    const Variables variables = guardedVariables(input, "hdf5 variables");
    for (const UnreadLayout& layout : unreadLayouts)
        for (const Variable& variable : variables)
            if (variable.name.starts_with(layout.mark) && input.options().variable.empty())
                throw InputError("it is {}, which Spectau does not read", layout.format)
                    .withRemedy("{}, or name one of its arrays with --variable", layout.wayOut);
    return datasetAmong(variables, input);
}

} // namespace

bool isHdf5(const Input& input)
{
    // A block of the user's own may come first, whose size is 512 times a power of two.
    const std::string_view bytes = input.bytes().view;
    for (std::size_t at = 512; at < bytes.size(); at *= 2)
        if (bytes.substr(at).starts_with("\x89HDF\r\n\x1A\n"))
            return true;
    return bytes.starts_with("\x89HDF");
}

Reader hdf5Reader()
{
    return {.format = "hdf5",
            .title = "HDF5 file",
            .kinds = {Kind::Cube, Kind::Table, Kind::Clock},
            .match = [](const Input& input) { return isHdf5(input) ? Match::Certain : Match::No; },
            .read = readHdf5,
            .endings = {".h5", ".hdf5", ".he5", ".nc", ".nxs", ".hspy"},
            .options = {"variable"}};
}

} // namespace spectau::io
