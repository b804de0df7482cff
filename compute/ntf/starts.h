#pragma once

#include "base/random.h"
#include "data/spectra.h"
#include "ntf/sweeper.h"
#include "spectral/features.h"

/// What a factorisation starts from. It is all drawn on the host, so that all devices start alike.
namespace spectau::ntf {

[[nodiscard]] Factors randomFactors(const Shape& shape, std::size_t rank, Random& random);

/// N-FINDR (Winter 1999): the rows that span the largest simplex, one more than there are `scores` for each row.
/// It starts from far-apart rows, or with `random` from any. Rows whose scores are missing are passed over.
[[nodiscard]] std::vector<std::size_t> purestRows(const Array& scores, Random* random, const spectral::Poll& poll);

/// Sets the first columns of the last factor to these spectra, which are in the data's unit and on all their bands.
void placeSpectra(Factors& factors, const Problem& problem, std::span<const std::vector<double>> spectra);

/// Replaces the columns of `factors` by those of a result that `--out` has written, as far as both have them.
/// `path` is that folder, or a file in it. Throws InputError if they do not fit the data.
void placeSaved(Factors& factors, const Problem& problem, const Shape& fullShape, const std::filesystem::path& path);

} // namespace spectau::ntf
