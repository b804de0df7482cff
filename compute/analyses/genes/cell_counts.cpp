#include "analyses/genes/cell_counts.h"

#include "analyses/genes/genes.h"
#include "analyses/genes/significance.h"
#include "base/error.h"
#include "base/text.h"
#include "data/moments.h"

namespace spectau::genes {
namespace {

Sparse asCounts(const Sparse& matrix, Run& run)
{
    float most = 0;
    bool areWhole = true;
    bool hasGaps = false;
    for (const float value : matrix.stored().values) {
        if (value < 0)
            throw InputError("it has negative values, so they have been scaled, and are no counts")
                .withRemedy("open the counts; if the file has them too, --variable chooses them");
        hasGaps |= !std::isfinite(value);
        most = std::max(most, value);
        areWhole &= !(value > std::floor(value));
    }
    const bool areLogarithms = !areWhole && most < 20;
    if (areLogarithms)
        run.tell(assumed("The values are logarithms and not counts. They are taken as ln(1 + x), which is undone.")
                     .inBrief("Logarithms"));
    if (!areLogarithms && !hasGaps)
        return matrix;
    return matrix.mapped([=](std::size_t, double value) {
        const double count = areLogarithms ? std::expm1(value) : value;
        return std::isfinite(count) ? count : 0;
    });
}

} // namespace

Sparse sparseOf(const Array& values)
{
    if (const Sparse* sparse = values.sparse())
        return *sparse;
    std::vector<std::uint64_t> starts{0};
    std::vector<std::uint32_t> indices;
    std::vector<float> entries;
    values.forEachRow({0, values.rows()}, [&](std::size_t, std::span<double> row) {
        for (std::uint32_t j = 0; j < row.size(); ++j) {
            if (std::abs(row[j]) > 0) {
                indices.push_back(j);
                entries.push_back(float(row[j]));
            }
        }
        starts.push_back(indices.size());
    });
    return Sparse({values.columns(), SharedSpan<const std::uint64_t>(std::move(starts)),
                   SharedSpan<const std::uint32_t>(std::move(indices)), SharedSpan<const float>(std::move(entries))});
}

CellCounts CellCounts::of(const Dataset& data, Run& run)
{
    const Table table = withGenesInRows(std::get<Table>(data));
    CellCounts counts{table, asCounts(sparseOf(table.values), run)};
    std::vector<std::uint8_t> isMitochondrial(table.rows());
    for (const Labels& names : {table.ids, counts.geneNames()})
        for (std::size_t i = 0; i < names.size(); ++i)
            isMitochondrial[i] |= isOneOf(names[i].substr(0, 3), {"mt-", "mt:", "mt."}) ? 1 : 0;
    counts.totals = counts.detected = counts.mitochondrial = std::vector<double>(table.columns());
    counts.matrix.forEachEntry([&](std::size_t gene, std::size_t cell, double count) {
        counts.totals[cell] += count;
        counts.detected[cell] += count > 0 ? 1 : 0;
        counts.mitochondrial[cell] += isMitochondrial[gene] * count;
    });
    for (std::size_t cell = 0; cell < table.columns(); ++cell)
        counts.mitochondrial[cell] *= counts.totals[cell] > 0 ? 100 / counts.totals[cell] : 0;
    return counts;
}

std::vector<std::uint32_t> CellCounts::variableGenes(const std::vector<std::uint32_t>& cells, std::size_t count) const
{
    std::vector<double> scales(totals.size());
    for (const std::uint32_t cell : cells)
        scales[cell] = 1e4 / totals[cell];
    std::vector<double> sums(table.rows()), squares = sums, having = sums;
    matrix.forEachEntry([&](std::size_t gene, std::size_t cell, double own) {
        const double value = own * scales[cell];
        sums[gene] += value;
        squares[gene] += value * value;
        having[gene] += value > 0 ? 1 : 0;
    });

    const auto n = double(cells.size());
    std::vector<double> means(sums.size(), missingValue), dispersions = means;
    for (std::size_t i = 0; i < sums.size(); ++i) {
        const double variance = (squares[i] - sums[i] * sums[i] / n) / (n - 1);
        if (having[i] >= leastCellsOfGene && variance > 0) {
            means[i] = std::log1p(sums[i] / n);
            dispersions[i] = std::log(variance * n / sums[i]);
        }
    }
    // Each gene is compared with those of a like mean.
    constexpr std::size_t bins = 20;
    const Moments range = Moments::of(means);
    std::vector<std::vector<std::uint32_t>> binned(bins);
    for (const std::uint32_t i : risingOrderOf(means))
        binned[std::min(std::size_t(bins * (means[i] - range.low) / (range.high - range.low + 1e-12)), bins - 1)]
            .push_back(i);
    std::vector<double> ranks(sums.size(), missingValue);
    for (const std::vector<std::uint32_t>& bin : binned) {
        std::vector<double> own(bin.size());
        std::ranges::transform(bin, own.begin(), [&](std::uint32_t i) { return dispersions[i]; });
        standardise(own, true);
        for (std::size_t at = 0; at < bin.size(); ++at)
            ranks[bin[at]] = bin.size() == 1 ? -1 : -own[at];
    }
    std::vector<std::uint32_t> chosen = risingOrderOf(ranks);
    chosen.resize(std::min(chosen.size(), count));
    std::ranges::sort(chosen);
    return chosen;
}

Array CellCounts::levelsOf(const std::vector<std::uint32_t>& cells, const std::vector<std::uint32_t>& genes) const
{
    return Array(matrix.picked(genes, cells)
                     .mapped([&](std::size_t j, double count) { return levelOf(cells[j], count); })
                     .transposed());
}

Labels CellCounts::geneNames() const
{
    const auto symbols = std::ranges::find_if(table.rowAnnotations, [](const Annotation& each) {
        return isOneOf(each.name, {"symbol", "gene_symbol", "gene_symbols", "gene_name", "feature_name"});
    });
    return symbols == table.rowAnnotations.end() ? table.ids : symbols->values;
}

} // namespace spectau::genes
