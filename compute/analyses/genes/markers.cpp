#include "analyses/genes/markers.h"

#include "analyses/common/plausibility.h"
#include "analyses/genes/genes.h"
#include "analyses/genes/significance.h"
#include "base/error.h"
#include "base/index_list.h"
#include "base/text.h"
#include "data/moments.h"
#include "numerics/matrix.h"

#include <bit>
#include <numbers>

namespace spectau::genes {
namespace {

using numerics::ArrayXd, numerics::ArrayXXd, numerics::Index;

constexpr std::size_t mostMarkers = 200;

/// Of each gene in each group.
struct RankTests {
    ArrayXXd z, sums, having; ///< The sums are of ln(1 + x).
    ArrayXd sizes;

    RankTests(const CellCounts& counts, const Groups& groups, const Run& run)
        : z(ArrayXXd::Zero(std::ssize(groups.names), Index(counts.table.rows()))), sums(z), having(z),
          sizes(ArrayXd::Zero(z.rows()))
    {
        for (const std::uint32_t group : groups.of)
            if (group != Groups::none)
                ++sizes(group);
        const CompressedRows& byGene = counts.matrix.byRows();
        Pieces(byGene.rows(), 1 + 16 * byGene.values.size() / byGene.rows()).forEach([&](std::size_t, Range range) {
            // The bits of positive floats rise with their values, so one word holds a value and its group.
            std::vector<std::uint64_t> keys;
            for (std::size_t gene = range.begin; gene < range.end; ++gene) {
                run.throwIfCancelled();
                keys.clear();
                for (std::size_t e = byGene.starts[gene]; e < byGene.starts[gene + 1]; ++e) {
                    const std::uint32_t cell = byGene.indices[e];
                    const auto scaled = float(byGene.values[e] * 1e4 / counts.totals[cell]);
                    if (groups.of[cell] != Groups::none && scaled > 0)
                        keys.push_back(std::uint64_t(std::bit_cast<std::uint32_t>(scaled)) << 32 | groups.of[cell]);
                }
                std::ranges::sort(keys);
                test(Index(gene), keys);
            }
        });
    }

    void test(Index gene, const std::vector<std::uint64_t>& keys)
    {
        const double all = sizes.sum();
        const double zeros = all - double(keys.size());
        double ties = zeros * zeros * zeros - zeros;
        ArrayXd ranks = ArrayXd::Zero(sizes.size());
        for (std::size_t begin = 0, end = 0; begin < keys.size(); begin = end) {
            while (end < keys.size() && keys[end] >> 32 == keys[begin] >> 32)
                ++end;
            const auto tied = double(end - begin);
            ties += tied * tied * tied - tied;
            const double level = std::log1p(std::bit_cast<float>(std::uint32_t(keys[begin] >> 32)));
            for (std::size_t at = begin; at < end; ++at) {
                const auto group = Index(std::uint32_t(keys[at]));
                ranks(group) += zeros + double(begin + end + 1) / 2;
                sums(group, gene) += level;
                ++having(group, gene);
            }
        }
        ranks += (sizes - having.col(gene)) * (zeros + 1) / 2;
        const ArrayXd variances = sizes * (all - sizes) / 12 * (all + 1 - ties / (all * (all - 1)));
        z.col(gene) = (ranks - sizes * (all + 1) / 2) / variances.sqrt();
        if (double(keys.size()) < leastCellsOfGene)
            z.col(gene) = missingValue;
    }

    /// The mean of `sums` or `having` in a group, and in the others.
    [[nodiscard]] std::pair<double, double> meansOf(const ArrayXXd& totals, Index group, Index gene) const
    {
        return {totals(group, gene) / sizes(group),
                (totals.col(gene).sum() - totals(group, gene)) / (sizes.sum() - sizes(group))};
    }
};

ResultTable tableOfDots(const char* name, const char* title, const RankTests& tests, const ArrayXXd& totals,
                        const Labels& genes, const std::vector<std::uint32_t>& shown, const Groups& groups)
{
    TableBuilder builder(name, title);
    builder.ids("gene", "Gene", genes.picked(shown));
    for (Index g = 0; g < totals.rows(); ++g) {
        std::vector<double> means(shown.size());
        std::ranges::transform(shown, means.begin(),
                               [&](std::uint32_t gene) { return totals(g, gene) / tests.sizes(g); });
        builder.column(groups.names[std::size_t(g)], groups.names[std::size_t(g)], std::move(means));
    }
    return builder.build();
}

struct MarkerParameters {
    std::string groups;
    std::string cells;

    void describe(Describer& describer)
    {
        describer.add(groups, {"groups", "Groups", "An annotation of the cells, such as their types"})
            .unset("none")
            .naming = Parameter::Naming::SampleAnnotation;
        describer.add(cells, {"cells", "Cells", "Their positions from 1, such as 1-100,205, against all the others"})
            .unset("none");
    }

    [[nodiscard]] Groups groupsIn(const Table& table) const
    {
        if (!groups.empty())
            return Groups::from(annotationNamed(table.columnAnnotations, groups, "groups"));
        if (cells.empty())
            throw UsageError("markers needs --groups or --cells");
        Groups made{"cells", {"selected", "others"}, std::vector<std::uint32_t>(table.columns(), 1)};
        for (const std::uint32_t cell : indicesOf(rangesIn(cells, table.columns(), "cells")))
            made.of[cell] = 0;
        return made;
    }
};

Result findMarkers(const Dataset& data, const MarkerParameters& parameters, Run& run)
{
    const Groups groups = parameters.groupsIn(withGenesInRows(std::get<Table>(data)));
    if (groups.names.size() < 2 || groups.names.size() > 1000 || std::ranges::count(groups.of, 1U) == 0)
        throw InputError("markers need from 2 to 1,000 groups of cells, which {} does not give",
                         inQuotes(groups.title));
    run.devices().creditHost();
    Result result{{{"groups", "Groups", std::int64_t(groups.names.size())}}, {}};
    addMarkers(result, CellCounts::of(data, run), groups, run);
    return result;
}

} // namespace

void addMarkers(Result& result, const CellCounts& counts, const Groups& groups, Run& run)
{
    const RankTests tests(counts, groups, run);
    const std::size_t dotsOfGroup = std::clamp<std::size_t>(40 / groups.names.size(), 1, 10);
    std::vector<std::uint32_t> owners, genes, shown;
    std::vector<double> changes, pValues, rates, scores, sharesIn, sharesOut, positions;
    for (Index g = 0; g < tests.z.rows(); ++g) {
        std::vector<double> falling(counts.table.rows()), p = falling;
        for (std::size_t i = 0; i < p.size(); ++i) {
            falling[i] = -tests.z(g, Index(i));
            p[i] = std::erfc(std::abs(falling[i]) / std::numbers::sqrt2);
        }
        const std::vector<double> adjusted = discoveryRatesOf(p);
        const std::size_t listedBefore = genes.size();
        const std::size_t shownBefore = shown.size();
        for (const std::uint32_t gene : risingOrderOf(falling)) {
            if (falling[gene] >= 0 || adjusted[gene] > usualFdr || genes.size() == listedBefore + mostMarkers)
                break;
            const auto [within, without] = tests.meansOf(tests.sums, g, gene);
            const auto [shareIn, shareOut] = tests.meansOf(tests.having, g, gene);
            owners.push_back(std::uint32_t(g));
            genes.push_back(gene);
            changes.push_back(std::log2((std::expm1(within) + 1e-9) / (std::expm1(without) + 1e-9)));
            pValues.push_back(p[gene]);
            rates.push_back(adjusted[gene]);
            scores.push_back(-falling[gene]);
            sharesIn.push_back(shareIn);
            sharesOut.push_back(shareOut);
            positions.push_back(gene + 1);
            // A gene that every cell has, such as a ribosomal one, can rank high and still tell no type.
            if (shown.size() < shownBefore + dotsOfGroup && changes.back() >= 1 && std::ranges::count(shown, gene) == 0)
                shown.push_back(gene);
        }
    }
    const Labels names = counts.geneNames();
    const ArrayXd detected = tests.having.colwise().sum();
    result.summary.push_back({"markers", "Markers", std::int64_t(genes.size())});
    result.tables.push_back(TableBuilder("markers", "Markers")
                                .ids("cluster", "Cluster", Labels(groups.names).picked(owners))
                                .column("log2fc", "log2 fold change", changes)
                                .column("p", "p", pValues)
                                .column("fdr", "FDR", rates)
                                .column("z", "z", scores)
                                .column("share", "Share of its cells", sharesIn)
                                .column("share_of_others", "Share of the others", sharesOut)
                                .column("position", "Gene's position", positions)
                                .text("gene", "Gene", names.picked(genes))
                                .build());
    result.tables.push_back(TableBuilder("genes", "Genes")
                                .ids("id", "Gene", counts.table.ids)
                                .column("cells", "Cells that have it", {detected.begin(), detected.end()})
                                .build());
    result.tables.push_back(
        tableOfDots("marker_means", "Markers' mean ln(1 + x)", tests, tests.sums, names, shown, groups));
    result.tables.push_back(
        tableOfDots("marker_shares", "Shares of cells with each marker", tests, tests.having, names, shown, groups));
}

void writeMarkerMethods(Methods& methods)
{
    methods.add(
        fmt::format("Markers were the genes, up to {} for each group, that were higher than in all other cells by "
                    "Wilcoxon's rank-sum test with a correction for ties, at a false discovery rate of {}",
                    mostMarkers, usualFdr));
}

Analysis markerGenes()
{
    const auto write = [](Methods& methods, const Settings&, const Summary&) {
        methods.add("Each cell was scaled to 10,000 counts, and each value x replaced by ln(1 + x)");
        writeMarkerMethods(methods);
    };
    const auto check = [](const Dataset&, const Settings&, const Result& result) {
        plausibility::requireAll("a share of cells", result.table("markers").column("share"), 0, 1);
    };
    return Analysis{.name = "markers",
                    .title = "Marker genes",
                    .method =
                        "The genes that are higher in a group of single cells than in the others, by Wilcoxon's test.",
                    .kinds = {Kind::Table},
                    .gives = "The table markers has each group's genes, with their log2fc, p and fdr.",
                    .writeMethods = write,
                    .check = check,
                    .goals = {{"Find the markers of groups of cells"}},
                    .resultTitle = [](const Settings&) { return std::string("Markers"); },
                    .suits = mayHoldCells,
                    .scalesCounts = true}
        .with(findMarkers);
}

} // namespace spectau::genes
