#include "ui/plot/model/selection.h"

#include <algorithm>

namespace spectau::ui {

IndexSet::IndexSet(std::vector<std::uint8_t> flags) : m_flags(std::move(flags)), m_ranges(rangesOf(m_flags))
{
    for (const Range range : m_ranges)
        m_count += range.size();
}

IndexSet IndexSet::unitedWith(const IndexSet& other) const
{
    std::vector<std::uint8_t> flags(std::max(m_flags.size(), other.m_flags.size()));
    for (std::size_t i = 0; i < flags.size(); ++i)
        flags[i] = has(i) || other.has(i) ? 1 : 0;
    return IndexSet(std::move(flags));
}

IndexSet IndexSet::inverted(std::size_t total) const
{
    std::vector<std::uint8_t> flags(total);
    for (std::size_t i = 0; i < total; ++i)
        flags[i] = has(i) ? 0 : 1;
    return IndexSet(std::move(flags));
}

Selection Selection::unitedWith(const Selection& other) const
{
    Selection both;
    for (const Domain domain : {Domain::Rows, Domain::Columns})
        both[domain] = (*this)[domain].unitedWith(other[domain]);
    return both;
}

} // namespace spectau::ui
