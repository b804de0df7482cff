// From the counts of single cells to their clusters, a map of them, and their markers.

#include "analyses/common/plausibility.h"
#include "analyses/genes/genes.h"
#include "analyses/genes/markers.h"
#include "analyses/genes/neighbours.h"
#include "analyses/genes/umap.h"
#include "analyses/graph/algorithms.h"
#include "analyses/pca/pca.h"
#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "data/moments.h"

#include <numeric>

namespace spectau::genes {
namespace {

struct CellParameters {
    double resolution = 1;
    std::optional<std::int64_t> leastGenes;
    std::optional<std::int64_t> mostGenes;
    std::optional<double> mostMitochondrial;
    std::int64_t variableGenes = 2000;
    std::int64_t components = 50;
    std::int64_t neighbours = 15;
    std::int64_t seed = 1;

    void describe(Describer& describer)
    {
        describer.add(resolution, {"resolution", "Resolution", "Of the Leiden clusters. A higher one gives more"})
            .between(0, 1000);
        describer
            .add(leastGenes,
                 {"min-genes", "Genes, at least",
                  "Leave out cells with fewer. By default 200, or a quarter of a usual cell's if that is less"})
            .range(1, 1e9)
            .unset("automatic");
        describer.add(mostGenes, {"max-genes", "Genes, at most", "Leave out cells with more, which may be two"})
            .range(1, 1e9)
            .unset("any");
        describer
            .add(mostMitochondrial, {"max-mitochondrial", "Mitochondrial, at most (%)",
                                     "Leave out cells with more of their counts in MT- genes. By default five robust "
                                     "deviations over the median, and at least 10"})
            .range(0, 100)
            .unset("automatic");
        describer
            .add(variableGenes, {"variable-genes", "Variable genes",
                                 "So many, of those that vary most for their mean, place the cells"})
            .range(2, 1e9)
            .advanced();
        describer
            .add(components, {"components", "Components", "The principal components in which neighbours are sought"})
            .range(2, 1000)
            .advanced();
        describer.add(neighbours, {"neighbours", "Neighbours", "Of each cell, with itself"}).range(3, 200).advanced();
        describer.add(seed, {"seed", "Seed", "Of the clusters and the map"}).range(0, 2e9).advanced();
    }
};

/// The genes of the cell that has the median molecule. Empty droplets, however many, hardly count.
double usualGenesOf(const CellCounts& counts)
{
    std::vector<std::uint32_t> order = evenlySpaced(counts.totals.size());
    std::ranges::sort(order, {}, [&](std::uint32_t cell) { return counts.detected[cell]; });
    double left = std::reduce(counts.totals.begin(), counts.totals.end()) / 2;
    for (const std::uint32_t cell : order)
        if (left -= counts.totals[cell]; left <= 0)
            return counts.detected[cell];
    return 0;
}

/// Adds its limits to the summary.
std::vector<std::uint32_t> cellsThatPass(const CellCounts& counts, const CellParameters& parameters, Summary& summary,
                                         Run& run)
{
    const std::int64_t least =
        parameters.leastGenes.value_or(std::clamp<std::int64_t>(std::int64_t(usualGenesOf(counts) / 4), 1, 200));
    std::vector<std::uint32_t> cells = evenlySpaced(counts.totals.size());
    const std::size_t byGenes = std::erase_if(cells, [&](std::uint32_t cell) {
        return counts.detected[cell] < double(least) ||
               counts.detected[cell] > double(parameters.mostGenes.value_or(INT64_MAX));
    });
    std::vector<double> shares(cells.size());
    std::ranges::transform(cells, shares.begin(), [&](std::uint32_t cell) { return counts.mitochondrial[cell]; });
    const double median = quantileOfSorted(sortedValues(shares), 0.5);
    for (double& share : shares)
        share = std::abs(share - median);
    const double most = parameters.mostMitochondrial.value_or(
        std::fmax(10, std::ceil(median + 5 * 1.4826 * quantileOfSorted(sortedValues(shares), 0.5))));
    const std::size_t byShare =
        std::erase_if(cells, [&](std::uint32_t cell) { return counts.mitochondrial[cell] > most; });
    if (counts.totals.size() < 20)
        throw InputError("it has only {}, too few to be clustered", pluralise(counts.totals.size(), "cell"))
            .withRemedy("if its rows are the cells, give --transpose");
    if (cells.size() < 20)
        throw InputError("only {} of its {} pass the filters, too few to be clustered", cells.size(),
                         pluralise(counts.totals.size(), "cell"))
            .withRemedy("widen --min-genes and --max-mitochondrial");
    if (byGenes + byShare > 0)
        run.tell(
            done(Phrase::format("Left out {} for the number of genes, and {} for over {:g}% of mitochondrial counts.",
                                pluralise(byGenes, "cell"), grouped(byShare), most),
                 "min-genes"));
    summary.insert(summary.end(), {{"cells", "Cells", std::int64_t(cells.size())},
                                   {"left_out", "Left out", std::int64_t(byGenes + byShare)},
                                   {"min_genes", "", least},
                                   {"max_mitochondrial", "", most}});
    return cells;
}

/// Cells by components.
Array componentsOfCells(const CellCounts& counts, const std::vector<std::uint32_t>& cells,
                        const CellParameters& parameters, Summary& summary, Run run)
{
    const std::vector<std::uint32_t> genes = counts.variableGenes(cells, std::size_t(parameters.variableGenes));
    if (genes.size() < 3)
        throw InputError("only {} among its cells", pluralise(genes.size(), "gene varies", "genes vary"));
    const std::int64_t count =
        std::min({parameters.components, std::int64_t(genes.size()) - 1, std::int64_t(cells.size()) - 1});
    summary.insert(summary.end(), {{"variable_genes", "", std::int64_t(genes.size())}, {"components", "", count}});
    const Observations observations{counts.levelsOf(cells, genes), Labels::numbered(cells.size()),
                                    Labels::numbered(genes.size()), "cell", "gene"};
    // The later components lie in noise, and their last digits move no neighbour.
    return pca::componentsOf(observations, {.components = count, .iteration = {.limit = 5000, .tolerance = 1e-3}}, run)
        .table("scores")
        .values;
}

/// The first two components, each within 0 and 10. Cells that are alike are set a little apart.
std::vector<float> firstPlacesOf(const Array& scores, std::uint64_t seed)
{
    Random random(seed);
    std::vector<float> places(2 * scores.rows());
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const std::vector<double> column = scores.column(axis);
        const Moments range = Moments::of(column);
        for (std::size_t i = 0; i < column.size(); ++i)
            places[2 * i + axis] =
                float(10 * (column[i] - range.low) / (range.high - range.low + 1e-12) + 1e-3 * random.normal());
    }
    return places;
}

Result findCellTypes(const Dataset& data, const CellParameters& parameters, Run& run)
{
    run.checkpoint({0.0, "quality"});
    const CellCounts counts = CellCounts::of(data, run);
    Result result;
    const std::vector<std::uint32_t> cells = cellsThatPass(counts, parameters, result.summary, run);
    const Array scores =
        componentsOfCells(counts, cells, parameters, result.summary, run.part(0.05, 0.3, "components"));

    const std::size_t others = std::min(std::size_t(parameters.neighbours), cells.size()) - 1;
    Run searching = run.part(0.3, 0.6, "neighbours");
    const Graph graph = fuzzyGraphOf(nearestNeighboursOf(scores, others, searching), others);
    Run clustering = run.part(0.6, 0.65, "clusters");
    const Result communities = graph::analysis().run(graph,
                                                     {{"algorithm", "louvain"},
                                                      {"resolution", fmt::format("{}", parameters.resolution)},
                                                      {"seed", std::to_string(parameters.seed)}},
                                                     clustering);
    Run mapping = run.part(0.65, 0.9, "the map");
    const Umap umap{cells.size() <= 10'000 ? 500U : 200U, std::uint32_t(parameters.seed)};
    const std::vector<float> places = umap.layOut(graph.out(), firstPlacesOf(scores, umap.seed), mapping);

    const std::vector<double> found = communities.table("vertices").column("value");
    const std::vector<double> sizes = communities.table("communities").column("size");
    std::vector<double> clusters(counts.totals.size(), missingValue), x = clusters, y = clusters;
    Groups groups{"cluster", Labels::numbered(sizes.size()).toVector(), std::vector(clusters.size(), Groups::none)};
    for (std::size_t i = 0; i < cells.size(); ++i) {
        clusters[cells[i]] = found[i];
        groups.of[cells[i]] = std::uint32_t(found[i]) - 1;
        x[cells[i]] = places[2 * i];
        y[cells[i]] = places[2 * i + 1];
    }
    result.summary.insert(result.summary.begin(), {"clusters", "Clusters", std::int64_t(sizes.size())});
    result.summary.insert(result.summary.end(),
                          {{"modularity", "Modularity", numberOf(communities.summary, "modularity")},
                           {"epochs", "", std::int64_t(umap.epochs)}});
    run.checkpoint({0.9, "markers"});
    addMarkers(result, counts, groups, run);

    const Table& markers = result.table("markers");
    const std::vector<double> changes = markers.column("log2fc");
    std::vector<std::vector<std::string>> best(sizes.size());
    for (std::size_t m = 0; m < markers.rows(); ++m)
        if (auto& own = best[std::stoul(markers.ids[m]) - 1]; own.size() < 8 && changes[m] >= 1)
            own.push_back(markers.rowAnnotations[0].values[m]);
    if (const auto bare = std::size_t(std::ranges::count_if(best, [](const auto& names) { return names.size() < 2; }));
        bare > 0 && best.size() > 1)
        run.warn(Phrase::format("{} hardly a marker that is twice as high as elsewhere, and may be no type: noise is "
                                "cut into clusters too.",
                                pluralise(bare, "cluster has", "clusters have")),
                 "resolution", "A lower --resolution gives fewer.");
    std::vector<std::string> texts(best.size());
    std::ranges::transform(best, texts.begin(), [](const auto& names) { return joined(names, ", "); });
    result.tables.insert(result.tables.begin(), {TableBuilder("clusters", "Clusters")
                                                     .ids("cluster", "Cluster", groups.names)
                                                     .column("size", "Cells", sizes)
                                                     .text("markers", "Best markers", std::move(texts))
                                                     .build(),
                                                 TableBuilder("cells", "Cells")
                                                     .ids("id", "Cell", counts.table.names)
                                                     .column("cluster", "Cluster", std::move(clusters))
                                                     .column("x", "UMAP 1", std::move(x))
                                                     .column("y", "UMAP 2", std::move(y))
                                                     .column("counts", "Counts", counts.totals)
                                                     .column("genes", "Genes", counts.detected)
                                                     .column("mitochondrial", "Mitochondrial (%)", counts.mitochondrial)
                                                     .build(ValueType::F32)});
    return result;
}

void writeCellMethods(Methods& methods, const Settings& settings, const Summary& summary)
{
    methods.add(
        fmt::format("Cells with at least {:g} genes{} and at most {:g}% of mitochondrial counts were scaled to 10,000 "
                    "counts, and each value x replaced by ln(1 + x)",
                    numberOf(summary, "min_genes"),
                    settings.contains("max-genes") && !settings.at("max-genes").empty()
                        ? ", at most " + settings.at("max-genes") + ","
                        : "",
                    numberOf(summary, "max_mitochondrial")));
    methods.add(fmt::format("Each cell's {} exact neighbours were found in {:g} principal components of the {:g} genes "
                            "that varied most for their mean",
                            settings.at("neighbours"), numberOf(summary, "components"),
                            numberOf(summary, "variable_genes")));
    const std::string leiden =
        methods.cite("Traag VA, Waltman L, van Eck NJ (2019). From Louvain to Leiden: guaranteeing "
                     "well-connected communities. Scientific Reports 9, 5233.");
    const std::string umap =
        methods.cite("McInnes L, Healy J, Melville J (2018). UMAP: uniform manifold approximation and "
                     "projection for dimension reduction. arXiv:1802.03426.");
    methods.add(fmt::format("Their graph was clustered by the Leiden method {} at resolution {}, and laid out by {:g} "
                            "synchronous epochs of UMAP {} with a least distance of 0.5",
                            leiden, settings.at("resolution"), numberOf(summary, "epochs"), umap));
    writeMarkerMethods(methods);
}

} // namespace

Analysis cellTypes()
{
    const auto check = [](const Dataset&, const Settings&, const Result& result) {
        const std::vector<double> x = result.table("cells").column("x");
        plausibility::requireAll("a place on the map", x, -1e4, 1e4);
        const double cells = numberOf(result.summary, "cells");
        plausibility::require("the number of cells on the map", Moments::of(x).count, cells, cells);
    };
    return Analysis{.name = "cells",
                    .title = "Cell types",
                    .method = "Filters and scales the counts of single cells, and finds their principal components, "
                              "neighbours, Leiden clusters, UMAP and marker genes.",
                    .kinds = {Kind::Table},
                    .gives =
                        "The table cells has each one's cluster, place and quality, and markers each cluster's genes.",
                    .writeMethods = writeCellMethods,
                    .check = check,
                    .goals = {{"Find the types of single cells"}},
                    .resultTitle = [](const Settings&) { return std::string("Cell types"); },
                    .suits = mayHoldCells,
                    .scalesCounts = true}
        .with(findCellTypes);
}

} // namespace spectau::genes
