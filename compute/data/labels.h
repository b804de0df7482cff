#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spectau {

/// An immutable list of ids or names. Copies share it, and numbers are not turned into text until they are read.
class Labels {
public:
    /// An index for picked() that gives an empty label.
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    Labels() = default;
    Labels(std::vector<std::string> texts);

    /// "1", "2" ... "count".
    [[nodiscard]] static Labels numbered(std::size_t count);
    [[nodiscard]] static Labels ofNumbers(std::vector<std::uint64_t> numbers);
    /// With the digits that read back as the same; NaN is blank.
    [[nodiscard]] static Labels ofValues(std::vector<double> values);

    /// Label i of the result is this list's label indices[i].
    [[nodiscard]] Labels picked(std::vector<std::uint32_t> indices) const;

    [[nodiscard]] std::size_t size() const { return m_size; }
    [[nodiscard]] std::string operator[](std::size_t index) const { return m_text(index); }
    [[nodiscard]] std::optional<std::size_t> find(std::string_view label) const;
    [[nodiscard]] std::vector<std::string> toVector() const;

private:
    Labels(std::size_t size, std::function<std::string(std::size_t)> text);

    std::size_t m_size = 0;
    std::function<std::string(std::size_t)> m_text;
};

} // namespace spectau
