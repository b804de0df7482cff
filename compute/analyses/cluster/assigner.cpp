#include "analyses/cluster/assigner.h"

#include "base/error.h"
#include "base/text.h"
#include "device/group/gpu_layouts.h"

#include <array>
#include <cmath>

namespace spectau::cluster {
namespace {

constexpr std::size_t lanes = 8;
constexpr std::size_t pointsInChunk = 256;
constexpr std::size_t pointsInSortedRun = 2048;
constexpr std::size_t extraTotals = 4;
constexpr device::GpuTile gpuTile{8};

/// As in kernels/cluster/draws.cl.
using Draws = std::array<double, lanes>;

/// Each part has totals of its own, which must stay cheap beside its points.
std::size_t parts(const device::DeviceSession& session, std::size_t count, std::size_t k)
{
    if (session.hasGpuShape())
        return session.parts(count, std::max(pointsInSortedRun, 4 * k));
    const std::size_t units = std::min(session.device().units, divideUp(count, pointsInChunk));
    return std::max(session.parts(count, std::max(pointsInChunk, 4 * k)), units);
}

/// Gives each draw to the block in which it falls, as a share of that block's weight. `errors` has each block's lanes.
std::vector<Draws> drawsOfBlocks(const Draws& draws, const std::vector<double>& errors, std::size_t lane)
{
    std::vector<double> before{0};
    for (std::size_t i = lane; i < errors.size(); i += lanes)
        before.push_back(before.back() + errors[i]);
    Draws none{};
    none.fill(-1);
    std::vector<Draws> ofBlocks(before.size() - 1, none);
    for (std::size_t d = 0; d < lanes && before.back() > 0; ++d) {
        const double weight = std::min(draws[d] * before.back(), std::nextafter(before.back(), 0.0));
        const auto block = std::size_t(std::ranges::upper_bound(before, weight) - before.begin() - 1);
        ofBlocks[block][d] = (weight - before[block]) / errors[block * lanes + lane];
    }
    return ofBlocks;
}

} // namespace

void Assigner::appendParticle(std::vector<float>& out, const Centres& centres, const Layout& layout) const
{
    const Points& points = m_points;
    const std::size_t panel = m_panel;
    const std::size_t start = out.size();
    out.resize(start + layout.panelFloats);
    for (std::size_t c = 0; c < roundUp(layout.k, panel); ++c) {
        float* column = out.data() + start + c / panel * (layout.depth + 1) * panel + c % panel;
        double squares = 0;
        for (std::size_t j = 0; j < points.dimensions && c < layout.k; ++j) {
            const float value = centres[c * points.padded + j];
            column[j * panel] = -2 * value;
            if (points.hasGaps)
                column[(points.padded + j) * panel] = value * value;
            else
                squares += double(value) * value;
        }
        column[layout.depth * panel] = c < layout.k ? float(squares) : 1e30F;
    }
    out.insert(out.end(), centres.begin(), centres.end());
}

device::Source Assigner::source(bool hasGaps, std::size_t panel)
{
    return {{"cluster/points.cl", "common/tile_*.cl", "cluster/assign_*.cl", "cluster/trials_*.cl", "cluster/draws.cl",
             "cluster/moves.cl"},
            {{"HAS_GAPS", hasGaps},
             {"PANEL", panel},
             {"TILE_ACROSS", gpuTile.across},
             {"CHUNK", pointsInChunk},
             {"SORTED_RUN", pointsInSortedRun}}};
}

Assigner::Assigner(const Points& points, std::size_t mostCentres, Run& run)
    : m_points(points), m_run(run),
      m_panel(run.devices().hasCpuShape() ? 2 * run.devices().vectorWidth() : gpuTile.columns()),
      m_depth(points.dimensions + (points.hasGaps ? points.padded : 0)),
      m_blocks(run.devices().cutToFit(points.count,
                                      [&](const device::DeviceSession& session, Range some) {
                                          return footprintOf(session, some.size(), mostCentres);
                                      })),
      m_programs(m_blocks.build(source(points.hasGaps, m_panel))),
      m_values(m_blocks.shareOwnRows(points.values, points.pitch())),
      m_particles(
          m_blocks.allocate<float>(mostParticles * roundUp(mostCentres, m_panel) * (m_depth + 1 + points.padded))),
      m_candidates(m_blocks.allocate<float>(lanes * points.padded)), m_trials(m_blocks.allocateRows<float>(lanes)),
      m_sums(m_blocks.allocate<double>(mostParticles * mostCentres * (points.pitch() + extraTotals))),
      m_errors(m_blocks.allocate<double>(lanes)), m_found(m_blocks.allocateRows<Nearest>(mostParticles)),
      m_choices(m_blocks.allocate<Choice>(mostCentres)), m_drawn(m_blocks.allocate<std::uint64_t>(mostCentres * lanes))
{
    m_partial = m_blocks.make([&](const Block& block) {
        return block.session.allocate<double>(parts(block.session, block.size(), mostCentres) * m_sums[block].size());
    });
    m_chunkSums = m_blocks.make([&](const Block& block) {
        return block.session.allocate<double>(divideUp(block.size(), pointsInChunk) * lanes);
    });
}

device::MemoryFootprint Assigner::footprintOf(const device::DeviceSession& session, std::size_t count,
                                              std::size_t k) const
{
    const std::size_t ofPoints = count * m_points.pitch() * sizeof(float);
    const std::size_t ofCentres =
        sizeof(float) * roundUp(k, m_panel) * mostParticles * (m_depth + 1 + m_points.padded) +
        (k + 1) * (lanes + 1) * sizeof(double) + sizeof(float) * lanes * m_points.padded;
    const std::size_t ofTotals = sizeof(double) * mostParticles * k * (m_points.pitch() + extraTotals);
    const std::size_t ofState = (count + pointsInChunk) * (lanes * sizeof(float) + mostParticles * sizeof(Nearest) + 1);
    return {ofPoints + ofState + ofCentres + (parts(session, count, k) + 1) * ofTotals, std::max(ofPoints, ofState)};
}

float Assigner::driftOf(const Centres& centres) const
{
    if (centres.size() != m_lastCentres.size() || m_points.hasGaps)
        return -1;
    double most = 0;
    for (std::size_t first = 0; first < centres.size(); first += m_points.padded) {
        double squares = 0;
        for (std::size_t j = first; j < first + m_points.padded; ++j)
            squares += std::pow(double(centres[j]) - m_lastCentres[j], 2);
        most = std::max(most, squares);
    }
    return float(std::sqrt(most));
}

void Assigner::queueAssignment(const Block& block, const Layout& layout, float drift) const
{
    device::DeviceSession& session = block.session;
    const std::size_t count = m_partial[block].size() / m_sums[block].size();
    const std::size_t length = layout.particles * layout.k * (m_points.pitch() + extraTotals);
    const auto cells = double(layout.particles * block.size() * m_points.pitch());
    const device::Memory values = m_values[block].onlyRead();
    if (session.hasGpuShape()) {
        m_programs[block].launch("assign",
                                 session.groups(divideUp(block.size(), gpuTile.height()), layout.particles)
                                     .doing(cells * double(roundUp(layout.k, m_panel))),
                                 values, block.size(), m_particles[block], layout, m_found[block]);
        const std::size_t shares =
            divideUp(session.parts(count * length, 4 * session.groupSize()), count * layout.particles);
        m_programs[block].launch("totalClusters", session.groups(count, shares, layout.particles).doing(16 * cells),
                                 values, block.size(), layout, m_found[block], m_partial[block]);
    } else {
        m_programs[block].launch("assign", session.groups(count), values, block.size(), m_particles[block], layout,
                                 drift, m_found[block], m_partial[block]);
    }
    session.sumParts(m_partial[block], count, length, m_sums[block]);
}

std::vector<std::vector<ClusterTotals>> Assigner::assign(const std::vector<const Centres*>& particles, Margins margins)
{
    const std::size_t k = particles.front()->size() / m_points.padded;
    const Layout layout{m_points.padded, m_depth, k, roundUp(k, m_panel) * (m_depth + 1), particles.size()};
    std::vector<float> packed;
    for (const Centres* centres : particles)
        appendParticle(packed, *centres, layout);
    m_blocks.broadcast<float>(m_particles, packed);

    const std::size_t pitch = m_points.pitch();
    const float drift = margins == Margins::Bounded && particles.size() == 1 ? driftOf(*particles[0]) : -1;
    m_lastCentres = *particles[0];
    m_blocks.forEach([&](const Block& block) { queueAssignment(block, layout, drift); });
    m_totals = m_blocks.total(m_sums, particles.size() * k * (pitch + extraTotals));

    std::vector<std::vector<ClusterTotals>> totals(particles.size());
    for (std::size_t c = 0; c < particles.size() * k; ++c) {
        double* row = m_totals.data() + c * (pitch + extraTotals);
        totals[c / k].push_back({{row, pitch}, row[pitch], row[pitch + 1], row[pitch + 2]});
    }
    return totals;
}

std::vector<Nearest> Assigner::nearest(std::size_t particle) const
{
    std::vector<Nearest> all(m_points.count);
    for (const Block& block : m_blocks)
        m_found[block].read(std::span(all).subspan(block.begin, block.size()), particle * block.size());
    return all;
}

std::vector<std::uint32_t> Assigner::moves(const std::vector<float>& table, std::size_t k,
                                           std::span<const std::uint32_t> labels)
{
    const auto tables = m_blocks.allocate<float>(table.size());
    const auto own = m_blocks.allocateRows<std::uint32_t>(1);
    const auto targets = m_blocks.allocateRows<std::uint32_t>(1);
    m_blocks.broadcast<float>(tables, table);
    m_blocks.forEach([&](const Block& block) {
        own[block].write(labels.subspan(block.begin, block.size()));
        m_programs[block].launch(
            "listMoves",
            block.session.over(divideUp(block.size(), 4), table.size() / 4).doing(double(block.size() * table.size())),
            m_values[block], block.size(), m_points.padded, m_points.dimensions, tables[block], k,
            table.size() / (3 * m_points.dimensions), own[block], targets[block]);
    });
    return m_blocks.gather(targets);
}

/// Tries the candidates that are on the devices, takes the best, and draws the next. Only several blocks need the host.
void Assigner::queueSeedingRound(std::size_t round, std::span<const double> uniforms) const
{
    m_blocks.forEach([&](const Block& block) {
        device::DeviceSession& session = block.session;
        m_programs[block].launch("tryCandidates",
                                 session.groups(session.parts(block.size(), pointsInChunk))
                                     .doing(double(2 * lanes * block.size() * m_points.pitch())),
                                 m_values[block].onlyRead(), block.size(), m_points.padded, m_points.dimensions,
                                 m_candidates[block], m_choices[block], round, m_trials[block], m_chunkSums[block]);
        session.sumParts(m_chunkSums[block], m_chunkSums[block].size() / lanes, lanes, m_errors[block]);
    });
    std::vector<Draws> draws(1);
    for (std::size_t d = 0; d < lanes; ++d)
        draws[0][d] = uniforms[d % uniforms.size()];
    if (m_blocks.size() > 1) {
        const std::vector<double> ofBlocks = m_blocks.gather(m_errors);
        std::vector<double> errors(lanes);
        for (std::size_t i = 0; i < ofBlocks.size(); ++i)
            errors[i % lanes] += ofBlocks[i];
        m_blocks.broadcast<double>(m_errors, errors);
        draws = drawsOfBlocks(draws[0], ofBlocks, std::size_t(std::ranges::min_element(errors) - errors.begin()));
    }
    m_blocks.forEach([&](const Block& block) {
        m_programs[block].launch("drawCandidates", block.session.groups(lanes), m_values[block].onlyRead(), block.begin,
                                 block.size(), m_points.padded, m_trials[block].onlyRead(), m_chunkSums[block],
                                 m_errors[block], draws[block.index], round, m_choices[block], m_drawn[block],
                                 m_candidates[block]);
    });
    m_blocks.reduce(m_candidates, lanes * m_points.padded);
}

Centres Assigner::seed(std::size_t k, Random& random)
{
    const std::size_t first = random.below(m_points.count);
    std::vector<float> coordinates;
    for (const float value : m_points.coordinates(first))
        coordinates.insert(coordinates.end(), lanes, value);
    m_blocks.broadcast<float>(m_candidates, coordinates);

    // The host waits now and then, so that little is left queued when the job is cancelled.
    const auto roundsInMoment = 1 + std::size_t(2e8 * m_run.devices().strength()) / (m_points.count * m_points.pitch());
    std::vector<double> uniforms(std::min(lanes, 2 + std::size_t(std::log(double(k)))));
    for (std::size_t round = 0; round < k; ++round) {
        m_run.throwIfCancelled();
        std::ranges::generate(uniforms, [&] { return random.uniform(); });
        queueSeedingRound(round, uniforms);
        if ((round + 1) % roundsInMoment == 0)
            m_blocks.front().session.finish();
    }

    std::vector<Choice> choices(k);
    m_choices.front().read(choices);
    const std::vector<std::uint64_t> drawn = m_blocks.total(m_drawn, k * lanes);
    Centres centres;
    for (std::size_t found = 0; found < k; ++found) {
        if (found > 0 && choices[found - 1].isExhausted != 0)
            throw InputError("there {} only {}, too few for {} clusters", found == 1 ? "is" : "are",
                             pluralise(found, "distinct point"), grouped(k))
                .withRemedy("lower --clusters");
        const std::span<const float> point =
            m_points.coordinates(found == 0 ? first : drawn[(found - 1) * lanes + std::size_t(choices[found].lane)]);
        centres.insert(centres.end(), point.begin(), point.end());
    }
    return centres;
}

} // namespace spectau::cluster
