#pragma once

#include "base/index_list.h"
#include "base/shared_span.h"

#include <array>

namespace spectau::ui {

/// What a dataset has many of. Rows are a table's rows, a cube's pixels, a graph's vertices or a record's samples;
/// columns are a table's columns or a cube's bands.
enum class Domain : std::uint8_t { Rows, Columns };

/// Says which of a dataset's rows or columns each point of a series, or each line of an image or a table, stands for.
struct Link {
    Domain domain = Domain::Rows;
    SharedSpan<const std::uint32_t> items = {}; ///< Empty if they are all there, in order.

    [[nodiscard]] std::size_t item(std::size_t index) const { return items.empty() ? index : items[index]; }
};

/// Some of a dataset's rows, or of its columns. Copies share their storage.
class IndexSet {
public:
    IndexSet() = default;
    /// Not zero where an item is marked. Items past the end are not.
    explicit IndexSet(std::vector<std::uint8_t> flags);

    [[nodiscard]] bool has(std::size_t item) const { return item < m_flags.size() && m_flags[item] != 0; }
    [[nodiscard]] std::size_t count() const { return m_count; }
    [[nodiscard]] std::span<const Range> ranges() const { return m_ranges; }
    /// As a crop step takes them.
    [[nodiscard]] std::string text() const { return textOf({m_ranges.begin(), m_ranges.end()}); }
    [[nodiscard]] IndexSet unitedWith(const IndexSet& other) const;
    /// The others of `total` items.
    [[nodiscard]] IndexSet inverted(std::size_t total) const;

private:
    SharedSpan<const std::uint8_t> m_flags;
    SharedSpan<const Range> m_ranges;
    std::size_t m_count = 0;
};

/// What is selected of one dataset, in all its plots and tables. Rows and columns together are a block.
class Selection {
public:
    Selection() = default;
    Selection(Domain domain, IndexSet marks) { (*this)[domain] = std::move(marks); }

    [[nodiscard]] IndexSet& operator[](Domain domain) { return m_marks[std::size_t(domain)]; }
    [[nodiscard]] const IndexSet& operator[](Domain domain) const { return m_marks[std::size_t(domain)]; }
    [[nodiscard]] bool isEmpty() const { return m_marks[0].count() + m_marks[1].count() == 0; }
    [[nodiscard]] Selection unitedWith(const Selection& other) const;

private:
    std::array<IndexSet, 2> m_marks;
};

} // namespace spectau::ui
