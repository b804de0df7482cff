#include "cluster/cluster.h"

#include "base/error.h"
#include "base/text.h"
#include "cluster/pkmeans.h"
#include "cluster/tables.h"

namespace spectau::cluster {

void Parameters::describe(Describer& describer)
{
    describer.add(clusters, {"clusters", "Clusters", "The number of clusters"}).range(1, 65536).required("6");
    describer.add(method, {"method", "Method", "PK-means searches longer than k-means, and finds tighter clusters"},
                  {{"pkmeans", "PK-means"}, {"kmeans", "k-means"}});
    describer.add(
        distance,
        {"distance", "Distance", "Pearson groups points by the shape of their profiles, whatever their level"},
        {{"euclidean", "Euclidean"}, {"pearson", "Pearson"}});
    describeOrientation(describer, orientation);
    describer
        .add(restarts, {"restarts", "Starts", "Searches, of which the best is kept: 10 for k-means, 1 for PK-means"})
        .range(1, 10000)
        .unset("automatic")
        .advanced();
    iteration.describe(describer, "The most Lloyd steps in one descent, which ends sooner if no point changes cluster",
                       "Also stop when a step lowers the error by less than this share");
}

Result findClusters(const Dataset& dataset, const Parameters& parameters, Run& run)
{
    const bool pearson = parameters.distance == Distance::Pearson;
    Observations observations = Observations::of(dataset, parameters.orientation);
    if (pearson)
        observations.values = standardisedRows(observations.values);
    const Survey survey = Survey::of(observations.values, run);
    if (survey.rows.empty() && pearson)
        throw InputError("every {} is constant or empty, so none has a correlation; use --distance euclidean",
                         observations.noun);
    const auto k = std::size_t(parameters.clusters);
    if (survey.rows.size() < k)
        throw InputError("it has {} with values, too few for {}; lower --clusters",
                         counted(survey.rows.size(), observations.noun), counted(k, "cluster"));
    warnOfLeftOut(run, observations.ids, survey.rows, observations.noun,
                  pearson ? "with no correlation, being constant or empty" : "with no values");

    const Points points = Points::of(observations.values, survey, run);
    Assigner assigner(points, k + deepestBreath, run);
    Lloyd lloyd(assigner, k, run, [&](const std::vector<std::uint32_t>& labels, std::int64_t steps) {
        return tabulate(observations, survey, labels, k, steps);
    });

    const Iteration& iteration = parameters.iteration;
    const bool plain = parameters.method == Parameters::Method::KMeans;
    const std::int64_t restarts = parameters.restarts.value_or(plain ? 10 : 1);
    Random random(std::uint64_t(iteration.seed));
    bool converged = false;
    for (std::int64_t restart = 0; restart < restarts; ++restart) {
        const auto stage = [&](double fraction, const std::string& name) {
            lloyd.setStage((double(restart) + fraction) / double(restarts), name);
        };
        if (plain) {
            stage(0, fmt::format("start {} of {}", restart + 1, restarts));
            Particle particle{assigner.seed(k, random)};
            converged |= lloyd.converge(particle, iteration.limit, iteration.tolerance);
        } else {
            converged |= searchByPkMeans(lloyd, k, iteration, random, run, stage);
        }
    }
    if (!converged)
        run.warn(fmt::format("Points were still changing cluster after {}; raise --iterations to go on.",
                             counted(std::size_t(iteration.limit), "step")),
                 "iterations");
    return lloyd.finish();
}

Analysis analysis()
{
    return Analysis{
        "cluster",
        "Clustering",
        "Clusters that minimise the sum of squared distances to their centroids, over each point's observed "
        "values. Both k-means and PK-means, a particle-pair search, start from greedy k-means++.",
        {Kind::Table, Kind::Cube},
        writeMethods}
        .with(findClusters);
}

} // namespace spectau::cluster
