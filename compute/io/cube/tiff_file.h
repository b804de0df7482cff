#pragma once

#include "io/reader.h"

struct tiff;

namespace spectau::io {

/// A TIFF file in memory, through libtiff, at one of its directories. All of it throws InputError.
class TiffFile {
public:
    /// What one directory holds.
    struct Page {
        std::size_t rows, columns, samples;
        ValueType type;

        bool operator==(const Page&) const = default;
    };

    explicit TiffFile(system::Bytes bytes);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile();

    [[nodiscard]] static bool matches(std::string_view bytes);

    /// Returns false after the last one.
    bool next();
    void rewind();

    /// An overview or a mask.
    [[nodiscard]] bool isAuxiliary() const;
    [[nodiscard]] Page page() const;
    /// Of the whole file.
    [[nodiscard]] std::size_t size() const { return m_bytes.view.size(); }

    /// As rows × columns × samples. Plain strips in one run are used where they lie. With `pages`, so many are taken to
    /// follow each other there as samples, which is how ImageJ stores a stack of over 4 GB.
    [[nodiscard]] std::optional<Array> inPlace(std::size_t pages = 1) const;

    /// Writes each sample's plane after the one before.
    void decode(std::span<char> planes, const std::function<void()>& poll) const;

    /// Of any tag; empty if it is absent.
    [[nodiscard]] std::vector<double> numbers(std::uint32_t tag) const;
    [[nodiscard]] std::string text(std::uint32_t tag) const;

private:
    template <typename T>
    [[nodiscard]] T field(std::uint32_t tag) const;
    [[nodiscard]] std::pair<const void*, std::size_t> list(std::uint32_t tag) const;
    [[noreturn]] void fail() const;

    system::Bytes m_bytes;
    std::uint64_t m_place = 0;
    std::string m_error;
    tiff* m_tiff = nullptr;
};

} // namespace spectau::io
