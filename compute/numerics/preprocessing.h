#pragma once

#include <span>
#include <vector>

namespace spectau::numerics {

/// What chemometricians do to a spectrum before they model it. Each works in place, on a run of bands with no gap.

/// Smoothing or a derivative by a polynomial in a moving window (Savitzky and Golay 1964). The ends take the
/// polynomial of the first or the last window. A derivative is by the band's number.
class SavitzkyGolay {
public:
    /// The window is odd and longer than the order, which is at least the derivative.
    SavitzkyGolay(std::size_t window, std::size_t order, std::size_t derivative);

    /// There are at least as many values as the window is long.
    void apply(std::span<double> values) const;

private:
    std::size_t m_window;
    std::vector<double> m_weights; ///< For each place in the window, the weights that give the value there.
};

/// Subtracts the smooth curve that lies under the peaks, by asymmetric least squares (Eilers and Boelens 2005).
/// `smoothness` weighs its second differences, and `asymmetry` the values above it.
void subtractBaseline(std::span<double> values, double smoothness, double asymmetry);

/// Divides by the upper convex hull. The places rise or fall. Where the hull is not positive, the value is missing.
void divideByHull(std::span<double> values, std::span<const double> places);

/// Replaces spikes of one or two bands by a line between their neighbours. A spike differs from the median of five
/// bands by over `threshold` times the noise, and has no shoulders, as a peak of the spectrum would.
void removeSpikes(std::span<double> values, double threshold);

} // namespace spectau::numerics
