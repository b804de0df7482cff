#include "cubes/scores.h"

#include "base/error.h"
#include "base/text.h"
#include "cubes/model.h"
#include "cubes/saved_model.h"
#include "spectral/features.h"

#include <numeric>

namespace spectau::cubes {
namespace {

using spectral::Features;

/// `scaled` gives the scores, and `shown` is what the tables list.
Result resultOf(const Tensor& tensor, const Features& scaled, const Features& shown, const std::vector<double>& scales,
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
    scores.table.values =
        scaled.of(tensor.values, [&] { run.throwIfCancelled(); }).reshaped({tensor.values.rows(), count});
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
        throw InputError("MNF estimates noise from neighbouring pixels, and this is no image; use pca");
    run.checkpoint({{}, "covariances"});
    const Features features =
        Features::minimumNoise(tensor.values, std::size_t(parameters.components), [&] { run.throwIfCancelled(); });
    if (std::ssize(features.loadings) < parameters.components)
        run.warn(fmt::format("Its bands allow only {}.", counted(features.loadings.size(), "component")), "components");
    std::vector<double> explained(features.loadings.size());
    for (std::size_t r = 0; r < explained.size(); ++r)
        explained[r] = features.variances[r] / std::reduce(features.variances.begin(), features.variances.end());
    Result result = resultOf(tensor, features, features, std::vector(features.centres.size(), 1.0), explained, run);
    result.summary.insert(
        result.summary.begin() + 1,
        {"above_noise", "With more signal than noise",
         std::int64_t(std::ranges::count_if(features.variances, [](double ratio) { return ratio > 2; }))});
    return result;
}

struct ProjectionParameters {
    std::string model;

    void describe(Describer& describer)
    {
        describer
            .add(model,
                 {"onto", "Saved model",
                  "The folder of a saved PCA or MNF, or a file in it. For a factorisation, unmix with its spectra.csv"})
            .file()
            .unset("choose a file");
    }
};

std::vector<std::vector<double>> columnsOf(const Table& table)
{
    std::vector<std::vector<double>> columns;
    for (std::size_t j = 0; j < table.columns(); ++j)
        columns.push_back(table.values.column(j));
    return columns;
}

Result project(const Dataset& dataset, const ProjectionParameters& parameters, Run& run)
{
    const auto& tensor = std::get<Tensor>(dataset);
    const SavedModel saved(parameters.model);
    if (parameters.model.empty() || (saved.has("spectra") && !saved.has("loadings")))
        throw UsageError(
            "--onto needs a saved PCA or MNF. For a factorisation, unmix with its spectra.csv as the --library");
    const Table centres = saved.table("centres");
    const Table variances = saved.table("variance");
    const Features shown{centres.values.column(0), columnsOf(saved.table("loadings")),
                         saved.has("patterns") ? columnsOf(saved.table("patterns"))
                                               : std::vector<std::vector<double>>(),
                         variances.values.column(0)};
    const std::size_t bands = tensor.values.columns();
    if (centres.columns() != 2 || variances.columns() != 2 || variances.rows() != shown.loadings.size() ||
        shown.loadings[0].size() != centres.rows() ||
        (!shown.patterns.empty() &&
         (shown.patterns.size() != variances.rows() || shown.patterns[0].size() != centres.rows())))
        throw InputError("the tables of the saved model do not fit each other; write it again into an empty folder");
    if (centres.rows() != bands)
        throw InputError("the saved model has {}, and the cube {}; give both the same steps",
                         counted(centres.rows(), "band"), bands);
    const std::vector<double> scales = centres.values.column(1);
    Features scaled = shown;
    for (std::vector<double>& loading : scaled.loadings)
        std::ranges::transform(loading, scales, loading.begin(), std::divides());
    return resultOf(tensor, scaled, shown, scales, variances.values.column(1), run);
}

} // namespace

ResultTable centresOf(const Labels& variables, std::vector<double> means, std::vector<double> scales)
{
    return TableBuilder("centres", "Centres")
        .ids("id", "Variable", variables)
        .column("mean", "Mean", std::move(means))
        .column("scale", "Divided by", std::move(scales))
        .build();
}

Analysis minimumNoise()
{
    const auto write = [](Methods& methods, const Settings&, const Facts& summary) {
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
    };
    return Analysis{"mnf",
                    "Minimum noise fraction",
                    "Principal components after whitening by the noise. A component's variance is in units of the "
                    "noise, so those near 1 hold nothing else.",
                    {Kind::Cube},
                    write}
        .with(transform);
}

Analysis projection()
{
    const auto write = [](Methods& methods, const Settings&, const Facts& summary) {
        methods.add(fmt::format("The spectra were centred as for a saved model, and projected on to its {} components",
                                numberOf(summary, "components")));
    };
    return Analysis{
        "project",
        "Project on a saved model",
        "The scores of this cube on the components of another's PCA or MNF. The variances are the saved model's.",
        {Kind::Cube},
        write}
        .with(project);
}

} // namespace spectau::cubes
