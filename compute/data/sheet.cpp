#include "data/sheet.h"

#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace spectau {
namespace {

using Indices = std::vector<std::uint32_t>;
using Form = std::string (*)(std::string);

/// R turns all but letters and digits into points.
std::string unmangled(std::string name)
{
    name = toLower(name);
    std::ranges::replace_if(
        name, [](char c) { return c > 0 && !isDigit(c) && (c < 'a' || c > 'z'); }, '.');
    return name;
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

/// Each text in a looser form, if one is given. R puts an X before every name that starts with a digit, so where some
/// still start with one, an X is the name's own.
std::vector<std::string> inForm(std::vector<std::string> texts, Form form)
{
    if (!form)
        return texts;
    const bool mayBeOfR =
        std::ranges::none_of(texts, [](const std::string& text) { return !text.empty() && isDigit(text[0]); });
    for (std::string& text : texts) {
        text = form(std::move(text));
        if (mayBeOfR && text.size() > 1 && text[0] == 'x' && (isDigit(text[1]) || text[1] == '.'))
            text.erase(0, 1);
    }
    return texts;
}

/// The row for each name. A looser form is tried only for the names and rows that are left, and only if it is unique.
Indices rowsOf(const std::vector<std::string>& names, const std::vector<std::string>& keys)
{
    Indices rows(names.size(), Labels::none);
    std::vector<bool> isTaken(keys.size());
    for (const Form form : {Form(nullptr), unmangled, stemOf}) {
        const std::vector<std::string> looseKeys = inForm(keys, form);
        const std::vector<std::string> looseNames = inForm(names, form);
        std::unordered_map<std::string, std::uint32_t> places;
        for (std::uint32_t row = 0; row < keys.size(); ++row) {
            if (isTaken[row] || keys[row].empty())
                continue;
            const auto [place, isNew] = places.emplace(looseKeys[row], row);
            if (!isNew && form && (place->second == Labels::none || keys[place->second] != keys[row]))
                place->second = Labels::none;
        }
        for (std::size_t i = 0; i < names.size(); ++i) {
            const auto place = rows[i] != Labels::none ? places.end() : places.find(looseNames[i]);
            if (place != places.end() && place->second != Labels::none)
                isTaken[rows[i] = place->second] = true;
        }
        if (std::ranges::count(rows, Labels::none) == 0)
            break;
    }
    return rows;
}

/// As programs and this one's readers call a first column that has no heading.
bool isUnnamed(const Annotation& column)
{
    return isOneOf(column.name, {"", "column 1", "x", "...1", "x1", "unnamed: 0"});
}

bool isHeadedAsId(const Annotation& column)
{
    const std::string name = toLower(column.name);
    return name.ends_with("id") ||
           isOneOf(name, {"name", "sample", "samples", "node", "vertex", "gene", "cell", "barcode", "key"});
}

/// Whole numbers under no heading, or 1, 2, 3 under one that is not of ids.
bool holdsRowNumbers(const Annotation& column)
{
    const bool mayBeSorted = isUnnamed(column);
    const std::int64_t first = column.values.size() == 0 ? -1 : toInteger(column.values[0]).value_or(-1);
    if (first < 0 || (!mayBeSorted && (first > 1 || isHeadedAsId(column))))
        return false;
    for (std::size_t row = 1; row < column.values.size(); ++row)
        if (const auto number = toInteger(column.values[row]);
            !number || (!mayBeSorted && *number != first + std::int64_t(row)))
            return false;
    return true;
}

/// A column that names might be joined on.
struct Key {
    std::size_t column = 0;
    Indices rows;

    [[nodiscard]] std::size_t matches() const { return rows.size() - std::ranges::count(rows, Labels::none); }
};

/// Of the columns that pass, the one with the most names; or the first with nine in ten.
Key bestKey(const std::vector<Annotation>& columns, const std::vector<std::string>& names,
            bool (*passes)(const Annotation&))
{
    Key best{0, Indices(names.size(), Labels::none)};
    for (std::size_t c = 0; c < columns.size() && 10 * best.matches() <= 9 * names.size(); ++c)
        if (passes(columns[c]))
            if (Key key{c, rowsOf(names, columns[c].values.toVector())}; key.matches() > best.matches())
                best = std::move(key);
    return best;
}

/// Row numbers match any names that are small numbers, so a column of ids need not match as many to go before them.
bool goesBeforeRowNumbers(const Key& key, const Key& numbers, const std::vector<Annotation>& columns)
{
    if (key.matches() == 0 || key.matches() > numbers.matches())
        return key.matches() > 0;
    const Annotation& column = columns[key.column];
    const std::vector<std::string> values = column.values.toVector();
    const bool isUnique = std::unordered_set(values.begin(), values.end()).size() == values.size();
    return 2 * key.matches() >= numbers.matches() &&
           (isHeadedAsId(column) || (isUnique && isUnnamed(columns[numbers.column])));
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
        all.push_back(done(fmt::format("{} names {} that the data lack: {}.", file,
                                       pluralise(rowsWithoutName.size(), noun, plural), listed(rowsWithoutName, 10))));
    if (!respelt.empty())
        all.push_back(done(fmt::format("{} spells {} in another way: {}.", file,
                                       pluralise(respelt.size(), noun, plural), listed(respelt, 3))));
    if (!repeated.empty())
        all.push_back({fmt::format("{} has more than one row for {}. The first counts.", file, listed(repeated))});
    if (!guessedKey.empty())
        all.push_back({fmt::format("{} is joined on its column {}, and not on its row numbers. If those are the ids, "
                                   "give them the heading id.",
                                   file, inQuotes(guessedKey))});
    return all;
}

Sheet::Join Sheet::joinedTo(const Labels& names) const
{
    const std::vector<std::string> texts = names.toVector();
    const Key numbers = bestKey(columns, texts, holdsRowNumbers);
    const Key named = bestKey(columns, texts, [](const Annotation& column) { return !holdsRowNumbers(column); });
    const bool isNamed = goesBeforeRowNumbers(named, numbers, columns);
    const auto& [key, best] = isNamed ? named : numbers;

    Join join;
    if (isNamed && numbers.matches() >= named.matches() && !isHeadedAsId(columns[key]))
        join.guessedKey = columns[key].name;
    for (std::size_t c = 0; c < columns.size(); ++c)
        if (c != key && !(c == 0 && isUnnamed(columns[c]) && holdsRowNumbers(columns[c])))
            join.annotations.push_back({columns[c].name, columns[c].values.picked(best)});
    std::unordered_map<std::string, std::uint32_t> used;
    for (std::size_t i = 0; i < texts.size(); ++i) {
        if (best[i] == Labels::none) {
            join.namesWithoutRow.push_back(texts[i]);
            continue;
        }
        const std::string name = columns[key].values[best[i]];
        used[name] = best[i];
        if (name != texts[i])
            join.respelt.push_back(fmt::format("{} for {}", name, texts[i]));
    }
    std::unordered_set<std::string> listedAlready;
    for (std::uint32_t row = 0; row < columns[key].values.size(); ++row) {
        const std::string name = columns[key].values[row];
        const auto found = used.find(name);
        if ((found == used.end() || found->second != row) && listedAlready.insert(name).second)
            (found == used.end() ? join.rowsWithoutName : join.repeated).push_back(name);
    }
    return join;
}

} // namespace spectau
