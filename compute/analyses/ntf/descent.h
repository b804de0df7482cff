#pragma once

#include "analyses/common/analysis.h"
#include "analyses/ntf/sweeper.h"

namespace spectau::ntf {

/// Where one start ended.
struct Solution {
    Factors factors;
    double error = 0;           ///< Relative, from the direct residual.
    std::vector<double> errors; ///< After each sweep; NaN where it was too small to know without a direct pass.
    bool converged = false;
};

/// How one start is improved.
struct SolverOptions {
    Iteration iteration;
    Method method = Method::Hals;
    bool extrapolates = false;
    bool isRandom = false;    ///< The start has yet to be scaled to the data.
    bool keepsScales = false; ///< The factors' own scales mean something, so they are not balanced.
    std::size_t fixed = 0;    ///< The first so many columns of the last factor stay as they are.
    /// If set, it takes the place of the first mode's update.
    std::function<void(Sweeper&)> updateFirst = {};
    /// If set, it gives another model to try when the error stalls, from the best one and the trials that have failed.
    std::function<Factors(Factors, std::size_t failures)> exchange = {};
};

/// Sweeps from a start until the error has stopped falling, and keeps the best model on the way.
class Descent {
public:
    Descent(const Problem& problem, Sweeper& sweeper, Run& run) : m_problem(problem), m_sweeper(sweeper), m_run(run) {}

    /// Its progress is that of start `index` of `count`. `keep` builds the result if the user stops it.
    [[nodiscard]] Solution from(const Factors& start, const SolverOptions& options, std::size_t index,
                                std::size_t count, const std::function<Result(const Solution&)>& keep);

private:
    [[nodiscard]] double relative(double squaredError) const;
    [[nodiscard]] double sweep(const SolverOptions& options, double beta, bool isFirst);
    [[nodiscard]] Solution concluded(Solution solution);

    const Problem& m_problem;
    Sweeper& m_sweeper;
    Run& m_run;
};

} // namespace spectau::ntf
