#pragma once

#include "base/parallel.h"
#include "base/shared_span.h"

#include <cstdint>
#include <functional>

namespace spectau {

/// The entries of row i are those from starts[i] to starts[i + 1], in any order.
struct CompressedRows {
    std::size_t columns = 0;
    SharedSpan<const std::uint64_t> starts;
    SharedSpan<const std::uint32_t> indices;
    SharedSpan<const float> values;

    [[nodiscard]] std::size_t rows() const { return starts.size() - 1; }

    /// For what comes from a file. Throws InputError if an entry is out of bounds, or given twice.
    void check() const;
};

/// An immutable matrix whose absent entries are 0. Copies share it, and so does its transpose.
class Sparse {
public:
    explicit Sparse(CompressedRows rows);

    [[nodiscard]] std::size_t rows() const { return m_isTransposed ? stored().columns : stored().rows(); }
    [[nodiscard]] std::size_t columns() const { return m_isTransposed ? stored().rows() : stored().columns; }
    [[nodiscard]] Sparse transposed() const;

    /// By rows or by columns, whichever way it was made.
    [[nodiscard]] const CompressedRows& stored() const;
    /// If it is stored by columns, the first call makes this copy.
    [[nodiscard]] const CompressedRows& byRows() const;
    void readRows(Range range, double* out) const;

    /// Calls visit(row, column, value), in the order in which the entries are stored.
    template <typename Visit>
    void forEachEntry(Visit visit) const
    {
        const CompressedRows& own = stored();
        for (std::size_t line = 0; line < own.rows(); ++line)
            for (std::size_t e = own.starts[line]; e < own.starts[line + 1]; ++e)
                visit(m_isTransposed ? own.indices[e] : line, m_isTransposed ? line : own.indices[e],
                      double(own.values[e]));
    }

    /// With change(column, value) for each entry. It must leave 0 as it is.
    [[nodiscard]] Sparse mapped(const std::function<double(std::size_t, double)>& change) const;
    /// The indices rise.
    [[nodiscard]] Sparse picked(const std::vector<std::uint32_t>& rows,
                                const std::vector<std::uint32_t>& columns) const;

private:
    struct Storage;

    [[nodiscard]] Sparse turnedLikeThis(CompressedRows lines) const;

    std::shared_ptr<Storage> m_storage;
    bool m_isTransposed = false;
};

} // namespace spectau
