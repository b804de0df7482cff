// Non-negative factorisation by squared error, in three models:
//
//   CP    x_ijk ≈ Σ_r w_r a_ir b_jr c_kr, for any order from two up
//   NMF   x_ijk ≈ Σ_r m_ijr c_kr, which is CP of the matrix of pixels × bands
//   LL1   the same, with each map m_r of low rank

#include "ntf/ntf.h"

#include "base/error.h"
#include "base/text.h"
#include "cubes/library.h"
#include "cubes/model.h"
#include "ntf/block_terms.h"
#include "ntf/exchange.h"
#include "ntf/starts.h"
#include "ntf/tables.h"

namespace spectau::ntf {
namespace {

/// N-FINDR compares determinants of this order, which say little beyond it.
constexpr std::size_t mostEndmembers = 64;
/// With fewer components a new start does as well.
constexpr std::size_t leastRankToExchange = 6;

Array valuesOf(const Dataset& dataset, const Parameters& parameters, const Spectra& known, Run& run)
{
    const Array& values = cellsOf(dataset);
    if (parameters.model != Model::Cp && values.shape().size() > 3)
        throw UsageError("--model nmf and ll1 take three axes, and these data have {}; use cp", values.shape().size());
    if (parameters.model == Model::Ll1 && kindOf(dataset) != Kind::Cube)
        throw UsageError("--model ll1 takes a cube, and this is a table; use nmf");
    if (parameters.sumsToOne && parameters.model != Model::Nmf)
        throw UsageError("--sum-to-one needs --model nmf");
    if (std::ssize(known.values) > parameters.rank)
        throw UsageError("--known has {}, which is more than --rank",
                         counted(known.values.size(), "spectrum", "spectra"));
    return cubes::onBandsOf(known, values, run);
}

/// Local minima a few percent above the best are common, so a problem that is cheap gets several starts.
std::size_t startsFor(const Parameters& parameters, std::size_t values)
{
    const bool isWorthSeveral = parameters.model == Model::Cp && parameters.start.empty() &&
                                values * roundUp(std::size_t(parameters.rank), 8) <= 50'000'000;
    return std::size_t(parameters.restarts.value_or(isWorthSeveral ? 4 : 1));
}

class Solver {
public:
    Solver(const Dataset& dataset, const Parameters& parameters, Run& run)
        : m_dataset(dataset), m_parameters(parameters), m_run(run), m_rank(std::size_t(parameters.rank)),
          m_known(parameters.known.empty() ? Spectra() : cubes::libraryFor(dataset, parameters.known)),
          m_values(valuesOf(dataset, parameters, m_known, run)),
          m_problem(Problem::of(m_values, run,
                                parameters.model == Model::Cp    ? Problem::Layout::Axes
                                : parameters.model == Model::Nmf ? Problem::Layout::Rows
                                                                 : Problem::Layout::AllRows)),
          m_sweeper(m_problem, m_rank, run.team()), m_descent(m_problem, m_sweeper, run),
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
        if (m_problem.negatives > 0)
            m_run.warn(fmt::format(
                           "{} of the {} values are negative. They are kept, but non-negative factors cannot fit them.",
                           grouped(m_problem.negatives), grouped(m_problem.observed)),
                       "negatives");
        for (std::size_t index = 0; index < m_starts; ++index)
            add(m_parameters.model == Model::Cp    ? fitProfiles(index)
                : m_parameters.model == Model::Nmf ? fitMaps(index, true)
                                                   : fitBlocks(index));
        if (!m_best.converged && m_parameters.iteration.tolerance > 0)
            m_run.warn(fmt::format("The error was still falling at the limit of {}; raise --iterations to go on.",
                                   counted(m_best.errors.size(), "sweep")),
                       "iterations");
        return result();
    }

private:
    [[nodiscard]] Course plainCourse() const
    {
        return {.iteration = m_parameters.iteration, .method = m_parameters.method, .fixed = m_known.values.size()};
    }

    Solution descend(const Factors& start, const Course& course, std::size_t index, bool isFinal = true)
    {
        const auto keep = [this](const Solution& solution) {
            add(solution);
            return result();
        };
        return m_descent.from(start, course, index, m_starts,
                              isFinal ? std::function<Result(const Solution&)>(keep) : nullptr);
    }

    /// Returns whether the start is a saved one.
    bool placeGiven(Factors& factors, std::size_t index) const
    {
        const bool isSaved = index == 0 && !m_parameters.start.empty();
        if (isSaved)
            placeSaved(factors, m_problem, m_problem.fullShape, m_parameters.start);
        placeSpectra(factors, m_problem, m_known.values);
        return isSaved;
    }

    Solution fitProfiles(std::size_t index)
    {
        Factors factors = randomFactors(m_problem.shape, m_rank, m_random);
        Course course = plainCourse();
        course.isRandom = !placeGiven(factors, index);
        course.extrapolates = m_parameters.method == Method::Hals;
        if (course.extrapolates && course.isRandom && course.fixed == 0 && m_rank >= leastRankToExchange &&
            !m_problem.hasGaps())
            course.exchange = [this](Factors stalled, std::size_t failures) {
                return withComponentMoved(std::move(stalled), failures, m_values, m_problem, m_random);
            };
        return descend(factors, course, index);
    }

    /// The purest pixels, after the known spectra, each of which stands in for the pixel that is most like it.
    void placePurest(Factors& factors, std::size_t index, double& floor)
    {
        const spectral::Poll poll = [this] { m_run.throwIfCancelled(); };
        const std::size_t bands = m_problem.shape[1];
        if (m_rank < 2 || m_rank > std::min({mostEndmembers, bands, m_problem.shape[0] - 1}))
            return;
        auto features = spectral::Features::principal(m_values, m_rank, 1000 + 10'000'000'000 / (bands * bands), poll);
        if (features.loadings.size() < m_rank)
            return;
        floor = features.floor;
        features.loadings.pop_back();
        std::vector<std::vector<double>> spectra;
        for (const std::size_t row : purestRows(features.of(m_values, poll),
                                                index > 0 || m_parameters.startsAnywhere ? &m_random : nullptr, poll)) {
            std::vector<double>& spectrum = spectra.emplace_back(m_values.row(row));
            for (std::size_t k = 0; k < spectrum.size(); ++k)
                spectrum[k] =
                    std::max(std::isfinite(spectrum[k]) ? spectrum[k] : features.centres[k], 1e-6 * m_problem.rms);
        }
        for (std::size_t r = 0; r < m_known.values.size(); ++r)
            std::swap(spectra[r], *std::ranges::min_element(std::span(spectra).subspan(r), {},
                                                            [&](const std::vector<double>& spectrum) {
                                                                return angleBetween(spectrum, m_known.values[r]);
                                                            }));
        placeSpectra(factors, m_problem, spectra);
    }

    Solution fitMaps(std::size_t index, bool isFinal)
    {
        Factors factors = randomFactors(m_problem.shape, m_rank, m_random);
        double floor = 0;
        placePurest(factors, index, floor);
        const bool isSaved = placeGiven(factors, index);
        m_sweeper.start(factors);
        m_sweeper.multiply(0);
        m_sweeper.solveFirst(m_parameters.sumsToOne);
        m_sweeper.rememberModel();
        factors[0] = m_sweeper.rememberedModel()[0];
        // A multiplicative update never leaves zero.
        const double least = m_parameters.method == Method::Multiplicative ? 1e-3 * std::ranges::max(factors[0]) : 0;
        for (double& amount : factors[0])
            amount = std::max(amount, least);

        // Going on to the least error would bend the spectra away from those of the materials.
        Course course = plainCourse();
        course.goodEnough =
            !isFinal || (m_parameters.iteration.tolerance == Parameters::usualTolerance && !isSaved) ? 1.02 * floor : 0;
        course.iteration.limit = isFinal ? course.iteration.limit : 100;
        course.keepsScales = m_parameters.sumsToOne;
        if (m_parameters.sumsToOne)
            course.updateFirst = [](Sweeper& sweeper) { sweeper.solveFirst(true); };
        return descend(factors, course, index, isFinal);
    }

    Solution fitBlocks(std::size_t index)
    {
        Factors factors = fitMaps(index, false).factors;
        BlockTerms terms(factors[0], m_values.shape(), m_blockRank, m_random, m_run);
        factors[0] = terms.maps();
        Course course = plainCourse();
        course.keepsScales = true;
        course.updateFirst = [&](Sweeper& sweeper) { terms.update(sweeper, m_parameters.method); };
        return descend(factors, course, index);
    }

    void add(const Solution& solution)
    {
        m_errorsOfStarts.push_back(solution.error);
        if (m_best.factors.empty() || solution.error < m_best.error)
            m_best = solution;
    }

    [[nodiscard]] Result result() const
    {
        Result made = tabulate(m_dataset, m_problem, m_best, {m_parameters.sumsToOne, m_known.names});
        addHistory(made, m_best, m_errorsOfStarts);
        std::size_t numbers = 0;
        for (const std::size_t size : m_problem.shape)
            numbers += size;
        if (m_parameters.model == Model::Ll1) {
            numbers = m_blockRank * (m_values.shape()[0] + m_values.shape()[1]) + m_problem.shape[1];
            made.summary.push_back({"block_rank", "Rank of a map", std::int64_t(m_blockRank)});
        }
        made.summary.push_back(cubes::compressionOf(elementCount(m_problem.shape), numbers * m_rank));
        return made;
    }

    const Dataset& m_dataset;
    const Parameters& m_parameters;
    Run& m_run;
    std::size_t m_rank;
    Spectra m_known;
    Array m_values;
    Problem m_problem;
    Sweeper m_sweeper;
    Descent m_descent;
    Random m_random;
    std::size_t m_starts;
    std::size_t m_blockRank;
    Solution m_best;
    std::vector<double> m_errorsOfStarts;
};

device::Workload workloadOf(const Dataset& dataset, const Parameters& parameters)
{
    const Array& values = cellsOf(dataset);
    const auto cells = double(elementCount(values.shape()));
    const auto rank = double(parameters.rank);
    const auto padded = double(roundUp(std::size_t(parameters.rank), 16));
    const double sweeps = parameters.iteration.expected(parameters.model == Model::Cp ? 300 : 100) *
                          double(startsFor(parameters, elementCount(values.shape())));
    // Each pixel has a contraction that is written and read twice, and outside CP also amounts to update.
    const double ofPixels = double(values.rows()) * padded;
    const bool isCp = parameters.model == Model::Cp && values.shape().size() > 2;
    const double hostSeconds = cells * ((values.packedFloats() ? 3.5e-9 : 9e-9) + 0.12e-9 * rank +
                                        (isCp ? 0 : 0.1e-9 * double(values.columns())));
    return {{{2 * sweeps + 1, 4 * cells, 2 * cells * padded, 0, 11, 0.5, 8 * padded * double(values.columns())},
             {sweeps, (isCp ? 12 : 60) * ofPixels, 0, isCp ? 0 : 14 * ofPixels * rank, 0, 0}},
            4 * cells,
            hostSeconds};
}

Result factoriseAndAssess(const Dataset& dataset, const Parameters& parameters, Run& run)
{
    const Spectra library = parameters.library.empty() ? Spectra() : cubes::libraryFor(dataset, parameters.library);
    Result result = factorise(dataset, parameters, run);
    if (const auto* tensor = std::get_if<Tensor>(&dataset))
        cubes::assess(result, *tensor, run);
    if (!library.values.empty())
        cubes::addMatches(result, library);
    return result;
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
        .add(blockRank, {"block-rank", "Rank of a map", "By default the shorter side of the image over the components"})
        .range(1, 100000)
        .unset("automatic")
        .onlyWith("model", {"ll1"});
    describer
        .add(library, {"library", "Compare with library",
                       "An ENVI or CSV library, whose spectra are ranked by their angle to each component"})
        .file()
        .unset("none")
        .onlyWith("kind", {"cube"});
    describer.add(known, {"known", "Known spectra", "A library whose spectra are components, and stay as they are"})
        .file()
        .unset("none")
        .advanced();
    describer
        .add(start, {"start", "Start from",
                     "The folder of a saved result, or a file in it. Further components start at random"})
        .file()
        .unset("a new start")
        .advanced();
    describer
        .add(method, {"method", "Method", "HALS needs far fewer sweeps than multiplicative updates"},
             {{"hals", "HALS"}, {"mu", "Multiplicative updates"}})
        .advanced();
    describer.add(restarts, {"restarts", "Starts", "Starts, of which the best is kept: 4 for CP of small data, else 1"})
        .range(1, 1000)
        .unset("automatic");
    iteration.describe(
        describer, "The most sweeps for each start",
        "Stop when the error falls by less than this share of itself in a sweep, on average over ten. At "
        "the default, nmf also stops within 2% of the least error that is possible");
}

Result factorise(const Dataset& dataset, const Parameters& parameters, Run& run)
{
    return Solver(dataset, parameters, run).solve();
}

Analysis analysis()
{
    return Analysis{
        "ntf",
        "Tensor factorisation",
        "Non-negative factorisation by least squares over the observed values: into a profile for each axis "
        "(CP), or into spectra and their maps (NMF and LL1).",
        {Kind::Cube, Kind::Table},
        writeMethods}
        .with(factoriseAndAssess, workloadOf);
}

} // namespace spectau::ntf
