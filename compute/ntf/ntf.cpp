// Non-negative CP factorisation: x_ijk ≈ Σ_r w_r a_ir b_jr c_kr, for any order from two up, by squared error.
//
// A sweep updates each factor in turn, by HALS (Cichocki and Phan 2009) or by multiplicative updates (Hazan, Polak and
// Shashua 2005). HALS is extrapolated as Ang, Cohen, Gillis and Hien (2020) propose: the step grows while the error
// falls, and a rise drops the extrapolation and shortens it. So the error is not monotone, and the best model is kept.
// Missing entries are refilled from the model after each sweep, which minimises the error over the observed ones.

#include "ntf/ntf.h"

#include "base/random.h"
#include "base/text.h"
#include "ntf/tables.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau::ntf {
namespace {

constexpr std::int64_t sweepsInWindow = 10;

class Extrapolation {
public:
    explicit Extrapolation(bool enabled) : m_beta(enabled ? 0.5 : 0) {}

    [[nodiscard]] double beta() const { return m_beta; }

    /// Returns whether the extrapolated step may stand.
    bool judge(double error)
    {
        const bool rose = error > std::exchange(m_error, error) && m_beta > 0;
        if (rose) {
            m_cap = m_beta;
            m_beta /= 1.5;
        } else {
            m_beta = std::min(m_cap, 1.05 * m_beta);
            m_cap = std::min(1.0, 1.01 * m_cap);
        }
        return !rose;
    }

private:
    double m_beta;
    double m_cap = 1;
    double m_error = HUGE_VAL;
};

class Solver {
public:
    Solver(const Dataset& dataset, const Array& values, const Parameters& parameters, Run& run)
        : m_dataset(dataset), m_parameters(parameters), m_run(run), m_problem(Problem::of(values, run)),
          m_rank(std::size_t(parameters.rank)), m_sweeper(m_problem, m_rank, run.team()),
          m_random(std::uint64_t(parameters.iteration.seed))
    {
        // Local minima a few percent above the best are common, so a problem that is cheap gets several starts.
        const bool cheap = m_problem.observed * roundUp(m_rank, 8) <= 50'000'000;
        m_restarts = parameters.restarts.value_or(cheap ? 4 : 1);
    }

    Result solve()
    {
        if (m_problem.negatives > 0)
            m_run.warn(fmt::format(
                "{} of the {} values are negative. They are kept, but non-negative factors cannot fit them.",
                grouped(m_problem.negatives), grouped(m_problem.observed)));
        for (std::int64_t restart = 0; restart < m_restarts; ++restart) {
            descend(restart);
            conclude();
        }
        if (!m_best.converged && m_parameters.iteration.tolerance > 0)
            m_run.warn(fmt::format("The error was still falling at the limit of {}; raise --iterations to go on.",
                                   counted(m_best.errors.size(), "sweep")),
                       "iterations");
        return result();
    }

private:
    [[nodiscard]] double relative(double squaredError) const
    {
        return std::sqrt(squaredError / double(m_problem.observed));
    }

    /// Random factors, drawn on the host so that all devices start alike.
    void start()
    {
        Factors factors;
        for (const std::size_t size : m_problem.shape)
            std::ranges::generate(factors.emplace_back(size * m_rank), [&] { return m_random.uniform(0.01, 1); });
        m_sweeper.start(factors);
        m_current = {};
    }

    double sweep(double beta)
    {
        for (std::size_t mode = 0; mode < m_problem.shape.size(); ++mode) {
            m_sweeper.multiply(mode);
            if (mode == 0 && m_current.errors.empty()) {
                // The start is scaled to fit. The first mode's product does not depend on its own factor.
                if (const Sweeper::Fit fit = m_sweeper.fit(0); fit.cross > 0)
                    m_sweeper.scaleColumns(0, std::vector(m_rank, fit.cross / fit.squares));
            }
            m_sweeper.update(mode, m_parameters.method, beta);
        }
        return relative(m_sweeper.finishSweep());
    }

    void descend(std::int64_t restart)
    {
        const Iteration& iteration = m_parameters.iteration;
        start();
        Extrapolation extrapolation(m_parameters.method == Method::Hals);
        double best = HUGE_VAL;
        std::vector<double> bests;
        for (std::int64_t count = 1; count <= iteration.limit && !m_current.converged; ++count) {
            const double estimate = sweep(extrapolation.beta());

            // Under 1% the free error is mostly noise. Only a direct one, taken now and then, can be trusted there.
            const bool measures = count % sweepsInWindow == 0 || count == 1 || count == iteration.limit;
            const bool trusted = estimate >= 0.01 || measures;
            const double error = estimate < 0.01 && measures ? relative(m_sweeper.directError()) : estimate;
            if (trusted && error < best) {
                best = error;
                m_sweeper.rememberModel();
            }
            bests.push_back(best);
            m_current.errors.push_back(trusted ? error : missingValue);
            m_current.converged = trusted && iteration.tolerance > 0 && count > sweepsInWindow &&
                                  bests[bests.size() - 1 - sweepsInWindow] - best <= 10 * iteration.tolerance * best;

            if (!extrapolation.judge(estimate))
                m_sweeper.dropExtrapolation();
            if (count % sweepsInWindow == 1)
                m_sweeper.balance();

            const std::string which = m_restarts > 1 ? fmt::format("start {} of {}, ", restart + 1, m_restarts) : "";
            m_run.checkpoint({(double(restart) + double(count) / double(iteration.limit)) / double(m_restarts),
                              fmt::format("{}sweep {}, error {:.4g}", which, count, best), best,
                              iteration.tolerance > 0},
                             [this] {
                                 conclude();
                                 return result();
                             });
        }
    }

    /// Measures the best model of this start directly, and keeps it if no other start did better.
    void conclude()
    {
        m_current.factors = m_sweeper.rememberedModel();
        m_sweeper.start(m_current.factors);
        m_current.error = relative(m_sweeper.directError());
        m_errorsOfStarts.push_back(m_current.error);
        if (m_best.factors.empty() || m_current.error < m_best.error)
            m_best = m_current;
    }

    [[nodiscard]] Result result() const { return tabulate(m_dataset, m_problem, m_best, m_errorsOfStarts); }

    const Dataset& m_dataset;
    const Parameters& m_parameters;
    Run& m_run;
    Problem m_problem;
    std::size_t m_rank;
    Sweeper m_sweeper;
    Random m_random;
    std::int64_t m_restarts;
    Solution m_current;
    Solution m_best;
    std::vector<double> m_errorsOfStarts;
};

} // namespace

void Parameters::describe(Describer& describer)
{
    describer.add(rank, {"rank", "Components", "The number of components"}).range(1, 1024).required("4");
    describer.add(method, {"method", "Method", "HALS needs far fewer sweeps than multiplicative updates"},
                  {{"hals", "HALS, extrapolated"}, {"mu", "Multiplicative updates"}});
    describer
        .add(restarts, {"restarts", "Starts", "Random starts, of which the best is kept: 4 for small data, else 1"})
        .range(1, 1000)
        .unset("automatic");
    describer.add(model, {"model", "Model", "CP has one non-negative factor for each axis"}, {{"cp", "CP (PARAFAC)"}})
        .advanced();
    iteration.describe(describer, "The most sweeps for each start",
                       "Stop when the error falls by less than this share of itself in a sweep, on average over ten");
}

Result factorise(const Dataset& dataset, const Parameters& parameters, Run& run)
{
    const auto* tensor = std::get_if<Tensor>(&dataset);
    return Solver(dataset, tensor ? tensor->values : std::get<Table>(dataset).values, parameters, run).solve();
}

Analysis analysis()
{
    return Analysis{"ntf",
                    "Tensor factorisation",
                    "Non-negative CP factorisation by least squares over the observed values. Each component is the "
                    "product of one profile for each axis.",
                    {Kind::Cube, Kind::Table},
                    writeMethods}
        .with(factorise);
}

} // namespace spectau::ntf
