#include "analyses/ntf/amounts.h"

#include "base/error.h"
#include "numerics/nnls.h"
#include "numerics/passes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace spectau::ntf {
namespace {

/// In eight lanes, so that the loop is one of vectors.
SPECTAU_VECTORISED double dot(const double* __restrict a, const double* __restrict b, std::size_t size)
{
    std::array<double, 8> sums{};
    std::size_t k = 0;
    for (; k + sums.size() <= size; k += sums.size())
#pragma GCC unroll 1
        for (std::size_t lane = 0; lane < sums.size(); ++lane)
            sums[lane] += a[k + lane] * b[k + lane];
    for (; k < size; ++k)
        sums[0] += a[k] * b[k];
    return std::reduce(sums.begin(), sums.end());
}

/// Adds `factor` times the outer product of `row` with itself.
SPECTAU_VECTORISED void addOuter(const double* __restrict row, std::size_t size, double factor, double* __restrict sum)
{
    for (std::size_t r = 0; r < size; ++r)
        for (std::size_t s = 0; s < size; ++s)
            sum[r * size + s] += factor * row[r] * row[s];
}

struct Library {
    Library(const std::vector<double>& factor, std::size_t bandCount)
        : bands(bandCount), rank(factor.size() / bands), byBand(factor), bySpectrum(factor.size()), gram(rank * rank)
    {
        for (std::size_t k = 0; k < bands; ++k) {
            addOuter(&byBand[k * rank], rank, 1, gram.data());
            for (std::size_t r = 0; r < rank; ++r)
                bySpectrum[r * bands + k] = byBand[k * rank + r];
        }
    }

    std::size_t bands, rank;
    std::vector<double> byBand, bySpectrum, gram;
};

/// Unmixes one pixel after another, on one thread.
class PixelSolver {
public:
    PixelSolver(const Library& library, const Problem& problem, bool sumsToOne)
        : m_library(library), m_problem(problem), m_solver(library.rank, sumsToOne), m_pixel(library.bands),
          m_products(library.rank)
    {
    }

    void solve(std::span<const double> row, std::span<double> amounts)
    {
        const double scale = 1 / m_problem.rms;
        m_gaps.clear();
        for (std::size_t k = 0; k < m_pixel.size(); ++k) {
            const double value = row[m_problem.kept[1][k]];
            m_pixel[k] = std::isfinite(value) ? value * scale : 0;
            if (!std::isfinite(value))
                m_gaps.push_back(k);
        }
        const std::size_t observed = m_pixel.size() - m_gaps.size();
        if (observed < std::min(m_library.rank, divideUp(m_pixel.size(), 2))) {
            std::ranges::fill(amounts, missingValue);
            return;
        }
        for (std::size_t r = 0; r < m_library.rank; ++r)
            m_products[r] = dot(m_pixel.data(), &m_library.bySpectrum[r * m_pixel.size()], m_pixel.size());
        const double own = dot(m_pixel.data(), m_pixel.data(), m_pixel.size());
        squares += own;
        errors += std::max(0.0, own - m_solver.solve(gram().data(), m_products.data(), amounts.data()));
    }

    double squares = 0; ///< Of the pixels that were solved.
    double errors = 0;  ///< Of their residuals.

private:
    /// Over the observed bands. Neighbouring pixels often lack the same ones.
    const std::vector<double>& gram()
    {
        if (m_gaps.empty())
            return m_library.gram;
        if (m_gaps != m_gapsOfGram) {
            m_gapsOfGram = m_gaps;
            m_gram = m_library.gram;
            for (const std::size_t k : m_gaps)
                addOuter(&m_library.byBand[k * m_library.rank], m_library.rank, -1, m_gram.data());
        }
        return m_gram;
    }

    const Library& m_library;
    const Problem& m_problem;
    numerics::Nnls m_solver;
    std::vector<double> m_pixel, m_products, m_gram;
    std::vector<std::size_t> m_gaps, m_gapsOfGram;
};

} // namespace

Solution solveAmounts(const Array& values, const Problem& problem, const std::vector<double>& spectra, bool sumsToOne,
                      Run& run)
{
    const Library library(spectra, problem.shape[1]);
    const std::size_t rank = library.rank;
    const std::vector<std::size_t>& rows = problem.kept[0];
    std::vector<double> amounts(rows.size() * rank);
    std::vector<PixelSolver> solvers(numerics::laneCount, PixelSolver(library, problem, sumsToOne));
    const auto report = [&](double done) {
        values.releasePages();
        run.checkpoint({done, "amounts of each pixel"});
    };
    const std::size_t cost = (rank + 20) * values.columns() + 2 * rank * rank * std::min(rank, library.bands);
    numerics::forEachBatch(run.devices().ownPart(rows.size()), cost, report, [&](std::size_t lane, Range batch) {
        std::size_t next = batch.begin;
        values.forEachRow({rows[batch.begin], rows[batch.end - 1] + 1}, [&](std::size_t i, std::span<double> row) {
            run.throwIfCancelled();
            if (i == rows[next])
                solvers[lane].solve(row, std::span(amounts).subspan(next++ * rank, rank));
        });
    });

    std::array<double, 2> sums{};
    for (const PixelSolver& solver : solvers)
        sums = {sums[0] + solver.errors, sums[1] + solver.squares};
    run.devices().ranks().combine(sums);
    run.devices().ranks().unite(std::as_writable_bytes(std::span(amounts)));
    if (sums[1] == 0)
        throw InputError("no pixel has enough bands with a value to tell {} spectra apart", rank);
    const double error = std::sqrt(sums[0] / sums[1]);
    return {{std::move(amounts), spectra}, error, {error}, true};
}

std::vector<double> spectraForSumOfOne(const Solution& solution, std::size_t rank, std::size_t fixed)
{
    // The sum of amount × factor is regressed on 1. Reweighting makes the loss that of absolute values, or less for
    // sums above 1, so that dead and hot pixels do not sway it.
    const std::vector<double>& amounts = solution.factors[0];
    const std::size_t free = rank - fixed;
    const std::size_t stride = rank * (amounts.size() / rank / 20'000 | 1);
    std::vector<double> factors(free);
    numerics::Nnls solver(free);
    for (int round = 0; round < 12 && free > 0; ++round) {
        std::vector<double> gram(free * free);
        std::vector<double> products(free);
        for (std::size_t at = 0; at < amounts.size(); at += stride) {
            const double* own = &amounts[at + fixed];
            const double target = 1 - std::reduce(&amounts[at], own);
            const double miss = dot(own, factors.data(), free) - target;
            if (std::isnan(miss))
                continue;
            const double weight = 1 / (std::max(std::abs(miss), 0.02) * std::max(1.0, 1 + miss));
            addOuter(own, free, weight, gram.data());
            for (std::size_t r = 0; r < free; ++r)
                products[r] += weight * target * own[r];
        }
        solver.solve(gram.data(), products.data(), factors.data());
    }

    std::vector<double> spectra = solution.factors[1];
    for (std::size_t r = fixed; r < rank; ++r) {
        // No spectrum is made much brighter than the most that any pixel has of it.
        double most = 0;
        for (std::size_t at = r; at < amounts.size(); at += rank)
            most = std::max(most, amounts[at]);
        const double scale = factors[r - fixed] > 0 ? std::min(1 / factors[r - fixed], 4 * most) : most;
        for (std::size_t at = r; at < spectra.size(); at += rank)
            spectra[at] *= scale;
    }
    return spectra;
}

} // namespace spectau::ntf
