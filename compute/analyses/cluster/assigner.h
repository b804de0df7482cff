#pragma once

#include "analyses/cluster/points.h"
#include "base/random.h"

namespace spectau::cluster {

/// k rows of Points::padded coordinates.
using Centres = std::vector<float>;

/// Where one point belongs. The layout is the kernel's.
struct Nearest {
    std::uint32_t label;
    float distance; ///< Squared.
    float margin;   ///< How much farther, squared, the second nearest centre is.
};

/// Sums over the points that are nearest to one centre.
struct ClusterTotals {
    std::span<double> sums; ///< Of the points as they are laid out: with gaps, the second half counts observed cells.
    double count;
    double error; ///< Of squared distances.
    double loss;  ///< What the error would grow by if this centre were removed.
};

/// Lower bounds will do for margins and losses, unless centres are to be removed. They spare most of the distances.
enum class Margins : std::uint8_t { Exact, Bounded };

/// The points on the devices, cut by rows, and the two things that k-means does with all of them.
class Assigner {
public:
    static constexpr std::size_t mostParticles = 2;

    /// `mostCentres` bounds the k of every later call.
    Assigner(const Points& points, std::size_t mostCentres, Run& run);

    /// `panel` is twice the vector width if all sessions have the CPU shape, else 32.
    [[nodiscard]] static device::Source source(bool hasGaps, std::size_t panel);

    [[nodiscard]] const Points& points() const { return m_points; }
    [[nodiscard]] const device::Ranks& ranks() const { return m_run.devices().ranks(); }

    /// Assigns every point under each of one or two particles of equal k, in one read of the points.
    /// Returns each particle's totals, which are valid until the next call.
    [[nodiscard]] std::vector<std::vector<ClusterTotals>> assign(const std::vector<const Centres*>& particles,
                                                                 Margins margins = Margins::Exact);

    /// Of each point, under one particle of the last call.
    [[nodiscard]] std::vector<Nearest> nearest(std::size_t particle) const;

    /// The best cluster for each point by Hartigan's rule, from the table that kernels/cluster/moves.cl describes.
    [[nodiscard]] std::vector<std::uint32_t> moves(const std::vector<float>& table, std::size_t k,
                                                   std::span<const std::uint32_t> labels);

    /// Greedy k-means++. Throws InputError if there are fewer than k distinct points.
    [[nodiscard]] Centres seed(std::size_t k, Random& random);

private:
    using Block = device::Block;

    // These two are laid out as in kernels/cluster/points.cl.
    struct Layout {
        std::uint64_t padded, depth, k, panelFloats, particles;
    };
    struct Choice {
        std::int32_t lane, isExhausted;
    };

    void appendParticle(std::vector<float>& out, const Centres& centres, const Layout& layout) const;
    [[nodiscard]] device::MemoryFootprint footprintOf(const device::DeviceSession& session, std::size_t count,
                                                      std::size_t k) const;
    /// How far any centre has moved since the last assignment; -1 if they cannot be compared.
    [[nodiscard]] float driftOf(const Centres& centres) const;
    void queueAssignment(const Block& block, const Layout& layout, float drift) const;
    void queueSeedingRound(std::size_t round, std::span<const double> uniforms) const;

    const Points& m_points;
    const Run& m_run;
    std::size_t m_panel;
    std::size_t m_depth; ///< The columns of a point that a score runs over.
    device::Partition m_blocks;
    device::PerBlock<device::Program> m_programs;
    device::Buffers<float> m_values, m_particles, m_candidates, m_trials;
    device::Buffers<double> m_partial, m_sums, m_chunkSums, m_errors;
    device::Buffers<Nearest> m_found;
    device::Buffers<Choice> m_choices;
    device::Buffers<std::uint64_t> m_drawn;
    std::vector<double> m_totals;
    Centres m_lastCentres; ///< Of the first particle of the last assignment.
};

} // namespace spectau::cluster
