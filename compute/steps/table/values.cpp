// Steps that merge rows, normalise quantiles and centre rows.

#include "base/text.h"
#include "data/moments.h"
#include "steps/table/table_steps.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_map>

namespace spectau::steps {
namespace {

using Indices = std::vector<std::uint32_t>;

struct MergeParameters {
    enum class Way : std::uint8_t { Mean, Sum, Highest };
    std::optional<Way> way;

    void describe(Describer& describer)
    {
        describer
            .add(way, {"merge-duplicates", "Merge by", "Make one row of those that have the same id"},
                 {{"mean", "Mean"}, {"sum", "Sum"}, {"highest", "Highest mean"}})
            .unset("none");
    }
    [[nodiscard]] std::string sentence() const
    {
        return way ? fmt::format("Rows with the same id were replaced by {}",
                                 std::array{"their mean", "their sum", "the one of highest mean"}[std::size_t(*way)])
                   : "";
    }
};

using Rows = std::vector<std::vector<double>>;

/// The mean of each column, as it would be without gaps. Probes of one gene differ in level, so the plain mean would
/// jump where one is missing. A cell is modelled as its row's offset plus its column's mean, and the two are fitted in
/// turn.
std::vector<double> meansWithGaps(const Rows& rows)
{
    const std::size_t width = rows[0].size();
    std::vector<double> offsets(rows.size());
    std::vector<double> means(width);
    std::vector<double> cells;
    for (int round = 0; round < 200; ++round) {
        cells.resize(rows.size());
        for (std::size_t j = 0; j < width; ++j) {
            for (std::size_t i = 0; i < rows.size(); ++i)
                cells[i] = rows[i][j] - offsets[i];
            means[j] = Moments::of(cells).mean;
        }
        const std::vector<double> before = offsets;
        cells.resize(width);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            std::ranges::transform(rows[i], means, cells.begin(), std::minus());
            offsets[i] = Moments::of(cells).mean;
        }
        standardise(offsets, false);
        if (std::ranges::equal(offsets, before,
                               [](double a, double b) { return std::abs(a - b) <= 1e-13 * std::abs(a); }))
            break;
    }
    // Counts and intensities must not turn negative.
    if (std::ranges::all_of(rows, [](const std::vector<double>& row) { return Moments::of(row).low >= 0; }))
        std::ranges::replace_if(
            means, [](double mean) { return mean < 0; }, 0);
    return means;
}

/// Empty rows are passed over. A sum that lacks a term is missing.
std::vector<double> combinedRow(const Array& values, const Indices& indices, bool takesMean)
{
    Rows rows;
    bool hasGaps = false;
    for (const std::uint32_t i : indices) {
        std::vector<double> row = values.row(i);
        const auto observed =
            std::size_t(std::ranges::count_if(row, [](double value) { return std::isfinite(value); }));
        hasGaps |= observed > 0 && observed < row.size();
        if (observed > 0)
            rows.push_back(std::move(row));
    }
    if (takesMean && hasGaps && rows.size() > 1)
        return meansWithGaps(rows);
    std::vector<double> sums(values.columns(), rows.empty() ? missingValue : 0);
    for (const std::vector<double>& row : rows)
        std::ranges::transform(sums, row, sums.begin(), std::plus());
    for (double& sum : sums)
        sum /= takesMean ? double(rows.size()) : 1;
    return sums;
}

/// A row with under half as many cells as the fullest has too uncertain a mean to compete.
std::uint32_t highestOf(const Indices& rows, const std::vector<Moments>& moments)
{
    const double fullest = moments[std::ranges::max(rows, {}, [&](std::uint32_t i) { return moments[i].count; })].count;
    return std::ranges::max(rows, {}, [&](std::uint32_t i) {
        return 2 * moments[i].count < fullest ? -HUGE_VAL : std::fmax(moments[i].mean, -HUGE_VAL);
    });
}

Array combinedRows(const Array& values, const std::vector<Indices>& sets, bool takesMean, const StepContext& context)
{
    std::vector<double> cells;
    std::vector<std::uint64_t> starts{0};
    Indices indices;
    std::vector<float> entries;
    for (const Indices& rows : sets) {
        context.poll();
        const std::vector<double> row = combinedRow(values, rows, takesMean);
        if (!values.sparse())
            cells.insert(cells.end(), row.begin(), row.end());
        for (std::uint32_t j = 0; j < row.size() && values.sparse(); ++j) {
            if (row[j] == 0)
                continue;
            indices.push_back(j);
            entries.push_back(float(row[j]));
        }
        starts.push_back(entries.size());
    }
    if (!values.sparse())
        return {std::move(cells), {sets.size(), values.columns()}};
    return Array(
        Sparse({values.columns(), SharedSpan<const std::uint64_t>(std::move(starts)),
                SharedSpan<const std::uint32_t>(std::move(indices)), SharedSpan<const float>(std::move(entries))}));
}

std::optional<Table> mergeDuplicates(const Table& table, const MergeParameters& parameters, Effects& /*effects*/,
                                     const StepContext& context)
{
    std::unordered_map<std::string, std::size_t> places;
    std::vector<Indices> sets;
    for (std::uint32_t i = 0; i < table.rows() && parameters.way; ++i) {
        const std::size_t place =
            table.ids[i].empty() ? sets.size() : places.emplace(table.ids[i], sets.size()).first->second;
        (place == sets.size() ? sets.emplace_back() : sets[place]).push_back(i);
    }
    if (sets.empty() || sets.size() == table.rows())
        return std::nullopt;
    Indices rows(sets.size());
    if (parameters.way != MergeParameters::Way::Highest) {
        std::ranges::transform(sets, rows.begin(), [](const Indices& set) { return set[0]; });
        return table.relabelled(
            rows, combinedRows(table.values, sets, parameters.way == MergeParameters::Way::Mean, context));
    }
    const std::vector<Moments> moments = Moments::ofRows(table.values);
    std::ranges::transform(sets, rows.begin(), [&](const Indices& set) { return highestOf(set, moments); });
    std::ranges::sort(rows);
    return table.picked(rows, evenlySpaced(table.columns()));
}

struct QuantileParameters {
    bool enabled = false;

    void describe(Describer& describer)
    {
        describer.add(enabled, {"quantile", "Quantile normalisation",
                                "Give every column the same distribution: the mean of them all"});
    }
    [[nodiscard]] std::string sentence() const { return enabled ? "The columns were quantile normalised" : ""; }
};

std::optional<Table> normaliseQuantiles(const Table& table, const QuantileParameters& parameters, Effects& /*effects*/,
                                        const StepContext& context)
{
    if (!parameters.enabled)
        return std::nullopt;
    const std::size_t rows = table.rows();
    std::vector<double> values = table.values.reversedAxes().toVector();
    const auto shareOf = [](std::size_t rank, std::size_t count) {
        return count > 1 ? double(rank) / double(count - 1) : 0.5;
    };
    std::vector<double> common(rows);
    double filled = 0;
    for (std::size_t j = 0; j < table.columns(); ++j) {
        context.poll();
        const std::vector<double> sorted = sortedValues(std::span(values).subspan(j * rows, rows));
        filled += sorted.empty() ? 0 : 1;
        for (std::size_t rank = 0; rank < rows && !sorted.empty(); ++rank)
            common[rank] += quantileOfSorted(sorted, shareOf(rank, rows));
    }
    parallelFor(table.columns(), [&](std::size_t j) {
        context.poll();
        const std::span<double> column = std::span(values).subspan(j * rows, rows);
        Indices order = evenlySpaced(rows);
        std::erase_if(order, [&](std::uint32_t i) { return !std::isfinite(column[i]); });
        std::ranges::sort(order, {}, [&](std::uint32_t i) { return column[i]; });
        for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
            double sum = 0;
            for (; end < order.size() && column[order[end]] == column[order[first]]; ++end)
                sum += quantileOfSorted(common, shareOf(end, order.size()));
            for (std::size_t rank = first; rank < end; ++rank)
                column[order[rank]] = sum / (filled * double(end - first));
        }
    });
    Table result = table;
    result.values = Array(std::move(values), {table.columns(), rows}).reversedAxes();
    return result;
}

struct CentreParameters {
    enum class Way : std::uint8_t { Mean, Median, Z };
    std::optional<Way> way;

    void describe(Describer& describer)
    {
        describer
            .add(way,
                 {"centre-rows", "Centre rows by",
                  "Take each row's mean or median from it; z also divides by its standard deviation"},
                 {{"mean", "Mean"}, {"median", "Median"}, {"z", "z-scores"}})
            .unset("none");
    }
    [[nodiscard]] std::string sentence() const
    {
        return way ? fmt::format("Each row was {}", std::array{"centred on its mean", "centred on its median",
                                                               "turned into z-scores"}[std::size_t(*way)])
                   : "";
    }
};

std::optional<Table> centreRows(const Table& table, const CentreParameters& parameters, Effects& effects)
{
    using enum CentreParameters::Way;
    if (!parameters.way)
        return std::nullopt;
    const std::vector<Moments> all = parameters.way == Z ? Moments::ofRows(table.values) : std::vector<Moments>();
    if (const auto flat =
            std::ranges::count_if(all, [](const Moments& moments) { return moments.low == moments.high; });
        flat > 0)
        effects.warnings.push_back(done(Phrase::format(
            "{} z-scores of 0.", pluralise(std::size_t(flat), "constant row gets", "constant rows get"))));
    Table result = table;
    result.values = table.values.mapped([way = *parameters.way](std::span<double> row) {
        if (way != Median)
            return standardise(row, way == Z);
        const double median = quantileOfSorted(sortedValues(row), 0.5);
        for (double& value : row)
            value -= median;
    });
    return result;
}

} // namespace

Step duplicateMerging()
{
    return onGenes(
        Step{"merge-duplicates", "Merge duplicate ids", Kind::Table, {{"merge-duplicates", "mean"}}, true}.with(
            mergeDuplicates));
}

Step quantileNormalising()
{
    return onGenes(
        Step{"quantile", "Quantile normalisation", Kind::Table, {{"quantile", "true"}}}.with(normaliseQuantiles));
}

Step rowCentring()
{
    return onGenes(
        Step{"centre-rows", "Centre or z-score rows", Kind::Table, {{"centre-rows", "mean"}}}.with(centreRows));
}

} // namespace spectau::steps
