// A sweep updates each factor in turn, by HALS (Cichocki and Phan 2009) or by multiplicative updates (Hazan, Polak and
// Shashua 2005). HALS may be extrapolated as Ang, Cohen, Gillis and Hien (2020) propose: the step grows while the error
// falls, and a rise drops the extrapolation and shortens it. So the error is not monotone, and the best model is kept.
// Where it stalls, a component may be moved, on trial: that leads out of many local minima for the price of a few
// sweeps. Missing entries are refilled from the model after each sweep, which minimises the error over the observed
// ones.

#include "analyses/ntf/descent.h"

#include "base/error.h"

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

/// When to try another model, and when to give it up.
class Trials {
public:
    enum class Move : std::uint8_t { GoOn, Begin, GoBack };

    explicit Trials(std::size_t mostFailures) : m_mostFailures(mostFailures) {}

    [[nodiscard]] bool isOn() const { return m_toBeat > 0; }
    [[nodiscard]] std::size_t failures() const { return m_failures; }
    /// Whether the last sweeps, which tell of convergence, were all spent on the best model.
    [[nodiscard]] bool isQuiet() const { return !isOn() && m_sweeps > sweepsInWindow; }

    /// After each sweep, with the least error after each so far.
    Move judge(const std::vector<double>& bests, std::int64_t sweepsLeft)
    {
        constexpr std::int64_t sweepsOfTrial = 12;
        constexpr std::int64_t sweepsOfStall = 5;
        const double best = bests.back();
        ++m_sweeps;
        if (isOn() && (best < m_toBeat || m_sweeps == sweepsOfTrial)) {
            m_failures = best < m_toBeat ? 0 : m_failures + 1;
            m_toBeat = 0;
            m_sweeps = 0;
            return m_failures > 0 ? Move::GoBack : Move::GoOn;
        }
        const bool hasStalled = m_sweeps > sweepsOfStall && best > 0.995 * bests[bests.size() - 1 - sweepsOfStall];
        if (isOn() || !hasStalled || m_failures == m_mostFailures || sweepsLeft < sweepsOfTrial || best < 0.01)
            return Move::GoOn;
        m_toBeat = 0.995 * best;
        m_sweeps = 0;
        return Move::Begin;
    }

private:
    std::size_t m_mostFailures;
    std::size_t m_failures = 0;
    std::int64_t m_sweeps = 0; ///< Since a trial began or ended.
    double m_toBeat = 0;
};

} // namespace

double Descent::relative(double squaredError) const
{
    return std::sqrt(squaredError / double(m_problem.observed));
}

double Descent::sweep(const SolverOptions& options, double beta, bool isFirst)
{
    const std::size_t modes = m_problem.shape.size();
    for (std::size_t mode = 0; mode < modes; ++mode) {
        m_sweeper.mttkrp(mode);
        if (mode == 0 && isFirst && options.isRandom) {
            // The start is scaled to fit. The first mode's product does not depend on its own factor.
            if (const Sweeper::Fit fit = m_sweeper.fit(0); fit.cross > 0)
                m_sweeper.scaleColumns(0, std::vector(m_sweeper.rank(), fit.cross / fit.squares));
        }
        if (mode == 0 && options.updateFirst)
            options.updateFirst(m_sweeper);
        else
            m_sweeper.update(mode, options.method, beta, mode + 1 == modes ? options.fixed : 0);
    }
    return relative(m_sweeper.finishSweep());
}

/// Measures the best model directly.
Solution Descent::concluded(Solution solution)
{
    solution.factors = m_sweeper.rememberedModel();
    m_sweeper.start(solution.factors);
    solution.error = relative(m_sweeper.directError());
    if (!std::isfinite(solution.error))
        throw InputError("its values span too many orders of magnitude for a fit in float32")
            .withRemedy("mask the extreme ones, or normalise");
    return solution;
}

Solution Descent::from(const Factors& start, const SolverOptions& options, std::size_t index, std::size_t count,
                       const std::function<Result(const Solution&)>& keep)
{
    const Iteration& iteration = options.iteration;
    m_sweeper.start(start);
    m_sweeper.rememberModel();
    Extrapolation extrapolation(options.extrapolates);
    // A lone start has no other to make up for a local minimum, so it tries for longer.
    const std::size_t mostFailures = count > 1 ? 2 : 5;
    Trials trials(options.exchange ? mostFailures : 0);
    Solution solution;
    double best = HUGE_VAL;
    std::vector<double> bests;
    for (std::int64_t done = 1; done <= iteration.limit && !solution.converged; ++done) {
        const double estimate = sweep(options, extrapolation.beta(), done == 1);

        // Under 1% the free error is mostly noise. Only a direct one, taken now and then, can be trusted there.
        const bool measures = done % sweepsInWindow == 0 || done == 1 || done == iteration.limit;
        const bool trusted = estimate >= 0.01 || measures;
        const double error = estimate < 0.01 && measures ? relative(m_sweeper.directError()) : estimate;
        if (trusted && error < best) {
            best = error;
            m_sweeper.rememberModel();
        }
        bests.push_back(best);
        solution.errors.push_back(trials.isOn() ? best : trusted ? error : missingValue);
        const Trials::Move move = trials.judge(bests, iteration.limit - done);
        solution.converged = trusted && iteration.tolerance > 0 && trials.isQuiet() &&
                             bests[bests.size() - 1 - sweepsInWindow] - best <= 10 * iteration.tolerance * best;

        if (move != Trials::Move::GoOn) {
            const Factors kept = m_sweeper.rememberedModel();
            m_sweeper.start(move == Trials::Move::Begin ? options.exchange(kept, trials.failures()) : kept);
            extrapolation = Extrapolation(options.extrapolates);
        } else if (!extrapolation.judge(estimate)) {
            m_sweeper.dropExtrapolation();
        }
        if (done % sweepsInWindow == 1 && !options.keepsScales)
            m_sweeper.balance();

        // Whether a report is due depends on the clock, and all ranks must make the same reads from their devices.
        const bool showsProfiles = m_run.isReportDue() && m_run.devices().ranks().count() == 1;
        const std::string which = count > 1 ? fmt::format("start {} of {}, ", index + 1, count) : "";
        m_run.checkpoint({(double(index) + double(done) / double(iteration.limit)) / double(count),
                          fmt::format("{}sweep {}, error {:.4g}", which, done, best), best, iteration.tolerance > 0,
                          showsProfiles ? m_sweeper.lastProfiles(12) : std::vector<std::vector<double>>()},
                         keep ? [&] { return keep(concluded(solution)); } : Run::Snapshot());
    }
    return concluded(std::move(solution));
}

} // namespace spectau::ntf
