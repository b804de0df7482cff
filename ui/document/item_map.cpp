#include "ui/document/item_map.h"

#include <algorithm>

namespace spectau::ui {
namespace {

using Items = std::vector<std::uint32_t>;

/// Each name with its annotations, which tell most namesakes apart. Only those that both sides have are taken.
std::vector<std::string> keysOf(const Labels& names, const std::vector<Annotation>& own,
                                const std::vector<Annotation>& others)
{
    std::vector<std::string> keys = names.toVector();
    for (const Annotation& annotation : own)
        if (std::ranges::count(others, annotation.name, &Annotation::name) > 0)
            for (std::size_t i = 0; i < keys.size(); ++i)
                (keys[i] += '\n') += annotation.values[i];
    return keys;
}

/// The earliest places at which `part` is found in `whole`, in its order.
template <typename Iterator>
Items earliestPlaces(Iterator whole, Iterator wholeEnd, Iterator part, Iterator partEnd)
{
    Items places;
    for (Iterator next = whole; part != partEnd; ++part) {
        next = std::find(next, wholeEnd, *part);
        places.push_back(next == wholeEnd ? Labels::none : std::uint32_t(next++ - whole));
    }
    return places;
}

/// Steps keep the order of what they keep. A place is certain if the earliest and the latest match agree on it.
Items placesIn(const std::vector<std::string>& whole, const std::vector<std::string>& part)
{
    Items places = earliestPlaces(whole.begin(), whole.end(), part.begin(), part.end());
    const Items fromEnd = earliestPlaces(whole.rbegin(), whole.rend(), part.rbegin(), part.rend());
    for (std::size_t i = 0; i < places.size(); ++i)
        if (std::size_t{places[i]} + fromEnd[places.size() - 1 - i] + 1 != whole.size())
            places[i] = Labels::none;
    return places;
}

} // namespace

ItemMap::ItemMap(const Table& dataset, const Table& result)
{
    if (result.rows() != dataset.rows())
        m_items[std::size_t(Domain::Rows)] =
            placesIn(keysOf(dataset.ids, dataset.rowAnnotations, result.rowAnnotations),
                     keysOf(result.ids, result.rowAnnotations, dataset.rowAnnotations));
    if (result.columns() != dataset.columns())
        m_items[std::size_t(Domain::Columns)] = placesIn(dataset.names.toVector(), result.names.toVector());
}

Selection ItemMap::inResult(const Selection& ofDataset) const
{
    Selection selection = ofDataset;
    for (const Domain domain : {Domain::Rows, Domain::Columns}) {
        const std::optional<Items>& items = m_items[std::size_t(domain)];
        if (!items)
            continue;
        std::vector<std::uint8_t> flags(items->size());
        std::ranges::transform(*items, flags.begin(), [&](std::uint32_t item) { return ofDataset[domain].has(item); });
        selection[domain] = IndexSet(std::move(flags));
    }
    return selection;
}

Selection ItemMap::inDataset(const Selection& ofResult) const
{
    Selection selection = ofResult;
    for (const Domain domain : {Domain::Rows, Domain::Columns}) {
        const std::optional<Items>& items = m_items[std::size_t(domain)];
        if (!items)
            continue;
        std::vector<std::uint8_t> flags;
        for (std::size_t i = 0; i < items->size(); ++i) {
            if (const std::uint32_t item = (*items)[i]; item != Labels::none && ofResult[domain].has(i)) {
                flags.resize(std::size_t{item} + 1);
                flags[item] = 1;
            }
        }
        selection[domain] = IndexSet(std::move(flags));
    }
    return selection;
}

} // namespace spectau::ui
