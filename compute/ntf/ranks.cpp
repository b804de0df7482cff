// What helps to choose a rank: the error, how well separate fits agree, and the core consistency.

#include "base/error.h"
#include "base/index_list.h"
#include "base/matching.h"
#include "base/text.h"
#include "cubes/model.h"
#include "data/spectra.h"
#include "ntf/ntf.h"

#include <Eigen/QR>

#include <numeric>

namespace spectau::ntf {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

struct SurveyParameters {
    enum class Comparison : std::uint8_t { Starts, Halves };

    std::string ranks = "1-8";
    std::optional<Model> model;
    Comparison comparison = Comparison::Starts;
    std::int64_t restarts = 3;
    Iteration iteration{.limit = 300, .tolerance = Parameters::usualTolerance};

    void describe(Describer& describer)
    {
        describer.add(ranks, {"ranks", "Components", "The numbers of components to try, such as 1-8 or 2,4,8,16"});
        describer
            .add(model, {"model", "Model", "By default nmf for an image, and cp for other data"},
                 {{"cp", "CP (PARAFAC)"}, {"nmf", "Unmixing (NMF)"}})
            .unset("automatic");
        describer.add(
            comparison,
            {"compare", "Stability between",
             "Fits from different starts; or fits to the odd and the even samples, as is usual for fluorescence"},
            {{"starts", "Starts"}, {"halves", "Halves of the samples"}});
        describer.add(restarts, {"restarts", "Starts", "The fits at each rank"}).range(2, 100).advanced();
        iteration.describe(describer, "The most sweeps for each fit", "As for the factorisation");
    }
};

/// For each mode, a column for each component, with 0 for what was left out. An unmixing has its spectra alone.
std::vector<MatrixXd> profilesOf(const Result& result)
{
    std::vector<MatrixXd> profiles;
    const auto rank = Index(result.table("weights").rows());
    for (const ResultTable& table : result.tables) {
        if (!table.name.starts_with("factor_") && (table.name != "spectra" || result.has("factor_1")))
            continue;
        const std::vector<double> values = table.table.values.toVector();
        const MatrixXd all = MatrixXd::Map(values.data(), Index(table.table.columns()), Index(table.table.rows()))
                                 .bottomRows(rank)
                                 .transpose();
        profiles.emplace_back(all.array().isFinite().select(all, 0));
    }
    return profiles;
}

/// The mean, over the best pairing of components, of the product of their cosines in the modes from `first` on.
double agreement(const Result& some, const Result& other, std::size_t first)
{
    const std::vector<MatrixXd> own = profilesOf(some);
    const std::vector<MatrixXd> theirs = profilesOf(other);
    MatrixXd costs = MatrixXd::Constant(own[0].cols(), own[0].cols(), -1);
    for (std::size_t mode = std::min(first, own.size() - 1); mode < own.size(); ++mode)
        costs.array() *= (theirs[mode].transpose() * own[mode]).array();
    const std::vector<std::size_t> pairs =
        cheapestMatching({costs.data(), costs.data() + costs.size()}, std::size_t(costs.rows()), [] {});
    double sum = 0;
    for (std::size_t r = 0; r < pairs.size(); ++r)
        sum -= costs(Index(pairs[r]), Index(r));
    return std::min(1.0, sum / double(pairs.size()));
}

/// CORCONDIA (Bro and Kiers 2003), with gaps filled from the model. NaN unless every factor has full column rank.
double coreConsistency(const Array& values, const Result& result, const Run& run)
{
    std::vector<MatrixXd> inverses = profilesOf(result);
    const Index rank = inverses[0].cols();
    if (inverses.size() < 3 || std::pow(double(rank), double(inverses.size())) > 1e8)
        return missingValue;
    inverses[0] *= Eigen::VectorXd::Map(result.table("weights").column("weight").data(), rank).asDiagonal();
    for (MatrixXd& factor : inverses) {
        const auto decomposition = factor.completeOrthogonalDecomposition();
        if (decomposition.rank() < rank)
            return missingValue;
        factor = decomposition.pseudoInverse().eval();
    }

    const Array model = cubes::Model::of(result, values.shape()).values();
    MatrixXd core(Index(values.rows()), rank);
    Pieces(values.rows(), values.columns()).forEach([&](std::size_t, Range range) {
        run.throwIfCancelled();
        values.forEachRow(range, [&](std::size_t i, std::span<double> row) {
            auto entries = Eigen::VectorXd::Map(row.data(), Index(row.size()));
            if (!entries.allFinite())
                entries = entries.array()
                              .isFinite()
                              .select(entries, Eigen::VectorXd::Map(model.row(i).data(), entries.size()))
                              .eval();
            core.row(Index(i)) = inverses.back() * entries.array().isFinite().select(entries, 0).matrix();
        });
    });
    // The fastest axis is always the next to be contracted, and its components become the slowest.
    for (std::size_t mode = inverses.size() - 1; mode-- > 0;) {
        const Index size = inverses[mode].cols();
        core = (MatrixXd::Map(core.data(), size, core.size() / size).transpose() * inverses[mode].transpose()).eval();
    }
    for (Index r = 0; r < rank; ++r)
        core.data()[rank > 1 ? r * (core.size() - 1) / (rank - 1) : 0] -= 1;
    return 100 * (1 - core.squaredNorm() / double(rank));
}

Dataset halfOf(const Tensor& tensor, std::uint32_t first)
{
    if (tensor.values.shape()[0] < 4)
        throw InputError("--compare halves needs at least four samples");
    std::vector<std::vector<std::uint32_t>> indices;
    for (const std::size_t size : tensor.values.shape())
        indices.push_back(indicesOf({{0, size}}));
    std::erase_if(indices[0], [&](std::uint32_t i) { return i % 2 != first; });
    Tensor half = tensor;
    half.values = tensor.values.picked(indices);
    return half;
}

Result survey(const Dataset& dataset, const SurveyParameters& parameters, Run& run)
{
    const auto& tensor = std::get<Tensor>(dataset);
    const Model model = parameters.model.value_or(tensor.isImage ? Model::Nmf : Model::Cp);
    const std::vector<std::uint32_t> indices = indicesOf(rangesIn(parameters.ranks, 1024, "ranks"));
    const bool byHalves = parameters.comparison == SurveyParameters::Comparison::Halves;
    const std::array halves{byHalves ? halfOf(tensor, 0) : dataset, byHalves ? halfOf(tensor, 1) : dataset};
    const std::size_t fitsInRank = byHalves ? 3 : std::size_t(parameters.restarts);

    std::vector<std::uint64_t> ranks;
    std::vector<double> errors;
    std::vector<double> stabilities;
    std::vector<double> consistencies;
    const auto result = [&] {
        // The last rank before one that is unstable, has no core, or gains under a tenth.
        std::size_t best = 0;
        while (best + 1 < ranks.size() && errors[best] > 1e-4 && stabilities[best + 1] > 0.95 &&
               errors[best + 1] < 0.9 * errors[best] && (tensor.isImage || !(consistencies[best + 1] < 50)))
            ++best;
        return Result{{{"suggested_rank", "Suggested components", std::int64_t(ranks[best])},
                       {"model", "", std::string(model == Model::Cp ? "cp" : "nmf")}},
                      {TableBuilder("ranks", "Ranks")
                           .ids("rank", "Components", Labels::ofNumbers(ranks))
                           .column("relative_error", "Relative error", errors)
                           .column("stability", "Stability", stabilities)
                           .column("core_consistency", "Core consistency (%)", consistencies)
                           .build()}};
    };
    for (const std::uint32_t index : indices) {
        std::vector<Result> fits;
        for (std::size_t fit = 0; fit < fitsInRank; ++fit) {
            const double share = 1 / double(indices.size() * fitsInRank);
            const double done = double(ranks.size() * fitsInRank + fit) * share;
            const std::string text = fmt::format("rank {}, fit {} of {}", index + 1, fit + 1, fitsInRank);
            run.checkpoint({done, text}, ranks.empty() ? Run::Snapshot() : result);
            Parameters own{.rank = index + 1,
                           .model = model,
                           .restarts = byHalves ? parameters.restarts : 1,
                           .iteration = parameters.iteration};
            own.iteration.seed += std::int64_t(fit);
            own.startsAnywhere = fit > 0;
            Run part = run.part(done, done + share, text);
            fits.push_back(factorise(byHalves && fit > 0 ? halves.at(fit - 1) : dataset, own, part));
        }
        const auto errorOf = [](const Result& fit) { return numberOf(fit.summary, "relative_error"); };
        std::ranges::sort(std::span(fits).first(byHalves ? 1 : fits.size()), {}, errorOf);
        double stability = byHalves ? agreement(fits[1], fits[2], 1) : 0;
        for (std::size_t fit = 1; fit < fits.size() && !byHalves; ++fit)
            stability += agreement(fits[0], fits[fit], 0) / double(fits.size() - 1);
        ranks.push_back(index + 1);
        errors.push_back(errorOf(fits[0]));
        stabilities.push_back(stability);
        consistencies.push_back(coreConsistency(tensor.values, fits[0], run));
    }
    return result();
}

void writeSurveyMethods(Methods& methods, const Settings& settings, const Facts& /*summary*/)
{
    methods.add(fmt::format(
        "Non-negative models with {} components were compared by their error, by the agreement between {}, and for CP "
        "by their core consistency {}",
        settings.at("ranks"),
        settings.at("compare") == "halves" ? "two halves of the samples" : settings.at("restarts") + " starts",
        methods.cite(
            "Bro R, Kiers HAL (2003). A new efficient method for determining the number of components in PARAFAC "
            "models. Journal of Chemometrics 17, 274–286.")));
}

} // namespace

Analysis rankSurvey()
{
    return Analysis{
        "ranks",
        "Choose the rank",
        "Fits a range of ranks, and gives the error, the stability and the core consistency of each. A good "
        "rank is the last before the error levels off, or the others collapse.",
        {Kind::Cube},
        writeSurveyMethods}
        .with(survey);
}

} // namespace spectau::ntf
