// NumPy's NPY, versions 1 to 3: a magic string, a Python dictionary as text, and the packed values.

#include "io/arrays/npy.h"

#include "base/large_arrays.h"
#include "base/text.h"
#include "io/arrays/plain_array.h"
#include "io/formats.h"
#include "io/writers.h"

#include <algorithm>
#include <bit>
#include <map>

namespace spectau::io {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

/// The text after 'key': in the header.
std::string_view valueOf(std::string_view header, std::string_view key)
{
    const std::size_t colon = header.find(':', header.find(fmt::format("'{}'", key)));
    if (colon == std::string_view::npos)
        throw InputError("its NPY header has no '{}'; the file is damaged", key);
    return trimmed(header.substr(colon + 1));
}

ValueType typeOf(std::string_view description)
{
    using enum ValueType;
    static const std::map<std::string_view, ValueType> types{{"b1", U8},  {"u1", U8},  {"i1", I8},  {"u2", U16},
                                                             {"i2", I16}, {"u4", U32}, {"i4", I32}, {"u8", U64},
                                                             {"i8", I64}, {"f4", F32}, {"f8", F64}};
    const std::string_view code = description.substr(std::min<std::size_t>(2, description.size()));
    if (const auto type = types.find(code.substr(0, code.find('\''))); type != types.end())
        return type->second;
    const std::string what = description.starts_with('[') ? "records"
                             : code.starts_with('O')      ? "pickled Python objects"
                             : code.starts_with('c')      ? "complex numbers"
                                                     : "values of type " + inQuotes(code.substr(0, code.find('\'')));
    throw InputError("it holds {}", what).withRemedy("save a plain array of integers, float32 or float64");
}

Shape shapeOf(std::string_view tuple)
{
    Shape shape;
    for (const std::string_view piece : split(tuple.substr(0, tuple.find(')')), "(,L")) {
        const auto size = toInteger(piece);
        if (!size || *size < 0)
            throw InputError("its NPY header has the size {}; the file is damaged", inQuotes(piece));
        shape.push_back(std::size_t(*size));
    }
    return shape;
}

/// The array, and the number of bytes after it.
std::pair<Array, std::size_t> firstArray(const system::Bytes& file)
{
    const std::string_view bytes = file.view;
    const std::size_t start = bytes.size() > 6 && bytes[6] == 1 ? 10 : 12;
    std::size_t length = 0;
    for (std::size_t i = std::min(start, bytes.size()); i-- > 8;)
        length = length << 8 | static_cast<unsigned char>(bytes[i]);
    if (bytes.size() < start + length)
        throw InputError("it is cut short within its NPY header, at byte {}", bytes.size())
            .withRemedy("fetch it again");

    const std::string_view header = bytes.substr(start, length);
    const std::string_view description = valueOf(header, "descr");
    const ValueType type = typeOf(description);
    const bool columnMajor = valueOf(header, "fortran_order").starts_with("True");
    Shape shape = shapeOf(valueOf(header, "shape"));
    const std::size_t needed = start + length + elementCount(shape) * sizeOf(type);
    if (bytes.size() < needed)
        throw InputError("it is cut short: its header calls for {} bytes, and it has {}", grouped(needed),
                         grouped(bytes.size()))
            .withRemedy("fetch it again");

    if (columnMajor)
        std::ranges::reverse(shape);
    const Array array({bytes.substr(start + length), file.owner}, shape, type, description.starts_with("'>"));
    return {columnMajor ? array.reversedAxes() : array, bytes.size() - needed};
}

Dataset readNpy(Input& input)
{
    const auto [array, rest] = firstArray(input.bytes());
    if (rest > 0)
        input.notice(Phrase::format("Only the first array is read; {} follow it.", pluralise(rest, "more byte")));
    return datasetOf(array, input);
}

} // namespace

Array npyArray(const system::Bytes& bytes)
{
    return firstArray(bytes).first;
}

Reader npyReader()
{
    return {
        .format = "npy",
        .title = "NumPy array",
        .kinds = {Kind::Cube, Kind::Table, Kind::Clock},
        .match = [](const Input& input) { return input.bytes().view.starts_with(magic) ? Match::Certain : Match::No; },
        .read = readNpy,
        .endings = {".npy"}};
}

std::string npyHeaderOf(const Shape& shape, std::string_view type)
{
    std::string sizes;
    for (const std::size_t size : shape)
        sizes += fmt::format("{}, ", size);
    std::string header = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                     std::endian::native == std::endian::big ? '>' : '<', type, sizes);
    header.resize(roundUp(header.size() + 11, 64) - 11, ' ');
    header += '\n';
    return std::string(magic) + '\1' + '\0' + char(header.size() % 256) + char(header.size() / 256) + header;
}

std::string npyOf(const Array& array)
{
    const bool single = array.type() == ValueType::F32;
    std::string file = npyHeaderOf(array.shape(), single ? "f4" : "f8");
    reserveLarge(file, file.size() + array.rows() * array.columns() * (single ? 4 : 8));
    array.forEachRow({0, array.rows()}, [&](std::size_t, std::span<double> row) {
        const std::vector<float> singles(row.begin(), single ? row.end() : row.begin());
        const auto values = single ? std::as_bytes(std::span(singles)) : std::as_bytes(row);
        file.append(reinterpret_cast<const char*>(values.data()), values.size());
    });
    return file;
}

} // namespace spectau::io
