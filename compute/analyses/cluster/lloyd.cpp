#include "analyses/cluster/lloyd.h"

#include "base/error.h"

namespace spectau::cluster {
namespace {

bool isEmpty(const ClusterTotals& cluster)
{
    return cluster.count == 0;
}

} // namespace

Lloyd::Lloyd(Assigner& assigner, std::size_t k, Run& run, Tabulate tabulate)
    : m_assigner(assigner), m_k(k), m_run(run), m_tabulate(std::move(tabulate))
{
}

void Lloyd::setStage(double fraction, std::string name)
{
    m_stage = {fraction, std::move(name)};
}

void Lloyd::fillEmptyClusters(std::size_t slot, std::vector<ClusterTotals>& totals) const
{
    const Points& points = m_assigner.points();
    std::vector<Nearest> nearest = m_assigner.nearest(slot);
    const auto distanceIfMovable = [&](const Nearest& point) {
        return totals[point.label].count > 1 ? point.distance : 0;
    };
    for (std::size_t c = 0; c < totals.size(); ++c) {
        if (!isEmpty(totals[c]))
            continue;
        const auto farthest = std::ranges::max_element(nearest, {}, distanceIfMovable);
        if (distanceIfMovable(*farthest) == 0)
            return;
        ClusterTotals& donor = totals[farthest->label];
        const float* point = points.coordinates(std::size_t(farthest - nearest.begin())).data();
        for (std::size_t j = 0; j < points.pitch(); ++j) {
            donor.sums[j] -= point[j];
            totals[c].sums[j] = point[j];
        }
        donor.count -= 1;
        donor.error -= farthest->distance;
        totals[c].count = 1;
        farthest->distance = 0;
    }
}

void Lloyd::moveCentres(Particle& particle, std::size_t slot, std::vector<ClusterTotals>& totals) const
{
    const Points& points = m_assigner.points();
    std::vector<bool> wasEmpty(totals.size());
    std::transform(totals.begin(), totals.end(), wasEmpty.begin(), isEmpty);
    if (std::ranges::any_of(totals, isEmpty))
        fillEmptyClusters(slot, totals);

    particle = {.centres = std::move(particle.centres), .error = 0, .settled = true};
    for (std::size_t c = 0; c < totals.size(); ++c) {
        // Moving a centre to the mean lowers the error by count × the squared move, so the new error costs no pass.
        const ClusterTotals& cluster = totals[c];
        double gain = 0;
        for (std::size_t j = 0; j < points.dimensions && !isEmpty(cluster); ++j) {
            const double count = points.hasGaps ? cluster.sums[points.padded + j] : cluster.count;
            const float mean = count > 0 ? float(cluster.sums[j] / count) : 0;
            const double move = double(mean) - std::exchange(particle.centres[c * points.padded + j], mean);
            gain += count * move * move;
            particle.settled &= move == 0;
        }
        particle.error += wasEmpty[c] ? 0 : std::max(0.0, cluster.error - gain);
        particle.errors.push_back(cluster.error);
        particle.losses.push_back(cluster.loss);
    }
}

void Lloyd::step(const std::vector<Particle*>& particles, Margins margins)
{
    std::vector<const Centres*> centres(particles.size());
    std::ranges::transform(particles, centres.begin(), [](const Particle* particle) { return &particle->centres; });
    auto totals = m_assigner.assign(centres, margins);
    for (std::size_t slot = 0; slot < particles.size(); ++slot) {
        Particle& particle = *particles[slot];
        moveCentres(particle, slot, totals[slot]);
        // Rounding must not let a particle that still moves outrank the fixed point that it leads to.
        if (totals[slot].size() == m_k && particle.error <= m_best.error * (particle.settled ? 1 + 1e-7 : 1))
            m_best = particle;
        ++m_steps;
    }
    const double unit = m_assigner.points().unit;
    const double sse = m_best.error * unit * unit;
    m_run.checkpoint({m_stage.fraction, fmt::format("{}, SSE {:.6g}", m_stage.text, sse), sse},
                     [this] { return m_tabulate(bestLabels(), m_steps); });
}

bool Lloyd::converge(Particle& particle, std::int64_t limit, double tolerance)
{
    particle.error = HUGE_VAL;
    for (std::int64_t count = 0; count < limit; ++count) {
        const double before = particle.error;
        step({&particle}, Margins::Bounded);
        if (particle.settled || (tolerance > 0 && before - particle.error < tolerance * particle.error))
            return true;
    }
    return false;
}

bool Lloyd::convergeBest(std::int64_t limit, double tolerance)
{
    Particle particle = m_best;
    return particle.settled || converge(particle, limit, tolerance);
}

std::vector<std::uint32_t> Lloyd::bestLabels()
{
    Particle particle = m_best;
    for (std::size_t attempt = 0; attempt <= m_k; ++attempt) {
        auto totals = m_assigner.assign({&particle.centres}, Margins::Bounded);
        if (std::ranges::none_of(totals[0], isEmpty)) {
            const std::vector<Nearest> nearest = m_assigner.nearest(0);
            std::vector<std::uint32_t> labels(nearest.size());
            std::ranges::transform(nearest, labels.begin(), &Nearest::label);
            return labels;
        }
        moveCentres(particle, 0, totals[0]);
    }
    throw InputError("there are too few distinct points for {} clusters", m_k).withRemedy("lower --clusters");
}

} // namespace spectau::cluster
