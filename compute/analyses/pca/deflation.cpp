// Principal components by NIPALS (Wold 1966), with missing cells and Gram-Schmidt in every iteration.
//
// Each component alternates two regressions over the observed cells, of the variables on the scores and of the
// observations on the loading, and is then taken from the residual. Both regressions share one read of the matrix.
// The error shrinks by the ratio of the next eigenvalue to this one in each iteration, so the stopping test is on the
// vector: the variance settles long before it does.
//
// With gaps, least squares may have no minimum: a loading gathers on one variable, and the scores of the rows that lack
// it grow without bound, at no cost on any observed cell. The sign of that is a term's inflation: its mean square over
// all cells, divided by that over the observed ones. An inflated term is fitted again with a ridge on the missing
// cells, which is probabilistic PCA's shrinkage, scaled so that a complete row has none. Other terms are those of plain
// NIPALS.

#include "analyses/pca/components.h"
#include "analyses/pca/nipals.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau::pca {
namespace {

/// Well-posed data stay below this, and keep their plain least squares.
constexpr double mostInflation = 2;
/// The limit once a term has passed that one, and so shown that the data are not well posed.
constexpr double mostInflationWhenShrinking = 1.25;
/// A term that is so inflated is not followed to its end.
constexpr double hopelessInflation = 10;
/// As a share of what a row's cells usually hold of a loading. It bounds a lone score that the inflation would miss.
constexpr double leastCoverage = 0.005;

double observedShareOf(const Centred& centred)
{
    const std::vector<std::size_t>& counts = centred.survey.counts;
    return std::reduce(counts.begin(), counts.end(), 0.0) / double(centred.matrix.rows * centred.matrix.columns);
}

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

class DeflationSolver {
public:
    explicit DeflationSolver(const Task& task)
        : m_task(task), m_nipals(task.centred.matrix, task.count, task.run.devices())
    {
        task.centred.matrix.values = {}; // On a GPU this frees the host's copy.
    }

    Terms solve()
    {
        m_residual = m_nipals.residual();
        m_totalSquares = m_residual.squares;
        while (m_found.terms.size() < m_task.count && m_residual.squares > negligibleShare * m_totalSquares) {
            fitTerm();
            finishTerm();
        }
        return m_found;
    }

private:
    struct Fit {
        Nipals::Report report;
        bool hasConverged;
    };

    /// Shrinks ever more, until the term is not inflated.
    void fitTerm()
    {
        Nipals::Shrinkage shrinkage;
        for (;;) {
            const bool isLastTry = shrinkage.ofRows == 1 && shrinkage.ofColumns == 1;
            const Fit fit = iterate(shrinkage, isLastTry ? HUGE_VAL : hopelessInflation);
            if (isLastTry ||
                inflationOf(fit.report) <= (m_found.firstShrunk ? mostInflationWhenShrinking : mostInflation)) {
                if (!fit.hasConverged && m_task.iteration.tolerance > 0)
                    warnOfNoConvergence(m_task, m_found.terms.size());
                return boundLoneScores(shrinkage);
            }
            m_found.firstShrunk = m_found.firstShrunk.value_or(m_found.terms.size());
            shrinkage = strengthened(shrinkage, fit.report);
        }
    }

    /// Only the last regressions have this bound. During the fit it would hold a runaway term at a plausible size.
    void boundLoneScores(Nipals::Shrinkage shrinkage)
    {
        if (!m_task.centred.matrix.hasGaps)
            return;
        shrinkage.leastCoverage = float(leastCoverage * m_observedShare);
        m_nipals.setShrinkage(shrinkage);
        m_nipals.pass();
    }

    [[nodiscard]] double inflationOf(const Nipals::Report& report) const
    {
        return report.observedSquares > 0 ? m_observedShare * report.squares / report.observedSquares : 1;
    }

    /// Each try has four times the weights of the last, counting from the ratio of a cell's noise to the term's signal.
    /// That ratio itself is too little, since a runaway term has taken some of the noise for signal.
    [[nodiscard]] Nipals::Shrinkage strengthened(Nipals::Shrinkage shrinkage, const Nipals::Report& report) const
    {
        const Matrix& matrix = m_task.centred.matrix;
        const double signal = report.product * report.product / report.observedSquares;
        const double noise = 4 * std::max(m_residual.squares - signal, 1e-3 * signal);
        const auto next = [&](float weight, std::size_t cellsInRegression) {
            return weight > 0 ? std::min(4 * weight, 1.0F)
                              : float(noise / (noise + signal * double(cellsInRegression)));
        };
        shrinkage.ofRows = next(shrinkage.ofRows, matrix.columns);
        shrinkage.ofColumns = next(shrinkage.ofColumns, matrix.rows);
        return shrinkage;
    }

    /// It gives up on a term whose inflation passes `hopeless`.
    Fit iterate(const Nipals::Shrinkage& shrinkage, double hopeless)
    {
        // The host waits for the device every few iterations; for a large matrix sooner, so that Cancel is prompt.
        const Iteration& iteration = m_task.iteration;
        const auto cells = std::int64_t(m_task.centred.matrix.rows * m_task.centred.matrix.pitch);
        const std::int64_t betweenReads = std::clamp<std::int64_t>(400'000'000 / cells, 1, 8);
        const std::size_t number = m_found.terms.size() + 1;

        Convergence convergence(iteration.tolerance);
        m_nipals.setShrinkage(shrinkage);
        m_nipals.start(m_residual.largest);
        for (std::int64_t count = 1;; ++count) {
            m_nipals.nextColumnVector();
            m_nipals.pass();
            ++m_found.iterations;
            if (count % betweenReads != 0 && count < iteration.limit)
                continue;
            const Nipals::Report report = m_nipals.report();
            const double change = report.change;
            if (convergence.reached(change))
                return {report, true};
            // The first iterations still lean on the one column from which they started.
            if (count == iteration.limit || (count >= 8 && inflationOf(report) > hopeless))
                return {report, false};
            m_task.run.checkpoint({double(number - 1) / double(m_task.count),
                                   fmt::format("component {} of {}, change {:.1e}", number, m_task.count, change),
                                   change},
                                  [this] {
                                      finishTerm();
                                      return m_task.tabulate(m_found);
                                  });
        }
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
    double m_observedShare = observedShareOf(m_task.centred);
    Terms m_found{.method = "nipals"};
};

} // namespace

Terms termsByNipals(const Task& task)
{
    return DeflationSolver(task).solve();
}

} // namespace spectau::pca
