#pragma once

#include "analyses/common/run.h"
#include "device/opencl/source.h"

namespace spectau::prediction {

/// Score c of a spectrum x is offsets[c] plus the sum over k of (x[k] - centres[k]) × weights[c][k].
struct LinearModel {
    std::vector<double> centres; ///< NaN for a band that is left out.
    std::vector<std::vector<double>> weights;
    std::vector<double> offsets;

    /// Writes the scores, and after them the squared length of the centred spectrum. All are NaN if a band that counts
    /// is missing.
    void score(std::span<const double> spectrum, std::span<double> out) const;

    /// Shows `use` those numbers for every row, on several threads. The devices compute them in one read. A row's gaps
    /// are first filled by what its other bands say of them.
    void forEachRow(const Array& values, Run& run,
                    const std::function<void(std::size_t row, std::span<const double> scores)>& use) const;

    [[nodiscard]] static device::Source source() { return {{"cube/scores.cl"}}; }
};

} // namespace spectau::prediction
