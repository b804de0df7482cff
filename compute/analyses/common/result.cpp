#include "analyses/common/result.h"

#include "base/large_arrays.h"
#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace spectau {
namespace {

template <typename Entry>
const Entry& named(const std::vector<Entry>& entries, std::string_view name)
{
    const auto found = std::ranges::find(entries, name, &Entry::name);
    if (found == entries.end())
        throw std::out_of_range(fmt::format("the result has no part named {}", name));
    return *found;
}

template <typename T>
Array matrixOf(std::vector<std::vector<double>> columns, std::size_t rows)
{
    if (std::is_same_v<T, double> && columns.size() == 1)
        return {std::move(columns[0]), {rows, 1}};
    std::vector<T> values;
    reserveLarge(values, columns.size() * rows);
    for (const std::vector<double>& column : columns)
        values.insert(values.end(), column.begin(), column.end());
    return Array(std::move(values), {columns.size(), rows}).reversedAxes();
}

} // namespace

std::vector<std::string> ResultTable::cells(std::size_t row) const
{
    std::vector<std::string> texts{shownIds ? (*shownIds)[row] : table.ids[row]};
    for (const double value : table.values.row(row))
        texts.push_back(readable(value));
    for (const Annotation& annotation : table.rowAnnotations)
        texts.push_back(annotation.values[row]);
    return texts;
}

bool Result::has(std::string_view name) const
{
    return std::ranges::count(tables, name, &ResultTable::name) > 0;
}

const Table& Result::table(std::string_view name) const
{
    return named(tables, name).table;
}

const Array& Result::array(std::string_view name) const
{
    return named(arrays, name).values;
}

TableBuilder::TableBuilder(std::string name, std::string title)
    : m_result{std::move(name), std::move(title), {}, {std::string()}}
{
}

TableBuilder& TableBuilder::ids(std::string name, std::string heading, Labels labels)
{
    m_result.table.idName = std::move(name);
    m_result.table.ids = std::move(labels);
    m_result.headings.front() = std::move(heading);
    return *this;
}

TableBuilder& TableBuilder::column(std::string name, std::string heading, std::vector<double> values)
{
    m_names.push_back(std::move(name));
    m_result.headings.push_back(std::move(heading));
    m_columns.push_back(std::move(values));
    return *this;
}

TableBuilder& TableBuilder::numberedColumns(std::string_view name, std::string_view heading,
                                            std::vector<std::vector<double>> columns)
{
    for (std::size_t i = 0; i < columns.size(); ++i)
        column(fmt::format("{}{}", name, i + 1), fmt::format("{}{}", heading, i + 1), std::move(columns[i]));
    return *this;
}

TableBuilder& TableBuilder::text(std::string name, std::string heading, Labels labels)
{
    m_result.table.rowAnnotations.push_back({std::move(name), std::move(labels)});
    m_textHeadings.push_back(std::move(heading));
    return *this;
}

TableBuilder& TableBuilder::ofWholeNumbers()
{
    m_result.holdsWholeNumbers = true;
    return *this;
}

ResultTable TableBuilder::build(ValueType type)
{
    Table& table = m_result.table;
    if (table.ids.size() == 0 && !m_columns.empty())
        table.ids = Labels::numbered(m_columns[0].size());
    const auto isOfOtherLength = [&](std::size_t length) { return length != table.ids.size(); };
    if (std::ranges::any_of(m_columns, isOfOtherLength, &std::vector<double>::size))
        throw std::logic_error(fmt::format("the columns of the table {} differ in length", m_result.name));
    table.names = std::move(m_names);
    table.values = type == ValueType::F32 ? matrixOf<float>(std::move(m_columns), table.ids.size())
                                          : matrixOf<double>(std::move(m_columns), table.ids.size());
    m_result.headings.insert(m_result.headings.end(), m_textHeadings.begin(), m_textHeadings.end());
    return std::move(m_result);
}

} // namespace spectau
