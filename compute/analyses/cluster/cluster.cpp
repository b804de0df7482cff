#include "analyses/cluster/cluster.h"

#include "analyses/cluster/checks.h"
#include "analyses/cluster/hartigan.h"
#include "analyses/cluster/hierarchy.h"
#include "analyses/cluster/pkmeans.h"
#include "analyses/cluster/tables.h"
#include "analyses/pca/pca.h"
#include "base/error.h"
#include "base/large_arrays.h"
#include "base/text.h"
#include "data/moments.h"

namespace spectau::cluster {

namespace {

using Method = Parameters::Method;

constexpr std::size_t mostInSecondTree = 5000;
constexpr std::size_t mostCellsKept = 25'000'000;
/// Without a limit from the user, a descent takes at most so many steps, and only the best one goes on from there.
constexpr std::int64_t stepsInDescent = 300;
/// That one stops here, since rounding could move a point to and fro for ever.
constexpr std::int64_t stepsInLastDescent = 20'000;

Result partition(const ClusterInput& input, const Parameters& parameters, Run& run)
{
    const auto k = std::size_t(parameters.clusters);
    const Points points = Points::of(input.observations.values, input.survey, run);
    Assigner assigner(points, k + deepestBreath, run);
    const auto resultOf = [&](const std::vector<std::uint32_t>& labels, std::int64_t steps) {
        return tabulate(input.observations, input.survey, labels, k, steps, run.devices());
    };
    Lloyd lloyd(assigner, k, run, resultOf);

    const bool isLimited = parameters.iteration.limit != Iteration::unlimited;
    Iteration iteration = parameters.iteration;
    iteration.limit = isLimited ? iteration.limit : stepsInDescent;
    const std::int64_t restarts = parameters.restarts.value_or(parameters.method == Method::KMeans ? 10 : 1);
    Random random(std::uint64_t(iteration.seed));
    bool converged = false;
    for (std::int64_t restart = 0; restart < restarts; ++restart) {
        const auto stage = [&](double fraction, const std::string& name) {
            lloyd.setStage((double(restart) + fraction) / double(restarts), name);
        };
        if (parameters.method == Method::KMeans) {
            stage(0, fmt::format("start {} of {}", restart + 1, restarts));
            Particle particle{assigner.seed(k, random)};
            converged |= lloyd.converge(particle, iteration.limit, iteration.tolerance);
        } else {
            converged |=
                searchByPkMeans(lloyd, k, parameters.method == Method::PlainPkMeans, iteration, random, run, stage);
        }
    }
    if (!isLimited && !(converged && iteration.tolerance > 0)) {
        iteration.limit = stepsInLastDescent;
        converged = lloyd.convergeBest(iteration.limit, iteration.tolerance);
    }
    // PK-means ends with single moves, which go on until none is left.
    if (!converged && parameters.method != Method::PkMeans)
        run.warn(Phrase::format("Points were still changing cluster after {}",
                                pluralise(std::size_t(iteration.limit), "step")),
                 "iterations", "raise --iterations to go on.");
    std::vector<std::uint32_t> labels = lloyd.bestLabels();
    if (parameters.method == Method::PkMeans)
        applyHartiganMoves(assigner, k, labels, [&] {
            run.checkpoint({0.97, "single moves"}, [&] { return resultOf(labels, lloyd.steps()); });
        });
    return resultOf(labels, lloyd.steps());
}

Result cutTree(const ClusterInput& input, const Parameters& parameters, Run& run)
{
    const auto k = std::size_t(parameters.clusters);
    const Tree tree = treeOf(input, parameters, run);
    Result result =
        tabulate(input.observations, input.survey, tree.cut(k), k, std::int64_t(tree.merges.size()), run.devices());
    result.summary.push_back(
        {"leaf_order", "", std::string(ordersOptimally(parameters, tree.leaves()) ? "optimal" : "tree")});
    addTreeTables(result, tree, input, "");
    if (const std::size_t undone = tree.leaves() - k;
        k > 1 && undone > 0 && tree.merges[undone].height == tree.merges[undone - 1].height)
        run.warn(Phrase::format(
                     "The cut into {} falls among merges of equal height, so other clusters would do as well.", k),
                 "clusters");
    return result;
}

/// A tree of the variables. Where those are the columns, a heat map may show row z-scores, so these get a tree too.
void addSecondTrees(Result& result, const Table& table, const Parameters& parameters, Run& run)
{
    const bool isOfColumns = parameters.orientation == Orientation::Rows;
    Run part = run.part(1, 1, "the second tree");
    const auto add = [&](const Table& values, const std::string& prefix, std::string_view remark) {
        const ClusterInput variables =
            ClusterInput::of(Observations::of(values, isOfColumns ? Orientation::Columns : Orientation::Rows),
                             parameters.distance, part);
        addTreeTables(result, treeOf(variables, parameters, part), variables, prefix, remark);
    };
    try {
        add(table, "variable_", {});
        if (isOfColumns && table.columns() > 2 && table.rows() * table.columns() <= mostCellsKept) {
            Table scaled = table;
            scaled.values = table.values.mapped([](std::span<double> row) { standardise(row, true); });
            add(scaled, "scaled_variable_", ", by z-scores");
        }
    } catch (const InputError& error) {
        run.warn(Phrase::format("The {} have no tree{}: {}.", isOfColumns ? "columns" : "rows",
                                result.has("variable_merges") ? " of z-scores" : "", error.what()));
    }
}

/// What the figures of a table's clusters need: a tree of the variables, the points in a plane, and the values.
void addViews(Result& result, const Table& table, const ClusterInput& input, const Parameters& parameters, Run& run)
{
    const bool isSmall = table.rows() * table.columns() <= mostCellsKept;
    const bool suitsTree =
        parameters.method == Method::Hierarchical && isSmall && input.survey.columns.size() <= mostInSecondTree;
    if (parameters.secondTree ? parameters.secondTree == Parameters::Answer::Yes : suitsTree)
        addSecondTrees(result, table, parameters, run);
    if (!isSmall)
        return;
    if (input.survey.rows.size() > 2 &&
        std::ranges::count_if(input.survey.spans, [](double span) { return span > 0; }) > 1) {
        Run part = run.part(1, 1, "principal components");
        const Result plane = pca::componentsOf(input.observations,
                                               {.components = 2, .iteration = {.limit = 200, .tolerance = 1e-4}}, part);
        std::ranges::copy_if(plane.tables, std::back_inserter(result.tables),
                             [](const ResultTable& each) { return each.name == "scores" || each.name == "variance"; });
    }
    if (run.devices().ranks().index() > 0)
        return; // Only the first rank writes them.
    auto values = largeVector<float>(table.rows() * table.columns());
    Pieces(table.rows(), table.columns()).forEach([&](std::size_t, Range range) {
        table.values.forEachRow(
            range, [&](std::size_t i, std::span<double> row) { std::ranges::copy(row, &values[i * row.size()]); });
    });
    result.arrays.push_back({"values", Array(std::move(values), table.values.shape())});
}

device::Workload workloadOf(const Dataset& dataset, const Parameters& parameters)
{
    const Array& values = cellsOf(dataset);
    const auto cells = double(elementCount(values.shape()));
    const auto points = double(parameters.orientation == Orientation::Rows ? values.rows() : values.columns());
    const double padded = points * double(roundUp(std::size_t(cells / std::max(points, 1.0)), 16));
    const double hostSeconds = cells * (kindOf(dataset) == Kind::Table && cells <= mostCellsKept ? 18e-9 : 10e-9);
    if (parameters.method == Method::Hierarchical)
        return {{{1, 4 * cells, 3 * cells * points}}, 4 * cells, hostSeconds + 1e-8 * points * points};
    const bool isPlain = parameters.method == Method::KMeans;
    const auto starts = double(parameters.restarts.value_or(isPlain ? 10 : 1));
    const auto k = double(parameters.clusters);
    const double steps = isPlain ? std::min(double(parameters.iteration.limit), 60.0) + 1 : 500;
    return {{{starts * k * (isPlain ? 1 : 4), 3 * padded, 32 * cells, 0, 2, 3, 64},
             {starts * steps, 4 * padded, 2 * cells * double(roundUp(std::size_t(k), 32)) + 32 * padded, 0, 2, 2,
              8 * k * padded / points}},
            4 * padded,
            hostSeconds};
}

} // namespace

void Parameters::describe(Describer& describer)
{
    describer.add(clusters, {"clusters", "Clusters", "The number of clusters"}).range(1, 65536).required("6");
    describer.add(
        method,
        {"method", "Method",
         "PK-means searches longer than k-means, and finds tighter clusters. Hierarchical builds a tree, and cuts it"},
        {{"pkmeans", "PK-means"},
         {"kmeans", "k-means"},
         {"hierarchical", "Hierarchical"},
         {"pkmeans-plain", "PK-means, plain recipe"}});
    describeDistance(describer, distance);
    describer
        .add(linkage,
             {"linkage", "Linkage",
              "The distance between two clusters: the mean, the largest or the least over their pairs, or Ward's rise "
              "in the sum of squares"},
             {{"average", "Average"}, {"complete", "Complete"}, {"single", "Single"}, {"ward", "Ward"}})
        .onlyWith("method", {"hierarchical"}, {{"second-tree", "yes"}});
    describeOrientation(describer, orientation);
    describer
        .add(leafOrder,
             {"leaf-order", "Order of leaves",
              "Optimal puts like leaves side by side; unasked, that is done for up to 2,000"},
             {{"optimal", "Optimal"}, {"tree", "Tighter branch first"}})
        .unset("automatic")
        .onlyWith("method", {"hierarchical"}, {{"second-tree", "yes"}})
        .advanced();
    describer
        .add(secondTree,
             {"second-tree", "Tree of the other axis",
              "Also order the variables by a tree; unasked, hierarchical clustering does for up to 5,000"},
             {{"yes", "Yes"}, {"no", "No"}})
        .unset("automatic")
        .onlyWith("kind", {"table"})
        .advanced();
    describer
        .add(restarts, {"restarts", "Starts", "Searches, of which the best is kept: 10 for k-means, 1 for PK-means"})
        .range(1, 10000)
        .unset("automatic")
        .onlyWith("method", {"pkmeans", "kmeans", "pkmeans-plain"})
        .advanced();
    iteration.describe(
        describer,
        "The most Lloyd steps in one descent. Without a limit, the best descent goes on until no point changes cluster",
        "Also stop when a step lowers the error by less than this share");
}

Result findClusters(const Dataset& dataset, const Parameters& parameters, Run& run)
{
    if (parameters.distance == Distance::Euclidean)
        warnOfRawCounts(dataset, run);
    const ClusterInput input =
        ClusterInput::of(Observations::of(dataset, parameters.orientation), parameters.distance, run);
    if (const std::size_t count = input.survey.rows.size(); count < std::size_t(parameters.clusters))
        throw InputError("it has {} with values, too few for {}", pluralise(count, input.observations.noun),
                         pluralise(std::size_t(parameters.clusters), "cluster"))
            .withRemedy("lower --clusters");
    Result result =
        parameters.method == Method::Hierarchical ? cutTree(input, parameters, run) : partition(input, parameters, run);
    if (const auto* table = std::get_if<Table>(&dataset))
        addViews(result, *table, input, parameters, run);
    return result;
}

Analysis analysis()
{
    return Analysis{
        .name = "cluster",
        .title = "Clustering",
        .method =
            "k-means and PK-means, a particle-pair search, minimise the sum of squared distances to the centroids. "
            "Hierarchical clustering joins the nearest clusters in turn. Distances run over observed values.",
        .kinds = {Kind::Table, Kind::Cube},
        .gives = "The table assignments has each point's cluster, numbered from 1, and centroids their means. A tree "
                 "is in merges.",
        .writeMethods = writeMethods,
        .check = checkClusters,
        .goals = {{"Find clusters", {"pkmeans", "kmeans", "pkmeans-plain"}},
                  {"Draw a clustered heat map", {"hierarchical"}, Kind::Table},
                  {"Find clusters by a tree", {"hierarchical"}, Kind::Cube}},
        .goalParameter = "method"}
        .with(findClusters, workloadOf);
}

} // namespace spectau::cluster
