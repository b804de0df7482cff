// The step that corrects counts for how deeply each sample was sequenced.

#include "base/error.h"
#include "base/text.h"
#include "data/moments.h"
#include "steps/table/table_steps.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace spectau::steps {
namespace {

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

/// The sums of a table's observed cells, and the row and column of each missing one.
struct Counts {
    std::vector<double> ofRows;
    std::vector<double> ofColumns;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> gaps;
};

double largestRelativeChange(const std::vector<double>& before, const std::vector<double>& after)
{
    double change = 0;
    for (std::size_t j = 0; j < before.size(); ++j)
        change = std::fmax(change, std::abs(after[j] / before[j] - 1));
    return change;
}

/// What each column would sum to without its gaps. A count is modelled as its gene's share times its column's size, and
/// the two are fitted to the observed cells in turn: the Poisson maximum likelihood.
std::vector<double> completedSums(const Counts& counts)
{
    const auto quotients = [](const std::vector<double>& sums, std::vector<double> divisors) {
        std::ranges::transform(sums, divisors, divisors.begin(),
                               [](double sum, double divisor) { return divisor > 0 ? sum / divisor : 0; });
        return divisors;
    };
    std::vector<double> sizes = counts.ofColumns;
    for (int round = 0; round < 500; ++round) {
        std::vector depthSeen(counts.ofRows.size(), std::reduce(sizes.begin(), sizes.end()));
        for (const auto& [i, j] : counts.gaps)
            depthSeen[i] -= sizes[j];
        const std::vector<double> shares = quotients(counts.ofRows, std::move(depthSeen));
        const double allShares = std::reduce(shares.begin(), shares.end());
        std::vector shareSeen(sizes.size(), 1.0);
        for (const auto& [i, j] : counts.gaps)
            shareSeen[j] -= shares[i] / allShares;
        const std::vector<double> before = std::exchange(sizes, quotients(counts.ofColumns, std::move(shareSeen)));
        if (largestRelativeChange(before, sizes) < 1e-13)
            break;
    }
    return sizes;
}

/// The logarithms of the genes that have no zero, and values in two samples or more. A gap stays NaN.
std::vector<std::vector<double>> logsOfExpressedGenes(const Table& table)
{
    std::vector<std::vector<double>> genes;
    table.values.forEachRow({0, table.rows()}, [&](std::size_t, std::span<double> row) {
        if (std::ranges::count(row, 0.0) > 0 || Moments::of(row).count < double(std::min<std::size_t>(2, row.size())))
            return;
        std::vector<double>& logs = genes.emplace_back(row.size());
        std::ranges::transform(row, logs.begin(), [](double value) { return std::log(value); });
    });
    return genes;
}

/// Each column's median ratio to the genes' geometric means; NaN if it has none of them. A gene's mean is what it would
/// be without gaps, going by the `sizes` of the samples that have it.
std::vector<double> medianRatiosGiven(const std::vector<std::vector<double>>& genes, std::vector<double> sizes)
{
    std::ranges::transform(sizes, sizes.begin(), [](double size) { return std::log(size); });
    standardise(sizes, false);
    std::vector<std::vector<double>> ratios(sizes.size());
    std::vector<double> levels(sizes.size());
    for (const std::vector<double>& logs : genes) {
        std::ranges::transform(logs, sizes, levels.begin(), std::minus());
        const double level = Moments::of(levels).mean;
        for (std::size_t j = 0; j < logs.size(); ++j)
            ratios[j].push_back(std::exp(logs[j] - level));
    }
    parallelFor(sizes.size(), [&](std::size_t j) { sizes[j] = quantileOfSorted(sortedValues(ratios[j]), 0.5); });
    return sizes;
}

/// `sums` are the library sizes.
std::vector<double> medianRatios(const Table& table, const std::vector<double>& sums)
{
    const std::vector<std::vector<double>> genes = logsOfExpressedGenes(table);
    if (genes.empty())
        throw InputError("every gene has a zero, so there are no ratios").withRemedy("choose --library-size cpm");
    // Without gaps the sizes cancel, and the second round only confirms the first.
    std::vector<double> sizes = sums;
    for (int round = 0; round < 50; ++round) {
        const std::vector<double> before = std::exchange(sizes, medianRatiosGiven(genes, sizes));
        if (largestRelativeChange(before, sizes) < 1e-6)
            break;
    }
    for (std::size_t j = 0; j < sizes.size(); ++j)
        if (std::isnan(sizes[j]) && sums[j] > 0)
            throw InputError("column {} has none of the genes with no zero, so it has no ratios",
                             inQuotes(table.names[j]))
                .withRemedy("choose --library-size cpm");
    return sizes;
}

std::optional<Table> scaleLibraries(const Table& table, const LibraryParameters& parameters, Effects& effects)
{
    using enum LibraryParameters::Way;
    if (!parameters.way)
        return std::nullopt;
    const std::vector<double> sums = librarySizesOf(table, "library-size");
    std::vector<double> sizes = sums;
    std::vector<std::string> empty;
    for (std::size_t j = 0; j < sizes.size(); ++j) {
        if (sizes[j] == 0)
            empty.push_back(table.names[j]);
        sizes[j] = sizes[j] == 0 ? 1 : sizes[j] / (parameters.way == Cpm ? 1e6 : 1e4);
    }
    if (!empty.empty())
        effects.warnings.push_back({Phrase::format(
            "{} no counts at all: {}.", pluralise(empty.size(), "column has", "columns have"), listed(empty))});
    const auto change = [divisors = parameters.way == Ratios ? medianRatios(table, sums) : sizes,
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

} // namespace

std::vector<double> librarySizesOf(const Table& table, std::string_view flag)
{
    Counts counts{std::vector<double>(table.rows()), std::vector<double>(table.columns()), {}};
    forEachStored(table.values, [&](std::size_t i, std::size_t j, double value) {
        if (!std::isfinite(value)) {
            counts.gaps.emplace_back(i, j);
            return;
        }
        if (value < 0)
            throw InputError("--{} needs counts, and row {} has {:.6g} in column {}", flag, inQuotes(table.ids[i]),
                             value, inQuotes(table.names[j]));
        counts.ofRows[i] += value;
        counts.ofColumns[j] += value;
    });
    return counts.gaps.empty() ? counts.ofColumns : completedSums(counts);
}

Step librarySizes()
{
    return onGenes(Step{"library-size", "Library sizes", Kind::Table, {{"library-size", "cpm"}}}.with(scaleLibraries));
}

} // namespace spectau::steps
