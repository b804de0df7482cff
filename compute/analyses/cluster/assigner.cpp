#include "analyses/cluster/assigner.h"

#include "base/error.h"
#include "base/text.h"

#include <array>
#include <cmath>

namespace spectau::cluster {
namespace {

constexpr std::size_t lanes = 8;
constexpr std::size_t pointsInChunk = 256;
constexpr std::size_t extraTotals = 3;

// These two are passed to the kernels by value.
struct Layout {
    std::uint64_t padded, depth, k, panelFloats, particles;
};

struct Draws {
    std::array<std::int64_t, lanes> chunk;
    std::array<double, lanes> weight;
};

/// Each part has totals of its own, which must stay cheap beside its points.
std::size_t parts(const device::DeviceSession& session, std::size_t count, std::size_t k)
{
    const std::size_t units = std::min(session.device().units, divideUp(count, pointsInChunk));
    return std::max(session.parts(count, std::max(pointsInChunk, 4 * k)), units);
}

void appendParticle(std::vector<float>& out, const Centres& centres, const Points& points, const Layout& layout,
                    std::size_t panel)
{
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

} // namespace

Assigner::Assigner(const Points& points, std::size_t mostCentres, Run& run)
    : m_points(points), m_run(run), m_panel(2 * run.devices().vectorWidth()),
      m_depth(points.dimensions + (points.hasGaps ? points.padded : 0)),
      m_blocks(run.devices().cutToFit(points.count,
                                      [&](const device::DeviceSession& session, Range some) {
                                          return footprintOf(session, some.size(), mostCentres);
                                      })),
      m_programs(m_blocks.build(
          {{"cluster/points.cl", "common/tile_*.cl", "cluster/assign_*.cl", "cluster/seed.cl", "cluster/moves.cl"},
           {{"HAS_GAPS", points.hasGaps}, {"PANEL", m_panel}, {"CHUNK", pointsInChunk}}})),
      m_values(m_blocks.shareOwnRows(points.values, points.pitch())),
      m_particles(
          m_blocks.allocate<float>(mostParticles * roundUp(mostCentres, m_panel) * (m_depth + 1 + points.padded))),
      m_candidates(m_blocks.allocate<float>(lanes * points.dimensions)), m_trials(m_blocks.allocateRows<float>(lanes)),
      m_sums(m_blocks.allocate<double>(mostParticles * mostCentres * (points.pitch() + extraTotals))),
      m_found(m_blocks.allocateRows<Nearest>(mostParticles)), m_located(m_blocks.allocate<std::uint64_t>(lanes))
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
    const std::size_t ofCentres = sizeof(float) * roundUp(k, m_panel) * mostParticles * (m_depth + 1 + m_points.padded);
    const std::size_t ofTotals = sizeof(double) * mostParticles * k * (m_points.pitch() + extraTotals);
    const std::size_t ofState = (count + pointsInChunk) * (lanes * sizeof(float) + mostParticles * sizeof(Nearest) + 1);
    return {ofPoints + ofState + ofCentres + (parts(session, count, k) + 1) * ofTotals, std::max(ofPoints, ofState)};
}

std::vector<std::vector<ClusterTotals>> Assigner::assign(const std::vector<const Centres*>& particles)
{
    const std::size_t k = particles.front()->size() / m_points.padded;
    const Layout layout{m_points.padded, m_depth, k, roundUp(k, m_panel) * (m_depth + 1), particles.size()};
    std::vector<float> packed;
    for (const Centres* centres : particles)
        appendParticle(packed, *centres, m_points, layout, m_panel);
    m_blocks.broadcast<float>(m_particles, packed);

    const std::size_t pitch = m_points.pitch();
    const std::size_t length = particles.size() * k * (pitch + extraTotals);
    m_blocks.forEach([&](const Block& block) {
        const std::size_t count = m_partial[block].size() / m_sums[block].size();
        m_programs[block].launch("assign", block.session.groups(count), m_values[block], block.size(),
                                 m_particles[block], layout, m_found[block], m_partial[block]);
        block.session.sumParts(m_partial[block], count, length, m_sums[block]);
    });
    m_totals = m_blocks.total(m_sums, length);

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
        m_programs[block].launch("listMoves", block.session.over(divideUp(block.size(), 4), table.size() / 4),
                                 m_values[block], block.size(), m_points.padded, m_points.dimensions, tables[block], k,
                                 table.size() / (3 * m_points.dimensions), own[block], targets[block]);
    });
    return m_blocks.gather(targets);
}

/// Returns, for each chunk of points and each lane, the error if that lane's candidate is taken.
std::vector<double> Assigner::tryCandidates(const std::vector<std::size_t>& candidates, int chosen)
{
    std::vector<float> coordinates(lanes * m_points.dimensions);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const std::span<const float> point = m_points.coordinates(candidates[lane % candidates.size()]);
        for (std::size_t j = 0; j < m_points.dimensions; ++j)
            coordinates[j * lanes + lane] = point[j];
    }
    m_blocks.broadcast<float>(m_candidates, coordinates);
    m_blocks.forEach([&](const Block& block) {
        m_programs[block].launch("tryCandidates",
                                 block.session.groups(block.session.parts(block.size(), pointsInChunk)),
                                 m_values[block], block.size(), m_points.padded, m_points.dimensions,
                                 m_candidates[block], chosen, m_trials[block], m_chunkSums[block]);
    });
    return m_blocks.gather(m_chunkSums);
}

/// Draws points with probability proportional to their squared distance in one lane. None if all of those are 0.
std::vector<std::size_t> Assigner::draw(std::size_t count, const std::vector<double>& sums, int lane, Random& random)
{
    std::vector<double> before{0};
    for (auto i = std::size_t(lane); i < sums.size(); i += lanes)
        before.push_back(before.back() + sums[i]);
    if (before.back() == 0)
        return {};

    std::vector<std::int64_t> chunks;
    Draws draws{};
    for (std::size_t d = 0; d < count; ++d) {
        const double weight = std::min(random.uniform() * before.back(), std::nextafter(before.back(), 0.0));
        chunks.push_back(std::ranges::upper_bound(before, weight) - before.begin() - 1);
        draws.weight[d] = weight - before[std::size_t(chunks[d])];
    }

    std::vector<std::size_t> drawn(count);
    std::int64_t firstChunk = 0;
    for (const Block& block : m_blocks) {
        const std::int64_t endChunk = firstChunk + std::int64_t(divideUp(block.size(), pointsInChunk));
        for (std::size_t d = 0; d < lanes; ++d)
            draws.chunk[d] = d < count && chunks[d] >= firstChunk && chunks[d] < endChunk ? chunks[d] - firstChunk : -1;
        firstChunk = endChunk;
        if (std::ranges::max(draws.chunk) < 0)
            continue;
        m_programs[block].launch("locateDraws", block.session.groups(1), m_trials[block], block.size(), lane, draws,
                                 m_located[block]);
        const std::vector<std::uint64_t> located = m_located[block].read();
        for (std::size_t d = 0; d < count; ++d)
            if (draws.chunk[d] >= 0)
                drawn[d] = block.begin + located[d];
    }
    return drawn;
}

Centres Assigner::seed(std::size_t k, Random& random)
{
    const std::size_t tries = std::min(lanes, 2 + std::size_t(std::log(double(k))));
    Centres centres;
    std::vector<std::size_t> candidates{random.below(m_points.count)};
    int chosen = -1;
    for (std::size_t found = 0; found < k; ++found) {
        m_run.throwIfCancelled();
        if (candidates.empty())
            throw InputError("there {} only {}, too few for {} clusters", found == 1 ? "is" : "are",
                             pluralise(found, "distinct point"), grouped(k))
                .withRemedy("lower --clusters");
        const std::vector<double> sums = tryCandidates(candidates, chosen);
        std::vector<double> errors(lanes);
        for (std::size_t i = 0; i < sums.size(); ++i)
            errors[i % lanes] += sums[i];
        errors.resize(candidates.size());
        chosen = int(std::ranges::min_element(errors) - errors.begin());
        const std::span<const float> point = m_points.coordinates(candidates[std::size_t(chosen)]);
        centres.insert(centres.end(), point.begin(), point.end());
        candidates = draw(tries, sums, chosen, random);
    }
    return centres;
}

} // namespace spectau::cluster
