#pragma once

#include "analyses/common/run.h"

/// What the analyses of cubes have in common, and those of them that need no device.
namespace spectau::cube {

/// A result as a model of its tensor: each row is the centres plus its amounts times the spectra.
struct Model {
    Shape shape;
    Array amounts;               ///< A row for each row of the tensor, and a column for each component.
    std::vector<double> spectra; ///< Components × bands. NaN marks a band that was left out.
    std::vector<double> centres; ///< One for each band.

    /// Whether a result has factors, or scores.
    [[nodiscard]] static bool isIn(const Result& result);
    [[nodiscard]] static Model of(const Result& result, const Shape& shape);

    /// These are computed as they are read.
    [[nodiscard]] Array values() const;
    [[nodiscard]] Array residualOf(const Array& measured) const;
};

/// Whether a result is an unmixing, whose maps are shown as fractions.
[[nodiscard]] bool hasFractions(const Result& result);

/// Each pixel's amounts over their sum, as components × rows × columns like `maps`. NaN where a pixel has none.
[[nodiscard]] Array fractionsOf(const Array& maps);

/// The fact `compression_ratio`.
[[nodiscard]] SummaryField compressionOf(std::size_t values, std::size_t numbersOfModel);

/// Compares a result's model with the tensor. It adds RMSE, PSNR, the spectral angle and ΔE00 to the summary, the table
/// `band_error`, and for an image the array `pixel_error`, else the table `samples`.
void assess(Result& result, const Tensor& tensor, const Run& run);

} // namespace spectau::cube
