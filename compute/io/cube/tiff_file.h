#pragma once

#include "io/reader.h"

struct tiff;

namespace spectau::io {

enum TiffTag : std::uint16_t {
    ImageDescription = 270,
    PixelScale = 33550,
    TiePoints = 33922,
    Transformation = 34264,
    GeoKeys = 34735,
    GeoNumbers = 34736,
    GeoText = 34737,
    GdalMetadata = 42112,
    GdalNoData = 42113,
    ImageJCounts = 50838,
    ImageJMetadata = 50839,
    Wavelengths = 65000,
};

/// A TIFF file in memory, through libtiff, at one of its directories. All of it throws InputError.
class TiffFile {
public:
    /// What one directory holds.
    struct Page {
        std::size_t rows, columns, samples;
        unsigned bits, format; ///< Of a sample, as their tags have them.
        bool isPlanar;         ///< Each sample has a plane of its own.

        /// Nothing unless a sample is a real number of whole bytes.
        [[nodiscard]] std::optional<ValueType> type() const;
        bool operator==(const Page&) const = default;
    };

    explicit TiffFile(system::Bytes bytes);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile();

    /// Returns false after the last one.
    bool next();
    /// Counting from 0.
    void goTo(std::size_t directory);
    /// Where the directory lies in the file.
    [[nodiscard]] std::uint64_t offset() const;

    /// An overview or a mask.
    [[nodiscard]] bool isAuxiliary() const;
    [[nodiscard]] bool isMask() const;
    /// It has luminance and chrominance, as JPEG stores colours.
    [[nodiscard]] bool isPhotograph() const;
    /// Some of its strips or tiles were never written.
    [[nodiscard]] bool isSparse() const;
    [[nodiscard]] Page page() const;
    /// For each sample: "red", "green", "blue", "alpha" or nothing.
    [[nodiscard]] std::vector<std::string> colours() const;

    /// The values as they are stored, on one axis, if they are plain strips in one run. So many pages are taken to
    /// follow each other there, which is how ImageJ stores a stack of over 4 GB.
    [[nodiscard]] std::optional<Array> inPlace(std::size_t pages) const;

    /// Writes the values in the order that inPlace() has them. The page must have a type.
    void decode(std::span<char> values, const std::function<void()>& poll) const;

    /// Of any tag; empty if it is absent.
    [[nodiscard]] std::vector<double> numbers(std::uint32_t tag) const;
    [[nodiscard]] std::string text(std::uint32_t tag) const;
    [[nodiscard]] std::string bytes(std::uint32_t tag) const;

private:
    template <typename T>
    [[nodiscard]] T field(std::uint32_t tag) const;
    [[nodiscard]] std::pair<const void*, std::size_t> list(std::uint32_t tag) const;
    [[noreturn]] void fail() const;

    system::Bytes m_bytes;
    std::uint64_t m_place = 0;
    std::size_t m_directory = 0;
    std::string m_error;
    tiff* m_tiff = nullptr;
};

} // namespace spectau::io
