// Steps that change a table's values.

#include "base/error.h"
#include "base/text.h"
#include "data/moments.h"
#include "steps/table_steps.h"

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

/// Over the observed cells.
std::vector<double> combinedRow(const Array& values, const Indices& rows, bool takesMean)
{
    std::vector<double> sums(values.columns());
    std::vector<double> counts(values.columns());
    for (const std::uint32_t i : rows) {
        const std::vector<double> row = values.row(i);
        for (std::size_t j = 0; j < row.size(); ++j) {
            sums[j] += std::isfinite(row[j]) ? row[j] : 0;
            counts[j] += std::isfinite(row[j]) ? 1 : 0;
        }
    }
    for (std::size_t j = 0; j < sums.size(); ++j)
        sums[j] = counts[j] == 0 ? missingValue : takesMean ? sums[j] / counts[j] : sums[j];
    return sums;
}

Array combinedRows(const Array& values, const std::vector<Indices>& sets, bool takesMean, const Surroundings& around)
{
    std::vector<double> cells;
    std::vector<std::uint64_t> starts{0};
    Indices indices;
    std::vector<float> entries;
    for (const Indices& rows : sets) {
        around.poll();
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
                                     const Surroundings& around)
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
        return table.relabelled(rows,
                                combinedRows(table.values, sets, parameters.way == MergeParameters::Way::Mean, around));
    }
    const std::vector<Moments> moments = Moments::ofRows(table.values);
    std::ranges::transform(sets, rows.begin(), [&](const Indices& set) {
        return std::ranges::max(set, {}, [&](std::uint32_t i) { return std::fmax(moments[i].mean, -HUGE_VAL); });
    });
    std::ranges::sort(rows);
    return table.picked(rows, evenlySpaced(table.columns()));
}

struct LibraryParameters {
    enum class Way : std::uint8_t { Cpm, Ratios, Cells };
    std::optional<Way> way;

    void describe(Describer& describer)
    {
        describer
            .add(way,
                 {"library-size", "Scale by",
                  "Correct counts for how deeply each sample was sequenced. For cells: scale each to 10,000, then take "
                  "ln(1 + x)"},
                 {{"cpm", "Counts per million"}, {"ratios", "Median of ratios"}, {"cells", "Cells: 10⁴ and ln"}})
            .unset("none");
    }
    [[nodiscard]] std::string sentence() const
    {
        return way ? std::array{"Counts were scaled to counts per million",
                                "Each sample was divided by the median of its ratios to the genes' geometric means",
                                "Each cell was scaled to 10,000 counts, and each value x replaced by ln(1 + x)"}
                         [std::size_t(*way)]
                   : "";
    }
};

std::vector<double> medianRatios(const Table& table)
{
    std::vector<std::vector<double>> ratios(table.columns());
    table.values.forEachRow({0, table.rows()}, [&](std::size_t, std::span<double> row) {
        if (!std::ranges::all_of(row, [](double value) { return value > 0 && std::isfinite(value); }))
            return;
        const double logs = std::transform_reduce(row.begin(), row.end(), 0.0, std::plus(),
                                                  [](double value) { return std::log(value); });
        for (std::size_t j = 0; j < row.size(); ++j)
            ratios[j].push_back(row[j] / std::exp(logs / double(row.size())));
    });
    if (ratios[0].empty())
        throw InputError("every gene has a zero or a gap, so there are no ratios; choose --library-size cpm");
    std::vector<double> medians(ratios.size());
    std::ranges::transform(ratios, medians.begin(),
                           [](const std::vector<double>& own) { return quantileOfSorted(sortedValues(own), 0.5); });
    return medians;
}

std::optional<Table> scaleLibraries(const Table& table, const LibraryParameters& parameters, Effects& effects)
{
    using enum LibraryParameters::Way;
    if (!parameters.way)
        return std::nullopt;
    std::vector<double> sizes = countSums(table, "library-size");
    std::vector<std::string> empty;
    for (std::size_t j = 0; j < sizes.size(); ++j) {
        if (sizes[j] == 0)
            empty.push_back(table.names[j]);
        sizes[j] = sizes[j] == 0 ? 1 : sizes[j] / (parameters.way == Cpm ? 1e6 : 1e4);
    }
    if (!empty.empty())
        effects.warnings.push_back({fmt::format("{} no counts at all: {}.",
                                                counted(empty.size(), "column has", "columns have"), listed(empty))});
    const auto change = [divisors = parameters.way == Ratios ? medianRatios(table) : sizes,
                         takesLog = parameters.way == Cells](std::size_t j, double value) {
        return takesLog ? std::log1p(value / divisors[j]) : value / divisors[j];
    };
    Table result = table;
    result.values = table.values.sparse() ? Array(table.values.sparse()->mapped(change))
                                          : table.values.mapped([change](std::span<double> row) {
                                                for (std::size_t j = 0; j < row.size(); ++j)
                                                    row[j] = change(j, row[j]);
                                            });
    return result;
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
                                        const Surroundings& around)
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
        around.poll();
        const std::vector<double> sorted = sortedValues(std::span(values).subspan(j * rows, rows));
        filled += sorted.empty() ? 0 : 1;
        for (std::size_t rank = 0; rank < rows && !sorted.empty(); ++rank)
            common[rank] += quantileOfSorted(sorted, shareOf(rank, rows));
    }
    parallelFor(table.columns(), [&](std::size_t j) {
        around.poll();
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

struct ImputeParameters {
    enum class Way : std::uint8_t { Neighbours, Mean };
    std::optional<Way> way;

    void describe(Describer& describer)
    {
        describer
            .add(way, {"impute", "Fill with", "Fill in missing cells. No analysis needs that"},
                 {{"knn", "10 nearest genes"}, {"mean", "The row's mean"}})
            .unset("none");
    }
    [[nodiscard]] std::string sentence() const
    {
        return way ? fmt::format("Missing cells were filled with the mean of {}",
                                 way == Way::Mean ? "their row" : "the 10 nearest rows that had them")
                   : "";
    }
};

/// Distances are mean squared differences over the cells that both rows have. `columns` has one column after another.
SPECTAU_VECTORISED void fillFromNeighbours(std::span<double> row, const std::vector<double>& columns, std::size_t rows)
{
    constexpr std::size_t wanted = 10;
    std::vector<double> distances(rows);
    std::vector<double> shared(rows);
    for (std::size_t j = 0; j < row.size(); ++j) {
        const double own = row[j];
        const double* others = &columns[j * rows];
        for (std::size_t i = 0; i < (std::isfinite(own) ? rows : 0); ++i) {
            const double square = (others[i] - own) * (others[i] - own);
            distances[i] += square == square ? square : 0;
            shared[i] += square == square ? 1 : 0;
        }
    }
    std::vector<std::pair<double, std::size_t>> nearest;
    for (std::size_t i = 0; i < rows; ++i)
        if (shared[i] > 0)
            nearest.emplace_back(distances[i] / shared[i], i);
    std::size_t sorted = 0;
    for (std::size_t j = 0; j < row.size(); ++j) {
        double sum = 0;
        std::size_t count = 0;
        for (std::size_t rank = 0; rank < nearest.size() && count < wanted && !std::isfinite(row[j]); ++rank) {
            if (rank == sorted) {
                sorted = std::min(nearest.size(), 4 * (sorted + wanted));
                std::partial_sort(nearest.begin() + std::ptrdiff_t(rank), nearest.begin() + std::ptrdiff_t(sorted),
                                  nearest.end());
            }
            const double value = columns[j * rows + nearest[rank].second];
            sum += std::isfinite(value) ? value : 0;
            count += std::isfinite(value) ? 1 : 0;
        }
        row[j] = count > 0 ? sum / double(count) : row[j];
    }
}

std::optional<Table> impute(const Table& table, const ImputeParameters& parameters, Effects& effects,
                            const Surroundings& around)
{
    if (!parameters.way)
        return std::nullopt;
    const std::vector<Moments> moments = Moments::ofRows(table.values);
    Indices gapped = evenlySpaced(table.rows());
    std::erase_if(gapped, [&](std::uint32_t i) { return moments[i].count == double(table.columns()); });
    if (gapped.empty())
        return std::nullopt;
    std::vector<double> values = table.values.toVector();
    const auto gaps = [&] {
        return std::size_t(std::ranges::count_if(values, [](double value) { return !std::isfinite(value); }));
    };
    const std::size_t before = gaps();
    const bool takesMean = parameters.way == ImputeParameters::Way::Mean;
    const std::vector<double> columns = takesMean ? std::vector<double>() : table.values.reversedAxes().toVector();
    Pieces(gapped.size(), values.size()).forEach([&](std::size_t, Range range) {
        for (const std::uint32_t i : std::span(gapped).subspan(range.begin, range.size())) {
            around.poll();
            const std::span<double> row = std::span(values).subspan(i * table.columns(), table.columns());
            if (takesMean)
                std::ranges::replace_if(
                    row, [](double value) { return !std::isfinite(value); }, moments[i].mean);
            else
                fillFromNeighbours(row, columns, table.rows());
        }
    });
    const std::size_t left = gaps();
    effects.facts.push_back({"imputed", "Cells filled", std::int64_t(before - left)});
    if (left > 0)
        effects.warnings.push_back({fmt::format("{} nothing to be filled from, as in an empty row.",
                                                counted(left, "missing cell has", "missing cells have"))});
    Table result = table;
    result.values = Array(std::move(values), table.values.shape());
    return result;
}

struct CentreParameters {
    enum class Way : std::uint8_t { Mean, Median, Z };
    std::optional<Way> way;

    void describe(Describer& describer)
    {
        describer
            .add(way,
                 {"centre-rows", "By",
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
        effects.warnings.push_back(
            {fmt::format("{} z-scores of 0.", counted(std::size_t(flat), "constant row gets", "constant rows get"))});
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

std::vector<double> countSums(const Table& table, std::string_view flag)
{
    std::vector<double> sums(table.columns());
    forEachStored(table.values, [&](std::size_t i, std::size_t j, double value) {
        if (value < 0)
            throw InputError("--{} needs counts, and row {} has {:.6g} in column {}", flag, inQuotes(table.ids[i]),
                             value, inQuotes(table.names[j]));
        sums[j] += std::isfinite(value) ? value : 0;
    });
    return sums;
}

Step duplicateMerging()
{
    return Step{"merge-duplicates", "Merge duplicate ids", Kind::Table, {{"merge-duplicates", "mean"}}, true}.with(
        mergeDuplicates);
}

Step librarySizes()
{
    return Step{"library-size", "Library sizes", Kind::Table, {{"library-size", "cpm"}}}.with(scaleLibraries);
}

Step quantileNormalising()
{
    return Step{"quantile", "Quantile normalisation", Kind::Table, {{"quantile", "true"}}}.with(normaliseQuantiles);
}

Step imputation()
{
    return Step{"impute", "Impute missing cells", Kind::Table, {{"impute", "knn"}}}.with(impute);
}

Step rowCentring()
{
    return Step{"centre-rows", "Centre or z-score rows", Kind::Table, {{"centre-rows", "mean"}}}.with(centreRows);
}

} // namespace spectau::steps
