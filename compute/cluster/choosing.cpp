// Helps to choose the number of clusters: the error, the silhouette, and how far seeds agree, over a range.

#include "base/error.h"
#include "base/index_list.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/hartigan.h"
#include "cluster/lloyd.h"
#include "cluster/quality.h"
#include "cluster/tables.h"

namespace spectau::cluster {
namespace {

struct SweepParameters {
    std::string range = "2-12";
    Distance distance = Distance::Euclidean;
    Orientation orientation = Orientation::Rows;
    std::int64_t restarts = 5;
    Iteration iteration{.limit = 300, .tolerance = 0};

    void describe(Describer& describer)
    {
        describer.add(range, {"clusters", "Clusters", "The numbers of clusters to try, such as 2-12 or 4,8,16"});
        describeDistance(describer, distance);
        describeOrientation(describer, orientation);
        describer
            .add(restarts, {"restarts", "Seeds", "Runs of k-means for each number, which are compared with each other"})
            .range(2, 100)
            .advanced();
        describeDescent(describer, iteration);
    }
};

Result sweep(const Dataset& dataset, const SweepParameters& parameters, Run& run)
{
    const Subjects subjects = Subjects::of(Observations::of(dataset, parameters.orientation), parameters.distance, run);
    const std::size_t count = subjects.survey.rows.size();
    std::vector<std::uint64_t> tried;
    for (const std::uint32_t index : indicesOf(rangesIn(parameters.range, 65536, "clusters")))
        if (index > 0 && index + 1 < count)
            tried.push_back(index + 1);
    if (tried.empty())
        throw InputError("--clusters must name a number from 2 to one less than its {}",
                         counted(count, subjects.observations.noun));

    const Points points = Points::of(subjects.observations.values, subjects.survey, run);
    Assigner assigner(points, tried.back(), run);
    const Silhouettes silhouettes(subjects, parameters.distance, std::uint64_t(parameters.iteration.seed), run);
    Random random(std::uint64_t(parameters.iteration.seed));
    std::vector<double> errors;
    std::vector<double> widths;
    std::vector<double> agreements;
    const auto result = [&] {
        tried.resize(errors.size());
        if (widths.size() > 1 && std::ranges::max(widths) == widths.back())
            run.warn(
                "The silhouette is highest at the last number that was tried; a wider range may find a better one.",
                "clusters");
        return Result{
            {{"suggested_clusters", "Suggested clusters",
              std::int64_t(tried[std::size_t(std::ranges::max_element(widths) - widths.begin())]), "clusters"},
             {"points", "Points", std::int64_t(count)}},
            {TableBuilder("sweep", "Numbers of clusters")
                 .ids("clusters", "Clusters", Labels::ofNumbers(tried))
                 .column("sse", "Sum of squared distances", errors)
                 .column("silhouette", "Mean silhouette", widths)
                 .column("agreement", "Agreement between seeds", agreements)
                 .build()}};
    };
    for (const std::size_t k : std::vector(tried)) {
        std::vector<std::vector<std::uint32_t>> runs;
        std::vector<double> runErrors;
        double agreement = 0;
        for (std::int64_t seed = 0; seed < parameters.restarts; ++seed) {
            const double done =
                (double(errors.size()) + double(seed) / double(parameters.restarts)) / double(tried.size());
            const std::string text = fmt::format("{} clusters, seed {} of {}", k, seed + 1, parameters.restarts);
            run.checkpoint({done, text}, errors.empty() ? Run::Snapshot() : result);
            Run part = run.part(done, done, text);
            Lloyd lloyd(assigner, k, part, {});
            Particle particle{assigner.seed(k, random)};
            lloyd.converge(particle, parameters.iteration.limit, parameters.iteration.tolerance);
            std::vector<std::uint32_t> labels = lloyd.bestLabels();
            applyHartiganMoves(assigner, k, labels, [&] { run.throwIfCancelled(); });
            for (const std::vector<std::uint32_t>& earlier : runs)
                agreement += adjustedRandIndex(earlier, labels);
            runErrors.push_back(
                numberOf(tabulate(subjects.observations, subjects.survey, labels, k, 0, run.team()).summary, "sse"));
            runs.push_back(std::move(labels));
        }
        const auto best = std::size_t(std::ranges::min_element(runErrors) - runErrors.begin());
        errors.push_back(runErrors[best]);
        widths.push_back(silhouettes.meanOf(runs[best], k));
        agreements.push_back(2 * agreement / double(runs.size() * (runs.size() - 1)));
    }
    return result();
}

void writeSweepMethods(Methods& methods, const Settings& settings, const Facts& summary)
{
    const std::string silhouette =
        methods.cite("Rousseeuw PJ (1987). Silhouettes: a graphical aid to the interpretation and validation of "
                     "cluster analysis. Journal of Computational and Applied Mathematics 20, 53–65.");
    const std::string rand =
        methods.cite("Hubert L, Arabie P (1985). Comparing partitions. Journal of Classification 2, 193–218.");
    methods.add(fmt::format("For {} clusters, k-means with {} distance was run {} times (seed {}). The best run was "
                            "judged by its mean silhouette {}, "
                            "over at most 5,000 points, and the runs were compared by the adjusted Rand index {}",
                            settings.at("clusters"), capitalised(settings.at("distance")), settings.at("restarts"),
                            settings.at("seed"), silhouette, rand));
    methods.add(fmt::format("The silhouette was highest with {} clusters", numberOf(summary, "suggested_clusters")));
}

} // namespace

Analysis clusterSweep()
{
    return Analysis{
        "choose-k",
        "Choose the number of clusters",
        "Runs k-means from several seeds for each number of clusters, and gives the least sum of squares, its "
        "mean silhouette, and the adjusted Rand index between the seeds.",
        {Kind::Table, Kind::Cube},
        writeSweepMethods}
        .with(sweep);
}

} // namespace spectau::cluster
