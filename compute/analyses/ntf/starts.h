#pragma once

#include "analyses/cube/saved_model.h"
#include "analyses/ntf/sweeper.h"
#include "base/random.h"

/// What a factorisation starts from. It is all drawn on the host, so that all devices start alike.
namespace spectau::ntf {

[[nodiscard]] Factors randomFactors(const Shape& shape, std::size_t rank, Random& random);

/// Sets the first columns of the last factor to these spectra, which are in the data's unit and on all their bands.
void placeSpectra(Factors& factors, const Problem& problem, std::span<const std::vector<double>> spectra);

/// Replaces the columns of `factors` by those of a result that `--out` has written, as far as both have them.
/// Throws InputError if they do not fit the data.
void placeSaved(Factors& factors, const Problem& problem, const cube::SavedModel& saved);

} // namespace spectau::ntf
