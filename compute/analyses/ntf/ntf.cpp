// Non-negative factorisation, in three models:
//
//   CP    x_ijk ≈ Σ_r w_r a_ir b_jr c_kr, for any order from two up
//   NMF   x_ijk ≈ Σ_r m_ijr c_kr, which is CP of the matrix of pixels × bands
//   LL1   the same, with each map m_r of low rank
//
// Each is fitted by squared error on the devices, but for NMF of an image, which by default seeks the materials.

#include "analyses/ntf/ntf.h"

#include "analyses/cube/library.h"
#include "analyses/cube/model.h"
#include "analyses/ntf/agreement.h"
#include "analyses/ntf/amounts.h"
#include "analyses/ntf/block_terms.h"
#include "analyses/ntf/checks.h"
#include "analyses/ntf/exchange.h"
#include "analyses/ntf/starts.h"
#include "analyses/ntf/tables.h"
#include "base/error.h"
#include "base/text.h"
#include "numerics/materials.h"

namespace spectau::ntf {
namespace {

/// With fewer components a new start does as well.
constexpr std::size_t leastRankToExchange = 6;

Array valuesOf(const Dataset& dataset, const Parameters& parameters, const Spectra& known, Run& run)
{
    const Array& values = cellsOf(dataset);
    if (parameters.model != Model::Cp && values.shape().size() > 3)
        throw UsageError("--model nmf and ll1 take three axes, and these data have {}", values.shape().size())
            .withRemedy("use cp");
    if (parameters.model == Model::Ll1 && kindOf(dataset) != Kind::Cube)
        throw UsageError("--model ll1 takes a cube, and this is a table").withRemedy("use nmf");
    if (parameters.sumsToOne && parameters.model != Model::Nmf)
        throw UsageError("--sum-to-one needs --model nmf");
    if (std::ssize(known.values) > parameters.rank)
        throw UsageError("--known has {}, which is more than --rank",
                         pluralise(known.values.size(), "spectrum", "spectra"));
    return cube::onBandsOf(known, values, run);
}

/// Local minima a few percent above the best are common, so a problem that is cheap gets several starts.
std::size_t startsFor(const Parameters& parameters, std::size_t values)
{
    const bool isWorthSeveral = parameters.model == Model::Cp && parameters.start.empty() &&
                                values * roundUp(std::size_t(parameters.rank), 8) <= 50'000'000;
    return std::size_t(parameters.restarts.value_or(isWorthSeveral ? 4 : 1));
}

Problem::Layout layoutOf(Model model)
{
    if (model == Model::Cp)
        return Problem::Layout::Axes;
    return model == Model::Nmf ? Problem::Layout::Rows : Problem::Layout::AllRows;
}

class Solver {
public:
    Solver(const Dataset& dataset, const Parameters& parameters, Run& run)
        : m_dataset(dataset), m_parameters(parameters), m_run(run), m_rank(std::size_t(parameters.rank)),
          m_known(parameters.known.empty() ? Spectra() : cube::libraryFor(dataset, parameters.known)),
          m_values(valuesOf(dataset, parameters, m_known, run)),
          m_problem(parameters.seeksMaterials(dataset) ? Problem::outlineOf(m_values, run, Problem::Layout::Rows)
                                                       : Problem::of(m_values, run, layoutOf(parameters.model))),
          m_random(std::uint64_t(parameters.iteration.seed))
    {
        m_starts = startsFor(parameters, m_problem.observed);
        const Shape& shape = m_values.shape();
        m_blockRank =
            std::size_t(parameters.blockRank.value_or(std::max<std::size_t>(1, std::min(shape[0], shape[1]) / m_rank)));
        if (parameters.model == Model::Ll1 && m_blockRank > std::min(shape[0], shape[1]))
            throw UsageError("--block-rank cannot be above {}, the shorter side of the image",
                             std::min(shape[0], shape[1]));
    }

    Result solve()
    {
        if (m_problem.negatives > 0) {
            Message message =
                done(Phrase::format(
                         "{} of the {} values are negative. They are kept, but non-negative factors cannot fit them.",
                         grouped(m_problem.negatives), grouped(m_problem.observed)),
                     "negatives");
            // Noise about a baseline of zero makes some negative in healthy data.
            if (m_problem.negatives > m_problem.observed / 10)
                message.kind = Message::Kind::Problem;
            m_run.tell(std::move(message));
        }
        if (m_parameters.seeksMaterials(m_dataset)) {
            if (findMaterials())
                return result();
            m_run.warn(
                Phrase::format("The pixels do not show {} apart from the noise, so the model is that of the least "
                               "squared error.",
                               pluralise(m_rank, "material")),
                "rank");
            m_problem = Problem::of(m_values, m_run, Problem::Layout::Rows);
        }
        m_sweeper = std::make_unique<Sweeper>(m_problem, m_rank, m_run.devices());
        for (std::size_t index = 0; index < m_starts; ++index)
            add(fit(index));
        if (!m_best.converged && m_parameters.iteration.tolerance > 0)
            m_run.warn(Phrase::format("The error was still falling at the limit of {}",
                                      pluralise(m_best.errors.size(), "sweep")),
                       "iterations", "raise --iterations to go on.");
        return result();
    }

private:
    numerics::Materials searchForMaterials(double from, double to)
    {
        const numerics::Watch watch = [this](double done) { m_run.checkpoint({done, "seeking the materials"}); };
        return numerics::Materials::of(m_values, m_rank, m_known.values, m_random, numerics::partOf(watch, from, to));
    }

    /// The exact amounts of some spectra. Its progress fills a span of the job's.
    Solution unmixed(const std::vector<double>& spectra, bool sumsToOne, double from, double to) const
    {
        Run part = m_run.part(from, to, "amounts of each pixel");
        return solveAmounts(m_values, m_problem, spectra, sumsToOne, part);
    }

    /// Sets the last factor to the materials, in the data's unit.
    void place(Factors& factors, numerics::Materials materials) const
    {
        for (std::vector<double>& spectrum : materials.spectra)
            for (double& value : spectrum)
                value *= m_problem.rms;
        placeSpectra(factors, m_problem, materials.spectra);
        placeSpectra(factors, m_problem, m_known.values);
    }

    /// Returns whether it has found any.
    bool findMaterials()
    {
        const double share = 0.9 / double(m_starts);
        for (std::size_t index = 0; index < m_starts; ++index) {
            const double done = share * double(index);
            const numerics::Materials found = searchForMaterials(done, done + share / 2);
            if (found.spectra.empty())
                break;
            Factors spectra{std::vector<double>(m_problem.shape[1] * m_rank)};
            place(spectra, found);
            Solution solution = unmixed(spectra[0], false, done + share / 2, done + share);
            m_errorsOfStarts.push_back(solution.error);
            if (index == 0 || found.cost < m_materials.cost) {
                m_materials = found;
                m_best = std::move(solution);
            }
        }
        return !m_materials.spectra.empty();
    }

    Solution fit(std::size_t index)
    {
        SolverOptions options{
            .iteration = m_parameters.iteration, .method = m_parameters.method, .fixed = m_known.values.size()};
        if (m_parameters.model == Model::Cp)
            return fitProfiles(options, index);
        Factors factors = firstMaps(options, index);
        options.keepsScales = m_parameters.sumsToOne && options.fixed > 0; // The known spectra stay in their unit.
        if (m_parameters.model == Model::Nmf)
            return descend(factors, options, index);
        BlockTerms terms(factors[0], m_values.shape(), m_blockRank, m_random, m_run);
        factors[0] = terms.maps();
        options.keepsScales = true;
        options.updateFirst = [&](Sweeper& sweeper) { terms.update(sweeper, m_parameters.method); };
        return descend(factors, options, index);
    }

    Solution descend(const Factors& start, const SolverOptions& options, std::size_t index)
    {
        return Descent(m_problem, *m_sweeper, m_run)
            .from(start, options, index, m_starts, [this](const Solution& kept) {
                add(kept);
                return result();
            });
    }

    /// Returns whether the start is a saved one.
    bool placeGiven(Factors& factors, std::size_t index) const
    {
        const bool isSaved = index == 0 && !m_parameters.start.empty();
        if (isSaved) {
            const cube::SavedModel saved(m_parameters.start);
            placeSaved(factors, m_problem, saved);
            if (const auto* tensor = std::get_if<Tensor>(&m_dataset))
                saved.requireBandsOf(tensor->axes.back(), m_run);
        }
        placeSpectra(factors, m_problem, m_known.values);
        return isSaved;
    }

    Solution fitProfiles(SolverOptions options, std::size_t index)
    {
        Factors factors = randomFactors(m_problem.shape, m_rank, m_random);
        options.isRandom = !placeGiven(factors, index);
        options.extrapolates = m_parameters.method == Method::Hals;
        if (options.extrapolates && options.isRandom && options.fixed == 0 && m_rank >= leastRankToExchange &&
            !m_problem.hasGaps())
            options.exchange = [this](Factors stalled, std::size_t failures) {
                return withComponentMoved(std::move(stalled), failures, m_values, m_problem, m_random);
            };
        return descend(factors, options, index);
    }

    /// The start of NMF and LL1: saved spectra or the materials, and their exact amounts. Later starts are random.
    Factors firstMaps(SolverOptions& options, std::size_t index)
    {
        Factors factors = randomFactors(m_problem.shape, m_rank, m_random);
        if (!placeGiven(factors, index)) {
            const numerics::Materials materials = index == 0 ? searchForMaterials(0, 0) : numerics::Materials();
            options.isRandom = materials.spectra.empty();
            if (options.isRandom)
                return factors;
            place(factors, materials);
        }
        factors = unmixed(factors[1], false, 0, 0).factors;
        // A multiplicative update never leaves zero.
        const double floor = m_parameters.method == Method::Multiplicative ? 1e-3 : 1e-12;
        for (std::vector<double>& factor : factors) {
            std::ranges::replace_if(
                factor, [](double value) { return std::isnan(value); }, 0);
            const double least = floor * std::ranges::max(factor);
            const std::size_t fixed = &factor == &factors[1] ? options.fixed : 0;
            for (std::size_t i = 0; i < factor.size(); ++i)
                factor[i] = i % m_rank < fixed ? factor[i] : std::max(factor[i], least);
        }
        return factors;
    }

    void add(Solution solution)
    {
        m_errorsOfStarts.push_back(solution.error);
        if (m_best.factors.empty() || solution.error < m_best.error)
            m_best = std::move(solution);
    }

    /// The best spectra keep their shapes, and only the amounts are solved for anew.
    [[nodiscard]] Solution onTheSimplex() const
    {
        return unmixed(spectraForSumOfOne(m_best, m_rank, m_known.values.size()), true, 0.9, 1);
    }

    [[nodiscard]] Result result() const
    {
        const Presenting presenting{m_parameters.sumsToOne, m_known.names};
        Result made = m_parameters.sumsToOne ? tabulate(m_dataset, m_problem, onTheSimplex(), presenting)
                                             : tabulate(m_dataset, m_problem, m_best, presenting);
        addHistory(made, m_best, m_errorsOfStarts);
        if (!m_materials.spectra.empty()) {
            m_run.devices().creditHost();
            made.summary.push_back(
                {"spectra_from", "Spectra from", std::string(m_materials.isExtrapolated ? "facets" : "purest pixels")});
            made.summary.push_back({"misfit", "", m_materials.misfit, "rad"});
            if (m_rank > 1) {
                made.summary.push_back({"separation", "", m_materials.separation, "rad"});
                made.summary.push_back({"contrast", "", m_materials.contrast});
            }
        }
        std::size_t numbers = 0;
        for (const std::size_t size : m_problem.shape)
            numbers += size;
        if (m_parameters.model == Model::Ll1) {
            numbers = m_blockRank * (m_values.shape()[0] + m_values.shape()[1]) + m_problem.shape[1];
            made.summary.push_back({"block_rank", "Rank of a map", std::int64_t(m_blockRank)});
        }
        made.summary.push_back(cube::compressionOf(elementCount(m_problem.shape), numbers * m_rank));
        return made;
    }

    const Dataset& m_dataset;
    const Parameters& m_parameters;
    Run& m_run;
    std::size_t m_rank;
    Spectra m_known;
    Array m_values;
    Problem m_problem;
    std::unique_ptr<Sweeper> m_sweeper; ///< Only a fit by squared error has one.
    Random m_random;
    std::size_t m_starts;
    std::size_t m_blockRank;
    numerics::Materials m_materials; ///< Empty unless they are the result.
    Solution m_best;
    std::vector<double> m_errorsOfStarts;
};

/// The search for an image's materials runs on the host alone. The rates are measured ones, for one core.
device::Workload workloadOfSearch(double cells, const Parameters& parameters)
{
    constexpr double secondsPerPairOfMaterials = 0.02;
    constexpr double secondsPerCell = 12e-9;
    constexpr double secondsPerCellAndMaterial = 0.3e-9;
    const auto rank = double(parameters.rank);
    const double ofOneStart =
        secondsPerPairOfMaterials * rank * rank + cells * (secondsPerCell + secondsPerCellAndMaterial * rank);
    return {.passes = {}, .hostSeconds = double(startsFor(parameters, 0)) * ofOneStart};
}

/// What the host does for each cell before and after the sweeps.
double hostSecondsPerCell(const Array& values, double rank, bool isCp)
{
    constexpr double toScanInPlace = 3.5e-9;
    constexpr double toConvert = 9e-9;
    constexpr double perComponent = 0.12e-9;
    constexpr double toFindStart = 6e-9;
    return (values.packedFloats() ? toScanInPlace : toConvert) + perComponent * rank + (isCp ? 0 : toFindStart);
}

device::Workload workloadOf(const Dataset& dataset, const Parameters& parameters)
{
    const Array& values = cellsOf(dataset);
    const auto cells = double(elementCount(values.shape()));
    if (parameters.seeksMaterials(dataset))
        return workloadOfSearch(cells, parameters);

    const auto rank = double(parameters.rank);
    const auto paddedRank = double(roundUp(std::size_t(parameters.rank), 16));
    const bool isCp = parameters.model == Model::Cp && values.shape().size() > 2;
    const double usualSweeps = parameters.model == Model::Cp ? 300 : 100;
    const double sweeps =
        parameters.iteration.expected(usualSweeps) * double(startsFor(parameters, elementCount(values.shape())));
    const double dataBytes = sizeof(float) * cells;

    // A sweep goes through the data twice, and the first error takes one pass more.
    const device::Workload::Pass overData{.times = 2 * sweeps + 1,
                                          .bytes = dataBytes,
                                          .floatOperations = 2 * cells * paddedRank,
                                          .launches = 11,
                                          .waits = 0.5,
                                          .exchangedBytes = sizeof(double) * paddedRank * double(values.columns())};
    // Each pixel has a contraction that is written and read twice, and outside CP also amounts to update.
    const double amounts = double(values.rows()) * paddedRank;
    const double bytesPerAmount = isCp ? 12 : 60;
    const double operationsPerAmount = isCp ? 0 : 14 * rank;
    const device::Workload::Pass overPixels{.times = sweeps,
                                            .bytes = bytesPerAmount * amounts,
                                            .doubleOperations = operationsPerAmount * amounts,
                                            .launches = 0,
                                            .waits = 0};
    return {.passes = {overData, overPixels},
            .dataBytes = dataBytes,
            .hostSeconds = cells * hostSecondsPerCell(values, rank, isCp)};
}

Result factoriseAndAssess(const Dataset& dataset, const Parameters& parameters, Run& run)
{
    const Spectra library = parameters.library.empty() ? Spectra() : cube::libraryFor(dataset, parameters.library);
    Result result = factorise(dataset, parameters, run);
    if (const auto* tensor = std::get_if<Tensor>(&dataset)) {
        cube::assess(result, *tensor, run);
        if (parameters.splitsInHalves && parameters.model == Model::Cp)
            addSplitHalf(result, *tensor, parameters, run);
    }
    if (!library.values.empty())
        cube::addMatches(result, library);
    return result;
}

std::string resultTitleOf(const Settings& given)
{
    Settings settings = given;
    const char* title = "Tensor factorisation";
    if (settings["model"] == "nmf")
        title = "Unmixing";
    else if (settings["model"] == "ll1")
        title = "Low-rank maps";
    return fmt::format("{} ({})", title, settings["rank"]);
}

} // namespace

void Parameters::describe(Describer& describer)
{
    describer.add(rank, {"rank", "Components", "The number of components"}).range(1, 1024).required("4");
    describer.add(model,
                  {"model", "Model",
                   "nmf gives materials and their maps. cp has a profile for each axis, and suits fluorescence and "
                   "compression. ll1 is nmf with maps of low rank"},
                  {{"cp", "CP (PARAFAC)"}, {"nmf", "Unmixing (NMF)"}, {"ll1", "Low-rank maps (LL1)"}});
    describer
        .add(sumsToOne, {"sum-to-one", "Amounts sum to one",
                         "Each pixel's amounts add up to 1, and the spectra keep the data's unit"})
        .onlyWith("model", {"nmf"});
    describer
        .add(leastSquares,
             {"least-squares", "Least squared error",
              "Fit an image as closely as can be, though its spectra are then further from the materials. "
              "Another method, limit, tolerance or start does the same"})
        .onlyWith("model", {"nmf"})
        .onlyWith("kind", {"cube"})
        .advanced();
    describer
        .add(blockRank, {"block-rank", "Rank of a map", "By default the shorter side of the image over the components"})
        .range(1, 100000)
        .unset("automatic")
        .onlyWith("model", {"ll1"});
    describer
        .add(splitsInHalves,
             {"split-half", "Validate by halves",
              "Also fit the odd and the even samples apart, and compare their profiles, as is usual for "
              "fluorescence"})
        .onlyWith("model", {"cp"})
        .onlyWith("kind", {"cube"});
    describer
        .add(library, {"library", "Compare with library",
                       "An ENVI or CSV library, whose spectra are ranked by their angle to each component"})
        .file()
        .unset("none");
    describer.add(known, {"known", "Known spectra", "A library whose spectra are components, and stay as they are"})
        .file()
        .unset("none")
        .advanced();
    describer
        .add(start, {"start", "Start from",
                     "The folder of a saved result, or a file in it. Further components start at random"})
        .file()
        .unset("a new start")
        .advanced()
        .isContinued = true;
    describer
        .add(method, {"method", "Method", "HALS needs far fewer sweeps than multiplicative updates"},
             {{"hals", "HALS"}, {"mu", "Multiplicative updates"}})
        .advanced();
    describer.add(restarts, {"restarts", "Starts", "Starts, of which the best is kept: 4 for CP of small data, else 1"})
        .range(1, 1000)
        .unset("automatic");
    iteration.describe(describer, "The most sweeps for each start",
                       "Stop when the error falls by less than this share of itself in a sweep, on average over ten");
}

bool Parameters::seeksMaterials(const Dataset& dataset) const
{
    const auto* tensor = std::get_if<Tensor>(&dataset);
    const bool shapesDescent = method != Method::Hals || !start.empty() || iteration.limit != usualIteration.limit ||
                               iteration.tolerance != usualIteration.tolerance;
    return model == Model::Nmf && tensor && tensor->isImage && !leastSquares && !shapesDescent &&
           std::size_t(rank) <= numerics::Materials::most;
}

Result factorise(const Dataset& dataset, const Parameters& parameters, Run& run)
{
    return Solver(dataset, parameters, run).solve();
}

Analysis analysis()
{
    return Analysis{
        .name = "ntf",
        .title = "Tensor factorisation",
        .method =
            "Non-negative factorisation of the observed values: into a profile for each axis (CP), or into spectra and "
            "their maps (NMF and LL1). NMF of an image finds its materials, and their fractions in each pixel.",
        .kinds = {Kind::Cube, Kind::Table},
        .gives = "The tables are weights, and factor_1 to factor_N. An image, of rows x columns x bands, also gives "
                 "the table spectra, and the array maps of components x rows x columns.",
        .writeMethods = writeMethods,
        .check = checkFactors,
        .goals = {{"Find the materials", {"nmf"}, Kind::Cube},
                  {"Find materials with smooth maps", {"ll1"}, Kind::Cube},
                  {"Factorise along every axis", {"cp"}, Kind::Cube},
                  {"Find non-negative factors", {}, Kind::Table}},
        .goalParameter = "model",
        .resultTitle = resultTitleOf,
        .givesModel = [](const Dataset& data,
                         const Result& result) { return result.has("spectra") && std::get<Tensor>(data).isImage; }}
        .with(factoriseAndAssess, workloadOf);
}

} // namespace spectau::ntf
