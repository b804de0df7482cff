#pragma once

#include "analyses/cluster/points.h"

namespace spectau::cluster {

/// Observations made ready for distances between pairs of them: row after row, with NaN for a missing cell.
struct DistanceInput {
    /// As MEASURE in kernels/cluster/pairs.cl.
    enum class Measure : std::uint8_t { Complete, SharedCells, SharedCorrelation };

    std::vector<float> values;
    std::size_t count;
    std::size_t dimensions;
    Measure measure;
    Distance distance;
    double unit;

    [[nodiscard]] std::span<const float> point(std::size_t index) const
    {
        return std::span(values).subspan(index * dimensions, dimensions);
    }

    /// The Euclidean distance, or 1 - r, for a squared distance that the device gives.
    [[nodiscard]] double distanceOf(double squared) const
    {
        return distance == Distance::Pearson ? squared * unit * unit / 2 : std::sqrt(squared) * unit;
    }

    /// For Pearson, the values must be standardisedRows().
    [[nodiscard]] static DistanceInput of(const Array& values, const Survey& survey, Distance distance, const Run& run);
};

/// The layout is the kernel's.
struct Neighbour {
    std::int32_t index;
    float cost;
    float farthest;
    std::int32_t unrelated;
};

/// A later point, and its squared distance. The layout is the kernel's.
struct Near {
    std::uint32_t index;
    float distance;
};

/// Some points of a DistanceInput on every device, and the squared distances between them. The devices share out the
/// queries.
class Pairs {
public:
    /// It holds all the points at first. The input must outlive it.
    Pairs(const DistanceInput& input, Run& run);

    [[nodiscard]] static device::Source source(DistanceInput::Measure measure);

    /// From now on point i is the input's members[i], as that stands now.
    void hold(const std::vector<std::uint32_t>& members);

    /// Shows `visit` each point's distances to the later ones; NaN for a pair that has none. It may run on any thread.
    void forEachRow(const std::function<void(std::size_t, std::span<const float>)>& visit,
                    const std::function<void(double)>& progress);

    /// Shows `visit` the later points that are near each, as kernels/cluster/near.cl has it, in order. `visit` may
    /// narrow the `reach` of any point, and later rows then list fewer. Small distances may have lost digits to a
    /// product. If there is a `sift`, it sees each list first, on any thread and never beside `visit`; it moves those
    /// that are to be visited to the front, and returns their number.
    void forEachNear(const std::vector<float>& reach, float mirror,
                     const std::function<void(std::size_t, std::span<const Near>)>& visit,
                     const std::function<void(double)>& progress,
                     const std::function<std::size_t(std::size_t, std::span<Near>)>& sift = {});

    /// See nearestOthers in kernels/cluster/pairs.cl.
    [[nodiscard]] std::vector<Neighbour> nearest(std::span<const std::uint32_t> queries, std::vector<float> sizes,
                                                 std::vector<std::int32_t> groups);

private:
    [[nodiscard]] std::size_t padded() const { return roundUp(m_count, 16); }
    /// So many queries take a fraction of a second.
    [[nodiscard]] std::size_t batch() const;
    [[nodiscard]] Range shareOf(const device::Block& block, Range range) const;

    /// The rows of distances that are computed at a time, if each distance takes so many bytes.
    [[nodiscard]] std::size_t rowsAtOnce(std::size_t bytes) const;
    [[nodiscard]] device::Grid gridFor(const device::Block& block, std::size_t queries) const;
    void queueRows(const device::Block& block, Range own, const device::Buffer<float>& out) const;
    /// The same by a library's product. `rows` holds the points row after row.
    void queueProducts(const device::Block& block, const device::Buffer<float>& rows, Range own,
                       const device::Buffer<float>& out) const;

    const DistanceInput& m_input;
    Run& m_run;
    std::size_t m_count = 0;
    device::Partition m_blocks;
    device::PerBlock<device::Program> m_programs;
    device::Buffers<float> m_points;
    device::Buffers<float> m_squares; ///< Of each point's length.
};

} // namespace spectau::cluster
