#include "data/sheet.h"

#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace spectau {
namespace {

using Indices = std::vector<std::uint32_t>;
using Form = std::string (*)(std::string);

/// R turns all but letters and digits into points, and puts an X before a digit.
std::string unmangled(std::string name)
{
    name = toLower(name);
    std::ranges::replace_if(
        name, [](char c) { return c > 0 && !isDigit(c) && (c < 'a' || c > 'z'); }, '.');
    return name.size() > 1 && name[0] == 'x' && (isDigit(name[1]) || name[1] == '.') ? name.substr(1) : name;
}

/// "bam/S1.sorted.bam" and "ENSG00000000003.14" give "S1" and "ENSG00000000003". A plain number keeps its decimals.
std::string stemOf(std::string name)
{
    name.erase(0, name.find_last_of("/\\") + 1);
    if (name.starts_with("ENS") || name.ends_with(".bam") || name.ends_with(".sam"))
        name.resize(std::min({name.size(), name.find('.'), name.find("Aligned")}));
    while (name.ends_with('_'))
        name.pop_back();
    return unmangled(name);
}

/// The row for each name. A looser form is tried only for the names and rows that are left, and only if it is unique.
Indices rowsOf(const std::vector<std::string>& names, const std::vector<std::string>& keys)
{
    Indices rows(names.size(), Labels::none);
    std::vector<bool> isTaken(keys.size());
    for (const Form form : {Form(nullptr), unmangled, stemOf}) {
        std::unordered_map<std::string, std::uint32_t> places;
        for (std::uint32_t row = 0; row < keys.size(); ++row) {
            if (isTaken[row] || keys[row].empty())
                continue;
            const auto [place, isNew] = places.emplace(form ? form(keys[row]) : keys[row], row);
            if (!isNew && form && (place->second == Labels::none || keys[place->second] != keys[row]))
                place->second = Labels::none;
        }
        for (std::size_t i = 0; i < names.size(); ++i) {
            const auto place = rows[i] != Labels::none ? places.end() : places.find(form ? form(names[i]) : names[i]);
            if (place != places.end() && place->second != Labels::none)
                isTaken[rows[i] = place->second] = true;
        }
        if (std::ranges::count(rows, Labels::none) == 0)
            break;
    }
    return rows;
}

} // namespace

Messages Sheet::Join::warnings(const std::string& file, std::string_view noun, std::string_view plural,
                               bool withRows) const
{
    Messages all;
    if (!namesWithoutRow.empty())
        all.push_back({fmt::format("{} has no row for {}: {}.", file, pluralise(namesWithoutRow.size(), noun, plural),
                                   listed(namesWithoutRow, 10))});
    if (!rowsWithoutName.empty() && withRows)
        all.push_back({fmt::format("{} names {} that the data lack: {}.", file,
                                   pluralise(rowsWithoutName.size(), noun, plural), listed(rowsWithoutName, 10))});
    if (!repeated.empty())
        all.push_back({fmt::format("{} has more than one row for {}. The first counts.", file, listed(repeated))});
    return all;
}

Sheet::Join Sheet::joinedTo(const Labels& names) const
{
    const std::vector<std::string> texts = names.toVector();
    Indices best(texts.size(), Labels::none);
    std::size_t key = 0;
    for (std::size_t c = 0;
         c < columns.size() && 10 * std::size_t(std::ranges::count(best, Labels::none)) > best.size() - 1; ++c) {
        Indices rows = rowsOf(texts, columns[c].values.toVector());
        if (std::ranges::count(rows, Labels::none) < std::ranges::count(best, Labels::none)) {
            best = std::move(rows);
            key = c;
        }
    }

    Join join;
    for (std::size_t c = 0; c < columns.size(); ++c)
        if (c != key)
            join.annotations.push_back({columns[c].name, columns[c].values.picked(best)});
    std::unordered_map<std::string, std::uint32_t> used;
    for (std::size_t i = 0; i < texts.size(); ++i) {
        if (best[i] == Labels::none)
            join.namesWithoutRow.push_back(texts[i]);
        else
            used[columns[key].values[best[i]]] = best[i];
    }
    for (std::uint32_t row = 0; row < columns[key].values.size(); ++row) {
        const std::string name = columns[key].values[row];
        if (const auto found = used.find(name); found == used.end())
            join.rowsWithoutName.push_back(name);
        else if (found->second != row)
            join.repeated.push_back(name);
    }
    return join;
}

} // namespace spectau
