#include "pca/products.h"

#include <numeric>

namespace spectau::pca {
namespace {

using device::Block;

device::Source source()
{
    return {{"pca/products.cl", "common/tile_*.cl", "pca/products_*.cl"}};
}

std::size_t widthOf(const Vectors& vectors)
{
    return roundUp(vectors.count, Products::panel);
}

device::Buffers<float> uploaded(const Vectors& vectors, const device::Partition& blocks)
{
    const std::size_t width = widthOf(vectors);
    std::vector<float> padded(vectors.length() * width);
    for (std::size_t i = 0; i < vectors.length(); ++i)
        std::copy_n(&vectors.values[i * vectors.count], vectors.count, &padded[i * width]);
    device::Buffers<float> buffers = blocks.allocate<float>(padded.size());
    blocks.broadcast<float>(buffers, padded);
    return buffers;
}

template <typename T>
Vectors withoutPadding(const std::vector<T>& padded, std::size_t count)
{
    const std::size_t width = roundUp(count, Products::panel);
    Vectors vectors{count, std::vector<double>(padded.size() / width * count)};
    for (std::size_t i = 0; i < vectors.length(); ++i)
        std::copy_n(&padded[i * width], count, &vectors.values[i * count]);
    return vectors;
}

template <typename T>
Columns columnsOf(const std::vector<T>& rows, std::size_t count, std::size_t width)
{
    Columns columns(count);
    parallelFor(count, [&](std::size_t c) {
        columns[c].resize(rows.size() / width);
        for (std::size_t i = 0; i < columns[c].size(); ++i)
            columns[c][i] = rows[i * width + c];
    });
    return columns;
}

} // namespace

DenseProducts::DenseProducts(const Matrix& matrix, device::Team& team)
    : m_columns(matrix.columns), m_pitch(matrix.pitch), m_blocks(team.cut(matrix.rows)),
      m_programs(m_blocks.build(source())),
      m_matrix(m_blocks.shareRows(SharedSpan<const float>(matrix.values), m_pitch))
{
}

double DenseProducts::squares()
{
    const device::Buffers<double> sums = m_blocks.allocateRows<double>(1);
    m_blocks.forEach([&](const Block& block) {
        m_programs[block].launch("rowSquares", block.member.over(block.size(), m_pitch), m_matrix[block], block.size(),
                                 m_pitch, sums[block]);
    });
    const std::vector<double> all = m_blocks.gather(sums);
    return std::accumulate(all.begin(), all.end(), 0.0);
}

device::Buffers<float> DenseProducts::queueProduct(const Vectors& vectors)
{
    const device::Buffers<float> given = uploaded(vectors, m_blocks);
    device::Buffers<float> out = m_blocks.allocateRows<float>(widthOf(vectors));
    m_blocks.forEach([&](const Block& block) {
        m_programs[block].launch("product", block.member.groups(block.member.parts(block.size(), 128)), m_matrix[block],
                                 block.size(), m_columns, m_pitch, given[block], widthOf(vectors), out[block]);
    });
    return out;
}

std::vector<double> DenseProducts::crossProduct(const device::Buffers<float>& blocks, std::size_t width, bool isGram)
{
    const std::size_t length = m_columns * width;
    const device::Buffers<double> sums = m_blocks.allocate<double>(length);
    m_blocks.forEach([&](const Block& block) {
        // Each part has sums of its own, which must stay small beside its rows.
        device::Member& member = block.member;
        const std::size_t parts = member.parts(block.size(), std::max<std::size_t>(256, 8 * width));
        const device::Buffer<double> partial = member.allocate<double>(parts * length);
        const device::Grid grid = member.hasGpuShape()
                                      ? member.groups(parts, divideUp(m_columns, member.groupSize()), width / panel)
                                      : member.groups(parts);
        m_programs[block].launch("crossProduct", grid, m_matrix[block], block.size(), m_columns, m_pitch, blocks[block],
                                 width, int(isGram), partial);
        member.sumParts(partial, parts, length, sums[block]);
    });
    return m_blocks.total(sums, length);
}

Columns DenseProducts::times(const Vectors& vectors)
{
    return columnsOf(m_blocks.gather(queueProduct(vectors)), vectors.count, widthOf(vectors));
}

Vectors DenseProducts::gramTimes(const Vectors& vectors)
{
    return withoutPadding(crossProduct(queueProduct(vectors), widthOf(vectors), false), vectors.count);
}

Vectors DenseProducts::gram()
{
    Vectors all = withoutPadding(crossProduct(m_matrix, m_pitch, true), m_columns);
    for (std::size_t i = 0; i < m_columns; ++i)
        for (std::size_t j = 0; j < i; ++j)
            all.values[i * m_columns + j] = all.values[j * m_columns + i];
    return all;
}

SparseProducts::Side::Side(const CompressedRows& rows, device::Team& team)
    : blocks(team.cut(rows.rows(), [&](std::size_t i) { return double(rows.starts[i] + i); })),
      programs(blocks.build(source()))
{
    const auto entriesOf = [&]<typename T>(const SharedSpan<const T>& all) {
        return blocks.make([&](const Block& block) {
            const std::size_t count = rows.starts[block.end] - rows.starts[block.begin];
            return count > 0 ? block.member.share(all.slice(rows.starts[block.begin], count))
                             : block.member.allocate<T>(1);
        });
    };
    starts = blocks.make(
        [&](const Block& block) { return block.member.share(rows.starts.slice(block.begin, block.size() + 1)); });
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
            "sparseProduct", block.member.over(block.size() * width / block.member.vectorWidth(), 1000), starts[block],
            indices[block], values[block], block.size(), given[block], width, out[block]);
    });
    return withoutPadding(blocks.gather(out), vectors.count);
}

SparseProducts::SparseProducts(const Sparse& observations, const Centred& centred, device::Team& team)
    : m_byObservations(observations.byRows(), team), m_byVariables(observations.transposed().byRows(), team),
      m_means(centred.survey.means), m_scales(centred.scales), m_squares(centred.sparseSquares),
      m_isTransposed(centred.isTransposed)
{
}

Vectors SparseProducts::scoresOf(Vectors loadings) const
{
    const std::size_t count = loadings.count;
    std::vector<double> offsets(count);
    for (std::size_t i = 0; i < loadings.values.size(); ++i) {
        loadings.values[i] = float(loadings.values[i] * m_scales[i / count]);
        offsets[i % count] += m_means[i / count] * loadings.values[i];
    }
    Vectors scores = m_byObservations.times(loadings);
    for (std::size_t i = 0; i < scores.values.size(); ++i)
        scores.values[i] -= offsets[i % count];
    return scores;
}

Vectors SparseProducts::loadingsOf(const Vectors& scores) const
{
    const std::size_t count = scores.count;
    std::vector<double> sums(count);
    for (std::size_t i = 0; i < scores.values.size(); ++i)
        sums[i % count] += float(scores.values[i]);
    Vectors loadings = m_byVariables.times(scores);
    for (std::size_t i = 0; i < loadings.values.size(); ++i)
        loadings.values[i] = (loadings.values[i] - m_means[i / count] * sums[i % count]) * m_scales[i / count];
    return loadings;
}

Columns SparseProducts::times(const Vectors& vectors)
{
    return columnsOf((m_isTransposed ? loadingsOf(vectors) : scoresOf(vectors)).values, vectors.count, vectors.count);
}

Vectors SparseProducts::gramTimes(const Vectors& vectors)
{
    return m_isTransposed ? scoresOf(loadingsOf(vectors)) : loadingsOf(scoresOf(vectors));
}

} // namespace spectau::pca
