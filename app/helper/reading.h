#pragma once

#include "base/platform/channel.h"
#include "io/helper/stored.h"

#include <map>

/// The halves of readers that call a library which can crash. io/helper/guarded_file.h has the side that asks.
namespace spectau::helper {

using io::StoredArray;
using Texts = std::vector<std::string>;
using StoredVariables = std::vector<io::StoredVariable>;

/// The file of this process.
struct File : io::FileToRead {
    /// For a large array, which is read only if it is wanted. Returns its ticket.
    [[nodiscard]] std::string postpone(std::function<StoredArray()> read);

    std::map<std::string, std::function<StoredArray()>> postponed;
};

/// Only a small vector could describe an axis of another variable. It is not postponed.
[[nodiscard]] bool couldDescribeAxis(const Shape& shape);

/// Adds the time for so many bytes to that after which the reader is taken to hang.
void allowTimeFor(std::size_t bytes);

/// Answers questions about one file, until the parent has no more.
void serveReading(const system::Channel& parent);

// The answers. All throw InputError if the file is damaged.

/// Every real, full, numeric array.
[[nodiscard]] StoredVariables hdf5Variables(File& file);
[[nodiscard]] StoredVariables mat73Variables(File& file);
[[nodiscard]] StoredVariables mat5Variables(File& file);

/// "10x", "h5ad", "loom" or "gctx"; empty for any other HDF5 file.
[[nodiscard]] std::string geneFormat(File& file);
/// The paths of its matrices, with the usual one first.
[[nodiscard]] Texts geneMatrices(File& file);
[[nodiscard]] io::StoredMatrix geneMatrix(File& file, const std::string& path);

} // namespace spectau::helper
