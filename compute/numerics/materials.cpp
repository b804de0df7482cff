// Finds the materials of an image. The spectra of least squared error are seldom those: they spread outwards, to take
// in the variability of each material. So here each spectrum is a mean of real pixels, and the error only chooses among
// such sets.
//
// 1. N-FINDR picks the first vertices.
// 2. Each vertex moves to the mean of its purest pixels, a few times over. How pure they must be follows from the
//    scatter, so that in a clean image a vertex stays at its one pure pixel.
// 3. A pixel that fits badly is tried in place of the vertex that is missed least. The exchange stands if it lowers the
//    cost, which is the misfit over a power of the distinctness.
//    - The misfit is a mean of angles and not of their squares, so a material counts for more than a few odd pixels.
//      But it favours area: a second shade of a large material gains more than a small material does.
//    - The distinctness is the cone's volume, with each edge in units of its own pixels' noise, to the power of
//      1 / rank. It takes no account of area. Alone, it would favour the oddest pixels.
// 4. If the pixels still lie farther outside the cone than their scatter explains, there are no pure ones, and the
//    facets are moved out to enclose them. The new vertices stand only if the pixels support each of them.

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
/// The power of the distinctness in the cost. Real scenes give much the same materials from 1 to 2.
constexpr double distinctnessPower = 1.5;

/// Vertices, and the best mixture of them for each point.
struct Cone {
    MatrixXd vertices;
    MatrixXd amounts;
    VectorXd angles; ///< The sine of the angle between each pixel and its mixture.
    MatrixXd purest; ///< The weight of each pixel in the mean of each material, as pixels × materials.
    VectorXd noise;  ///< For each material, the mean angle between its purest pixels and the pool's basis.
    double misfit = 0;
    double cost = HUGE_VAL;
};

MatrixXd without(const MatrixXd& columns, Index column)
{
    MatrixXd rest(columns.rows(), columns.cols() - 1);
    rest.leftCols(column) = columns.leftCols(column);
    rest.rightCols(rest.cols() - column) = columns.rightCols(rest.cols() - column);
    return rest;
}

/// The sine of the angle between a vertex and the best mixture of the others. There must be two at least.
double heightOf(const MatrixXd& vertices, Index vertex)
{
    const MatrixXd others = without(vertices, vertex);
    const VectorXd products = others.transpose() * vertices.col(vertex);
    VectorXd amounts(others.cols());
    Nnls solver(std::size_t(others.cols()));
    const double explained = solver.solve(crossProduct(others, others).data(), products.data(), amounts.data());
    return std::sqrt(std::max(1 - explained, 1e-14));
}

bool leavesWhiteNoise(const PixelPool& pool, Index rank)
{
    return pool.excessOverWhiteNoise(rank) < 2;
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
        cone.purest = purestOf(cone);
        cone.noise = cone.purest.transpose() * m_pool.outside;
        const double logVolume = axesOf(gram).values.array().max(1e-14).log().sum() / 2;
        const double logDistinctness = (logVolume - cone.noise.array().log().sum()) / double(rank);
        cone.cost = cone.misfit * std::exp(-distinctnessPower * logDistinctness);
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
        MatrixXd residuals;
        for (int trial = 0, failures = 0; failures < mostFailures; ++trial) {
            watch(double(trial) / (trial + mostFailures - failures));
            if (failures == 0)
                residuals = m_pool.points - best.vertices * best.amounts;
            // The first kind of newcomer is a material that is widespread, and the second one that is rare.
            const Index newcomer = failures % 2 == 0 ? mostHelpful(best, residuals) : worstFitted(residuals);
            // Pixels that are missed in the same way are not tried again.
            const VectorXd direction = residuals.col(newcomer).normalized();
            residuals -= direction * (direction.transpose() * residuals).cwiseMax(0).eval();

            MatrixXd more(best.vertices.rows(), rank + 1);
            more << best.vertices, m_pool.points.col(newcomer).normalized();
            Cone tried = refined(withOneFewer(refined(coneOf(more), 2)), 6);
            const bool gains = tried.cost < 0.995 * best.cost;
            failures = gains ? 0 : failures + 1;
            if (gains)
                best = std::move(tried);
        }
        return best;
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
        if (leavesWhiteNoise(m_pool, rank))
            return meanUpTo(25) > double(rank - 1) / 2;
        // Variability may be far larger along the axes of the materials than across them. So then many pixels must be
        // outside by much more than all that the model leaves out.
        return meanUpTo(10 / m_pool.scatterShare) > 2.5 / m_pool.scatterShare;
    }

private:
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
            weights.col(r) /= weights.col(r).sum();
        }
        return weights;
    }

    [[nodiscard]] Cone refined(Cone cone, int rounds) const
    {
        for (int round = 0; round < rounds; ++round) {
            MatrixXd moved = thinProduct(m_pool.points, cone.purest).colwise().normalized();
            moved.leftCols(m_known.cols()) = m_known;
            if (!moved.allFinite() || (moved - cone.vertices).colwise().norm().maxCoeff() < 0.01 * cone.misfit)
                break;
            cone = coneOf(moved);
        }
        return cone;
    }

    [[nodiscard]] Index worstFitted(const MatrixXd& residuals) const
    {
        Index worst = 0;
        residuals.colwise().norm().transpose().cwiseProduct(m_pool.brightness).maxCoeff(&worst);
        return worst;
    }

    /// Draws pixels by their squared residuals, and gives the one that would help the other pixels most.
    [[nodiscard]] Index mostHelpful(const Cone& cone, const MatrixXd& residuals)
    {
        constexpr int draws = 16;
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

    /// Drops the vertex that is missed least, other than the last. An estimate of each cost picks the few that are
    /// worth solving for.
    [[nodiscard]] Cone withOneFewer(const Cone& cone) const
    {
        const Index left = cone.vertices.cols() - 1;
        std::vector<std::pair<double, Index>> estimates;
        for (Index r = m_known.cols(); r < left; ++r) {
            const double height = heightOf(cone.vertices, r);
            const VectorXd lost = height * cone.amounts.row(r);
            const double misfit = m_weights.dot((cone.angles.cwiseAbs2() + lost.cwiseAbs2()).cwiseSqrt());
            estimates.emplace_back(misfit * std::pow(height / cone.noise[r], distinctnessPower / double(left)), r);
        }
        std::ranges::sort(estimates);
        Cone best = coneOf(without(cone.vertices, estimates[0].second));
        if (estimates.size() > 1)
            if (Cone other = coneOf(without(cone.vertices, estimates[1].second)); other.cost < best.cost)
                return other;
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

/// Whether mixtures of that many materials account for the pixels. If their weakest axis is not well above all that
/// they leave out, it may be only noise or variability, and those have no facet at which the pixels end.
bool fillsItsAxes(const PixelPool& pool, Index rank)
{
    if (rank >= pool.variances.size())
        return true;
    // Variability gives a slope of axes, on which one is often ten times as strong as the next.
    const double leastRatio = leavesWhiteNoise(pool, rank) ? 2 : 25;
    return pool.variances[rank - 1] > leastRatio * pool.variances[rank];
}

/// The spectra at which the facets of the pixels meet, unless the pixels do not support one of them.
std::optional<MatrixXd> extrapolated(const Cone& cone, const PixelPool& pool, const Search& search, const Watch& watch)
{
    // A material has no negative values beyond its noise, and makes up the greater part of some pixel.
    constexpr double mostNegative = 0.05;
    constexpr double leastFraction = 0.5;

    const Index rank = cone.vertices.cols();
    if (!fillsItsAxes(pool, rank) || !search.isTooNarrow(cone))
        return {};
    const MatrixXd corners =
        thinProduct(pool.basis.leftCols(rank), withFacetsFitted(cone.vertices.topRows(rank), pool, watch));
    if (!corners.allFinite() || corners.cwiseMin(0).colwise().norm().maxCoeff() > mostNegative)
        return {};
    const MatrixXd spectra = asSpectra(corners);
    const Cone wider = search.coneOf(crossProduct(pool.basis, spectra));
    const MatrixXd fractions = wider.amounts.array().rowwise() / wider.amounts.colwise().sum().array().max(1e-300);
    if (wider.misfit >= cone.misfit || fractions.rowwise().maxCoeff().minCoeff() < leastFraction)
        return {};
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
    std::optional<MatrixXd> wider;
    // With two materials, a pixel on a facet is pure, so there is nothing to extrapolate.
    if (rank > 2 && known.empty())
        wider = extrapolated(cone, pool, search, partOf(watch, 0.9, 1));
    const MatrixXd spectra = wider ? *wider : asSpectra(thinProduct(pool.pixels, cone.purest));
    Materials found{.misfit = cone.misfit, .cost = cone.cost, .isExtrapolated = wider.has_value()};
    for (Index r = 0; r < Index(rank) && rank > 1; ++r) {
        const double height = heightOf(cone.vertices, r);
        found.separation = std::fmin(found.separation, height);
        found.contrast = std::fmin(found.contrast, height / cone.purest.col(r).dot(cone.angles));
    }
    for (const auto spectrum : spectra.colwise())
        VectorXd::Map(found.spectra.emplace_back(values.columns()).data(), bands)(pool.bands) = spectrum;
    return found;
}

} // namespace spectau::numerics
