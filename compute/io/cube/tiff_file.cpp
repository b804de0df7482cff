#include "io/cube/tiff_file.h"

#include "io/limits.h"

#include <tiffio.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace spectau::io {

bool TiffFile::matches(std::string_view bytes)
{
    using namespace std::string_view_literals;
    return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, bytes.substr(0, 4)) > 0;
}

TiffFile::TiffFile(system::Bytes bytes) : m_bytes(std::move(bytes))
{
    const auto read = [](thandle_t handle, void* out, tmsize_t size) {
        auto& self = *static_cast<TiffFile*>(handle);
        const std::size_t got = self.m_bytes.view.copy(static_cast<char*>(out), std::size_t(size),
                                                       std::min<std::size_t>(self.m_place, self.m_bytes.view.size()));
        self.m_place += got;
        return tmsize_t(got);
    };
    const auto seek = [](thandle_t handle, toff_t offset, int from) -> toff_t {
        auto& self = *static_cast<TiffFile*>(handle);
        return self.m_place = offset + (from == SEEK_CUR   ? self.m_place
                                        : from == SEEK_END ? self.m_bytes.view.size()
                                                           : 0);
    };
    const auto keep = [](TIFF*, void* message, const char*, const char* format, va_list arguments) {
        std::array<char, 200> text{};
        if (message && std::vsnprintf(text.data(), text.size(), format, arguments) > 0)
            *static_cast<std::string*>(message) = text.data();
        return 1;
    };
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep, &m_error);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), tmsize_t(m_bytes.view.size()) * 4 + (512 << 20));
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep, nullptr);
    m_tiff = TIFFClientOpenExt(
        "the file", "rmc", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t(-1); }, seek,
        [](thandle_t) { return 0; },
        [](thandle_t handle) -> toff_t { return static_cast<TiffFile*>(handle)->m_bytes.view.size(); }, nullptr,
        nullptr, options.get());
    if (!m_tiff)
        fail();
}

TiffFile::~TiffFile()
{
    TIFFClose(m_tiff);
}

void TiffFile::fail() const
{
    throw InputError("it is a TIFF file that is cut short or damaged ({})", m_error)
        .withRemedy("fetch or save it again");
}

template <typename T>
T TiffFile::field(std::uint32_t tag) const
{
    T value{};
    TIFFGetFieldDefaulted(m_tiff, tag, &value);
    return value;
}

bool TiffFile::next()
{
    if (TIFFLastDirectory(m_tiff) != 0)
        return false;
    if (TIFFReadDirectory(m_tiff) == 0)
        fail();
    return true;
}

void TiffFile::rewind()
{
    if (TIFFSetDirectory(m_tiff, 0) == 0)
        fail();
}

bool TiffFile::isAuxiliary() const
{
    return (field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}

TiffFile::Page TiffFile::page() const
{
    const unsigned bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const unsigned format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const bool isFloat = format == SAMPLEFORMAT_IEEEFP;
    if (!std::has_single_bit(bits) || bits < (isFloat ? 32 : 8) || bits > 64 || format > SAMPLEFORMAT_VOID)
        throw InputError("it is a TIFF file with {} samples of {} bits",
                         format > SAMPLEFORMAT_VOID ? "complex"
                         : isFloat                  ? "floating-point"
                                                    : "integer",
                         bits)
            .withRemedy("save it with real samples of 8, 16, 32 or 64");
    return {field<std::uint32_t>(TIFFTAG_IMAGELENGTH), field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
            field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
            isFloat ? (bits == 32 ? ValueType::F32 : ValueType::F64)
                    : ValueType(2 * std::countr_zero(bits / 8) + (format == SAMPLEFORMAT_INT ? 1 : 0))};
}

std::optional<Array> TiffFile::inPlace(std::size_t pages) const
{
    if (TIFFIsTiled(m_tiff) != 0 || field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE)
        return std::nullopt;
    const Page own = page();
    const std::uint64_t start = TIFFGetStrileOffset(m_tiff, 0);
    std::uint64_t end = start;
    for (std::uint32_t strip = 0; strip < TIFFNumberOfStrips(m_tiff); end += TIFFGetStrileByteCount(m_tiff, strip++))
        if (TIFFGetStrileOffset(m_tiff, strip) != end)
            return std::nullopt;
    const std::size_t needed = elementCount({own.rows, own.columns, own.samples, pages, sizeOf(own.type)});
    if (start > m_bytes.view.size() || needed > m_bytes.view.size() - start || (pages == 1 && end - start != needed))
        return std::nullopt;
    const bool isBig = TIFFIsBigEndian(m_tiff) != 0;
    if (pages == 1 && field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG)
        return Array(m_bytes.from(start), {own.rows, own.columns, own.samples}, own.type, isBig);
    return Array(m_bytes.from(start), {pages * own.samples, own.rows, own.columns}, own.type, isBig)
        .permuted({1, 2, 0});
}

void TiffFile::decode(std::span<char> planes, const std::function<void()>& poll) const
{
    if (field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR)
        throw InputError("it is a TIFF photograph in YCbCr, whose values are not measurements")
            .withRemedy("save it without JPEG");
    const Page own = page();
    const bool isTiled = TIFFIsTiled(m_tiff) != 0;
    const std::size_t width = isTiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : own.columns;
    const std::size_t height = isTiled ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                       : std::min<std::size_t>(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), own.rows);
    const std::size_t depth = field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG ? own.samples : 1;
    const std::size_t size = sizeOf(own.type);
    if (width == 0 || height == 0)
        fail();
    checkExpansion(elementCount({width, height, depth, size}), m_bytes.view.size());
    const auto piece = SharedSpan<char>::allocate(elementCount({width, height, depth, size}));

    std::uint32_t index = 0;
    for (std::size_t plane = 0; plane < own.samples; plane += depth) {
        for (std::size_t top = 0; top < own.rows; top += height) {
            for (std::size_t left = 0; left < own.columns; left += width, ++index) {
                poll();
                // GDAL leaves out pieces that hold nothing.
                if (TIFFGetStrileByteCount(m_tiff, index) == 0)
                    std::ranges::fill(piece, 0);
                else if ((isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(m_tiff, index, piece.data(),
                                                                                tmsize_t(piece.size())) <
                         tmsize_t(std::min(height, own.rows - top) * width * depth * size))
                    fail();
                const std::size_t across = std::min(width, own.columns - left);
                for (std::size_t i = 0; i < std::min(height, own.rows - top); ++i) {
                    for (std::size_t k = 0; k < depth; ++k) {
                        char* to = planes.data() + (((plane + k) * own.rows + top + i) * own.columns + left) * size;
                        const char* from = piece.data() + (i * width * depth + k) * size;
                        for (std::size_t j = 0; j < (depth == 1 ? 1 : across); ++j)
                            std::memcpy(to + j * size, from + j * depth * size, depth == 1 ? across * size : size);
                    }
                }
            }
        }
    }
}

std::pair<const void*, std::size_t> TiffFile::list(std::uint32_t tag) const
{
    const TIFFField* known = TIFFFindField(m_tiff, tag, TIFF_ANY);
    const void* values = nullptr;
    std::uint32_t many = 0;
    std::uint16_t few = 0;
    if (!known)
        return {};
    if (TIFFFieldPassCount(known) == 0 && TIFFFieldDataType(known) == TIFF_ASCII &&
        TIFFGetField(m_tiff, tag, &values) != 0)
        return {values, std::strlen(static_cast<const char*>(values))};
    if (TIFFFieldPassCount(known) != 0 && TIFFFieldReadCount(known) == TIFF_VARIABLE2)
        TIFFGetField(m_tiff, tag, &many, &values);
    else if (TIFFFieldPassCount(known) != 0)
        TIFFGetField(m_tiff, tag, &few, &values);
    return {values, many + few};
}

std::vector<double> TiffFile::numbers(std::uint32_t tag) const
{
    const std::pair found = list(tag);
    const auto as = [&]<typename T>(T) {
        return std::vector<double>(static_cast<const T*>(found.first),
                                   static_cast<const T*>(found.first) + found.second);
    };
    const TIFFDataType type = found.first ? TIFFFieldDataType(TIFFFindField(m_tiff, tag, TIFF_ANY)) : TIFF_NOTYPE;
    return type == TIFF_DOUBLE  ? as(0.0)
           : type == TIFF_FLOAT ? as(0.0F)
           : type == TIFF_SHORT ? as(std::uint16_t())
                                : std::vector<double>();
}

std::string TiffFile::text(std::uint32_t tag) const
{
    const auto [values, count] = list(tag);
    if (!values || TIFFFieldDataType(TIFFFindField(m_tiff, tag, TIFF_ANY)) != TIFF_ASCII)
        return {};
    const std::string_view whole(static_cast<const char*>(values), count);
    return std::string(whole.substr(0, whole.find('\0')));
}

} // namespace spectau::io
