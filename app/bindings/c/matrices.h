#pragma once

#include "io/read_options.h"
#include "pipeline/load.h"
#include "spectau.h"

/// The caller's memory as a dataset.
namespace spectau::capi {

/// A view of it, which owns nothing.
[[nodiscard]] Array arrayOver(const void* values, spectau_type type, Shape shape, spectau_order order);

/// The same of a compressed matrix, with its parts as they are stored.
struct Compressed {
    Array values, starts, indices;
    const void* rawIndices;
    std::size_t across; ///< The length of a line.
    bool isByRows;

    /// Throws UsageError, InputError.
    [[nodiscard]] static Compressed over(const void* values, spectau_type type, const void* starts, const void* indices,
                                         spectau_type indexType, const std::size_t* shape, spectau_order order);
};

using Matrix = std::variant<Array, Compressed>;
/// Of the rows and of the columns; empty for numbers.
using Names = std::array<std::vector<std::string>, 2>;

/// As the first of the `wanted` kinds that fits, by the rules for an NPY file. Throws InputError, UsageError.
[[nodiscard]] pipeline::Loaded loadedFrom(const Matrix& matrix, const Names& names, const pipeline::Source& source,
                                          const std::vector<Kind>& wanted, const std::stop_token& stop);

} // namespace spectau::capi
