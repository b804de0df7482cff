#include "data/sparse.h"

#include "base/error.h"

#include <algorithm>
#include <mutex>
#include <numeric>

namespace spectau {
namespace {

CompressedRows transposeOf(const CompressedRows& own)
{
    std::vector<std::uint64_t> starts(own.columns + 1);
    for (const std::uint32_t column : own.indices)
        ++starts[column + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const auto indices = SharedSpan<std::uint32_t>::allocate(own.indices.size());
    const auto values = SharedSpan<float>::allocate(own.values.size());
    std::vector<std::uint64_t> next = starts;
    for (std::uint32_t row = 0; row < own.rows(); ++row) {
        for (std::size_t e = own.starts[row]; e < own.starts[row + 1]; ++e) {
            const std::uint64_t place = next[own.indices[e]]++;
            indices[place] = row;
            values[place] = own.values[e];
        }
    }
    return {own.rows(), SharedSpan<const std::uint64_t>(std::move(starts)), indices, values};
}

} // namespace

void CompressedRows::check() const
{
    if (starts.size() < 2 || columns == 0)
        throw InputError("its matrix has no rows or no columns");
    if (starts.front() != 0 || starts.back() != values.size() || indices.size() != values.size() ||
        !std::ranges::is_sorted(starts) || std::max(columns, starts.size()) > UINT32_MAX)
        throw InputError("the parts of its sparse matrix do not agree in size; it is damaged");
    std::vector<std::uint32_t> lastRow(columns, UINT32_MAX);
    for (std::uint32_t row = 0; row < rows(); ++row) {
        for (std::size_t e = starts[row]; e < starts[row + 1]; ++e) {
            if (indices[e] >= columns)
                throw InputError("its sparse matrix has index {} on an axis of {}; it is damaged", indices[e], columns);
            if (std::exchange(lastRow[indices[e]], row) == row)
                throw InputError("its sparse matrix gives the cell {}, {} twice; sum the duplicates, and save it again",
                                 indices[e] + 1, row + 1);
        }
    }
}

struct Sparse::Storage {
    CompressedRows stored;
    CompressedRows other;
    std::once_flag hasOther;
};

Sparse::Sparse(CompressedRows rows) : m_storage(std::make_shared<Storage>())
{
    m_storage->stored = std::move(rows);
}

const CompressedRows& Sparse::stored() const
{
    return m_storage->stored;
}

Sparse Sparse::transposed() const
{
    Sparse result = *this;
    result.m_isTransposed = !m_isTransposed;
    return result;
}

Sparse Sparse::turnedLikeThis(CompressedRows lines) const
{
    const Sparse result(std::move(lines));
    return m_isTransposed ? result.transposed() : result;
}

const CompressedRows& Sparse::byRows() const
{
    if (!m_isTransposed)
        return stored();
    std::call_once(m_storage->hasOther, [this] { m_storage->other = transposeOf(stored()); });
    return m_storage->other;
}

void Sparse::readRows(Range range, double* out) const
{
    const CompressedRows& own = byRows();
    std::fill_n(out, range.size() * own.columns, 0.0);
    for (std::size_t row = range.begin; row < range.end; ++row, out += own.columns)
        for (std::size_t e = own.starts[row]; e < own.starts[row + 1]; ++e)
            out[own.indices[e]] = own.values[e];
}

Sparse Sparse::mapped(const std::function<double(std::size_t, double)>& change) const
{
    CompressedRows lines = stored();
    const auto values = SharedSpan<float>::allocate(lines.values.size());
    Pieces(lines.rows(), 1 + values.size() / lines.rows()).forEach([&](std::size_t, Range range) {
        for (std::size_t line = range.begin; line < range.end; ++line)
            for (std::size_t e = lines.starts[line]; e < lines.starts[line + 1]; ++e)
                values[e] = float(change(m_isTransposed ? line : lines.indices[e], lines.values[e]));
    });
    lines.values = values;
    return turnedLikeThis(std::move(lines));
}

Sparse Sparse::picked(const std::vector<std::uint32_t>& rows, const std::vector<std::uint32_t>& columns) const
{
    const CompressedRows& own = stored();
    const std::vector<std::uint32_t>& lines = m_isTransposed ? columns : rows;
    const std::vector<std::uint32_t>& across = m_isTransposed ? rows : columns;
    std::vector<std::uint32_t> renumbered(own.columns, UINT32_MAX);
    for (std::uint32_t j = 0; j < across.size(); ++j)
        renumbered[across[j]] = j;

    std::vector<std::uint64_t> starts{0};
    for (const std::uint32_t line : lines)
        starts.push_back(starts.back() +
                         std::size_t(std::ranges::count_if(
                             own.indices.subspan(own.starts[line], own.starts[line + 1] - own.starts[line]),
                             [&](std::uint32_t j) { return renumbered[j] != UINT32_MAX; })));
    const auto indices = SharedSpan<std::uint32_t>::allocate(starts.back());
    const auto values = SharedSpan<float>::allocate(starts.back());
    std::size_t place = 0;
    for (const std::uint32_t line : lines) {
        for (std::size_t e = own.starts[line]; e < own.starts[line + 1]; ++e) {
            if (renumbered[own.indices[e]] == UINT32_MAX)
                continue;
            indices[place] = renumbered[own.indices[e]];
            values[place++] = own.values[e];
        }
    }
    return turnedLikeThis({across.size(), SharedSpan<const std::uint64_t>(std::move(starts)), indices, values});
}

} // namespace spectau
