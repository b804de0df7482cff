// Principal components by NIPALS (Wold 1966), with missing cells and Gram-Schmidt in every iteration.
//
// Each component alternates two regressions over the observed cells, of the variables on the scores and of the
// observations on the loading, and is then taken from the residual. Both regressions share one read of the matrix.
// The error shrinks by the ratio of the next eigenvalue to this one in each iteration, so the stopping test is on the
// vector: the variance settles long before it does.

#include "pca/components.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau::pca {
namespace {

/// Decides from the changes of the vector, read back now and then, when it has settled.
class Convergence {
public:
    explicit Convergence(double tolerance) : m_tolerance(tolerance) {}

    bool reached(double change)
    {
        // Float32 cannot follow a change below about 1e-6 for ever: it then wanders instead of falling.
        m_readsWithoutGain = change < m_least ? 0 : m_readsWithoutGain + 1;
        m_least = std::min(m_least, change);
        return m_tolerance > 0 && (change < m_tolerance || (change < 1e-5 && m_readsWithoutGain >= 4));
    }

private:
    double m_tolerance;
    double m_least = HUGE_VAL;
    int m_readsWithoutGain = 0;
};

class Solver {
public:
    explicit Solver(const Task& task) : m_task(task), m_nipals(task.centred.matrix, task.count, task.run.team())
    {
        task.centred.matrix.values = {}; // On a GPU this frees the host's copy.
    }

    Terms solve()
    {
        m_residual = m_nipals.residual();
        m_totalSquares = m_residual.squares;
        while (m_found.terms.size() < m_task.count && m_residual.squares > negligibleShare * m_totalSquares) {
            iterate();
            finishTerm();
        }
        return m_found;
    }

private:
    void iterate()
    {
        // The host waits for the device every few iterations; for a large matrix sooner, so that Cancel is prompt.
        const Iteration& iteration = m_task.iteration;
        const auto cells = std::int64_t(m_task.centred.matrix.rows * m_task.centred.matrix.pitch);
        const std::int64_t betweenReads = std::clamp<std::int64_t>(400'000'000 / cells, 1, 8);
        const std::size_t number = m_found.terms.size() + 1;

        Convergence convergence(iteration.tolerance);
        m_nipals.start(m_residual.largest);
        for (std::int64_t count = 1; count <= iteration.limit; ++count) {
            m_nipals.nextColumnVector();
            m_nipals.pass();
            ++m_found.iterations;
            if (count % betweenReads != 0 && count < iteration.limit)
                continue;
            const double change = m_nipals.report().change;
            if (convergence.reached(change))
                return;
            m_task.run.checkpoint({double(number - 1) / double(m_task.count),
                                   fmt::format("component {} of {}, change {:.1e}", number, m_task.count, change),
                                   change},
                                  [this] {
                                      finishTerm();
                                      return m_task.tabulate(m_found);
                                  });
        }
        if (iteration.tolerance > 0)
            warnOfNoConvergence(m_task, number - 1);
    }

    void finishTerm()
    {
        // The last step must be the one that gives the scores from the loading, whichever side those are on.
        double scale = 1;
        if (m_task.centred.isTransposed) {
            m_nipals.nextColumnVector();
            scale = m_nipals.report().length;
        }
        Term term{m_nipals.rowVector(), m_nipals.columnVector(), 0};
        for (double& value : term.alongColumns)
            value *= scale;
        const double before = m_residual.squares;
        m_residual = m_nipals.deflate(scale);
        term.explained = (before - m_residual.squares) / m_totalSquares;
        m_found.terms.push_back(std::move(term));
    }

    const Task& m_task;
    Nipals m_nipals;
    Nipals::Residual m_residual{};
    double m_totalSquares = 0;
    Terms m_found{.method = "nipals"};
};

} // namespace

Terms termsByNipals(const Task& task)
{
    return Solver(task).solve();
}

} // namespace spectau::pca
