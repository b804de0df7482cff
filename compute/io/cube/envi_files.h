#pragma once

#include "io/cube/envi_header.h"
#include "io/reader.h"

/// Telling an ENVI header, and pairing it with its data file.
namespace spectau::io {

/// The text of an ENVI header, or of ESRI's form of it in ENVI's words. Nothing if the bytes are neither. A file that
/// `isNamedAsOne` may lack the first line.
[[nodiscard]] std::optional<TextFile> asEnviHeader(const system::Bytes& bytes, const Input& input, bool isNamedAsOne);

/// The header of the input, taken as raw data. It becomes a partner.
[[nodiscard]] std::optional<TextFile> enviHeaderOfData(const Input& input);

/// The header x.hdr or x.tif.hdr beside x.tif, whatever it describes.
[[nodiscard]] std::optional<std::filesystem::path> enviHeaderBeside(const std::filesystem::path& data);

/// The files that may hold the values of a header, the likeliest first. Those with an ending that is not usual for
/// them must have the size that it describes.
[[nodiscard]] std::vector<std::filesystem::path> enviDataFiles(const std::filesystem::path& path,
                                                               const EnviHeader& header);

/// Whether the values are in a TIFF file or another image, and not raw.
[[nodiscard]] bool describesImageFile(const EnviHeader& header);

/// How the raw values lie in their file. All of it throws InputError if the header lacks a key or has a wrong value.
class EnviLayout {
public:
    explicit EnviLayout(const EnviHeader& header);

    /// That of the whole file.
    [[nodiscard]] std::size_t size() const;
    /// As rows × columns × bands. The data must have that size or more.
    [[nodiscard]] Array arrayOf(const system::Bytes& data) const;

    std::size_t rows, columns, bands;

private:
    /// Bytes that are no values, before and after each frame.
    using Padding = std::array<std::size_t, 2>;

    [[nodiscard]] std::size_t minorFrameSize() const;
    [[nodiscard]] std::size_t majorFrameSize() const;

    ValueType m_type;
    bool m_isBigEndian;
    std::size_t m_offset;
    Shape m_stored;                   ///< Major frames × minor frames × values.
    std::vector<std::size_t> m_order; ///< Which of those are the rows, the columns and the bands.
    Padding m_major, m_minor;
};

} // namespace spectau::io
