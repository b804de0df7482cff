#pragma once

#include "analyses/cluster/assigner.h"

#include <cmath>

namespace spectau::cluster {

/// A set of centres, and what the Lloyd step that gave them found.
struct Particle {
    Centres centres;
    double error = HUGE_VAL;         ///< Of that step's labels with these centres, in the points' unit.
    std::vector<double> errors = {}; ///< Of each cluster, before its centre moved.
    std::vector<double> losses = {}; ///< What removing each centre would cost.
    bool settled = false;            ///< No centre moved.
};

/// Lloyd's algorithm. It keeps the best particle that it has seen, and offers that at checkpoints.
class Lloyd {
public:
    /// Builds a result from labels, and the number of steps taken.
    using Tabulate = std::function<Result(const std::vector<std::uint32_t>& labels, std::int64_t steps)>;

    Lloyd(Assigner& assigner, std::size_t k, Run& run, Tabulate tabulate);

    [[nodiscard]] Assigner& assigner() const { return m_assigner; }

    /// What checkpoints report from now on.
    void setStage(double fraction, std::string name);

    /// One step for each of one or two particles, in one read of the points. An empty cluster takes the point that is
    /// farthest from its centre.
    void step(const std::vector<Particle*>& particles, Margins margins = Margins::Exact);

    /// Steps until no centre moves, until the error falls by less than `tolerance` of itself, or `limit` times.
    /// Returns false if the limit ended it. The losses that it leaves are lower bounds.
    bool converge(Particle& particle, std::int64_t limit, double tolerance);

    /// Goes on with the best particle so far, as converge() does.
    bool convergeBest(std::int64_t limit, double tolerance);

    /// Of the best particle of k centres so far. No cluster is empty.
    [[nodiscard]] std::vector<std::uint32_t> bestLabels();
    [[nodiscard]] std::int64_t steps() const { return m_steps; }

private:
    void moveCentres(Particle& particle, std::size_t slot, std::vector<ClusterTotals>& totals) const;
    void fillEmptyClusters(std::size_t slot, std::vector<ClusterTotals>& totals) const;

    Assigner& m_assigner;
    std::size_t m_k;
    Run& m_run;
    Tabulate m_tabulate;
    Progress m_stage;
    std::int64_t m_steps = 0;
    Particle m_best;
};

} // namespace spectau::cluster
