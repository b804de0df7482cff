#include "io/cube/tiff_file.h"

#include "io/limits.h"

#include <tiffio.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace spectau::io {

std::optional<ValueType> TiffFile::Page::type() const
{
    const bool isFloat = format == SAMPLEFORMAT_IEEEFP;
    if (!std::has_single_bit(bits) || bits < (isFloat ? 32 : 8) || bits > 64 || format > SAMPLEFORMAT_VOID)
        return std::nullopt;
    if (isFloat)
        return bits == 32 ? ValueType::F32 : ValueType::F64;
    return ValueType(2 * std::countr_zero(bits / 8) + (format == SAMPLEFORMAT_INT ? 1 : 0));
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
    ++m_directory;
    return true;
}

void TiffFile::goTo(std::size_t directory)
{
    if (directory == m_directory || (directory == m_directory + 1 && next()))
        return;
    if (TIFFSetDirectory(m_tiff, tdir_t(directory)) == 0)
        fail();
    m_directory = directory;
}

std::uint64_t TiffFile::offset() const
{
    return TIFFCurrentDirOffset(m_tiff);
}

bool TiffFile::isAuxiliary() const
{
    return (field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}

bool TiffFile::isMask() const
{
    return (field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_MASK) != 0;
}

bool TiffFile::isPhotograph() const
{
    return field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR;
}

bool TiffFile::isSparse() const
{
    const std::uint32_t pieces = TIFFIsTiled(m_tiff) != 0 ? TIFFNumberOfTiles(m_tiff) : TIFFNumberOfStrips(m_tiff);
    for (std::uint32_t piece = 0; piece < pieces; ++piece)
        if (TIFFGetStrileByteCount(m_tiff, piece) == 0)
            return true;
    return false;
}

TiffFile::Page TiffFile::page() const
{
    const std::size_t samples = field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    return {.rows = field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
            .columns = field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
            .samples = samples,
            .bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE),
            .format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT),
            .isPlanar = samples == 1 || field<std::uint16_t>(TIFFTAG_PLANARCONFIG) != PLANARCONFIG_CONTIG};
}

std::vector<std::string> TiffFile::colours() const
{
    std::vector<std::string> names;
    if (field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB)
        names = {"red", "green", "blue"};
    names.resize(page().samples);
    std::uint16_t count = 0;
    const std::uint16_t* extras = nullptr;
    if (TIFFGetField(m_tiff, TIFFTAG_EXTRASAMPLES, &count, &extras) != 0 && count <= names.size())
        for (std::size_t i = 0; i < count; ++i)
            if (extras[i] == EXTRASAMPLE_ASSOCALPHA || extras[i] == EXTRASAMPLE_UNASSALPHA)
                names[names.size() - count + i] = "alpha";
    return names;
}

std::optional<Array> TiffFile::inPlace(std::size_t pages) const
{
    const Page own = page();
    const std::optional<ValueType> type = own.type();
    if (!type || TIFFIsTiled(m_tiff) != 0 || field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE)
        return std::nullopt;
    const std::uint64_t start = TIFFGetStrileOffset(m_tiff, 0);
    std::uint64_t end = start;
    for (std::uint32_t strip = 0; strip < TIFFNumberOfStrips(m_tiff); end += TIFFGetStrileByteCount(m_tiff, strip++))
        if (TIFFGetStrileOffset(m_tiff, strip) != end)
            return std::nullopt;
    const std::size_t needed = elementCount({own.rows, own.columns, own.samples, pages, sizeOf(*type)});
    if (start > m_bytes.view.size() || needed > m_bytes.view.size() - start || (pages == 1 && end - start != needed))
        return std::nullopt;
    return Array(m_bytes.from(start), {needed / sizeOf(*type)}, *type, TIFFIsBigEndian(m_tiff) != 0);
}

void TiffFile::decode(std::span<char> values, const std::function<void()>& poll) const
{
    const Page own = page();
    const bool isTiled = TIFFIsTiled(m_tiff) != 0;
    const std::size_t width = isTiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : own.columns;
    const std::size_t height = isTiled ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                       : std::min<std::size_t>(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), own.rows);
    const std::size_t pixel = (own.isPlanar ? 1 : own.samples) * own.bits / 8;
    if (width == 0 || height == 0)
        fail();
    checkExpansion(elementCount({width, height, pixel}), m_bytes.view.size());
    const auto piece = SharedSpan<char>::allocate(width * height * pixel);
    const auto read = isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;

    std::uint32_t index = 0;
    for (std::size_t plane = 0; plane < (own.isPlanar ? own.samples : 1); ++plane) {
        for (std::size_t top = 0; top < own.rows; top += height) {
            const std::size_t lines = std::min(height, own.rows - top);
            for (std::size_t left = 0; left < own.columns; left += width) {
                poll();
                if (read(m_tiff, index++, piece.data(), tmsize_t(piece.size())) < tmsize_t(lines * width * pixel))
                    fail();
                for (std::size_t i = 0; i < lines; ++i)
                    std::memcpy(values.data() + ((plane * own.rows + top + i) * own.columns + left) * pixel,
                                piece.data() + i * width * pixel, std::min(width, own.columns - left) * pixel);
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
    switch (found.first ? TIFFFieldDataType(TIFFFindField(m_tiff, tag, TIFF_ANY)) : TIFF_NOTYPE) {
    case TIFF_DOUBLE:
        return as(0.0);
    case TIFF_FLOAT:
        return as(0.0F);
    case TIFF_SHORT:
        return as(std::uint16_t());
    case TIFF_LONG:
        return as(std::uint32_t());
    default:
        return {};
    }
}

std::string TiffFile::bytes(std::uint32_t tag) const
{
    const auto [values, count] = list(tag);
    if (!values || TIFFDataWidth(TIFFFieldDataType(TIFFFindField(m_tiff, tag, TIFF_ANY))) != 1)
        return {};
    return {static_cast<const char*>(values), count};
}

std::string TiffFile::text(std::uint32_t tag) const
{
    const std::string whole = bytes(tag);
    return whole.substr(0, whole.find('\0'));
}

} // namespace spectau::io
