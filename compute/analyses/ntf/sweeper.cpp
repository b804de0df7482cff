#include "analyses/ntf/sweeper.h"

#include "base/error.h"
#include "base/text.h"
#include "device/group/gpu_layouts.h"
#include "device/opencl/blas.h"

#include <cmath>

namespace spectau::ntf {
namespace {

constexpr std::size_t pixelsInRun = 64;
constexpr int halsRepeats = 5;
constexpr std::size_t mostPartialValues = std::size_t{1} << 23;

std::size_t gramParts(std::size_t rows, std::size_t padded)
{
    // Up to here one launch is quicker than two.
    constexpr std::size_t mostRowsAtOnce = 4096;
    return rows <= mostRowsAtOnce ? 1
                                  : std::clamp<std::size_t>(std::min(rows / 128, 65536 / (padded * padded)), 1, 256);
}

/// The rows of a factor that a GPU's group updates at once. Two copies of them take 20 KB of local memory.
std::size_t updatedRows(std::size_t padded)
{
    return std::min<std::size_t>(2560 / (padded + 4), device::KernelShape::gpuGroup);
}

/// Adds up the `length` sums that each of some groups has left.
void addParts(std::span<double> sums, const device::Buffer<double>& partial, std::size_t groups)
{
    std::vector<double> parts(groups * sums.size());
    partial.read(parts);
    for (std::size_t i = 0; i < parts.size(); ++i)
        sums[i % sums.size()] += parts[i];
}

} // namespace

device::Source Sweeper::source(std::size_t padded)
{
    return {{"ntf/factors.cl", "ntf/folds_*.cl", "ntf/update_*.cl", "common/tile_*.cl", "ntf/passes_*.cl"},
            {{"PADDED", padded},
             {"RUN", pixelsInRun},
             {"TILE_ACROSS", device::GpuTile::forWidth(padded).across},
             {"UPDATED_ROWS", updatedRows(padded)}}};
}

Sweeper::Sweeper(const Problem& problem, std::size_t rank, device::DeviceGroup& devices)
    : m_problem(problem), m_rank(rank), m_padded(roundUp(rank, devices.vectorWidth())),
      m_columns(elementCount(problem.shape) / problem.shape.front() / problem.shape.back()),
      m_bands(problem.shape.back()), m_blocks(devices.cut(problem.shape.front())),
      m_programs(m_blocks.build(source(m_padded)))
{
    const std::size_t gramSize = m_padded * m_padded;
    const auto workSize = [&](const Block& block) {
        return std::max(block.session.hasGpuShape() ? 0 : projectParts(block) * pixelsInRun, m_bands) * m_padded;
    };
    const auto partialSize = [&](const Block& block) {
        return std::max({projectParts(block) * m_bands * m_padded,
                         gramParts(std::ranges::max(problem.shape), m_padded) * gramSize,
                         2 * block.session.parts(SIZE_MAX, 1)});
    };
    for (const Block& block : m_blocks) {
        // Each mode has three factors and a product, and the middle modes together a factor and a product.
        std::size_t ofColumn = m_columns * 12 + (problem.shape.size() + 3) * m_padded * 8;
        for (std::size_t mode = 0; mode < problem.shape.size(); ++mode)
            ofColumn += rows(mode, block) * 20;
        const std::size_t needed = ofColumn * m_padded + workSize(block) * sizeof(float) +
                                   partialSize(block) * sizeof(double) + Slabs::leastBytes(problem, m_padded, block);
        if (const device::DeviceSession& session = block.session; needed > session.memoryLeft())
            throw device::tooLittleMemory(session.device(), session.capacity() - session.memoryLeft() + needed,
                                          session.capacity());
    }
    for (std::size_t mode = 0; mode < problem.shape.size(); ++mode) {
        const auto like = [&]<typename T>(T) {
            return m_blocks.make(
                [&](const Block& block) { return block.session.allocate<T>(rows(mode, block) * m_padded); });
        };
        m_modes.push_back({like(0.0F), like(0.0F), like(0.0F), like(0.0), m_blocks.allocate<double>(gramSize)});
    }

    // A single middle mode is its own Khatri-Rao product, and a matrix has a middle mode of one index and all ones.
    const bool hasOneMiddle = m_modes.size() == 3;
    m_middle = hasOneMiddle ? m_modes[1].extrapolated : m_blocks.allocate<float>(m_columns * m_padded);
    m_folded = hasOneMiddle ? m_modes[1].product : m_blocks.allocate<double>(m_columns * m_padded);
    m_joint = m_blocks.allocate<double>(gramSize);
    m_otherGrams = m_blocks.allocate<double>(gramSize);
    if (m_modes.size() == 2) {
        m_blocks.broadcast<float>(m_middle, std::vector(m_padded, 1.0F));
        m_blocks.broadcast<double>(m_otherGrams, std::vector(gramSize, 1.0));
    }
    m_sums = m_blocks.allocate<double>(m_padded);
    m_work = m_blocks.make([&](const Block& block) { return block.session.allocate<float>(workSize(block)); });
    m_partial = m_blocks.make([&](const Block& block) { return block.session.allocate<double>(partialSize(block)); });
    m_slabs = m_blocks.make([&](const Block& block) { return Slabs(problem, m_padded, block); });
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
    const device::DeviceSession& session = block.session;
    const std::size_t pixels = block.size() * m_columns;
    std::size_t parts = session.parts(pixels, 4 * pixelsInRun);
    if (session.hasGpuShape()) { // Each part has several groups.
        const device::Grid grid = projectGrid(block, 1);
        parts = std::min(parts, std::max(divideUp(parts, grid.groups[1] * grid.groups[2]), pixels / 8192));
    }
    return std::min(parts, divideUp(std::min(mostPartialValues, session.capacity() / 64), m_bands * m_padded));
}

device::Grid Sweeper::projectGrid(const Block& block, std::size_t parts) const
{
    const auto tile = device::GpuTile::forWidth(m_padded);
    return block.session.hasGpuShape()
               ? block.session.groups(parts, divideUp(m_bands, tile.height()), divideUp(m_padded, tile.columns()))
               : block.session.groups(parts);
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

void Sweeper::setFactor(std::size_t mode, const std::vector<double>& values)
{
    std::vector<float> padded(m_problem.shape[mode] * m_padded);
    for (std::size_t i = 0; i < values.size(); ++i)
        padded[i / m_rank * m_padded + i % m_rank] = float(values[i]);
    m_blocks.forEach([&](const Block& block) {
        m_modes[mode].factor[block].write(
            std::span(padded).subspan(mode == 0 ? block.begin * m_padded : 0, rows(mode, block) * m_padded));
        m_modes[mode].extrapolated[block].copyFrom(m_modes[mode].factor[block]);
    });
    formGram(mode);
}

void Sweeper::start(const Factors& factors)
{
    for (std::size_t mode = 0; mode < m_modes.size(); ++mode)
        setFactor(mode, factors[mode]);
    for (const Block& block : m_blocks)
        formMiddle(block, 0);
    refill(float(m_problem.mean));
}

void Sweeper::dropExtrapolation()
{
    for (std::size_t mode = 0; mode < m_modes.size(); ++mode) {
        m_blocks.forEach(
            [&](const Block& block) { m_modes[mode].extrapolated[block].copyFrom(m_modes[mode].factor[block]); });
        formGram(mode);
    }
}

void Sweeper::formGram(std::size_t mode)
{
    const std::size_t size = m_padded * m_padded;
    m_blocks.forEach([&](const Block& block) {
        const std::size_t count = rows(mode, block);
        const std::size_t parts = gramParts(count, m_padded);
        m_programs[block].launch(
            "gramParts", block.session.overSums(parts * size / block.session.vectorWidth(), count / parts),
            m_modes[mode].extrapolated[block], count, parts, (parts == 1 ? m_modes[mode].gram : m_partial)[block]);
        if (parts > 1)
            block.session.sumParts(m_partial[block], parts, size, m_modes[mode].gram[block]);
    });
    if (mode == 0)
        m_blocks.reduce(m_modes[mode].gram, size);
}

void Sweeper::formMiddle(const Block& block, std::size_t without)
{
    if (m_modes.size() <= 3)
        return;
    const device::Grid grid = block.session.over(m_columns * m_padded / block.session.vectorWidth());
    bool isFirst = true;
    for (std::size_t mode = 1; mode < lastMode(); ++mode)
        if (mode != without)
            m_programs[block].launch("mttkrpMiddle", grid, m_middle[block], m_columns,
                                     m_modes[mode].extrapolated[block], m_problem.shape[mode], innerSize(mode),
                                     int(std::exchange(isFirst, false)));
}

Sweeper::GramPair Sweeper::gramsBeside(std::size_t mode, const Block& block) const
{
    const auto other = [&](std::size_t i) { return m_modes[i < mode ? i : i + 1].gram[block]; };
    if (m_modes.size() == 3)
        return {other(0), other(1)};
    for (std::size_t i = 2; i < lastMode(); ++i)
        m_programs[block].launch("multiplyGrams", block.session.over(m_padded * m_padded),
                                 i == 2 ? other(1) : m_otherGrams[block], other(i), m_otherGrams[block]);
    return {other(0), m_otherGrams[block]};
}

bool Sweeper::usesBlas(const Block& block) const
{
    constexpr double sweeps = 100;
    return device::blas::suits(block.session, std::min(m_padded, m_bands),
                               sweeps * 4 * double(block.size() * m_columns * m_bands) * double(m_padded));
}

void Sweeper::contract(const Block& block, const Slabs::Slab& slab)
{
    const std::size_t pixels = slab.rows.size() * m_columns;
    if (usesBlas(block))
        return device::blas::multiply(block.session, {slab.tensor, pixels, m_bands, m_bands},
                                      {m_modes.back().extrapolated[block], m_bands, m_padded, m_padded}, false,
                                      {slab.contracted, pixels, m_padded, m_padded});
    const device::DeviceSession& session = block.session;
    const auto tile = device::GpuTile::forWidth(m_padded);
    const device::Grid grid = session.hasGpuShape()
                                  ? session.groups(divideUp(pixels, tile.height()), divideUp(m_padded, tile.columns()))
                                  : session.over(pixels, m_bands);
    m_programs[block].launch("contract", grid.doing(double(pixels * m_bands * m_padded)), slab.tensor.onlyRead(),
                             pixels, m_bands, m_modes.back().extrapolated[block], slab.contracted);
}

void Sweeper::gatherParts(const Block& block, const Slabs::Slab& slab, std::size_t parts, std::size_t length,
                          const device::Buffer<double>& out, double scale)
{
    block.session.sumParts(m_partial[block], parts, length, out, {.scale = scale, .adds = slab.rows.begin > 0});
}

void Sweeper::mttkrpFirst(const Block& block)
{
    formMiddle(block, 0);
    const auto [some, other] = gramsBeside(0, block);
    for (const Slabs::Slab& slab : m_slabs[block].all()) {
        contract(block, slab);
        m_programs[block].launch(
            "foldRows", block.session.overSums(slab.rows.size() * m_padded / block.session.vectorWidth(), m_columns),
            slab.contracted, m_middle[block], slab.rows.size(), m_columns, m_problem.scale,
            m_modes.front().product[block], slab.rows.begin, some, other, m_joint[block]);
    }
}

void Sweeper::mttkrpMiddle(std::size_t mode)
{
    if (mode == 1) {
        m_blocks.forEach([&](const Block& block) {
            const auto [some, other] = gramsBeside(mode, block);
            for (const Slabs::Slab& slab : m_slabs[block].all()) {
                if (!m_slabs[block].keepsContracted())
                    contract(block, slab);
                m_programs[block].launch(
                    "foldColumns",
                    block.session.overSums(m_columns * m_padded / block.session.vectorWidth(), slab.rows.size()),
                    slab.contracted, m_modes.front().extrapolated[block], slab.rows.size(), m_columns, m_problem.scale,
                    m_folded[block], slab.rows.begin, some, other, m_joint[block]);
            }
        });
        m_blocks.reduce(m_folded, m_columns * m_padded);
    }
    if (m_modes.size() == 3)
        return;
    const std::size_t size = m_problem.shape[mode];
    m_blocks.forEach([&](const Block& block) {
        formMiddle(block, mode);
        const auto [some, other] = gramsBeside(mode, block);
        m_programs[block].launch(
            "foldMiddle", block.session.overSums(size * m_padded / block.session.vectorWidth(), m_columns / size),
            m_folded[block], m_middle[block], m_columns, size, innerSize(mode), m_modes[mode].product[block], some,
            other, m_joint[block]);
    });
}

void Sweeper::mttkrpLastByBlas(const Block& block)
{
    device::DeviceSession& session = block.session;
    const std::size_t most = std::min(block.size() * m_columns, divideUp(mostPartialValues, m_padded));
    const auto weights = session.allocate<float>(most * m_padded);
    formMiddle(block, 0);
    const auto [some, other] = gramsBeside(lastMode(), block);
    m_programs[block].launch("multiplyGrams", session.over(m_padded * m_padded), some, other, m_joint[block]);
    m_modes.back().product[block].clear();
    for (const Slabs::Slab& slab : m_slabs[block].all()) {
        const device::blas::Matrix pixels{slab.tensor, slab.rows.size() * m_columns, m_bands, m_bands};
        for (std::size_t top = 0; top < pixels.rows; top += most) {
            const std::size_t count = std::min(most, pixels.rows - top);
            m_programs[block].launch("listWeights", session.over(count * m_padded), m_modes.front().extrapolated[block],
                                     m_middle[block], m_columns, slab.rows.begin * m_columns + top, count, weights);
            device::blas::addCrossProduct(session, pixels.rowsFrom(top, count), {weights, count, m_padded, m_padded},
                                          m_problem.scale, m_modes.back().product[block]);
        }
    }
}

void Sweeper::mttkrpLast(const Block& block)
{
    if (usesBlas(block))
        return mttkrpLastByBlas(block);
    const std::size_t parts = projectParts(block);
    formMiddle(block, 0);
    const auto [some, other] = gramsBeside(lastMode(), block);
    for (const Slabs::Slab& slab : m_slabs[block].all()) {
        const std::size_t pixels = slab.rows.size() * m_columns;
        m_programs[block].launch("project", projectGrid(block, parts).doing(double(pixels * m_bands * m_padded)),
                                 slab.tensor.onlyRead(), pixels, m_columns, m_bands,
                                 m_modes.front().extrapolated[block], m_middle[block], m_work[block], m_partial[block],
                                 slab.rows.begin, some, other, m_joint[block]);
        gatherParts(block, slab, parts, m_bands * m_padded, m_modes.back().product[block], m_problem.scale);
    }
}

void Sweeper::mttkrp(std::size_t mode)
{
    if (mode == 0) {
        m_blocks.forEach([&](const Block& block) { mttkrpFirst(block); });
    } else if (mode < lastMode()) {
        mttkrpMiddle(mode);
    } else {
        m_blocks.forEach([&](const Block& block) { mttkrpLast(block); });
        m_blocks.reduce(m_modes.back().product, m_bands * m_padded);
    }
}

std::vector<double> Sweeper::product(std::size_t mode) const
{
    return download(mode, m_modes[mode].product);
}

std::vector<double> Sweeper::jointGram() const
{
    const std::vector<double> padded = m_joint.front().read();
    std::vector<double> gram(m_rank * m_rank);
    for (std::size_t i = 0; i < gram.size(); ++i)
        gram[i] = padded[i / m_rank * m_padded + i % m_rank];
    return gram;
}

std::vector<std::vector<double>> Sweeper::lastProfiles(std::size_t most) const
{
    const std::vector<double> values = download(lastMode(), m_modes.back().factor);
    std::vector<std::vector<double>> profiles(std::min(most, m_rank));
    for (std::size_t i = 0; i < values.size(); ++i)
        if (i % m_rank < most)
            profiles[i % m_rank].push_back(values[i]);
    return profiles;
}

Sweeper::Fit Sweeper::fit(std::size_t mode) const
{
    // The first block has the whole of any later factor.
    const auto gridOf = [&](const Block& block) {
        const std::size_t count = rows(mode, block);
        if (mode > 0 && block.index > 0)
            return block.session.groups(0);
        return block.session.hasGpuShape() ? block.session.over(count * m_padded, 30 * m_rank)
                                           : block.session.over(count, m_rank * m_padded);
    };
    m_blocks.forEach([&](const Block& block) {
        m_programs[block].launch("fitTerms", gridOf(block), m_modes[mode].factor[block], rows(mode, block), m_rank,
                                 m_modes[mode].product[block], m_joint[block], m_partial[block]);
    });
    std::array<double, 2> sums{};
    for (const Block& block : m_blocks)
        addParts(sums, m_partial[block], gridOf(block).groups[0]);
    return {sums[0], sums[1]};
}

void Sweeper::update(std::size_t mode, Method method, double beta, std::size_t fixed)
{
    const Mode& own = m_modes[mode];
    m_blocks.forEach([&](const Block& block) {
        const std::size_t count = rows(mode, block);
        device::Grid grid = block.session.over(count, halsRepeats * m_rank * m_padded);
        if (block.session.hasGpuShape())
            grid.groups[0] = divideUp(count, updatedRows(m_padded));
        m_programs[block].launch("update", grid, own.factor[block], own.extrapolated[block], count, m_rank,
                                 own.product[block], m_joint[block], method == Method::Hals ? halsRepeats : 0, beta,
                                 fixed);
    });
    if (mode > 0)
        m_blocks.broadcast(own.extrapolated);
    formGram(mode);
}

double Sweeper::refill(float value)
{
    if (!m_problem.hasGaps())
        return 0;
    m_blocks.forEach([&](const Block& block) {
        for (const Slabs::Slab& slab : m_slabs[block].all()) {
            const device::Grid grid = block.session.over(slab.gaps.size(), m_padded);
            m_programs[block].launch("refill", grid, slab.tensor, slab.firstEntry, m_columns, m_bands, slab.gaps,
                                     slab.gaps.size(), block.begin * m_columns * m_bands,
                                     m_modes.front().extrapolated[block], m_middle[block], m_modes.back().factor[block],
                                     value, m_partial[block]);
            gatherParts(block, slab, grid.groups[0], 2, m_sums[block]);
        }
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
        m_programs[block].launch("transposeFactor", block.session.over(m_bands * m_padded),
                                 m_modes.back().factor[block], m_bands, m_work[block]);
        for (const Slabs::Slab& slab : m_slabs[block].all()) {
            const std::size_t pixels = slab.rows.size() * m_columns;
            const device::Grid grid = block.session.over(pixels * m_bands).doing(double(pixels * m_bands * m_padded));
            m_programs[block].launch("residual", grid, slab.tensor.onlyRead(), pixels, m_columns, m_bands, m_rank,
                                     m_modes.front().extrapolated[block], m_middle[block], m_modes.back().factor[block],
                                     m_work[block], float(m_problem.scale), m_partial[block], slab.rows.begin);
            gatherParts(block, slab, grid.groups[0], 1, m_sums[block]);
        }
    });
    return m_blocks.total(m_sums, 1)[0];
}

void Sweeper::scaleColumns(std::size_t mode, const std::vector<double>& scales)
{
    std::vector<double> padded = scales;
    padded.resize(m_padded, 1);
    m_blocks.broadcast<double>(m_sums, padded);
    m_blocks.forEach([&](const Block& block) {
        for (const auto* values : {&m_modes[mode].factor, &m_modes[mode].extrapolated})
            m_programs[block].launch("scaleColumns", block.session.over(rows(mode, block) * m_padded), (*values)[block],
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
            mode.remembered[block].copyFrom(&mode == &m_modes.back() ? mode.factor[block] : mode.extrapolated[block]);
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
