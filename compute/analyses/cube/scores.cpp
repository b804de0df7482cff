#include "analyses/cube/scores.h"

#include "analyses/common/observations.h"
#include "analyses/cube/checks.h"
#include "analyses/cube/model.h"
#include "analyses/cube/saved_model.h"
#include "base/error.h"
#include "base/text.h"
#include "numerics/features.h"
#include "numerics/gap_filling.h"

#include <algorithm>
#include <cmath>

namespace spectau::cube {
namespace {

using numerics::Features;

numerics::Watch watchOf(Run& run, const std::string& text)
{
    return [&run, text](double done) { run.checkpoint({done, text}); };
}

Result resultOf(const Tensor& tensor, const Array& ownScores, const Features& shown, const std::vector<double>& scales,
                const std::vector<double>& explained, Run& run)
{
    const std::size_t count = shown.loadings.size();
    const std::size_t bands = tensor.values.columns();
    const auto byBand = [&](const char* name, const char* title, const std::vector<std::vector<double>>& columns) {
        return TableBuilder(name, title)
            .ids("id", "Band", Labels::numbered(bands))
            .numberedColumns("pc", "Component ", columns)
            .build();
    };
    ResultTable scores = TableBuilder("scores", "Scores")
                             .ids("id", "Pixel", Labels())
                             .numberedColumns("pc", "Component ", std::vector<std::vector<double>>(count))
                             .build();
    scores.table.ids = Labels::numbered(tensor.values.rows());
    scores.table.values = ownScores.reshaped({tensor.values.rows(), count});
    Result result{
        {{"components", "Components", std::int64_t(count)},
         compressionOf(tensor.values.rows() * bands, count * (tensor.values.rows() + bands) + bands)},
        {TableBuilder("variance", "Variance")
             .ids("component", "Component", Labels::numbered(count))
             .column("variance", "Variance", {shown.variances.begin(), shown.variances.begin() + std::ptrdiff_t(count)})
             .column("explained", "Share explained", explained)
             .build(),
         scores, byBand("loadings", "Loadings", shown.loadings),
         centresOf(Labels::numbered(bands), shown.centres, scales)}};
    if (!shown.patterns.empty())
        result.tables.push_back(byBand("patterns", "Patterns", shown.patterns));
    run.checkpoint({0.95, "errors"});
    assess(result, tensor, run);
    return result;
}

struct NoiseParameters {
    std::int64_t components = 0;

    void describe(Describer& describer)
    {
        describer
            .add(components,
                 {"components", "Components", "The number of components, by falling ratio of signal to noise"})
            .range(1, 4096)
            .required("6");
    }
};

Result transform(const Dataset& dataset, const NoiseParameters& parameters, Run& run)
{
    const auto& tensor = std::get<Tensor>(dataset);
    if (!tensor.isImage)
        throw InputError("MNF estimates noise from neighbouring pixels, and this is no image").withRemedy("use pca");
    const auto count = std::size_t(parameters.components);
    const Array filled = numerics::withGapsFilled(tensor.values, count);
    const Features features =
        Features::minimumNoise(filled, count, numerics::partOf(watchOf(run, "covariances"), 0, 0.85));
    if (std::ssize(features.loadings) < parameters.components)
        run.tell(done(Phrase::format("Its bands allow only {}.", pluralise(features.loadings.size(), "component")),
                      "components"));
    std::vector<double> explained(features.loadings.size());
    for (std::size_t r = 0; r < explained.size(); ++r)
        explained[r] = features.variances[r] / features.totalVariance;
    Result result = resultOf(tensor, features.of(filled, numerics::partOf(watchOf(run, "scores"), 0.85, 0.95)),
                             features, std::vector(features.centres.size(), 1.0), explained, run);
    if (features.reducedTo > 0)
        result.summary.push_back({"reduced_to", "Found among principal components", std::int64_t(features.reducedTo)});
    result.summary.insert(
        result.summary.begin() + 1,
        {"above_noise", "With more signal than noise",
         std::int64_t(std::ranges::count_if(features.variances, [](double ratio) { return ratio > 2; }))});
    return result;
}

std::vector<std::vector<double>> vectorsOf(const Table& table)
{
    std::vector<std::vector<double>> columns;
    for (std::size_t j = 0; j < table.columns(); ++j)
        columns.push_back(table.values.column(j));
    return columns;
}

/// How much each band counts in a pixel with gaps. PCA divided the bands by their scales. MNF divided them by their
/// noise, which is what its model leaves of them.
std::vector<double> spreadsOf(const SavedModel& saved, const std::vector<double>& scales)
{
    if (!saved.has("patterns") || !saved.has("band_error"))
        return scales;
    return saved.table("band_error", {"rmse"}, scales.size()).column("rmse");
}

void warnOfUndetermined(const Array& values, const Array& scores, Run& run)
{
    std::size_t count = 0;
    scores.forEachRow({0, scores.rows()}, [&](std::size_t i, std::span<double> row) {
        count += std::isnan(row[0]) && hasValue(values.row(i)) ? 1 : 0;
    });
    if (count > 0)
        run.warn(
            Phrase::format("Too few bands have a value to determine the scores of {}.", pluralise(count, "pixel")));
}

} // namespace

ResultTable centresOf(const Labels& variables, std::vector<double> means, std::vector<double> scales,
                      const TensorAxis* bands)
{
    TableBuilder centres("centres", "Centres");
    centres.ids("id", "Variable", variables)
        .column("mean", "Mean", std::move(means))
        .column("scale", "Divided by", std::move(scales));
    if (bands)
        centres.column("wavelength", fmt::format("{} ({})", bands->quantity, bands->unit), bands->coordinates);
    return centres.build();
}

Result scoresOnSaved(const Tensor& tensor, const SavedModel& saved, Run& run)
{
    const std::size_t bands = tensor.values.columns();
    const Table centres = saved.table("centres", {"mean", "scale"}, bands);
    const Table variances = saved.table("variance", {"variance", "explained"});
    const Features shown{centres.column("mean"), vectorsOf(saved.table("loadings", {}, bands)),
                         saved.has("patterns") ? vectorsOf(saved.table("patterns", {}, bands))
                                               : std::vector<std::vector<double>>(),
                         variances.column("variance")};
    if (variances.rows() != shown.loadings.size() ||
        (saved.has("patterns") && shown.patterns.size() != variances.rows()))
        throw InputError("the tables of the saved model do not fit each other")
            .withRemedy("write it again into an empty folder");

    const std::vector<double> scales = centres.column("scale");
    Features scaled = shown;
    scaled.patterns = shown.patterns.empty() ? shown.loadings : shown.patterns;
    for (std::size_t r = 0; r < shown.loadings.size(); ++r) {
        std::ranges::transform(shown.loadings[r], scales, scaled.loadings[r].begin(), std::divides());
        std::ranges::transform(scaled.patterns[r], scales, scaled.patterns[r].begin(), std::multiplies());
    }
    const Array scores =
        scaled.of(tensor.values, numerics::partOf(watchOf(run, "scores"), 0, 0.95), spreadsOf(saved, scales));
    warnOfUndetermined(tensor.values, scores, run);
    return resultOf(tensor, scores, shown, scales, variances.column("explained"), run);
}

Analysis minimumNoise()
{
    const auto write = [](Methods& methods, const Settings&, const Summary& summary) {
        methods.add(fmt::format(
            "The first {} components of the minimum noise fraction transform {} were computed, with the noise "
            "estimated from "
            "the differences between neighbours along each row",
            numberOf(summary, "components"),
            methods.cite(
                "Green AA, Berman M, Switzer P, Craig MD (1988). A transformation for ordering multispectral data in "
                "terms "
                "of image quality with implications for noise removal. IEEE Transactions on Geoscience and Remote "
                "Sensing 26, 65–74.")));
        if (std::ranges::count(summary, "reduced_to", &SummaryField::key) > 0)
            methods.add(fmt::format("They were sought among the first {} principal components of the bands, each "
                                    "divided by its noise",
                                    numberOf(summary, "reduced_to")));
    };
    return Analysis{.name = "mnf",
                    .title = "Minimum noise fraction",
                    .method =
                        "Principal components after whitening by the noise. A component's variance is in units of the "
                        "noise, so those near 1 hold nothing else.",
                    .kinds = {Kind::Cube},
                    .gives = "The tables are scores, loadings and variance.",
                    .writeMethods = write,
                    .check = checkScores,
                    .goals = {{"Separate signal from noise (MNF)"}},
                    .givesModel = [](const Dataset&, const Result&) { return true; }}
        .with(transform);
}

} // namespace spectau::cube
