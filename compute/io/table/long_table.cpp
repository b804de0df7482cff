#include "io/table/long_table.h"

#include "base/text.h"
#include "io/limits.h"

#include <algorithm>
#include <unordered_map>

namespace spectau::io {
namespace {

/// The distinct labels, in the order in which they first come.
struct Levels {
    std::vector<std::uint32_t> ofRow;
    std::vector<std::uint32_t> firstRows;

    explicit Levels(const Labels& labels)
    {
        std::unordered_map<std::string, std::uint32_t> places;
        for (std::uint32_t row = 0; row < labels.size(); ++row) {
            const auto [place, isNew] = places.emplace(labels[row], std::uint32_t(firstRows.size()));
            if (isNew)
                firstRows.push_back(row);
            ofRow.push_back(place->second);
        }
    }

    [[nodiscard]] bool determine(const Labels& labels) const
    {
        for (std::size_t row = 0; row < ofRow.size(); ++row)
            if (labels[row] != labels[firstRows[ofRow[row]]])
                return false;
        return true;
    }
};

} // namespace

Table widened(const Table& table, std::size_t sample, Input& input)
{
    if (table.columns() != 1)
        throw InputError("a long table has one column of values, and it has {}", table.columns())
            .withRemedy("give the others the role left-out with --roles");
    const Annotation& samples = table.rowAnnotations[sample];
    const Levels rows(table.ids);
    const Levels columns(samples.values);
    const Shape shape{rows.firstRows.size(), columns.firstRows.size()};
    checkExpansion(elementCount({shape[0], shape[1], sizeof(double)}), input.bytes().view.size());

    const std::vector<double> given = table.values.column(0);
    // A list of counts that has no zero leaves its zeros out.
    const bool lacksZeros =
        isOneOf(table.names[0], {"count", "counts", "umi", "umis", "reads"}) && std::ranges::count(given, 0.0) == 0;
    std::vector<double> values(elementCount(shape), lacksZeros ? 0 : missingValue);
    std::vector<bool> isSet(values.size());
    for (std::size_t i = 0; i < given.size(); ++i) {
        const std::size_t cell = rows.ofRow[i] * shape[1] + columns.ofRow[i];
        if (isSet[cell])
            throw InputError("it has more than one row for {} in {}", inQuotes(table.ids[i]),
                             inQuotes(samples.values[i]))
                .withRemedy("merge them, name another column as the sample with --roles, or give --shape plain");
        isSet[cell] = true;
        values[cell] = given[i];
    }
    Table wide{table.idName, table.ids.picked(rows.firstRows), samples.values.picked(columns.firstRows),
               Array(std::move(values), shape)};
    std::vector<std::string> unused;
    for (const Annotation& other : table.rowAnnotations) {
        if (&other == &samples)
            continue;
        if (columns.determine(other.values))
            wide.columnAnnotations.push_back({other.name, other.values.picked(columns.firstRows)});
        else if (rows.determine(other.values))
            wide.rowAnnotations.push_back({other.name, other.values.picked(rows.firstRows)});
        else
            unused.push_back(other.name);
    }
    input.assumptions.push_back({Phrase::format("It has a row for each value, and is turned into {} by {}.",
                                                inQuotes(table.idName), inQuotes(samples.name)),
                                 "shape"});
    if (const std::size_t absent = isSet.size() - given.size(); absent > 0)
        input.tell(done(Phrase::format("{} no row, and so {}.", pluralise(absent, "pair has", "pairs have"),
                                       lacksZeros ? "a count of 0" : "no value")));
    if (!unused.empty())
        input.tell(assumed(
            Phrase::format("The values are those of {}. Left out: {}.", inQuotes(table.names[0]), listed(unused)),
            "roles"));
    return wide;
}

} // namespace spectau::io
