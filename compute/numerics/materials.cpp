// Finds the materials of an image. The spectra of least squared error are seldom those: they spread outwards, to take
// in the variability of each material. So here each spectrum is a mean of real pixels, and the error only chooses among
// such sets.
//
// 1. N-FINDR picks the first vertices.
// 2. Each vertex moves to the mean of its purest pixels, a few times over. How pure they must be follows from the
//    scatter, so that in a clean image a vertex stays at its one pure pixel.
// 3. A pixel that fits badly is tried as one more vertex, and the vertex that is missed least is dropped. The exchange
//    stands if it lowers the misfit, which is a mean of angles and not of their squares: a material then counts for
//    more than a few odd pixels do.
// 4. If the pixels still lie farther outside the cone than their scatter explains, there are no pure ones, and the
//    facets are moved out to enclose them.

#include "numerics/materials.h"

#include "numerics/nnls.h"
#include "numerics/simplex.h"

#include <algorithm>
#include <numeric>

namespace spectau::numerics {
namespace {

/// Beyond this rank an exchange costs much, and changes little.
constexpr Index mostToExchange = 20;
constexpr int mostFailures = 6;
/// A pixel counts as pure if no more than this fraction of it is of other materials, however large the scatter.
constexpr double mostImpurity = 0.15;

/// Vertices, and the best mixture of them for each point.
struct Cone {
    MatrixXd vertices;
    MatrixXd amounts;
    VectorXd angles; ///< The sine of the angle between each pixel and its mixture.
    double misfit = 0;
};

MatrixXd without(const MatrixXd& columns, Index column)
{
    MatrixXd rest(columns.rows(), columns.cols() - 1);
    rest.leftCols(column) = columns.leftCols(column);
    rest.rightCols(rest.cols() - column) = columns.rightCols(rest.cols() - column);
    return rest;
}

class Search {
public:
    /// The first vertices are the `known` ones, in the pool's basis.
    Search(const PixelPool& pool, const MatrixXd& known, Random& random)
        : m_pool(pool), m_known(known), m_weights(pool.counts.cwiseProduct(pool.brightness)), m_random(random)
    {
        m_weights /= m_weights.sum();
    }

    [[nodiscard]] Cone coneOf(const MatrixXd& vertices) const
    {
        const auto rank = std::size_t(vertices.cols());
        const MatrixXd gram = crossProduct(vertices, vertices);
        const MatrixXd products = crossProduct(m_pool.points, vertices).transpose();
        Cone cone{vertices, MatrixXd(vertices.cols(), m_pool.size()), VectorXd(m_pool.size())};
        Pieces(std::size_t(m_pool.size()), 10 * rank * rank).forEach([&](std::size_t, Range range) {
            Nnls solver(rank);
            for (auto i = Index(range.begin); i < Index(range.end); ++i) {
                const double explained = solver.solve(gram.data(), products.col(i).data(), cone.amounts.col(i).data());
                cone.angles[i] = std::max(std::sqrt(std::max(0.0, 1 - explained)), m_pool.outside[i]);
            }
        });
        cone.misfit = m_weights.dot(cone.angles);
        return cone;
    }

    [[nodiscard]] Cone first(Index rank) const
    {
        const std::vector<Index> corners = largestSimplex(m_pool.points.topRows(rank) * m_pool.brightness.asDiagonal());
        MatrixXd vertices = m_pool.points(Eigen::indexing::all, corners).colwise().normalized();
        // A known spectrum takes the place of the pixel that is most like it.
        for (Index r = 0; r < m_known.cols(); ++r) {
            Index nearest = 0;
            (m_known.col(r).transpose() * vertices.rightCols(rank - r)).maxCoeff(&nearest);
            vertices.col(r + nearest) = vertices.col(r);
            vertices.col(r) = m_known.col(r);
        }
        return refined(coneOf(vertices), 8);
    }

    [[nodiscard]] Cone afterExchanges(Cone best, const Watch& watch)
    {
        const Index rank = best.vertices.cols();
        if (rank == 1 || rank == m_known.cols() || rank > mostToExchange)
            return best;
        for (int trial = 0, failures = 0; failures < mostFailures; ++trial) {
            watch(double(trial) / (trial + mostFailures - failures));
            MatrixXd more(best.vertices.rows(), rank + 1);
            more << best.vertices, m_pool.points.col(newcomerTo(best, failures % 2 == 0 ? 16 : 1)).normalized();
            const Cone tried = refined(withOneFewer(refined(coneOf(more), 2)), 6);
            const bool gains = tried.misfit < 0.995 * best.misfit;
            failures = gains ? 0 : failures + 1;
            best = gains ? tried : best;
        }
        return best;
    }

    /// The weight of each pixel in the mean of each material, as pixels × materials.
    [[nodiscard]] MatrixXd purestOf(const Cone& cone) const
    {
        const Index rank = cone.vertices.cols();
        MatrixXd gram = crossProduct(cone.vertices, cone.vertices);
        gram.diagonal().array() += 1e-12;
        // Scatter of 1 gives each amount this much noise.
        const VectorXd gains = solved(gram, MatrixXd::Identity(rank, rank)).diagonal().cwiseSqrt();
        const VectorXd totals = cone.amounts.colwise().sum().cwiseMax(1e-300);
        MatrixXd weights = MatrixXd::Zero(m_pool.size(), rank);
        for (Index r = 0; r < rank; ++r) {
            const VectorXd fractions = cone.amounts.row(r).transpose().cwiseQuotient(totals);
            const double purest = fractions.maxCoeff();
            const double gain = gains.sum() - gains[r];
            std::vector<Index> members;
            std::vector<double> angles;
            for (Index i = 0; i < fractions.size(); ++i) {
                if (purest - fractions[i] <= std::min(mostImpurity, gain * m_pool.scatter[i])) {
                    members.push_back(i);
                    angles.push_back(cone.angles[i]);
                }
            }
            const double usual = 2 * quantileOf(angles, 0.5);
            for (const Index i : members)
                weights(i, r) = m_pool.counts[i] * std::pow(m_pool.brightness[i] / std::max(cone.angles[i], usual), 2);
        }
        return weights;
    }

    /// Whether the points lie farther outside the cone than their scatter explains.
    [[nodiscard]] bool isTooNarrow(const Cone& cone) const
    {
        const Index rank = cone.vertices.cols();
        const MatrixXd residuals = m_pool.points.topRows(rank) - cone.vertices.topRows(rank) * cone.amounts;
        const VectorXd weights = m_weights.cwiseProduct(m_pool.brightness);
        const VectorXd squares =
            residuals.colwise().squaredNorm().transpose().cwiseQuotient(m_pool.scatter.cwiseAbs2());
        const auto meanUpTo = [&](double most) { return weights.dot(squares.cwiseMin(most)) / weights.sum(); };
        // White noise alone puts a pure pixel outside half of its facets.
        if (m_pool.excessOverWhiteNoise(rank) < 2)
            return meanUpTo(25) > double(rank - 1) / 2;
        // Variability may be far larger along the axes of the materials than across them. So then many pixels must be
        // outside by much more than all that the model leaves out.
        return meanUpTo(10 / m_pool.scatterShare) > 2.5 / m_pool.scatterShare;
    }

private:
    [[nodiscard]] Cone refined(Cone cone, int rounds) const
    {
        for (int round = 0; round < rounds; ++round) {
            MatrixXd moved = thinProduct(m_pool.points, purestOf(cone)).colwise().normalized();
            moved.leftCols(m_known.cols()) = m_known;
            if (!moved.allFinite() || (moved - cone.vertices).colwise().norm().maxCoeff() < 0.01 * cone.misfit)
                break;
            cone = coneOf(moved);
        }
        return cone;
    }

    /// Draws pixels by their squared residuals, and gives the one that would help the other pixels most.
    [[nodiscard]] Index newcomerTo(const Cone& cone, int draws)
    {
        const MatrixXd residuals = m_pool.points - cone.vertices * cone.amounts;
        VectorXd odds = residuals.colwise().squaredNorm().transpose().cwiseProduct(m_pool.brightness.cwiseAbs2());
        std::partial_sum(odds.begin(), odds.end(), odds.begin());
        std::pair<double, Index> best{HUGE_VAL, 0};
        for (int draw = 0; draw < draws; ++draw) {
            const Index drawn =
                std::lower_bound(odds.begin(), odds.end(), m_random.uniform() * odds.maxCoeff()) - odds.begin();
            const VectorXd shared = (residuals.transpose() * residuals.col(drawn).normalized()).cwiseMax(0);
            const VectorXd angles = (cone.angles.cwiseAbs2() - shared.cwiseAbs2()).cwiseMax(0).cwiseSqrt();
            best = std::min(best, {m_weights.dot(angles), drawn});
        }
        return best.second;
    }

    /// Drops the vertex that is missed least. A bound on each loss picks the few that are worth solving for.
    [[nodiscard]] Cone withOneFewer(const Cone& cone) const
    {
        const Index rank = cone.vertices.cols();
        std::vector<std::pair<double, Index>> bounds;
        Nnls solver(std::size_t(rank) - 1);
        VectorXd amounts(rank - 1);
        for (Index r = m_known.cols(); r < rank; ++r) {
            const MatrixXd others = without(cone.vertices, r);
            const VectorXd products = others.transpose() * cone.vertices.col(r);
            const double missed =
                1 - solver.solve(crossProduct(others, others).data(), products.data(), amounts.data());
            const VectorXd lost = std::max(missed, 0.0) * cone.amounts.row(r).cwiseAbs2();
            bounds.emplace_back(m_weights.dot((cone.angles.cwiseAbs2() + lost).cwiseSqrt()), r);
        }
        std::ranges::sort(bounds);
        bounds.resize(std::min<std::size_t>(bounds.size(), 3));
        Cone best{.misfit = HUGE_VAL};
        for (const auto& bound : bounds)
            if (Cone tried = coneOf(without(cone.vertices, bound.second)); tried.misfit < best.misfit)
                best = std::move(tried);
        return best;
    }

    const PixelPool& m_pool;
    const MatrixXd& m_known;
    VectorXd m_weights;
    Random& m_random;
};

/// Without their negative values, and of length 1.
MatrixXd asSpectra(const MatrixXd& columns)
{
    MatrixXd spectra = columns.cwiseMax(0);
    for (auto spectrum : spectra.colwise())
        spectrum.stableNormalize();
    return spectra;
}

} // namespace

Materials Materials::of(const Array& values, std::size_t rank, const std::vector<std::vector<double>>& known,
                        Random& random, const Watch& watch)
{
    if (rank > most)
        return {};
    const PixelPool pool = PixelPool::of(values, Index(rank), known, random, partOf(watch, 0, 0.4));
    if (pool.size() == 0)
        return {};
    const auto bands = Index(values.columns());
    MatrixXd fixed(pool.basis.cols(), std::ssize(known));
    for (std::size_t r = 0; r < known.size(); ++r)
        fixed.col(Index(r)) =
            (pool.basis.transpose() * VectorXd(VectorXd::Map(known[r].data(), bands)(pool.bands))).normalized();

    Search search(pool, fixed, random);
    const Cone cone = search.afterExchanges(search.first(Index(rank)), partOf(watch, 0.4, 0.9));
    MatrixXd spectra = asSpectra(thinProduct(pool.pixels, search.purestOf(cone)));
    Materials found{{}, cone.misfit};
    if (rank > 1 && known.empty() && search.isTooNarrow(cone)) {
        const MatrixXd vertices = withFacetsFitted(cone.vertices.topRows(Index(rank)), pool, partOf(watch, 0.9, 1));
        const MatrixXd wider = asSpectra(thinProduct(pool.basis.leftCols(Index(rank)), vertices));
        found.isExtrapolated = search.coneOf(crossProduct(pool.basis, wider)).misfit < cone.misfit;
        if (found.isExtrapolated)
            spectra = wider;
    }
    for (const auto spectrum : spectra.colwise())
        VectorXd::Map(found.spectra.emplace_back(values.columns()).data(), bands)(pool.bands) = spectrum;
    return found;
}

} // namespace spectau::numerics
