// What helps to choose a rank: the error, how well separate fits agree, and the core consistency.

#include "analyses/cube/library.h"
#include "analyses/cube/model.h"
#include "analyses/ntf/agreement.h"
#include "analyses/ntf/checks.h"
#include "analyses/ntf/ntf.h"
#include "analyses/ntf/rank_choice.h"
#include "base/error.h"
#include "base/index_list.h"
#include "base/text.h"
#include "data/spectra.h"
#include "numerics/decompositions.h"

#include <numeric>

namespace spectau::ntf {
namespace {

using numerics::Index;
using numerics::MatrixXd;

struct SurveyParameters {
    enum class Comparison : std::uint8_t { Starts, Halves };
    static constexpr Iteration usualIteration{.limit = 300, .tolerance = Parameters::usualIteration.tolerance};

    std::string ranks = "1-8";
    std::optional<Model> model;
    Comparison comparison = Comparison::Starts;
    std::int64_t restarts = 3;
    Iteration iteration = usualIteration;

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

/// CORCONDIA (Bro and Kiers 2003), with gaps filled from the model. NaN unless every factor has full column rank.
double coreConsistency(const Array& values, const Result& result, const Run& run)
{
    std::vector<MatrixXd> inverses = factorsOf(result);
    const Index rank = inverses[0].cols();
    if (inverses.size() < 3 || std::pow(double(rank), double(inverses.size())) > 1e8)
        return missingValue;
    inverses[0] *= numerics::VectorXd::Map(result.table("weights").column("weight").data(), rank).asDiagonal();
    for (MatrixXd& factor : inverses) {
        const numerics::PseudoInverse inverse = numerics::pseudoInverseOf(factor);
        if (inverse.rank < rank)
            return missingValue;
        factor = inverse.matrix;
    }

    const Array model = cube::Model::of(result, values.shape()).values();
    MatrixXd core(Index(values.rows()), rank);
    Pieces(values.rows(), values.columns()).forEach([&](std::size_t, Range range) {
        run.throwIfCancelled();
        values.forEachRow(range, [&](std::size_t i, std::span<double> row) {
            auto entries = numerics::VectorXd::Map(row.data(), Index(row.size()));
            if (!entries.allFinite())
                entries = entries.array()
                              .isFinite()
                              .select(entries, numerics::VectorXd::Map(model.row(i).data(), entries.size()))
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

/// The least angle between two spectra of a result; NaN if it has only one.
double leastAngleOf(const Result& result)
{
    const std::vector<std::vector<double>> spectra = cube::spectraOf(result).values;
    double least = missingValue;
    for (std::size_t r = 0; r < spectra.size(); ++r)
        for (std::size_t s = 0; s < r; ++s)
            least = std::fmin(least, angleBetween(spectra[r], spectra[s]));
    return least;
}

/// A figure that only a fit of materials has. NaN for any other fit.
double figureOf(const Result& fit, const std::string& key)
{
    return std::ranges::count(fit.summary, key, &SummaryField::key) > 0 ? numberOf(fit.summary, key) : missingValue;
}

/// What the fit has made small.
double lossOf(const Result& fit)
{
    const double misfit = figureOf(fit, "misfit");
    return std::isnan(misfit) ? numberOf(fit.summary, "relative_error") : misfit;
}

class RankSurvey {
public:
    RankSurvey(const Dataset& dataset, const SurveyParameters& parameters, Run& run)
        : m_dataset(dataset), m_tensor(std::get<Tensor>(dataset)), m_parameters(parameters), m_run(run),
          m_model(parameters.model.value_or(m_tensor.isImage ? Model::Nmf : Model::Cp)),
          m_byHalves(parameters.comparison == SurveyParameters::Comparison::Halves)
    {
        if (m_byHalves)
            m_halves = halvesOf(m_tensor, "compare");
    }

    Result solve()
    {
        const std::vector<std::uint32_t> indices = indicesOf(rangesIn(m_parameters.ranks, 1024, "ranks"));
        if (m_tensor.isImage && m_model == Model::Nmf)
            m_dimensions = numerics::Dimensions::of(m_tensor.values, [this](double) {
                m_run.checkpoint({0, "principal axes"});
            });
        for (const std::uint32_t index : indices)
            add(index + 1, fitsOf(index + 1, indices.size()));
        return result();
    }

private:
    [[nodiscard]] Parameters parametersFor(std::size_t rank, std::size_t fit) const
    {
        const Iteration& iteration = m_parameters.iteration;
        Parameters own{.rank = std::int64_t(rank),
                       .model = m_model,
                       .leastSquares = iteration.limit != SurveyParameters::usualIteration.limit,
                       .restarts = m_byHalves ? m_parameters.restarts : 1};
        own.iteration.tolerance = iteration.tolerance;
        own.iteration.seed = iteration.seed + std::int64_t(fit);
        if (!own.seeksMaterials(m_dataset))
            own.iteration.limit = iteration.limit;
        return own;
    }

    /// The best fit comes first. By halves, it is that of all samples, and those of the two halves follow.
    std::vector<Result> fitsOf(std::size_t rank, std::size_t rankCount)
    {
        const std::size_t count = m_byHalves ? 3 : std::size_t(m_parameters.restarts);
        const double share = 1 / double(rankCount * count);
        std::vector<Result> fits;
        for (std::size_t fit = 0; fit < count; ++fit) {
            const double done = double(m_ranks.size() * count + fit) * share;
            const std::string text = fmt::format("rank {}, fit {} of {}", rank, fit + 1, count);
            m_run.checkpoint(
                {done, text}, m_ranks.empty() ? Run::Snapshot() : [this] { return result(); });
            Run part = m_run.part(done, done + share, text);
            const Dataset& data = m_byHalves && fit > 0 ? m_halves[fit - 1] : m_dataset;
            fits.push_back(factorise(data, parametersFor(rank, fit), part));
        }
        if (!m_byHalves)
            std::ranges::stable_sort(fits, {}, lossOf);
        return fits;
    }

    void add(std::size_t rank, const std::vector<Result>& fits)
    {
        double stability = m_byHalves ? agreement(fits[1], fits[2], 1) : 0;
        for (std::size_t fit = 1; fit < fits.size() && !m_byHalves; ++fit)
            stability += agreement(fits[0], fits[fit], 0) / double(fits.size() - 1);
        m_ranks.push_back(rank);
        m_errors.push_back(numberOf(fits[0].summary, "relative_error"));
        m_stabilities.push_back(stability);
        m_consistencies.push_back(coreConsistency(m_tensor.values, fits[0], m_run));
        m_misfits.push_back(figureOf(fits[0], "misfit"));
        m_separations.push_back(figureOf(fits[0], "separation"));
        m_contrasts.push_back(figureOf(fits[0], "contrast"));
        m_leastAngles.push_back(m_model == Model::Nmf ? leastAngleOf(fits[0]) : missingValue);
    }

    [[nodiscard]] bool isSound(std::size_t i) const
    {
        // Two spectra that are closer than this are one material, split in two.
        constexpr double leastAngle = 0.1;
        if (m_model == Model::Nmf)
            return !(m_leastAngles[i] < leastAngle);
        // A half may have too few samples for the rank, so halves that differ do not speak against it.
        return !m_tensor.isImage && (m_consistencies[i] >= 50 || (m_byHalves && m_stabilities[i] > 0.95));
    }

    [[nodiscard]] RankChoice choice() const
    {
        const bool hasMisfits = std::ranges::none_of(m_misfits, [](double misfit) { return std::isnan(misfit); });
        std::vector<RankEvidence> curve;
        for (std::size_t i = 0; i < m_ranks.size(); ++i)
            curve.push_back(
                {m_ranks[i], hasMisfits ? m_misfits[i] : m_errors[i], isSound(i), m_separations[i], m_contrasts[i]});
        if (hasMisfits)
            return countMaterials(curve, m_dimensions);
        // Core consistency vouches for a small gain. Without it, one may be a material's variability.
        return chooseRank(curve, m_model == Model::Cp ? 0.02 : 0.1, m_dimensions);
    }

    [[nodiscard]] Result result() const
    {
        TableBuilder table("ranks", "Ranks");
        table.ids("rank", "Components", Labels::ofNumbers(m_ranks))
            .column("relative_error", "Relative error", m_errors)
            .column("stability", "Stability", m_stabilities)
            .column("core_consistency", "Core consistency (%)", m_consistencies);
        if (m_model == Model::Nmf)
            table.column("misfit", "Misfit (rad)", m_misfits)
                .column("least_angle", "Least angle (rad)", m_leastAngles)
                .column("separation", "Separation (rad)", m_separations)
                .column("contrast", "Contrast", m_contrasts);
        Result made{{{"model", "", std::string(m_model == Model::Cp ? "cp" : "nmf")}}, {table.build()}};
        if (const RankChoice chosen = choice(); chosen.rank > 0) {
            made.summary.insert(made.summary.begin(),
                                {"suggested_rank", "Suggested components", std::int64_t(chosen.rank)});
        } else {
            made.summary.push_back({"no_suggestion", "Suggested components", std::string("cannot tell")});
            made.warnings.push_back({Phrase::format("These fits cannot tell the rank: {}.", chosen.reason), "ranks"});
        }
        return made;
    }

    const Dataset& m_dataset;
    const Tensor& m_tensor;
    const SurveyParameters& m_parameters;
    Run& m_run;
    Model m_model;
    bool m_byHalves;
    std::vector<Dataset> m_halves;
    numerics::Dimensions m_dimensions;
    std::vector<std::uint64_t> m_ranks;
    std::vector<double> m_errors, m_stabilities, m_consistencies, m_misfits, m_leastAngles, m_separations, m_contrasts;
};

Result surveyRanks(const Dataset& dataset, const SurveyParameters& parameters, Run& run)
{
    return RankSurvey(dataset, parameters, run).solve();
}

void writeSurveyMethods(Methods& methods, const Settings& settings, const Summary& /*summary*/)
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

std::string surveyTitle(const Settings& settings)
{
    return fmt::format("Ranks compared ({})", parsed<SurveyParameters>(settings).ranks);
}

} // namespace

Analysis rankSurvey()
{
    return Analysis{
        .name = "ranks",
        .title = "Choose the rank",
        .method =
            "Fits a range of ranks, and gives the error, the stability and the core consistency of each. It suggests "
            "the rank at which the error levels off, or says that the curve shows none.",
        .kinds = {Kind::Cube},
        .gives = "The table ranks has a row for each rank, and the summary has suggested_rank.",
        .writeMethods = writeSurveyMethods,
        .check = checkRanks,
        .goals = {{"Choose the number of components"}},
        .resultTitle = surveyTitle}
        .with(surveyRanks);
}

} // namespace spectau::ntf
