#pragma once

#include "base/parallel.h"
#include "base/shared_span.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace spectau {

inline constexpr double missingValue = std::numeric_limits<double>::quiet_NaN();

enum class ValueType : std::uint8_t { U8, I8, U16, I16, U32, I32, U64, I64, F32, F64 };

[[nodiscard]] std::size_t sizeOf(ValueType type);

using Shape = std::vector<std::size_t>;

/// The product of the sizes. Throws InputError if it overflows, as it may when a damaged file declares them.
[[nodiscard]] std::size_t elementCount(const Shape& shape);

class Sparse;

/// An immutable view of numbers with any number of axes, in the type, byte order and layout in which they are stored.
///
/// It is read as a matrix: the last axis gives the columns, and all others together give the rows.
class Array {
public:
    /// Changes one row in place, while it is being read.
    using RowMap = std::function<void(std::span<double>)>;

    Array() = default;

    /// Packed values whose last axis varies fastest. The bytes must hold them all.
    Array(const system::Bytes& bytes, Shape shape, ValueType type, bool bigEndian = false);
    Array(const SharedSpan<const double>& values, Shape shape);
    Array(std::vector<double> values, Shape shape);
    Array(std::vector<float> values, Shape shape);
    explicit Array(const Sparse& matrix);
    /// Values that `read` writes row after row whenever they are wanted, on any thread.
    [[nodiscard]] static Array computed(Shape shape, std::function<void(Range rows, double* out)> read);
    /// All missing, and in no memory: for where only the shape matters.
    [[nodiscard]] static Array blank(Shape shape);

    [[nodiscard]] const Shape& shape() const { return m_shape; }
    [[nodiscard]] std::size_t rows() const;
    [[nodiscard]] std::size_t columns() const { return m_shape.empty() ? 0 : m_shape.back(); }
    [[nodiscard]] ValueType type() const { return m_type; }

    /// Axis i of the result is axis order[i] of this array. Nothing is copied unless the array has row maps.
    [[nodiscard]] Array permuted(const std::vector<std::size_t>& order) const;
    [[nodiscard]] Array reversedAxes() const;

    /// The same values, in the same order, on other axes. Nothing is copied if they are packed and have no row maps.
    [[nodiscard]] Array reshaped(Shape shape) const;
    [[nodiscard]] Array mapped(RowMap map) const;
    /// The values at the given rising indices of each axis. Nothing is copied if those are unbroken runs, unless a row
    /// map needs the columns that are cut.
    [[nodiscard]] Array picked(const std::vector<std::vector<std::uint32_t>>& indices) const;

    /// The same for the last axis alone. It never copies.
    [[nodiscard]] Array columnsAt(std::vector<std::uint32_t> indices) const;
    /// Every n-th row and column of one band of an image, as it is stored, with no row maps. It reads nothing else.
    [[nodiscard]] std::vector<double> glimpse(std::size_t band, std::size_t stride) const;
    /// Lets the system take back the memory of a mapped file, as after a pass over it.
    void releasePages() const { system::releasePages(m_bytes); }

    /// Writes the rows to `out` one after another, converted and mapped.
    void readRows(Range range, double* out) const;

    /// Reads the rows a few at a time, and shows each to `visit`, which may change its copy.
    void forEachRow(Range range, const std::function<void(std::size_t row, std::span<double> values)>& visit) const;

    [[nodiscard]] std::vector<double> row(std::size_t index) const;
    [[nodiscard]] std::vector<double> column(std::size_t index) const;
    [[nodiscard]] std::vector<double> toVector() const;

    /// Null unless it is a sparse matrix with no row maps. Picking from one, or turning it, keeps it sparse.
    [[nodiscard]] const Sparse* sparse() const { return m_maps.empty() ? m_sparse.get() : nullptr; }

    /// Memory that the array keeps alive. Arrays that share it give the same `owner`.
    struct Memory {
        const void* owner;
        std::size_t bytes; ///< A mapped file takes none. Values that are computed count as if they were stored.
    };
    [[nodiscard]] Memory memory() const;

    /// The storage itself, if it is packed, aligned, native float32 with no row maps.
    [[nodiscard]] std::optional<SharedSpan<const float>> packedFloats() const;

private:
    /// Its bytes and strides say all about its values.
    [[nodiscard]] bool isPlain() const { return m_maps.empty() && !m_read; }
    [[nodiscard]] std::size_t rowOffset(std::size_t index) const;
    void convert(Range rowRange, Range columnRange, double* out) const;

    system::Bytes m_bytes;
    Shape m_shape;
    Shape m_strides; ///< In bytes.
    ValueType m_type = ValueType::F64;
    bool m_swapped = false;
    std::vector<RowMap> m_maps;
    std::shared_ptr<const std::function<void(Range, double*)>> m_read;
    std::shared_ptr<const Sparse> m_sparse;
};

} // namespace spectau
