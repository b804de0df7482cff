#pragma once

#include "analyses/cube/model.h"
#include "numerics/colour.h"

namespace spectau::cube {

/// How far a tensor lies from its model, over the cells that both have.
struct Misfit {
    std::vector<double> squaresOfBands, countsOfBands;
    std::vector<float> errorsOfPixels; ///< Root mean squares.
    std::vector<float> countsOfPixels;
    double peak = 0;    ///< The largest value, or 0.
    double angles = 0;  ///< Their sum over the spectra that have one.
    double spectra = 0; ///< How many do.
    /// Measured and fitted, at an even sample of this rank's pixels. Empty with no observer.
    std::vector<std::pair<numerics::Colour, numerics::Colour>> colours = {};

    /// By the devices if they have the GPU shape and floats hold the values, and else by the host.
    [[nodiscard]] static Misfit of(const Array& values, const Model& model,
                                   const std::optional<numerics::Observer>& observer, const Run& run);

    [[nodiscard]] static device::Source source() { return {{"cube/misfit.cl"}}; }
};

} // namespace spectau::cube
