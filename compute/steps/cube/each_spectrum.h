#pragma once

#include "base/index_list.h"
#include "data/tensor.h"

namespace spectau::steps {

/// The runs of adjacent bands that have values. They end at bad bands, and where the wavelengths leap or turn back.
/// Throws InputError if there is none.
[[nodiscard]] Ranges runsOfBands(const Tensor& tensor);

/// The tensor after `change` has had each spectrum. It is computed as it is read, and copies nothing.
///
/// `change` finds a value in every band of the runs: a pixel's own gaps are filled for it by what its other bands say
/// of them, and are gaps again afterwards. It never sees a pixel that has no value.
[[nodiscard]] Tensor withEachSpectrum(const Tensor& tensor, const Ranges& runs,
                                      std::function<void(std::span<double> spectrum)> change);

/// Sums over a run, in vector registers.
[[nodiscard]] double sumOf(std::span<const double> values);
/// Of (values - centre) × (others - otherCentre).
[[nodiscard]] double productsAbout(std::span<const double> values, double centre, std::span<const double> others,
                                   double otherCentre);
/// values = (values - centre) × scale.
void shiftAndScale(std::span<double> values, double centre, double scale);

} // namespace spectau::steps
