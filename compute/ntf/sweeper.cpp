#include "ntf/sweeper.h"

#include <cmath>

namespace spectau::ntf {
namespace {

constexpr std::size_t pixelsInRun = 64;
constexpr int halsRepeats = 5;
constexpr std::size_t mostPartialValues = std::size_t{1} << 23;

std::size_t gramParts(std::size_t rows, std::size_t padded)
{
    return std::clamp<std::size_t>(std::min(rows / 128, 65536 / (padded * padded)), 1, 256);
}

} // namespace

Sweeper::Sweeper(const Problem& problem, std::size_t rank, device::Team& team)
    : m_problem(problem), m_rank(rank), m_padded(roundUp(rank, team.vectorWidth())),
      m_columns(elementCount(problem.shape) / problem.shape.front() / problem.shape.back()),
      m_bands(problem.shape.back()), m_blocks(team.cut(problem.shape.front())),
      m_programs(m_blocks.build(
          {{"ntf/factors.cl", "common/tile_*.cl", "ntf/passes_*.cl"}, {{"PADDED", m_padded}, {"RUN", pixelsInRun}}}))
{
    const std::size_t slice = m_columns * m_bands;
    m_tensor = problem.copied.empty() ? m_blocks.shareRows(problem.borrowed, slice)
                                      : m_blocks.shareRows(problem.copied, slice);
    m_gaps = m_blocks.make([&](const Block& block) {
        const auto before = [&](std::size_t row) {
            return std::size_t(std::ranges::lower_bound(problem.gaps, row * slice) - problem.gaps.begin());
        };
        return block.member.share(problem.gaps.slice(before(block.begin), before(block.end) - before(block.begin)));
    });

    const std::size_t gramSize = m_padded * m_padded;
    for (std::size_t mode = 0; mode < problem.shape.size(); ++mode) {
        const auto like = [&]<typename T>(T) {
            return m_blocks.make(
                [&](const Block& block) { return block.member.allocate<T>(rows(mode, block) * m_padded); });
        };
        m_modes.push_back({like(0.0F), like(0.0F), like(0.0F), like(0.0), m_blocks.allocate<double>(gramSize)});
    }
    m_contracted = m_blocks.allocateRows<float>(m_columns * m_padded);
    m_middle = m_blocks.allocate<float>(m_columns * m_padded);
    m_folded = m_blocks.allocate<double>(m_columns * m_padded);
    m_joint = m_blocks.allocate<double>(gramSize);
    m_sums = m_blocks.allocate<double>(m_padded);
    m_work = m_blocks.make([&](const Block& block) {
        return block.member.allocate<float>(std::max(projectParts(block) * pixelsInRun, m_bands) * m_padded);
    });
    m_partial = m_blocks.make([&](const Block& block) {
        return block.member.allocate<double>(
            std::max({projectParts(block) * m_bands * m_padded, gramParts(SIZE_MAX, m_padded) * gramSize,
                      2 * block.member.parts(SIZE_MAX, 1)}));
    });
}

std::size_t Sweeper::rows(std::size_t mode, const Block& block) const
{
    return mode == 0 ? block.size() : m_problem.shape[mode];
}

std::size_t Sweeper::innerSize(std::size_t mode) const
{
    const Shape& shape = m_problem.shape;
    return elementCount({shape.begin() + std::ptrdiff_t(mode) + 1, shape.end() - 1});
}

std::size_t Sweeper::projectParts(const Block& block) const
{
    return std::min(block.member.parts(block.size() * m_columns, 4 * pixelsInRun),
                    divideUp(mostPartialValues, m_bands * m_padded));
}

template <typename T>
std::vector<double> Sweeper::download(std::size_t mode, const device::Buffers<T>& buffers) const
{
    const std::vector<T> padded = mode == 0 ? m_blocks.gather(buffers) : buffers.front().read();
    std::vector<double> values(m_problem.shape[mode] * m_rank);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = padded[i / m_rank * m_padded + i % m_rank];
    return values;
}

void Sweeper::start(const Factors& factors)
{
    for (std::size_t mode = 0; mode < m_modes.size(); ++mode) {
        std::vector<float> padded(m_problem.shape[mode] * m_padded);
        for (std::size_t i = 0; i < factors[mode].size(); ++i)
            padded[i / m_rank * m_padded + i % m_rank] = float(factors[mode][i]);
        for (const Block& block : m_blocks)
            m_modes[mode].factor[block].write(
                std::span(padded).subspan(mode == 0 ? block.begin * m_padded : 0, rows(mode, block) * m_padded));
    }
    dropExtrapolation();
    for (const Block& block : m_blocks)
        formMiddle(block, 0);
    refill(float(m_problem.mean));
}

void Sweeper::dropExtrapolation()
{
    for (std::size_t mode = 0; mode < m_modes.size(); ++mode) {
        m_blocks.forEach([&](const Block& block) { m_modes[mode].twin[block].copyFrom(m_modes[mode].factor[block]); });
        formGram(mode);
    }
}

void Sweeper::formGram(std::size_t mode)
{
    const std::size_t size = m_padded * m_padded;
    m_blocks.forEach([&](const Block& block) {
        const std::size_t count = rows(mode, block);
        const std::size_t parts = gramParts(count, m_padded);
        m_programs[block].launch("gramParts",
                                 block.member.over(parts * size / block.member.vectorWidth(), count / parts),
                                 m_modes[mode].twin[block], count, parts, m_partial[block]);
        block.member.sumParts(m_partial[block], parts, size, m_modes[mode].gram[block]);
    });
    if (mode == 0)
        m_blocks.reduce(m_modes[mode].gram, size);
}

void Sweeper::formMiddle(const Block& block, std::size_t without)
{
    const device::Grid grid = block.member.over(m_columns * m_padded / block.member.vectorWidth());
    m_programs[block].launch("fillOnes", grid, m_middle[block], m_columns);
    for (std::size_t mode = 1; mode < lastMode(); ++mode)
        if (mode != without)
            m_programs[block].launch("multiplyMiddle", grid, m_middle[block], m_columns, m_modes[mode].twin[block],
                                     m_problem.shape[mode], innerSize(mode));
}

void Sweeper::multiplyFirst(const Block& block)
{
    const std::size_t pixels = block.size() * m_columns;
    formMiddle(block, 0);
    m_programs[block].launch("contract", block.member.over(pixels, m_bands), m_tensor[block], pixels, m_bands,
                             m_modes.back().twin[block], m_contracted[block]);
    m_programs[block].launch(
        "foldRows", block.member.over(block.size() * m_padded / block.member.vectorWidth(), m_columns),
        m_contracted[block], m_middle[block], block.size(), m_columns, m_problem.scale, m_modes.front().product[block]);
}

void Sweeper::multiplyMiddle(std::size_t mode)
{
    if (mode == 1) {
        m_blocks.forEach([&](const Block& block) {
            m_programs[block].launch("foldColumns",
                                     block.member.over(m_columns * m_padded / block.member.vectorWidth(), block.size()),
                                     m_contracted[block], m_modes.front().twin[block], block.size(), m_columns,
                                     m_problem.scale, m_folded[block]);
        });
        m_blocks.reduce(m_folded, m_columns * m_padded);
    }
    const std::size_t size = m_problem.shape[mode];
    m_blocks.forEach([&](const Block& block) {
        formMiddle(block, mode);
        m_programs[block].launch(
            "foldMiddle", block.member.over(size * m_padded / block.member.vectorWidth(), m_columns / size),
            m_folded[block], m_middle[block], m_columns, size, innerSize(mode), m_modes[mode].product[block]);
    });
}

void Sweeper::multiplyLast(const Block& block)
{
    const std::size_t parts = projectParts(block);
    const std::size_t bandGroups = block.member.hasGpuShape() ? divideUp(m_bands, block.member.groupSize()) : 1;
    formMiddle(block, 0);
    m_programs[block].launch("project", block.member.groups(parts, bandGroups), m_tensor[block],
                             block.size() * m_columns, m_columns, m_bands, m_modes.front().twin[block], m_middle[block],
                             m_problem.scale, m_work[block], m_partial[block]);
    block.member.sumParts(m_partial[block], parts, m_bands * m_padded, m_modes.back().product[block]);
}

void Sweeper::multiply(std::size_t mode)
{
    if (mode == 0) {
        m_blocks.forEach([&](const Block& block) { multiplyFirst(block); });
    } else if (mode < lastMode()) {
        multiplyMiddle(mode);
    } else {
        m_blocks.forEach([&](const Block& block) { multiplyLast(block); });
        m_blocks.reduce(m_modes.back().product, m_bands * m_padded);
    }
    m_blocks.forEach([&](const Block& block) {
        for (std::size_t other = 0; other < m_modes.size(); ++other)
            if (other != mode)
                m_programs[block].launch("multiplyGrams", block.member.over(m_padded * m_padded), m_joint[block],
                                         m_modes[other].gram[block], int(other == (mode == 0 ? 1 : 0)));
    });
}

std::vector<double> Sweeper::product(std::size_t mode) const
{
    return download(mode, m_modes[mode].product);
}

Sweeper::Fit Sweeper::fit(std::size_t mode) const
{
    m_blocks.forEach([&](const Block& block) {
        if (mode > 0 && block.index > 0)
            return m_sums[block].clear(); // The first block has the whole of this factor.
        const device::Grid grid = block.member.over(rows(mode, block), m_rank * m_padded);
        m_programs[block].launch("fitTerms", grid, m_modes[mode].factor[block], rows(mode, block), m_rank,
                                 m_modes[mode].product[block], m_joint[block], m_partial[block]);
        block.member.sumParts(m_partial[block], grid.groups[0], 2, m_sums[block]);
    });
    const std::vector<double> sums = m_blocks.total(m_sums, 2);
    return {sums[0], sums[1]};
}

void Sweeper::update(std::size_t mode, Method method, double beta)
{
    const Mode& own = m_modes[mode];
    m_blocks.forEach([&](const Block& block) {
        m_programs[block].launch("update", block.member.over(rows(mode, block), halsRepeats * m_rank * m_padded),
                                 own.factor[block], own.twin[block], rows(mode, block), m_rank, own.product[block],
                                 m_joint[block], method == Method::Hals ? halsRepeats : 0, beta);
    });
    if (mode > 0)
        m_blocks.broadcast(own.twin);
    formGram(mode);
}

double Sweeper::refill(float value)
{
    if (m_problem.gaps.empty())
        return 0;
    m_blocks.forEach([&](const Block& block) {
        const device::Grid grid = block.member.over(m_gaps[block].size(), m_padded);
        m_programs[block].launch("refill", grid, m_tensor[block], m_columns, m_bands, m_gaps[block],
                                 m_gaps[block].size(), block.begin * m_columns * m_bands, m_modes.front().twin[block],
                                 m_middle[block], m_modes.back().factor[block], value, m_partial[block]);
        block.member.sumParts(m_partial[block], grid.groups[0], 2, m_sums[block]);
    });
    const std::vector<double> sums = m_blocks.total(m_sums, 2);
    m_gapSquares = sums[1];
    return sums[0];
}

double Sweeper::finishSweep()
{
    // The observed entries' squares sum to their count, by the scaling.
    const Fit terms = fit(lastMode());
    const double withGaps = double(m_problem.observed) + m_gapSquares - 2 * terms.cross + terms.squares;
    return std::max(0.0, withGaps - refill(NAN));
}

double Sweeper::directError()
{
    refill(NAN); // The gaps then add nothing.
    m_blocks.forEach([&](const Block& block) {
        const std::size_t pixels = block.size() * m_columns;
        const device::Grid grid = block.member.over(pixels * m_bands);
        m_programs[block].launch("transposeFactor", block.member.over(m_bands * m_padded), m_modes.back().factor[block],
                                 m_bands, m_work[block]);
        m_programs[block].launch("residual", grid, m_tensor[block], pixels, m_columns, m_bands, m_rank,
                                 m_modes.front().twin[block], m_middle[block], m_work[block], float(m_problem.scale),
                                 m_partial[block]);
        block.member.sumParts(m_partial[block], grid.groups[0], 1, m_sums[block]);
    });
    return m_blocks.total(m_sums, 1)[0];
}

void Sweeper::scaleColumns(std::size_t mode, const std::vector<double>& scales)
{
    std::vector<double> padded = scales;
    padded.resize(m_padded, 1);
    m_blocks.broadcast<double>(m_sums, padded);
    m_blocks.forEach([&](const Block& block) {
        for (const auto* values : {&m_modes[mode].factor, &m_modes[mode].twin})
            m_programs[block].launch("scaleColumns", block.member.over(rows(mode, block) * m_padded), (*values)[block],
                                     rows(mode, block), m_sums[block]);
    });
    formGram(mode);
}

void Sweeper::balance()
{
    std::vector<std::vector<double>> norms;
    std::vector<double> means(m_rank, 1);
    for (const Mode& mode : m_modes) {
        const std::vector<double> gram = mode.gram.front().read();
        std::vector<double>& own = norms.emplace_back();
        for (std::size_t r = 0; r < m_rank; ++r) {
            own.push_back(std::sqrt(gram[r * m_padded + r]) + 1e-30);
            means[r] *= std::pow(own[r], 1.0 / double(m_modes.size()));
        }
    }
    for (std::size_t mode = 0; mode < m_modes.size(); ++mode) {
        std::ranges::transform(means, norms[mode], norms[mode].begin(), std::divides());
        scaleColumns(mode, norms[mode]);
    }
}

void Sweeper::rememberModel()
{
    m_blocks.forEach([&](const Block& block) {
        for (const Mode& mode : m_modes)
            mode.remembered[block].copyFrom(&mode == &m_modes.back() ? mode.factor[block] : mode.twin[block]);
    });
}

Factors Sweeper::rememberedModel() const
{
    Factors factors;
    for (std::size_t mode = 0; mode < m_modes.size(); ++mode)
        factors.push_back(download(mode, m_modes[mode].remembered));
    return factors;
}

} // namespace spectau::ntf
