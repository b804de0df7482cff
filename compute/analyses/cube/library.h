#pragma once

#include "analyses/common/result.h"
#include "analyses/common/run.h"
#include "data/spectra.h"

namespace spectau::cube {

/// The spectra of a file, on the last axis of a tensor or a table. Throws InputError.
[[nodiscard]] Spectra libraryFor(const Dataset& dataset, const std::string& path);

/// The values, with the bands missing that any of the spectra lacks.
[[nodiscard]] Array onBandsOf(const Spectra& spectra, const Array& values, Run& run);

/// The last factor of a factorisation, under the names of its components.
[[nodiscard]] Spectra spectraOf(const Result& result, const TensorAxis& axis = {});

/// Adds the table `matches`, with the five nearest spectra to each component by angle, and `matched`, with the nearest
/// one's values, scaled to the component.
void addMatches(Result& result, const Spectra& library);

} // namespace spectau::cube
