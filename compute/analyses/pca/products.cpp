#include "analyses/pca/products.h"

#include "base/large_arrays.h"
#include "device/group/gpu_layouts.h"
#include "device/opencl/blas.h"

#include <numeric>

namespace spectau::pca {
namespace {

using device::Block;

constexpr std::size_t rowsInRun = 128;
constexpr std::size_t rowsInSlab = 48; // A whole number of tiles at any vector width.

std::size_t widthOf(const Vectors& vectors)
{
    return roundUp(vectors.count, Products::panel);
}

device::Buffers<float> uploaded(const Vectors& vectors, const device::Partition& blocks)
{
    const std::size_t width = widthOf(vectors);
    PooledVector<float> padded(roundUp(vectors.length(), Products::panel) * width);
    for (std::size_t i = 0; i < vectors.length(); ++i)
        std::copy_n(&vectors.values[i * vectors.count], vectors.count, &padded[i * width]);
    device::Buffers<float> buffers = blocks.allocate<float>(padded.size());
    blocks.broadcast<float>(buffers, padded);
    return buffers;
}

Vectors withoutPadding(const std::vector<double>& padded, std::size_t count)
{
    const std::size_t width = roundUp(count, Products::panel);
    Vectors vectors{count, largeVector<double>(padded.size() / width * count)};
    for (std::size_t i = 0; i < vectors.length(); ++i)
        std::copy_n(&padded[i * width], count, &vectors.values[i * count]);
    return vectors;
}

/// Each part has sums of its own, which must stay small beside its rows.
std::size_t partsOf(const device::DeviceSession& session, std::size_t rows, std::size_t leastRows)
{
    const std::size_t units = std::min(session.device().units, session.parts(rows, leastRows / 8));
    return std::max(session.parts(rows, leastRows) / units, std::size_t{1}) * units;
}

/// For M' B in the GPU shape, where each part has a group for each tile.
device::Grid crossGrid(const device::DeviceSession& session, std::size_t rows, std::size_t columns, std::size_t width,
                       device::GpuTile tile)
{
    constexpr std::size_t mostRowsOfGroup = 16384;
    const std::size_t down = divideUp(columns, tile.height());
    const std::size_t across = divideUp(width, tile.columns());
    const std::size_t wanted = std::max(divideUp(session.parts(SIZE_MAX, 1), down * across), rows / mostRowsOfGroup);
    return session.groups(std::min(wanted, partsOf(session, rows, 16 * width)), down, across)
        .doing(double(rows * columns) * double(width));
}

/// For the largest of the launches below.
device::MemoryFootprint footprintOf(const device::DeviceSession& session, std::size_t rows, std::size_t pitch,
                                    std::size_t width, bool formsGram)
{
    const auto ofSums = [&](std::size_t across, std::size_t room) {
        return (partsOf(session, rows, 16 * across) + 1) * (2 * (pitch * across + 1) + room);
    };
    const std::size_t floats = std::max({ofSums(width, pitch * width + rowsInSlab * (width + pitch)),
                                         formsGram ? ofSums(pitch, (rowsInRun + 1) * pitch) : 0,
                                         session.parts(rows, rowsInRun) * rowsInSlab * (Products::panel + width)});
    return {sizeof(float) * (rows * (pitch + width + 2) + pitch * (width + 3) + floats), sizeof(float) * rows * pitch};
}

/// Writes rows into columns, from row `first` of those on.
template <typename T>
void spread(std::span<const T> rows, std::size_t width, Columns& columns, std::size_t first)
{
    constexpr std::size_t cached = 256;
    for (std::size_t top = 0, count = rows.size() / width; top < count; top += cached)
        for (std::size_t c = 0; c < columns.size(); ++c)
            for (std::size_t i = top; i < std::min(top + cached, count); ++i)
                columns[c][first + i] = rows[i * width + c];
}

} // namespace

device::Source Products::source(bool centres, std::size_t width)
{
    return {{"pca/products.cl", "common/tile_*.cl", "pca/products_*.cl"},
            {{"CENTRES", centres},
             {"RUN", rowsInRun},
             {"DEPTH", rowsInSlab},
             {"TILE_ACROSS", device::GpuTile::forWidth(width).across}}};
}

DenseProducts::DenseProducts(const Centred& centred, std::size_t widest, bool formsGram, device::DeviceGroup& devices)
    : m_columns(centred.matrix.columns), m_pitch(centred.matrix.pitch),
      m_tileWidth(formsGram && !devices.hasCpuShape() ? m_pitch : panel),
      m_centres(!centred.matrix.stored.empty() && devices.hasCpuShape()),
      m_blocks(devices.cutToFit(centred.matrix.rows,
                                [&](const device::DeviceSession& session, Range rows) {
                                    return footprintOf(session, rows.size(), m_pitch, widest, formsGram);
                                })),
      m_programs(m_blocks.build(source(m_centres, m_tileWidth))), m_centring(m_blocks.allocate<float>(3 * m_pitch))
{
    const Matrix& matrix = centred.matrix;
    if (m_centres)
        m_matrix = m_blocks.shareRows(matrix.stored, m_columns);
    else if (matrix.stored.empty())
        m_matrix = m_blocks.shareOwnRows(SharedSpan<const float>(matrix.values), m_pitch);
    else
        m_matrix = matrix.on(m_blocks);
    m_blocks.broadcast<float>(m_centring, m_centres ? matrix.centring : std::vector<float>(3 * m_pitch));
}

double DenseProducts::squares()
{
    if (m_squares)
        return *m_squares;
    device::Buffers<double> sums;
    m_blocks.forEach([&](const Block& block) {
        const device::Grid grid = block.session.over(block.size() * m_pitch, 8);
        sums.push_back(block.session.allocate<double>(grid.groups[0]));
        m_programs[block].launch("sumSquares", grid, m_matrix[block].onlyRead(), block.size(), m_columns, m_pitch,
                                 m_centring[block], sums.back());
    });
    const std::vector<double> all = m_blocks.gather(sums);
    return m_squares.emplace(std::accumulate(all.begin(), all.end(), 0.0));
}

void DenseProducts::queueProduct(const Block& block, Range rows, const device::Buffer<float>& vectors,
                                 std::size_t width, const device::Buffer<float>& out) const
{
    const std::size_t parts = block.session.parts(rows.size(), rowsInRun);
    const std::size_t room = block.session.hasGpuShape() ? 0 : rowsInSlab * (panel + width);
    const auto tile = device::GpuTile::forWidth(m_tileWidth);
    const device::Grid grid = block.session.hasGpuShape() ? block.session.groups(divideUp(rows.size(), tile.height()),
                                                                                 divideUp(width, tile.columns()))
                                                          : block.session.groups(parts);
    m_programs[block].launch("product", grid.doing(double(rows.size() * m_columns * width)), m_matrix[block].onlyRead(),
                             rows.begin, rows.size(), m_columns, m_pitch, m_centring[block],
                             block.session.allocate<float>(parts * room), room, vectors, width, out);
}

template <typename Queue>
void DenseProducts::sumByParts(const Block& block, std::size_t parts, std::size_t length,
                               const device::Buffer<double>& sums, Queue queue) const
{
    const device::Buffer<double> partial = block.session.allocate<double>(parts * length);
    queue(parts, partial);
    block.session.sumParts(partial, parts, length, sums);
}

void DenseProducts::queueCrossProduct(const Block& block, const device::Buffer<float>& other, std::size_t width,
                                      bool isGram, const device::Buffer<double>& sums) const
{
    const device::Grid grid =
        crossGrid(block.session, block.size(), m_columns, width, device::GpuTile::forWidth(m_tileWidth));
    sumByParts(block, grid.groups[0], m_columns * width, sums, [&](std::size_t, const auto& partial) {
        m_programs[block].launch("crossProduct", grid, m_matrix[block].onlyRead(), block.size(), m_columns, m_pitch,
                                 other, width, int(isGram), partial);
    });
}

Columns DenseProducts::times(const Vectors& vectors)
{
    // A megabyte at a time, since touching fresh memory would cost as much as the product. But a GPU needs more to be
    // busy, and blocks that take turns on a device should come to it once.
    const std::size_t width = widthOf(vectors);
    const std::size_t longest = std::ranges::max_element(m_blocks, {}, &Block::size)->size();
    const device::DeviceSession& leader = m_blocks.front().session;
    const std::size_t floats = leader.hasGpuShape() ? 1 << 22 : 1 << 18;
    const std::size_t most =
        leader.memoryLeft() == 0 ? longest : std::min(std::max(rowsInRun, floats / width), longest);
    const device::Buffers<float> given = uploaded(vectors, m_blocks);
    std::vector<float> rows(most * width);
    Columns columns(vectors.count);
    parallelFor(columns.size(), [&](std::size_t c) { columns[c] = largeVector<double>((m_blocks.end() - 1)->end); });
    const device::Buffers<float> out = m_blocks.make(
        [&](const Block& block) { return block.session.allocate<float>(std::min(most, block.size()) * width); });
    for (std::size_t first = 0; first < longest; first += most) {
        const auto rangeOf = [&](const Block& block) {
            return Range{std::min(first, block.size()), std::min(first + most, block.size())};
        };
        m_blocks.forEach(
            [&](const Block& block) { queueProduct(block, rangeOf(block), given[block], width, out[block]); });
        for (const Block& block : m_blocks) {
            const std::span some = std::span(rows).first(rangeOf(block).size() * width);
            out[block].read(some);
            spread<float>(some, width, columns, block.begin + first);
        }
    }
    return columns;
}

Vectors DenseProducts::gramTimes(const Vectors& vectors)
{
    const std::size_t width = widthOf(vectors);
    const device::Buffers<float> given = uploaded(vectors, m_blocks);
    const std::size_t length = m_pitch * width + 1;
    const bool totalsSquares =
        !m_squares && std::ranges::none_of(m_blocks, [](const Block& block) { return block.session.hasGpuShape(); });
    const device::Buffers<double> sums = m_blocks.allocate<double>(length);
    m_blocks.forEach([&](const Block& block) {
        const device::DeviceSession& session = block.session;
        if (session.hasGpuShape()) {
            const device::Buffer<float> images = session.allocate<float>(block.size() * width);
            queueProduct(block, {0, block.size()}, given[block], width, images);
            return queueCrossProduct(block, images, width, false, sums[block]);
        }
        const std::size_t room = m_pitch * width + rowsInSlab * (width + m_pitch);
        sumByParts(block, partsOf(session, block.size(), 128 * width), length, sums[block],
                   [&](std::size_t parts, const auto& partial) {
                       m_programs[block].launch("gramTimes", session.groups(parts), m_matrix[block].onlyRead(),
                                                block.size(), m_columns, m_pitch, m_centring[block],
                                                session.allocate<float>(parts * room), room, given[block], width,
                                                int(totalsSquares), partial);
                   });
    });
    std::vector<double> all = m_blocks.total(sums, totalsSquares ? length : m_columns * width);
    if (totalsSquares)
        m_squares = all.back();
    all.resize(m_columns * width);
    return withoutPadding(all, vectors.count);
}

Vectors DenseProducts::gram()
{
    const device::Buffers<double> sums = m_blocks.allocate<double>(m_pitch * m_pitch);
    m_blocks.forEach([&](const Block& block) {
        device::DeviceSession& session = block.session;
        if (device::blas::suits(session, m_columns, 2 * double(block.size()) * double(m_pitch * m_pitch))) {
            const device::blas::Matrix matrix{m_matrix[block], block.size(), m_pitch, m_pitch};
            sums[block].clear();
            return device::blas::addCrossProduct(session, matrix, matrix, 1, sums[block]);
        }
        if (session.hasGpuShape())
            return queueCrossProduct(block, m_matrix[block], m_pitch, true, sums[block]);
        const std::size_t room = (rowsInRun + 1) * m_pitch;
        sumByParts(block, partsOf(session, block.size(), 16 * m_pitch), m_pitch * m_pitch, sums[block],
                   [&](std::size_t parts, const auto& partial) {
                       m_programs[block].launch("gram", session.groups(parts), m_matrix[block].onlyRead(), block.size(),
                                                m_columns, m_pitch, m_centring[block],
                                                session.allocate<float>(parts * room), room, partial);
                   });
    });
    Vectors all = withoutPadding(m_blocks.total(sums, m_columns * m_pitch), m_columns);
    for (std::size_t i = 0; i < m_columns; ++i)
        for (std::size_t j = 0; j < i; ++j)
            all.values[i * m_columns + j] = all.values[j * m_columns + i];
    return all;
}

SparseProducts::Side::Side(const CompressedRows& rows, std::size_t columns, std::size_t widest,
                           device::DeviceGroup& devices)
    : blocks(devices.cutToFit(
          rows.rows(),
          [&](const device::DeviceSession&, Range some) {
              const std::size_t entries = rows.starts[some.end] - rows.starts[some.begin] + 1;
              return device::MemoryFootprint{8 * (entries + (some.size() + 1) * (widest + 1)) +
                                                 4 * roundUp(columns, panel) * widest,
                                             std::max(4 * entries, 8 * some.size() * widest)};
          },
          [&](std::size_t i) { return double(rows.starts[i] + i); })),
      programs(blocks.build(source(false, panel)))
{
    const auto entriesOf = [&]<typename T>(const SharedSpan<const T>& all) {
        return blocks.make([&](const Block& block) {
            const std::size_t count = rows.starts[block.end] - rows.starts[block.begin];
            return count > 0 ? block.session.share(all.slice(rows.starts[block.begin], count))
                             : block.session.allocate<T>(1);
        });
    };
    starts = blocks.make(
        [&](const Block& block) { return block.session.share(rows.starts.slice(block.begin, block.size() + 1)); });
    indices = entriesOf(rows.indices);
    values = entriesOf(rows.values);
}

Vectors SparseProducts::Side::times(const Vectors& vectors) const
{
    const std::size_t width = widthOf(vectors);
    const device::Buffers<float> given = uploaded(vectors, blocks);
    const device::Buffers<double> out = blocks.allocateRows<double>(width);
    blocks.forEach([&](const Block& block) {
        programs[block].launch(
            "sparseProduct", block.session.over(block.size() * width / block.session.vectorWidth(), 1000),
            starts[block], indices[block], values[block], block.size(), given[block], width, out[block]);
    });
    return withoutPadding(blocks.gather(out), vectors.count);
}

SparseProducts::SparseProducts(const Sparse& observations, const Centred& centred, std::size_t widest,
                               device::DeviceGroup& devices)
    : m_byObservations(observations.byRows(), centred.survey.means.size(), widest, devices),
      m_means(centred.survey.means), m_scales(centred.scales), m_squares(centred.sparseSquares),
      m_isTransposed(centred.isTransposed)
{
    const std::size_t ofOneRead = 12 * panel * (m_means.size() + 1) * (devices.mostParts() + 1);
    if (m_isTransposed || !devices.hasCpuShape() || ofOneRead > devices.room().all / 8)
        m_byVariables.emplace(observations.transposed().byRows(), centred.survey.rows.size(), widest, devices);
}

std::vector<double> SparseProducts::prepare(Vectors& loadings) const
{
    std::vector<double> offsets(loadings.count);
    for (std::size_t j = 0; j < loadings.length(); ++j) {
        for (std::size_t c = 0; c < loadings.count; ++c) {
            double& value = loadings.values[j * loadings.count + c];
            value = float(value * m_scales[j]);
            offsets[c] += m_means[j] * value;
        }
    }
    return offsets;
}

void SparseProducts::centre(Vectors& loadings, std::span<const double> sums) const
{
    for (std::size_t j = 0; j < loadings.length(); ++j) {
        for (std::size_t c = 0; c < loadings.count; ++c) {
            double& value = loadings.values[j * loadings.count + c];
            value = (value - m_means[j] * sums[c]) * m_scales[j];
        }
    }
}

Vectors SparseProducts::scoresOf(Vectors loadings) const
{
    const std::vector<double> offsets = prepare(loadings);
    Vectors scores = m_byObservations.times(loadings);
    for (std::size_t i = 0, rows = scores.length(); i < rows; ++i)
        for (std::size_t c = 0; c < scores.count; ++c)
            scores.values[i * scores.count + c] -= offsets[c];
    return scores;
}

Vectors SparseProducts::loadingsOf(const Side& byVariables, const Vectors& scores) const
{
    std::vector<double> sums(scores.count);
    for (std::size_t i = 0, rows = scores.length(); i < rows; ++i)
        for (std::size_t c = 0; c < scores.count; ++c)
            sums[c] += float(scores.values[i * scores.count + c]);
    Vectors loadings = byVariables.times(scores);
    centre(loadings, sums);
    return loadings;
}

Vectors SparseProducts::gramTimesInOneRead(Vectors loadings) const
{
    const Side& side = m_byObservations;
    const std::size_t columns = loadings.length();
    const std::size_t length = panel * (columns + 1);
    const device::Buffers<float> offsets = uploaded({loadings.count, prepare(loadings)}, side.blocks);
    const device::Buffers<float> given = uploaded(loadings, side.blocks);
    const device::Buffers<double> sums = side.blocks.allocate<double>(length);
    side.blocks.forEach([&](const Block& block) {
        device::DeviceSession& session = block.session;
        const std::size_t parts =
            std::min(2 * session.device().units, session.parts(side.values[block].size(), 16 * columns));
        const auto partial = session.allocate<double>(parts * length);
        side.programs[block].launch("sparseGramTimes", session.groups(parts), side.starts[block], side.indices[block],
                                    side.values[block], block.size(), given[block], offsets[block], columns,
                                    session.allocate<float>(parts * length), partial);
        session.sumParts(partial, parts, length, sums[block]);
    });
    std::vector<double> all = side.blocks.total(sums, length);
    const std::vector ofScores(all.end() - panel, all.end());
    all.resize(panel * columns);
    Vectors images = withoutPadding(all, loadings.count);
    centre(images, ofScores);
    return images;
}

Columns SparseProducts::times(const Vectors& vectors)
{
    const Vectors images = m_isTransposed && m_byVariables ? loadingsOf(*m_byVariables, vectors) : scoresOf(vectors);
    Columns columns(images.count, std::vector<double>(images.length()));
    spread<double>(images.values, images.count, columns, 0);
    return columns;
}

Vectors SparseProducts::gramTimes(const Vectors& vectors)
{
    if (!m_byVariables)
        return gramTimesInOneRead(vectors);
    return m_isTransposed ? scoresOf(loadingsOf(*m_byVariables, vectors))
                          : loadingsOf(*m_byVariables, scoresOf(vectors));
}

} // namespace spectau::pca
