#pragma once

#include "analyses/common/observations.h"

namespace spectau::cluster {

enum class Distance : std::uint8_t { Euclidean, Pearson };

void describeDistance(Describer& describer, Distance& distance);

/// What is clustered: for Pearson, standardisedRows().
struct ClusterInput {
    Observations observations;
    Survey survey;

    /// Warns of what is left out. Throws InputError if that is everything.
    [[nodiscard]] static ClusterInput of(Observations observations, Distance distance, Run& run);
};

/// Observations made ready for k-means: centred, scaled into the range of a float, and laid out as
/// kernels/cluster/points.cl describes.
struct Points {
    SharedSpan<const float> values; ///< Of the points in `own`.
    std::size_t count;
    std::size_t dimensions;
    std::size_t padded; ///< The dimensions, rounded up to whole vectors.
    bool hasGaps;
    double unit;    ///< What 1 stands for.
    Range own = {}; ///< Those that this rank holds.
    /// Reads any other from the data. It lasts until the next call.
    std::function<const float*(std::size_t point)> fetch = {};

    [[nodiscard]] std::size_t pitch() const { return hasGaps ? 2 * padded : padded; }
    /// With gaps, the marks of the observed cells follow them. They last until the next call.
    [[nodiscard]] std::span<const float> coordinates(std::size_t point) const
    {
        return {point >= own.begin && point < own.end ? &values[(point - own.begin) * pitch()] : fetch(point), padded};
    }

    [[nodiscard]] static Points of(const Array& values, const Survey& survey, const Run& run);
};

/// Where to put the origin of each surveyed variable, before its values are rounded to floats. It is a median, since
/// one huge value would drag the mean so far that the others lost their digits.
[[nodiscard]] std::vector<double> originsOf(const Array& values, const Survey& survey);

/// The values in which squared distance is 2 (1 - r): each row centred, and scaled to length sqrt(m / d) if it has m of
/// its d cells. A constant row has no r, and becomes wholly missing.
[[nodiscard]] Array standardisedRows(const Array& values);

} // namespace spectau::cluster
