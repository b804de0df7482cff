#include "data/array.h"

#include "base/error.h"
#include "base/large_arrays.h"
#include "data/sparse.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>

namespace spectau {
namespace {

constexpr std::size_t tileRows = 32;

template <typename Visit>
auto withType(ValueType type, Visit visit)
{
    switch (type) {
    case ValueType::U8:
        return visit(std::uint8_t{});
    case ValueType::I8:
        return visit(std::int8_t{});
    case ValueType::U16:
        return visit(std::uint16_t{});
    case ValueType::I16:
        return visit(std::int16_t{});
    case ValueType::U32:
        return visit(std::uint32_t{});
    case ValueType::I32:
        return visit(std::int32_t{});
    case ValueType::U64:
        return visit(std::uint64_t{});
    case ValueType::I64:
        return visit(std::int64_t{});
    case ValueType::F32:
        return visit(float{});
    case ValueType::F64:
        break;
    }
    return visit(double{});
}

template <typename T>
double load(const char* at, bool swapped)
{
    std::array<char, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), at, sizeof(T));
    if (swapped)
        std::ranges::reverse(bytes);
    return double(std::bit_cast<T>(bytes));
}

/// Converts `count` values, `stride` bytes apart, of each of a few rows. Walks whichever way the storage runs.
template <typename T>
SPECTAU_VECTORISED void convertTile(std::span<const char* const> rows, std::size_t count, std::size_t stride,
                                    bool swapped, double* out)
{
    if (stride == sizeof(T) && !swapped) {
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const char* row = rows[i];
            for (std::size_t j = 0; j < count; ++j)
                out[i * count + j] = load<T>(row + j * sizeof(T), false);
        }
        return;
    }
    for (std::size_t j = 0; j < count; ++j)
        for (std::size_t i = 0; i < rows.size(); ++i)
            out[i * count + j] = load<T>(rows[i] + j * stride, swapped);
}

Shape packedStrides(const Shape& shape, std::size_t valueSize)
{
    Shape strides(shape.size());
    std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), valueSize, std::multiplies());
    return strides;
}

template <typename T>
system::Bytes bytesOf(const SharedSpan<const T>& values)
{
    return {{reinterpret_cast<const char*>(values.data()), values.size_bytes()}, values.owner()};
}

} // namespace

std::size_t sizeOf(ValueType type)
{
    return withType(type, [](auto value) { return sizeof value; });
}

std::size_t elementCount(const Shape& shape)
{
    std::size_t count = 1;
    for (const std::size_t size : shape)
        if (__builtin_mul_overflow(count, size, &count) || count > std::size_t{1} << 56)
            throw InputError("it declares sizes that no file could hold; it is damaged");
    return count;
}

Array::Array(const system::Bytes& bytes, Shape shape, ValueType type, bool bigEndian)
    : m_bytes(bytes), m_shape(std::move(shape)), m_strides(packedStrides(m_shape, sizeOf(type))), m_type(type),
      m_swapped(bigEndian != (std::endian::native == std::endian::big))
{
    if (elementCount(m_shape) * sizeOf(type) > bytes.view.size())
        throw std::invalid_argument("an array is larger than its storage");
}

Array::Array(const SharedSpan<const double>& values, Shape shape)
    : Array(bytesOf(values), std::move(shape), ValueType::F64, std::endian::native == std::endian::big)
{
}

Array::Array(std::vector<double> values, Shape shape)
    : Array(SharedSpan<const double>(std::move(values)), std::move(shape))
{
}

Array::Array(std::vector<float> values, Shape shape)
    : Array(bytesOf(SharedSpan<const float>(std::move(values))), std::move(shape), ValueType::F32,
            std::endian::native == std::endian::big)
{
}

Array::Array(const Sparse& matrix)
    : Array(computed({matrix.rows(), matrix.columns()},
                     [matrix](Range range, double* out) { matrix.readRows(range, out); }))
{
    m_sparse = std::make_shared<const Sparse>(matrix);
}

Array Array::blank(Shape shape)
{
    Array result(std::vector{missingValue}, {1});
    result.m_strides.assign(shape.size(), 0);
    result.m_shape = std::move(shape);
    return result;
}

std::size_t Array::rows() const
{
    return m_shape.empty() ? 0 : std::reduce(m_shape.begin(), m_shape.end() - 1, std::size_t{1}, std::multiplies());
}

Array Array::permuted(const std::vector<std::size_t>& order) const
{
    if (sparse())
        return order[0] == 0 ? *this : Array(m_sparse->transposed());
    Array result = isPlain() ? *this : Array(toVector(), m_shape);
    const Shape strides = result.m_strides;
    for (std::size_t axis = 0; axis < order.size(); ++axis) {
        result.m_shape[axis] = m_shape[order[axis]];
        result.m_strides[axis] = strides[order[axis]];
    }
    return result;
}

Array Array::reversedAxes() const
{
    std::vector<std::size_t> order(m_shape.size());
    std::iota(order.rbegin(), order.rend(), 0);
    return permuted(order);
}

Array Array::reshaped(Shape shape) const
{
    if (!isPlain() || m_strides != packedStrides(m_shape, sizeOf(m_type)))
        return {toVector(), std::move(shape)};
    return {m_bytes, std::move(shape), m_type, m_swapped != (std::endian::native == std::endian::big)};
}

Array Array::computed(Shape shape, std::function<void(Range, double*)> read)
{
    Array result = blank(std::move(shape));
    result.m_read = std::make_shared<const decltype(read)>(std::move(read));
    return result;
}

Array::Memory Array::memory() const
{
    if (m_sparse) {
        const CompressedRows& stored = m_sparse->stored();
        return {stored.values.data(), stored.values.size_bytes() + stored.indices.size_bytes()};
    }
    if (m_read)
        return {m_read.get(), elementCount(m_shape) * sizeof(float)};
    return {m_bytes.owner.get(), m_bytes.isMapped ? 0 : m_bytes.view.size()};
}

Array Array::columnsAt(std::vector<std::uint32_t> indices) const
{
    Shape own = m_shape;
    own.back() = indices.size();
    return computed(own, [whole = *this, indices = std::move(indices)](Range range, double* out) {
        whole.forEachRow(range, [&](std::size_t, std::span<double> values) {
            out = std::ranges::transform(indices, out, [&](std::uint32_t k) { return values[k]; }).out;
        });
    });
}

std::vector<double> Array::glimpse(std::size_t band, std::size_t stride) const
{
    std::vector<double> values;
    for (std::size_t i = 0; i < m_shape[0]; i += stride)
        for (std::size_t pixel = i * m_shape[1]; pixel < (i + 1) * m_shape[1]; pixel += stride)
            convert({pixel, pixel + 1}, {band, band + 1}, &values.emplace_back());
    return values;
}

Array Array::mapped(RowMap map) const
{
    Array result = *this;
    result.m_maps.push_back(std::move(map));
    return result;
}

Array Array::picked(const std::vector<std::vector<std::uint32_t>>& indices) const
{
    if (sparse())
        return Array(m_sparse->picked(indices[0], indices[1]));
    Array view = *this;
    bool isView = !m_read && (m_maps.empty() || indices.back().size() == columns());
    for (std::size_t axis = 0; axis < m_shape.size(); ++axis) {
        view.m_shape[axis] = indices[axis].size();
        view.m_bytes.view.remove_prefix(indices[axis].front() * m_strides[axis]);
        isView &= indices[axis].back() - indices[axis].front() + 1 == indices[axis].size();
    }
    if (isView)
        return view;

    auto values = largeVector<double>(elementCount(view.m_shape));
    Pieces(view.rows(), columns()).forEach([&](std::size_t, Range range) {
        std::vector<double> whole(columns());
        for (std::size_t i = range.begin; i < range.end; ++i) {
            std::size_t source = 0;
            for (std::size_t axis = m_shape.size() - 1, rest = i, stride = 1; axis-- > 0; stride *= m_shape[axis]) {
                source += indices[axis][rest % indices[axis].size()] * stride;
                rest /= indices[axis].size();
            }
            readRows({source, source + 1}, whole.data());
            std::ranges::transform(indices.back(), values.begin() + std::ptrdiff_t(i * view.columns()),
                                   [&](std::uint32_t j) { return whole[j]; });
        }
    });
    if (m_type == ValueType::F32 && isPlain())
        return {std::vector<float>(values.begin(), values.end()), view.m_shape};
    return {std::move(values), view.m_shape};
}

std::size_t Array::rowOffset(std::size_t index) const
{
    std::size_t offset = 0;
    for (std::size_t axis = m_shape.size() - 1; axis-- > 1;) {
        offset += index % m_shape[axis] * m_strides[axis];
        index /= m_shape[axis];
    }
    return offset + index * m_strides[0];
}

void Array::convert(Range rowRange, Range columnRange, double* out) const
{
    if (columnRange.size() == 0)
        return; // An array without columns has no bytes to point into.
    std::array<const char*, tileRows> starts{};
    for (std::size_t first = rowRange.begin; first < rowRange.end; first += tileRows) {
        const std::size_t count = std::min(tileRows, rowRange.end - first);
        for (std::size_t i = 0; i < count; ++i)
            starts[i] = m_bytes.view.data() + rowOffset(first + i) + columnRange.begin * m_strides.back();
        withType(m_type, [&]<typename T>(T) {
            convertTile<T>({starts.data(), count}, columnRange.size(), m_strides.back(), m_swapped, out);
        });
        out += count * columnRange.size();
    }
}

void Array::readRows(Range range, double* out) const
{
    if (m_read)
        (*m_read)(range, out);
    else
        convert(range, {0, columns()}, out);
    for (const RowMap& map : m_maps)
        for (std::size_t i = 0; i < range.size(); ++i)
            map({out + i * columns(), columns()});
}

void Array::forEachRow(Range range, const std::function<void(std::size_t, std::span<double>)>& visit) const
{
    // Packed rows are taken in batches that stay in the first cache; strided ones in batches that use whole lines.
    const std::size_t width = columns();
    const bool packed = m_strides.empty() || m_strides.back() == sizeOf(m_type);
    const std::size_t batch = std::clamp<std::size_t>((packed ? 2048 : 1 << 20) / (width + 1), 1, tileRows);
    std::vector<double> values(batch * width);
    for (std::size_t first = range.begin; first < range.end; first += batch) {
        const std::size_t count = std::min(batch, range.end - first);
        readRows({first, first + count}, values.data());
        for (std::size_t i = 0; i < count; ++i)
            visit(first + i, {values.data() + i * width, width});
    }
}

std::vector<double> Array::row(std::size_t index) const
{
    std::vector<double> values(columns());
    readRows({index, index + 1}, values.data());
    return values;
}

std::vector<double> Array::column(std::size_t index) const
{
    auto values = largeVector<double>(rows());
    if (isPlain())
        convert({0, values.size()}, {index, index + 1}, values.data());
    else
        Pieces(values.size(), columns()).forEach([&](std::size_t, Range range) {
            forEachRow(range, [&](std::size_t i, std::span<double> rowValues) { values[i] = rowValues[index]; });
        });
    return values;
}

std::vector<double> Array::toVector() const
{
    auto values = largeVector<double>(rows() * columns());
    Pieces(rows(), columns()).forEach([&](std::size_t, Range range) {
        readRows(range, values.data() + range.begin * columns());
    });
    return values;
}

std::optional<SharedSpan<const float>> Array::packedFloats() const
{
    const char* start = m_bytes.view.data();
    if (m_type != ValueType::F32 || m_swapped || !isPlain() || m_strides != packedStrides(m_shape, sizeof(float)) ||
        reinterpret_cast<std::uintptr_t>(start) % alignof(float) != 0)
        return std::nullopt;
    return SharedSpan<const float>({reinterpret_cast<const float*>(start), rows() * columns()}, m_bytes.owner);
}

} // namespace spectau
