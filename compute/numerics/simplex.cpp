#include "numerics/simplex.h"

namespace spectau::numerics {
namespace {

/// Each next point is the one that is farthest from the span of those before.
std::vector<Index> farApart(MatrixXd points)
{
    std::vector<Index> chosen(std::size_t(points.rows()));
    for (Index& index : chosen) {
        points.colwise().squaredNorm().maxCoeff(&index);
        const VectorXd direction = points.col(index).normalized();
        points -= direction * (direction.transpose() * points).eval();
    }
    return chosen;
}

/// The weight of a point in the fit of a facet, from its depth inside the facet in units of its scatter.
///
/// Points within two such units count a fifth as much as those outside. The two then balance close to the true facet,
/// whether the points crowd on it or fill the cone evenly.
double weightAt(double depth, bool resistsOutliers)
{
    if (depth >= 0)
        return depth < 2 ? 0.2 : 0;
    return resistsOutliers ? std::min(1.0, -3 / depth) : 1;
}

/// What to add to amount r, of each other amount, to bring the points that lie near facet r on to it.
VectorXd tiltOf(Index r, const MatrixXd& amounts, const MatrixXd& scatter, const VectorXd& counts, bool resistsOutliers)
{
    const Index rank = amounts.rows();
    MatrixXd system = MatrixXd::Zero(rank, rank);
    VectorXd right = VectorXd::Zero(rank);
    VectorXd others(rank);
    for (Index i = 0; i < amounts.cols(); ++i) {
        const double weight =
            counts[i] * weightAt(amounts(r, i) / scatter(r, i), resistsOutliers) / std::pow(scatter(r, i), 2);
        if (weight == 0)
            continue;
        // An amount that is only noise says nothing of the tilt, and would pull a rare material inwards.
        others = (amounts.col(i).array() > 4 * scatter.col(i).array()).select(amounts.col(i), 0);
        others[r] = 0;
        system.noalias() += weight * others * others.transpose();
        right -= weight * amounts(r, i) * others;
    }
    system.diagonal().array() += 1 + 1e-3 * system.trace() / double(rank);
    return solved(system, right);
}

} // namespace

std::vector<Index> largestSimplex(const MatrixXd& points)
{
    const Index rank = points.rows();
    std::vector<Index> corners = farApart(points);
    // A point in place of corner r scales the volume by its product with row r of the corners' inverse.
    for (Index step = 0, unchanged = 0; unchanged < rank && step < 30 * rank; ++step) {
        const MatrixXd inverse = inverseOf(points(Eigen::indexing::all, corners));
        if (inverse.size() == 0)
            break;
        Index best = 0;
        const bool gains = (inverse.row(step % rank) * points).cwiseAbs().maxCoeff(&best) > 1 + 1e-9;
        unchanged = gains ? 1 : unchanged + 1;
        if (gains)
            corners[std::size_t(step % rank)] = best;
    }
    return corners;
}

MatrixXd withFacetsFitted(MatrixXd vertices, const PixelPool& pool, const Watch& watch)
{
    constexpr int rounds = 40;
    const Index rank = vertices.cols();
    MatrixXd inverse = inverseOf(vertices);
    for (int round = 0; round < rounds && inverse.size() > 0; ++round) {
        watch(double(round) / rounds);
        // The scatter starts wide, so that a facet does not catch on the first few points that it meets.
        const MatrixXd scatter =
            (inverse.rowwise().norm() * pool.scatter.transpose()).cwiseMax(0.03 * std::pow(0.8, round));
        const MatrixXd amounts = crossProduct(pool.points.topRows(rank), inverse.transpose()).transpose();
        MatrixXd change = MatrixXd::Identity(rank, rank);
        parallelFor(std::size_t(rank), [&](std::size_t r) {
            change.row(Index(r)) += tiltOf(Index(r), amounts, scatter, pool.counts, 2 * round > rounds);
        });
        const MatrixXd moved = inverseOf(thinProduct(change, inverse));
        if (moved.size() == 0)
            break;
        vertices = moved.colwise().normalized();
        inverse = inverseOf(vertices);
    }
    return vertices;
}

} // namespace spectau::numerics
