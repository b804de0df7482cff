// Helps to choose the number of clusters: the error, the silhouette, the separation, and how far seeds agree.

#include "analyses/cluster/checks.h"
#include "analyses/cluster/cluster.h"
#include "analyses/cluster/hartigan.h"
#include "analyses/cluster/lloyd.h"
#include "analyses/cluster/quality.h"
#include "analyses/cluster/tables.h"
#include "base/error.h"
#include "base/index_list.h"
#include "base/text.h"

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
        iteration.describe(describer, "The most Lloyd steps in one descent, which single moves then finish",
                           "Also stop when a step lowers the error by less than this share");
    }
};

/// What one number of clusters gave.
struct Trial {
    std::uint64_t clusters;
    double error;
    Quality quality;
    double agreement;
};

/// The finest partition in which all clusters stand apart, and whose silhouette is no worse than the next one's. The
/// highest silhouette alone would take groups of groups for the answer, and would find one in noise. Null if there is
/// none.
const Trial* clearChoiceAmong(const std::vector<Trial>& trials, const Trial& widest, std::size_t points)
{
    const Trial* choice = nullptr;
    for (std::size_t i = 0; i < trials.size() && 2 * trials[i].clusters <= points; ++i)
        if (trials[i].quality.separation > 1 &&
            (i + 1 == trials.size() || trials[i].quality.silhouette >= trials[i + 1].quality.silhouette))
            choice = &trials[i];
    // Once the data are known to hold clusters, the silhouette may vouch for two that only just touch.
    if (choice && widest.clusters > choice->clusters && widest.quality.separation > 0.9)
        return &widest;
    return choice;
}

Result resultOf(const std::vector<Trial>& trials, std::size_t points)
{
    const Trial& widest =
        *std::ranges::max_element(trials, {}, [](const Trial& trial) { return trial.quality.silhouette; });
    const Trial* choice = clearChoiceAmong(trials, widest, points);
    const Trial& named = choice ? *choice : widest;
    Messages warnings;
    if (!choice)
        warnings.push_back(
            {"The curves show no number of clusters: at each one that was tried, some clusters run into "
             "each other. Any number then only cuts up a continuous spread, so choose one for its use."});
    if (trials.size() > 1 && &named == &trials.back())
        warnings.push_back(
            {"The curves are best at the last number that was tried; a wider range may find a better one.",
             "clusters"});

    std::vector<std::uint64_t> counts;
    std::vector<double> errors, silhouettes, agreements, separations;
    for (const Trial& trial : trials) {
        counts.push_back(trial.clusters);
        errors.push_back(trial.error);
        silhouettes.push_back(trial.quality.silhouette);
        agreements.push_back(trial.agreement);
        separations.push_back(trial.quality.separation);
    }
    return {
        .summary = {{"suggested_clusters", choice ? "Suggested clusters" : "", std::int64_t(named.clusters),
                     "clusters"},
                    {"verdict", choice ? "" : "Suggested clusters", std::string(choice ? "clear" : "none is clear")},
                    {"points", "Points", std::int64_t(points)}},
        .tables = {TableBuilder("sweep", "Numbers of clusters")
                       .ids("clusters", "Clusters", Labels::ofNumbers(counts))
                       .column("sse", "Sum of squared distances", errors)
                       .column("silhouette", "Mean silhouette", silhouettes)
                       .column("agreement", "Agreement between seeds", agreements)
                       .column("separation", "Least separation", separations)
                       .build()},
        .warnings = warnings};
}

Result sweep(const Dataset& dataset, const SweepParameters& parameters, Run& run)
{
    const ClusterInput input =
        ClusterInput::of(Observations::of(dataset, parameters.orientation), parameters.distance, run);
    const std::size_t count = input.survey.rows.size();
    std::vector<std::uint64_t> tried;
    for (const std::uint32_t index : indicesOf(rangesIn(parameters.range, 65536, "clusters")))
        if (index > 0 && index + 1 < count)
            tried.push_back(index + 1);
    if (tried.empty())
        throw InputError("--clusters must name a number from 2 to one less than its {}",
                         pluralise(count, input.observations.noun));

    const Points points = Points::of(input.observations.values, input.survey, run);
    Assigner assigner(points, tried.back(), run);
    const PartitionJudge judge(input, parameters.distance, std::uint64_t(parameters.iteration.seed), run);
    Random random(std::uint64_t(parameters.iteration.seed));
    std::vector<Trial> trials;
    const auto result = [&] { return resultOf(trials, count); };
    for (const std::size_t k : tried) {
        std::vector<std::vector<std::uint32_t>> runs;
        std::vector<double> runErrors;
        double agreement = 0;
        for (std::int64_t seed = 0; seed < parameters.restarts; ++seed) {
            const double done =
                (double(trials.size()) + double(seed) / double(parameters.restarts)) / double(tried.size());
            const std::string text = fmt::format("{} clusters, seed {} of {}", k, seed + 1, parameters.restarts);
            run.checkpoint({done, text}, trials.empty() ? Run::Snapshot() : result);
            Run part = run.part(done, done, text);
            Lloyd lloyd(assigner, k, part, {});
            Particle particle{assigner.seed(k, random)};
            lloyd.converge(particle, parameters.iteration.limit, parameters.iteration.tolerance);
            std::vector<std::uint32_t> labels = lloyd.bestLabels();
            applyHartiganMoves(assigner, k, labels, [&] { run.throwIfCancelled(); });
            for (const std::vector<std::uint32_t>& earlier : runs)
                agreement += adjustedRandIndex(earlier, labels);
            runErrors.push_back(
                numberOf(tabulate(input.observations, input.survey, labels, k, 0, run.devices()).summary, "sse"));
            runs.push_back(std::move(labels));
        }
        const auto best = std::size_t(std::ranges::min_element(runErrors) - runErrors.begin());
        trials.push_back(
            {k, runErrors[best], judge.of(runs[best], k), 2 * agreement / double(runs.size() * (runs.size() - 1))});
    }
    return result();
}

void writeSweepMethods(Methods& methods, const Settings& settings, const Summary& summary)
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
    const double suggested = numberOf(summary, "suggested_clusters");
    const auto verdict = std::ranges::find(summary, "verdict", &SummaryField::key);
    if (verdict != summary.end() && verdict->shown() == "clear")
        return methods.add(fmt::format("The finest partition in which every two clusters stood apart, along the line "
                                       "between their centres, had {} clusters",
                                       suggested));
    methods.add(fmt::format("The silhouette was highest with {} clusters", suggested));
    if (verdict != summary.end())
        methods.add("At no number did all clusters stand apart");
}

std::string sweepTitle(const Settings& settings)
{
    return fmt::format("Cluster counts compared ({})", parsed<SweepParameters>(settings).range);
}

} // namespace

Analysis clusterSweep()
{
    return Analysis{
        .name = "choose-k",
        .title = "Choose the number of clusters",
        .method =
            "Runs k-means from several seeds for each number of clusters, and gives the least sum of squares, its "
            "mean silhouette, how far its clusters stand apart, and the adjusted Rand index between the seeds.",
        .kinds = {Kind::Table, Kind::Cube},
        .gives = "The table sweep has a row for each number of clusters, and the summary has suggested_clusters.",
        .writeMethods = writeSweepMethods,
        .check = checkSweep,
        .resultTitle = sweepTitle}
        .with(sweep);
}

} // namespace spectau::cluster
